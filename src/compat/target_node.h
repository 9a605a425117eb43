/* The one node that smpquery, perfquery, sminfo or ibportstate asks, and the SMP attributes that it gave. */
#pragma once

#include "access/address.h"
#include "fields/smp.h"
#include "render/fields.h"

/* AUTO(target_node) frees a local one, and its readings with it. */
struct target_node {
	struct context *context;
	struct engine *engine;
	struct mad_target address; /* as the user gave it */
	struct mad_target way;	   /* for SMPs: the address, or a directed route if that found no answer */
	bool way_is_settled;
	struct stored_reading *readings;
	struct arena arena;
};

int target_node_open(struct target_node *node, struct context *context, const struct mad_target *address,
		     struct error *error);
void target_node_cleanup(struct target_node *node);

/* Queues a request, so that it travels together with the next target_node_get(). */
void target_node_ask(struct target_node *node, const struct record *record, uint32_t modifier);

/* The attribute, asked for unless it already was; NULL with an error if it was not read. */
const struct reading *target_node_get(struct target_node *node, const struct record *record, uint32_t modifier,
				      struct error *error);

/* Writes an attribute of a node that has answered, and gives the reply; NULL with an error. */
const struct reading *target_node_set(struct target_node *node, const struct record *record, uint32_t modifier,
				      const uint8_t *bytes, struct error *error);

/* NodeInfo; NULL with an error also if the node lacks the port. */
const struct reading *target_node_with_port(struct target_node *node, uint8_t port, struct error *error);

static inline bool node_info_is_switch(const struct reading *info)
{
	return field_get(&node_info.node_type, info->bytes) == NODE_TYPE_SWITCH;
}

/* Those of the port, or on a switch of port 0. A file that does not hold them has ALL_CAPABILITIES. */
int target_node_capabilities(struct target_node *node, uint8_t port, uint64_t *capabilities, struct error *error);

/* "DR path slid 65535; dlid 65535; 0,1", as the old tools spell a directed route. */
void out_dr_path(struct out *out, unsigned source_lid, unsigned destination_lid, const struct route *route);

enum { NO_PORT = -1 };

/* "# TITLE: Lid 4 port 1", as the old tools spell an address, with no newline. The port may be NO_PORT. */
void target_node_heading(const struct target_node *node, const char *title, int port);

/* Opens a document with "lid" and "route", each null if the address has none, and "port" unless it is NO_PORT. */
struct json target_node_begin_json(const struct target_node *node, int port);

/* Such a document, whole, with one record. */
void target_node_document(const struct target_node *node, int port, const struct field_view *view);

/* Names on stderr the counters that are at their maximum. */
void target_node_warn_saturated(const struct target_node *node, int port, const struct field_view *view);
