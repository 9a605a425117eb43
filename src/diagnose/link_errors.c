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

#define JUDGED_COUNTERS counters_with(ROLES_OF_LINK_ERRORS | ROLE_DROP)

/* What a rule counts of one counter at one port; 0 if that is nothing to it. */
typedef struct value measure(const struct port *port, enum counter counter);

static struct value rising(const struct port *port, enum counter counter)
{
	return counter_blames_link(counter) ? port_counter_rise(port, counter).gain : value_of(0);
}

static struct value stuck(const struct port *port, enum counter counter)
{
	struct value value = port_counter(port, counter);

	return counter_blames_link(counter) && value.state == VALUE_SATURATED ? value : value_of(0);
}

static struct value past(const struct port *port, enum counter counter)
{
	struct value value = port_counter(port, counter);

	return value.number && port_counter_rise(port, counter).gain.number ? value_of(0) : value;
}

static struct value shown(const struct port *port, enum counter counter)
{
	return port_counter(port, counter);
}

static double total_at(const struct port *port, measure *count)
{
	double total = 0;

	FOR_EACH_COUNTER_IN(counter, port ? JUDGED_COUNTERS : 0)
		total += count(port, counter).number;
	return total;
}

static void describe_count(struct out *text, size_t start, struct value value, const char *noun)
{
	if (value.number)
		out_printf(text, "%s%s%" PRIu64 " %s%s", text->used > start ? ", " : "",
			   value.state == VALUE_SATURATED ? "at least " : "", value.number, noun,
			   value.number == 1 ? "" : "s");
}

static void describe_end(struct out *text, const struct port *port, measure *count)
{
	size_t start = text->used;

	for (unsigned rank = 1; rank <= COUNTER_COUNT; rank++)
		FOR_EACH_COUNTER_IN(counter, JUDGED_COUNTERS)
			if (counter_field(counter)->rank == rank)
				describe_count(text, start, count(port, counter), counter_field(counter)->noun);
	if (text->used == start)
		out_str(text, value_known(count(port, COUNTER_LINK_DOWNED)) &&
					      value_known(port_counter(port, COUNTER_LINK_DOWNED))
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
