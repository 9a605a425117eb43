/* The ports between which `path` goes: two that are named, or those of two hosts, rail by rail. */
#pragma once

#include "fabric/sweep.h"

struct port_pair {
	struct port *from, *to;
};

/* Zeroed, it is empty. AUTO(path_ends) frees a local one. */
struct path_ends {
	VECTOR(struct port_pair) pairs;
	VECTOR(struct port *) unpaired; /* on rails that the other host lacks */
	bool are_hosts;			/* a name stood for several ports */
};

/* Each text is a host's name, or what fabric_find() takes. */
int path_ends_find(struct path_ends *ends, const struct fabric *fabric, const char *from, const char *to,
		   struct error *error);
void path_ends_cleanup(struct path_ends *ends);

/*
 * A sketch (fabric/sketch.h) in which the routes between those ends are confirmed. Leaves *sketch NULL where only a
 * sweep can tell.
 */
int path_sketch(struct fabric **sketch, struct engine *engine, const struct sweep_options *options, const char *from,
		const char *to, struct error *error);
