/* Arguments with a grammar: routes, port and range lists, addresses, selectors, expectations and times. */
#include "fuzz.h"

static const char *const lines[] = {
	"--demo smpquery -D -- NodeInfo " TEXT,
	"--demo perfquery -l -- 6 " TEXT,
	"--demo path --window 0 -- gpu1 " TEXT,
	"--demo saquery -- LR " TEXT,
	"--demo saquery PR --sgid-to-dgid " TEXT,
	"--demo saquery PR --slid 2 --rate " TEXT,
	"--demo saquery MCMR --mtu " TEXT,
	"--demo host --check --expect " TEXT,
	"--demo check --window 0 --threshold " TEXT,
	"--demo rdma -- resource show qp lqpn " TEXT,
	"--demo rdma -- resource show qp link " TEXT,
	"--history absent.db events --since " TEXT,
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_commands(lines, data, size);
}
