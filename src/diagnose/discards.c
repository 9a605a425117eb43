/* Packets that were dropped in the window, by cause. */
#include <inttypes.h>

#include "base/out.h"
#include "diagnose/rules.h"
#include "fabric/counters.h"

enum { DISCARDS };

static const struct rule rules[] = {
	[DISCARDS] = { "discards", SEVERITY_INFO, "A port dropped packets in the window" },
};

static const struct drop {
	enum counter counter;
	const char *what, *advice;
} drops[] = {
	{ COUNTER_XMIT_DISCARDS, "dropped before sending",
	  "The port is congested or down, or the packets exceed its MTU." },
	{ COUNTER_RCV_SWITCH_RELAY_ERRORS, "received that could not be forwarded", "Check the routes, with --routes." },
	{ COUNTER_XMIT_CONSTRAINT_ERRORS, "not sent for their partition", "Check the partitions." },
	{ COUNTER_RCV_CONSTRAINT_ERRORS, "refused for their partition", "Check the partitions." },
	{ COUNTER_RCV_REMOTE_PHYSICAL_ERRORS, "received that an earlier link had damaged",
	  "Look for that link among the link-errors." },
};

static const struct cause {
	enum counter counter;
	const struct field *field;
	const char *what, *advice;
} causes[] = {
	{ COUNTER_XMIT_DISCARDS, &xmit_discard_details.inactive_discards, "the port was not active",
	  "Something still sends to a port that was down." },
	{ COUNTER_XMIT_DISCARDS, &xmit_discard_details.mtu_discards, "too large for the link",
	  "Make the senders' MTU fit this link." },
	{ COUNTER_XMIT_DISCARDS, &xmit_discard_details.switch_lifetime_discards, "too long in the switch",
	  "Look for congestion or a credit loop." },
	{ COUNTER_XMIT_DISCARDS, &xmit_discard_details.head_of_queue_discards, "stalled at the head of the queue",
	  "The far end stopped taking packets: look at it." },
	{ COUNTER_RCV_SWITCH_RELAY_ERRORS, &rcv_error_details.dlid_mapping_errors, "no route to the LID",
	  "Something sends to a LID that is gone, or routes are missing." },
	{ COUNTER_RCV_SWITCH_RELAY_ERRORS, &rcv_error_details.vl_mapping_errors, "no lane for the service level",
	  "Check the SL-to-VL tables." },
	{ COUNTER_RCV_SWITCH_RELAY_ERRORS, &rcv_error_details.looping_errors, "routed back the way they came",
	  "Check the routes, with --routes." },
};

/* Returns the advice for the commonest cause. */
static const char *describe_causes(struct out *text, const struct port *port, const struct drop *drop)
{
	const char *advice = drop->advice;
	uint64_t most = 0;

	for (const struct cause *cause = causes; cause < causes + COUNT_OF(causes); cause++) {
		uint64_t count = cause->counter == drop->counter ? port_value(port, cause->field).number : 0;

		if (count)
			out_printf(text, "%s%s (%" PRIu64 ")",
				   most ? ", " : " Causes since the last clearing: ", cause->what, count);
		if (count > most) {
			most = count;
			advice = cause->advice;
		}
	}
	if (most)
		out_char(text, '.');
	return advice;
}

static void check_port(const struct diagnosis *diagnosis, const struct port *port)
{
	for (const struct drop *drop = drops; drop < drops + COUNT_OF(drops); drop++) {
		uint64_t count = port_counter_rise(port, drop->counter).gain.number;
		AUTO(out) struct out detail = { 0 };

		if (!count)
			continue;

		const char *advice = describe_causes(&detail, port, drop);

		at_link(diagnosis, port,
			findings_add(diagnosis->findings, &rules[DISCARDS], advice, "%" PRIu64 " packet%s %s at %s.%s",
				     count, plural(count), drop->what, port->node->name, out_string(&detail)))
			->weight = count;
	}
}

static void run(const struct diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;

	if (diagnosis->opening && (findings_have(findings, "link-lost") || findings_have(findings, "node-lost")))
		findings_not_run(findings, &rules[DISCARDS],
				 "the loss in the window dropped packets all along its routes");
	else if (needs_window(diagnosis, &rules[DISCARDS]))
		FOR_EACH_NODE(node, diagnosis->fabric)
			FOR_EACH_PORT(port, node)
				check_port(diagnosis, port);
}

RULE_FAMILY(discards, rules, run);
