/* The output of ibnetdiscover. */
#include "fuzz.h"

static const char *const lines[] = {
	FABRIC_FILE_LINES,
	"--from " INPUT " topology --format dot",
	"--from " INPUT " saquery LR",
	"--from " INPUT " report unwritten.html",
	"--demo check --plan " INPUT,
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_commands(lines, data, size);
}
