/* What is wrong with this machine's devices. A warning or an error is reason to keep jobs off the node. */
#pragma once

#include "diagnose/findings.h"
#include "host/fields.h"

enum {
	HOST_CHECK_PARTS = HOST_IDENTITY | HOST_LINK | HOST_PCI | HOST_ACCESS | HOST_GID_TO_USE | HOST_LINK_DOWNED,
};

enum host_rule {
	HOST_PORT_NOT_ACTIVE,
	HOST_NO_ACTIVE_PORT,
	HOST_EXPECTATION_UNMET,
	HOST_PORT_SLOW,
	HOST_PCIE_DEGRADED,
	HOST_FIRMWARE_MIXED,
	HOST_GID_UNROUTABLE,
	HOST_PORT_FLAPPING,
	HOST_GID_INDEX_MOVED,
	HOST_DEVICE_UNUSABLE,
	HOST_PORT_UNREAD,
	HOST_PORT_DOWN,
	HOST_PORT_WENT_DOWN,
	HOST_VALUE_UNREAD,
	HOST_RULE_COUNT,
};

extern const struct rule host_rules[HOST_RULE_COUNT];

/* The rules that need no configuration, on a host that was read with HOST_CHECK_PARTS. */
void host_check(const struct host *host, struct findings *findings);

/* For the files of this folder. A NULL port stands for the whole device. */
void host_finding_at(struct findings *findings, struct finding *finding, const struct host_device *device,
		     const struct host_port *port);
void host_check_siblings(const struct host *host, struct findings *findings);
