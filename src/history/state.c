#include "history/state.h"

#include "snapshot/format.h"

enum { MOST_PORTS = 1 << 22 };

static const struct field presence_field = { "present", BITS(0, 8) };
static const struct field cable_fields[] = {
	{ "guid", BITS(0, 64) },
	{ "peer", BITS(64, 32) },
	{ "peer_port", BITS(96, 8) },
};

const struct record presence_record = { .key = "presence", .size = 1, .count = 1, .fields = &presence_field };
const struct record cable_record = { .key = "cable", .size = 13, .count = 3, .fields = cable_fields };

/* The item of a vector that is in the order of its ids; NULL if there is none. */
#define WITH_ID(vector, wanted) \
	({ \
		size_t low = 0, high = (vector)->count; \
		for (int64_t id = (wanted); low < high && (vector)->items[(low + high) / 2]->id != id;) \
			if ((vector)->items[(low + high) / 2]->id < id) \
				low = (low + high) / 2 + 1; \
			else \
				high = (low + high) / 2; \
		low < high ? (vector)->items[(low + high) / 2] : NULL; \
	})

struct known_key known_key_of(const struct fabric *fabric, const struct node *node)
{
	struct known_key key = { node->guid, 0, node_value(node, &node_info.node_type).number, node->port_count };

	for (const struct node *twin = fabric_node_of_guid(fabric, node->guid); twin; twin = twin->twin)
		key.twin += twin->index < node->index;
	return key;
}

struct known_node *state_node(const struct state *state, struct known_key key)
{
	struct known_node *node;

	HASH_FIND(hh, state->by_key, &key, sizeof(key), node);
	return node;
}

struct fact *fact_of(const struct known_port *port, const struct record *record, uint32_t item)
{
	return (struct fact *)readings_find(port->facts, record, item);
}

struct known_node *state_add_node(struct state *state, int64_t id, struct known_key key)
{
	struct known_node *node = arena_allocate(&state->arena, sizeof(*node));

	*node = (struct known_node){ .key = key, .id = id, .index = state->nodes.count };
	node->ports = arena_allocate(&state->arena, (key.port_count + 1) * sizeof(*node->ports));
	for (unsigned number = 0; number <= key.port_count; number++)
		node->ports[number] = (struct known_port){ .node = node, .number = number };
	PUSH(&state->nodes, node);
	HASH_ADD(hh, state->by_key, key, sizeof(key), node);
	if (!key.twin)
		HASH_ADD(by_guid, state->by_guid, key.guid, sizeof(key.guid), node);
	return node;
}

struct attribute *state_add_attribute(struct state *state, int64_t id, const struct record *record)
{
	struct attribute *attribute = arena_allocate(&state->arena, sizeof(*attribute));

	attribute->id = id;
	attribute->record = record;
	if (record)
		layout_of(record, &attribute->layout);
	PUSH(&state->attributes, attribute);
	return attribute;
}

const struct mask *state_add_mask(struct state *state, int64_t id, const uint8_t *bits)
{
	struct mask *mask = arena_allocate(&state->arena, sizeof(*mask));

	mask->id = id;
	memcpy(mask->bits, bits, sizeof(mask->bits));
	PUSH(&state->masks, mask);
	return mask;
}

struct fact *state_add_fact(struct state *state, struct known_port *port, struct attribute *attribute, uint32_t item)
{
	struct fact *fact = arena_allocate(&state->fact_arena, sizeof(*fact));

	fact->stored.reading = (struct reading){ .record = attribute->record, .modifier = item };
	fact->stored.next = port->facts;
	fact->attribute = attribute;
	port->facts = &fact->stored;
	return fact;
}

/* Most ports of a switch are alike, so a new fact shares the bytes of the one before it until either changes. */
void state_set_bytes(struct state *state, struct fact *fact, const uint8_t *bytes)
{
	struct reading *own = &fact->stored.reading;
	struct reading *like = fact->attribute->latest ? &fact->attribute->latest->stored.reading : NULL;
	size_t size = own->record->size;

	if (!own->bytes)
		fact->attribute->latest = fact;
	if (!own->bytes && like && memcmp(like->bytes, bytes, size) == 0) {
		own->bytes = like->bytes;
		like->owns_bytes = false;
		return;
	}
	if (!own->bytes || !own->owns_bytes)
		own->bytes = arena_allocate(&state->fact_arena, size);
	memcpy((uint8_t *)own->bytes, bytes, size);
	own->owns_bytes = true;
}

static struct known_port *port_with_id(const struct state *state, int64_t node_id, int64_t number)
{
	struct known_node *node = WITH_ID(&state->nodes, node_id);

