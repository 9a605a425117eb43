#include "source/live_grh.h"

#include <string.h>

#include "source/verbs/verbs.h"

bool port_needs_grh(const char *device, unsigned number)
{
	struct error ignored;
	AUTO(verbs) struct verbs *verbs = verbs_open_live(false, &ignored);
	AUTO(verbs_device) struct verbs_device found = { 0 };

	for (size_t at = 0; verbs && at < verbs->names.count; at++)
		if (strcmp(verbs->names.items[at], device) == 0)
			verbs->query(verbs, at, 0, &found, &ignored);
	return ANY(port, &found.ports,
		   port->number == number && !port->cause && port->attr.flags & IBV_QPF_GRH_REQUIRED);
}
