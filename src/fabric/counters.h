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

/* The row that gives its key, role, label, unit, scale and help. */
const struct field *counter_field(enum counter counter);

static inline bool counter_is(enum counter counter, unsigned roles)
{
	return counter_field(counter)->role & roles;
}

/* The other errors count what went wrong elsewhere. */
static inline bool counter_blames_link(enum counter counter)
{
	return counter_is(counter, ROLES_OF_LINK_ERRORS);
}

/* A set of counters has BIT(counter) for each. */
uint64_t counters_with(unsigned roles);

#define FOR_EACH_COUNTER_IN(counter_, set) \
	for (uint64_t counter_##_set = (set), counter_ = 0; counter_ < COUNTER_COUNT; counter_++) \
		if (counter_##_set & BIT(counter_))

/* In the attribute's own steps: data is counted in words of counter_field()->scale bytes. */
struct value port_counter(const struct port *port, enum counter counter);
void port_all_counters(const struct port *port, struct value values[COUNTER_COUNT]); /* much faster than one by one */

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
void port_all_counter_rises(const struct port *port, struct rise rises[COUNTER_COUNT]);
struct rise counter_rise_between(const struct port *before, const struct port *after, enum counter counter);

/* The layout of the FEC counters that the port has now; NULL if it has none. */
const struct record *port_fec_record(const struct port *port);
