/* The output of ibnetdiscover. */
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
