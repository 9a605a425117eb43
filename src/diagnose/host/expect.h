/* What the operator says that the host should have. */
#pragma once

#include "base/error.h"
#include "diagnose/findings.h"
#include "host/host.h"

struct expectation {
	uint64_t ports, rate_mbps; /* each is a minimum, or 0 */
	char link_layer[16];	   /* these two choose the ports, unless they are empty */
	char device[128];
};

/* "8", "8x400", or "ports=8,rate=400,link-layer=infiniband,device=mlx5_*". */
int expectation_parse(const char *text, struct expectation *expectation, struct error *error);

void expectation_check(const struct expectation *expectation, const struct host *host, struct findings *findings);
