/* Links that are not active, or run below what they should. */
#include "diagnose/rules.h"
#include "fabric/counters.h"
#include "fabric/forwarding.h"
#include "fields/devices.h"

enum { LINK_NOT_ACTIVE, LINK_NARROW, LINK_SLOW };

static const struct rule rules[] = {
	[LINK_NOT_ACTIVE] = { "link-not-active", SEVERITY_ERROR, "A link is up but carries no traffic" },
	[LINK_NARROW] = { "link-narrow", SEVERITY_WARNING, "A link runs on fewer lanes than it should" },
	[LINK_SLOW] = { "link-slow", SEVERITY_WARNING, "A link runs at a lower speed than it should" },
};

#define NOT_BROUGHT_UP "The subnet manager has not brought it up. If that lasts, look for it in the manager's log."

/* An exception needs so many like links around it, and stops being one beyond this share of them. */
enum { FEWEST_LIKE_LINKS = 3, FEWEST_IN_CLASS = 4, ONE_IN = 8, MOST_GRADES = 13 };

/* Width and speed are judged alike: each is a set of grades, in which higher is better. */
struct quality {
	const struct rule *rule;
	uint64_t (*grades)(const struct port *port, enum link_aspect aspect);
	const char *(*name)(struct findings *findings, unsigned grade);
	double (*worth)(unsigned grade);
	unsigned (*of_model)(const struct node *node); /* the best that it was made for; may be NULL, or give 0 */
	const char *advice;
};

static const char *width_name(struct findings *findings, unsigned lanes)
{
	return findings_text(findings, "%ux", lanes);
}

static const char *speed_name(UNUSED struct findings *findings, unsigned speed)
{
	return speeds[speed].name;
}

static double width_worth(unsigned lanes)
{
	return lanes;
}

static double speed_worth(unsigned speed)
{
	return speeds[speed].nominal_gbps;
}

static unsigned model_speed(const struct node *node)
{
	return device_speed(node_value(node, &node_info.vendor_id), node_value(node, &node_info.device_id));
}

static const struct quality qualities[] = {
	{ &rules[LINK_NARROW], port_widths, width_name, width_worth, NULL,
	  "A lane has failed. Reseat or replace the cable." },
	{ &rules[LINK_SLOW], port_speeds, speed_name, speed_worth, model_speed,
	  "Check that the cable is rated for the speed, then reseat or replace it." },
};

static unsigned grade_of(const struct quality *quality, const struct port *port)
{
	return best_of(quality->grades(port, LINK_ACTIVE) ?: quality->grades(port->peer, LINK_ACTIVE));
}

static unsigned best_of_both(const struct quality *quality, const struct port *port, enum link_aspect aspect)
{
	return best_of(quality->grades(port, aspect) & quality->grades(port->peer, aspect));
}

static uint64_t model_behind(const struct port *port)
{
	return node_value(port->peer->node, &node_info.device_id).number << 8 | port->peer->node->kind;
}

/* What a switch's links to one model of node run at. */
struct custom {
	uint64_t model;
	unsigned links, with_grade[MOST_GRADES], usual;
	struct finding *as_a_class;
};

typedef VECTOR(struct custom) custom_list;

static struct custom *custom_for(custom_list *customs, const struct port *port)
{
	uint64_t model = model_behind(port);

	FOR_EACH(custom, customs)
		if (custom->model == model)
			return custom;
	PUSH(customs, (struct custom){ model });
	return &customs->items[customs->count - 1];
}

static void learn_customs(const struct quality *quality, const struct node *node, custom_list *customs)
{
	customs->count = 0;
	FOR_EACH_PORT(port, node) {
		unsigned grade = port->peer ? grade_of(quality, port) : 0;

		if (!grade)
			continue;

		struct custom *custom = custom_for(customs, port);

		custom->links++;
		if (++custom->with_grade[grade] > custom->with_grade[custom->usual])
			custom->usual = grade;
	}
}

/* Where a file does not say what a switch supports, its other links show it. */
static unsigned best_possible(const struct quality *quality, const struct port *port)
{
	unsigned best = best_of_both(quality, port, LINK_SUPPORTED);

	if (best || !leads_to_switch(port))
		return best ?: MOST_GRADES;
	FOR_EACH_PORT(other, port->peer->node)
		if (other->peer)
			best = MAX(best, grade_of(quality, other));
	return best;
}

