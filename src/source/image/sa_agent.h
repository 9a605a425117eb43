/* The parts of an image's subnet administrator. Each kind of record has a function that offers all that may match. */
#pragma once

#include "fields/place.h"
#include "fields/sa.h"
#include "source/image/agent.h"

struct sa_criterion {
	struct field field; /* at its place in the record */
	const struct field *row;
};

struct sa_table {
	struct image *image;
	const struct record *record;
	const uint8_t *wanted;
	uint64_t component_mask;
	uint32_t modifier;
	bool is_trusted;
	VECTOR(struct sa_criterion) criteria;

	uint8_t bytes[SA_RECORD_ROOM], held[SA_RECORD_ROOM]; /* the record to be offered next */

	struct image_answer *answer;
	size_t count;
	uint8_t all_held[SA_RECORD_ROOM]; /* what every record of the answer holds */
	bool lacks;			  /* the image cannot tell whether some record exists or matches */
};

/* Whether the question filters by this row of its record. */
static inline bool sa_table_asks(const struct sa_table *table, const struct field *field)
{
	return table->component_mask & field_select_mask(field);
}

/* Whether a record with this value could match: saves making those that cannot. */
static inline bool sa_table_allows(const struct sa_table *table, const struct field *field, uint64_t number)
{
	return !sa_table_asks(table, field) || field_get(field, table->wanted) == number;
}

/* Leaves a row to the function that makes the records. */
void sa_table_waive(struct sa_table *table, const struct field *field);

/* Starts a record of zeros. In a file they are unknown until they are put. */
void sa_table_start(struct sa_table *table, bool zeros_are_known);
void sa_table_put(struct sa_table *table, const struct field *field, uint64_t number);
void sa_table_put_gid(struct sa_table *table, const struct field *field, const struct image_port *end);

/* Fills a row with an attribute that the end port's node gives. False if it gives none. */
bool sa_table_put_attribute(struct sa_table *table, const struct field *holder, const struct record *attribute,
			    struct image_port *end, struct place place);

/* Adds the record to the answer if it matches. */
void sa_table_offer(struct sa_table *table);

/* The base LID of a port's end port; 0 if the SA does not know the port. */
unsigned sa_lid_of(struct image_port *port);

/* Whether a LID field allows the end port. Any of the port's LIDs does. */
bool sa_table_allows_port(const struct sa_table *table, const struct field *field, struct image_port *end);

/* These get each end port that the record's first row, a LID, allows. */
typedef void sa_visitor(struct sa_table *table, struct image_port *end);
sa_visitor sa_offer_node, sa_offer_ports, sa_offer_switch, sa_offer_manager, sa_offer_links, sa_offer_guids,
	sa_offer_pkeys, sa_offer_sl_to_vl, sa_offer_vl_arbitration, sa_offer_linear_forwarding,
	sa_offer_multicast_forwarding;

void sa_offer_paths(struct sa_table *table);
void sa_offer_members(struct sa_table *table);
