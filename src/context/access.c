#include "context/access.h"

struct fabric_access {
	struct source *source;
	struct engine *engine;
};

void context_close(struct context *context)
{
	free(context->access);
}
