#include "render/fabric_table/columns.h"

#include <ctype.h>
#include <strings.h>

#include "fabric/sweep.h"

enum { LONGEST_KEY = 64 };

#define GETTER(name) static struct cell name(UNUSED const struct column *column, const struct port *port)

static struct cell number_cell(uint64_t number)
{
	return (struct cell){ value_of(number) };
}

/* For numbers that are 0 where they are unknown. */
static struct cell number_unless_zero(uint64_t number)
{
	return (struct cell){ { number ? VALUE_READ : VALUE_NOT_ASKED, number } };
}

static struct cell link_cell(const struct port *port, uint64_t number)
{
	enum value_state state = reading_state(port_reading(port, &port_info.record));

	return number || !state_is_gap(state) ? number_unless_zero(number) : (struct cell){ { state } };
}

/* On an adapter, the first port that the sweep came to. */
static const struct port *first_end_port(const struct node *node)
{
	for (unsigned number = 0; number <= node->port_count; number++)
		if (port_reading(&node->ports[number], &port_info.record))
			return end_port(&node->ports[number]);
	return node->ports;
}

GETTER(get_name)
{
	return (struct cell){ value_of(0), port->node->name };
}

GETTER(get_description)
{
	return (struct cell){ { reading_state(port_reading(port->node->ports, &node_description.record)) },
			      port->node->description };
}

GETTER(get_guid)
{
	return number_cell(port->node->guid);
}

GETTER(get_kind)
{
	return number_cell(port->node->kind);
}

GETTER(get_hops)
{
	return number_cell(port->node->hops);
}

GETTER(get_link_count)
{
	unsigned count = 0;

	FOR_EACH_PORT(each, port->node)
		count += port_is_up(each);
	return number_cell(count);
}

GETTER(get_port_guid)
{
	return number_unless_zero((port->number ? port : first_end_port(port->node))->guid);
}

GETTER(get_number)
{
	return number_cell(port->number);
}

GETTER(get_width)
{
	return link_cell(port, port_lanes(port));
}

GETTER(get_speed)
{
	return link_cell(port, port_speed(port));
}

GETTER(get_rate)
{
	return link_cell(port, (uint64_t)(port_lanes(port) * speeds[port_speed(port)].nominal_gbps));
}

GETTER(get_port_field)
{
	if (!port_reading(port, &port_info_extended.record) && record_has(&port_info_extended.record, column->source))
		return (struct cell){ { VALUE_UNSUPPORTED } };
	return (struct cell){ port_value(port, column->source) };
}

GETTER(get_end_port_field)
{
	return (struct cell){ port_value(port->number ? end_port(port) : first_end_port(port->node), column->source) };
}

GETTER(get_node_field)
{
	return (struct cell){ node_value(port->node, column->source) };
}

GETTER(get_counter)
{
	return (struct cell){ port_counter(port, column->counter) };
}

GETTER(get_scaled_counter)
{
	struct value value = port_counter(port, column->counter);

	if (__builtin_mul_overflow(value.number, column->source->scale, &value.number))
		value = (struct value){ VALUE_SATURATED, UINT64_MAX };
	return (struct cell){ value };
}

#define COLUMN(name, kind, getter, text) \
	{ \
		{ .key = (name), .type = FIELD_##kind, .width = 64, .help = (text) }, (getter) \
	}

static const struct column node_columns[] = {
	COLUMN("name", TEXT, get_name, "From the name map, or else the description"),
	COLUMN("description", TEXT, get_description, "What the node calls itself"),
	COLUMN("guid", GUID, get_guid, "GUID of the node"),
	COLUMN("kind", ENUM, get_kind, "switch, adapter, router or aggregation"),
	COLUMN("links", UINT, get_link_count, "Ports of the node that have a link"),
	COLUMN("hops", UINT, get_hops, "Cables between the node and where the sweep started"),
	COLUMN("port_guid", GUID, get_port_guid, "GUID of the port"),
};

static const struct column port_columns[] = {
	COLUMN("port", UINT, get_number, "Number of the port"),
	COLUMN("width", UINT, get_width, "Lanes in use"),
	COLUMN("speed", ENUM, get_speed, "Speed of a lane, from SDR to XDR"),
	COLUMN("rate_gbps", UINT, get_rate, "Rate of the link as it is sold, in whole Gb/s"),
};

static const struct value_name *names_for(struct columns *columns, const struct column *column)
{
	struct value_name *names = arena_allocate(&columns->arena, (SPEED_COUNT + 1) * sizeof(*names));

	for (unsigned kind = 0; column->get == get_kind && kind <= NODE_AGGREGATION; kind++)
		names[kind] = (struct value_name){ kind, node_kind_name(kind) };
	for (unsigned speed = SPEED_SDR; column->get == get_speed && speed < SPEED_COUNT; speed++)
		names[speed - SPEED_SDR] = (struct value_name){ speed, speeds[speed].name };
	return names;
}

/* Of two with one key, the first counts. */
static void add(struct columns *columns, struct column column)
{
	if (column.field.type == FIELD_ENUM && !column.field.names)
		column.field.names = names_for(columns, &column);
	if (!column_named(columns, column.field.key, NULL))
		PUSH(&columns->all, column);
}

static const char *joined(struct columns *columns, const char *first, const char *second)
{
	AUTO(memory) char *text = format_text("%s_%s", first, second);

	return arena_text(&columns->arena, text, strlen(text));
}

static void add_fields(struct columns *columns, const struct record *record, typeof(get_name) *get, unsigned reads)
{
	FOR_EACH_FIELD(field, record)
		if (field->type != FIELD_KEY && field->width <= 64 && strcmp(field->key, "local_port") != 0)
			add(columns, (struct column){ *field, get, field, .reads = reads });
}

/* A switch has these at port 0 only. */
static void add_end_port_fields(struct columns *columns)
{
	static const struct field *const fields[] = { &port_info.lid,
						      &port_info.lmc,
						      &port_info.sm_lid,
						      &port_info.sm_sl,
						      &port_info.gid_prefix,
						      &port_info.capability_mask,
						      &port_info.capability_mask2 };

	for (size_t at = 0; at < COUNT_OF(fields); at++)
		add(columns, (struct column){ *fields[at], get_end_port_field, fields[at] });
}

static void add_counters(struct columns *columns)
{
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		const struct field *field = counter_field(counter);
		struct column column = { *field, get_counter, field, counter, READ_ERRORS | READ_TRAFFIC };

		column.reads = counter_is(counter, ROLES_OF_FEC) ? READ_FEC : column.reads;
		add(columns, column);
		if (!field->scale)
			continue;
		column.field.key = joined(columns, field->key, field->unit);
		column.field.help = "The same, in bytes";
		column.get = get_scaled_counter;
		add(columns, column);
	}
}

