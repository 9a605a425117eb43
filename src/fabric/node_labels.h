/* What to call a node so that no other is meant: its name, with its GUID if the name is shared or a factory's. */
#pragma once

#include "fabric/fabric.h"

/* AUTO(node_labels) frees a local one. */
struct node_labels {
	struct arena arena;
	struct label_name *names;
};

struct node_labels node_labels_of(const struct fabric *fabric);
void node_labels_cleanup(struct node_labels *labels);

/* These take a node of an earlier sweep too. */
bool label_needs_guid(const struct node_labels *labels, const struct node *node);

/* "leaf01", or "SwitchX - Mellanox Technologies (0x0002c90300a1b2c0)". It lasts as long as the labels. */
const char *node_label(struct node_labels *labels, const struct node *node);
