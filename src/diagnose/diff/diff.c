#include "diagnose/diff/diff.h"

#include <ctype.h>

#include "diagnose/diff/pairing.h"
#include "fields/reads.h"

struct differ {
	struct diff diff;
	struct pairing pairing;
	bool *old_is_told, *new_is_told; /* for each port: its link is the same, or has its change */
};

#define ADD(differ, ...) add(differ, (struct change){ __VA_ARGS__ })

static void add(struct differ *differ, struct change change)
{
	change.order = differ->diff.changes.count;
	PUSH(&differ->diff.changes, change);
}

/* Counts the pair if one was read and the other could not be. */
static bool are_both_known(struct differ *differ, struct value old, struct value new)
{
	differ->diff.uncompared +=
		(value_known(old) && state_is_gap(new.state)) || (value_known(new) && state_is_gap(old.state));
	return value_known(old) && value_known(new);
}

static bool differs(struct differ *differ, struct value old, struct value new)
{
	return are_both_known(differ, old, new) && old.number != new.number;
}

static struct change_value value_in(struct differ *differ, const struct property *property, const struct cell *cell)
{
	const char *text = text_in(cell) ?: value_name(property->field.names, cell->value.number);

	return (struct change_value){ arena_copy(&differ->diff.arena, text), cell->value.number };
}

static bool cells_differ(struct differ *differ, const struct cell *old, const struct cell *new)
{
	if (!are_both_known(differ, old->is_none ? value_of(0) : old->value, new->is_none ? value_of(0) : new->value))
		return false;
	return old->is_none || new->is_none ? old->is_none != new->is_none : cells_compare(old, new) != 0;
}

/* To find out why a register is missing takes long, and most sweeps have none. */
static bool may_be_known(const struct property *property, const struct port *port)
{
	if (!(property->reads & READ_PHYSICAL))
		return true;
	for (const struct stored_reading *stored = port->readings; stored; stored = stored->next)
		if (stored->reading.record->class == CLASS_VENDOR)
			return true;
	return false;
}

static void compare_properties(struct differ *differ, const struct port *old, const struct port *new)
{
	FOR_EACH(property, properties_of(new)) {
		if (!property->change || !(may_be_known(property, old) || may_be_known(property, new)))
			continue;

		struct cell before = property->get(property, old), after = property->get(property, new);

		if (cells_differ(differ, &before, &after))
			ADD(differ, CHANGE_PROPERTY, { new, new->peer }, .old = value_in(differ, property, &before),
			    .new = value_in(differ, property, &after), .property = property);
	}
}

/* ibnetdiscover prints a space for each byte that is not plain ASCII; editors cut the spaces at the end. */
static bool stands_for(char printed, char byte)
{
	return printed == byte || ((!printed || printed == ' ') && !isgraph((unsigned char)byte));
}

/* It prints only 63 bytes. */
static bool is_same_description(const char *a, const char *b)
{
	for (size_t at = 0; at < DESCRIPTION_SIZE - 1 && (*a || *b); at++, a += !!*a, b += !!*b)
		if (!stands_for(*a, *b) && !stands_for(*b, *a))
			return false;
	return true;
}

static void compare_names(struct differ *differ, const struct node *old, const struct node *new)
{
	if (!old->description || !new->description || is_same_description(old->description, new->description))
		return;

	/* A dump that was made with a name map has the map's names for descriptions. */
	bool is_from_map = strcmp(old->description, new->name) == 0 || strcmp(old->name, new->description) == 0;

	if (!is_from_map)
		ADD(differ, CHANGE_NAME, { new->ports }, .old.text = old->description, .new.text = new->description);
}

static void compare_errors(struct differ *differ, const struct port *old, const struct port *new)
{
	struct value now[COUNTER_COUNT];

	port_all_counters(new, now);
	are_both_known(differ, port_counter(old, COUNTER_SYMBOL_ERRORS), now[COUNTER_SYMBOL_ERRORS]);
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		if (now[counter].number && error_rise(old, new, counter).gain.number) {
			ADD(differ, CHANGE_ERRORS, { new, new->peer }, { old });
			return;
		}
	}
}

static const char *state_word(const struct port *port)
{
	if (value_is(port_value(port, &port_info.physical_state), PHYSICAL_DISABLED))
		return "Disabled";
	return value_name(port_info.state.names, port_value(port, &port_info.state).number) ?: "unknown";
}

/* Gives whether it changed. */
static bool compare_states(struct differ *differ, const struct port *old, const struct port *new)
{
	struct value before = port_value(old, &port_info.state), after = port_value(new, &port_info.state);

	if (!are_both_known(differ, before, after) || strcmp(state_word(old), state_word(new)) == 0)
		return false;
	ADD(differ, CHANGE_STATE, { new, new->peer }, .old.text = state_word(old), .new.text = state_word(new));
	return true;
}

/* Of a subnet manager; unknown if the sweep could not tell. */
static struct value manager_state(const struct port *end)
{
	struct value capabilities = port_value(end, &port_info.capability_mask);

