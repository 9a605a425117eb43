/* Links that are up with a silent far end: one finding for each node that has hung, so far as that can be told. */
#include "diagnose/silence.h"

#include "diagnose/absence/absence.h"
#include "fabric/gaps.h"
#include "routes/scope.h"

/* What the leaves have at one port number. */
struct habit {
	unsigned hosts, switches, silent;
};

/* A silent port, and what belongs at its far end. */
struct known_end {
	const struct port *port;
	const struct node *node;
	const struct fabric_host *host; /* NULL if the node has none */
	bool is_of_earlier_sweep;
};

typedef VECTOR(struct known_end) known_ends;

static void learn_habits(const struct diagnosis *diagnosis, struct habit *habits)
{
	FOR_EACH_NODE(node, diagnosis->fabric) {
		if (tier_of(diagnosis->shape, node) != 1)
			continue;
		FOR_EACH_PORT(port, node) {
			habits[port->number].hosts += leads_to_host(port);
			habits[port->number].switches += leads_to_switch(port);
			habits[port->number].silent += port_has_silent_peer(port);
		}
	}
}

/* Whether the nearest links on both sides of it lead to hosts. */
static bool is_among_hosts(const struct port *port)
{
	const struct port *below = port, *above = port;

	while (below->number && !below->peer)
		below--;
	while (above->number < port->node->port_count && !above->peer)
		above++;
	return leads_to_host(above) && !leads_to_switch(below);
}

/* A silent node cannot say what it is, but the same port of the other leaves can. */
static bool seems_to_face_switch(const struct diagnosis *diagnosis, const struct habit *habits, const struct port *port)
{
	const struct habit *habit = &habits[port->number];
	unsigned tier = tier_of(diagnosis->shape, port->node);
	bool is_silent_all_round = !habit->hosts && habit->silent > 1;

	return tier > 1 || (tier && (habit->switches > habit->hosts || (is_silent_all_round && !is_among_hosts(port))));
}

/* NULL without an earlier sweep, or if that had nothing there. */
static const struct port *former_peer(const struct diagnosis *diagnosis, const struct port *port)
{
	const struct pairing_side *side = &diagnosis->absence->losses.pairing.new;
	uint64_t guid = first_plane(diagnosis->boxes, port)->node->guid;
	const struct node *node = side->fabric ? fabric_node_of_guid(side->fabric, guid) : NULL;
	const struct port *old = node && !node->twin ? partner_port(side, &node->ports[port->number]) : NULL;

	return old ? old->peer : NULL;
}

/* The port to which an earlier sweep had it cabled, if that is in sight and has a silent far end too; else NULL. */
static const struct port *silent_former_peer(const struct diagnosis *diagnosis, const struct port *port)
{
	const struct port *old = former_peer(diagnosis, port);
	const struct port *far = old ? fabric_port_numbered(diagnosis->fabric, old->node->guid, old->number) : NULL;

	return far && port_has_silent_peer(far) && !far->is_too_far ? far : NULL;
}

/* Where the other planes of an XDR port lead; NULL if none has a link. */
static const struct node *peer_by_planes(const struct diagnosis *diagnosis, const struct port *port)
{
	const struct box *box = box_of(diagnosis->boxes, port->node);
	const struct port *linked = box ? linked_plane(box, port->number) : NULL;

	if (!linked)
		return NULL;
	return fabric_node_of_guid(diagnosis->by_box->fabric, first_plane(diagnosis->boxes, linked->peer)->node->guid);
}

/* Its node is NULL if nothing tells. */
static struct known_end end_beyond(const struct diagnosis *diagnosis, const struct port *port)
{
	const struct port *old = former_peer(diagnosis, port);
	const struct node *by_planes = peer_by_planes(diagnosis, port), *former = old ? old->node : NULL;

	if (by_planes || !former)
		return (struct known_end){ port, by_planes };
	return (struct known_end){ port, former, host_of(&diagnosis->absence->losses.old_hosts, former), true };
}

static const char *route_beyond(const struct diagnosis *diagnosis, const struct port *port)
{
	struct route route = port_route(diagnosis->fabric, port);

	route_append(&route, port->number);
	return findings_text(diagnosis->findings, "%s", route_text(&route).text);
}

