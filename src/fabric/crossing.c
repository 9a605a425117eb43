#include "fabric/discovery.h"
#include "fields/place.h"

/* With fewer ports found than this, the SA's tables would cost more than they save. */
enum { PORTS_WORTH_HEARSAY = 512 };

void crossing_prepare(struct discovery *discovery)
{
	if (discovery->takes_hearsay && discovery->fabric->port_count >= PORTS_WORTH_HEARSAY)
		hearsay_ask(&discovery->hearsay, discovery->engine);
}

/* The port of our fabric that hearsay names; NULL if its node has not been found yet. */
static struct port *found_port(const struct discovery *discovery, const struct port *listed)
{
	return listed ? fabric_port_numbered(discovery->fabric, listed->node->guid, listed->number) : NULL;
}

/* Of the two ends of a link, the one that was found first probes it. */
bool crossing_will_come(struct describer *describer, const struct port *port)
{
	struct discovery *discovery = (struct discovery *)describer;

	if (port->peer)
		return port->peer == discovery->crossed;

	const struct port *near = found_port(discovery, hearsay_peer(&discovery->hearsay, port));

	return near && near->node != port->node && node_is_switch(near->node) && near->far_end == VALUE_NOT_ASKED;
}

static void crossing_answered(void *owner, void *subject, const struct mad_reply *reply)
{
	struct discovery *discovery = owner;
	struct port *from = subject;
	const struct port *far = hearsay_peer(&discovery->hearsay, from);

	if (hearsay_fits_port(&discovery->hearsay, far, &reply->reading)) {
		uint8_t room[MAD_SIZE];
		struct reading info = hearsay_node_info(far, room);

		discovery->crossed = from;
		discovery_identify(discovery, from, &info);
		discovery->crossed = NULL;
		if (from->peer && from->peer->is_awaited && from->peer == found_port(discovery, far))
			describe_awaited_port(&discovery->describer, from->peer, reply);
	} else {
		discovery_probe(discovery, from, false);
	}
	discovery_end_probe(discovery);
}

void crossing_replace_probe(struct discovery *discovery, const struct port *port, struct mad_request *request)
{
	const struct port *far = hearsay_peer(&discovery->hearsay, port), *found = found_port(discovery, far);

	if (!far || (found && !found->is_awaited) || port->far_end != VALUE_NOT_ASKED ||
	    !value_is(port_value(port, &port_info.state), PORT_ACTIVE))
		return;
	request->record = &port_info.record;
	request->modifier = place_modifier(&port_info.record, node_is_switch(far->node), (struct place){ far->number });
	request->optional = request->is_brief = request->is_single = true;
	request->done = crossing_answered;
}

bool crossing_ask_for_rest(struct discovery *discovery)
{
	bool any = false;

	FOR_EACH_NODE(node, discovery->fabric) {
		FOR_EACH_PORT(port, node) {
			if (port->is_awaited) {
				describe_awaited_port(&discovery->describer, port, NULL);
				any = true;
			}
		}
	}
	return any;
}
