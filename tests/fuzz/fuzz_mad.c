/* Replies of subnet management and performance agents. */
#include "fuzz.h"

static const char *const lines[] = {
	"--demo check --routes --all",
	"--demo check --json",
	"--demo snapshot --routes /dev/null",
	"--demo ports -o +symbol_errors,peer_name,fec_mode,xmit_data_bytes",
	"--demo links --json",
	"--demo path gpu1 gpu2",
	"--demo topology --format slurm",
	"--demo ibnetdiscover -g -f --cache /dev/null",
	"--demo iblinkinfo -p",
	"--demo ibqueryerrors -r --data --details",
	"--demo dump_fts",
	"--demo ibroute -M -D 0,1",
	"--demo ibtracert 2 3",
	"--demo perfquery -a -x 6",
	"--demo perfquery -T 6 1",
	"--demo smpquery -D PortInfo 0,1 1",
	"--demo smpquery -D VLArb 0,1 1",
	"--demo smpquery -D SL2VL 0,1 1",
	"--demo smpquery -D PKeys 0,1",
	"--demo smpquery -D GUIDInfo 0",
	"--demo ibportstate -D 0,1 4",
	"--demo sminfo",
	"--demo report unwritten.html",
	"--demo metrics --fabric --error-details",
	"--demo check --routes --json",
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_replies(lines, data, size);
}
