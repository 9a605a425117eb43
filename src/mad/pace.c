#include "mad/pace.h"

#include "base/clock.h"

/* Some failed sends give no event at all; this long after the kernel's timeout we stop waiting for one. */
#define BACKSTOP SECOND

static const struct {
	unsigned tries;
	int timeout_ms;
} paces[] = {
	[PACE_USUAL] = { 3, 500 },
	[PACE_BRIEF] = { 2, 110 },
	[PACE_SINGLE] = { 1, 500 },
	[PACE_SINGLE_BRIEF] = { 1, 90 },
	/* The kernel's timer has to cover a whole table, whose size we cannot know, and 2 s for each lost segment. */
	[PACE_TABLE] = { 3, 20000 },
	[PACE_DISPENSABLE] = { 1, 20000 },
};

enum pace pace_of(const struct mad_request *request)
{
	if (request->is_dispensable)
		return PACE_DISPENSABLE;
	if (request->method == METHOD_GET_TABLE)
		return PACE_TABLE;
	if (request->is_single)
		return request->is_brief ? PACE_SINGLE_BRIEF : PACE_SINGLE;
	return request->is_brief ? PACE_BRIEF : PACE_USUAL;
}

unsigned pace_tries(enum pace pace)
{
	return paces[pace].tries;
}

int pace_timeout_ms(enum pace pace, const struct engine_settings *settings)
{
	return (int)settings->timeout_ms ?: paces[pace].timeout_ms;
}

/* A table is asked for again after 1 s and 2 s more, in case the request was lost. The earlier tries stay open. */
int64_t pace_patience(enum pace pace, const struct engine_settings *settings, unsigned try)
{
	if (pace == PACE_TABLE && !settings->timeout_ms && try + 1 < pace_tries(pace))
		return SECOND << try;
	return pace_timeout_ms(pace, settings) * MILLISECOND + BACKSTOP;
}
