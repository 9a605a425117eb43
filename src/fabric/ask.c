#include "fabric/ask.h"

#include "fields/place.h"

/* 0 if there is none to use. LID-routed packets cross only active links. */
static uint16_t usable_lid(const struct fabric *fabric, const struct port *port)
{
	struct value lid = port_lid(port), local_state = port_value(end_port(fabric->origin), &port_info.state);

	if (!fabric->origin_route.hops && value_known(local_state) && local_state.number != PORT_ACTIVE)
		return 0;
	return lid_is_unicast(lid.number) ? lid.number : 0;
}

static bool is_in_scope(const struct port *port, const struct record *record)
{
	if (record->scope == OF_END_PORT)
		return node_is_switch(port->node) == !port->number;
	return (record->scope == OF_NODE) == !port->number;
}

bool port_is_due(const struct port *port, const struct record *record, unsigned reads)
{
	if (!(record->when & reads) || !is_in_scope(port, record))
		return false;

	unsigned met =
		(node_is_switch(port->node) ? ONLY_SWITCHES : ONLY_ADAPTERS) | (port_is_down(port) ? 0 : ONLY_LINKS);

	return !(record->only & ~met) && (!record->needs || record->needs & port_capabilities(port));
}

struct mad_request port_request(const struct fabric *fabric, struct port *port, const struct record *record,
				uint32_t index)
{
	struct mad_request request = { .record = record, .subject = port };

	if (record->class != CLASS_SMP) {
		request.modifier = index;
		request.target.lid = usable_lid(fabric, port);
		request.target.sl = fabric->service_levels ? fabric->service_levels[request.target.lid] : 0;
		request.port = record == &class_port_info.record ? 0 : port->number;
	} else {
		request.target = (struct mad_target){ .directed = true, .route = port_route(fabric, port) };
		request.modifier =
			place_modifier(record, node_is_switch(port->node), (struct place){ port->number, index });
	}
	return request;
}

/* Each look at a port walks its readings. Side by side they cost one miss of the cache, and not one each. */
static struct stored_reading *room_for_next(struct fabric *fabric, struct port *port)
{
	size_t count = 0;

	if (!port->readings && port->number && fabric->usual_readings) {
		port->reserved = fabric->usual_readings;
		return arena_allocate(&fabric->arena, port->reserved * sizeof(*port->readings));
	}
	for (const struct stored_reading *stored = port->readings; stored; stored = stored->next)
		count++;
	return count < port->reserved ? port->readings + count : NULL;
}

void port_store(struct fabric *fabric, struct port *port, const struct reading *reading)
{
	const struct record *record = reading->record;
	struct reading placed = *reading;

	if (record->class == CLASS_SMP) {
		placed.modifier =
			place_of_modifier(record, node_is_switch(port->node), port->number, reading->modifier).index;
	} else {
		const struct reading *before = port_reading(port, record);

		if (before && record != &class_port_info.record)
			readings_share(&port->earlier, &fabric->arena, &fabric->pool, before);
		/* A snapshot keeps this gap; a dump, which has no port states, has no counters to miss. */
		if (reading->status == STATUS_NO_LID &&
		    port_value(end_port(port), &port_info.state).state == VALUE_NOT_IN_FILE)
			placed = (struct reading){ .record = record, .state = VALUE_NOT_IN_FILE };
	}
	readings_share_in(room_for_next(fabric, port), &port->readings, &fabric->arena, &fabric->pool, &placed);
}

void port_store_reply(void *fabric, void *port, const struct mad_reply *reply)
{
	port_store(fabric, port, &reply->reading);
}

void port_ask(struct fabric *fabric, struct engine *engine, struct port *port, const struct record *record,
	      uint32_t index, bool optional)
{
	struct mad_request request = port_request(fabric, port, record, index);

	request.optional = optional;
	request.done = port_store_reply;
	request.owner = fabric;
	engine_submit(engine, &request);
}

static void keep_if_answered(void *fabric, void *port, const struct mad_reply *reply)
{
	if (!state_is_gap(reply->reading.state))
		port_store(fabric, port, &reply->reading);
}

void port_try_asking(struct fabric *fabric, struct engine *engine, struct port *port, const struct record *record)
{
	struct mad_request request = port_request(fabric, port, record, 0);

	request.optional = true;
	request.done = keep_if_answered;
	request.owner = fabric;
	engine_submit(engine, &request);
}
