/* A property is something that can be told of a node, a port or a row of `top`. A cell is its value at one of them. */
#pragma once

#include <math.h>
#include <string.h>

#include "fabric/fabric.h"

struct cell {
	struct value value; /* of text and of a real, only the state */
	const char *text;   /* text_in() gives this or the copy */
	double real;
	char copy[39]; /* of text that is decoded anew each time */
	bool is_none;  /* it is unsupported as there is known to be none, such as the module of an empty cage */
};

/* How a real is written for people. A number that may be negative is a real too. */
enum notation { NOT_REAL, REAL_PLAIN, REAL_TENTHS, REAL_RATIO, REAL_GBPS, REAL_SHARE, REAL_RATE, REAL_BYTES };

struct property {
	struct field field; /* its key, type, names, unit and help */
	struct cell (*get)(const struct property *property, const void *row);
	enum notation notation;
	unsigned reads; /* enum sweep_reads */

	/* Each is a column, and can be filtered and sorted on. These show it in more places. */
	const char *heading; /* in the details of the report and of `top` */
	const char *change;  /* what `diff` calls a change of it; not for a real */
	const char *metric;  /* a gauge, after infiniband_switch_ or infiniband_hca_ */
	const char *label;   /* of text: its label on that gauge. The rows that follow may add theirs. */

	/* Of a column only. */
	const char *header, *alias; /* the first is else the key in capitals */
	unsigned rank;		    /* a narrow screen drops the highest first */
	const struct field *source; /* this and the next are for the getter */
	unsigned index;
	bool of_peer;
};

static inline bool property_is_text(const struct property *property)
{
	return property->field.type == FIELD_TEXT;
}

static inline struct cell number_cell(uint64_t number)
{
	return (struct cell){ value_of(number) };
}

/* NULL and NAN are unknown. */
static inline struct cell text_cell(const char *text)
{
	return (struct cell){ { text ? VALUE_READ : VALUE_NOT_ASKED }, text };
}

static inline struct cell real_cell(double real)
{
	return isnan(real) ? (struct cell){ 0 } : (struct cell){ value_of(0), .real = real };
}

/* NULL if it has none. */
struct measurement;
struct cell measured_cell(struct measurement measurement);

static inline const char *text_in(const struct cell *cell)
{
	return *cell->copy ? cell->copy : cell->text;
}

/* For known cells. Text is in natural order: leaf9 comes before leaf10. */
static inline int cells_compare(const struct cell *a, const struct cell *b)
{
	if (text_in(a))
		return strverscmp(text_in(a), text_in(b));
	return COMPARE(a->value.number, b->value.number) ?: COMPARE(a->real, b->real);
}

struct properties {
	const struct property *items;
	size_t count;
};

/* The registry. The row of each is a port; a node's may be any of its ports. */
extern const struct properties node_properties, port_properties;

/* Port 0 stands for its node. */
static inline const struct properties *properties_of(const struct port *port)
{
	return port->number ? &port_properties : &node_properties;
}

/* Defines a getter whose row is a port. */
#define GETTER(name, ...) \
	static struct cell name(UNUSED const struct property *property, const void *row) \
	{ \
		const struct port *port = row; \
		return __VA_ARGS__; \
	}

/* Where a port's LID and GUID are. For an adapter as a whole, that is the first port that the sweep came to. */
const struct port *addressed_port(const struct port *port);