/* Most like links run better, at most an eighth of them (or just this one) run as it does, and both its ends could. */
static bool is_odd_one_out(const struct quality *quality, const struct port *port, const struct custom *custom)
{
	unsigned grade = grade_of(quality, port);

	return grade < custom->usual && grade < best_possible(quality, port) && custom->links >= FEWEST_LIKE_LINKS &&
	       custom->with_grade[grade] <= MAX(custom->links / ONE_IN, 1) &&
	       custom->with_grade[grade] < custom->with_grade[custom->usual];
}

/*
 * Hosts that are all one step down were built so: with older cables, or adapters of half the rate. It takes three
 * quarters of the switch's hosts of one model, at no less than half of what is enabled.
 */
static bool joins_class(const struct diagnosis *diagnosis, const struct quality *quality, const struct port *port,
			custom_list *customs)
{
	struct findings *findings = diagnosis->findings;
	struct custom *custom = custom_for(customs, port);
	unsigned grade = grade_of(quality, port), allowed = best_of_both(quality, port, LINK_ENABLED);

	if (!leads_to_host(port) || custom->links < FEWEST_IN_CLASS || grade != custom->usual ||
	    4 * custom->with_grade[grade] < 3 * custom->links || grade >= allowed ||
	    2 * quality->worth(grade) < quality->worth(allowed))
		return false;
	if (!custom->as_a_class) {
		custom->as_a_class = findings_add(
			findings, quality->rule,
			"That is taken for a design. If it is none, check the type of their cables.",
			"%u of the %u like hosts of this switch run at %s, though both ends have %s enabled.",
			custom->with_grade[grade], custom->links, quality->name(findings, grade),
			quality->name(findings, allowed));
		custom->as_a_class->severity = SEVERITY_INFO;
	}
	at_port(diagnosis, port, custom->as_a_class);
	return true;
}

static struct finding *below(struct findings *findings, const struct quality *quality, unsigned grade, unsigned better,
			     struct finding *finding)
{
	finding->is = quality->name(findings, grade);
	finding->should_be = quality->name(findings, better);
	return finding;
}

/* For a dump, which has no enabled speeds. Models are sold a step or two slower too, so it takes a quarter or less. */
static struct finding *judge_by_models(struct findings *findings, const struct quality *quality,
				       const struct port *port, unsigned grade)
{
	unsigned best = quality->of_model ? MIN(quality->of_model(port->node), quality->of_model(port->peer->node)) : 0;

	if (!best || 4 * quality->worth(grade) > quality->worth(best))
		return NULL;
	return findings_add(findings, quality->rule, quality->advice,
			    "It runs at %s, though both ends are made for %s.", quality->name(findings, grade),
			    quality->name(findings, best));
}

/* NULL if the link is as it should be, seen from this end. */
static struct finding *judge(const struct diagnosis *diagnosis, const struct quality *quality, const struct port *port,
			     custom_list *customs)
{
	struct findings *findings = diagnosis->findings;
	unsigned grade = grade_of(quality, port), allowed = best_of_both(quality, port, LINK_ENABLED);

	if (!grade)
		return NULL;
	if (grade < allowed)
		return below(findings, quality, grade, allowed,
			     findings_add(findings, quality->rule, quality->advice,
					  "It runs at %s, though both ends have %s enabled.",
					  quality->name(findings, grade), quality->name(findings, allowed)));

	const struct custom *custom = custom_for(customs, port);

	if (!is_odd_one_out(quality, port, custom))
		return allowed ? NULL : judge_by_models(findings, quality, port, grade);
	return below(findings, quality, grade, custom->usual,
		     findings_add(findings, quality->rule,
				  allowed ? "One end is set to allow no more. Enable the rest (ibportstate), unless "
					    "that is meant."
					  : quality->advice,
				  "It runs at %s, while %u of the %u like links of %s run at %s.",
				  quality->name(findings, grade), custom->with_grade[custom->usual], custom->links,
				  label_of(diagnosis, port->node), quality->name(findings, custom->usual)));
}

/* A bad cable may cost a link both lanes and speed. The findings that blame one are kept at its leading port. */
static void blame_cable_once(struct findings *findings, struct finding **blame, struct finding *finding)
{
	if (!*blame) {
		*blame = finding;
		return;
	}
	finding->told_by = *blame;
	(*blame)->message = findings_text(findings, "%s It is slow too. %s", (*blame)->message, finding->message);
}

