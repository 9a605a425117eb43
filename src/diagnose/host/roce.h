/* What the families of RoCE rules share. A host cannot see the switch, so they judge only what is wrong in any design.
 */
#pragma once

#include "diagnose/host/likeness.h"
#include "diagnose/host/purpose.h"
#include "fields/smp.h"

enum { ROCE_RULES_READ = HOST_IDENTITY | HOST_LINK | HOST_PCI | HOST_NETDEV | HOST_GID_TO_USE };

/* A port without an address carries no job, whatever its settings. */
static inline bool roce_is_in_use(const struct host_port *port)
{
	return port->roce.links.count && value_is(port->state, PORT_ACTIVE) && value_known(port->gid_index);
}

/* Whether PFC is on, and fails this link's traffic. */
bool pfc_is_faulty(const struct roce_port *roce, const struct ethernet_settings *settings);
