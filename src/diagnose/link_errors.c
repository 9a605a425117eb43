/* What the error counters say of each link. A link gets one finding: the worst. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/out.h"
#include "diagnose/error_rates.h"
#include "diagnose/link_downs.h"
#include "diagnose/rules.h"
#include "fabric/forwarding.h"

enum { LINK_ERRORS, COUNTER_SATURATED, ERRORS_IN_HISTORY };

static const struct rule rules[] = {
	[LINK_ERRORS] = { "link-errors", SEVERITY_ERROR, "Physical or receive errors rose in the window" },
	[COUNTER_SATURATED] = { "counter-saturated", SEVERITY_WARNING, "An error counter is stuck at its maximum" },
	[ERRORS_IN_HISTORY] = { "errors-in-history", SEVERITY_INFO, "A link has errors that are not rising" },
};

#define JUDGED_ROLES (ROLES_OF_LINK_ERRORS | ROLE_DROP)
#define JUDGED_COUNTERS counters_with(JUDGED_ROLES)

/* What a rule counts of one counter at one port; 0 if that is nothing to it. */
typedef struct value measure(const struct thresholds *thresholds, const struct port *port, enum counter counter);

static struct value rising(const struct thresholds *thresholds, const struct port *port, enum counter counter)
{
	return counter_blames_link(counter) ? port_new_errors(thresholds, port, counter) : value_of(0);
}

static struct value rising_unmended(const struct thresholds *thresholds, const struct port *port, enum counter counter)
{
	return counter_is(counter, ROLE_UNCORRECTED) && link_resends(port) ? value_of(0)
									   : rising(thresholds, port, counter);
}

static struct value stuck(UNUSED const struct thresholds *thresholds, const struct port *port, enum counter counter)
{
	struct value value = port_counter(port, counter);

	return counter_blames_link(counter) && value.state == VALUE_SATURATED ? value : value_of(0);
}

/* Half of the ports of a sound NDR fabric have lost a block at some time. */
static struct value past(UNUSED const struct thresholds *thresholds, const struct port *port, enum counter counter)
{
	struct value value = port_counter(port, counter);

	if (!value.number)
		return value;
	if (counter_is(counter, ROLE_UNCORRECTED) && link_resends(port))
		return value_of(0);
	return port_counter_rise(port, counter).gain.number ? value_of(0) : value;
}

static bool shows_errors(const struct port *port)
{
	struct value values[COUNTER_COUNT];

	if (!port)
		return false;
	port_all_counters(port, values);
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		if (values[counter].number && counter_is(counter, JUDGED_ROLES))
			return true;
	return false;
}

static double total_at(const struct diagnosis *diagnosis, const struct port *port, measure *count)
{
	double total = 0;

	FOR_EACH_COUNTER_IN(counter, port ? JUDGED_COUNTERS : 0)
		total += count(diagnosis->thresholds, port, counter).number;
	return total;
}

static double total_of_link(const struct diagnosis *diagnosis, const struct port *port, measure *count)
{
	return total_at(diagnosis, port, count) + total_at(diagnosis, port->peer, count);
}

static void describe_count(struct out *text, size_t start, struct value value, const char *noun)
{
	if (value.number)
		out_printf(text, "%s%s%" PRIu64 " %s%s", text->used > start ? ", " : "",
			   value.state == VALUE_SATURATED ? "at least " : "", value.number, noun, plural(value.number));
}

static void describe_end(struct out *text, const struct thresholds *thresholds, const struct port *port, measure *count)
{
	size_t start = text->used;

	for (unsigned rank = 1; rank <= COUNTER_COUNT; rank++)
		FOR_EACH_COUNTER_IN(counter, JUDGED_COUNTERS)
			if (counter_field(counter)->rank == rank)
				describe_count(text, start, count(thresholds, port, counter),
					       counter_field(counter)->noun);
	if (text->used == start)
		out_str(text, value_known(count(thresholds, port, COUNTER_LINK_DOWNED)) &&
					      value_known(port_counter(port, COUNTER_LINK_DOWNED))
				      ? "none"
				      : "not read");
	else if (count == rising)
		out_printf(text, " in %.1f s", in_seconds(port_counter_rise(port, COUNTER_SYMBOL_ERRORS).interval));
	out_printf(text, " at %s", port->node->name);
}

