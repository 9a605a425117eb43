/* The kernel's replies about an Ethernet interface: DCB, ethtool, addresses and routes. */
#include "fuzz.h"

static const char *const lines[] = {
	"--demo host", "--demo host --json --counters", "--demo host --check --json", "--demo metrics --host", NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_replies(lines, data, size);
}
