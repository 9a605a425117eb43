/* The settings of the RoCE ports. */
#pragma once

#include "base/json.h"
#include "host/host.h"

/* A blank line and a table; nothing if there is no such port. */
void render_host_roce(struct out *out, const struct host *host);

/* The member "bond_members" of a port's object. Its other settings are rows of host_port_fields. */
void render_bond_members_json(struct json *json, const struct host_port *port);
