/* The optical modules of RoCE ports, against their own alarm limits. */
#include "diagnose/host/roce.h"

enum { OPTICS_WEAK, MODULE_HOT };

static const struct rule rules[] = {
	[OPTICS_WEAK] = { "optics-weak", SEVERITY_WARNING, "A RoCE port's module receives too little light" },
	[MODULE_HOT] = { "module-hot", SEVERITY_WARNING, "A RoCE port's module is too hot" },
};

static struct finding *find_weak_light(struct findings *findings, const struct ethernet_link *link)
{
	const struct optical_module *module = &link->module;

	if (!module->weakest_lane || module->light >= module->lowest_light)
		return NULL;
	return findings_add(
		findings, &rules[OPTICS_WEAK], "Clean or replace the fibre, then the module at its far end.",
		"Lane %u of %s receives %.1f dBm, where the limit of its module %s is %.1f.", module->weakest_lane,
		link->name, light_in_dbm(module->light), module->serial, light_in_dbm(module->lowest_light));
}

static struct finding *find_heat(struct findings *findings, const struct ethernet_link *link)
{
	const struct optical_module *module = &link->module;

	if (module->highest_celsius <= 0 || module->celsius <= module->highest_celsius)
		return NULL;
	return findings_add(findings, &rules[MODULE_HOT], "Look at the fans and at the air around the card.",
			    "The module %s of %s is at %.0f C, where its limit is %.0f.", module->serial, link->name,
			    module->celsius, module->highest_celsius);
}

static void run(const struct host_diagnosis *diagnosis)
{
	bool is_denied = false;

	FOR_EACH_HOST_PORT(device, port, diagnosis->host) {
		FOR_EACH(link, &port->roce.links) {
			struct finding *found;

			is_denied |= link->module.state == VALUE_DENIED;
			if (link->module.state == VALUE_FAILED)
				host_value_unread(diagnosis, device, port,
						  findings_text(diagnosis->findings, "the module of %s", link->name));
			if ((found = find_weak_light(diagnosis->findings, link)))
				at_ports_alike(diagnosis, device, port, found);
			if ((found = find_heat(diagnosis->findings, link)))
				at_ports_alike(diagnosis, device, port, found);
		}
	}
	for (size_t at = 0; is_denied && at < COUNT_OF(rules); at++)
		findings_not_run(diagnosis->findings, &rules[at], "only root can read a module");
}

HOST_RULE_FAMILY(host_roce_modules, rules, run, .reads = ROCE_RULES_READ | HOST_ROCE_MODULES);
