#include "fabric/counter_reader.h"

#include "fabric/ask.h"
#include "fabric/counters.h"

static bool is_wanted(const struct counter_reader *reader, const struct port *port)
{
	if (!(reader->reads & (READ_ERRORS | READ_TRAFFIC | READ_FEC)))
		return false;
	if (!node_is_switch(port->node))
		return port->number && port_reading(port, &port_info.record);
	if (!port->number)
		return reader->reads & READ_IDLE_PORTS && node_value(port->node, &switch_info.enhanced_port0).number;
	return reader->reads & READ_IDLE_PORTS || !port_is_down(port);
}

static void ask_counters(const struct counter_reader *reader, struct port *port)
{
	uint64_t capabilities = port_agent_capabilities(port);
	bool errors = reader->reads & READ_ERRORS, traffic = reader->reads & READ_TRAFFIC;
	bool wide_traffic = capabilities & PMA_HAS_EXTENDED;
	bool wide_errors = wide_traffic && capabilities & PMA_HAS_EXTENDED_ERRORS;
	const struct record *fec = reader->reads & READ_FEC ? port_fec_record(port) : NULL;

	if ((errors && !wide_errors) || (traffic && !wide_traffic))
		port_ask(reader->fabric, reader->engine, port, &port_counters.record, 0, false);
	if ((errors && wide_errors) || (traffic && wide_traffic))
		port_ask(reader->fabric, reader->engine, port, &port_counters_extended.record, 0, false);
	if (fec)
		port_ask(reader->fabric, reader->engine, port, fec, 0, true);
}

static void agent_answered(void *owner, void *subject, const struct mad_reply *reply)
{
	struct counter_reader *reader = owner;
	struct port *end = subject;
	struct port *last = node_is_switch(end->node) ? end + end->node->port_count : end;

	port_store(reader->fabric, end, &reply->reading);
	for (struct port *port = end; port <= last; port++) {
		if (port->awaits_agent)
			ask_counters(reader, port);
		port->awaits_agent = false;
	}
}

void counter_reader_add(struct counter_reader *reader, struct port *port)
{
	struct port *end = end_port(port);

	if (!is_wanted(reader, port))
		return;
	if (reading_state(port_reading(end, &class_port_info.record)) != VALUE_NOT_ASKED) {
		ask_counters(reader, port);
		return;
	}
	port->awaits_agent = true;
	if (!end->agent_asked) {
		struct mad_request request = port_request(reader->fabric, end, &class_port_info.record, 0);

		end->agent_asked = true;
		request.done = agent_answered;
		request.owner = reader;
		engine_submit(reader->engine, &request);
	}
}

static bool is_counter_reading(const struct reading *reading)
{
	return reading->record->class == CLASS_PMA && reading->record != &class_port_info.record &&
	       reading->state != VALUE_NOT_IN_FILE;
}

static void disown_counters(struct port *end)
{
	struct port *last = node_is_switch(end->node) ? end + end->node->port_count : end;

	for (struct port *port = end; port <= last; port++)
		for (struct stored_reading *stored = port->readings; stored; stored = stored->next)
			if (is_counter_reading(&stored->reading))
				stored->reading = (struct reading){ .record = stored->reading.record,
								    .state = VALUE_FAILED,
								    .status = STATUS_SHARED_LID };
}

/* Either of two ports with one LID may have answered for both. */
void counter_reader_finish(struct counter_reader *reader)
{
	FOR_EACH_NODE(node, reader->fabric) {
		for (unsigned number = 0; number <= (node_is_switch(node) ? 0 : node->port_count); number++) {
			struct port *end = &node->ports[number];
			struct port *first = fabric_port_of_lid(reader->fabric, port_lid(end).number);

			if (first && first != end) {
				disown_counters(first);
				disown_counters(end);
			}
		}
	}
}

/* An agent that did not answer before is asked again, unless the engine remembers that it is silent. */
static void forget_failed_agent(struct port *port)
{
	struct reading *class_info = readings_find(port->readings, &class_port_info.record, 0);

	if (class_info && state_is_gap(class_info->state)) {
		class_info->state = VALUE_NOT_ASKED;
		port->agent_asked = false;
	}
}

int fabric_read_counters(struct fabric *fabric, struct engine *engine, unsigned reads, struct error *error)
{
	struct counter_reader reader = { fabric, engine, reads };

	FOR_EACH_NODE(node, fabric) {
		for (unsigned number = 0; number <= node->port_count; number++) {
			forget_failed_agent(&node->ports[number]);
			counter_reader_add(&reader, &node->ports[number]);
		}
	}
	if (engine_run(engine, error))
		return -1;
	counter_reader_finish(&reader);
	fabric->finished = engine_now(engine);
	return 0;
}
