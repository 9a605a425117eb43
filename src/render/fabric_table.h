/* The tables of nodes, links and ports. Their columns are the properties, the counters and the attributes' rows. */
#pragma once

#include "render/selection/selection.h"

/* A row of each is a port: port 0 of a node, an end of a link, the port. */
enum fabric_table_kind { TABLE_OF_NODES, TABLE_OF_LINKS, TABLE_OF_PORTS };

/* AUTO(fabric_table) frees a local one. */
struct fabric_table {
	enum fabric_table_kind kind;
	struct selection selection;
	VECTOR(struct property) columns;
	struct arena arena;
	size_t undecided; /* rows left out as a filter's value could not be had */
	enum value_state why_undecided;
};

struct fabric_table fabric_table_of(enum fabric_table_kind kind);
void fabric_table_cleanup(struct fabric_table *table);

/* A link is chosen if the filters hold from either end, and that end becomes its first. */
void fabric_table_choose_rows(struct fabric_table *table, const struct fabric *fabric);

void fabric_table_print_json(struct out *out, const struct fabric_table *table, bool is_complete);
