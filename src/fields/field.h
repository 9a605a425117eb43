/* A field is described once, in a row; everything else about it is derived from that row. */
#pragma once

#include "base/bits.h"
#include "base/value.h"
#include "fields/reads.h"

enum field_type {
	FIELD_UINT,
	FIELD_HEX, /* its names, if any, are those of its bits */
	FIELD_BOOL,
	FIELD_COUNTER, /* sticks at its maximum */
	FIELD_ENUM,    /* one of its names */
	FIELD_FLAGS,   /* a mask of its names */
	FIELD_GUID,
	FIELD_KEY, /* a secret: hidden unless asked for, and never saved */
	FIELD_GID, /* this and the next two are wider than a number: see field_bytes() */
	FIELD_TEXT,
	FIELD_BYTES,
};

/* How the old tools print an ENUM. */
enum old_style {
	OLD_PLAIN,     /* its name, or ?(9) */
	OLD_QUERIED,   /* its name, or ?(9)? */
	OLD_UNDEFINED, /* its name, or undefined (9) */
	OLD_NUMBER,    /* 9 */
};

/* What a port's counter tells. Each is a bit, so that roles can be joined. */
enum counter_role {
	ROLE_DAMAGE = 1 << 0,	   /* the link damaged something, or fell */
	ROLE_UNCORRECTED = 1 << 1, /* the same, as FEC saw it */
	ROLE_THRESHOLD = 1 << 2,   /* such errors passed a limit of the port */
	ROLE_DROP = 1 << 3,	   /* a packet was lost for a cause elsewhere */
	ROLE_AGENT_DROP = 1 << 4,  /* a management agent was busy */
	ROLE_CORRECTED = 1 << 5,
	ROLE_WAIT = 1 << 6,
	ROLE_TRAFFIC = 1 << 7,

	ROLES_OF_LINK_ERRORS = ROLE_DAMAGE | ROLE_UNCORRECTED | ROLE_THRESHOLD,
	ROLES_OF_ERRORS = ROLES_OF_LINK_ERRORS | ROLE_DROP | ROLE_AGENT_DROP,
	ROLES_OF_FEC = ROLE_UNCORRECTED | ROLE_CORRECTED,
};

/* A list ends with a NULL name. */
struct value_name {
	uint64_t value;
	const char *name;
};

struct field {
	const char *key;	/* in JSON, columns and filters */
	uint16_t offset, width; /* in bits, from the first on the wire */
	uint8_t type;		/* enum field_type */
	uint8_t scale;		/* units in one step of the number, if not 1 */
	uint8_t select;		/* SELECT(): the bit that picks it in a CounterSelect or an SA component mask */
	uint8_t old_style;	/* enum old_style */
	uint8_t role;		/* enum counter_role */
	uint8_t rank;		/* an error's place in a finding, gravest first */
	uint8_t stride;		/* if it is the first of a series: the bytes from one to the next */
	bool drifts;		/* it moves by itself, like a temperature: a change is no event */
	uint32_t standard;	/* if not 0, bit n is clear where the old tools call the value n an IBA extension */
	uint64_t needs;		/* valid only with one of these capabilities (fields/capabilities.h) */
	const char *label;	/* the old tools' */
	const char *metric;	/* a counter's name in Prometheus, as infiniband_exporter has it; else the key serves */
	const char *noun;	/* for one such error, in a finding */
	const char *unit;
	const struct value_name *names;
	const struct value_name *old_names; /* the old tools' words for values that have no name */
	const char *help;
};

enum record_scope {
	OF_NODE,
	OF_END_PORT,	/* of the port that is asked: a switch's port 0, or an adapter's port */
	OF_PORT,	/* of the port that the request names */
	OF_SWITCH_PORT, /* like OF_PORT on a switch, and like OF_END_PORT elsewhere */
	OF_PORT_PAIR,	/* the same, and a switch's index is a port too */
};

