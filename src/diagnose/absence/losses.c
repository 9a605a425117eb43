#include "diagnose/absence/losses.h"

#include <assert.h>

#include "base/sets.h"
#include "diagnose/shape.h"
#include "fabric/naming.h"

/* Each module of a Quantum-2 switch holds two ports. */
enum { QUANTUM_2 = 0xd2f2, FEWEST_LINKS_OF_A_SWITCH = 4 };

const struct loss *loss_of_node(const struct losses *losses, const struct node *old)
{
	return losses->of_node[old->index] ? &losses->list.items[losses->of_node[old->index] - 1] : NULL;
}

const struct loss *loss_of_link(const struct losses *losses, const struct port *old)
{
	if (!old->peer)
		return NULL;
	if (losses->of_port[old->index])
		return &losses->list.items[losses->of_port[old->index] - 1];
	return loss_of_node(losses, old->node) ?: loss_of_node(losses, old->peer->node);
}

static struct node *partner(const struct losses *losses, const struct node *old)
{
	return losses->pairing.old.partners[old->index];
}

static bool is_gone(const struct losses *losses, const struct node *old)
{
	return !partner(losses, old) && !losses->pairing.old.is_hidden[old->index];
}

static bool is_gone_switch(const struct losses *losses, const struct port *old)
{
	return old && node_is_switch(old->node) && is_gone(losses, old->node);
}

static uint64_t box_guid(const struct node *node)
{
	return node_value(node, &node_info.system_guid).number ?: node->guid;
}

static uint32_t add_loss(struct losses *losses, enum loss_kind kind)
{
	PUSH(&losses->list, (struct loss){ kind });
	return losses->list.count;
}

static struct loss *loss_at(struct losses *losses, uint32_t place)
{
	assert(losses->list.items && place <= losses->list.count);
	return &losses->list.items[place - 1];
}

static void add_link(struct losses *losses, uint32_t place, const struct port *near)
{
	assert(near->peer);
	PUSH(&loss_at(losses, place)->links, near);
	losses->of_port[near->index] = losses->of_port[near->peer->index] = place;
}

static void add_node(struct losses *losses, uint32_t place, struct node *node, bool is_cause)
{
	struct loss *loss = loss_at(losses, place);

	PUSH(is_cause ? &loss->nodes : &loss->behind, node);
	losses->of_node[node->index] = place;
	FOR_EACH_PORT(port, node)
		if (port->peer && partner(losses, port->peer->node))
			add_link(losses, place, port->peer);
}

/* A spare that took over a name need not be on the old ports. */
static void pair_by_name(struct pairing *pairing)
{
	AUTO(node_index) struct node_index index = { 0 };

	FOR_EACH_NODE(old, pairing->old.fabric) {
		if (pairing->old.partners[old->index] || old->kind == NODE_AGGREGATION || node_is_unnamed(old))
			continue;
		if (!index.entries)
			index = node_index_of(pairing->new.fabric);

		const node_list *named = node_index_named(&index, old->name);
		struct node *new = named && named->count == 1 ? named->items[0] : NULL;

		if (new &&new->kind == old->kind && !pairing->new.partners[new->index]) {
			pairing->old.partners[old->index] = new;
			pairing->new.partners[new->index] = old;
		}
	}
}

/* Whether the new sweep came to the other end of one of its cables. It passes through no adapter. */
static bool was_within_reach(const struct losses *losses, const struct node *old)
{
	FOR_EACH_PORT(port, old) {
		const struct port *near = partner_port(&losses->pairing.old, port->peer);

		if (near && (node_is_switch(near->node) || near == losses->pairing.new.fabric->origin))
			return true;
	}
	return false;
}

static int compare_boxes(const void *left, const void *right)
{
	return COMPARE(box_guid(*(struct node *const *)left), box_guid(*(struct node *const *)right));
}

/*
 * A switch that the sweep should have come to has failed. One that it could not have come to may be sound, and joins
 * the switches around it into one cause.
 */
static uint32_t *group_switches(const struct losses *losses, const node_list *gone)
{
	uint32_t *groups = sets_new(losses->pairing.old.fabric->nodes.count);

	FOR_EACH(node, gone) {
		if (node > gone->items && compare_boxes(node - 1, node) == 0)
			sets_join(groups, node[-1]->index, (*node)->index);
		if (was_within_reach(losses, *node))
			continue;
		FOR_EACH_PORT(port, *node)
			if (is_gone_switch(losses, port->peer))
				sets_join(groups, (*node)->index, port->peer->node->index);
	}
	return groups;
}

