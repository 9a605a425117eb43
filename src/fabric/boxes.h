/*
 * An XDR switch is a box with one chip for each plane, and a sweep finds each chip as a switch. A cable has a link in
 * each plane: at one port number of all the chips, and at neighbouring ports of an adapter.
 */
#pragma once

#include "fabric/fabric.h"

enum { MOST_PLANES = 8 };

struct box {
	struct node *chips[MOST_PLANES]; /* by plane; NULL where the sweep found none */
	struct node *first;
	unsigned planes, chip_count;
};

/* AUTO(boxes) frees a local one. It points into the fabric. */
struct boxes {
	VECTOR(struct box) list;

	/*
	 * The fabric as its users see it: an outline (fabric/outline.h) with each box as one switch and each cable as
	 * one link, or the fabric itself if it has no box. A port has the index of its first plane, and the readings of
	 * one.
	 */
	const struct fabric *folded;

	struct fabric *outline;
	uint32_t *of_node; /* places in the list, from 1 */
};

struct boxes boxes_of(const struct fabric *fabric);
void boxes_cleanup(struct boxes *boxes);

/* NULL unless the node is a chip of a box. */
const struct box *box_of(const struct boxes *boxes, const struct node *node);

/* The port that stands for all the planes of this one's cable; itself if it has no planes. */
const struct port *first_plane(const struct boxes *boxes, const struct port *port);

/* The first plane of this port that has a link, or NULL. */
const struct port *linked_plane(const struct box *box, unsigned number);

/* Whether it is a chip of a model that is known to have four. */
bool is_chip_of_four(const struct node *node);
