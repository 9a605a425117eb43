/* What the operator says that the host should have. */
#pragma once

#include "base/options.h"
#include "host/settings.h"

struct expectation {
	uint64_t ports;				 /* at least so many; 0 for every active one */
	const char *link_layer, *device, *model; /* these choose the ports, unless they are NULL */
	const char *wanted[MOST_SETTINGS];	 /* for each of host_settings, or NULL */
	const char *like;			 /* the host that it was taken from, or NULL */
};

/* Zeroed, there are none. AUTO(expectations) frees a local one. */
struct expectations {
	struct arena arena;
	VECTOR(struct expectation) list;
};

/* Each text is such as "8", "8x400", or "ports=8,rate=400,link-layer=infiniband,device=mlx5_*,mtu=4092". */
int expectations_parse(struct expectations *expectations, const struct option_list *texts, struct error *error);

/* One for each kind of active port that the good host has. */
int expectations_take(struct expectations *expectations, const struct host *good, const char *name,
		      struct error *error);

void expectations_cleanup(struct expectations *expectations);

/* For the rule. The first leaves out ports that are not this expectation's business. */
bool expectation_chooses(const struct expectation *expectation, struct setting_place at);

/* By model and link layer. */
int expectations_compare_kinds(const struct expectation *a, const struct expectation *b);

enum fulfilment { FULFILLED, NOT_KNOWN, UNFULFILLED };

/* Adds to *why such as "is DOWN" or "has MTU 1500". */
enum fulfilment expectation_judge(const struct expectation *expectation, struct setting_place at, struct out *why);
