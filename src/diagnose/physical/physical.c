#include "diagnose/physical/physical.h"

#include "fabric/physical/read.h"

bool needs_physical(const struct diagnosis *diagnosis, const struct rule *rules, size_t count)
{
	const struct port *origin = diagnosis->fabric->origin;
	bool is_dump = origin && node_firmware(origin->node).state == VALUE_NOT_IN_FILE;

	for (size_t at = 0; !diagnosis->is_physical && at < count; at++)
		findings_not_run(diagnosis->findings, &rules[at], is_dump ? NOT_IN_FILE : NOT_PHYSICAL);
	return diagnosis->is_physical;
}

void note_unjudged(const struct diagnosis *diagnosis, const struct rule *rule, size_t unjudged)
{
	if (!unjudged)
		return;

	struct physical_coverage coverage = fabric_physical_coverage(diagnosis->fabric);
	AUTO(out) struct out why = { 0 };

	if (diagnosis->is_physical && (!coverage.answered || !physical_coverage_is_complete(&coverage)))
		diagnosis->findings->incomplete = true;
	physical_coverage_describe(&why, &coverage, diagnosis->is_physical);
	if (!coverage.answered && coverage.not_in_file)
		findings_not_run(diagnosis->findings, rule, NOT_IN_FILE);
	else if (!coverage.answered && !why.used)
		findings_not_run(diagnosis->findings, rule, NOT_PHYSICAL);
	else
		findings_not_run(diagnosis->findings, rule,
				 findings_text(diagnosis->findings, "%s%s", coverage.answered ? "in part: " : "",
					       why.used ? out_string(&why) : "some devices do not measure it"));
}

const struct port *port_of_finding(const struct fabric *fabric, const struct finding_port *port)
{
	return fabric_port_numbered(fabric, port->guid, port->number);
}

bool rule_is_of_cable(const struct rule *rule)
{
	return IS_ONE_OF(rule->name, "link-errors", "link-flapping", "link-narrow", "link-slow", "link-lost",
			 "fec-strained", "errors-in-history", "counter-saturated", "bit-error-rate", "optics-weak");
}

bool finding_blames_cable(const struct finding *finding)
{
	return finding->is_link && finding->severity >= SEVERITY_WARNING && rule_is_of_cable(finding->rule);
}

struct finding **findings_at_ports(const struct diagnosis *diagnosis, bool (*passes)(const struct finding *finding))
{
	struct finding **named_by = allocate(diagnosis->fabric->port_count, sizeof(*named_by));

	FOR_EACH(finding, &diagnosis->findings->list) {
		if (!passes(*finding))
			continue;
		FOR_EACH(named, &(*finding)->ports) {
			const struct port *port = port_of_finding(diagnosis->fabric, named);

			if (port)
				named_by[port->index] = *finding;
		}
	}
	return named_by;
}

bool share_a_module(const struct module *a, const struct module *b)
{
	if (value_known(a->cage) && value_known(b->cage))
		return a->cage.number == b->cage.number;
	return *a->serial && strcmp(a->serial, b->serial) == 0;
}

const char *module_text(struct findings *findings, const struct module *module)
{
	bool is_cable = module->kind == MODULE_ACTIVE_CABLE || module->kind == MODULE_COPPER;

	return findings_text(findings, "%s%s%s", is_cable ? "cable" : "module", *module->serial ? " " : "",
			     module->serial);
}