static void find_lost_switches(struct losses *losses)
{
	const struct fabric *old = losses->pairing.old.fabric;
	AUTO(vector) node_list gone = { 0 };

	FOR_EACH_NODE(node, old)
		if (is_gone_switch(losses, node->ports))
			PUSH(&gone, node);
	SORT(&gone, compare_boxes);

	AUTO(memory) uint32_t *groups = group_switches(losses, &gone);
	AUTO(memory) uint32_t *places = allocate(old->nodes.count, sizeof(*places));

	FOR_EACH_NODE(node, old) {
		uint32_t *place = &places[set_of(groups, node->index)];

		if (is_gone_switch(losses, node->ports) && was_within_reach(losses, node)) {
			*place = *place ?: add_loss(losses, LOSS_SWITCH);
			add_node(losses, *place, node, true);
		}
	}
	FOR_EACH(node, &gone)
		if (!losses->of_node[(*node)->index] && places[set_of(groups, (*node)->index)])
			add_node(losses, places[set_of(groups, (*node)->index)], *node, false);
}

static uint32_t place_of_its_switch(const struct losses *losses, const struct node *adapter)
{
	FOR_EACH_PORT(port, adapter)
		if (is_gone_switch(losses, port->peer) && losses->of_node[port->peer->node->index])
			return losses->of_node[port->peer->node->index];
	return 0;
}

static bool has_adapter_left(const struct losses *losses, const struct fabric_host *host)
{
	return ANY(adapter, &host->adapters, partner(losses, *adapter));
}

static bool has_left_running_host(const struct losses *losses, const struct port *old)
{
	const struct fabric_host *host = old ? host_of(&losses->old_hosts, old->node) : NULL;

	return host && is_gone(losses, old->node) && !losses->of_node[old->node->index] &&
	       has_adapter_left(losses, host);
}

/* Running hosts do not all lose the adapter on one leaf by themselves. */
static void blame_leaf(struct losses *losses, const struct node *leaf)
{
	unsigned links = 0, lost = 0;

	FOR_EACH_PORT(port, leaf) {
		links += leads_to_host(port);
		lost += has_left_running_host(losses, port->peer);
	}
	if (lost < FEWEST_LINKS_OF_A_SWITCH || 2 * lost <= links)
		return;

	uint32_t place = add_loss(losses, LOSS_ADAPTER);

	FOR_EACH_PORT(port, leaf)
		if (has_left_running_host(losses, port->peer))
			add_node(losses, place, port->peer->node, true);
}

/* An aggregation node of a switch that is still there has only been turned off. */
static void find_lost_adapters(struct losses *losses)
{
	AUTO(memory) uint32_t *places = allocate(losses->old_hosts.list.count, sizeof(*places));

	FOR_EACH_NODE(node, losses->pairing.old.fabric)
		if (node_is_switch(node) && partner(losses, node))
			blame_leaf(losses, node);
	FOR_EACH_NODE(node, losses->pairing.old.fabric) {
		if (node_is_switch(node) || !is_gone(losses, node) || losses->of_node[node->index])
			continue;

		const struct fabric_host *host = host_of(&losses->old_hosts, node);

		if (!was_within_reach(losses, node)) {
			if (place_of_its_switch(losses, node))
				add_node(losses, place_of_its_switch(losses, node), node, false);
		} else if (host) {
			if (!places[host->index])
				places[host->index] =
					add_loss(losses, has_adapter_left(losses, host) ? LOSS_ADAPTER : LOSS_HOST);
			add_node(losses, places[host->index], node, true);
		} else if (node->kind != NODE_AGGREGATION) {
			add_node(losses, add_loss(losses, node->kind == NODE_ROUTER ? LOSS_ADAPTER : LOSS_HOST), node,
				 true);
		}
	}
}

/* Whether a port of the new fabric has a link that the old one had not. */
static bool has_new_link(const struct losses *losses, const struct port *new)
{
	const struct port *old = partner_port(&losses->pairing.new, new);

	return new->peer && (!old || partner_port(&losses->pairing.old, old->peer) != new->peer);
}

/* Whether both its nodes are still there, and it is known not to be. */
static bool has_vanished(const struct losses *losses, const struct port *old)
{
	const struct fabric *fabric = losses->pairing.new.fabric;
	const struct port *near = partner_port(&losses->pairing.old, old);
	const struct port *far = partner_port(&losses->pairing.old, old->peer);

	if (!near || !far || near->peer == far)
		return false;
	return port_is_down(near) || port_is_down(far) || !(port_is_blind(fabric, near) || port_is_blind(fabric, far));
}

/* From the surest sign that a cable was only moved to the least sure. */
enum move { BETWEEN_SAME_NODES, IN_SAME_PORT, AT_SAME_ADAPTER, MOVE_COUNT };

