#include "check/job.h"

#include <stdio.h>

#include "access/history.h"
#include "base/times.h"

static char *time_text(int64_t time)
{
	AUTO(out) struct out text = { 0 };

	out_rfc3339(&text, time);
	return copy_text(out_string(&text));
}

/* As --at would. */
static void turn_to(struct global_options *global, struct moment moment)
{
	AUTO(memory) char *time = time_text(moment.time + MILLISECOND);
	int length = snprintf(global->moment, sizeof(global->moment), "the history at %s", time);

	global->from = global->moment;
	global->at = global->moment + length - strlen(time);
}

void check_turn_to_job(struct context *context, const struct job *job, char **since)
{
	struct global_options *global = &context->global;
	bool is_of_another_time = (global->from && !global->at) || (global->demo && !global->history);
	struct error ignored; /* check_load_span() comes to the same, and says it where it matters */

	if (!job->start || is_of_another_time)
		return;

	AUTO(history) struct history *history = context_open_history(context, &ignored);
	struct moment at_end = history && job->end ? history_moment_at(history, job->end) : (struct moment){ 0 };

	if (job->end && !at_end.id) {
		context_warn(context,
			     "job %s is over, and no history reaches back to it: this is the fabric as it is now",
			     job->id);
		return;
	}
	if (!history)
		return;
	*since = time_text(MIN(job->start, clock_read(CLOCK_REALTIME)));

	struct moment after_end = job->end ? history_moment_after(history, at_end.id) : at_end;

	if (after_end.id && !global->at)
		turn_to(global, after_end);
}
