/* The fabric as a sweep saw it: nodes, cables, and each attribute as it was read or the reason why it was not. */
#pragma once

#include <uthash.h>

#include "fields/forwarding.h"
#include "fields/link.h"
#include "mad/target.h"

enum node_kind { NODE_SWITCH, NODE_ADAPTER, NODE_ROUTER, NODE_AGGREGATION };

struct port {
	struct node *node;
	struct port *peer;
	uint64_t guid;			 /* 0 for a port of an adapter that the sweep did not reach */
	struct stored_reading *readings; /* each at its place (fields/place.h), with the index as its modifier */
	struct stored_reading *earlier;	 /* counters, as they were at the read before */
	uint64_t *carried;		 /* of a history's baseline: what each counter gained up to its reading */
	uint32_t index;			 /* below the fabric's port_count, for side tables */
	uint32_t island;		 /* if a part of a file is entered here: its number (source/source.h) */
	uint8_t number;
	uint8_t far_end;     /* enum value_state: what came of asking who is behind the port */
	uint16_t unanswered; /* of an end port: requests of this stage of discovery that are still out */
	uint8_t reserved;    /* so many readings have room side by side, from the first */
	bool is_too_far;     /* no directed route reaches its far end */
	bool is_awaited;     /* its PortInfo is to come through its link (fabric/hearsay.h) */
	bool is_left_out;    /* it lies outside a scope (routes/scope.h): it is not read, and that is no gap */
};

typedef VECTOR(struct port *) port_list;
typedef VECTOR(const struct port *) const_port_list;

struct node {
	uint64_t guid;
	enum node_kind kind;
	uint8_t port_count;
	uint8_t hops;		 /* from where the sweep started */
	bool is_nameless;	 /* its name is its GUID */
	uint32_t index;		 /* in the fabric's nodes */
	const char *name;	 /* from the name map; else the description; else the GUID. Never NULL, never unique. */
	const char *description; /* NULL if it was not read */
	struct port *ports;	 /* from 0, which holds the node's own attributes even on an adapter */
	struct port *entrance;	 /* by which its directed route comes in */
	struct node *twin;	 /* the next node with the same GUID */
	struct forwarding *forwarding;
	UT_hash_handle hh;
};

struct fabric {
	struct arena arena;
	VECTOR(struct node *)
	nodes;		     /* breadth first from the origin, lowest port first, whatever order replies came in */
	struct port *origin; /* the local port, unless the sweep was told to start elsewhere */
	struct route origin_route;
	size_t port_count;
	int64_t started, finished; /* since the epoch */
	bool is_file;
	bool is_sketch;		       /* see fabric/sketch.h */
	const uint8_t *service_levels; /* see struct sweep_options */
	const char *const *damage;     /* the source's: what is wrong in a file */
	size_t damage_count;
	VECTOR(struct port *) islands; /* their nodes follow those that the origin reaches */

	struct node *by_guid;
	struct port **by_lid;
	struct reading_pool pool;
	uint8_t usual_readings; /* of a physical port, if that is known */
};