	return node && number >= 0 && number <= node->key.port_count ? &node->ports[number] : NULL;
}

void cable_encode(uint8_t *bytes, uint64_t guid, const struct known_port *peer)
{
	field_put(&cable_fields[0], bytes, guid);
	field_put(&cable_fields[1], bytes, peer ? peer->node->id : 0);
	field_put(&cable_fields[2], bytes, peer ? peer->number : 0);
}

void state_interpret(const struct state *state, struct known_port *port, const struct fact *fact)
{
	const struct reading *reading = &fact->stored.reading;

	if (reading->record == &presence_record) {
		port->node->is_present = field_get(&presence_field, reading->bytes);
	} else if (reading->record == &cable_record) {
		port->guid = field_get(&cable_fields[0], reading->bytes);
		port->peer = port_with_id(state, field_get(&cable_fields[1], reading->bytes),
					  field_get(&cable_fields[2], reading->bytes));
	}
}

bool known_port_has_link(const struct known_port *port)
{
	const struct known_port *peer = port->peer;

	return peer && peer != port && peer->peer == port && port->number && peer->number && port->node->is_present &&
	       peer->node->is_present;
}

/* The local node does not count: it may have been plugged into another fabric. */
bool state_is_of(const struct state *state, const struct fabric *fabric)
{
	size_t known = 0, still_there = 0, were_there = 0;

	FOR_EACH_NODE(node, fabric) {
		const struct known_node *same = state_node(state, known_key_of(fabric, node));
		bool counts = same && (node != fabric->origin->node || fabric->nodes.count == 1);

		known += counts;
		still_there += counts && same->is_present;
	}
	FOR_EACH(node, &state->nodes)
		were_there += (*node)->is_present;

	bool knows_only_the_local_node = state->nodes.count == 1;

	if (knows_only_the_local_node)
		return fabric_node_of_guid(fabric, state->nodes.items[0]->key.guid);
	return !state->nodes.count || (known && 2 * known >= fabric->nodes.count - 1) ||
	       (still_there && 2 * still_there >= were_there - 1);
}

static const struct record *record_named(const char *key)
{
	if (strcmp(key, presence_record.key) == 0)
		return &presence_record;
	return strcmp(key, cable_record.key) == 0 ? &cable_record : record_with_key(key);
}

/* Gives a bit for the id of each attribute that is passed over, so far as there are bits. */
static uint64_t load_attributes(struct state *state, struct database *database, unsigned parts)
{
	struct rows rows = QUERY(database, "SELECT id, key FROM attributes ORDER BY id");
	uint64_t unwanted = 0;

	while (rows_next(&rows)) {
		const struct record *record = record_named(row_text(&rows, 1) ?: "");
		bool is_wanted = record && (!record->when || record->when & parts);
		int64_t id = row_number(&rows, 0);

		state_add_attribute(state, id, is_wanted ? record : NULL);
		if (!is_wanted && id >= 0 && id < 63)
			unwanted |= BIT(id);
	}
	return unwanted;
}

static void load_masks(struct state *state, struct database *database)
{
	struct rows rows = QUERY(database, "SELECT id, bits FROM masks ORDER BY id");

	while (rows_next(&rows)) {
		uint8_t bits[LARGEST_RECORD] = { 0 };
		size_t size;
		const uint8_t *packed = row_bytes(&rows, 1, &size);

		unpack_zeros(bits, sizeof(bits), packed, size);
		state_add_mask(state, row_number(&rows, 0), bits);
	}
}

static void load_nodes(struct state *state, struct database *database)
{
	struct rows rows = QUERY(database, "SELECT id, guid, twin, type, ports FROM nodes ORDER BY id");

	for (size_t port_total = 0; rows_next(&rows);) {
		struct known_key key = { row_number(&rows, 1), row_number(&rows, 2), row_number(&rows, 3),
					 row_number(&rows, 4) };

		port_total += key.port_count + 1;
		if (key.port_count >= ALL_PORTS || port_total > MOST_PORTS ||
		    (!key.port_count && key.type != NODE_TYPE_SWITCH))
			database_damaged(database, "a node's count of ports");
		else
			state_add_node(state, row_number(&rows, 0), key);
	}
}

