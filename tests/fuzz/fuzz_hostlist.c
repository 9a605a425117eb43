/* Slurm's lists of hosts. */
#include "fuzz.h"

/* clang-format off */
static const char *const lines[] = {
	"--demo topology --format slurm --hosts " TEXT,
	"--demo topology --format slurm-block --json --hosts " TEXT,
	"--demo check --json --hosts " TEXT,
	"--demo links --hosts " TEXT,
	NULL,
};
/* clang-format on */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_commands(lines, data, size);
}
