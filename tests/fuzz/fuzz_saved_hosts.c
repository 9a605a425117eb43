/* Documents of 'host --json', bare or as pdsh and clush print them. */
#include "fuzz.h"

static const char *const lines[] = {
	"compare " INPUT,
	"compare --json " INPUT,
	"--demo host --expect-like " INPUT,
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_commands(lines, data, size);
}
