/* A fabric while its dump is read: lines name nodes before, after or without their records. */
#pragma once

#include <uthash.h>

#include "base/file.h"
#include "fields/link.h"
#include "source/image/image.h"

struct link_facts {
	struct value speed_code, vl_capacity; /* from ibnetdiscover -f */
	uint8_t lanes, speed;		      /* 0 if unknown */

	/* From iblinkinfo, and else 0. The last two are what both ends have enabled, where that is more. */
	uint8_t state, physical_state, better_lanes, better_speed;
	bool is_without_peer; /* it is down, or its far end was silent */
};

struct draft_port {
	struct draft_node *peer;
	uint8_t peer_number;
	unsigned own_line, peer_line; /* where each end tells of the cable; 0 if it does not */
	uint64_t guid;
	struct value lid, lmc;
	struct link_facts link;
};

struct draft_identity {
	struct value vendor_id, device_id, system_guid;
};

struct draft_node {
	UT_hash_handle hh;
	uint64_t guid;
	bool guid_is_of_port; /* ibnetdiscover -p gives no other for an adapter */
	enum node_type type;
	unsigned first_line, record_line;
	struct draft_identity identity;
	struct value port_count, enhanced_port0;
	const char *name;	  /* in the file's text */
	struct draft_port *ports; /* from 0 */
	unsigned top_port;
	struct image_node *made;
};

/* AUTO(draft) frees a local one. */
struct draft {
	struct file *file;
	struct image *image;
	struct draft_node *nodes;
	size_t port_total;
	uint64_t origin_guid, origin_port_guid;
	unsigned origin_line; /* where the header names it */
};

/* One end of a cable, as a line tells of it. */
struct draft_end {
	enum node_type type;
	uint64_t node_guid, port_guid;
	unsigned number;
	struct value lid, lmc;
	const char *name;
};

void draft_damage(struct draft *draft, unsigned line, const char *format, ...) PRINTF(3, 4);

/* The node, which is added if it is new. NULL, with the damage noted, if it is known as another kind of node. */
struct draft_node *draft_node(struct draft *draft, enum node_type type, uint64_t guid);

/* It lasts until a higher port of that node is asked for. */
struct draft_port *draft_port(struct draft *draft, struct draft_node *node, unsigned number);

/* What a port's own line says. */
void draft_cable(struct draft *draft, const struct draft_end *near, const struct draft_end *far,
		 const struct link_facts *link);

/* Notes what the lines left open, and hands the image over. */
struct image *draft_finish(struct draft *draft);

void draft_cleanup(struct draft *draft);
