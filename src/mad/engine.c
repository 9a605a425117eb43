/* Sends, times and retries. A request in flight has a slot, whose number is the low bits of its transaction ID. */
#include "mad/engine.h"

#include "base/clock.h"
#include "mad/queues.h"

enum { BUSY_TRIES = 8, REDIRECTS = 3 };
enum { MOST_OVERDUE = 64, SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };

#define OVERDUE_AFTER (50 * MILLISECOND)
#define FIRST_BUSY_PAUSE (10 * MILLISECOND)

struct slot {
	struct job *job; /* NULL if it is free */
	struct destination *destination;
	int64_t first_sent, deadline;
	uint32_t first_transaction, transaction;
	uint8_t timeouts, busy_replies, redirects;
	bool overdue, pausing;
};

struct engine {
	struct source *source;
	struct engine_settings settings;
	struct queues queues;
	int64_t now, next_timer;
	uint64_t sent, losses;
	uint32_t serial;
	unsigned flying, dispensable;	 /* the second are among the first */
	unsigned slots_used, free_count; /* slots are first touched when needed: one query should cost little */
	uint16_t free_slots[SLOTS];
	struct slot *slots;
};

struct engine *engine_new(struct source *source, const struct engine_settings *settings)
{
	struct engine *engine = NEW(struct engine);
	unsigned smp_window = MIN(settings->smp_window ?: SMP_WINDOW, SLOTS - GMP_WINDOW - 2 * MOST_OVERDUE);

	engine->source = source;
	engine->settings = *settings;
	engine->queues.lanes[true] = (struct lane){ .window = smp_window, .at_node = SMPS_AT_NODE };
	engine->queues.lanes[false] = (struct lane){ .window = GMP_WINDOW, .at_node = GMPS_AT_NODE };
	engine->serial = engine_now(engine) / MICROSECOND;
	engine->slots = reallocate(NULL, SLOTS, sizeof(*engine->slots));
	return engine;
}

static void drop_everything(struct engine *engine)
{
	for (unsigned at = 0; at < engine->slots_used; at++)
		free(engine->slots[at].job);
	queues_empty(&engine->queues);
	engine->slots_used = engine->free_count = engine->flying = engine->dispensable = 0;
}

void engine_free(struct engine *engine)
{
	drop_everything(engine);
	free(engine->slots);
	free(engine);
}

struct source *engine_source(const struct engine *engine)
{
	return engine->source;
}

uint64_t engine_mads_sent(const struct engine *engine)
{
	return engine->sent;
}

uint64_t engine_losses(const struct engine *engine)
{
	return engine->losses;
}

int64_t engine_now(const struct engine *engine)
{
	return engine->source->operations->now(engine->source);
}

void engine_sleep(struct engine *engine, int64_t duration)
{
	if (duration > 0)
		engine->source->operations->sleep(engine->source, duration);
}

void engine_forget_silence(struct engine *engine)
{
	queues_forget_silence(&engine->queues);
}

static struct mad_target target_of(const struct engine *engine, const struct job *job, struct mad_target target)
{
	if (job->question.class != CLASS_SA || target.lid)
		return target;
	target.lid = engine->settings.sm_lid ?: engine->source->local.sm_lid;
	if (!target.lid && engine->source->is_file)
		target.lid = LID_PERMISSIVE; /* a file that names no subnet manager answers for it */
	return target;
}

void engine_submit(struct engine *engine, const struct mad_request *request)
{
	size_t payload_size = request->payload ? request->record->size : 0;
	struct job *job = reallocate(NULL, 1, sizeof(*job) + payload_size);

	*job = (struct job){
		.question = { .record = request->record,
			      .payload = request->payload ? memcpy(job + 1, request->payload, payload_size) : NULL,
			      .component_mask = request->component_mask,
			      .modifier = request->modifier,
			      .class = request->class ?: request->record->class,
			      .method = request->method ?: METHOD_GET,
			      .port = request->port,
			      .sl = request->target.sl },
		.done = request->done,
		.owner = request->owner,
		.subject = request->subject,
		.optional = request->optional,
		.is_recheck = request->is_recheck,
		.pace = pace_of(request),
	};

	struct mad_target target = target_of(engine, job, request->target);

	queues_add(&engine->queues, job, &target);
}

