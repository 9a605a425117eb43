/* The parts of host_collect() that have files of their own. */
#pragma once

#include "host/folder.h"

void collect_port_guid(const struct folder *folder, struct host_port *port);
void collect_gids(const struct folder *folder, bool whole_table, struct host_port *port);
void collect_netdev(const struct folder *device_folder, const struct folder *folder, struct host_port *port);
void collect_port_role(const struct folder *folder, bool has_other_ports, struct host_port *port);
void collect_link_downed(const struct folder *folder, struct host_port *port);
void collect_link_errors(const struct folder *folder, struct host_port *port);

void collect_pci_tree(const struct folder *folder, struct host_device *device);
void drop_impossible_width(struct pcie_link *link);

/* What *failing points to is a tsearch() tree, whose items are freed with free(). */
void collect_counters(const struct folder *folder, void **failing, struct host_port *port);

/* For all devices of the folder's host. */
void collect_access(const struct folder *folder);
void collect_halves(struct host *host);
struct value collect_is_guest(const struct folder *folder);
void collect_platform(const struct folder *folder);
void collect_pci_bus(const struct folder *folder);
void collect_kernel_log(const struct folder *folder);
void collect_roce(const struct folder *class, unsigned parts);