/* Each new link can stand for only one that has vanished. */
static bool take_moved_link(const struct losses *losses, const struct port *old, enum move move, bool *is_taken)
{
	FOR_EACH_PORT(new, partner(losses, old->node)) {
		if (is_taken[new->index] || !has_new_link(losses, new))
			continue;
		if ((move == BETWEEN_SAME_NODES && new->peer->node == partner(losses, old->peer->node)) ||
		    (move == IN_SAME_PORT && new->number == old->number) ||
		    (move == AT_SAME_ADAPTER && !node_is_switch(new->node))) {
			is_taken[new->index] = is_taken[new->peer->index] = true;
			return true;
		}
	}
	return false;
}

/* For each port of the old fabric. The caller frees it. */
static bool *mark_lost_links(const struct losses *losses)
{
	const struct fabric *old = losses->pairing.old.fabric;
	bool *is_lost = allocate(old->port_count, sizeof(*is_lost));
	AUTO(memory) bool *is_taken = allocate(losses->pairing.new.fabric->port_count, sizeof(*is_taken));
	AUTO(vector) const_port_list vanished = { 0 };

	FOR_EACH_LINK(port, old) {
		if (has_vanished(losses, port)) {
			is_lost[port->index] = is_lost[port->peer->index] = true;
			PUSH(&vanished, port);
		}
	}
	for (enum move move = 0; move < MOVE_COUNT; move++)
		FOR_EACH(port, &vanished)
			if (is_lost[(*port)->index] && (take_moved_link(losses, *port, move, is_taken) ||
							take_moved_link(losses, (*port)->peer, move, is_taken)))
				is_lost[(*port)->index] = is_lost[(*port)->peer->index] = false;
	return is_lost;
}

/* So many cables do not fail at once. */
static void blame_switch(struct losses *losses, struct node *node, const bool *is_lost)
{
	unsigned links = 0, lost = 0;

	FOR_EACH_PORT(port, node) {
		links += leads_to_switch(port);
		lost += is_lost[port->index] && !losses->of_port[port->index];
	}
	if (lost < FEWEST_LINKS_OF_A_SWITCH || 2 * lost <= links)
		return;

	uint32_t place = add_loss(losses, LOSS_LINK);

	PUSH(&loss_at(losses, place)->nodes, node);
	FOR_EACH_PORT(port, node)
		if (is_lost[port->index] && !losses->of_port[port->index])
			add_link(losses, place, port);
}

/* The loss of the link in the other half of its module, if that led to the same node. */
static uint32_t place_of_twin(const struct losses *losses, const struct port *port)
{
	const struct port *twin = port - 1;
	bool has_twin = port->number % 2 == 0 && port->node->port_count >= 64 &&
			value_is(node_value(port->node, &node_info.device_id), QUANTUM_2);

	return has_twin && twin->peer && twin->peer->node == port->peer->node ? losses->of_port[twin->index] : 0;
}

static void find_lost_links(struct losses *losses)
{
	AUTO(memory) bool *is_lost = mark_lost_links(losses);

	FOR_EACH_NODE(node, losses->pairing.old.fabric)
		if (node_is_switch(node))
			blame_switch(losses, node, is_lost);
	FOR_EACH_LINK(port, losses->pairing.old.fabric)
		if (is_lost[port->index] && !losses->of_port[port->index])
			add_link(losses, place_of_twin(losses, port) ?: add_loss(losses, LOSS_LINK), port);
}

struct losses losses_between(const struct fabric *old, const struct fabric *new)
{
	struct losses losses = {
		.pairing = pairing_of(old, new),
		.old_hosts = hosts_of(old),
		.of_node = allocate(old->nodes.count, sizeof(*losses.of_node)),
		.of_port = allocate(old->port_count, sizeof(*losses.of_port)),
	};

	pair_by_name(&losses.pairing);
	find_lost_switches(&losses);
	find_lost_adapters(&losses);
	find_lost_links(&losses);
	FOR_EACH_NODE(node, old)
		losses.unseen +=
			!partner(&losses, node) && !loss_of_node(&losses, node) && node->kind != NODE_AGGREGATION;
	return losses;
}

void losses_cleanup(struct losses *losses)
{
	FOR_EACH(loss, &losses->list) {
		free(loss->nodes.items);
		free(loss->behind.items);
		free(loss->links.items);
	}
	free(losses->list.items);
	free(losses->of_node);
	free(losses->of_port);
	pairing_cleanup(&losses->pairing);
	hosts_cleanup(&losses->old_hosts);
}
