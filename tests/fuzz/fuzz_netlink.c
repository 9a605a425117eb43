/* The kernel's RDMA netlink replies. */
#include "fuzz.h"

static const char *const lines[] = {
	"--demo rdma -d dev",
	"--demo rdma -d link",
	"--demo rdma --json -d link",
	"--demo rdma resource",
	"--demo rdma -dd resource show qp",
	"--demo rdma --json -dd resource show qp",
	"--demo rdma -r resource show qp",
	"--demo rdma resource show qp link mlx5_0/1 lqpn 1-400",
	"--demo rdma resource show cm_id",
	"--demo rdma -dd resource show cq",
	"--demo rdma resource show pd",
	"--demo rdma resource show ctx",
	"--demo rdma resource show srq",
	"--demo rdma system",
	"--demo metrics --host --processes",
	"--demo rdma statistic",
	"--demo rdma -dd resource show mr",
	"--demo rdma --json -dd resource show mr",
	"--demo rdma --json statistic qp show",
	"--demo rdma statistic qp mode",
	"--demo rdma statistic mode supported",
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_replies(lines, data, size);
}
