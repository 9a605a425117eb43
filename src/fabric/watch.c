#include "fabric/watch.h"

#include "base/clock.h"
#include "fabric/confirm.h"
#include "fabric/physical/read.h"
#include "fabric/utilisation.h"

#define PHYSICAL_INTERVAL (300 * SECOND)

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

/* By GUID, wherever the node is now. NULL if there is none, or if it could be either of twins. */
static const struct node *same_node(const struct fabric *fabric, const struct fabric *old, const struct node *node)
{
	const struct node *same = fabric_node_of_guid(old, node->guid);

	return same && !same->twin && !fabric_node_of_guid(fabric, node->guid)->twin ? same : NULL;
}

/* Rates go on across a discovery. */
static void inherit_counters(struct fabric *fabric, const struct fabric *old, int64_t confirmed_at)
{
	FOR_EACH_NODE(node, fabric) {
		const struct node *same = same_node(fabric, old, node);

		for (unsigned number = 0; same && number <= MIN(node->port_count, same->port_count); number++)
			inherit_port(fabric, &node->ports[number], &same->ports[number], confirmed_at);
	}
}

static void copy_vendor_readings(struct fabric *fabric, struct stored_reading **list, const struct stored_reading *old)
{
	for (; old; old = old->next)
		if (old->reading.record->class == CLASS_VENDOR)
			readings_store(list, &fabric->arena, &old->reading);
}

/* A link that flaps brings a discovery with each sweep, and that must not read all modules too. */
static void inherit_physical(struct fabric *fabric, const struct fabric *old)
{
	FOR_EACH_NODE(node, fabric) {
		const struct node *same = same_node(fabric, old, node);

		for (unsigned number = 0; same && number <= MIN(node->port_count, same->port_count); number++) {
			copy_vendor_readings(fabric, &node->ports[number].readings, same->ports[number].readings);
			copy_vendor_readings(fabric, &node->ports[number].earlier, same->ports[number].earlier);
		}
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
	if (old && watch->physical_reads)
		inherit_physical(watch->fabric, old);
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

static int read_physical_if_due(struct fabric_watch *watch, struct engine *engine, struct error *error)
{
	int64_t age = engine_now(engine) - watch->physical_read_at;
	bool is_fresh = watch->physical_read_at && (watch->fabric->is_file || (age >= 0 && age < PHYSICAL_INTERVAL));

	if (!watch->physical_reads || is_fresh)
		return 0;
	watch->physical_read_at = engine_now(engine);
	return fabric_read_physical(watch->fabric, engine, watch->physical_reads, error);
}

int fabric_watch_sweep(struct fabric_watch *watch, struct engine *engine, struct error *error)
{
	if (!sweep(watch, engine, error) && !fabric_read_ticks(watch->fabric, engine, watch->least_wait_share, error) &&
	    !read_physical_if_due(watch, engine, error))
		return 0;
	fabric_watch_cleanup(watch);
	return -1;
}

void fabric_watch_cleanup(struct fabric_watch *watch)
{
	fabric_cleanup(&watch->fabric);
	watch->fabric = NULL;
	watch->has_window = watch->is_stale = false;
	watch->physical_read_at = 0;
}

/* Nothing has confirmed the first reading of a port whose LID has changed, so it may be another port's. */
static void forget_counters_of_moved(struct fabric *fabric, const struct fabric *opening)
{
	FOR_EACH_NODE(node, fabric) {
		FOR_EACH_END_PORT(end, node) {
			const struct port *holder = fabric_port_of_lid(opening, port_lid(end).number);

			if (holder && holder->node->guid == node->guid && holder->guid == end->guid)
				continue;
			for (struct port *port = end; port <= last_port_of(end); port++)
				port->earlier = NULL;
		}
	}
}

int fabric_close_window(struct fabric **fabric, struct fabric **opening, struct engine *engine,
			const struct sweep_options *options, struct error *error)
{
	int64_t opened_at = (*fabric)->finished;
	bool has_changed;

	if (fabric_read_and_confirm(*fabric, engine, options->reads, EVERY_TURN, &has_changed, error))
		return -1;
	if (!has_changed)
		return 0;
	*opening = *fabric;
	engine_forget_silence(engine);
	*fabric = fabric_discover(engine, options, error);
	if (!*fabric)
		return -1;
	if (port_is_down((*fabric)->origin) && !port_is_down((*opening)->origin))
		return fail(error,
			    "the local link, at %s port %u, went down during the check: mend it, or use another port",
			    (*fabric)->origin->node->name, (*fabric)->origin->number);
	inherit_counters(*fabric, *opening, opened_at);
	forget_counters_of_moved(*fabric, *opening);
	return fabric_confirm_lids(*fabric, engine, &has_changed, error);
}
