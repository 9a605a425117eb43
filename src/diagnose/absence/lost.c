/* What an earlier sweep had and this one lacks: one finding for each cause. */
#include "diagnose/absence/absence.h"

enum { NODE_LOST, LINK_LOST };

static const struct rule rules[] = {
	[NODE_LOST] = { "node-lost", SEVERITY_ERROR, "A switch, a host or an adapter of an earlier sweep is gone",
			.is_cabling = true },
	[LINK_LOST] = { "link-lost", SEVERITY_WARNING, "A link of an earlier sweep is down", .is_cabling = true },
};

#define NOT_SO_MANY_CABLES "So many cables do not fail at once. Look at the switch's log, or ask who worked there."

static const struct port *now(const struct diagnosis *diagnosis, const struct port *old)
{
	return partner_port(&diagnosis->absence->losses.pairing.old, old);
}

static bool went_in_window(const struct diagnosis *diagnosis, const struct loss *loss)
{
	const struct port *near = loss->links.items[0];
	const struct node *node = diagnosis->opening ? fabric_node_of_guid(diagnosis->opening, near->node->guid) : NULL;

	return node && near->number <= node->port_count && node->ports[near->number].peer;
}

static const char *when(const struct diagnosis *diagnosis, const struct loss *loss)
{
	return went_in_window(diagnosis, loss) ? "during the check" : "since an earlier sweep";
}

static bool is_disabled(const struct port *port)
{
	return port && value_is(port_value(port, &port_info.physical_state), PHYSICAL_DISABLED);
}

static bool has_disabled_port(const struct diagnosis *diagnosis, const struct loss *loss)
{
	return EVERY(link, &loss->links,
		     is_disabled(now(diagnosis, *link)) || is_disabled(now(diagnosis, (*link)->peer)));
}

/* NULL unless all its links end at one node. */
static const struct node *only_neighbour(const struct loss *loss)
{
	FOR_EACH(link, &loss->links)
		if ((*link)->node != loss->links.items[0]->node)
			return NULL;
	return loss->links.items[0]->node;
}

static struct finding *report(const struct diagnosis *diagnosis, const struct loss *loss, const char *advice,
			      struct out *message)
{
	if (has_disabled_port(diagnosis, loss)) {
		out_printf(message, " The port%s disabled.", loss->links.count == 1 ? " is" : "s are");
		advice = "Unless that is meant, enable it with ibportstate.";
	}
	return findings_add(diagnosis->findings, &rules[loss->kind == LOSS_LINK ? LINK_LOST : NODE_LOST], advice, "%s",
			    out_string(message));
}

/* The finding is about the nodes, and touches the ports that are left empty and what was behind. */
static void at_nodes(const struct diagnosis *diagnosis, const struct loss *loss, struct finding *finding)
{
	FOR_EACH(node, &loss->nodes)
		at_node(diagnosis, *node, finding);
	finding->subjects = finding->ports.count;
	FOR_EACH(link, &loss->links)
		at_port(diagnosis, now(diagnosis, *link) ?: *link, finding);
	FOR_EACH(node, &loss->behind)
		if ((*node)->kind != NODE_AGGREGATION)
			at_node(diagnosis, *node, finding);
	finding->weight = (double)(loss->links.count + loss->behind.count);
}

static void list_hosts(struct out *text, const char *what, name_list *names)
{
	if (!names->count)
		return;
	out_printf(text, " %s: ", what);
	describe_hosts(text, names->items, names->count);
	out_char(text, '.');
}

static void describe_behind(const struct diagnosis *diagnosis, const struct loss *loss, struct out *text)
{
	AUTO(vector) name_list cut_off = { 0 }, weakened = { 0 };
	size_t switches = 0, adapters = 0;

	FOR_EACH(node, &loss->behind) {
		const struct fabric_host *host = host_of(&diagnosis->absence->losses.old_hosts, *node);

		switches += node_is_switch(*node);
		adapters += (*node)->kind == NODE_ADAPTER;
		if (host)
			PUSH(host_named(diagnosis->hosts, host->name) ? &weakened : &cut_off, host->name);
	}
	if (adapters)
		out_printf(text, " and %zu adapter%s", adapters, plural(adapters));
	out_char(text, '.');
	for (size_t at = 0; switches; at++) {
		if (!node_is_switch(loss->behind.items[at]))
			continue;
		out_printf(text, " Out of reach behind: %s", label_of(diagnosis, loss->behind.items[at]));
		if (switches > 1)
			out_printf(text, " and %zu more switch%s", switches - 1, switches == 2 ? "" : "es");
		out_char(text, '.');
		break;
	}
	list_hosts(text, "Hosts cut off", &cut_off);
	list_hosts(text, "Hosts that lost an adapter", &weakened);
}

