/* What saquery can ask for: the queries that have names, and the modes that options choose. */
#pragma once

#include "compat/saquery/layout.h"
#include "context/context.h"
#include "mad/sa.h"

enum { MOST_OPERANDS = 2, MOST_PARTS = 3 };

enum query_id {
	QUERY_NONE,
	QUERY_CLASS_INFO,
	QUERY_NODES,
	QUERY_PORTS,
	QUERY_SL_TO_VL,
	QUERY_PKEYS,
	QUERY_VL_ARBITRATION,
	QUERY_SUBSCRIPTIONS,
	QUERY_LINKS,
	QUERY_SERVICES,
	QUERY_PATHS,
	QUERY_MULTICAST,
	QUERY_LINEAR_FORWARDING,
	QUERY_MULTICAST_FORWARDING,
	QUERY_GUIDS,
	QUERY_SWITCHES,
	QUERY_MANAGERS,

	MODE_NODES,
	MODE_ADAPTERS,
	MODE_LIDS_OF_NAME,
	MODE_LID_OF_NAME,
	MODE_GUIDS_OF_NAME,
	MODE_NAME_OF_LID,
	MODE_NAME_OF_GUID,
	MODE_SM_PORTS,
	MODE_GROUPS,
	MODE_MEMBERS,
	QUERY_COUNT,
};

struct query;

/* A query on its way. */
struct inquiry {
	struct context *context;
	const struct query *query;
	struct sa_query filters;
	const char *operand; /* if the query has a subject */
};

struct query {
	const char *alias; /* of a query that has a name, which is its record's */
	const struct record *record;
	const struct layout *layout;
	int (*run)(struct inquiry *inquiry, struct error *error);

	/* Its operands are either fields to filter by, or one subject for run(). */
	const struct field *operands[MOST_OPERANDS][MOST_PARTS + 1];
	const char *subject;
	bool needs_subject;
};

extern const struct query queries[QUERY_COUNT];

/* By name or alias, in any letter case; QUERY_NONE if there is none. */
enum query_id query_named(const char *name);
