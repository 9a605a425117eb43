/* What the fabric's rules are given, and what they share. */
#pragma once

#include "diagnose/registry.h"
#include "diagnose/shape.h"
#include "diagnose/thresholds.h"

struct diagnosis {
	const struct fabric *fabric;
	struct findings *findings;
	bool has_window;		     /* error counters were read twice */
	bool is_physical;		     /* modules, chassis and error rates were read everywhere */
	const struct route_survey *routes;   /* NULL unless routes are checked */
	const struct plan *plan;	     /* bound to the fabric, or NULL */
	const struct fabric *since;	     /* an older snapshot, or NULL */
	const struct fabric *opening;	     /* as the window opened, if the fabric has changed since; else NULL */
	const struct fabric *remembered;     /* the cabling of earlier sweeps, if not that of `since`; else NULL */
	const struct scope *scope;	     /* of this fabric, if the check is of some hosts; else NULL */
	const struct thresholds *thresholds; /* NULL for the defaults */

	/* diagnose() fills these in for the rules. */
	const struct shape *shape;
	bool *has_link_error; /* for each port: its link has a finding that is an error */
	const struct boxes *boxes;
	const struct hosts *hosts;
	struct node_labels *labels;
	struct absence *absence;

	/* The same, but of the fabric with each XDR box as one switch (fabric/boxes.h): for the rules on cabling. */
	const struct diagnosis *by_box;
};

/* Fills in the summary, runs every family and sorts what they found. */
void diagnose(const struct diagnosis *given);

/* Each of these adds to a finding's ports, and gives the finding back. */
struct finding *at_port(const struct diagnosis *diagnosis, const struct port *port, struct finding *finding);
struct finding *at_link(const struct diagnosis *diagnosis, const struct port *port, struct finding *finding);
struct finding *at_node(const struct diagnosis *diagnosis, const struct node *node, struct finding *finding);

/* What a message calls a node: see fabric/node_labels.h. */
const char *label_of(const struct diagnosis *diagnosis, const struct node *node);

/* If so, there may be nodes that the sweep did not find. */
bool fabric_has_silent_peer(const struct fabric *fabric);

/* Reasons why a rule could not run. */
#define NOT_IN_FILE "not in the file"
#define NOT_PHYSICAL "give --physical"
#define NO_PAST "keep a history, or give --since"
#define NO_WINDOW "the window is 0"

const char *why_no_counters(const struct diagnosis *diagnosis);

/* Whether counters were read twice; if not, notes that the rule could not run. */
bool needs_window(const struct diagnosis *diagnosis, const struct rule *rule);
