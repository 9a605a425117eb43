/* Which column of a sheet holds what, from the names that sites give them. */
#pragma once

#include "base/csv.h"

#define NO_COLUMN SIZE_MAX

enum column_role {
	COLUMN_OTHER,
	COLUMN_NODE,
	COLUMN_PORT,
	COLUMN_ADAPTER,
	COLUMN_GUID,
	COLUMN_RACK,
	COLUMN_RATE,
	COLUMN_KIND, /* of the link: a sheet may list Ethernet cables too */
	COLUMN_STATE,
};

/* Places in the row, or NO_COLUMN. An end has a node, and a port or an adapter or both. */
struct end_columns {
	size_t node, port, adapter, guid, rack;
	bool numbers_adapters; /* the column "HCA/Port" of NVIDIA's sheets */
};

/* False unless the row names both ends of a cable. */
bool header_read(const struct csv_row *row, struct end_columns ends[2]);

enum column_role column_role(const char *name);
