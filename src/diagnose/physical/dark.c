/*
 * Modules that are plugged in at a switch and have no link. One is mostly a host that is off. But a switch that is off
 * leaves the same port dark at all its neighbours, and that shows with no earlier sweep.
 */
#include "diagnose/absence/absence.h"
#include "diagnose/physical/physical.h"

enum { CABLE_DARK };

static const struct rule rules[] = {
	[CABLE_DARK] = { "cable-dark", SEVERITY_WARNING, "A module is plugged in at a switch, and has no link",
			 .is_cabling = true, .is_physical = true },
};

/* A twin-port module with one port in use is common, so its other port counts only as part of a pattern. */
enum darkness { NOT_DARK, HALF_DARK, DARK };

struct dark_port {
	uint8_t darkness;
	bool faces_switch;
};

struct survey {
	const struct diagnosis *diagnosis;
	struct dark_port *ports;
	size_t unjudged;
};

static bool is_waiting_for_link(const struct port *port)
{
	/* A switch with an odd count of ports keeps the last for its aggregation node. */
	bool is_internal = port->number == port->node->port_count && port->number % 2;

	return port_is_down(port) && !is_internal &&
	       !value_is(port_value(port, &port_info.physical_state), PHYSICAL_DISABLED);
}

/* A port of the same module that has a link; else NULL. A module has neighbouring ports, and at most eight. */
static const struct port *lit_twin(const struct port *port, const struct module *module)
{
	FOR_EACH_PORT(other, port->node) {
		if (!port_is_up(other) || abs(other->number - port->number) >= MOST_MODULE_LANES)
			continue;

		struct module others = port_module(other);

		if (share_a_module(module, &others))
			return other;
	}
	return NULL;
}

/* The nearest port with a link, going up or down in number; NULL if there is none. */
static const struct port *next_linked(const struct port *port, int step)
{
	for (int number = port->number + step; number >= 1 && number <= port->node->port_count; number += step) {
		const struct port *other = &port->node->ports[number];

		if (other->peer && other->peer->node->kind != NODE_AGGREGATION)
			return other;
	}
	return NULL;
}

/*
 * A leaf's dark port is taken for an uplink if it lies beside one, and the leaf is short of them. Half a module counts
 * at a leaf only if the dark ports are just what it is short of, and higher up only within a row of cables.
 */
static void judge_directions(const struct survey *survey, const struct node *node, unsigned dark_count)
{
	const struct shape *shape = survey->diagnosis->shape;
	unsigned up = 0, down = 0;

	FOR_EACH_PORT(port, node) {
		up += leads_up(shape, port);
		down += leads_down(shape, port);
	}

	bool dark_ones_fill_gap = up + dark_count == down || up + dark_count == node->port_count / 2u;

	FOR_EACH_PORT(port, node) {
		struct dark_port *dark = &survey->ports[port->index];
		const struct port *before = dark->darkness ? next_linked(port, -1) : NULL;
		const struct port *after = dark->darkness ? next_linked(port, 1) : NULL;
		bool is_by_uplink = (before && leads_up(shape, before)) || (after && leads_up(shape, after));
		bool is_within_row = before == port - 1 && after == port + 1;

		if (tier_of(shape, node) > 1)
			dark->faces_switch = dark->darkness == DARK || (dark->darkness && is_within_row);
		else
			dark->faces_switch =
				is_by_uplink && up < down && (dark->darkness == DARK || dark_ones_fill_gap);
	}
}

static void survey_switch(struct survey *survey, const struct node *node)
{
	unsigned dark_count = 0;

	FOR_EACH_PORT(port, node) {
		if (!is_waiting_for_link(port))
			continue;

		struct module module = port_module(port);

		/* A switch in split mode has port numbers that stand for nothing. */
		survey->unjudged +=
			!port->is_left_out && module.state != VALUE_READ && module.state != VALUE_UNSUPPORTED;
		if (!module_is_plugged(&module))
			continue;
		survey->ports[port->index].darkness = lit_twin(port, &module) ? HALF_DARK : DARK;
		dark_count++;
	}
	survey->unjudged += !node_firmware(node).has_registers;
	if (dark_count)
		judge_directions(survey, node, dark_count);
}