static void ignore(UNUSED void *owner, UNUSED void *subject, UNUSED const struct mad_reply *reply)
{
}

void engine_ping_sa(struct engine *engine)
{
	engine_submit(engine, &(struct mad_request){ &class_port_info.record, .class = CLASS_SA, .done = ignore });
}

static void trace(struct engine *engine, const struct slot *slot, const char *event)
{
	if (!engine->settings.trace)
		return;
	out_printf(engine->settings.trace, "%08x %s(%#x) of %s: %s\n", slot->transaction,
		   slot->job->question.record->name, slot->job->question.modifier,
		   target_text(&slot->destination->key.target).text, event);
	out_flush(engine->settings.trace);
}

static bool is_table(const struct slot *slot)
{
	return slot->job->pace == PACE_TABLE;
}

/* The slot has been this job's since its first try, so each of its transactions since then is too. */
static bool is_awaited(const struct slot *slot, const struct delivery *delivery, uint32_t transaction)
{
	if (!slot->job || slot->pausing)
		return false;
	if (is_table(slot) && delivery->kind == DELIVERY_REPLY)
		return transaction - slot->first_transaction <= slot->transaction - slot->first_transaction;
	return transaction == slot->transaction;
}

static struct envelope envelope_of(struct engine *engine, const struct slot *slot)
{
	const struct envelope *redirect = agent_of(slot->destination, slot->job)->redirect;

	if (redirect)
		return *redirect;
	return wire_envelope(engine->source, &engine->settings, &slot->job->question, &slot->destination->key.target);
}

static int send_try(struct engine *engine, struct slot *slot, struct error *error)
{
	struct envelope envelope = envelope_of(engine, slot);
	int timeout_ms = pace_timeout_ms(slot->job->pace, &engine->settings);
	uint8_t mad[MAD_SIZE];

	slot->transaction = ++engine->serial << SLOT_BITS | (uint32_t)(slot - engine->slots);
	slot->first_transaction = slot->first_transaction ?: slot->transaction;
	slot->deadline = engine->now + pace_patience(slot->job->pace, &engine->settings, slot->timeouts);
	slot->pausing = false;
	engine->next_timer = MIN(engine->next_timer, engine->now + OVERDUE_AFTER);
	wire_encode(engine->source, &engine->settings, &slot->job->question, &slot->destination->key.target,
		    slot->transaction, mad);
	engine->sent++;
	trace(engine, slot, "sent");
	return engine->source->operations->send(engine->source, &envelope, mad, timeout_ms, error);
}

static void answer(struct engine *engine, struct job *job, struct mad_reply reply)
{
	reply.reading.time = reply.reading.time ?: engine->now;
	job->done(job->owner, job->subject, &reply);
	free(job);
}

static struct mad_reply silence_of(const struct agent *agent, const struct job *job)
{
	return agent->is_gone ? wire_failure(&job->question, VALUE_FAILED, STATUS_NO_MANAGER)
			      : wire_failure(&job->question, VALUE_TIMED_OUT, 0);
}

static int launch(struct engine *engine, struct destination *destination, struct job *job, struct error *error)
{
	unsigned number = engine->free_count ? engine->free_slots[--engine->free_count] : engine->slots_used++;

	engine->slots[number] = (struct slot){ .job = job, .destination = destination, .first_sent = engine->now };
	engine->flying++;
	engine->dispensable += job->pace == PACE_DISPENSABLE;
	destination->flying++;
	lane_of(&engine->queues, destination)->fresh++;
	return send_try(engine, &engine->slots[number], error);
}