static void report_switch(const struct diagnosis *diagnosis, const struct loss *loss)
{
	const struct node *neighbour = only_neighbour(loss);
	const char *advice = loss->nodes.count == 1 ? "Check its power and its lights; it may be rebooting."
						    : "Check the power that they share.";
	AUTO(out) struct out text = { 0 };

	if (loss->nodes.count == 1)
		out_str(&text, "The switch has");
	else
		out_printf(&text, "These %zu switches have", loss->nodes.count);
	out_printf(&text, " gone %s, with %zu link%s", when(diagnosis, loss), loss->links.count,
		   plural(loss->links.count));
	describe_behind(diagnosis, loss, &text);
	if (neighbour && loss->links.count == 1)
		advice = findings_text(diagnosis->findings, "Check its power, and its one cable from %s port %u.",
				       label_of(diagnosis, neighbour), loss->links.items[0]->number);
	else if (neighbour)
		advice = findings_text(diagnosis->findings,
				       "All those links are at %s. Check the power, then that switch.",
				       label_of(diagnosis, neighbour));
	at_nodes(diagnosis, loss, report(diagnosis, loss, advice, &text));
}

static void report_host(const struct diagnosis *diagnosis, const struct loss *loss)
{
	const struct fabric_host *host = host_of(&diagnosis->absence->losses.old_hosts, loss->nodes.items[0]);
	const struct port *near = loss->links.items[0];
	AUTO(out) struct out text = { 0 };

	if (host && host->adapters.count > 1)
		out_printf(&text, "The host %s has gone %s, with all its %zu adapters.", host->name,
			   when(diagnosis, loss), host->adapters.count);
	else
		out_printf(&text, "The host at %s port %u has gone %s.", label_of(diagnosis, near->node), near->number,
			   when(diagnosis, loss));

	struct finding *finding =
		report(diagnosis, loss, "It is off or rebooting. If it should be up, look at its console.", &text);

	finding->severity = went_in_window(diagnosis, loss) ? SEVERITY_WARNING : SEVERITY_INFO;
	at_nodes(diagnosis, loss, finding);
}

/* The finding is about the leaf, and touches the adapters and their ports. */
static void report_leaf(const struct diagnosis *diagnosis, const struct loss *loss)
{
	AUTO(vector) name_list hosts = { 0 };
	AUTO(out) struct out text = { 0 };

	FOR_EACH(node, &loss->nodes)
		PUSH(&hosts, host_of(&diagnosis->absence->losses.old_hosts, *node)->name);
	out_printf(&text, "%zu adapters have gone from it %s.", loss->nodes.count, when(diagnosis, loss));
	list_hosts(&text, "Their hosts are up", &hosts);

	struct finding *finding = report(diagnosis, loss, NOT_SO_MANY_CABLES, &text);
	const struct port *near = loss->links.items[0];

	at_nodes(diagnosis, loss, at_node(diagnosis, (now(diagnosis, near) ?: near)->node, finding));
	finding->subjects = 1;
}

static bool is_of_one_host(const struct diagnosis *diagnosis, const struct loss *loss)
{
	const struct hosts *hosts = &diagnosis->absence->losses.old_hosts;

	return EVERY(node, &loss->nodes, host_of(hosts, *node) == host_of(hosts, loss->nodes.items[0]));
}

