/* What the error counters say of each link. A link gets one finding: the worst. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/out.h"
#include "diagnose/error_rates.h"
#include "diagnose/rules.h"

enum { LINK_ERRORS, COUNTER_SATURATED, ERRORS_IN_HISTORY };

static const struct rule rules[] = {
	[LINK_ERRORS] = { "link-errors", SEVERITY_ERROR, "Physical or receive errors rose in the window" },
	[COUNTER_SATURATED] = { "counter-saturated", SEVERITY_WARNING, "An error counter is stuck at its maximum" },
	[ERRORS_IN_HISTORY] = { "errors-in-history", SEVERITY_INFO, "A link has errors that are not rising" },
};

static const struct error_counter {
	enum counter counter;
	const char *noun;
} error_counters[] = {
	{ COUNTER_LINK_DOWNED, "link-down" },
	{ COUNTER_LINK_RECOVERIES, "retraining" },
	{ COUNTER_SYMBOL_ERRORS, "symbol error" },
	{ COUNTER_FEC_UNCORRECTABLE_BLOCKS, "uncorrectable FEC block" },
	{ COUNTER_RCV_ERRORS, "receive error" },
	{ COUNTER_LINK_INTEGRITY_ERRORS, "link integrity error" },
	{ COUNTER_BUFFER_OVERRUNS, "buffer overrun" },
	{ COUNTER_RCV_REMOTE_PHYSICAL_ERRORS, "remote physical error" },
	{ COUNTER_RCV_SWITCH_RELAY_ERRORS, "relay error" },
	{ COUNTER_XMIT_DISCARDS, "discard" },
	{ COUNTER_XMIT_CONSTRAINT_ERRORS, "transmit constraint error" },
	{ COUNTER_RCV_CONSTRAINT_ERRORS, "receive constraint error" },
	{ COUNTER_VL15_DROPPED, "dropped management packet" },
};

/* What a rule counts of one counter at one port; 0 if that is nothing to it. */
typedef struct value measure(const struct port *port, const struct error_counter *kind);

static struct value rising(const struct port *port, const struct error_counter *kind)
{
	return counter_blames_link(kind->counter) ? port_counter_rise(port, kind->counter).gain : value_of(0);
}

static struct value stuck(const struct port *port, const struct error_counter *kind)
{
	struct value value = port_counter(port, kind->counter);

	return counter_blames_link(kind->counter) && value.state == VALUE_SATURATED ? value : value_of(0);
}

static struct value past(const struct port *port, const struct error_counter *kind)
{
	struct value value = port_counter(port, kind->counter);

	return value.number && port_counter_rise(port, kind->counter).gain.number ? value_of(0) : value;
}

static struct value shown(const struct port *port, const struct error_counter *kind)
{
	return port_counter(port, kind->counter);
}

static double total_at(const struct port *port, measure *count)
{
	double total = 0;

	for (size_t at = 0; port && at < COUNT_OF(error_counters); at++)
		total += count(port, &error_counters[at]).number;
	return total;
}

static void describe_end(struct out *text, const struct port *port, measure *count)
{
	size_t start = text->used;

	for (const struct error_counter *kind = error_counters; kind < error_counters + COUNT_OF(error_counters);
	     kind++) {
		struct value value = count(port, kind);

		if (value.number)
			out_printf(text, "%s%s%" PRIu64 " %s%s", text->used > start ? ", " : "",
				   value.state == VALUE_SATURATED ? "at least " : "", value.number, kind->noun,
				   value.number == 1 ? "" : "s");
	}
	if (text->used == start)
		out_str(text,
			value_known(count(port, error_counters)) && value_known(port_counter(port, COUNTER_LINK_DOWNED))
				? "none"
				: "not read");
	else if (count == rising)
		out_printf(text, " in %.1f s", in_seconds(port_counter_rise(port, COUNTER_SYMBOL_ERRORS).interval));
	out_printf(text, " at %s", port->node->name);
}

static bool report(const struct diagnosis *diagnosis, const struct port *port, const struct rule *rule, measure *count,
		   const char *remark, const char *advice)
{
	double near = total_at(port, count), far = total_at(port->peer, count);
	const struct port *worse = far > near ? port->peer : port;
	AUTO(out) struct out text = { 0 };

	if (near + far < (count == rising ? diagnosis->thresholds->link_errors : 1))
		return false;
	describe_end(&text, worse, count);
	if (worse->peer) {
		out_str(&text, "; ");
		describe_end(&text, worse->peer, count);
	}

	struct error_rate rate = rate_after_fec(diagnosis->thresholds, NULL, worse);

	if (count == rising && rate.rate > rate.limit && rate.errors >= FEWEST_ERRORS_FOR_RATE)
		out_printf(&text, ". That is a bit error rate of %.0e, where the limit is %.0e", rate.rate, rate.limit);
	at_link(diagnosis, worse, findings_add(diagnosis->findings, rule, advice, "%s%s.", remark, out_string(&text)))
		->weight = near + far;
	return true;
}

static void check_link(const struct diagnosis *diagnosis, const struct port *port)
{
	if (total_at(port, shown) + total_at(port->peer, shown) == 0)
		return;
	if (diagnosis->has_window &&
	    report(diagnosis, port, &rules[LINK_ERRORS], rising, "", "Reseat or replace the cable."))
		return;
	if (report(diagnosis, port, &rules[COUNTER_SATURATED], stuck, "Stuck at the maximum: ",
		   "New errors cannot be seen. Clear the counters (perfquery -R LID PORT) and check again."))
		return;
	report(diagnosis, port, &rules[ERRORS_IN_HISTORY], past, "Since the last clearing: ",
	       diagnosis->has_window ? "They did not rise during this check."
				     : "Counters were read once, so they may still be rising.");
}

static void run(const struct diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;

	if (!findings->summary.ports_read) {
		for (size_t at = 0; at < COUNT_OF(rules); at++)
			findings_not_run(findings, &rules[at], NO_COUNTERS(diagnosis));
		return;
	}
	needs_window(diagnosis, &rules[LINK_ERRORS]);
	FOR_EACH_NODE(node, diagnosis->fabric)
		FOR_EACH_PORT(port, node)
			if (port_leads_link(port) || (!port->peer && port_is_up(port)))
				check_link(diagnosis, port);
}

RULE_FAMILY(link_errors, rules, run);
