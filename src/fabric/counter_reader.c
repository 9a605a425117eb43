#include "fabric/counter_reader.h"

#include "fabric/ask.h"
#include "fabric/counters.h"

static bool is_wanted(const struct counter_reader *reader, const struct port *port)
{
	if (port->is_left_out)
		return false;
	if (!port->number)
		return reader->reads & READ_IDLE_PORTS && node_value(port->node, &switch_info.enhanced_port0).number;
	return !port_is_down(port) || (reader->reads & READ_IDLE_PORTS && node_is_switch(port->node));
}

static void count_down(struct counter_reader *reader, struct port *end)
{
	if (!--end->unanswered && reader->all_read)
		reader->all_read(reader, end);
}

static void counters_answered(void *owner, void *port, const struct mad_reply *reply)
{
	struct counter_reader *reader = owner;

	port_store(reader->fabric, port, &reply->reading);
	count_down(reader, end_port(port));
}

static void ask(struct counter_reader *reader, struct port *port, const struct record *record, bool optional)
{
	struct mad_request request = port_request(reader->fabric, port, record, 0);

	request.optional = optional;
	request.done = counters_answered;
	request.owner = reader;
	end_port(port)->unanswered++;
	engine_submit(reader->engine, &request);
}

static void ask_counters(struct counter_reader *reader, struct port *port)
{
	uint64_t capabilities = port_agent_capabilities(port);
	bool errors = reader->reads & READ_ERRORS, traffic = reader->reads & READ_TRAFFIC;
	bool wide_traffic = capabilities & PMA_HAS_EXTENDED;
	bool wide_errors = wide_traffic && capabilities & PMA_HAS_EXTENDED_ERRORS;
	const struct record *fec = reader->reads & READ_FEC ? port_fec_record(port) : NULL;

	if ((errors && !wide_errors) || (traffic && !wide_traffic))
		ask(reader, port, &port_counters.record, false);
	if ((errors && wide_errors) || (traffic && wide_traffic))
		ask(reader, port, &port_counters_extended.record, false);
	if (fec)
		ask(reader, port, fec, true);
	for (const struct record *const *record = pma_records; *record; record++)
		if ((*record)->when & reader->reads)
			ask(reader, port, *record, true);
}

static void ask_all_counters(struct counter_reader *reader, struct port *end)
{
	end->unanswered++;
	for (struct port *port = end; port <= last_port_of(end); port++)
		if (is_wanted(reader, port))
			ask_counters(reader, port);
	count_down(reader, end);
}

static void agent_answered(void *owner, void *end, const struct mad_reply *reply)
{
	struct counter_reader *reader = owner;

	port_store(reader->fabric, end, &reply->reading);
	ask_all_counters(reader, end);
}

void counter_reader_add(struct counter_reader *reader, struct port *end)
{
	enum value_state agent = reading_state(port_reading(end, &class_port_info.record));

	if (!(reader->reads & (READ_ERRORS | READ_TRAFFIC | READ_FEC)) || !port_reading(end, &port_info.record))
		return;
	if (agent != VALUE_NOT_ASKED && !state_is_gap(agent)) {
		ask_all_counters(reader, end);
		return;
	}

	struct mad_request request = port_request(reader->fabric, end, &class_port_info.record, 0);

	request.done = agent_answered;
	request.owner = reader;
	engine_submit(reader->engine, &request);
}

static bool was_asked_by_lid(const struct reading *reading)
{
	return reading->record->class != CLASS_SMP && reading->record != &class_port_info.record &&
	       reading->state != VALUE_NOT_IN_FILE;
}

static void disown_port(struct port *port)
{
	for (struct stored_reading *stored = port->readings; stored; stored = stored->next)
		if (was_asked_by_lid(&stored->reading))
			stored->reading = (struct reading){ .record = stored->reading.record,
							    .modifier = stored->reading.modifier,
							    .state = VALUE_FAILED,
							    .status = STATUS_SHARED_LID };
}

void disown_counters(struct port *end)
{
	/* An adapter's firmware is kept at port 0. */
	disown_port(end->node->ports);
	for (struct port *port = end; port <= last_port_of(end); port++)
		disown_port(port);
}

/* Either of two ports with one LID may have answered for both. */
void counter_reader_finish(struct counter_reader *reader)
{
	FOR_EACH_NODE(node, reader->fabric) {
		FOR_EACH_END_PORT(end, node) {
			struct port *first = fabric_port_of_lid(reader->fabric, port_lid(end).number);

			if (first && !are_planes_of_one_port(first, end)) {
				disown_counters(first);
				disown_counters(end);
			}
		}
	}
}

int fabric_read_counters_of(struct fabric *fabric, struct engine *engine, unsigned reads, node_filter *passes,
			    const void *owner, struct error *error)
{
	struct counter_reader reader = { fabric, engine, reads };

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			if (!passes || passes(owner, node))
				counter_reader_add(&reader, end);
	if (engine_run(engine, error))
		return -1;
	counter_reader_finish(&reader);
	fabric->finished = engine_now(engine);
	return 0;
}

int fabric_read_counters(struct fabric *fabric, struct engine *engine, unsigned reads, struct error *error)
{
	return fabric_read_counters_of(fabric, engine, reads, NULL, NULL, error);
}
