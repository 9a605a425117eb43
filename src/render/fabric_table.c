#include "render/fabric_table.h"

#include "fabric/counters.h"
#include "fabric/sweep.h"
#include "render/findings.h"

static struct value field_of_port(const struct port *port, const struct field *field)
{
	bool is_lacking =
		record_has(&port_info_extended.record, field) && !port_reading(port, &port_info_extended.record);

	return is_lacking ? (struct value){ VALUE_UNSUPPORTED } : port_value(port, field);
}

static struct value scaled(struct value value, unsigned scale)
{
	if (__builtin_mul_overflow(value.number, scale, &value.number))
		value = (struct value){ VALUE_SATURATED, UINT64_MAX };
	return value;
}

GETTER(get_port_field, (struct cell){ field_of_port(port, property->source) })
GETTER(get_end_port_field, (struct cell){ port_value(addressed_port(port), property->source) })
GETTER(get_node_field, (struct cell){ node_value(port->node, property->source) })
GETTER(get_counter, (struct cell){ port_counter(port, property->index) })
GETTER(get_scaled_counter, (struct cell){ scaled(port_counter(port, property->index), property->field.scale) })

/* Of two with one key, the first counts. */
static void add(struct fabric_table *table, struct property column)
{
	if (!column_named(&table->selection.columns, column.field.key, NULL))
		PUSH(&table->columns, column);
	table->selection.columns = (struct properties){ table->columns.items, table->columns.count };
}

static void add_fields(struct fabric_table *table, const struct record *record, typeof(get_counter) *get,
		       unsigned reads)
{
	FOR_EACH_FIELD(field, record)
		if (field->type != FIELD_KEY && field->width <= 64 && strcmp(field->key, "local_port") != 0)
			add(table, (struct property){ *field, get, .source = field, .reads = reads });
}

/* A switch has these at port 0 only. */
static void add_end_port_fields(struct fabric_table *table)
{
	static const struct field *const fields[] = {
		&port_info.lid,
		&port_info.lmc,
		&port_info.sm_lid,
		&port_info.sm_sl,
		&port_info.gid_prefix,
		&port_info.capability_mask,
		&port_info.capability_mask2,
	};

	for (size_t at = 0; at < COUNT_OF(fields); at++)
		add(table, (struct property){ *fields[at], get_end_port_field, .source = fields[at] });
}

static void add_counters(struct fabric_table *table)
{
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		const struct field *field = counter_field(counter);
		struct property column = { *field, get_counter, .index = counter, .reads = READ_ERRORS | READ_TRAFFIC };

		column.reads = counter_is(counter, ROLES_OF_FEC) ? READ_FEC : column.reads;
		add(table, column);
		if (!field->scale)
			continue;
		column.field.key = arena_format(&table->arena, "%s_%s", field->key, field->unit);
		column.field.help = "The same, in bytes";
		column.get = get_scaled_counter;
		add(table, column);
	}
}

static void add_peers(struct fabric_table *table)
{
	for (size_t at = 0, count = table->columns.count; at < count; at++) {
		struct property column = table->columns.items[at];

		column.field.key = arena_format(&table->arena, "peer_%s", column.field.key);
		column.of_peer = true;
		add(table, column);
	}
}

static int compare_places(const void *row, const void *other)
{
	const struct node *a = ((const struct port *)row)->node, *b = ((const struct port *)other)->node;

	if (a == b)
		return COMPARE(row, other);
	return strverscmp(a->name, b->name) ?: COMPARE(a->guid, b->guid) ?: COMPARE(a->index, b->index);
}

struct fabric_table fabric_table_of(enum fabric_table_kind kind)
{
	struct fabric_table table = { kind, { .break_tie = compare_places } };

	FOR_EACH(property, &node_properties)
		add(&table, *property);
	add_end_port_fields(&table);
	if (kind == TABLE_OF_NODES) {
		add_fields(&table, &node_info.record, get_node_field, 0);
		add_fields(&table, &switch_info.record, get_node_field, 0);
		return table;
	}
	FOR_EACH(property, &port_properties)
		add(&table, *property);
	add_counters(&table);
	add_fields(&table, &port_info.record, get_port_field, 0);
	add_fields(&table, &port_info_extended.record, get_port_field, READ_FEC);
	add_fields(&table, &node_info.record, get_node_field, 0);
	add_peers(&table);
	return table;
}

void fabric_table_cleanup(struct fabric_table *table)
{
	selection_cleanup(&table->selection);
	free(table->columns.items);
	arena_cleanup(&table->arena);
}

/* Not to have a value, as a port that is down has no speed, is no reason to speak up. */
static void note_undecided(struct fabric_table *table, unsigned states)
{
	for (enum value_state state = VALUE_FAILED; state > VALUE_READ; state--) {
		if (states & BIT(state) && state != VALUE_UNSUPPORTED) {
			table->why_undecided = state;
			table->undecided++;
			return;
		}
	}
}

/* Sorted by light, a link must show its weak end, whichever that is. */
static bool is_better_turned(const struct selection *selection, const struct port *port)
{
	const struct sort_key *key = selection->order.items;

	if (!key || !key->column->notation)
		return false;

	struct cell near = column_cell(key->column, port), far = column_cell(key->column, port->peer);

	return cells_in_order(key, &far, &near) < 0;
}

static void consider(struct fabric_table *table, const struct port *port)
{
	bool is_link = table->kind == TABLE_OF_LINKS;
	unsigned states = 0;

	if (port->is_left_out)
		return;
	if (is_link && is_better_turned(&table->selection, port))
		port = port->peer;

	enum truth near = selection_test(&table->selection, port, &states), far = TRUTH_NO;

	if (near != TRUTH_YES && is_link)
		far = selection_test(&table->selection, port->peer, &states);
	if (near == TRUTH_YES || far == TRUTH_YES)
		PUSH(&table->selection.rows, near == TRUTH_YES ? port : port->peer);
	else if (near == TRUTH_UNKNOWN || far == TRUTH_UNKNOWN)
		note_undecided(table, states);
}

void fabric_table_choose_rows(struct fabric_table *table, const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric) {
		if (table->kind == TABLE_OF_NODES) {
			consider(table, node->ports);
			continue;
		}
		/* An adapter answers only for the ports by which it was reached. */
		FOR_EACH_PORT(port, node)
			if (table->kind == TABLE_OF_LINKS ? port_leads_link(port) : port->readings != NULL)
				consider(table, port);
	}
	selection_sort(&table->selection);
}

void fabric_table_print_json(struct out *out, const struct fabric_table *table, bool is_complete)
{
	static const char *const keys[] = {
		[TABLE_OF_NODES] = "nodes", [TABLE_OF_LINKS] = "links", [TABLE_OF_PORTS] = "ports"
	};
	struct json json = json_begin_document(out);

	json_put_bool(&json, "complete", is_complete);
	json_begin_array(&json, keys[table->kind]);
	FOR_EACH(row, &table->selection.rows) {
		const struct port *port = *row;

		json_begin_object(&json, NULL);
		if (table->kind == TABLE_OF_LINKS) {
			json_begin_array(&json, "ports");
			json_put_fabric_port(&json, NULL, port);
			json_put_fabric_port(&json, NULL, port->peer);
			json_end_array(&json);
		}
		selection_put_cells(&json, &table->selection, port);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_document(&json);
}
