#include "render/topology/topology.h"

#include <ctype.h>

/* Slurm mostly knows a node by `hostname -s`. An address has no domain, and hosts with one short name need theirs. */
static const char *without_domain(struct hosts *hosts, const struct fabric_host *host)
{
	const char *dot = strchrnul(host->name, '.');
	const char *name = arena_text(&hosts->arena, host->name, dot - host->name);

	return *name && *dot && isalpha((unsigned char)dot[1]) && host_named(hosts, name) == host ? name : host->name;
}

static void choose_hosts(struct export *export, const struct hostlist *list)
{
	if (!list) {
		FOR_EACH(host, &export->hosts.list)
			export->host_names[(*host)->index] = without_domain(&export->hosts, *host);
		return;
	}
	FOR_EACH(name, &list->names) {
		const struct fabric_host *host = host_named(&export->hosts, *name);

		if (host)
			export->host_names[host->index] = *name;
		else
			PUSH(&export->not_found, *name);
	}
}

bool host_is_exported(const struct export *export, const struct fabric_host *host)
{
	return ANY(adapter, &host->adapters, export->is_chosen[(*adapter)->index]);
}

struct export export_of(const struct fabric *fabric, const regex_t *adapters, const struct hostlist *hosts)
{
	struct export export = { .whole = fabric, .boxes = boxes_of(fabric) };

	export.fabric = export.boxes.folded;
	export.hosts = hosts_of(export.fabric);
	export.is_chosen = allocate(export.fabric->nodes.count, sizeof(*export.is_chosen));
	export.host_names = allocate(export.hosts.list.count, sizeof(*export.host_names));
	choose_hosts(&export, hosts);
	FOR_EACH_NODE(node, export.fabric) {
		const struct fabric_host *host = host_of(&export.hosts, node);
		bool *is_chosen = &export.is_chosen[node->index];

		*is_chosen = node->kind != NODE_AGGREGATION;
		if (node->kind != NODE_ADAPTER)
			continue;
		*is_chosen = (host ? export.host_names[host->index] != NULL : !hosts) &&
			     (!adapters || regexec(adapters, node->name, 0, NULL, 0) == 0);
		export.unnamed_adapters += *is_chosen && !host;
	}
	FOR_EACH(host, &export.hosts.list)
		if (export.host_names[(*host)->index] && !host_is_exported(&export, *host))
			PUSH(&export.no_adapter, export.host_names[(*host)->index]);
	return export;
}

void export_cleanup(struct export *export)
{
	free(export->not_found.items);
	free(export->no_adapter.items);
	free(export->is_chosen);
	free(export->host_names);
	hosts_cleanup(&export->hosts);
	boxes_cleanup(&export->boxes);
}
