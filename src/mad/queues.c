#include "mad/queues.h"

#include <utlist.h>

static void remove_destination(struct queues *queues, struct destination *destination)
{
	HASH_DEL(queues->destinations, destination);
	for (struct job *job = destination->first, *next; job; job = next) {
		next = job->next;
		free(job);
	}
	for (unsigned agent = 0; agent < AGENT_COUNT; agent++)
		free(destination->agents[agent].redirect);
	free(destination);
}

static bool is_worth_remembering(const struct destination *destination)
{
	for (const struct agent *agent = destination->agents; agent < destination->agents + AGENT_COUNT; agent++)
		if (agent->silent || agent->redirect)
			return true;
	return destination->first || destination->flying;
}

void queues_reconsider(struct queues *queues, struct destination *destination, bool goes_first)
{
	struct lane *lane = lane_of(queues, destination);
	bool is_ready = destination->first && destination->flying < lane->at_node;
	struct destination **line = !is_ready ? NULL : destination->flying ? &lane->busy : &lane->idle;

	if (destination->is_in_use || (line && line == destination->line))
		return;
	if (destination->line)
		DL_DELETE(*destination->line, destination);
	destination->line = line;
	if (line && goes_first)
		DL_PREPEND(*line, destination);
	else if (line)
		DL_APPEND(*line, destination);
	else if (!is_worth_remembering(destination))
		remove_destination(queues, destination);
}

void queues_forget_silence(struct queues *queues)
{
	struct destination *destination, *next;

	HASH_ITER(hh, queues->destinations, destination, next)
		if (!destination->first && !destination->flying && !destination->is_in_use)
			remove_destination(queues, destination);
}

void queues_empty(struct queues *queues)
{
	struct destination *destination, *next;

	HASH_ITER(hh, queues->destinations, destination, next)
		remove_destination(queues, destination);
	for (struct lane *lane = queues->lanes; lane < queues->lanes + COUNT_OF(queues->lanes); lane++)
		*lane = (struct lane){ .window = lane->window, .at_node = lane->at_node };
}

static struct destination *destination_of(struct queues *queues, bool is_smp, const struct mad_target *target)
{
	struct destination_key key;
	struct destination *destination;

	memset(&key, 0, sizeof(key));
	key.is_smp = is_smp;
	key.target.lid = target->lid;
	if (is_smp && target->directed) {
		key.target.directed = true;
		key.target.route = target->route;
	}

	size_t length = offsetof(struct destination_key, target.route.ports) + key.target.route.hops;

	HASH_FIND(hh, queues->destinations, &key, length, destination);
	if (!destination) {
		destination = NEW(struct destination);
		memcpy(&destination->key, &key, sizeof(key));
		HASH_ADD(hh, queues->destinations, key, length, destination);
	}
	return destination;
}

void queues_add(struct queues *queues, struct job *job, const struct mad_target *target)
{
	struct destination *destination = destination_of(queues, job->question.class == CLASS_SMP, target);

	*(destination->first ? &destination->last->next : &destination->first) = job;
	destination->last = job;
	queues_reconsider(queues, destination, false);
}
