/* Snapshots. */
#include "fuzz.h"

static const char *const lines[] = {
	FABRIC_FILE_LINES,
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
