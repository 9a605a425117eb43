#include "diagnose/absence/remember.h"

#include "diagnose/absence/losses.h"
#include "fabric/outline.h"

static bool is_out_of_sight(const struct pairing *pairing, const struct port *old)
{
	const struct port *new = partner_port(&pairing->old, old);

	return new ? port_is_blind(pairing->new.fabric, new) : pairing->old.is_hidden[old->node->index];
}

/* NULL if its node is not kept, or was replaced by one with fewer ports. */
static struct port *kept_port(struct node *const *kept, const struct port *old)
{
	return node_port(kept[old->node->index], old->number);
}

static void add_lost(struct fabric *outline, const struct fabric *older, const struct fabric *newer)
{
	AUTO(losses) struct losses losses = losses_between(older, newer);
	AUTO(memory) struct node **kept = allocate(older->nodes.count, sizeof(*kept));
	const struct pairing *pairing = &losses.pairing;

	FOR_EACH_NODE(node, older) {
		const struct node *partner = pairing->old.partners[node->index];

		if (partner)
			kept[node->index] = outline->nodes.items[partner->index];
		else if (loss_of_node(&losses, node) || pairing->old.is_hidden[node->index])
			kept[node->index] = outline_add_node(outline, node);
	}
	FOR_EACH_LINK(port, older) {
		bool is_owed = loss_of_link(&losses, port) || is_out_of_sight(pairing, port) ||
			       is_out_of_sight(pairing, port->peer);

		if (is_owed && kept_port(kept, port) && kept_port(kept, port->peer))
			outline_join(kept_port(kept, port), kept_port(kept, port->peer));
	}
}

struct fabric *remember_cabling(const struct fabric *older, const struct fabric *newer)
{
	struct fabric *outline = fabric_new();

	FOR_EACH_NODE(node, newer)
		outline_add_node(outline, node);
	FOR_EACH_LINK(port, newer)
		outline_join(kept_port(outline->nodes.items, port), kept_port(outline->nodes.items, port->peer));
	if (older)
		add_lost(outline, older, newer);
	return outline;
}
