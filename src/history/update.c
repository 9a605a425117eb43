#include "history/update.h"

#include "history/allowance.h"
#include "snapshot/format.h"

struct writer {
	struct state *state;
	struct database *database;
	int64_t sweep;
};

static struct attribute *attribute_of(struct state *state, struct database *database, const struct record *record)
{
	FOR_EACH(attribute, &state->attributes)
		if ((*attribute)->record == record)
			return *attribute;
	return state_add_attribute(
		state, EXECUTE(database, "INSERT INTO attributes (key) VALUES (?)", SQL_TEXT(record->key)), record);
}

static void keep_bits(uint8_t *kept, const uint8_t *bytes, const uint8_t *mask, size_t size)
{
	for (size_t at = 0; at < size; at++)
		kept[at] = mask[at] & (bytes ? bytes[at] : UINT8_MAX);
}

/* This is most of what recording costs, so it goes a word at a time. */
static bool equals_under(const uint8_t *mask, const uint8_t *bytes, const uint8_t *kept, size_t size)
{
	uint64_t difference = 0, words[3];
	size_t at = 0;

	for (; at + sizeof(*words) <= size; at += sizeof(*words)) {
		memcpy(&words[0], mask + at, sizeof(*words));
		memcpy(&words[1], bytes + at, sizeof(*words));
		memcpy(&words[2], kept + at, sizeof(*words));
		difference |= (words[0] & words[1]) ^ words[2];
	}
	for (; at < size; at++)
		difference |= (mask[at] & bytes[at]) ^ kept[at];
	return !difference;
}

static bool has_mask_of(const struct fact *fact, const struct reading *reading)
{
	const uint8_t *kept = fact->attribute->layout.kept;
	size_t size = reading->record->size;

	if (reading->held)
		return equals_under(kept, reading->held, fact->mask->bits, size);
	return memcmp(kept, fact->mask->bits, size) == 0;
}

static bool is_same(const struct fact *fact, const struct reading *reading)
{
	if (!fact || fact->state != reading->state)
		return false;
	if (!reading_ok(reading))
		return fact->status == reading->status;
	return has_mask_of(fact, reading) && equals_under(fact->attribute->layout.kept, reading->bytes,
							  fact->stored.reading.bytes, reading->record->size);
}

static bool has_same_cable(const struct update *update, const struct port *port, const struct known_port *known)
{
	const struct known_port *peer = update_known_port(update, port->peer);

	return known && known->guid == port->guid && known->peer == peer && !peer == !port->peer;
}

static void compare_port(struct update *update, struct state *state, struct database *database, const struct port *port)
{
	const struct known_port *known = update_known_port(update, port);

	update->is_of_counters_only &= has_same_cable(update, port, known);
	for (const struct stored_reading *stored = port->readings; stored; stored = stored->next) {
		const struct reading *reading = &stored->reading;
		bool was_asked = reading_ok(reading) || snapshot_state_word(reading->state);

		if (!was_asked || (known && is_same(fact_of(known, reading->record, reading->modifier), reading)))
			continue;

		const struct layout *layout = &attribute_of(state, database, reading->record)->layout;

		if (!layout->keeps_any)
			continue;
		PUSH(&update->readings, (struct changed_reading){ port, reading });
		update->is_of_counters_only &= layout->counts_errors || reading->record->class == CLASS_PMA;
	}
}

struct update update_of(struct state *state, struct history *history, const struct fabric *fabric)
{
	struct update update = { fabric, allocate(fabric->nodes.count, sizeof(*update.known)) };
	size_t were_there = 0, still_there = 0;

	FOR_EACH(node, &state->nodes)
		were_there += (*node)->is_present;
	FOR_EACH_NODE(node, fabric) {
		update.known[node->index] = state_node(state, known_key_of(fabric, node));
		still_there += update.known[node->index] && update.known[node->index]->is_present;
	}
	update.is_of_counters_only = still_there == were_there && still_there == fabric->nodes.count;
	FOR_EACH_NODE(node, fabric)
		for (unsigned number = 0; number <= node->port_count; number++)
			compare_port(&update, state, history->database, &node->ports[number]);
	return update;
}

static const struct mask *mask_of(const struct writer *writer, const struct fact *fact, const struct reading *reading)
{
	uint8_t bits[LARGEST_RECORD] = { 0 }, packed[2 * LARGEST_RECORD];

	keep_bits(bits, reading->held, fact->attribute->layout.kept, reading->record->size);
	FOR_EACH(mask, &writer->state->masks)
		if (memcmp((*mask)->bits, bits, sizeof(bits)) == 0)
			return *mask;

	size_t size = pack_zeros(packed, bits, sizeof(bits));

	return state_add_mask(writer->state,
			      EXECUTE(writer->database, "INSERT INTO masks (bits) VALUES (?)", SQL_BYTES(packed, size)),
			      bits);
}

static void take_reading(const struct writer *writer, struct fact *fact, const struct reading *reading)
{
	struct reading *last_answer = &fact->stored.reading;
	uint8_t bytes[LARGEST_RECORD] = { 0 };

	fact->sweep = writer->sweep;
	fact->state = reading->state;
	fact->status = reading->status;
	if (state_is_gap(reading->state) && fact->mask)
		return;
	fact->mask = reading_ok(reading) ? mask_of(writer, fact, reading) : NULL;
	last_answer->state = reading->state;
	last_answer->status = reading->status;
	last_answer->held = fact->mask ? fact->mask->bits : NULL;
	/* Also the bits that a dump does not hold: a sweep of it needs what stands in for them. */
	if (fact->mask)
		keep_bits(bytes, reading->bytes, fact->attribute->layout.kept, reading->record->size);
	state_set_bytes(writer->state, fact, bytes);
}

