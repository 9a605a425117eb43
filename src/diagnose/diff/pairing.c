#include "diagnose/diff/pairing.h"

#include "fabric/gaps.h"
#include "fabric/node_index.h"

const struct port *partner_port(const struct pairing_side *side, const struct port *port)
{
	return port ? node_port(side->partners[port->node->index], port->number) : NULL;
}

static bool has_port_guid(const struct node *node, uint64_t guid)
{
	return ANY_PORT(port, node, port->guid == guid);
}

/* ibnetdiscover -p knows an adapter only by the GUID of its port. */
static bool stands_for(const struct node *listed, const struct node *node)
{
	return !value_known(node_value(listed, &node_info.node_guid)) && has_port_guid(node, listed->guid);
}

bool is_same_device(const struct node *a, const struct node *b)
{
	return node_is_switch(a) == node_is_switch(b) && (a->guid == b->guid || stands_for(a, b) || stands_for(b, a));
}

bool port_is_blind(const struct fabric *fabric, const struct port *port)
{
	enum value_state state = port_value(port, &port_info.state).state;

	if (port->peer)
		return false;
	return port_has_silent_peer(port) || state_is_gap(state) || (fabric->damage_count && state != VALUE_READ);
}

static void join(struct pairing *pairing, struct node *old, struct node *new)
{
	pairing->old.partners[old->index] = pairing->old.partners[old->index] ?: new;
	pairing->new.partners[new->index] = pairing->new.partners[new->index] ?: old;
}

static bool is_free(const struct pairing_side *side, const struct node *node)
{
	return !side->partners[node->index];
}

/* Of several with one GUID, those with one name first. */
static void pair_by_guid(struct pairing *pairing, bool names_must_agree)
{
	FOR_EACH_NODE(old, pairing->old.fabric) {
		if (!is_free(&pairing->old, old))
			continue;
		for (struct node *new = fabric_node_of_guid(pairing->new.fabric, old->guid); new; new = new->twin)
			if (is_free(&pairing->old, old) && is_free(&pairing->new, new) && is_same_device(old, new) &&
			    (!names_must_agree || strcmp(old->name, new->name) == 0))
				join(pairing, old, new);
	}
}

static void pair_by_port_guid(struct pairing *pairing, bool listed_is_old)
{
	const struct pairing_side *side = listed_is_old ? &pairing->old : &pairing->new;
	AUTO(node_index) struct node_index index = { 0 };

	FOR_EACH_NODE(listed, side->fabric) {
		if (!is_free(side, listed) || value_known(node_value(listed, &node_info.node_guid)))
			continue;
		if (!index.entries)
			index = node_index_of(listed_is_old ? pairing->new.fabric : pairing->old.fabric);

		const node_list *found = node_index_with_guid(&index, listed->guid);

		if (found && is_same_device(listed, found->items[0]))
			join(pairing, listed_is_old ? listed : found->items[0],
			     listed_is_old ? found->items[0] : listed);
	}
}

/* Who is now at the far end of the cable that ended at this old port. */
static struct node *successor_at(const struct pairing *pairing, const struct port *old)
{
	const struct port *neighbour = partner_port(&pairing->old, old->peer);

	return neighbour && neighbour->peer ? neighbour->peer->node : NULL;
}

/* A new node of the same kind replaces one that is gone if it has most of its cables. */
static void pair_if_replaced(struct pairing *pairing, struct node *old)
{
	unsigned cables = 0;

	FOR_EACH_PORT(port, old)
		cables += partner_port(&pairing->old, port->peer) != NULL;
	FOR_EACH_PORT(port, old) {
		struct node *new = successor_at(pairing, port);
		unsigned kept = 0;

		if (!new || !is_free(&pairing->new, new) || new->kind != old->kind)
			continue;
		FOR_EACH_PORT(other, old)
			kept += successor_at(pairing, other) == new;
		if (2 * kept > cables) {
			join(pairing, old, new);
			return;
		}
	}
}

static void hide(struct pairing_side *side, struct node *node, node_list *pending)
{
	if (!is_free(side, node) || side->is_hidden[node->index])
		return;
	side->is_hidden[node->index] = true;
	PUSH(pending, node);
}

static void find_hidden(struct pairing_side *side, const struct fabric *other)
{
	AUTO(vector) node_list pending = { 0 };

	FOR_EACH_NODE(node, side->fabric) {
		if (other->damage_count)
			hide(side, node, &pending);
		FOR_EACH_PORT(port, node)
			if (port->peer && partner_port(side, port) && port_is_blind(other, partner_port(side, port)))
				hide(side, port->peer->node, &pending);
	}
	while (pending.count) {
		const struct node *node = pending.items[--pending.count];

		FOR_EACH_PORT(port, node)
			if (port->peer)
				hide(side, port->peer->node, &pending);
	}
}

static struct pairing_side side_of(const struct fabric *fabric)
{
	return (struct pairing_side){ fabric, allocate(fabric->nodes.count, sizeof(struct node *)),
				      allocate(fabric->nodes.count, sizeof(bool)) };
}

struct pairing pairing_of(const struct fabric *old, const struct fabric *new)
{
	struct pairing pairing = { side_of(old), side_of(new) };

	pair_by_guid(&pairing, true);
	pair_by_guid(&pairing, false);
	pair_by_port_guid(&pairing, true);
	pair_by_port_guid(&pairing, false);
	/* Switches first: a new one brings a new aggregation node. */
	for (int switches = true; switches >= false; switches--)
		FOR_EACH_NODE(node, old)
			if (is_free(&pairing.old, node) && node_is_switch(node) == switches)
				pair_if_replaced(&pairing, node);
	find_hidden(&pairing.old, new);
	find_hidden(&pairing.new, old);
	return pairing;
}

void pairing_cleanup(struct pairing *pairing)
{
	free(pairing->old.partners);
	free(pairing->old.is_hidden);
	free(pairing->new.partners);
	free(pairing->new.is_hidden);
}
