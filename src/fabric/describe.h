/* Reads what there is to know of each node and port that discovery finds. For the sweeps alone. */
#pragma once

#include "fabric/counter_reader.h"
#include "fabric/physical/reader.h"

struct describer {
	struct counter_reader counters; /* with the fabric and the engine */
	const struct sweep_options *options;
	void (*port_described)(struct describer *describer,
			       struct port *port); /* its PortInfo is in, or will not come */
	struct physical_reader physical;
	bool (*will_come)(struct describer *describer, const struct port *port); /* optional: see is_awaited */
};

/* The node itself and, of a switch, every port. */
void describe_node(struct describer *describer, struct node *node);

/* A node that has its name and its cables: those of its ports that are not left out. */
void describe_known_node(struct describer *describer, struct node *node);

/* Whether only the vendor's PortInfo can tell its speed. */
bool port_may_be_fdr10(const struct fabric *fabric, const struct sweep_options *options, const struct port *port);

/* A port of an adapter or a router, which answers only for the port by which it is asked. */
void describe_port(struct describer *describer, struct port *port);

/* For a port that is awaited: its PortInfo, or NULL if that has to be asked for after all. */
void describe_awaited_port(struct describer *describer, struct port *port, const struct mad_reply *reply);

/* Once its description is in, or will not come. */
void node_take_name(struct fabric *fabric, struct node *node, const struct name_map *names);
