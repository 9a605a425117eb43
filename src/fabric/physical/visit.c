#include "fabric/physical/visit.h"

#include "fabric/ask.h"
#include "fabric/physical/registers.h"

/* Each costs seconds. After so many in a row we stop asking for that register, or for any. */
enum { MOST_LOST_OF_ONE = 2, MOST_LOST_OF_ANY = 3 };

/* No chip's local numbers go further than this beyond twice its ports. */
enum { SPARE_LOCAL_NUMBERS = 20, NO_INDEX = -1 };

static void go_on(struct visit *visit);

struct mad_request visit_request(struct visit *visit, struct port *port, const struct record *record, uint32_t index)
{
	struct mad_request request = port_request(visit->fabric, visit->end, record, index);

	request.optional = true;
	request.owner = visit;
	request.subject = port;
	return request;
}

static uint8_t *lost_of(struct visit *visit, const struct record *record)
{
	unsigned at = 0;

	while (vendor_records[at] != record)
		at++;
	return &visit->lost[at];
}

static bool has_given_up(struct visit *visit, const struct record *record)
{
	bool is_model_mute = !visit->kin->has_answered && visit->kin->mute_nodes >= SCOUTS;

	return is_model_mute || *lost_of(visit, record) >= MOST_LOST_OF_ONE || visit->lost_any >= MOST_LOST_OF_ANY;
}

/* A module answers over a slow bus. */
static bool is_brief(const struct visit *visit, const struct record *record)
{
	return visit->is_hurried && !visit->has_answered && record != &module_info.record;
}

static void count_loss(struct visit *visit, const struct reading *reading)
{
	bool is_lost = reading->state == VALUE_TIMED_OUT || reading->status & STATUS_BUSY;
	uint8_t *lost = lost_of(visit, reading->record);

	/* A file knows what came of each request. */
	if (visit->fabric->is_file)
		return;
	*lost = is_lost ? *lost + 1 : 0;
	visit->lost_any = is_lost ? visit->lost_any + 1 : 0;
	if (reading->state != VALUE_TIMED_OUT)
		visit->has_answered = visit->kin->has_answered = true;
	if (is_brief(visit, reading->record))
		visit->lost_any = MOST_LOST_OF_ANY;
	visit->kin->mute_nodes += !visit->has_answered && visit->lost_any == MOST_LOST_OF_ANY;
}

/* A port has one reading of a register, whatever local number it was last asked by. */
static void store(struct visit *visit, struct port *port, const struct reading *reading)
{
	struct reading *before = readings_find_field(port->readings, reading->record->fields);

	if (before && reading->record->scope == OF_PORT)
		before->modifier = reading->modifier;
	readings_store(&port->readings, &visit->fabric->arena, reading);
}

static void store_unasked(struct visit *visit, struct port *port, const struct record *record, uint32_t index)
{
	store(visit, port,
	      &(struct reading){ record, .modifier = index, .state = VALUE_TIMED_OUT, .status = STATUS_LIKE_OTHERS });
}

static void register_answered(void *visit, void *port, const struct mad_reply *reply)
{
	count_loss(visit, &reply->reading);
	store(visit, port, &reply->reading);
	go_on(visit);
}

static unsigned likeliest_local_number(const struct port *port)
{
	return MIN(2 * port->number - 1, ALL_PORTS);
}

/* A failure is kept at the port that was likeliest to have that number, until its true number is found. */
static void map_answered(void *owner, UNUSED void *subject, const struct mad_reply *reply)
{
	struct visit *visit = owner;
	struct node *node = visit->end->node;
	const struct reading *map = &reply->reading;
	unsigned number = reading_ok(map) ? field_get(&port_map.port, map->bytes) : (map->modifier + 1) / 2;
	struct port *port = number && number <= node->port_count ? &node->ports[number] : NULL;

	count_loss(visit, map);
	if (port && !port_local_number(port) &&
	    (reading_ok(map) || (isset(visit->ports, number) && map->modifier == likeliest_local_number(port))))
		store(visit, port, map);
	go_on(visit);
}

