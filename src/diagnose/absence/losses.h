/*
 * What one sweep had and a later one lacks, grouped by cause. What was moved or replaced is no loss, nor is what may
 * be behind a node that is silent. With the sweeps given the other way round, it groups what has come.
 */
#pragma once

#include "diagnose/diff/pairing.h"
#include "fabric/hosts.h"

enum loss_kind {
	LOSS_SWITCH,  /* one, the chips of one box, or those that together cut off others */
	LOSS_HOST,    /* all its adapters; or one adapter whose name tells of no host */
	LOSS_ADAPTER, /* of a host that still has others, or a router; or most of those on one leaf */
	LOSS_LINK,    /* between nodes that are still there: one, those of one module, or most of one switch's */
};

/* All of it is in the old fabric. */
struct loss {
	enum loss_kind kind;
	node_list nodes;  /* what failed. For links, none, or the switch that lost most of its own. */
	node_list behind; /* what went with a switch: adapters, aggregation nodes, and switches that only it reached */
	const_port_list links; /* those that had an end which is still there, each by that end */
};

/* AUTO(losses) frees a local one. It points into both fabrics. */
struct losses {
	VECTOR(struct loss) list;
	size_t unseen; /* nodes of which the new sweep cannot tell */
	struct pairing pairing;
	struct hosts old_hosts;

	uint32_t *of_node, *of_port; /* places in the list, from 1 */
};

struct losses losses_between(const struct fabric *old, const struct fabric *new);
void losses_cleanup(struct losses *losses);

/* The loss that takes in a node of the old fabric, or the link at one of its ports; else NULL. */
const struct loss *loss_of_node(const struct losses *losses, const struct node *old);
const struct loss *loss_of_link(const struct losses *losses, const struct port *old);
