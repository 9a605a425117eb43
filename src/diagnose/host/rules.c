#include "diagnose/host/rules.h"

unsigned host_parts_to_check(bool has_state)
{
	unsigned parts = HOST_IDENTITY | HOST_LINK | HOST_PCI | HOST_ROLES;

	for (const struct rule_family *const *family = rule_families; *family; family++)
		if (has_state || !(*family)->needs_state)
			parts |= (*family)->reads;
	return parts;
}

void diagnose_host(const struct host_diagnosis *diagnosis)
{
	for (const struct rule_family *const *family = rule_families; *family; family++)
		if ((*family)->scope == OF_HOST && (diagnosis->state || !(*family)->needs_state))
			(*family)->run_on_host(diagnosis);
	findings_sort(diagnosis->findings);
}

struct finding *at_host_port(const struct host_diagnosis *diagnosis, const struct host_device *device,
			     const struct host_port *port, struct finding *finding)
{
	if (!finding->ports.count) /* so that those of one rule come in the order of the devices */
		finding->weight = -(double)(device - diagnosis->host->devices.items);
	finding_add_port(diagnosis->findings, finding, device->node_guid.number, device->name, port ? port->number : 0);
	return finding;
}

bool host_port_has_finding(const struct host_diagnosis *diagnosis, const struct host_device *device,
			   const struct host_port *port, const char *rule)
{
	FOR_EACH(finding, &diagnosis->findings->list)
		if (finding_is(*finding, rule) && !acceptance_skips(diagnosis->acceptance, (*finding)->rule) &&
		    ANY(place, &(*finding)->ports,
			place->number == port->number && strcmp(place->name, device->name) == 0))
			return true;
	return false;
}
