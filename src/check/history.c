#include "check/history.h"

#include <unistd.h>

#include "access/fabric.h"
#include "access/history.h"
#include "base/times.h"
#include "history/verdict.h"

/* As if the sweep that is to be judged ended now. */
static int load_span(struct span *span, struct context *context, struct history *history, struct span_request request,
		     struct error *error)
{
	const struct name_map *names = context_name_map(context, error);
	struct engine *engine = names ? context_engine(context, error) : NULL;

	if (!engine)
		return -1;

	int64_t now = engine_now(engine);
	bool is_past = engine_source(engine)->is_file && now;

	request.since = request.since ?: (now ?: clock_read(CLOCK_REALTIME)) - DEFAULT_SPAN;
	request.until = is_past ? now : STILL_OPEN;
	request.now = now;
	request.names = names;
	return span_load(span, history, &request, error);
}

int check_span_of_writer(struct span *span, struct context *context, struct recorder *writer, struct error *error)
{
	return load_span(span, context, writer->history, (struct span_request){ .writer = writer }, error);
}

static bool is_asked_for(const struct context *context, const char *since)
{
	return since || context->global.history || context->global.at;
}

int check_load_span(struct span *span, struct context *context, const char *since, struct error *error)
{
	AUTO(memory) char *path = context_history_path(context);
	bool is_at_hand = !context->global.demo && !context->global.from && access(path, F_OK) == 0;
	int64_t start = 0;

	if (!is_asked_for(context, since) && !is_at_hand)
		return 0;
	if ((since && parse_time("--since", since, clock_read(CLOCK_REALTIME), &start, error)) ||
	    !context_engine(context, error))
		return -1;

	struct engine *engine = context_engine(context, error);
	int64_t span_back;

	/* A span counts back from the fabric's own time. */
	if (since && engine_source(engine)->is_file && engine_now(engine) && !parse_span("", since, &span_back, error))
		start = engine_now(engine) - span_back;
	if (since && engine_now(engine) && start > engine_now(engine) + SECOND)
		return fail_usage(error, "--since %s is later than the fabric that is checked", since);

	AUTO(history) struct history *history = context_open_history(context, error);

	if (history && !load_span(span, context, history, (struct span_request){ since ? MAX(start, 1) : 0 }, error))
		return 0;
	span_cleanup(span);
	if (is_asked_for(context, since))
		return -1;
	context_warn(context, "going on without the history: %s", error->message);
	return 0;
}

int check_match_span(struct span *span, const struct context *context, const char *since, const struct fabric *fabric,
		     struct error *error)
{
	if (!span->baseline || state_is_of(&span->state, fabric))
		return 0;
	if (is_asked_for(context, since))
		return refuse_other_fabric(span->name, error);
	span_cleanup(span);
	return 0;
}

void check_finish_span(const struct span *span, const struct context *context, bool has_since,
		       struct findings *findings)
{
	span_note(span, findings);
	if (span->baseline && context->global.at)
		span_add_recorded_findings(span, has_since ? span->first.time : span->last.time, findings);
}
