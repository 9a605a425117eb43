/* The files of ibnetdiscover --cache. */
#include "fuzz.h"

static const char *const lines[] = {
	"--from " INPUT " check --all",
	"--demo ibnetdiscover --load-cache " INPUT " -g -f",
	"--demo ibnetdiscover --diff " INPUT " --diffcheck sw,ca,router,port,lid,nodedesc",
	"--demo iblinkinfo --load-cache " INPUT,
	"--demo iblinkinfo --diff " INPUT " --diffcheck port,state,lid,nodedesc",
	"--demo iblinkinfo --filterdownports " INPUT " --json",
	"--demo ibqueryerrors --load-cache " INPUT " -r",
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_commands(lines, data, size);
}