	if (!value_known(capabilities))
		return capabilities;
	return capabilities.number & PORT_IS_SM ? port_value(end, &sm_info.state) : value_of(SM_INACTIVE);
}

static void compare_end_ports(struct differ *differ, const struct port *old, const struct port *new)
{
	static const char *const roles[] = { [SM_DISCOVERING] = "discovering", [SM_STANDBY] = "standby" };
	struct value before = manager_state(old), after = manager_state(new);

	if (differs(differ, port_lid(old), port_lid(new)))
		ADD(differ, CHANGE_LID, { new }, .old.number = port_lid(old).number,
		    .new.number = port_lid(new).number);
	if (differs(differ, before, after) && before.number < SM_MASTER && after.number < SM_MASTER)
		ADD(differ, CHANGE_MANAGER, { new }, .old.text = roles[before.number], .new.text = roles[after.number]);
}

static bool has_counters(const struct port *port)
{
	return reading_ok(port_reading(end_port(port), &class_port_info.record));
}

static void compare_devices(struct differ *differ, const struct node *old, const struct node *new)
{
	compare_names(differ, old, new);
	for (unsigned number = 0; number <= MIN(old->port_count, new->port_count); number++) {
		const struct port *before = &old->ports[number], *after = &new->ports[number];

		if (after == end_port(after))
			compare_end_ports(differ, before, after);
		if (number && !before->peer && !after->peer)
			compare_states(differ, before, after);
		if (has_counters(before) || has_counters(after))
			compare_errors(differ, before, after);
		compare_properties(differ, before, after);
	}
}

static void compare_nodes(struct differ *differ)
{
	const struct pairing_side *before = &differ->pairing.old, *after = &differ->pairing.new;

	FOR_EACH_NODE(old, before->fabric) {
		const struct node *new = before->partners[old->index];

		if (!new)
			ADD(differ, before->is_hidden[old->index] ? CHANGE_NODE_UNSEEN : CHANGE_NODE_REMOVED,
			    { old->ports });
		else if (is_same_device(old, new))
			compare_devices(differ, old, new);
		else
			ADD(differ, CHANGE_NODE_REPLACED, { new->ports }, { old->ports });
	}
	FOR_EACH_NODE(new, after->fabric)
		if (!after->partners[new->index])
			ADD(differ, after->is_hidden[new->index] ? CHANGE_NODE_SEEN : CHANGE_NODE_ADDED,
			    { new->ports });
}

static void compare_rates(struct differ *differ, const struct port *old, const struct port *new)
{
	unsigned old_lanes = port_lanes(old) ?: port_lanes(old->peer), lanes = port_lanes(new) ?: port_lanes(new->peer);
	enum speed old_speed = port_speed(old) ?: port_speed(old->peer),
		   speed = port_speed(new) ?: port_speed(new->peer);

	if (old_lanes && lanes && old_lanes != lanes)
		ADD(differ, CHANGE_WIDTH, { new, new->peer }, .old.number = old_lanes, .new.number = lanes);
	if (old_speed && speed && old_speed != speed)
		ADD(differ, CHANGE_SPEED, { new, new->peer }, .old.text = speeds[old_speed].name,
		    .new.text = speeds[speed].name);
}

static void compare_links(struct differ *differ, const struct port *old, const struct port *new)
{
	differ->old_is_told[old->index] = differ->old_is_told[old->peer->index] = true;
	differ->new_is_told[new->index] = differ->new_is_told[new->peer->index] = true;
	if (!compare_states(differ, old, new))
		compare_states(differ, old->peer, new->peer);
	compare_rates(differ, old, new);
}

static void match_link(struct differ *differ, const struct port *old)
{
	const struct port *new = partner_port(&differ->pairing.old, old);
	const struct node *far = differ->pairing.old.partners[old->peer->node->index];

	if (!new || !new->peer || new->peer->node != far)
		return;

	/* A replacement may take the cable in another of its ports. */
	bool is_new_adapter = !node_is_switch(far) && !is_same_device(old->peer->node, far);

	if (new->peer->number == old->peer->number || is_new_adapter)
		compare_links(differ, old, new);
}

/* The cable is still in this port, and its other end is in another port of a node that both sweeps have. */
static void match_move(struct differ *differ, const struct port *old, bool within_node)
{
	const struct port *new = partner_port(&differ->pairing.old, old);
	const struct node *was_at = differ->pairing.old.partners[old->peer->node->index];

	if (!new || !new->peer)
		return;

	bool is_told = differ->old_is_told[old->index] || differ->new_is_told[new->index];
	bool both_have_the_nodes = was_at && differ->pairing.new.partners[new->peer->node->index];

	if (is_told || !both_have_the_nodes || (within_node && new->peer->node != was_at))
		return;
	ADD(differ, CHANGE_LINK_MOVED, { new, new->peer }, { old, old->peer });
	compare_links(differ, old, new);
}

