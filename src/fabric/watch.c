#include "fabric/watch.h"

#include "fabric/confirm.h"

/* The last reading that was confirmed. One from after `confirmed_at` may be another port's. */
static const struct reading *confirmed_reading(const struct port *port, const struct record *record,
					       int64_t confirmed_at)
{
	const struct reading *last = port_reading(port, record);

	return last && last->time > confirmed_at ? readings_find(port->earlier, record, 0) : last;
}

static void inherit_port(struct fabric *fabric, struct port *port, const struct port *old, int64_t confirmed_at)
{
	for (const struct stored_reading *stored = port->readings; stored; stored = stored->next) {
		const struct record *record = stored->reading.record;
		const struct reading *before =
			record->class == CLASS_PMA ? confirmed_reading(old, record, confirmed_at) : NULL;

		if (reading_ok(before))
			readings_store(&port->earlier, &fabric->arena, before);
	}
}

/* Rates go on across a discovery: by GUID and port number, wherever the node is now. */
static void inherit_counters(struct fabric *fabric, const struct fabric *old, int64_t confirmed_at)
{
	FOR_EACH_NODE(node, fabric) {
		const struct node *same = fabric_node_of_guid(old, node->guid);

		if (!same || same->twin || fabric_node_of_guid(fabric, node->guid)->twin)
			continue;
		for (unsigned number = 0; number <= MIN(node->port_count, same->port_count); number++)
			inherit_port(fabric, &node->ports[number], &same->ports[number], confirmed_at);
	}
}

static int discover(struct fabric_watch *watch, struct engine *engine, int64_t confirmed_at, struct error *error)
{
	AUTO(fabric) struct fabric *old = watch->fabric;

	engine_forget_silence(engine);
	watch->fabric = fabric_discover(engine, &watch->options, error);
	if (!watch->fabric)
		return -1;
	watch->discoveries++;
	if (watch->fabric->is_file)
		return 0;
	if (old)
		inherit_counters(watch->fabric, old, confirmed_at);
	return fabric_confirm_lids(watch->fabric, engine, &watch->is_stale, error);
}

static int sweep(struct fabric_watch *watch, struct engine *engine, struct error *error)
{
	struct fabric *fabric = watch->fabric;

	if (!fabric)
		return discover(watch, engine, 0, error);
	if (fabric->is_file)
		return 0;

	int64_t confirmed_at = fabric->finished;

	watch->has_window = true;
	watch->is_stale |= engine_now(engine) - fabric->started >= watch->oldest_cabling;
	engine_forget_silence(engine);
	if (!watch->is_stale &&
	    fabric_read_and_confirm(fabric, engine, watch->options.reads, watch->repeats++, &watch->is_stale, error))
		return -1;
	return watch->is_stale ? discover(watch, engine, confirmed_at, error) : 0;
}

int fabric_watch_sweep(struct fabric_watch *watch, struct engine *engine, struct error *error)
{
	if (!sweep(watch, engine, error))
		return 0;
	fabric_watch_cleanup(watch);
	return -1;
}

void fabric_watch_cleanup(struct fabric_watch *watch)
{
	fabric_cleanup(&watch->fabric);
	watch->fabric = NULL;
	watch->has_window = watch->is_stale = false;
}
