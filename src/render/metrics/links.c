/* Each link once, with its names: PromQL cannot tell that the uplink_info of two ports is of one cable. */
#include "fabric/hosts.h"
#include "render/metrics/parts.h"

void render_link_metrics(struct metrics *metrics, const struct fabric *fabric)
{
	AUTO(hosts) struct hosts hosts = hosts_of(fabric);

	metrics_family(metrics, METRIC_GAUGE, "The two ends of a link", "infiniband_link_info");
	FOR_EACH_LINK(port, fabric) {
		AUTO(labels) struct labels labels = labels_from(metrics, NULL);
		const struct port *peer = port->peer;
		const struct fabric_host *host = host_of(&hosts, peer->node);

		/* Twins would give one series twice. */
		if (fabric_node_of_guid(fabric, port->node->guid)->twin)
			continue;
		labels_add_guid(&labels, "guid", metric_guid_of(port));
		labels_add_number(&labels, "port", value_of(port->number));
		labels_add(&labels, "name", port->node->name);
		labels_add_guid(&labels, "peer_guid", metric_guid_of(peer));
		labels_add_number(&labels, "peer_port", value_of(peer->number));
		labels_add(&labels, "peer_name", peer->node->name);
		labels_add(&labels, "peer_host", host ? host->name : "");
		metrics_put(metrics, &labels, value_of(1));
	}
}
