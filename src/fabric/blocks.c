#include "fabric/blocks.h"

static void ask_next(struct block_run *run);

/* Each reply brings on the next request, so that the queue stays short however large the tables are. */
static void block_answered(void *owner, UNUSED void *subject, const struct mad_reply *reply)
{
	struct block_run *run = owner;
	const struct reading *reading = &reply->reading;
	size_t block = reading->modifier - run->first_modifier;

	run->states[block] = reading->state;
	if (reading_ok(reading)) {
		memcpy(run->bytes + block * run->record->size, reading->bytes, run->record->size);
	} else if (!run->failure.record) {
		run->failure = *reading;
		run->failure.bytes = NULL;
	}
	ask_next(run);
}

static void ask_next(struct block_run *run)
{
	if (run->asked == run->count)
		return;
	engine_submit(run->engine, &(struct mad_request){ .record = run->record,
							  .target = run->target,
							  .modifier = run->first_modifier + run->asked++,
							  .done = block_answered,
							  .owner = run });
}

void block_run_submit(struct block_run *run, struct engine *engine)
{
	run->engine = engine;
	for (unsigned ahead = 0; ahead < SMPS_AT_NODE; ahead++)
		ask_next(run);
}
