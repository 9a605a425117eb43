/* --diff: what changed since a cache was written, in the layout of the tool that asks. */
#pragma once

#include "compat/listed_nodes/listed_nodes.h"

/* The bits below these are the sets of node types. */
enum diff_checks {
	CHECK_CABLES = 1 << 4,
	CHECK_STATES = 1 << 5,
	CHECK_LIDS = 1 << 6,
	CHECK_DESCRIPTIONS = 1 << 7,
};

/* Each is given the tool's printer, and "< ", "> " or "" to start its lines with. */
struct diff_layout {
	void (*node)(const void *printer, const struct node *node, const char *prefix);
	void (*heading)(const void *printer, const struct node *node, const char *prefix);
	void (*changed_heading)(const void *printer, const struct node *before, const struct node *after);
	void (*port)(const void *printer, const struct port *port, const char *prefix);
	bool by_type;	     /* switches first, then adapters, then routers */
	bool links_only;     /* a port without a peer has no line */
	bool shows_own_lids; /* a port's line differs if its own LID does */
};

struct diff {
	const struct fabric *before;
	const struct listed_nodes *after;
	unsigned checks;
	const struct diff_layout *layout;
	const void *printer;
};

/* Reads a list such as "port,lid". */
int diff_checks_parse(const char *text, const struct value_name *keys, unsigned *checks, struct error *error);

/* As text, or as JSON if that was asked for. */
void diff_print(struct out *out, const struct diff *diff);