enum record_limit { ONLY_SWITCHES = 1, ONLY_ADAPTERS = 2, ONLY_LINKS = 4 };

/* An attribute or a record: its rows, and how it is asked for. */
struct record {
	const char *key;    /* in JSON */
	const char *name;   /* the specification's */
	const char *source; /* where its layout is described */
	const struct field *fields;
	uint16_t count;
	uint16_t size; /* in bytes */

	uint8_t class; /* enum mad_class */
	uint16_t id;
	uint8_t scope;				/* enum record_scope */
	uint8_t port_at, index_at, index_width; /* in an SMP's modifier, from its lowest bit */

	/* Records that share an ID, as registers do, differ in these. Their index is in the request's data. */
	uint32_t modifier, selection;
	const struct field *selector, *index;
	const struct field *indexes; /* of another record: a bit for each index that there is */

	/* A sweep reads it if it is asked for one of these parts, wherever the rest allows. */
	unsigned when;	/* enum sweep_reads */
	unsigned only;	/* enum record_limit */
	uint64_t needs; /* one of these capabilities of the port */
};

#define BITS(first, count) .offset = (first), .width = (count)
#define SELECT(bit) .select = ((bit) + 1)
#define INDEX(lowest, count) .index_at = (lowest), .index_width = (count)
/* Sections of the InfiniBand Architecture Specification, volume 1, are as OpenSM's ib_types.h cites them. */
#define IBA(section) .source = "IBA " section
#define FROM_LIBIBMAD .source = "rdma-core's libibmad"
#define FROM_OPENSM .source = "OpenSM's ib_types.h"
#define ERROR_NOUN(rank_, noun_) .rank = (rank_), .noun = (noun_)
#define NAMES(...) .names = ((const struct value_name[]){ __VA_ARGS__, { 0, NULL } })
#define OLD_NAMES(...) .old_names = ((const struct value_name[]){ __VA_ARGS__, { 0, NULL } })

#define FOR_EACH_FIELD(field_, record) \
	for (const struct field *field_ = (record)->fields; field_ < (record)->fields + (record)->count; field_++)

/* The bare number, for bytes that are known to be there. A reading (fields/reading.h) says whether they are. */
static inline uint64_t field_get(const struct field *field, const uint8_t *bytes)
{
	return bits_get(bytes, field->offset, field->width);
}

static inline void field_put(const struct field *field, uint8_t *bytes, uint64_t number)
{
	bits_put(bytes, field->offset, field->width, number);
}

static inline const uint8_t *field_bytes(const struct field *field, const uint8_t *bytes)
{
	return bytes + field->offset / 8;
}

static inline uint64_t field_maximum(const struct field *field)
{
	return bits_maximum(field->width);
}

/* 0 if the row has no SELECT(). */
static inline uint64_t field_select_mask(const struct field *field)
{
	return field->select ? BIT(field->select - 1) : 0;
}

static inline bool record_has(const struct record *record, const struct field *field)
{
	return (uintptr_t)field - (uintptr_t)record->fields < record->count * sizeof(*field);
}

/* The rows of a table's block (fields/smp/tables.def) describe its first entry; the others follow without gaps. */
static inline unsigned table_entry_bits(const struct record *table)
{
	return table->fields[table->count - 1].offset + table->fields[table->count - 1].width;
}

static inline unsigned table_entries(const struct record *table)
{
	return table->size * 8 / table_entry_bits(table);
}

static inline uint64_t table_get(const struct record *table, const struct field *field, const uint8_t *bytes,
				 unsigned entry)
{
	return bits_get(bytes, field->offset + entry * table_entry_bits(table), field->width);
}

/* Each of these gives NULL if there is none. */
const struct field *record_field(const struct record *record, const char *key);
const struct record *record_with_id(const struct record *const *records, uint16_t id);
const char *value_name(const struct value_name *names, uint64_t value);
