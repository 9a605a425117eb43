/* Prints records one after the other: as text in a layout, or as JSON. */
#pragma once

#include "compat/saquery/layout.h"
#include "context/context.h"
#include "mad/sa.h"

struct placed_line;

/* AUTO(listing) ends a local one. */
struct listing {
	struct context *context;
	struct out *out;
	struct json json; /* its out is NULL for text */
	const struct layout *layout;
	VECTOR(struct placed_line) lines;
	struct entry entry;
	size_t saturated_ports; /* that text has shown */
};

struct listing listing_begin(struct context *context, const struct record *record, const struct layout *layout);
void listing_cleanup(struct listing *listing);

/* A line that only text has. */
void listing_heading(struct listing *listing, const char *text);

/* The name is that of the record's node, or NULL. */
void listing_add(struct listing *listing, const struct mad_reply *table, size_t index, const char *name);
void listing_add_all(struct listing *listing, const struct mad_reply *table);
