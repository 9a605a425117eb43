/* Cabling plans in CSV and in the .topo syntax. */
#include "fuzz.h"

static const char *const lines[] = {
	"--demo check --window 0 --all --plan " INPUT,
	"--demo check --window 0 --json --plan " INPUT " --plan " INPUT,
	"--demo check --window 0 --csv --plan " INPUT,
	"--demo topology --format name-map --plan " INPUT,
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_commands(lines, data, size);
}
