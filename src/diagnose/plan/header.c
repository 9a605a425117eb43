#include "diagnose/plan/header.h"

#include <ctype.h>

enum side { EITHER_END, FIRST_END, SECOND_END };

struct column {
	size_t place;
	enum column_role role;
	enum side side;
	const char *owner; /* "switch" of both "Switch" and "Switch port"; else "" */
	unsigned rank;	   /* of its word: of two names for the same thing, the plainer one counts */
};

typedef VECTOR(struct column) column_list;

/* Names are compared as their letters and digits alone. Words are parted by spaces. */
static const char *const role_words[] = {
	[COLUMN_NODE] = "node name device nodename devicename hostname systemname system nodedesc equipment",
	[COLUMN_PORT] = ("port nodeport deviceport portnumber portnum portno portname portlabel ibport hcaport "
			 "interface termination"),
	[COLUMN_ADAPTER] = "hca adapter nic hcaname",
	[COLUMN_GUID] = "guid nodeguid",
	[COLUMN_RACK] = "rack rackname rackid cabinet",
	[COLUMN_RATE] = "speed width rate linkspeed linkwidth linkrate speedgbps speedgbs lanes",
	[COLUMN_KIND] = "linktype protocol",
	[COLUMN_STATE] = "state",
};

static const char *const side_words[] = {
	[FIRST_END] = "source src from start local near aend enda aside sidea a 1",
	[SECOND_END] = ("peer connectedto destination dest dst to remote far neighbor neighbour target "
			"bend endb zend endz bside sideb zside sidez end b z 2"),
};

static const char *const owners[] = { "switch", "host", "server", "leaf", "spine", "core" };

#define FOR_EACH_WORD(word, length, words) \
	for (const char *word = (words); ((length) = strcspn(word, " ")); word += (length) + !!word[length])

static bool take_role(const char *name, size_t name_length, struct column *column)
{
	size_t length;

	for (column->role = COLUMN_NODE; column->role < COUNT_OF(role_words); column->role++) {
		column->rank = 0;
		FOR_EACH_WORD(word, length, role_words[column->role]) {
			if (length == name_length && !memcmp(word, name, length))
				return true;
			column->rank++;
		}
	}
	column->role = COLUMN_OTHER;
	return false;
}

/* "Switch port", or "Switch" alone, which is a node. So is "Source" alone. */
static bool take_owner_and_role(const char *name, size_t length, struct column *column)
{
	for (size_t at = 0; at < COUNT_OF(owners) && !*column->owner; at++) {
		size_t size = strlen(owners[at]);

		if (size <= length && !memcmp(name, owners[at], size)) {
			column->owner = owners[at];
			name += size;
			length -= size;
		}
	}
	if (length)
		return take_role(name, length, column);
	column->role = COLUMN_NODE;
	column->rank = *column->owner ? 100 : 200;
	return true;
}

static struct column classify(const char *cell)
{
	char letters[48];
	size_t size = 0, length;

	for (; *cell && size < sizeof(letters); cell++)
		if (isalnum((unsigned char)*cell))
			letters[size++] = (char)tolower((unsigned char)*cell);

	/* UFM starts its header with "#Fields:". */
	size_t start = size > strlen("fields") && !memcmp(letters, "fields", strlen("fields")) ? strlen("fields") : 0;
	const char *name = letters + start;
	struct column column = { .owner = "" };

	size -= start;
	if (size && take_owner_and_role(name, size, &column))
		return column;
	for (enum side side = FIRST_END; side <= SECOND_END; side++) {
		FOR_EACH_WORD(word, length, side_words[side]) {
			if (length > size || (length == size && isdigit((unsigned char)*word)))
				continue;
			column = (struct column){ .side = side, .owner = "" };
			if (!memcmp(name, word, length) && take_owner_and_role(name + length, size - length, &column))
				return column;
			column.owner = "";
			if (!memcmp(name + size - length, word, length) &&
			    take_owner_and_role(name, size - length, &column))
				return column;
		}
	}
	return (struct column){ .owner = "" };
}

enum column_role column_role(const char *name)
{
	return classify(name).role;
}

/* Names say which end a column is of; failing that, it is the nearest, and first to the left. */
static uint64_t distance(const struct column *column, const struct column *anchor)
{
	uint64_t steps = column->place < anchor->place ? anchor->place - column->place
						       : UINT16_MAX + column->place - anchor->place;
	bool is_kin = column->side == anchor->side && column->owner == anchor->owner;
	bool has_kin_names = is_kin && (column->side || *column->owner);

	return (uint64_t)!has_kin_names << 41 | (uint64_t)!is_kin << 40 | (uint64_t)column->rank << 32 | steps;
}

/* The column is used up. */
static size_t take_nearest(column_list *columns, enum column_role role, const struct column *anchor)
{
	struct column *best = NULL;

	FOR_EACH(column, columns) {
		bool is_of_other_end = (column->side == SECOND_END) != (anchor->side == SECOND_END);

		if (column->role == role && !is_of_other_end &&
		    (!best || distance(column, anchor) < distance(best, anchor)))
			best = column;
	}
	if (!best)
		return NO_COLUMN;
	best->role = COLUMN_OTHER;
	return best->place;
}

