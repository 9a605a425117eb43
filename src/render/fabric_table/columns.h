/* The columns of the tables of nodes, links and ports. Most are the rows of an attribute. */
#pragma once

#include "base/error.h"
#include "fabric/counters.h"

/* A row of each is a port: port 0 of a node, an end of a link, the port. */
enum fabric_table_kind { TABLE_OF_NODES, TABLE_OF_LINKS, TABLE_OF_PORTS };

struct cell {
	struct value value;
	const char *text; /* of a column of FIELD_TEXT */
};

struct column {
	struct field field; /* its key, type, names and help */
	struct cell (*get)(const struct column *column, const struct port *port);
	const struct field *source;
	enum counter counter;
	unsigned reads; /* enum sweep_reads */
	bool of_peer;
};

/* AUTO(columns) frees a local one. */
struct columns {
	VECTOR(struct column) all;
	struct arena arena;
};

struct columns columns_of(enum fabric_table_kind kind);
void columns_cleanup(struct columns *columns);

/* In any letter case. With an error to fill, which may be NULL, it suggests the nearest key. */
const struct column *column_named(const struct columns *columns, const char *key, struct error *error);

struct cell column_cell(const struct column *column, const struct port *port);

/* For known cells. Text is in natural order: leaf9 comes before leaf10. */
int cells_compare(struct cell a, struct cell b);
