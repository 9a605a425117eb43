/* What changed from one sweep of a fabric to another. */
#pragma once

#include "fabric/counters.h"
#include "fabric/properties.h"

/* In the order in which they are shown. */
enum change_kind {
	CHANGE_MANAGER,
	CHANGE_NODE_REMOVED,
	CHANGE_NODE_UNSEEN,
	CHANGE_NODE_ADDED,
	CHANGE_NODE_SEEN,
	CHANGE_NODE_REPLACED,
	CHANGE_LINK_REMOVED,
	CHANGE_LINK_ADDED,
	CHANGE_LINK_MOVED,
	CHANGE_STATE,
	CHANGE_WIDTH,
	CHANGE_SPEED,
	CHANGE_ERRORS,
	CHANGE_LID,
	CHANGE_NAME,
	CHANGE_PROPERTY,
};

/* A number where change_has_numbers(); else text, or NULL for nothing. */
struct change_value {
	const char *text;
	unsigned number;
};

struct change {
	enum change_kind kind;
	const struct port *ports[2];	 /* as they are now, unless they are gone. Port 0 is a whole node. */
	const struct port *old_ports[2]; /* of what was moved, replaced or counted */
	struct change_value old, new;
	const struct property *property; /* of CHANGE_PROPERTY */
	size_t order;
};

/* AUTO(diff) frees a local one. It points into both fabrics. */
struct diff {
	VECTOR(struct change) changes;
	struct arena arena;
	size_t uncompared; /* things that one sweep read and the other could not */
};

/* What a new sweep must read (enum sweep_reads) to be compared with this one; with NULL, to be with any. */
unsigned diff_reads(const struct fabric *old);

struct diff diff_of(const struct fabric *old, const struct fabric *new);
void diff_cleanup(struct diff *diff);

const char *change_name(const struct change *change); /* such as link-removed */
bool change_has_numbers(const struct change *change);

/* What an error counter gained; unknown or 0 for any other counter. */
struct rise error_rise(const struct port *old, const struct port *new, enum counter counter);
