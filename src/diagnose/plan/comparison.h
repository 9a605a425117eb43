/* A bound plan laid over the fabric: what the files that report on it share. */
#pragma once

#include "diagnose/plan/plan.h"
#include "diagnose/rules.h"

struct comparison {
	const struct diagnosis *diagnosis;
	const struct plan_link **planned; /* for each port: a link that the plan puts there */
	const char **racks;		  /* for each node: kept by the findings */
	struct finding **unmet;		  /* for each planned link: its own finding, if it has one */
};

static inline size_t link_place(const struct comparison *comparison, const struct plan_link *link)
{
	return link - comparison->diagnosis->plan->links.items;
}

/* What is at the far end of the cable that is now in this end's port; NULL if there is none. */
static inline const struct port *present_peer(const struct plan_end *end)
{
	const struct port *port = planned_port(end);

	return port ? port->peer : NULL;
}

/* Adds the end to a finding's ports, whether or not the fabric has it. */
void at_planned_end(const struct diagnosis *diagnosis, const struct plan_end *end, struct finding *finding);

/* "leaf01 port 3" */
const char *planned_end_text(const struct diagnosis *diagnosis, const struct plan_end *end);
const char *port_text(const struct diagnosis *diagnosis, const struct port *port);

/* "in line 7 of plan.csv" */
const char *place_in_plan(const struct diagnosis *diagnosis, const struct plan_link *link);

/* A plan made of links has a row for each plane of an XDR cable. The first speaks for the rest. */
bool is_later_plane(const struct diagnosis *diagnosis, const struct plan_link *link);

void plan_check_rates(const struct diagnosis *diagnosis, const struct rule *rule);

typedef VECTOR(const struct plan_link *) plan_link_list;

/* The host, unknown to the plan, that has the cable of one that was not found; else NULL. */
const struct fabric_host *host_in_place(const struct comparison *comparison, const struct plan_link *link);

/* Reports each switch or host that is wholly absent, and takes its links out of the list. */
void plan_report_absent_nodes(const struct comparison *comparison, const struct rule *rule, plan_link_list *missing);

/* Takes out what other rules have guessed to be missing, where the plan names the same links. */
void plan_drop_guesses(const struct comparison *comparison);

/* Gives the finding of each unmet link its repair and its advice. Carried out in any order, they meet the plan. */
void plan_repairs(const struct comparison *comparison);

/* Gives every finding the rack and the plan's row of what it is about. */
void plan_annotate(const struct comparison *comparison);
