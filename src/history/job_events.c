#include "history/job_events.h"

#include "history/moment.h"
#include "routes/scope.h"

struct interest {
	struct host_set hosts;
	const struct scope *scope;
};

/* A host that is gone is in no scope, and is known by its name. */
static bool is_of_interest(const struct event_port *port, const void *owner)
{
	const struct interest *interest = owner;
	const struct node *node = fabric_node_of_guid(interest->scope->fabric, port->guid);

	if (host_set_has(&interest->hosts, port->name))
		return true;
	if (!node || port->number > node->port_count)
		return false;
	return port->number ? scope_has_port(interest->scope, &node->ports[port->number])
			    : scope_has_node(interest->scope, node);
}

static bool concerns_scope(const struct event *event, const void *interest)
{
	return event_concerns_all(event) || event_has_port(event, is_of_interest, interest);
}

static struct fabric *fabric_at(struct history *history, int64_t time, const struct name_map *names,
				struct error *error)
{
	AUTO(state) struct state state = { 0 };

	database_begin(history->database, false);

	struct moment moment = time == STILL_OPEN ? history_last(history) : history_moment_at(history, time);

	state_load(&state, history, moment.id ? moment : history_first(history));
	if (database_end(history->database, error))
		return NULL;
	return state_fabric(&state, (struct image_choice){ .time = state.moment.time }, names, error);
}

int events_keep_in_scope(struct events *events, struct history *history, const struct hostlist *hosts, int64_t time,
			 const struct name_map *names, struct host_set *absent, struct error *error)
{
	if (!hosts->names.count || !history_first(history).id)
		return 0;

	AUTO(fabric) struct fabric *fabric = fabric_at(history, time, names, error);

	if (!fabric)
		return -1;

	AUTO(scope) struct scope *scope = scope_new(fabric, hosts);
	struct interest interest = { host_set_of(hosts), scope };

	scope_add_routes(scope);
	events_keep(events, concerns_scope, &interest);
	FOR_EACH(host, &scope->hosts)
		if (!host->found)
			PUSH(absent, host->name);
	free(interest.hosts.items);
	return 0;
}

int64_t history_time_after(struct history *history, int64_t time)
{
	struct moment before = history_moment_at(history, time);

	if (!before.id)
		return time;

	struct moment after = history_moment_after(history, before.id);

	return after.id ? after.time : STILL_OPEN;
}