static void check_quality(const struct diagnosis *diagnosis, const struct quality *quality, struct finding **blames)
{
	AUTO(memory) bool *is_reported = allocate(diagnosis->fabric->port_count, sizeof(*is_reported));
	AUTO(vector) custom_list customs = { 0 };

	FOR_EACH_NODE(node, diagnosis->fabric) {
		learn_customs(quality, node, &customs);
		FOR_EACH_PORT(port, node) {
			/* A host's link is judged at its switch, which has the like links. */
			if (!port->peer || is_reported[port->index] ||
			    (!node_is_switch(node) && leads_to_switch(port)) ||
			    joins_class(diagnosis, quality, port, &customs))
				continue;

			struct finding *finding = judge(diagnosis, quality, port, &customs);

			if (!finding)
				continue;

			const struct port *lead = port_leads_link(port) ? port : port->peer;

			is_reported[port->peer->index] = true;
			at_link(diagnosis, lead, finding);
			if (finding->advice == quality->advice)
				blame_cable_once(diagnosis->findings, &blames[lead->index], finding);
		}
	}
}

static const char *state_of(const struct port *port)
{
	struct value state = port_value(port, &port_info.state);

	return value_known(state) ? value_name(port_info.state.names, state.number) ?: "invalid" : "unknown";
}

static bool is_link_inactive(const struct port *port)
{
	return port->peer && link_is_dead(port);
}

/* A link that has just fallen is a moment in coming back, and link-errors has told of the fall. */
static bool has_just_fallen(const struct diagnosis *diagnosis, const struct port *port)
{
	return diagnosis->has_link_error[port->index] &&
	       (port_counter_rise(port, COUNTER_LINK_DOWNED).gain.number ||
		port_counter_rise(port->peer, COUNTER_LINK_DOWNED).gain.number);
}

/* A switch that the subnet manager has not set up is one cause for all its links. */
static bool check_whole_switch(const struct diagnosis *diagnosis, const struct node *node)
{
	unsigned links = 0;

	FOR_EACH_PORT(port, node) {
		if (port->peer && !is_link_inactive(port))
			return false;
		links += port->peer != NULL;
	}
	if (!node_is_switch(node) || links < FEWEST_LIKE_LINKS)
		return false;
	at_node(diagnosis, node,
		findings_add(diagnosis->findings, &rules[LINK_NOT_ACTIVE], NOT_BROUGHT_UP,
			     "All %u of its links are up, but none is active.", links));
	return true;
}

static void check_states(const struct diagnosis *diagnosis)
{
	size_t links = 0, known = 0, inactive = 0;

	FOR_EACH_LINK(port, diagnosis->fabric) {
		links++;
		known += value_known(port_value(port, &port_info.state));
		inactive += is_link_inactive(port);
	}
	if (!known && diagnosis->fabric->is_file)
		findings_not_run(diagnosis->findings, &rules[LINK_NOT_ACTIVE], NOT_IN_FILE);
	/* With no subnet manager from the start, that is the one cause. */
	if (inactive == links && findings_have(diagnosis->findings, "no-sm"))
		return;

	AUTO(memory) bool *is_reported = allocate(diagnosis->fabric->nodes.count, sizeof(*is_reported));

	FOR_EACH_NODE(node, diagnosis->fabric)
		is_reported[node->index] = inactive && check_whole_switch(diagnosis, node);
	FOR_EACH_LINK(port, diagnosis->fabric)
		if (is_link_inactive(port) && !has_just_fallen(diagnosis, port) && !is_reported[port->node->index] &&
		    !is_reported[port->peer->node->index])
			at_link(diagnosis, port,
				findings_add(diagnosis->findings, &rules[LINK_NOT_ACTIVE], NOT_BROUGHT_UP,
					     "The cable is up, but the ends are in states %s and %s.", state_of(port),
					     state_of(port->peer)));
}

static void run(const struct diagnosis *diagnosis)
{
	AUTO(memory) struct finding **blames = allocate(diagnosis->fabric->port_count, sizeof(*blames));

	check_states(diagnosis);
	for (size_t at = 0; at < COUNT_OF(qualities); at++)
		check_quality(diagnosis, &qualities[at], blames);
}

RULE_FAMILY(link_state, rules, run);
