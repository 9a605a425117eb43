#include "history/changes.h"

#include "history/moment.h"

/* So many changes of one kind in one sweep have one cause, such as a new subnet manager. */
enum { MANY_ALIKE = 6 };

static struct event_value value_of_change(struct events *events, const struct change *change, struct change_value value)
{
	if (change_has_numbers(change))
		return (struct event_value){ .number = value_of(value.number) };
	return (struct event_value){ arena_copy(&events->arena, value.text) };
}

static void add_ports(struct events *events, event_ports *list, const struct port *const ports[2])
{
	for (size_t at = 0; at < 2 && ports[at]; at++)
		PUSH(list, event_port_of(events, ports[at]));
}

struct event *tell_of_change(struct telling *telling, const struct change *change)
{
	struct events *events = telling->events;
	struct event *event = events_add(events, change_name(change));

	add_ports(events, &event->ports, change->ports);
	add_ports(events, &event->old_ports, change->old_ports);
	event->is_link = change->ports[1];
	event->old = value_of_change(events, change, change->old);
	event->new = value_of_change(events, change, change->new);
	return event;
}

static bool has_values_of_its_own(const struct change *change)
{
	return change->kind == CHANGE_LID || change->kind == CHANGE_NAME;
}

static int compare_values(struct change_value a, struct change_value b)
{
	return COMPARE(a.number, b.number) ?: strcmp(a.text ?: "", b.text ?: "");
}

static int compare_kinds(const struct change *a, const struct change *b)
{
	int order = COMPARE(a->kind, b->kind) ?: strcmp(change_name(a), change_name(b)) ?: COMPARE(!a->ports[1], !b->ports[1]);

	if (order || has_values_of_its_own(a))
		return order;
	return compare_values(a->old, b->old) ?: compare_values(a->new, b->new);
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = *(const struct change *const *)left, *b = *(const struct change *const *)right;

	return compare_kinds(a, b) ?: strverscmp(a->ports[0]->node->name, b->ports[0]->node->name) ?: COMPARE(a->order, b->order);
}

static void tell_of_many(struct telling *telling, const struct change *const *changes, size_t count)
{
	struct events *events = telling->events;
	struct event *event = events_add(events, change_name(*changes));

	if (!has_values_of_its_own(*changes)) {
		event->old = value_of_change(events, *changes, (*changes)->old);
		event->new = value_of_change(events, *changes, (*changes)->new);
	}
	for (size_t at = 0; at < count; at++)
		add_ports(events, changes[at]->ports[1] ? &event->links : &event->ports, changes[at]->ports);
}

/* A module may serve two ports, and a cable has one serial number at both its ends. */
static void tell_of_module(struct telling *telling, const struct change *const *changes, size_t count)
{
	struct event *event = tell_of_change(telling, *changes);

	for (size_t at = 0; at < count; at++) {
		bool is_listed = !changes[at]->ports[1];

		for (size_t other = 0; other < at; other++)
			is_listed |= changes[other]->ports[1] == changes[at]->ports[0];
		if (!is_listed)
			add_ports(telling->events, &event->links, changes[at]->ports);
	}
	if (event->links.count == 2 && event->is_link)
		event->links.count = 0;
}

void tell_of_changes(struct telling *telling, change_list *changes)
{
	SORT(changes, compare_changes);
	FOR_EACH_RUN(first, end, changes, compare_kinds(*first, *end) == 0) {
		bool is_of_sight = (*first)->kind == CHANGE_NODE_UNSEEN || (*first)->kind == CHANGE_NODE_SEEN;

		if (!(*first)->old_ports[0] && end - first >= (is_of_sight ? 2 : MANY_ALIKE)) {
			tell_of_many(telling, first, end - first);
		} else if (strcmp(change_name(*first), "module-changed") == 0) {
			tell_of_module(telling, first, end - first);
		} else {
			for (const struct change **change = first; change < end; change++)
				tell_of_change(telling, *change);
		}
	}
}

/* A subnet manager that starts again counts its activity from zero, which shows though no sweep missed it. */
static void tell_of_manager(struct telling *telling, const struct port *end)
{
	const struct comparison *comparison = telling->comparison;
	struct database *database = comparison->history->database;
	struct value activity = port_value(end, &sm_info.activity_count);

	if (!value_known(activity) || !value_is(port_value(end, &sm_info.state), SM_MASTER))
		return;

	uint64_t before = SELECT_NUMBER(database, "SELECT activity FROM managers WHERE guid = ? AND sweep = ?",
					SQL_NUMBER(end->guid), SQL_NUMBER(comparison->state->moment.id));
	bool may_have_wrapped = before > UINT32_MAX - UINT32_MAX / 16;

	if (activity.number < before && !may_have_wrapped)
		PUSH(&events_add(telling->events, EVENT_MANAGER_RESTARTED)->ports, event_port_of(telling->events, end));
	EXECUTE(database, "INSERT OR REPLACE INTO managers VALUES (?, ?, ?)", SQL_NUMBER(end->guid),
		SQL_NUMBER(comparison->now.id), SQL_NUMBER(activity.number));
}

static struct fabric *fabric_of_state(const struct comparison *comparison, const bool *only, struct error *error)
{
	struct image_choice choice = { comparison->state->moment.time, .bridges_gaps = true, .only = only };

	return image_fabric(state_image(comparison->state, choice), READ_EVERYTHING | diff_reads(NULL),
			    comparison->names, error);
}

/* As they were when they left, so that what a node brings back, such as new firmware, is a change. */
static int recall_returned(const struct comparison *comparison, struct fabric **returned, struct error *error)
{
	AUTO(memory) bool *only = allocate(comparison->state->nodes.count, sizeof(*only));
	bool has_any = false;

	FOR_EACH_NODE(node, comparison->update->fabric) {
		const struct known_node *known = comparison->update->known[node->index];

		if (known && !known->is_present)
			has_any = only[known->index] = true;
	}
	*returned = has_any ? fabric_of_state(comparison, only, error) : NULL;
	return has_any && !*returned ? -1 : 0;
}

static int compare_fabrics(struct telling *telling, struct error *error)
{
	const struct comparison *comparison = telling->comparison;
	AUTO(fabric) struct fabric *old = fabric_of_state(comparison, NULL, error);
	AUTO(fabric) struct fabric *returned = NULL;

	if (!old || recall_returned(comparison, &returned, error))
		return fail_within(error, "%s", comparison->history->name);

	AUTO(diff) struct diff diff = diff_of(old, telling->fabric);
	AUTO(diff) struct diff of_returned = returned ? diff_of(returned, telling->fabric) : (struct diff){ 0 };

	tell_of_cabling(telling, old, &diff, &of_returned);
	return 0;
}

int changes_find(struct events *events, const struct comparison *comparison, struct error *error)
{
	const struct fabric *fabric = comparison->update->fabric;
	AUTO(memory) struct claim *claims = allocate(fabric->port_count, sizeof(*claims));
	struct telling telling = { comparison, fabric, events, claims };
	bool has_past = comparison->state->origin;
	int result = has_past && !comparison->update->is_of_counters_only ? compare_fabrics(&telling, error) : 0;

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			tell_of_manager(&telling, end);
	if (has_past)
		tell_of_counters(&telling);
	pasts_cleanup(&telling.pasts);
	return result;
}
