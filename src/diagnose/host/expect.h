/* What the operator says that the host should have. */
#pragma once

#include "base/options.h"

struct expectation {
	uint64_t ports, rate_mbps; /* each is a minimum, or 0 */
	char link_layer[16];	   /* these two choose the ports, unless they are empty */
	char device[128];
};

typedef VECTOR(struct expectation) expectation_list;

/* Each text is such as "8", "8x400", or "ports=8,rate=400,link-layer=infiniband,device=mlx5_*". */
int expectations_parse(const struct option_list *texts, expectation_list *expectations, struct error *error);
