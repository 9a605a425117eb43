/* Reads the counters, and clears them if asked to. */
#include "access/fabric.h"
#include "compat/ibqueryerrors/ibqueryerrors.h"
#include "fabric/ask.h"
#include "mad/sa.h"

/* Routing engines for tori and meshes avoid deadlock by giving each path its own service level. */
static void ask_service_levels(struct context *context, struct engine *engine, uint8_t *by_lid)
{
	const struct source *source = engine_source(engine);
	struct sa_query query = { &path_record.record };
	AUTO(mad_reply) struct mad_reply paths = { 0 };
	struct error error;

	if (source->is_file || !source->local.lid)
		return;
	sa_query_set(&query, &path_record.slid, source->local.lid);
	sa_query_set(&query, &path_record.reversible, true);
	sa_query_set(&query, &path_record.path_count, 1);
	engine_ping_sa(engine);
	if (engine_run(engine, &error) || sa_ask(engine, &query, &paths, &error)) {
		context_warn(context, "reading counters on service level 0, as with --skip-sl: %s", error.message);
		engine_forget_silence(engine);
		return;
	}
	for (size_t at = 0; at < paths.count; at++)
		by_lid[field_get(&path_record.dlid, sa_record_at(&paths, at))] =
			field_get(&path_record.sl, sa_record_at(&paths, at));
}

static bool is_listed(const void *list, const struct node *node)
{
	return listed_nodes_has(list, node);
}

static void ask_about_port(struct query *query, struct engine *engine, struct port *port, uint64_t exceeded)
{
	struct fabric *fabric = query->list.fabric;

	if (query_port_state(query, port) != VALUE_READ)
		return;
	if (query->with_traffic && port_counter(port, COUNTER_XMIT_DATA).state == VALUE_NOT_ASKED)
		port_ask(fabric, engine, port, &port_counters_extended.record, 0, false);
	FOR_EACH_COUNTER_IN(counter, query->with_details ? exceeded : 0)
		if (details_of(counter))
			port_ask(fabric, engine, port, details_of(counter), 0, true);
}

/* Traffic and details are read only where they will be printed. */
static int read_about_errors(struct query *query, struct engine *engine, struct error *error)
{
	AUTO(vector) tally_list lines = { 0 };

	engine_forget_silence(engine); /* only ports that have answered are asked */
	FOR_EACH_LISTED(node, &query->list) {
		uint64_t exceeded[ALL_PORTS] = { 0 };

		query_tally_node(query, node, &lines, &(struct summary){ 0 });
		FOR_EACH(line, &lines) {
			for (unsigned number = 1; line->is_sum && number <= node->port_count; number++)
				exceeded[number] = line->exceeded;
			exceeded[line->port->number] |= line->is_sum ? 0 : line->exceeded;
		}
		for (unsigned number = 0; number <= node->port_count; number++)
			if (exceeded[number])
				ask_about_port(query, engine, &node->ports[number], exceeded[number]);
	}
	return engine_run(engine, error);
}

int query_collect(struct query *query, const struct listed_nodes_options *options, struct error *error)
{
	struct listed_nodes *list = &query->list;
	unsigned reads = (query->traffic_only ? READ_TRAFFIC : READ_ERRORS) | READ_IDLE_PORTS;
	bool is_whole = list->types == ALL_TYPES && !options->guid && !options->route && !options->load_cache;

	if (listed_nodes_prepare(list->context, options, error))
		return -1;

	struct engine *engine = context_engine(list->context, error);

	if (!engine)
		return -1;
	if (query->service_levels)
		ask_service_levels(list->context, engine, query->service_levels);
	if (listed_nodes_open(list, options,
			      (struct sweep_options){ is_whole ? reads : 0, .service_levels = query->service_levels },
			      error))
		return -1;
	/* A cache gives only the cabling. */
	list->fabric->is_file = engine_source(engine)->is_file;
	list->fabric->service_levels = query->service_levels;
	if (options->load_cache && query_confirm_cached_lids(query, engine, options->load_cache, error))
		return -1;
	if (!is_whole && fabric_read_counters_of(list->fabric, engine, reads, is_listed, list, error))
		return -1;
	if (query->traffic_only || (!query->with_traffic && !query->with_details))
		return 0;
	return read_about_errors(query, engine, error);
}

struct clearing {
	struct query *query;
	struct engine *engine;
	size_t failures;
};

static bool is_optional(const struct record *record)
{
	return record != &port_counters.record && record != &port_counters_extended.record;
}

static void cleared(void *owner, void *subject, const struct mad_reply *reply)
{
	struct clearing *clearing = owner;
	const struct port *port = subject;

	if (reading_ok(&reply->reading) ||
	    (reply->reading.state == VALUE_UNSUPPORTED && is_optional(reply->reading.record)))
		return;
	clearing->failures++;
	context_warn(clearing->query->list.context, "cannot clear %s of %s port %u: %s", reply->reading.record->name,
		     port->node->name, port->number, mad_cause(&reply->reading));
}

static void clear(struct clearing *clearing, struct port *port, const struct record *record, uint64_t selection)
{
	struct mad_request request = port_request(clearing->query->list.fabric, port, record, 0);
	uint8_t payload[MAD_SIZE] = { 0 };

	selection &= pma_selectable(record, port_agent_capabilities(port));
	if (!selection)
		return;
	pma_put_selection(record, payload, selection);
	request.method = METHOD_SET;
	request.optional = is_optional(record);
	request.payload = payload;
	request.done = cleared;
	request.owner = clearing;
	engine_submit(clearing->engine, &request);
}

static uint64_t selection_of(const struct record *record, uint64_t counters)
{
	uint64_t selection = 0;

	FOR_EACH_COUNTER_IN(counter, counters) {
		const struct field *field = record_field(record, counter_field(counter)->key);

		selection |= field ? field_select_mask(field) : 0;
	}
	return selection;
}

int query_clear(struct query *query, struct error *error)
{
	struct clearing clearing = { query, context_engine(query->list.context, error) };
	uint64_t counters = (query->clear_errors ? ERROR_COUNTERS : 0) | (query->clear_traffic ? TRAFFIC_COUNTERS : 0);
	uint64_t narrow = selection_of(&port_counters.record, counters);
	uint64_t wide = selection_of(&port_counters_extended.record, counters);

	engine_forget_silence(clearing.engine); /* only ports that have answered are cleared */
	FOR_EACH_LISTED(node, &query->list) {
		for (struct port *port = node->ports; port <= node->ports + node->port_count; port++) {
			if (query_port_state(query, port) != VALUE_READ)
				continue;
			clear(&clearing, port, &port_counters.record, narrow);
			if (port_agent_capabilities(port) & PMA_HAS_EXTENDED)
				clear(&clearing, port, &port_counters_extended.record, wide);
			FOR_EACH_COUNTER_IN(counter, counters)
				if (query->with_details && details_of(counter))
					clear(&clearing, port, details_of(counter), UINT64_MAX);
		}
	}
	if (engine_run(clearing.engine, error))
		return -1;
	return clearing.failures ? fail(error, "not all counters were cleared") : 0;
}
