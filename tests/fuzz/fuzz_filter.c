/* The filters, columns and sort keys of tables. */
#include "fuzz.h"

/* clang-format off */
static const char *const lines[] = {
	"--demo ports --where " TEXT,
	"--demo links --csv --where " TEXT,
	"--demo nodes --json --where " TEXT,
	"--demo ports --output " TEXT,
	"--demo links --sort " TEXT,
	NULL,
};
/* clang-format on */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_commands(lines, data, size);
}
