/* An image: nodes, cables and their attributes, for a source to answer from. All its memory is in its arena. */
#pragma once

#include "fields/forwarding.h"
#include "source/source.h"

/* Stands in every PMA record that has a field with this key, and sticks at that field's maximum. */
struct image_counter {
	struct image_counter *next;
	const char *key;
	uint64_t start;
	double per_second;
	int64_t since; /* from the image's start */
};

struct image_port {
	struct image_node *node;
	struct image_port *peer;
	uint64_t guid;
	uint8_t number;
	bool is_reached;		 /* see image_find_islands() */
	int32_t counters_later_us;	 /* than their readings say: see snapshot/like_ports.h */
	struct stored_reading *readings; /* each at its place (fields/place.h), with the index as its modifier */
	struct image_counter *counters;
	const uint8_t
		*levels; /* from a snapshot: for each LID, one more than the service level; 0 if there is no path */
	size_t level_count;
};

/* How a node misbehaves. */
struct image_faults {
	bool silent;	       /* it neither answers nor passes a directed route on */
	bool pma_silent;       /* its performance agent does not answer */
	bool vendor_silent;    /* it drops vendor MADs */
	unsigned busy_replies; /* this many more GMPs get BUSY */
	uint32_t redirect_qp;  /* GMPs sent to any other QP are redirected here */
	uint8_t path_sl;       /* the SA gives this service level for the paths to it */
	uint64_t m_key;	       /* SMPs without it are dropped */
	uint64_t vs_key;       /* and vendor MADs without this */
};

struct image_node {
	enum node_type type;
	uint8_t port_count;
	uint32_t index;		  /* in the image's nodes */
	struct image_port *ports; /* from 0, which holds the node's own attributes even on an adapter */
	struct forwarding *forwarding;
	struct image_faults faults;
};

/* How the way between nodes misbehaves. */
struct image_network {
	double loss;			/* the share of all MADs that is dropped */
	int64_t delay, jitter, service; /* the round trip, up to so much more, and a node's time for one request */
	uint64_t seed;
	bool no_lid_routed_smps; /* as on XDR */
};

struct image {
	struct arena arena;
	VECTOR(struct image_node *) nodes;
	struct image_port *local; /* where the asker is attached */
	struct image_network network;
	int64_t start_time;	     /* since the epoch */
	bool is_file;		     /* what it lacks is "not in the file"; otherwise it is zero or unsupported */
	VECTOR(const char *) damage; /* see struct source */
	const char *passed_over;     /* the first attribute in the file that this version does not know */
	VECTOR(struct image_port *) islands; /* where each is entered */

	struct image_port **by_lid;	     /* see image_port_of_lid() */
	VECTOR(struct image_node *) by_guid; /* see image_switch_of_guid() */
};

struct image *image_new(void);
void image_free(struct image *image);
DEFINE_AUTO(image)

/* A node with no attributes. source/image/builder.h makes believable ones. */
struct image_node *image_add_node(struct image *image, enum node_type type, uint8_t port_count);
void image_join(struct image_port *port, struct image_port *peer);

/* The port that holds a port's LID, capabilities and agents: on a switch, port 0. */
static inline struct image_port *image_end_port(struct image_port *port)
{
	return port->node->type == NODE_TYPE_SWITCH ? &port->node->ports[0] : port;
}

/* The bytes of an attribute, to change; it is added, zeroed, if the port lacks it. */
uint8_t *image_bytes(struct image *image, struct image_port *port, const struct record *record, uint32_t index);

/* One field of an SMP attribute, ClassPortInfo or a PMA attribute. A field that the port lacks reads as 0. */
void image_put(struct image *image, struct image_port *port, const struct field *field, uint64_t number);
uint64_t image_get(const struct image_port *port, const struct field *field);

/* Makes an attribute time out, or be unsupported. */
void image_put_state(struct image *image, struct image_port *port, const struct record *record, uint32_t index,
		     enum value_state state);

void image_count(struct image *image, struct image_port *port, const char *key, uint64_t start, double per_second);

/* The end port that answers to a LID, or NULL. The index is made at first use, and again after image_put(). */
struct image_port *image_port_of_lid(struct image *image, unsigned lid);

/* Its port 0; NULL unless just one node has the GUID. The index is made at first use. */
struct image_port *image_switch_of_guid(struct image *image, uint64_t guid);

/* Finds the parts of a file that no directed route from the local port reaches. */
void image_find_islands(struct image *image);

/*
 * A source that answers from the image, which it now owns. Its clock is virtual: waiting costs no real time. If it
 * is to keep up, it also never falls behind the real one.
 */
struct source *image_source(struct image *image, bool keep_up);
