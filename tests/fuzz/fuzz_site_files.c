/* The small text files: name maps, ibdiag.conf, thresholds, accept files, host state, port pairs and batches. */
#include "fuzz.h"

static const char *const lines[] = {
	"--demo check --window 0 --node-name-map " INPUT,
	"--demo topology --format slurm --node-name-map " INPUT,
	"--demo smpquery --config " INPUT " -D NodeDesc 0",
	"--demo ibqueryerrors --threshold-file " INPUT,
	"--demo check --accept " INPUT,
	"--demo host --check --state " INPUT,
	"--demo ibtracert --ports-file " INPUT,
	"--demo rdma --force --batch " INPUT,
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_commands(lines, data, size);
}
