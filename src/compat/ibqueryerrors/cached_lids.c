/* Counters are read and cleared by LID, and a file's LIDs may have gone to other nodes since it was written. */
#include "access/sweep.h"
#include "compat/ibqueryerrors/ibqueryerrors.h"

enum { QUESTIONS_AT_ONCE = 64 };

struct inquiry {
	struct engine *engine;
	VECTOR(struct port *) ends;
	size_t next;
	bool is_in_doubt;
};

static void ask_next(struct inquiry *inquiry);

static void holder_answered(void *owner, void *subject, const struct mad_reply *reply)
{
	struct inquiry *inquiry = owner;
	const struct port *end = subject;
	const struct reading *info = &reply->reading;

	inquiry->is_in_doubt |= !reading_ok(info) || field_get(&node_info.node_guid, info->bytes) != end->node->guid ||
				(end->guid && field_get(&node_info.port_guid, info->bytes) != end->guid);
	ask_next(inquiry);
}

/* The first doubt settles it, so a fabric that carries no SMPs by LID costs one timeout. */
static void ask_next(struct inquiry *inquiry)
{
	if (inquiry->is_in_doubt || inquiry->next == inquiry->ends.count)
		return;

	struct port *end = inquiry->ends.items[inquiry->next++];

	engine_submit(inquiry->engine, &(struct mad_request){ .record = &node_info.record,
							      .target.lid = port_lid(end).number,
							      .done = holder_answered,
							      .owner = inquiry,
							      .subject = end });
}

/* 0 if the port is gone, or cannot be told from a twin. */
static unsigned present_lid(const struct fabric *now, const struct port *end)
{
	const struct port *port = fabric_port_numbered(now, end->node->guid, end->number);

	return port ? port_lid(port).number : 0;
}

/* Gives the number of listed ports whose LID was another. */
static size_t take_lids(struct listed_nodes *list, const struct fabric *now)
{
	size_t changed = 0;

	FOR_EACH_NODE(node, list->fabric) {
		FOR_EACH_END_PORT(end, node) {
			const struct reading *info = port_reading(end, &port_info.record);
			unsigned lid = present_lid(now, end);

			if (!reading_ok(info) || value_is(port_lid(end), lid))
				continue;
			changed += listed_nodes_has(list, node);
			info = readings_store(&end->readings, &list->fabric->arena, info);
			field_put(&port_info.lid, (uint8_t *)info->bytes, lid);
		}
	}
	fabric_arrange(list->fabric);
	return changed;
}

int query_confirm_cached_lids(struct query *query, struct engine *engine, const char *path, struct error *error)
{
	struct listed_nodes *list = &query->list;
	struct inquiry inquiry = { engine };

	FOR_EACH_LISTED(node, list)
		FOR_EACH_END_PORT(end, node)
			if (lid_is_unicast(port_lid(end).number))
				PUSH(&inquiry.ends, end);
	for (unsigned started = 0; started < QUESTIONS_AT_ONCE; started++)
		ask_next(&inquiry);

	int result = engine_run(engine, error);

	free(inquiry.ends.items);
	if (result || !inquiry.is_in_doubt)
		return result;

	AUTO(fabric) struct fabric *now = context_sweep(list->context, (struct sweep_options){ 0 }, error);
	size_t changed = now ? take_lids(list, now) : 0;

	if (changed)
		context_warn(list->context,
			     "%s is out of date: %zu of its ports have another LID now, or are gone. The present LIDs "
			     "are used",
			     path, changed);
	return now ? 0 : -1;
}
