/*
 * Most probes come to a switch that is already known. A link is not active until the subnet manager has seen both its
 * ends, so where the SA lists a known switch behind an active port, the far end's PortInfo request goes through the
 * link in place of the probe. That one request reads the port, and shows that the link carries packets to a port of
 * that number. Each node is still found by a probe, and so is each link that does not fit.
 */
#include "fabric/discovery.h"

/* With fewer ports found than this, the SA's tables would cost more than they save. */
enum { PORTS_WORTH_HEARSAY = 512 };

void crossing_prepare(struct discovery *discovery)
{
	if (discovery->takes_hearsay && discovery->fabric->port_count >= PORTS_WORTH_HEARSAY)
		hearsay_ask(&discovery->hearsay, discovery->engine);
}

/* The port that the SA lists behind this one; NULL unless it is of a switch that has been found. */
static struct port *expected_peer(struct discovery *discovery, const struct port *port)
{
	const struct port *listed = hearsay_peer(&discovery->hearsay, port);

	if (!listed || !node_is_switch(listed->node))
		return NULL;
	return fabric_port_numbered(discovery->fabric, listed->node->guid, listed->number);
}

/* A link is crossed from the end that was found first. */
bool crossing_will_come(struct describer *describer, const struct port *port)
{
	const struct port *near = port->peer ? NULL : expected_peer((struct discovery *)describer, port);

	return near && near->node != port->node && near->far_end == VALUE_NOT_ASKED;
}

static bool is_answer_of(const struct port *far, const struct reading *reading)
{
	return reading_ok(reading) && field_get(&port_info.state, reading->bytes) == PORT_ACTIVE &&
	       field_get(&port_info.local_port, reading->bytes) == far->number;
}

static void crossing_answered(void *owner, void *subject, const struct mad_reply *reply)
{
	struct discovery *discovery = owner;
	struct port *from = subject, *far = expected_peer(discovery, from);

	if (far && far->is_awaited && !from->peer && is_answer_of(far, &reply->reading)) {
		discovery_join(from, far);
		describe_awaited_port(&discovery->describer, far, reply);
	} else {
		discovery_probe(discovery, from, false);
	}
	discovery_end_probe(discovery);
}

void crossing_replace_probe(struct discovery *discovery, const struct port *port, struct mad_request *request)
{
	const struct port *far = port->far_end == VALUE_NOT_ASKED ? expected_peer(discovery, port) : NULL;

	if (!far || !far->is_awaited || !value_is(port_value(port, &port_info.state), PORT_ACTIVE))
		return;
	request->record = &port_info.record;
	request->modifier = far->number;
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