/* The model is a host that is cabled as these ports are; without one, several ports are those of a switch. */
static void report_unknown(const struct diagnosis *diagnosis, const struct rule *rule, const struct port *const *ports,
			   size_t count, const struct fabric_host *model)
{
	const char *route = route_beyond(diagnosis, ports[0]);
	struct finding *finding;

	if (count == 1)
		finding = findings_add(diagnosis->findings, rule,
				       "The node there has hung, or wants another M_Key. Reboot or power-cycle it.",
				       "The link is up, but its far end (route %s) does not answer.", route);
	else if (model)
		finding = findings_add(diagnosis->findings, rule,
				       "Follow one of these cables, and reboot or power-cycle that host.",
				       "%zu links are up with a silent far end, laid out like those of %s: most likely "
				       "one host has hung (route %s).",
				       count, model->name, route);
	else
		finding = findings_add(diagnosis->findings, rule,
				       "Follow one of these cables, and power-cycle that switch.",
				       "%zu links are up with a silent far end, all where a switch belongs: most "
				       "likely one has hung (route %s).",
				       count, route);
	finding->weight = count;
	for (size_t at = 0; at < count; at++)
		at_port(diagnosis, ports[at], finding);
}

static void report_dead_link(const struct diagnosis *diagnosis, const struct rule *rule, const struct port *one,
			     const struct port *other, const char *message)
{
	at_port(diagnosis, other,
		at_port(diagnosis, one,
			findings_add(diagnosis->findings, rule,
				     "Reset one of the ports (ibportstate), and then try another cable.", "%s",
				     message)));
}

/* A switch that hangs leaves several ports silent. One in each of two tiers is rather the two ends of a link. */
static bool seem_to_face_each_other(const struct diagnosis *diagnosis, const const_port_list *a,
				    const const_port_list *b)
{
	return a->count == 1 && b->count == 1 &&
	       abs((int)tier_of(diagnosis->shape, a->items[0]->node) -
		   (int)tier_of(diagnosis->shape, b->items[0]->node)) == 1;
}

/*
 * The ports of the model's cables, each moved by so many numbers, if all of those are silent and in no finding yet.
 * Hosts with several cables to one leaf follow each other there in steps of that many.
 */
static const_port_list shifted_cables(const struct fabric_host *model, const struct node *leaf, int shift,
				      const bool *is_open)
{
	const_port_list ports = { 0 };
	int on_leaf = 0;
	bool fits = true;

	FOR_EACH_CABLED_PORT(own, model) {
		const struct port *port = node_port(own->peer->node, own->peer->number + shift);

		fits &= port && is_open[port->index];
		on_leaf += own->peer->node == leaf;
		PUSH(&ports, port);
	}
	if (!fits || !on_leaf || shift % on_leaf)
		ports.count = 0;
	return ports;
}

/* Hosts are cabled to a pattern. The largest on this leaf that fits shows which silent ports go with this one. */
static void report_host_at(const struct diagnosis *diagnosis, const struct rule *rule, const struct port *silent,
			   bool *is_open)
{
	AUTO(vector) const_port_list best = { 0 };
	const struct fabric_host *model = NULL;

	PUSH(&best, silent);
	FOR_EACH_PORT(port, silent->node) {
		const struct fabric_host *host = port->peer ? host_of(diagnosis->hosts, port->peer->node) : NULL;

		if (!host || host->adapters.count > MOST_RAILS)
			continue;

		AUTO(vector)
		const_port_list ports = shifted_cables(host, port->node, silent->number - port->number, is_open);

		if (ports.count <= best.count)
			continue;
		model = host;
		best.count = 0;
		FOR_EACH(each, &ports)
			PUSH(&best, *each);
	}
	FOR_EACH(port, &best)
		is_open[(*port)->index] = false;
	report_unknown(diagnosis, rule, best.items, best.count, model);
}

/* Its silent port may lie outside a scope, and the check is still incomplete if the adapter is one of the job's. */
static void at_hidden_adapter(const struct diagnosis *diagnosis, const struct node *adapter, struct finding *finding)
{
	at_node(diagnosis->by_box, adapter, finding);
	diagnosis->findings->incomplete |= diagnosis->scope && scope_host_named(diagnosis->scope, adapter->name);
}

/* The finding touches the adapters that have gone from sight with the node. */
static void at_hidden_adapters(const struct diagnosis *diagnosis, const struct node *former, struct finding *finding)
{
	if (former->kind == NODE_ADAPTER)
		at_hidden_adapter(diagnosis, former, finding);
	FOR_EACH_PORT(port, former)
		if (node_is_switch(former) && leads_to_host(port))
			at_hidden_adapter(diagnosis, port->peer->node, finding);
}

