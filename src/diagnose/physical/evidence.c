#include "diagnose/physical/evidence.h"

#include "diagnose/physical/cable_fault.h"
#include "diagnose/repair.h"
#include "fabric/counters.h"

/* A switch reads its modules one by one over a slow bus, and an old fabric has thousands of links with old errors. */
enum { MOST_PORTS_READ = 2048, MOST_PORTS_READ_FOR_INFO = 128, MOST_PORTS_OF_ONE = 64 };

static void add_port(const_port_list *ports, const struct fabric *fabric, const struct finding_port *named)
{
	const struct port *port = port_of_finding(fabric, named);

	if (port && port->number)
		PUSH(ports, port);
}

const_port_list ports_with_findings(const struct fabric *fabric, const struct findings *findings)
{
	const_port_list ports = { 0 };

	FOR_EACH(each, &findings->list) {
		const struct finding *finding = *each;

		if (ports.count >= (finding->severity == SEVERITY_INFO ? MOST_PORTS_READ_FOR_INFO : MOST_PORTS_READ))
			break;
		for (size_t at = 0; at < MIN(finding->ports.count, MOST_PORTS_OF_ONE); at++)
			add_port(&ports, fabric, &finding->ports.items[at]);
		if (finding->repair)
			add_port(&ports, fabric, &finding->repair->plug);
	}
	return ports;
}

static const struct node *slow_receiver_of(const struct fabric *fabric, const struct finding *finding)
{
	const struct port *port = finding->is_link && finding_is(finding, "congestion")
					  ? port_of_finding(fabric, &finding->ports.items[1])
					  : NULL;

	return port && port->node->kind == NODE_ADAPTER ? port->node : NULL;
}

const_port_list slow_receivers(const struct fabric *fabric, const struct findings *findings)
{
	const_port_list ports = { 0 };

	FOR_EACH(finding, &findings->list) {
		const struct node *node = slow_receiver_of(fabric, *finding);

		if (node)
			PUSH(&ports, node->ports);
	}
	return ports;
}

static void add_sentence(struct findings *findings, struct finding *finding, const char *sentence)
{
	if (sentence)
		finding->message = findings_text(findings, "%s %s", finding->message, sentence);
}

static void identify(struct findings *findings, struct finding_port *named, const struct fabric *fabric)
{
	const struct port *port = port_of_finding(fabric, named);

	if (!port || !port->number)
		return;

	struct panel_label label = port_label(port);
	struct module module = port_module(port);

	if (label.state == VALUE_READ)
		named->label = findings_text(findings, "%s", label.text);
	if (module_is_plugged(&module) && *module.serial)
		named->module_serial = findings_text(findings, "%s", module.serial);
}

/* The port that a plug goes to is empty, or holds another: the technician looks for the one that moves. */
static void identify_plugs(struct findings *findings, struct repair *repair, const struct fabric *fabric)
{
	identify(findings, &repair->ends[0], fabric);
	identify(findings, &repair->ends[1], fabric);
	identify(findings, &repair->plug, fabric);
	if (repair->plug.number)
		repair->ends[1].module_serial = repair->plug.module_serial;
}

/* Of the end whose receiver failed, if either knows. */
static const char *why_it_fell(struct findings *findings, const struct port *near, const struct port *far)
{
	struct last_down down = port_last_down(near), at_far = port_last_down(far);
	bool far_knows_better = at_far.code && (!down.code || at_far.side == DOWN_SIDE_LOCAL);

	if (far_knows_better)
		down = at_far;
	if (!down.code)
		return NULL;
	return findings_text(findings, "The reason for its last fall, at %s: %s.",
			     (far_knows_better ? far : near)->node->name, down.reason);
}

static bool is_untold(const struct finding *finding, const char *serial)
{
	return serial && !strstr(finding->message, serial) && !strstr(finding->advice, serial);
}

static const char *serial_numbers(struct findings *findings, const struct finding *finding)
{
	const struct finding_port *near = &finding->ports.items[0], *far = &finding->ports.items[1];

	if (!is_untold(finding, near->module_serial) && !is_untold(finding, far->module_serial))
		return NULL;
	if (!near->module_serial || !far->module_serial) {
		near = near->module_serial ? near : far;
		return findings_text(findings, "Its serial number at %s is %s.", near->name, near->module_serial);
	}
	if (strcmp(near->module_serial, far->module_serial) == 0)
		return findings_text(findings, "The cable is %s.", near->module_serial);
	return findings_text(findings, "Its modules are %s at %s and %s at %s.", near->module_serial, near->name,
			     far->module_serial, far->name);
}

static void explain_fault(struct findings *findings, struct finding *finding, const struct port *port)
{
	/* A narrow link has left the lane that failed; any other link may leave lanes dark that it does not use. */
	unsigned lanes = finding_is(finding, "link-narrow") ? MOST_MODULE_LANES : port_lanes(port);
	struct cable_fault fault = measured_fault(findings, port, lanes);
	bool is_at_receiver = IS_ONE_OF(finding->rule->name, "link-errors", "bit-error-rate", "fec-strained");

	if (!fault.part && is_at_receiver)
		fault = likely_fault(findings, port);
	if (!fault.part || (fault.part == PART_RECEIVER && finding->severity == SEVERITY_INFO))
		return;
	add_sentence(findings, finding, fault.evidence);
	finding->advice = fault.advice;
}

static bool is_of_falls(const struct finding *finding, const struct port *port)
{
	if (finding_is(finding, "link-errors"))
		return port_counter_rise(port, COUNTER_LINK_DOWNED).gain.number;
	if (finding_is(finding, "errors-in-history"))
		return port_counter(port, COUNTER_LINK_DOWNED).number;
	return IS_ONE_OF(finding->rule->name, "link-flapping", "link-restarted", "link-lost");
}

static void explain_link(struct findings *findings, struct finding *finding, const struct fabric *fabric)
{
	const struct port *near = port_of_finding(fabric, &finding->ports.items[0]);
	const struct port *far = port_of_finding(fabric, &finding->ports.items[1]);

	if (!near || !far)
		return;
	if (is_of_falls(finding, near))
		add_sentence(findings, finding, why_it_fell(findings, near, far));
	if (rule_is_of_cable(finding->rule) && near->peer == far && !finding_is(finding, "optics-weak"))
		explain_fault(findings, finding, near);
	if (!finding_is(finding, "congestion") && !finding_is(finding, "discards"))
		add_sentence(findings, finding, serial_numbers(findings, finding));
}

static bool is_of_loose_end(const struct finding *finding)
{
	return finding->ports.count == 1 && IS_ONE_OF(finding->rule->name, "uplink-missing", "cable-dark");
}

void findings_add_evidence(struct findings *findings, const struct fabric *fabric)
{
	FOR_EACH(each, &findings->list) {
		struct finding *finding = *each;
		const struct node *slow_receiver = slow_receiver_of(fabric, finding);

		FOR_EACH(named, &finding->ports)
			identify(findings, named, fabric);
		if (finding->repair)
			identify_plugs(findings, finding->repair, fabric);
		if (finding->is_link)
			explain_link(findings, finding, fabric);
		else if (is_of_loose_end(finding) && is_untold(finding, finding->ports.items->module_serial))
			add_sentence(findings, finding,
				     findings_text(findings, "The module there is %s.",
						   finding->ports.items->module_serial));
		if (slow_receiver)
			add_sentence(findings, finding, pcie_shortfall(findings, slow_receiver));
	}
}
