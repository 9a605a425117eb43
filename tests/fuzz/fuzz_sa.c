/* Tables of the subnet administrator. */
#include "fuzz.h"

static const char *const lines[] = {
	"--demo saquery NR",
	"--demo saquery --json NR",
	"--demo saquery PIR",
	"--demo saquery SL2VL 6",
	"--demo saquery --smkey 1 PKTR",
	"--demo saquery VLAR 6",
	"--demo saquery LR",
	"--demo saquery --json LR",
	"--demo saquery PR --slid 3",
	"--demo saquery MCMR",
	"--demo saquery LFTR",
	"--demo saquery MFTR",
	"--demo saquery GIR",
	"--demo saquery SWIR",
	"--demo saquery SMIR",
	"--demo saquery SR",
	"--demo saquery IIR",
	"--demo saquery CPI",
	"--demo saquery --smkey 1 -m",
	"--demo saquery -s",
	"--demo saquery -D",
	"--demo saquery -O 3",
	"--demo smpquery -G NodeDesc 0x30",
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_replies(lines, data, size);
}