/* Blocks that the link resent cost the traffic nothing, so their rate alone says how grave they are. */
static enum severity severity_of_rising(const struct diagnosis *diagnosis, const struct port *port)
{
	const struct thresholds *thresholds = diagnosis->thresholds;

	if (total_of_link(diagnosis, port, rising_unmended) > 0)
		return SEVERITY_ERROR;
	return MAX(rate_after_fec(thresholds, NULL, port).verdict,
		   port->peer ? rate_after_fec(thresholds, NULL, port->peer).verdict : SEVERITY_INFO);
}

static bool report(const struct diagnosis *diagnosis, const struct port *port, const struct rule *rule, measure *count,
		   const char *remark, const char *advice)
{
	double near = total_at(diagnosis, port, count), far = total_at(diagnosis, port->peer, count);
	const struct port *worse = far > near ? port->peer : port;
	AUTO(out) struct out text = { 0 };

	if (near + far < (count == rising ? diagnosis->thresholds->link_errors : 1))
		return false;
	describe_end(&text, diagnosis->thresholds, worse, count);
	if (worse->peer) {
		out_str(&text, "; ");
		describe_end(&text, diagnosis->thresholds, worse->peer, count);
	}

	struct error_rate rate = rate_after_fec(diagnosis->thresholds, NULL, worse);

	if (count == rising && rate.verdict != SEVERITY_INFO)
		out_printf(&text, ". That is a bit error rate of %.0e, where the limit is %.0e", rate.rate, rate.limit);
	if (count == rising && link_is_dead(port))
		out_str(&text, ". The link is not active now");

	struct finding *finding = findings_add(diagnosis->findings, rule, advice, "%s%s.", remark, out_string(&text));

	if (count == rising)
		finding->severity = severity_of_rising(diagnosis, port);
	at_link(diagnosis, worse, finding)->weight = near + far;
	return true;
}

static void check_link(const struct diagnosis *diagnosis, const struct port *port)
{
	if (!shows_errors(port) && !shows_errors(port->peer))
		return;
	if (diagnosis->has_window && (end_that_restarted(port) || report(diagnosis, port, &rules[LINK_ERRORS], rising,
									 "", "Reseat or replace the cable.")))
		return;
	if (report(diagnosis, port, &rules[COUNTER_SATURATED], stuck, "Stuck at the maximum: ",
		   "New errors cannot be seen. Clear the counters (perfquery -R LID PORT) and check again."))
		return;
	report(diagnosis, port, &rules[ERRORS_IN_HISTORY], past, "Since the last clearing: ",
	       diagnosis->has_window ? "The counts did not rise during this check."
				     : "Counters were read once, so the errors may still be rising.");
}

static bool was_linked(const struct fabric *opening, const struct port *port)
{
	const struct node *node = fabric_node_of_guid(opening, port->node->guid);

	return node && port->number <= node->port_count && node->ports[port->number].peer;
}

/* A change in the window costs a port one of its two readings if it moves the port's LID, or breaks the route to it. */
static void note_unwatched_ports(const struct diagnosis *diagnosis)
{
	size_t unwatched = 0;

	FOR_EACH_NODE(node, diagnosis->fabric) {
		FOR_EACH_PORT(port, node) {
			enum value_state state = port_counter_rise(port, COUNTER_SYMBOL_ERRORS).gain.state;

			unwatched += port->peer && !port->is_left_out &&
				     (state == VALUE_NOT_ASKED || state_is_gap(state)) &&
				     was_linked(diagnosis->opening, port);
		}
	}
	if (!unwatched)
		return;
	diagnosis->findings->incomplete = true;
	findings_not_run(
		diagnosis->findings, &rules[LINK_ERRORS],
		findings_text(diagnosis->findings,
			      "on %zu of the ports, whose LIDs or routes did not last through the window: check again",
			      unwatched));
}

static void run(const struct diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;

	if (!findings->summary.ports_read) {
		for (size_t at = 0; at < COUNT_OF(rules); at++)
			findings_not_run(findings, &rules[at], why_no_counters(diagnosis));
		return;
	}
	if (needs_window(diagnosis, &rules[LINK_ERRORS]) && diagnosis->opening)
		note_unwatched_ports(diagnosis);
	FOR_EACH_NODE(node, diagnosis->fabric)
		FOR_EACH_PORT(port, node)
			if (port_leads_link(port) || (!port->peer && port_is_up(port)))
				check_link(diagnosis, port);
}

RULE_FAMILY(link_errors, rules, run);
