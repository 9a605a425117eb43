/* The metrics of one sweep, which all its scrapes share. Only the sweep's age is written anew for each. */
#pragma once

#include <event2/buffer.h>

#include "monitor/monitor.h"

/* Once it is made, only one thread may use it. */
struct page {
	unsigned references;
	struct out text;
	struct out packed; /* the start of a gzip stream; empty unless it was asked for */
	uint32_t checksum;
	int64_t host_finished, fabric_finished;
};

struct page *page_new(struct monitor *monitor, bool pack);
void page_release(void *pointer);

/* The body keeps the page for as long as it needs it. */
void page_add_to(struct page *page, struct evbuffer *body, bool packed);
