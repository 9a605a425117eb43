/* A port's counters by what they mean, each from the widest attribute that the port has. */
#pragma once

#include "fabric/fabric.h"
#include "fields/pma.h"

enum counter {
#define COUNTER(name, ...) COUNTER_##name,
#include "fabric/counters.def"
#undef COUNTER
	COUNTER_COUNT
};

/* The row that gives its key, label, unit, scale and help. */
const struct field *counter_field(enum counter counter);

/* The other errors count what went wrong elsewhere. */
bool counter_blames_link(enum counter counter);

/* In the attribute's own steps: data is counted in words of counter_field()->scale bytes. */
struct value port_counter(const struct port *port, enum counter counter);

/*
 * What a counter gained from one reading to the next. If it fell it was cleared, and has gained at least what it now
 * shows. It is saturated if the later value is: the true gain may be larger.
 */
struct rise {
	struct value gain;
	int64_t interval;
	bool was_cleared;
};

struct rise port_counter_rise(const struct port *port, enum counter counter); /* over the port's last two reads */
struct rise counter_rise_between(const struct port *before, const struct port *after, enum counter counter);

/* The layout of the FEC counters that the port has now; NULL if it has none. */
const struct record *port_fec_record(const struct port *port);