/* A switch with an odd count of ports keeps the last for its aggregation node, which may be switched off. */
static bool may_be_internal(const struct port *port)
{
	return !port->peer && port->number == port->node->port_count && port->number % 2;
}

/* 0 if none is left to try. */
static unsigned next_local_number(const struct visit *visit, const struct port *port)
{
	unsigned last = MIN(2 * port->node->port_count + SPARE_LOCAL_NUMBERS, ALL_PORTS);

	if (isclr(visit->tried, likeliest_local_number(port)))
		return likeliest_local_number(port);
	for (unsigned number = 1; number <= last && !may_be_internal(port); number++)
		if (isclr(visit->tried, number))
			return number;
	return 0;
}

static void ask(struct visit *visit, struct port *port, const struct record *record, uint32_t index)
{
	struct mad_request request = visit_request(visit, port, record, index);

	request.is_brief = is_brief(visit, record);
	request.done = record == &port_map.record ? map_answered : register_answered;
	engine_submit(visit->engine, &request);
}

/* This and the next say whether a request is on its way. */
static bool seek_local_number(struct visit *visit, struct port *port)
{
	unsigned number = next_local_number(visit, port);

	if (has_given_up(visit, &port_map.record)) {
		store_unasked(visit, port, &port_map.record, likeliest_local_number(port));
		return false;
	}
	if (!number) {
		if (!readings_find_field(port->readings, &port_map.port))
			store(visit, port, &(struct reading){ &port_map.record, .state = VALUE_UNSUPPORTED });
		return false;
	}
	setbit(visit->tried, number);
	ask(visit, port, &port_map.record, number);
	return true;
}

static int next_index(const struct port *port, const struct record *record, unsigned first)
{
	if (record->indexes) {
		uint64_t left = port_value(port, record->indexes).number >> first;

		return left ? (int)first + __builtin_ctzll(left) : NO_INDEX;
	}

	unsigned only = record->scope == OF_PORT ? port_local_number(port) : 0;

	return first <= only ? (int)only : NO_INDEX;
}

static bool read_more(struct visit *visit, struct port *port, const struct record *record)
{
	if (record->scope == OF_PORT && !port_local_number(port))
		return seek_local_number(visit, port);
	for (int index; (index = next_index(port, record, visit->index)) != NO_INDEX;) {
		visit->index = index + 1;
		if (!has_given_up(visit, record)) {
			ask(visit, port, record, index);
			return true;
		}
		store_unasked(visit, port, record, index);
	}
	return false;
}

/* Some registers would add nothing to what is known by then. */
static bool is_needed(const struct port *port, const struct record *record)
{
	if (record == &panel_map.record)
		return !node_has_known_panel(port->node);
	if (record == &lane_map.record) {
		struct value type = port_value(port, &module_info.cable_type);

		return value_known(type) && type.number != CABLE_UNPLUGGED;
	}
	if (record == &phy_counters.record)
		return !value_is(port_value(port, &link_down_info.reason), 0) ||
		       port_value(port, &link_down_info.remote_reason).number;
	return true;
}

static bool read_port(struct visit *visit, struct port *port)
{
	for (const struct record *record; (record = vendor_records[visit->record]); visit->record++, visit->index = 0)
		if (port_is_due(port, record, visit->reads) && is_needed(port, record) &&
		    read_more(visit, port, record))
			return true;
	return false;
}

static void go_on(struct visit *visit)
{
	struct node *node = visit->end->node;

	for (; visit->port <= node->port_count; visit->port++, visit->record = 0) {
		struct port *port = &node->ports[visit->port];

		if (isset(visit->ports, visit->port) && !port_is_internal(port) && read_port(visit, port))
			return;
	}
	visit->done(visit);
}

void visit_start(struct visit *visit)
{
	if (node_has_registers(visit->end->node))
		go_on(visit);
	else
		visit->done(visit);
}
