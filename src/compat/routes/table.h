/* A switch's forwarding table, as ibroute and dump_fts read and show it. */
#pragma once

#include "base/json.h"
#include "context/context.h"
#include "fabric/blocks.h"
#include "fabric/multicast.h"

struct table_options {
	bool all, no_destinations, multicast;
};

extern const struct option_row table_option_rows[];

/* What the user asked for. A LID of 0 is as far as the table goes. */
struct table_choice {
	struct table_options options;
	bool verbose;
	unsigned first_lid, last_lid;
};

/* The range of LIDs is in the operands from this one on. */
int table_choose(struct context *context, const struct table_options *options, int operand, struct table_choice *choice,
		 struct error *error);

struct switch_table {
	const struct table_choice *choice;
	struct mad_target address; /* as it is shown */
	unsigned route_lids;	   /* the slid and dlid that are shown with a directed route */
	uint64_t guid;
	const char *name;
	unsigned port_count;
	const struct reading *info; /* SwitchInfo */

	unsigned first_lid, last_lid;
	struct block_run *runs; /* one, or for multicast one for each group of ports */
};

/* With the members up to info set. The table is there once engine_run() returns. */
void table_submit(struct switch_table *table, struct arena *arena, struct engine *engine, const struct mad_target *way);

/* The port by which a unicast LID leaves; a multicast LID's mask for a group of ports. */
struct value table_port(const struct switch_table *table, unsigned lid);
struct value table_mask(const struct switch_table *table, unsigned mlid, unsigned port_group);

/* Whether a LID has a line: it was read, and leads somewhere or all were asked for. */
bool table_shows(const struct switch_table *table, unsigned lid);

/* Consecutive LIDs that were not read. */
struct table_gap {
	unsigned first_lid, last_lid;
	enum value_state state;
};

/* Moves a gap on to the next, or if it is zeroed to the first. False if there is none. */
bool table_next_gap(const struct switch_table *table, struct table_gap *gap);

/* Names what was not read in one line on stderr; false if all was. */
bool table_warn_gaps(struct context *context, const struct switch_table *table);
