#include "history/job_events.h"

#include "history/moment.h"

/* A host that is gone is in no scope, and is known by its name. */
static bool is_of_interest(const struct event_port *port, const void *owner)
{
	const struct past_scope *past = owner;
	const struct node *node = fabric_node_of_guid(past->fabric, port->guid);

	if (host_set_has(&past->hosts, port->name))
		return true;
	if (!node || port->number > node->port_count)
		return false;
	return port->number ? scope_has_port(past->scope, &node->ports[port->number])
			    : scope_has_node(past->scope, node);
}

static bool concerns_scope(const struct event *event, const void *past)
{
	return event_concerns_all(event) || event_has_port(event, is_of_interest, past);
}

static struct fabric *fabric_at(struct history *history, int64_t time, const struct name_map *names,
				struct error *error)
{
	AUTO(state) struct state state = { 0 };

	database_begin(history->database, false);

	struct moment moment = time == STILL_OPEN ? history_last(history) : history_moment_at(history, time);

	state_load(&state, history, moment.id ? moment : history_first(history), 0);
	if (database_end(history->database, error))
		return NULL;
	return image_fabric(state_image(&state, (struct image_choice){ state.moment.time }), 0, names, error);
}

int past_scope_open(struct past_scope *past, struct event_choice *choice, struct history *history,
		    const struct hostlist *hosts, const struct name_map *names, struct error *error)
{
	if (!hosts->names.count || !history_first(history).id)
		return 0;
	past->fabric = fabric_at(history, choice->until, names, error);
	if (!past->fabric)
		return -1;
	past->scope = scope_new(past->fabric, hosts);
	past->hosts = host_set_of(hosts);
	scope_add_routes(past->scope);
	choice->concerns = concerns_scope;
	choice->owner = past;
	return 0;
}

void past_scope_cleanup(struct past_scope *past)
{
	free(past->hosts.items);
	scope_cleanup(&past->scope);
	fabric_cleanup(&past->fabric);
}

int64_t history_time_after(struct history *history, int64_t time)
{
	struct moment before = history_moment_at(history, time);

	if (!before.id)
		return time;

	struct moment after = history_moment_after(history, before.id);

	return after.id ? after.time : STILL_OPEN;
}
