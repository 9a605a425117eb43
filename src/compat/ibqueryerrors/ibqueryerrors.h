/* ibqueryerrors: the ports whose error counters are beyond their thresholds. */
#pragma once

#include "compat/listed_nodes/listed_nodes.h"
#include "fabric/counters.h"

#define ERROR_COUNTERS counters_with(ROLE_DAMAGE | ROLE_THRESHOLD | ROLE_DROP | ROLE_WAIT)
#define TRAFFIC_COUNTERS counters_with(ROLE_TRAFFIC)

/* What counts as an error. */
struct limits {
	uint64_t thresholds[COUNTER_COUNT];
	uint64_t has_threshold, suppressed;
	struct out thresholds_text, suppressed_text; /* for the summary: in the order in which they were given */
};

int limits_suppress(struct limits *limits, const char *names, struct error *error);

/* Without a path, the system's file if there is one. */
int limits_read_thresholds(struct limits *limits, struct context *context, const char *path, struct error *error);
void limits_cleanup(struct limits *limits);

/* A saturated counter may be beyond any threshold. */
static inline bool limits_exceeded(const struct limits *limits, enum counter counter, struct value value)
{
	return value.state == VALUE_SATURATED || value.number > limits->thresholds[counter];
}

struct query {
	struct listed_nodes list;
	struct limits limits;
	uint8_t *service_levels; /* by LID; NULL if the SA is not to be asked */
	bool traffic_only, with_traffic, with_details, with_links, clear_errors, clear_traffic;
};

static inline uint64_t query_counters(const struct query *query)
{
	return query->traffic_only ? TRAFFIC_COUNTERS : ERROR_COUNTERS | (query->with_traffic ? TRAFFIC_COUNTERS : 0);
}

/* The counters of a port, or the sums over a switch. */
struct tally {
	const struct port *port; /* port 0 for the sums */
	bool is_sum;
	struct value values[COUNTER_COUNT];
	uint64_t exceeded;
};

struct summary {
	size_t nodes, bad_nodes, ports, bad_ports, unread_ports;
};

/* tally.c */
enum value_state query_port_state(const struct query *query, const struct port *port); /* of its counters */
typedef VECTOR(struct tally) tally_list;

/* The lines to print for a node, the sums first. Adds the node to the summary. */
void query_tally_node(const struct query *query, const struct node *node, tally_list *lines, struct summary *summary);

/* The table that says more about a counter; NULL if there is none. */
const struct record *details_of(enum counter counter);
struct value tally_detail(const struct tally *tally, const struct field *field);

/* cached_lids.c: if a listed port has left the LID that the file gives, all get their present ones. */
int query_confirm_cached_lids(struct query *query, struct engine *engine, const char *path, struct error *error);

/* collect.c */
int query_collect(struct query *query, const struct listed_nodes_options *options, struct error *error);
int query_clear(struct query *query, struct error *error);

/* print.c and json.c */
struct summary query_print(const struct query *query);
struct summary query_print_json(const struct query *query);
