/* The server's addresses. Only the main thread is here. */
#pragma once

#include <stdatomic.h>

#include "libexec/serve/clients.h"
#include "libexec/serve/page.h"
#include "libexec/serve/questions.h"
#include "libexec/serve/worker.h"

struct answers {
	struct clients clients;
	struct page *page; /* NULL until the first sweep has ended */
	uint64_t sweep;
	atomic_bool wants_gzip; /* pages are packed once any client has asked for it */

	struct archive archive;
	struct worker worker;
};

void answers_route(struct answers *answers, struct evhttp *http);

/* It takes the page over. */
void answers_publish(struct answers *answers, struct page *page);

/* When the worker's descriptor is readable. */
void answers_collect(struct answers *answers);