/* Whether the other sweep could tell that this link is not there. */
static bool is_surely_absent(const struct pairing_side *side, const struct fabric *other, const struct port *port)
{
	const struct port *ends[] = { port, port->peer };
	bool is_in_the_dark = false;

	for (size_t at = 0; at < COUNT_OF(ends); at++) {
		const struct port *there = partner_port(side, ends[at]);

		if (there && (there->peer || port_is_down(there)))
			return true;
		is_in_the_dark |= there ? port_is_blind(other, there) : side->is_hidden[ends[at]->node->index];
	}
	return !is_in_the_dark;
}

static void add_lone_links(struct differ *differ, const struct pairing_side *side, const struct fabric *other,
			   const bool *is_told, enum change_kind kind)
{
	FOR_EACH_LINK(port, side->fabric) {
		if (is_told[port->index])
			continue;
		if (is_surely_absent(side, other, port))
			ADD(differ, kind, { port, port->peer });
		else
			differ->diff.uncompared++;
	}
}

static void compare_cabling(struct differ *differ)
{
	const struct pairing_side *old = &differ->pairing.old, *new = &differ->pairing.new;

	FOR_EACH_LINK(port, old->fabric)
		match_link(differ, port);
	/* An adapter keeps its cable, more likely than a switch's port does. */
	for (int within_node = true; within_node >= false; within_node--)
		FOR_EACH_LINK(port, old->fabric)
			match_move(differ, port->peer, within_node);
	FOR_EACH_LINK(port, old->fabric)
		match_move(differ, port, false);
	add_lone_links(differ, old, new->fabric, differ->old_is_told, CHANGE_LINK_REMOVED);
	add_lone_links(differ, new, old->fabric, differ->new_is_told, CHANGE_LINK_ADDED);
}

/* Gives whether the sweep could tell; the master is NULL if there is none. */
static bool find_master(const struct fabric *fabric, const struct port **master)
{
	bool could_tell = true;

	FOR_EACH_NODE(node, fabric) {
		for (const struct port *end = node->ports; end <= node->ports + node->port_count; end++) {
			if (end != end_port(end) || !port_reading(end, &port_info.record))
				continue;
			*master = end;
			if (value_is(manager_state(end), SM_MASTER))
				return true;
			could_tell &= value_known(manager_state(end));
		}
	}
	*master = NULL;
	return could_tell;
}

static void compare_masters(struct differ *differ)
{
	const struct pairing *pairing = &differ->pairing;
	const struct port *old, *new;

	if (!find_master(pairing->old.fabric, &old) || !find_master(pairing->new.fabric, &new) || (!old && !new))
		return;

	bool is_same = partner_port(&pairing->old, old) == new &&new != NULL;
	bool is_out_of_sight = (!new && pairing->old.is_hidden[old->node->index]) ||
			       (!old && pairing->new.is_hidden[new->node->index]);

	if (is_same || is_out_of_sight)
		return;
	ADD(differ, CHANGE_MANAGER, { new ?: old }, { old }, .old.text = old ? old->node->name : NULL,
	    .new.text = new ? new->node->name : NULL);
}

static int compare_changes(const void *first, const void *second)
{
	const struct change *a = first, *b = second;

	return COMPARE(a->kind, b->kind) ?: strverscmp(a->ports[0]->node->name, b->ports[0]->node->name) ?:
					    COMPARE(a->order, b->order);
}

static bool is_known_anywhere(const struct fabric *fabric, const struct property *property, bool is_of_ports)
{
	FOR_EACH_NODE(node, fabric)
		for (unsigned number = is_of_ports; number <= (is_of_ports ? node->port_count : 0); number++)
			if (may_be_known(property, &node->ports[number]) &&
			    value_known(property->get(property, &node->ports[number]).value))
				return true;
	return false;
}

unsigned diff_reads(const struct fabric *old)
{
	unsigned reads = READ_ERRORS | READ_FEC | READ_IDLE_PORTS | READ_MANAGERS, judged = 0;

	for (int is_of_ports = false; is_of_ports <= true; is_of_ports++) {
		FOR_EACH(property, is_of_ports ? &port_properties : &node_properties) {
			if (!property->change || !(property->reads & ~judged))
				continue;
			judged |= property->reads;
			reads |= !old || is_known_anywhere(old, property, is_of_ports) ? property->reads : 0;
		}
	}
	return reads;
}

struct diff diff_of(const struct fabric *old, const struct fabric *new)
{
	struct differ differ = { .pairing = pairing_of(old, new),
				 .old_is_told = allocate(old->port_count, sizeof(bool)),
				 .new_is_told = allocate(new->port_count, sizeof(bool)) };

	compare_masters(&differ);
	compare_nodes(&differ);
	compare_cabling(&differ);
	SORT(&differ.diff.changes, compare_changes);
	pairing_cleanup(&differ.pairing);
	free(differ.old_is_told);
	free(differ.new_is_told);
	return differ.diff;
}

void diff_cleanup(struct diff *diff)
{
	free(diff->changes.items);
	arena_cleanup(&diff->arena);
}