static void report_known(const struct diagnosis *diagnosis, const struct rule *rule, const struct known_end *ends,
			 size_t count)
{
	struct findings *findings = diagnosis->findings;
	struct finding *finding =
		findings_add(findings, rule, "It has hung, or wants another M_Key. Reboot or power-cycle it.",
			     "%s up, but the far end (route %s) does not answer. That is where %s belongs.",
			     count == 1 ? "The link is" : findings_text(findings, "%zu links are", count),
			     route_beyond(diagnosis, ends->port),
			     count > 1 && ends->host ? ends->host->name : label_of(diagnosis->by_box, ends->node));

	finding->weight = count;
	for (size_t at = 0; at < count; at++)
		at_port(diagnosis, ends[at].port, finding);
	finding->subjects = count;
	if (ends->is_of_earlier_sweep)
		at_hidden_adapters(diagnosis, ends->node, finding);
}

static uint64_t machine_of(const struct known_end *end)
{
	return (end->host ? end->host->adapters.items[0] : end->node)->guid;
}

/* A port's own index depends on which reply came first. */
static int compare_places(const struct port *a, const struct port *b)
{
	return COMPARE(a->node->index, b->node->index) ?: COMPARE(a->number, b->number);
}

static int compare_ends(const void *left, const void *right)
{
	const struct known_end *a = left, *b = right;

	return COMPARE(machine_of(a), machine_of(b)) ?: compare_places(a->port, b->port);
}

static void report_by_machine(const struct diagnosis *diagnosis, const struct rule *rule, known_ends *known)
{
	SORT(known, compare_ends);
	FOR_EACH_RUN(first, end, known, machine_of(first) == machine_of(end))
		report_known(diagnosis, rule, first, end - first);
}

/* The neighbours of a switch are all in odd tiers, or all in even ones. */
bool report_silent_ends(const struct diagnosis *diagnosis, const struct rule *rule)
{
	struct habit habits[ALL_PORTS] = { 0 };
	AUTO(vector) const_port_list in_odd_tiers = { 0 }, in_even_tiers = { 0 };
	AUTO(vector) known_ends known = { 0 };
	AUTO(memory) bool *is_open = allocate(diagnosis->fabric->port_count, sizeof(*is_open));
	bool is_switch_known = false;

	learn_habits(diagnosis, habits);
	FOR_EACH_NODE(node, diagnosis->fabric) {
		FOR_EACH_PORT(port, node) {
			if (!port_has_silent_peer(port) || port->is_too_far)
				continue;

			struct known_end end = end_beyond(diagnosis, port);
			const struct port *far = silent_former_peer(diagnosis, port);

			is_switch_known |= end.node && node_is_switch(end.node);
			if (far && silent_former_peer(diagnosis, far) == port) {
				if (compare_places(port, far) < 0)
					report_dead_link(
						diagnosis, rule, port, far,
						"Their link is up and carries nothing, though both nodes answer.");
				continue;
			}
			if (end.node)
				PUSH(&known, end);
			else if (seems_to_face_switch(diagnosis, habits, port))
				PUSH(tier_of(diagnosis->shape, node) % 2 ? &in_odd_tiers : &in_even_tiers, port);
			else
				is_open[port->index] = true;
		}
	}
	FOR_EACH_NODE(node, diagnosis->fabric)
		FOR_EACH_PORT(port, node)
			if (is_open[port->index])
				report_host_at(diagnosis, rule, port, is_open);
	report_by_machine(diagnosis, rule, &known);
	if (seem_to_face_each_other(diagnosis, &in_odd_tiers, &in_even_tiers)) {
		report_dead_link(
			diagnosis, rule, in_odd_tiers.items[0], in_even_tiers.items[0],
			"Both are up with a silent far end: most likely one link joins them, and carries nothing.");
		return true;
	}
	if (in_odd_tiers.count)
		report_unknown(diagnosis, rule, in_odd_tiers.items, in_odd_tiers.count, NULL);
	if (in_even_tiers.count)
		report_unknown(diagnosis, rule, in_even_tiers.items, in_even_tiers.count, NULL);
	return is_switch_known || in_odd_tiers.count + in_even_tiers.count > 1;
}
