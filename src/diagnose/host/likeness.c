#include "diagnose/host/likeness.h"

#include <string.h>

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