/* Whether three quarters of the switches that share this neighbour and this tier have that port dark too. */
static bool is_dark_all_round(const struct survey *survey, const struct port *port, const struct node *neighbour)
{
	const struct shape *shape = survey->diagnosis->shape;
	unsigned links = 0, dark = 0;
	bool has_company = false;

	FOR_EACH_PORT(back, neighbour) {
		const struct node *sibling = leads_to_switch(back) ? back->peer->node : NULL;

		if (!sibling || tier_of(shape, sibling) != tier_of(shape, port->node))
			continue;
		links++;
		if (port->number > sibling->port_count ||
		    !survey->ports[sibling->ports[port->number].index].faces_switch)
			continue;
		dark++;
		has_company |= sibling != port->node;
	}
	return has_company && 4 * dark >= 3 * links;
}

static bool shows_dead_switch(const struct survey *survey, const struct port *port)
{
	const struct shape *shape = survey->diagnosis->shape;
	const struct node *above = NULL, *below = NULL;

	if (!survey->ports[port->index].faces_switch)
		return false;
	FOR_EACH_PORT(other, port->node) {
		if (!above && leads_up(shape, other))
			above = other->peer->node;
		if (!below && leads_to_switch(other) && leads_down(shape, other))
			below = other->peer->node;
	}
	return (above && is_dark_all_round(survey, port, above)) || (below && is_dark_all_round(survey, port, below));
}

static void at_ports(const struct diagnosis *diagnosis, const const_port_list *ports, struct finding *finding)
{
	FOR_EACH(port, ports)
		at_port(diagnosis, *port, finding);
}

static void report_dead_switch(const struct diagnosis *diagnosis, const const_port_list *ports)
{
	size_t switches = 0;

	FOR_EACH(port, ports)
		switches += port == ports->items || port[0]->node != port[-1]->node;
	at_ports(
		diagnosis, ports,
		findings_add(
			diagnosis->findings, &rules[CABLE_DARK],
			"Follow one of these cables, and check the power of the switch there.",
			"%zu ports have a module and no link, at the same places of %zu switches: most likely a switch "
			"that they lead to is off.",
			ports->count, switches));
}

static void report_others(const struct diagnosis *diagnosis, const const_port_list *ports)
{
	struct finding *finding = findings_add(diagnosis->findings, &rules[CABLE_DARK],
					       "If the far ends should be up, check their power and their cables.",
					       "%zu port%s a module and no link: the far end is off, or not connected.",
					       ports->count, ports->count == 1 ? " has" : "s have");

	finding->severity = SEVERITY_INFO;
	at_ports(diagnosis, ports, finding);
}

static bool is_any(UNUSED const struct finding *finding)
{
	return true;
}

/* The neighbours of one switch are all in odd tiers, or all in even ones. */
static void report(const struct survey *survey)
{
	const struct diagnosis *diagnosis = survey->diagnosis;
	AUTO(memory) struct finding **named_by = findings_at_ports(diagnosis, is_any);
	const_port_list by_parity[2] = { 0 };
	AUTO(vector) const_port_list others = { 0 };
	size_t told[2] = { 0 };

	FOR_EACH_NODE(node, diagnosis->fabric) {
		unsigned parity = tier_of(diagnosis->shape, node) % 2;

		FOR_EACH_PORT(port, node) {
			const struct port *cable = first_plane(diagnosis->boxes, port);
			bool is_told =
				named_by[port->index] || named_by[cable->index] || link_is_told_absent(diagnosis, port);

			if (!survey->ports[port->index].darkness ||
			    (cable != port && survey->ports[cable->index].darkness))
				continue;
			if (shows_dead_switch(survey, port) && is_told)
				told[parity]++;
			else if (shows_dead_switch(survey, port))
				PUSH(&by_parity[parity], port);
			else if (survey->ports[port->index].darkness == DARK && !is_told)
				PUSH(&others, port);
		}
	}
	for (unsigned parity = 0; parity < COUNT_OF(by_parity); parity++) {
		/* Another finding may have that switch, by its ports in the other tier. */
		if (by_parity[parity].count > 3 * told[parity])
			report_dead_switch(diagnosis, &by_parity[parity]);
		free(by_parity[parity].items);
	}
	if (others.count)
		report_others(diagnosis, &others);
}

static void run(const struct diagnosis *diagnosis)
{
	if (!needs_physical(diagnosis, rules, COUNT_OF(rules)))
		return;

	AUTO(memory) struct dark_port *ports = allocate(diagnosis->fabric->port_count, sizeof(*ports));
	struct survey survey = { diagnosis, ports };

	FOR_EACH_NODE(node, diagnosis->fabric)
		if (node_is_switch(node) && !node->ports[0].is_left_out)
			survey_switch(&survey, node);
	report(&survey);
	note_unjudged(diagnosis, &rules[CABLE_DARK], survey.unjudged);
}

RULE_FAMILY(dark_cables, rules, run);