static void add_peers(struct columns *columns)
{
	for (size_t at = 0, count = columns->all.count; at < count; at++) {
		struct column column = columns->all.items[at];

		column.field.key = joined(columns, "peer", column.field.key);
		column.of_peer = true;
		PUSH(&columns->all, column);
	}
}

struct columns columns_of(enum fabric_table_kind kind)
{
	struct columns columns = { 0 };

	for (size_t at = 0; at < COUNT_OF(node_columns); at++)
		add(&columns, node_columns[at]);
	add_end_port_fields(&columns);
	if (kind == TABLE_OF_NODES) {
		add_fields(&columns, &node_info.record, get_node_field, 0);
		add_fields(&columns, &switch_info.record, get_node_field, 0);
		return columns;
	}
	for (size_t at = 0; at < COUNT_OF(port_columns); at++)
		add(&columns, port_columns[at]);
	add_counters(&columns);
	add_fields(&columns, &port_info.record, get_port_field, 0);
	add_fields(&columns, &port_info_extended.record, get_port_field, READ_FEC);
	add_fields(&columns, &node_info.record, get_node_field, 0);
	add_peers(&columns);
	return columns;
}

void columns_cleanup(struct columns *columns)
{
	free(columns->all.items);
	arena_cleanup(&columns->arena);
}

/* Letters to add, drop or change. */
static size_t edit_distance(const char *typed, const char *key)
{
	size_t length = strnlen(key, LONGEST_KEY), costs[LONGEST_KEY + 1];

	for (size_t at = 0; at <= length; at++)
		costs[at] = at;
	for (size_t done = 0; typed[done] && done < LONGEST_KEY; done++) {
		size_t diagonal = costs[0]++;

		for (size_t at = 1; at <= length; at++) {
			size_t changed = diagonal + (tolower((unsigned char)typed[done]) != key[at - 1]);

			diagonal = costs[at];
			costs[at] = MIN(changed, MIN(costs[at], costs[at - 1]) + 1);
		}
	}
	return costs[length];
}

/* The old tools' label counts as a spelling, and so does a part of the key. NULL if none is near. */
static const struct column *nearest_column(const struct columns *columns, const char *typed)
{
	const struct column *nearest = NULL;
	size_t near_enough = MAX(strlen(typed) / 3, 2), least = near_enough + 1;

	FOR_EACH(column, &columns->all) {
		size_t distance = edit_distance(typed, column->field.key);

		if (column->field.label && strcasecmp(column->field.label, typed) == 0)
			return column;
		if (strcasestr(column->field.key, typed))
			distance = MIN(distance, near_enough);
		if (distance < least) {
			nearest = column;
			least = distance;
		}
	}
	return nearest;
}

const struct column *column_named(const struct columns *columns, const char *key, struct error *error)
{
	FOR_EACH(column, &columns->all)
		if (strcasecmp(column->field.key, key) == 0)
			return column;

	const struct column *nearest = error && *key ? nearest_column(columns, key) : NULL;

	if (nearest)
		error_set(error, ERROR_USAGE, "there is no column '%.64s': did you mean '%s'?", key,
			  nearest->field.key);
	else if (error)
		error_set(error, ERROR_USAGE, "there is no column '%.64s': --help lists them", key);
	return NULL;
}

struct cell column_cell(const struct column *column, const struct port *port)
{
	if (!column->of_peer)
		return column->get(column, port);
	if (port->peer)
		return column->get(column, port->peer);
	return (struct cell){ { port_is_up(port) ? port->far_end : VALUE_NOT_ASKED } };
}

int cells_compare(struct cell a, struct cell b)
{
	return a.text ? strverscmp(a.text, b.text) : COMPARE(a.value.number, b.value.number);
}
