/* A plan may name a host or an adapter and leave the port open. The links that are met tell what the others mean. */
#include "diagnose/plan/plan.h"
#include "fabric/hosts.h"

enum use { UNPLANNED, WANTED, TAKEN };

static void mark_uses(const struct plan *plan, uint8_t *uses)
{
	FOR_EACH(link, &plan->links) {
		const struct port *cable = planned_cable(link);

		if (cable)
			uses[cable->index] = uses[cable->peer->index] = TAKEN;
		FOR_EACH_END(end, link)
			if (!cable && planned_port(end))
				uses[planned_port(end)->index] = uses[planned_port(end)->index] ?: WANTED;
	}
}

/* The host's one adapter that is in the port of another link is the one that this link misses. */
static void choose_adapter(struct plan_end *end, const uint8_t *uses)
{
	struct node **astray = NULL;

	for (struct node **node = end->nodes; node < end->nodes + end->node_count; node++) {
		const struct port *port = planned_port(&(struct plan_end){ .nodes = node, 1, end->number });

		if (!port || !port->peer || uses[port->peer->index] != WANTED)
			continue;
		if (astray)
			return;
		astray = node;
	}
	if (astray) {
		end->nodes = astray;
		end->node_count = 1;
	}
}

void plan_tie_loose_ends(struct plan *plan, const struct fabric *fabric)
{
	AUTO(memory) uint8_t *uses = allocate(fabric->port_count, sizeof(*uses));

	mark_uses(plan, uses);
	FOR_EACH(link, &plan->links) {
		if (planned_cable(link))
			continue;
		FOR_EACH_END(end, link) {
			if (!end->node_count || end->node_count > MOST_RAILS || node_is_switch(end->nodes[0]))
				continue;
			if (end->node_count > 1)
				choose_adapter(end, uses);
			end->is_used_up = planned_port(end) && uses[planned_port(end)->index] == TAKEN;
		}
	}
}
