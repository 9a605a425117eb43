/* The way that a packet takes, hop by hop. It is followed with directed routes alone. */
#pragma once

#include "fabric/explore.h"

enum trace_end {
	TRACE_ARRIVED,
	TRACE_NO_ROUTE,	  /* at a switch with no entry for the LID */
	TRACE_DEAD_PORT,  /* at a port that is down or not active */
	TRACE_WRONG_PORT, /* at an end port with another LID */
	TRACE_LOOP,	  /* at a switch that it has passed */
	TRACE_TOO_LONG,
	TRACE_NO_BRANCH,    /* a multicast tree does not lead to the destination */
	TRACE_TABLE_UNREAD, /* this and the rest leave open whether packets arrive */
	TRACE_PORT_UNREAD,
	TRACE_SILENT_PEER,
};

struct trace {
	struct port *from;
	unsigned lid;
	unsigned hops;
	struct port *exits[MAX_HOPS + 1]; /* the port by which each hop leaves; its peer is where it comes in */
	struct port *last;		  /* where it ended */
	enum trace_end end;
};

/* Both fail only if the source breaks. Management packets cross links that are up but not active; data does not. */
int trace_data(struct explorer *explorer, struct port *from, unsigned lid, struct trace *trace, struct error *error);
int trace_management(struct explorer *explorer, unsigned lid, struct trace *trace, struct error *error);

/* Along the tree of a multicast LID, to an end port that is known. */
int trace_multicast(struct explorer *explorer, struct port *from, unsigned mlid, const struct port *to,
		    struct trace *trace, struct error *error);

/* Reads the name and the LID of each node on the way. */
int trace_read_names(struct explorer *explorer, const struct trace *trace, struct error *error);

static inline bool trace_is_undecided(const struct trace *trace)
{
	return trace->end >= TRACE_TABLE_UNREAD;
}

/* Why a trace whose names were read did not arrive: "leaf01 has no route to LID 7". The names are not yet escaped. */
void trace_explain(struct out *text, const struct trace *trace);

/* Fails with that explanation unless it arrived. */
int trace_require_arrival(struct explorer *explorer, const struct trace *trace, struct error *error);

/* The directed route to a LID, for fabrics that do not carry LID-routed SMPs (XDR). */
int route_to_lid(struct engine *engine, unsigned lid, struct route *route, struct error *error);
