/* The metrics, findings and report of one sweep, which all its clients share. Only its age is written anew. */
#pragma once

#include <event2/buffer.h>

#include "libexec/serve/keeper.h"

#define NO_SWEEP_YET "The first sweep has not ended yet."

/* Once it is made it does not change, and only one thread may count its references. */
struct page {
	unsigned references;
	struct out text;
	struct out packed; /* the start of a gzip stream; empty unless it was asked for */
	uint32_t checksum;
	int64_t host_finished, fabric_finished;

	bool watches_fabric;
	struct out report; /* empty if the fabric could not be read: then there is a failure, and no findings */
	struct findings findings;
	const struct acceptance *acceptance; /* the monitor's */
	struct fabric *links; /* an outline, in which to find the scope of the hosts that a client asks about */
	struct error failure;
	int64_t last_success;
};

struct page *page_new(struct monitor *monitor, struct keeper *keeper, bool pack);
void page_release(void *pointer);

/* NULL if there is a page, and it has findings. */
const char *page_why_no_check(const struct page *page, int *status);

/* The body keeps the page for as long as it needs it. */
void page_add_metrics(struct page *page, struct evbuffer *body, bool packed);
void page_add_report(struct page *page, struct evbuffer *body);
