/* Snapshots. */
#include "fuzz.h"

static const char *const lines[] = {
	"--from " INPUT " check --all",
	"--from " INPUT " check --routes --json",
	"--from " INPUT " ports --json",
	"--from " INPUT " snapshot /dev/null",
	"--from " INPUT " topology --format slurm",
	"--from " INPUT " ibnetdiscover -g -f",
	"--from " INPUT " iblinkinfo",
	"--demo diff " INPUT,
	"--from " INPUT " ibqueryerrors -r --data --details",
	"--from " INPUT " dump_fts",
	"--from " INPUT " report --routes unwritten.html",
	"--from " INPUT " metrics --fabric",
	"--from " INPUT " path gpu1 gpu2",
	"--from " INPUT " saquery PR",
	"--demo check --since " INPUT,
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_commands(lines, data, size);
}