/* From the columns sweep, mask, bytes, failure and status. */
static void take_version(struct state *state, struct known_port *port, struct fact *fact, const struct rows *rows)
{
	struct reading *reading = &fact->stored.reading;
	const char *failure = row_text(rows, 3);
	uint8_t bytes[LARGEST_RECORD];
	size_t size;
	const uint8_t *packed = row_bytes(rows, 2, &size);

	fact->sweep = row_number(rows, 0);
	fact->mask = WITH_ID(&state->masks, row_number(rows, 1));
	fact->status = row_number(rows, 4);
	fact->state = failure ? VALUE_FAILED : VALUE_READ;
	for (enum value_state other = 0; failure && other <= VALUE_FAILED; other++)
		if (strcmp(snapshot_state_word(other) ?: "", failure) == 0)
			fact->state = other;
	if (!failure && !fact->mask)
		database_damaged(rows->database, "a reading has no mask");
	reading->state = fact->mask ? VALUE_READ : fact->state;
	reading->status = fact->mask ? 0 : fact->status;
	reading->held = fact->mask ? fact->mask->bits : NULL;
	unpack_zeros(memset(bytes, 0, reading->record->size), reading->record->size, packed, size);
	state_set_bytes(state, fact, bytes);
	state_interpret(state, port, fact);
}

/* After a version's columns come those of its fact. A later row of one fact overrides an earlier one. */
static void load_facts(struct state *state, struct rows rows)
{
	while (rows_next(&rows)) {
		struct known_port *port = port_with_id(state, row_number(&rows, 6), row_number(&rows, 7));
		struct attribute *attribute = WITH_ID(&state->attributes, row_number(&rows, 8));
		uint32_t item = row_number(&rows, 9);

		if (!port || !attribute) {
			database_damaged(rows.database, "a fact is of no known port or attribute");
		} else if (attribute->record) {
			struct fact *fact =
				fact_of(port, attribute->record, item) ?: state_add_fact(state, port, attribute, item);

			fact->id = row_number(&rows, 5);
			take_version(state, port, fact, &rows);
		}
	}
}

#define VERSION_COLUMNS "sweep, mask, bytes, failure, status"
#define FACT_COLUMNS "id, node, port, attribute, item"

void state_load(struct state *state, struct history *history, struct moment moment, unsigned parts)
{
	struct database *database = history->database;

	state_cleanup(state);
	state->moment = moment;

	uint64_t unwanted = load_attributes(state, database, parts);

	load_masks(state, database);
	load_nodes(state, database);
	load_facts(state,
		   QUERY(database,
			 "SELECT " VERSION_COLUMNS ", " FACT_COLUMNS " FROM facts CROSS JOIN versions"
			 " ON fact = id AND sweep = (SELECT max(sweep) FROM versions WHERE fact = id AND sweep <= ?)"
			 " WHERE NOT ? >> attribute & 1",
			 SQL_NUMBER(moment.id), SQL_NUMBER(unwanted)));
	load_facts(state, QUERY(database,
				"SELECT " VERSION_COLUMNS ", " FACT_COLUMNS
				" FROM drafts CROSS JOIN facts ON fact = id WHERE sweep <= ?",
				SQL_NUMBER(moment.id)));

	AUTO(rows)
	struct rows rows = QUERY(database, "SELECT node, port FROM sweeps WHERE id = ?", SQL_NUMBER(moment.id));

	state->origin = rows_next(&rows) ? port_with_id(state, row_number(&rows, 0), row_number(&rows, 1)) : NULL;
	if (moment.id && !(state->origin && state->origin->node->is_present))
		database_damaged(database, "a sweep has no local port");
}

void state_roll_back(struct state *state, struct history *history, struct known_port *port, struct fact *fact,
		     int64_t sweep)
{
	AUTO(rows)
	struct rows rows = QUERY(history->database,
				 "SELECT " VERSION_COLUMNS
				 " FROM versions WHERE fact = ? AND sweep <= ? ORDER BY sweep DESC LIMIT 1",
				 SQL_NUMBER(fact->id), SQL_NUMBER(sweep));

	if (rows_next(&rows))
		take_version(state, port, fact, &rows);
}

void state_forget_facts(struct state *state)
{
	FOR_EACH(node, &state->nodes)
		for (unsigned number = 0; number <= (*node)->key.port_count; number++)
			(*node)->ports[number].facts = NULL;
	FOR_EACH(attribute, &state->attributes)
		(*attribute)->latest = NULL;
	arena_cleanup(&state->fact_arena);
}

void state_cleanup(struct state *state)
{
	HASH_CLEAR(hh, state->by_key);
	HASH_CLEAR(by_guid, state->by_guid);
	free(state->nodes.items);
	free(state->attributes.items);
	free(state->masks.items);
	arena_cleanup(&state->arena);
	arena_cleanup(&state->fact_arena);
	*state = (struct state){ 0 };
}