#define FOR_EACH_NODE(node_, fabric) \
	for (struct node **node_##_at = (fabric)->nodes.items, *node_; \
	     node_##_at < (fabric)->nodes.items + (fabric)->nodes.count && (node_ = *node_##_at); node_##_at++)

/* The physical ports: not port 0. */
#define FOR_EACH_PORT(port_, node) \
	for (struct port *port_ = (node)->ports + 1; port_ <= (node)->ports + (node)->port_count; port_++)

#define ANY_PORT(port_, node, condition) ANY(port_, &((port_array){ (node)->ports + 1, (node)->port_count }), condition)
typedef VECTOR(struct port) port_array;

/* The ports that may have a LID: a switch's port 0, or all those of another node. */
#define FOR_EACH_END_PORT(port_, node) \
	for (struct port *port_ = (node)->ports + !node_is_switch(node); \
	     port_ <= (node)->ports + (node_is_switch(node) ? 0 : (node)->port_count); port_++)

/* Each link once, by the end that is named first. A break leaves only the present node. */
#define FOR_EACH_LINK(port_, fabric) \
	FOR_EACH_NODE(port_##_node, fabric) \
		FOR_EACH_PORT(port_, port_##_node) \
			if (port_leads_link(port_))

struct fabric *fabric_new(void);
void fabric_free(struct fabric *fabric);
DEFINE_AUTO(fabric)

/* After one sweep of a file: copies the masks and the damage that it points to, so that the source may be freed. */
void fabric_detach(struct fabric *fabric);

/* Whether a NodeInfo that was read names a port that its node has. */
bool node_info_is_sane(const struct reading *info, bool came_by_cable);

/* From a NodeInfo that was read. */
struct node *fabric_add_node(struct fabric *fabric, const struct reading *info);

/* Puts the nodes in their order, gives each its shortest route, and indexes the LIDs. */
void fabric_arrange(struct fabric *fabric);

/* These give the first, or NULL. A LID gives an end port. */
struct node *fabric_node_of_guid(const struct fabric *fabric, uint64_t guid);
struct port *fabric_port_of_lid(const struct fabric *fabric, unsigned lid);

/* NULL if there is no such port, or it cannot be told from a twin's. */
struct port *fabric_port_numbered(const struct fabric *fabric, uint64_t node_guid, unsigned number);

struct port *fabric_follow(const struct fabric *fabric,
			   const struct route *route); /* the port it arrives by, or NULL */
struct route island_route(uint32_t island);
struct route port_route(const struct fabric *fabric, const struct port *port);

extern const struct value_name node_kind_names[];
const char *node_kind_name(enum node_kind kind);

static inline bool node_is_switch(const struct node *node)
{
	return node->kind == NODE_SWITCH;
}

/* NULL if there is no node, or it has no such port. */
static inline struct port *node_port(const struct node *node, unsigned number)
{
	return node && number <= node->port_count ? &node->ports[number] : NULL;
}

static inline bool leads_to_switch(const struct port *port)
{
	return port->peer && node_is_switch(port->peer->node);
}

/* The port that holds a port's LID, capabilities and agents: on a switch, port 0. */
static inline struct port *end_port(const struct port *port)
{
	return &port->node->ports[node_is_switch(port->node) ? 0 : port->number];
}

/* The last of the ports that an end port speaks for. */
static inline struct port *last_port_of(const struct port *end)
{
	return &end->node->ports[node_is_switch(end->node) ? end->node->port_count : end->number];
}

/* The planes of one XDR port show as ports of one node, with one GUID and one LID. */
static inline bool are_planes_of_one_port(const struct port *a, const struct port *b)
{
	return a->node == b->node && a->guid == b->guid;
}

/* A switch's end comes before an adapter's; else the one nearer to the origin. */
static inline bool port_leads_link(const struct port *port)
{
	if (!port->peer)
		return false;
	if (node_is_switch(port->node) != node_is_switch(port->peer->node))
		return node_is_switch(port->node);
	return port->node == port->peer->node ? port < port->peer : port->node->index < port->peer->node->index;
}

static inline const struct reading *port_reading(const struct port *port, const struct record *record)
{
	return readings_find(port->readings, record, 0);
}

/* Of the port's subnet management agent and of its performance agent; 0 if they were not read. */
uint64_t port_capabilities(const struct port *port);
uint64_t port_agent_capabilities(const struct port *port);

/* Any field of an attribute at this port; the next is for NodeInfo and SwitchInfo. */
struct value port_value(const struct port *port, const struct field *field);
struct value node_value(const struct node *node, const struct field *field);

struct value port_lid(const struct port *port); /* its end port's */
bool port_is_up(const struct port *port);	/* it has a peer, or is known to have a link */
bool port_is_down(const struct port *port);	/* known to be; a port that was not read is neither */

/* Sets, as in fields/link.h. The width and speed of a port that is not up are unknown, whatever it shows. */
uint64_t port_widths(const struct port *port, enum link_aspect aspect);
uint64_t port_speeds(const struct port *port, enum link_aspect aspect);

static inline unsigned port_lanes(const struct port *port)
{
	return best_of(port_widths(port, LINK_ACTIVE));
}

static inline enum speed port_speed(const struct port *port)
{
	return best_of(port_speeds(port, LINK_ACTIVE));
}
