/* What a port is for. No host says so, and a fault of a port that no job uses is no reason to drain. */
#pragma once

#include "diagnose/host/rules.h"

typedef VECTOR(const struct host_port *) host_port_list;

/* A slow Ethernet port beside a network that is plainly the jobs'. */
bool host_port_is_management(const struct host *host, const struct host_port *port);

/* It has such a port, and no other that is active. */
bool host_device_is_management(const struct host *host, const struct host_device *device);

/* It has a set of InfiniBand rails, all down, and only plain Ethernet besides. */
bool host_is_cut_off(const struct host *host);

/* As at_host_port(), but the finding is info on a management port and on a spare virtual function. */
struct finding *at_port_of_jobs(const struct host_diagnosis *diagnosis, const struct host_device *device,
				const struct host_port *port, struct finding *finding);

/* The same for the latest finding, which is taken back if an earlier one says the same: that then gets the port. */
struct finding *at_ports_alike(const struct host_diagnosis *diagnosis, const struct host_device *device,
			       const struct host_port *port, struct finding *latest);

/* Whether its address or its name sets a RoCE port apart from these, as that of a storage port does from the rails. */
bool host_port_serves_another_network(const struct host_port *port, const host_port_list *rails);

/* Whether its address or its name places it among these. */
bool host_port_is_among(const struct host_port *port, const host_port_list *rails);

/* Whether these are a full set of rails without it, and nothing places it among them. */
bool host_port_may_be_no_rail(const struct host_port *port, const host_port_list *rails);