static bool is_plainer(const struct column *column, const struct column *other)
{
	if (!other || column->side != other->side)
		return !other || column->side > other->side;
	return *other->owner && !*column->owner ? true : column->rank < other->rank;
}

/* In "From, Port, To, Port", each port is of the end that was named last. */
static void inherit_sides(column_list *columns)
{
	enum side side = EITHER_END;

	FOR_EACH(column, columns)
		if (column->side && (column->role == COLUMN_PORT || column->role == COLUMN_ADAPTER))
			return;
	FOR_EACH(column, columns) {
		side = column->role == COLUMN_NODE ? column->side : side;
		column->side = column->side ?: side;
	}
}

/* Each end hangs on its port's column, or on its adapter's where a host has no other. */
static bool find_anchors(const column_list *columns, struct column anchors[2])
{
	const struct column *found[2] = { NULL, NULL };
	bool has_sides = false;

	FOR_EACH(column, columns)
		has_sides |=
			column->side == SECOND_END && (column->role == COLUMN_PORT || column->role == COLUMN_ADAPTER);
	for (enum column_role role = COLUMN_PORT; role <= COLUMN_ADAPTER; role++) {
		FOR_EACH(column, columns) {
			const struct column **end = &found[has_sides ? column->side == SECOND_END : found[0] != NULL];

			if (column->role != role || (*end && (*end)->role != role))
				continue;
			if (*end && !has_sides)
				return false;
			*end = is_plainer(column, *end) ? column : *end;
		}
	}
	if (!found[0] || !found[1])
		return false;

	bool is_turned = !has_sides && found[1]->place < found[0]->place;

	anchors[is_turned] = *found[0];
	anchors[!is_turned] = *found[1];
	return true;
}

/* In "Name, Name, Port, Port", the first port is of the first node, though the second is nearer. */
static void keep_order(const struct column anchors[2], struct end_columns ends[2])
{
	bool are_alike = anchors[0].side == anchors[1].side && anchors[0].owner == anchors[1].owner;

	if (are_alike && ends[1].node < ends[0].node) {
		size_t first = ends[1].node;

		ends[1].node = ends[0].node;
		ends[0].node = first;
	}
}

/* Of ends that no name tells apart, an adapter, a GUID or a rack is that of the node that it stands next to. */
static void add_to_end(const struct column *column, const struct column anchors[2], struct end_columns ends[2])
{
	uint64_t costs[2];

	for (size_t side = 0; side < 2; side++) {
		size_t node = ends[side].node, steps = MAX(node, column->place) - MIN(node, column->place);
		bool is_kin = column->side == anchors[side].side && column->owner == anchors[side].owner;
		bool is_out_of_order = (column->role == COLUMN_RACK) != (column->place < node);
		bool is_of_other_end = (column->side == SECOND_END) != (anchors[side].side == SECOND_END);

		costs[side] = (uint64_t)is_of_other_end << 34 | (uint64_t) !(is_kin && *column->owner) << 33 |
			      (2 * steps + is_out_of_order);
	}

	struct end_columns *end = &ends[costs[1] < costs[0]];
	size_t *place = column->role == COLUMN_RACK   ? &end->rack
			: column->role == COLUMN_GUID ? &end->guid
						      : &end->adapter;

	*place = MIN(*place, column->place);
}

bool header_read(const struct csv_row *row, struct end_columns ends[2])
{
	AUTO(vector) column_list columns = { 0 };
	struct column anchors[2];

	for (size_t place = 0; place < MIN(row->starts.count, UINT16_MAX); place++) {
		struct column column = classify(csv_cell(row, place));

		column.place = place;
		if (column.role)
			PUSH(&columns, column);
	}
	inherit_sides(&columns);
	if (!find_anchors(&columns, anchors))
		return false;
	for (size_t side = 0; side < 2; side++) {
		const struct column *anchor = &anchors[side];
		const char *name = csv_cell(row, anchor->place);

		ends[side] = (struct end_columns){ take_nearest(&columns, COLUMN_NODE, anchor),
						   anchor->role == COLUMN_PORT ? anchor->place : NO_COLUMN,
						   anchor->role == COLUMN_ADAPTER ? anchor->place : NO_COLUMN,
						   NO_COLUMN,
						   NO_COLUMN,
						   strcasestr(name, "hca") && strchr(name, '/') };
		if (ends[side].node == NO_COLUMN)
			return false;
	}
	keep_order(anchors, ends);
	FOR_EACH(column, &columns) {
		bool is_anchor = column->place == anchors[0].place || column->place == anchors[1].place;

		if (!is_anchor && column->role >= COLUMN_ADAPTER && column->role <= COLUMN_RACK)
			add_to_end(column, anchors, ends);
	}
	return true;
}
