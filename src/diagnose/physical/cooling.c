/* Heat, fans and supplies. A fan that fails heats the chip and the modules, so those are then one finding. */
#include "base/out.h"
#include "diagnose/physical/cable_fault.h"
#include "fabric/boxes.h"
#include "fabric/naming.h"

enum { MODULE_HOT, SWITCH_HOT, FAN_FAILED, SUPPLY_FAILED };

static const struct rule rules[] = {
	[MODULE_HOT] = { "module-hot", SEVERITY_WARNING, "A module is hotter than its own limit", .is_physical = true },
	[SWITCH_HOT] = { "switch-hot", SEVERITY_ERROR, "A switch's chip is hotter than its own limit",
			 .is_physical = true },
	[FAN_FAILED] = { "fan-failed", SEVERITY_WARNING, "A fan of a switch is too slow or too fast",
			 .is_physical = true },
	[SUPPLY_FAILED] = { "supply-failed", SEVERITY_INFO, "A supply of a switch seems to give no power",
			    .is_physical = true },
};

/* So many hot modules in one switch are the air's doing. */
enum { MANY_MODULES = 4 };

struct hot_port {
	const struct port *port;
	struct module module;
	bool is_first; /* of those in its module */
};

struct cooling {
	const struct diagnosis *diagnosis;
	struct finding *const *blames;
	VECTOR(struct hot_port) hot; /* of the present node */
	size_t unjudged[COUNT_OF(rules)];
};

/* Gives the number of modules. */
static unsigned find_hot_ports(struct cooling *cooling, const struct node *node)
{
	unsigned modules = 0;

	cooling->hot.count = 0;
	FOR_EACH_PORT(port, node) {
		struct hot_port hot = { port, port_module(port), true };

		cooling->unjudged[MODULE_HOT] +=
			!port->is_left_out && hot.module.state != VALUE_READ && port->peer && !link_is_internal(port);
		if (!gauge_is_high(hot.module.temperature))
			continue;
		FOR_EACH(other, &cooling->hot)
			hot.is_first &= !share_a_module(&other->module, &hot.module);
		modules += hot.is_first;
		PUSH(&cooling->hot, hot);
	}
	return modules;
}

static bool is_in_module(const struct hot_port *hot, const struct hot_port *first)
{
	return hot == first || share_a_module(&hot->module, &first->module);
}

/* Whether the finding of one of its links will give the heat as the cause. */
static bool is_told_with_link(const struct cooling *cooling, const struct hot_port *first)
{
	FOR_EACH(hot, &cooling->hot) {
		const struct port *port = hot->port;

		if (!is_in_module(hot, first) || !port->peer || !cooling->blames[port->index])
			continue;
		if (measured_fault(cooling->diagnosis->findings, port, port_lanes(port)).part == PART_HEAT &&
		    !gauge_is_high(port_module(port->peer).temperature))
			return true;
	}
	return false;
}

static void report_module(const struct cooling *cooling, const struct hot_port *first)
{
	struct findings *findings = cooling->diagnosis->findings;
	struct cable_fault fault = heat_fault(findings, first->port, &first->module);
	struct finding *finding = findings_add(findings, &rules[MODULE_HOT], fault.advice, "%s", fault.evidence);

	finding->weight = first->module.temperature.now.number;
	FOR_EACH(hot, &cooling->hot)
		if (is_in_module(hot, first))
			at_port(cooling->diagnosis, hot->port, finding);
}

static void describe_bad_fans(struct out *text, const struct fans *fans)
{
	for (const struct fan *fan = fans->fans; fan < fans->fans + fans->count; fan++) {
		if (!fan->is_too_slow.number && !fan->is_too_fast.number)
			continue;
		out_printf(text, " Fan %u is too %s", fan->number, fan->is_too_slow.number ? "slow" : "fast");
		if (value_known(fan->rpm))
			out_printf(text, ", at %u rpm", (unsigned)fan->rpm.number);
		out_char(text, '.');
	}
}