static int take_turn(struct engine *engine, struct lane *lane, struct error *error)
{
	struct destination *destination = lane->idle ?: lane->busy;
	const struct mad_target *target = &destination->key.target;
	struct job *job = destination->first;
	int result = 0;

	destination->is_in_use = true;
	destination->first = job->next;
	if (job->is_recheck)
		agent_of(destination, job)->silent = agent_of(destination, job)->is_gone = false;
	if (!class_row(job->question.class))
		answer(engine, job, wire_failure(&job->question, VALUE_UNSUPPORTED, 0));
	else if (agent_of(destination, job)->silent)
		answer(engine, job, silence_of(agent_of(destination, job), job));
	else if (!target->directed && !target->lid)
		answer(engine, job, wire_failure(&job->question, VALUE_FAILED, STATUS_NO_LID));
	else
		result = launch(engine, destination, job, error);
	destination->is_in_use = false;
	queues_reconsider(&engine->queues, destination, false);
	return result;
}

static bool can_send(const struct lane *lane)
{
	return (lane->idle || lane->busy) && lane->fresh < lane->window;
}

static int fill_windows(struct engine *engine, struct error *error)
{
	struct lane *smps = &engine->queues.lanes[true], *gmps = &engine->queues.lanes[false];

	/* SMPs go first: their window is the narrow one. */
	while (can_send(smps) || can_send(gmps))
		if (take_turn(engine, can_send(smps) ? smps : gmps, error))
			return -1;
	return 0;
}

static int finish(struct engine *engine, struct slot *slot, struct mad_reply reply)
{
	struct destination *destination = slot->destination;
	struct lane *lane = lane_of(&engine->queues, destination);
	struct job *job = slot->job;

	trace(engine, slot, state_name(reply.reading.state));
	if (slot->overdue && lane->overdue-- == MOST_OVERDUE)
		engine->next_timer = engine->now; /* another may have been waiting to step aside */
	lane->fresh -= !slot->overdue;
	slot->job = NULL;
	engine->free_slots[engine->free_count++] = slot - engine->slots;
	engine->flying--;
	engine->dispensable -= job->pace == PACE_DISPENSABLE;
	answer(engine, job, reply);
	destination->flying--;
	queues_reconsider(&engine->queues, destination, true);
	return 0;
}

/* The tables that it still owes are not waited for. */
static void mark_silent(struct engine *engine, const struct slot *witness)
{
	agent_of(witness->destination, witness->job)->silent = true;
	if (witness->job->question.class != CLASS_SA)
		return;
	for (struct slot *slot = engine->slots; slot < engine->slots + engine->slots_used; slot++)
		if (slot->job && slot->destination == witness->destination && is_table(slot))
			engine->next_timer = slot->deadline = engine->now;
}

/* A kernel says so of the one attribute that every SA has, if no program has claimed the class. */
static bool says_no_manager(const struct engine *engine, const struct question *question, uint16_t status)
{
	return question->class == CLASS_SA && question->record == &class_port_info.record &&
	       status == STATUS_BAD_ATTRIBUTE && !engine->source->is_file;
}

static int handle_timeout(struct engine *engine, struct slot *slot, struct error *error)
{
	struct agent *agent = agent_of(slot->destination, slot->job);

	/* Either the table is long or the SA is silent: find out before the longest wait. */
	if (is_table(slot) && !slot->timeouts && !agent->silent)
		engine_ping_sa(engine);
	if (++slot->timeouts < pace_tries(slot->job->pace) && !agent->silent)
		return send_try(engine, slot, error);
	/* A node that answered something else meanwhile has lost a request, not fallen silent. A file knows each. */
	if (!slot->job->optional && !engine->source->is_file && agent->last_answer <= slot->first_sent)
		mark_silent(engine, slot);
	return finish(engine, slot, silence_of(agent, slot->job));
}

static bool follow_redirect(struct engine *engine, struct slot *slot, const struct delivery *delivery)
{
	struct agent *agent = agent_of(slot->destination, slot->job);
	struct envelope envelope = envelope_of(engine, slot);

	if (slot->destination->key.is_smp || slot->redirects++ == REDIRECTS ||
	    !wire_redirect(engine->source, &slot->job->question, delivery, &envelope))
		return false;
	free(agent->redirect);
	agent->redirect = copy_bytes(&envelope, sizeof(envelope));
	return true;
}

