/* The cabling, for other programs. An XDR box is one switch in it, and each of its cables one link. */
#pragma once

#include <regex.h>

#include "base/hostlist.h"
#include "base/names.h"
#include "fabric/boxes.h"
#include "fabric/hosts.h"

/* What the user chose of a fabric. Aggregation nodes are never chosen. AUTO(export) frees a local one. */
struct export
{
	const struct fabric *whole, *fabric; /* as it was swept, and folded */
	struct boxes boxes;
	struct hosts hosts;
	bool *is_chosen;	 /* for each node */
	const char **host_names; /* for each host: as the list of hosts spells it, if there is one; NULL if not in it */

	name_list not_found;	 /* in the list of hosts, and not in the fabric */
	name_list no_adapter;	 /* hosts of which the pattern keeps no adapter */
	size_t unnamed_adapters; /* that the pattern keeps, and that no host's name is known for */
};

/* Either may be NULL: a pattern that adapters' names must match, and a list that their hosts must be in. */
struct export export_of(const struct fabric *fabric, const regex_t *adapters, const struct hostlist *hosts);
void export_cleanup(struct export *export);

bool host_is_exported(const struct export *export, const struct fabric_host *host);

static inline bool link_is_exported(const struct export *export, const struct port *port)
{
	return export->is_chosen[port->node->index] && export->is_chosen[port->peer->node->index];
}

void topology_print_dot(struct out *out, const struct export *export);
void topology_print_plan(struct out *out, const struct export *export);

/* The nodes whose names are not their own, as --node-name-map reads them. Counts the switches that have none. */
size_t topology_print_name_map(struct out *out, const struct fabric *fabric);