static void check_supplies(struct cooling *cooling, const struct node *node)
{
	struct findings *findings = cooling->diagnosis->findings;
	struct supplies supplies = node_supplies(node);

	cooling->unjudged[SUPPLY_FAILED] += supplies.state != VALUE_READ;
	for (unsigned slot = 0; slot < supplies.count; slot++) {
		const struct supply *supply = &supplies.supplies[slot];

		if (supply->is_present && !supply->has_power)
			at_node(cooling->diagnosis, node,
				findings_add(
					findings, &rules[SUPPLY_FAILED], "Look at its light and its cord.",
					"Supply %u%s%s seems to give no power. NVIDIA does not document these bits.",
					slot, *supply->serial ? ", " : "",
					*supply->serial ? findings_text(findings, "%s,", supply->serial) : ""));
	}
}

/* Gives whether the finding takes in the hot modules. */
static bool check_switch(struct cooling *cooling, const struct node *node, unsigned hot_modules)
{
	struct gauge chip = node_temperature(node);
	struct fans fans = node_fans(node);
	struct nameplate plate = node_nameplate(node);
	AUTO(out) struct out text = { 0 }, bad_fans = { 0 };
	bool is_hot = gauge_is_high(chip), has_many = hot_modules >= MANY_MODULES;

	cooling->unjudged[SWITCH_HOT] += !measured(chip.now) || !measured(chip.high);
	cooling->unjudged[FAN_FAILED] +=
		fans.state != VALUE_READ || (fans.count && !value_known(fans.fans->is_too_slow));
	describe_bad_fans(&bad_fans, &fans);
	if (!is_hot && !bad_fans.used && !has_many)
		return false;
	if (is_hot)
		out_printf(&text, " Its chip is at %.0f C, where its limit is %.0f.", chip.now.number,
			   chip.high.number);
	out_str(&text, out_string(&bad_fans));
	if (has_many)
		out_printf(&text, " %u of its modules are hotter than their limits.", hot_modules);
	if (*plate.serial)
		out_printf(&text, " The switch's serial number is %s.", plate.serial);

	unsigned rule = is_hot ? SWITCH_HOT : bad_fans.used ? FAN_FAILED : MODULE_HOT;
	struct finding *finding =
		findings_add(cooling->diagnosis->findings, &rules[rule],
			     bad_fans.used ? "Reseat or replace the fan."
					   : "Check the cooling of the rack, and the direction of the air flow.",
			     "%s", out_string(&text) + 1);

	at_node(cooling->diagnosis, node, finding)->subjects = 1;
	FOR_EACH(hot, &cooling->hot)
		if (has_many)
			at_port(cooling->diagnosis, hot->port, finding);
	return has_many;
}

static void run(const struct diagnosis *diagnosis)
{
	if (!needs_physical(diagnosis, rules, COUNT_OF(rules)))
		return;

	AUTO(memory) struct finding **blames = findings_at_ports(diagnosis, finding_blames_cable);
	struct cooling cooling = { diagnosis, blames };

	FOR_EACH_NODE(node, diagnosis->fabric) {
		if (node->ports[0].is_left_out)
			continue;

		unsigned hot_modules = find_hot_ports(&cooling, node);
		const struct box *box = box_of(diagnosis->boxes, node);

		/* The chips of a box have its modules, fans and supplies in common. */
		if (box && node != box->first) {
			if (gauge_is_high(node_temperature(node)) && !gauge_is_high(node_temperature(box->first)))
				check_switch(&cooling, node, 0);
			continue;
		}
		if (node_is_switch(node)) {
			check_supplies(&cooling, node);
			if (check_switch(&cooling, node, hot_modules))
				continue;
		}
		FOR_EACH(hot, &cooling.hot)
			if (hot->is_first && !is_told_with_link(&cooling, hot))
				report_module(&cooling, hot);
	}
	for (size_t at = 0; at < COUNT_OF(rules); at++)
		note_unjudged(diagnosis, &rules[at], cooling.unjudged[at]);
	free(cooling.hot.items);
}

RULE_FAMILY(cooling, rules, run);