static int handle_delivery(struct engine *engine, const struct delivery *delivery, struct error *error)
{
	if (delivery->kind == DELIVERY_NONE || delivery->size < MAD_HEADER_SIZE)
		return 0;

	uint32_t transaction = field_get(&mad_header.transaction, delivery->mad);
	struct slot *slot = &engine->slots[transaction % SLOTS];

	if (transaction % SLOTS >= engine->slots_used || !is_awaited(slot, delivery, transaction))
		return 0;
	if (delivery->kind == DELIVERY_TIMEOUT)
		return handle_timeout(engine, slot, error);

	uint16_t status = wire_status(delivery->mad);
	struct agent *agent = agent_of(slot->destination, slot->job);

	if (says_no_manager(engine, &slot->job->question, status)) {
		agent->is_gone = true;
		mark_silent(engine, slot);
		return finish(engine, slot, silence_of(agent, slot->job));
	}
	agent->last_answer = engine->now;
	engine->losses += (slot->timeouts && transaction != slot->first_transaction) || slot->job->is_recheck;
	if (status & STATUS_BUSY && slot->busy_replies < BUSY_TRIES) {
		slot->pausing = true;
		slot->deadline = engine->now + (FIRST_BUSY_PAUSE << slot->busy_replies++);
		engine->next_timer = MIN(engine->next_timer, slot->deadline);
		return 0;
	}
	if (status & STATUS_REDIRECT && follow_redirect(engine, slot, delivery))
		return send_try(engine, slot, error);

	struct mad_reply reply = wire_decode(&slot->job->question, delivery);

	reply.reading.time = delivery->recorded_at;
	return finish(engine, slot, reply);
}

/* A request that is overdue has almost surely been dropped: it keeps its place at its node, but not in the window. */
static void step_aside_if_overdue(struct engine *engine, struct slot *slot)
{
	struct lane *lane = lane_of(&engine->queues, slot->destination);
	int64_t due = slot->first_sent + OVERDUE_AFTER;

	if (slot->overdue || lane->overdue == MOST_OVERDUE)
		return;
	if (engine->now < due) {
		engine->next_timer = MIN(engine->next_timer, due);
		return;
	}
	slot->overdue = true;
	lane->overdue++;
	lane->fresh--;
}

static int run_timers(struct engine *engine, struct error *error)
{
	engine->next_timer = INT64_MAX;
	for (struct slot *slot = engine->slots; slot < engine->slots + engine->slots_used; slot++) {
		if (!slot->job)
			continue;
		step_aside_if_overdue(engine, slot);
		if (engine->now >= slot->deadline && (slot->pausing ? send_try : handle_timeout)(engine, slot, error))
			return -1;
		if (slot->job)
			engine->next_timer = MIN(engine->next_timer, slot->deadline);
	}
	return 0;
}

static void give_up_the_rest(struct engine *engine)
{
	for (struct slot *slot = engine->slots; slot < engine->slots + engine->slots_used; slot++)
		if (slot->job)
			finish(engine, slot, wire_failure(&slot->job->question, VALUE_TIMED_OUT, 0));
}

static int carry(struct engine *engine, struct error *error)
{
	struct source *source = engine->source;

	engine->now = engine_now(engine);
	engine->next_timer = INT64_MAX;
	for (;;) {
		struct delivery delivery;

		if (fill_windows(engine, error))
			return -1;
		if (!engine->flying)
			return 0;
		if (engine->flying == engine->dispensable) {
			give_up_the_rest(engine);
			continue;
		}
		if (source->operations->receive(source, MAX(engine->next_timer - engine->now, 0), &delivery, error))
			return -1;
		engine->now = engine_now(engine);
		if (handle_delivery(engine, &delivery, error))
			return -1;
		if (engine->now >= engine->next_timer && run_timers(engine, error))
			return -1;
	}
}

int engine_run(struct engine *engine, struct error *error)
{
	if (!carry(engine, error))
		return 0;
	drop_everything(engine);
	return -1;
}
