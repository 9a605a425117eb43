/* The parts of host_collect() that have files of their own. */
#pragma once

#include "host/folder.h"

void collect_port_guid(const struct folder *folder, struct host_port *port);
void collect_gids(const struct folder *folder, bool whole_table, struct host_port *port);
void collect_netdev(const struct folder *device_folder, const struct folder *folder, struct host_port *port);
void collect_link_downed(const struct folder *folder, struct host_port *port);

/* What *failing points to is a tsearch() tree, whose items are freed with free(). */
void collect_counters(const struct folder *folder, void **failing, struct host_port *port);

/* For all devices of the folder's host. */
void collect_access(const struct folder *folder);
void collect_roce(const struct folder *class, unsigned parts);