static void report_adapter(const struct diagnosis *diagnosis, const struct loss *loss)
{
	const struct fabric_host *host = host_of(&diagnosis->absence->losses.old_hosts, loss->nodes.items[0]);
	const struct port *near = loss->links.items[0];
	AUTO(out) struct out text = { 0 };

	if (!is_of_one_host(diagnosis, loss)) {
		report_leaf(diagnosis, loss);
		return;
	}
	if (loss->nodes.count == 1)
		out_printf(&text, "It has gone from %s port %u %s", label_of(diagnosis, near->node), near->number,
			   when(diagnosis, loss));
	else
		out_printf(&text, "These %zu adapters have gone %s", loss->nodes.count, when(diagnosis, loss));
	if (host)
		out_printf(&text, ", while %s is up", host->name);
	out_char(&text, '.');

	struct finding *finding =
		report(diagnosis, loss,
		       host ? "Run 'rdmascope host --check' there: a port that is down points at the cable, and a "
			      "missing device at the card."
			    : "Check its power and its cables.",
		       &text);

	finding->severity = SEVERITY_WARNING;
	at_nodes(diagnosis, loss, finding);
}

static void report_links(const struct diagnosis *diagnosis, const struct loss *loss)
{
	const struct port *near = loss->links.items[0];
	const char *advice = "Reseat the cable at both ends. If the link stays down, replace it.";
	AUTO(out) struct out text = { 0 };

	if (loss->nodes.count) {
		out_printf(&text, "%zu of its links have gone down %s.", loss->links.count, when(diagnosis, loss));
		advice = NOT_SO_MANY_CABLES;
	} else if (loss->links.count > 1) {
		out_printf(&text, "Both links of this module, to %s, have gone down %s.",
			   label_of(diagnosis, near->peer->node), when(diagnosis, loss));
	} else {
		out_printf(&text, "The link has gone down %s. Both nodes are still there.", when(diagnosis, loss));
	}

	struct finding *finding = report(diagnosis, loss, advice, &text);

	if (loss->nodes.count) {
		finding->severity = SEVERITY_ERROR;
		at_nodes(diagnosis, loss, finding);
		return;
	}
	FOR_EACH(link, &loss->links)
		at_port(diagnosis, now(diagnosis, *link), finding);
	FOR_EACH(link, &loss->links)
		at_port(diagnosis, now(diagnosis, (*link)->peer), finding);
	finding->is_link = loss->links.count == 1;
	finding->subjects = 2;
	finding->weight = node_is_switch(near->peer->node);
}

static void mark_port(const struct diagnosis *diagnosis, const struct port *old)
{
	if (now(diagnosis, old))
		diagnosis->absence->links[now(diagnosis, old)->index] =
			node_is_switch(old->peer->node) ? ABSENT_TO_SWITCH : ABSENT_TO_HOST;
}

static void mark_hosts(const struct diagnosis *diagnosis, const node_list *nodes)
{
	FOR_EACH(node, nodes) {
		const struct fabric_host *old = host_of(&diagnosis->absence->losses.old_hosts, *node);
		const struct fabric_host *host = old ? host_named(diagnosis->hosts, old->name) : NULL;

		if (host)
			diagnosis->absence->is_host_short[host->index] = true;
	}
}

static void run(const struct diagnosis *whole)
{
	static void (*const reporters[])(const struct diagnosis *, const struct loss *) = {
		[LOSS_SWITCH] = report_switch,
		[LOSS_HOST] = report_host,
		[LOSS_ADAPTER] = report_adapter,
		[LOSS_LINK] = report_links,
	};
	const struct diagnosis *diagnosis = whole->by_box;
	const struct losses *losses = &diagnosis->absence->losses;

	FOR_EACH(loss, &losses->list) {
		reporters[loss->kind](diagnosis, loss);
		mark_hosts(diagnosis, &loss->nodes);
		mark_hosts(diagnosis, &loss->behind);
		FOR_EACH(link, &loss->links) {
			mark_port(diagnosis, *link);
			mark_port(diagnosis, (*link)->peer);
		}
	}
	for (size_t at = 0; at < COUNT_OF(rules) && !diagnosis->since && !diagnosis->remembered; at++)
		if (!findings_have(diagnosis->findings, rules[at].name)) /* it may have found a loss in the window */
			findings_not_run(diagnosis->findings, &rules[at], NO_PAST);
	if (losses->unseen)
		findings_not_run(diagnosis->findings, &rules[NODE_LOST],
				 findings_text(diagnosis->findings, "for %zu earlier node%s that this sweep cannot see",
					       losses->unseen, plural(losses->unseen)));
}

RULE_FAMILY(lost, rules, run);
