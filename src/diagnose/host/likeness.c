#include "diagnose/host/likeness.h"

#include <string.h>

#include "fields/smp.h"
#include "host/settings.h"

const char *host_model_of(const struct host_device *device, struct findings *findings)
{
	char text[SETTING_TEXT_SIZE];
	const char *model = setting_model(device, text);

	return model == text ? findings_text(findings, "%s", text) : model;
}

/* A bond, a virtual function and the planes of a port each have rates of their own. */
const char *host_port_likeness(const struct host_device *device, const struct host_port *port,
			       struct findings *findings)
{
	return findings_text(findings, "%s/%s/%zu/%d/%d", host_model_of(device, findings) ?: "",
			     port->link_layer.text ?: "", device->ports.count, strstr(device->name, "bond") != NULL,
			     value_is(device->is_virtual_function, true));
}

/* It runs at 100 Gb/s or less, and another at 100 Gb/s or more, and four times as fast. */
bool host_port_is_management(const struct host *host, const struct host_port *port)
{
	enum { BORDER_MBPS = 100000, TIMES_SLOWER = 4 };
	uint64_t rate = host_port_link_rate(port).number;

	if (!host_port_is_ethernet(port) || !rate || rate > BORDER_MBPS)
		return false;
	FOR_EACH_HOST_PORT(device, other, host)
		if (value_is(other->state, PORT_ACTIVE) &&
		    other->rate_mbps.number >= MAX(TIMES_SLOWER * rate, BORDER_MBPS))
			return true;
	return false;
}