static void store_version(const struct writer *writer, const struct fact *fact, bool is_draft)
{
	const struct reading *answer = &fact->stored.reading;
	uint8_t packed[2 * LARGEST_RECORD];
	size_t size = fact->mask ? pack_zeros(packed, answer->bytes, answer->record->size) : 0;
	const char *sql = is_draft ? "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?)"
				   : "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?)";

	EXECUTE(writer->database, sql, SQL_NUMBER(fact->id), SQL_NUMBER(fact->sweep),
		fact->mask ? SQL_NUMBER(fact->mask->id) : SQL_NULL, SQL_BYTES(packed, size),
		SQL_TEXT(snapshot_state_word(fact->state)), SQL_NUMBER(fact->status));
}

static void store_reading(const struct writer *writer, struct known_port *port, const struct reading *reading)
{
	struct attribute *attribute = attribute_of(writer->state, writer->database, reading->record);
	struct fact *fact = fact_of(port, reading->record, reading->modifier);
	bool is_new = !fact;

	if (is_new) {
		fact = state_add_fact(writer->state, port, attribute, reading->modifier);
		fact->id =
			EXECUTE(writer->database, "INSERT INTO facts (node, port, attribute, item) VALUES (?, ?, ?, ?)",
				SQL_NUMBER(port->node->id), SQL_NUMBER(port->number), SQL_NUMBER(attribute->id),
				SQL_NUMBER(reading->modifier));
	}
	take_reading(writer, fact, reading);
	state_interpret(writer->state, port, fact);
	store_version(writer, fact, attribute->layout.counts_errors && !is_new);
}

static void store_presence(const struct writer *writer, struct known_node *node, uint8_t is_present)
{
	if (node->is_present != is_present)
		store_reading(
			writer, node->ports,
			&(struct reading){ .record = &presence_record, .bytes = &is_present, .state = VALUE_READ });
}

static void store_nodes(const struct writer *writer, struct update *update)
{
	struct state *state = writer->state;

	FOR_EACH_NODE(node, update->fabric) {
		struct known_key key = known_key_of(update->fabric, node);

		if (!update->known[node->index])
			update->known[node->index] = state_add_node(
				state,
				EXECUTE(writer->database,
					"INSERT INTO nodes (guid, twin, type, ports) VALUES (?, ?, ?, ?)",
					SQL_NUMBER(key.guid), SQL_NUMBER(key.twin), SQL_NUMBER(key.type),
					SQL_NUMBER(key.port_count)),
				key);
	}

	AUTO(memory) bool *is_present = allocate(state->nodes.count, sizeof(*is_present));

	FOR_EACH_NODE(node, update->fabric)
		is_present[update->known[node->index]->index] = true;
	FOR_EACH(node, &state->nodes)
		store_presence(writer, *node, is_present[(*node)->index]);
}

static void store_cables(const struct writer *writer, const struct update *update, const struct node *node)
{
	for (const struct port *port = node->ports; port <= node->ports + node->port_count; port++) {
		struct known_port *known = update_known_port(update, port);
		uint8_t bytes[LARGEST_RECORD];

		if (has_same_cable(update, port, known))
			continue;
		cable_encode(bytes, port->guid, update_known_port(update, port->peer));
		store_reading(writer, known,
			      &(struct reading){ .record = &cable_record, .bytes = bytes, .state = VALUE_READ });
	}
}

/* A changed error counter is a draft, which the next change replaces, until the allowance lets it be a version. */
static void settle_drafts(const struct writer *writer)
{
	EXECUTE(writer->database,
		"INSERT INTO versions SELECT * FROM drafts WHERE (SELECT count(*) < ?1 OR max(sweep) <= ?2"
		" FROM versions WHERE fact = drafts.fact AND sweep > ?3)",
		SQL_NUMBER(ALLOWED_AT_ONCE), SQL_NUMBER(writer->sweep - ALLOWANCE_STEP / MILLISECOND),
		SQL_NUMBER(writer->sweep - ALLOWANCE_SPAN / MILLISECOND));
	EXECUTE(writer->database, "DELETE FROM drafts WHERE EXISTS"
				  " (SELECT 1 FROM versions WHERE fact = drafts.fact AND sweep = drafts.sweep)");
}

void update_store(struct update *update, struct state *state, struct history *history, struct moment moment)
{
	const struct writer writer = { state, history->database, moment.id };

	if (!update->is_of_counters_only) {
		store_nodes(&writer, update);
		FOR_EACH_NODE(node, update->fabric)
			store_cables(&writer, update, node);
	}
	FOR_EACH(changed, &update->readings)
		store_reading(&writer, update_known_port(update, changed->port), changed->reading);
	settle_drafts(&writer);
	state->moment = moment;
	state->origin = update_known_port(update, update->fabric->origin);
	EXECUTE(history->database, "INSERT INTO sweeps VALUES (?, ?, ?, ?)", SQL_NUMBER(moment.id),
		SQL_TIME(moment.time), SQL_NUMBER(state->origin->node->id), SQL_NUMBER(state->origin->number));
}

void update_cleanup(struct update *update)
{
	free(update->known);
	free(update->readings.items);
}
