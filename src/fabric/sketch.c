#include "fabric/sketch.h"

#include "fabric/ask.h"
#include "fabric/describe.h"
#include "fabric/directory.h"
#include "fabric/explore.h"

static bool place_origin(struct fabric *fabric, const struct reading *local)
{
	struct node *node = fabric_node_of_guid(fabric, field_get(&node_info.node_guid, local->bytes));
	unsigned number = field_get(&node_info.local_port, local->bytes);
	struct port **listed_lids = fabric->by_lid;

	if (!node || number > node->port_count)
		return false;
	fabric->origin = &node->ports[number];
	fabric->by_lid = NULL;
	fabric_arrange(fabric);
	free(fabric->by_lid);
	fabric->by_lid = listed_lids;
	for (node = fabric->by_guid; node; node = node->hh.next)
		if (!node->entrance || node->hops > MAX_HOPS)
			return false;
	return true;
}

static void list_managers(const struct fabric *fabric, const struct mad_reply *managers, port_list *manager_ports)
{
	for (size_t at = 0; at < managers->count; at++) {
		struct port *end = fabric_port_of_lid(
			fabric, field_get(&port_info_record.end_port_lid, sa_record_at(managers, at)));

		if (end)
			PUSH(manager_ports, end);
	}
}

static int read_managers(struct fabric *fabric, struct engine *engine, const port_list *ports, bool *has_master,
			 struct error *error)
{
	const struct explorer explorer = { fabric, engine };

	explore_attribute(&explorer, end_port(fabric->origin), &port_info.record, 0);
	FOR_EACH(port, ports) {
		explore_attribute(&explorer, *port, &port_info.record, 0);
		port_ask(fabric, engine, *port, &sm_info.record, 0, true);
	}
	if (engine_run(engine, error))
		return -1;
	FOR_EACH(port, ports)
		*has_master |= value_is(port_value(*port, &sm_info.state), SM_MASTER);
	return 0;
}

int fabric_sketch(struct fabric **sketch, struct engine *engine, const struct sweep_options *options,
		  struct error *error)
{
	struct sa_query of_nodes = { &node_record.record }, of_links = { &link_record.record };
	struct sa_query of_managers = { &port_info_record.record, .modifier = MATCH_CAPABILITIES_AS_SUBSET };
	AUTO(mad_reply) struct mad_reply local = { 0 }, nodes = { 0 }, links = { 0 }, managers = { 0 };
	AUTO(vector) port_list manager_ports = { 0 };
	bool wants_managers = options->reads & READ_MANAGERS, is_there, has_master = false;

	*sketch = NULL;
	if (directory_is_there(engine, &is_there, error))
		return -1;
	if (!is_there)
		return 0;
	sa_query_set(&of_managers, &port_info.capability_mask, PORT_IS_SM);
	mad_collect(engine, &(struct mad_request){ .record = &node_info.record, .target.directed = true }, &local);
	directory_ask(engine, &of_nodes, &nodes);
	directory_ask(engine, &of_links, &links);
	if (wants_managers)
		directory_ask(engine, &of_managers, &managers);
	if (engine_run(engine, error))
		return -1;

	AUTO(fabric) struct fabric *fabric = directory_with_links(&nodes, &links, options->names);

	if (!fabric || !reading_ok(&local.reading) || !place_origin(fabric, &local.reading))
		return 0;
	list_managers(fabric, &managers, &manager_ports);
	fabric->is_sketch = true;
	fabric->started = local.reading.time;
	if (read_managers(fabric, engine, &manager_ports, &has_master, error))
		return -1;
	if (has_master || !wants_managers) {
		*sketch = fabric;
		fabric = NULL;
	}
	return 0;
}

static void identity_answered(void *agrees, void *subject, const struct mad_reply *reply)
{
	const struct node *node = ((const struct port *)subject)->node;
	const struct reading *info = &reply->reading;

	*(bool *)agrees &= reading_ok(info) && field_get(&node_info.node_guid, info->bytes) == node->guid &&
			   field_get(&node_info.local_port, info->bytes) == node->entrance->number;
}

static void description_answered(void *agrees, void *subject, const struct mad_reply *reply)
{
	const struct node *node = ((const struct port *)subject)->node;

	*(bool *)agrees &= reading_ok(&reply->reading) &&
			   strncmp((const char *)reply->reading.bytes, node->description, DESCRIPTION_SIZE) == 0;
}

static void ask_to_confirm(struct fabric *sketch, struct engine *engine, struct node *node, const struct record *record,
			   bool *agrees)
{
	struct mad_request request = port_request(sketch, node->ports, record, 0);

	request.done = record == &node_info.record ? identity_answered : description_answered;
	request.owner = agrees;
	engine_submit(engine, &request);
}

/* A switch's name is only a label, and an adapter's says whose it is. */
void sketch_confirm_name(struct fabric *sketch, struct engine *engine, struct node *node, bool *agrees)
{
	if (node->kind == NODE_ADAPTER)
		ask_to_confirm(sketch, engine, node, &node_description.record, agrees);
}

static bool has_states_as_drawn(const struct fabric *sketch)
{
	FOR_EACH_NODE(node, sketch)
		FOR_EACH_PORT(port, node)
			if (port_reading(port, &port_info.record) &&
			    !value_is(port_value(port, &port_info.state), port->peer ? PORT_ACTIVE : PORT_DOWN))
				return false;
	return true;
}

static void ignore_port(UNUSED struct describer *describer, UNUSED struct port *port)
{
}

int sketch_read(struct fabric *sketch, struct engine *engine, const struct sweep_options *options, bool *agrees,
		struct error *error)
{
	struct describer describer = {
		{ sketch, engine, options->reads }, options, ignore_port, { sketch, engine, options->reads }
	};

	FOR_EACH_NODE(node, sketch) {
		if (node->ports[0].is_left_out)
			continue;
		describe_known_node(&describer, node);
		ask_to_confirm(sketch, engine, node, &node_info.record, agrees);
		sketch_confirm_name(sketch, engine, node, agrees);
	}

	int result = engine_run(engine, error);

	physical_reader_finish(&describer.physical);
	if (result)
		return -1;
	fabric_arrange(sketch);
	counter_reader_finish(&describer.counters);
	sketch->finished = engine_now(engine);
	*agrees &= has_states_as_drawn(sketch);
	return 0;
}

int sketch_read_links(struct fabric *sketch, struct engine *engine, const struct sweep_options *options,
		      const node_list *switches, bool *agrees, struct error *error)
{
	FOR_EACH(node, switches)
		for (unsigned number = 0; number <= (*node)->port_count; number++)
			explore_attribute(&(struct explorer){ sketch, engine }, &(*node)->ports[number],
					  &port_info.record, 0);
	if (engine_run(engine, error))
		return -1;
	FOR_EACH(node, switches)
		FOR_EACH_PORT(port, *node)
			if (port_may_be_fdr10(sketch, options, port))
				explore_attribute(&(struct explorer){ sketch, engine }, port, &mlnx_port_info.record,
						  0);
	*agrees &= has_states_as_drawn(sketch);
	return engine_run(engine, error);
}

static bool has_adapter(const struct node *node)
{
	return ANY_PORT(port, node, port->peer && port->peer->node->kind == NODE_ADAPTER);
}

int sketch_confirm_census(struct fabric *sketch, struct engine *engine, bool *agrees, struct error *error)
{
	FOR_EACH_NODE(node, sketch) {
		sketch_confirm_name(sketch, engine, node, agrees);
		if (node_is_switch(node) && has_adapter(node))
			FOR_EACH_PORT(port, node)
				if (!port->peer)
					explore_attribute(&(struct explorer){ sketch, engine }, port, &port_info.record,
							  0);
	}
	if (engine_run(engine, error))
		return -1;
	*agrees &= has_states_as_drawn(sketch);
	return 0;
}

static void swap_what_is_left_out(struct fabric *sketch)
{
	FOR_EACH_NODE(node, sketch)
		FOR_EACH_PORT(port, node)
			port->is_left_out = !port->is_left_out;
}

int sketch_watch_rest(struct fabric *sketch, struct engine *engine, int64_t window, struct error *error)
{
	FOR_EACH_NODE(node, sketch)
		for (struct port *port = node->ports; port <= node->ports + node->port_count; port++)
			if (port->peer || (!port->number && node_is_switch(node)))
				explore_attribute(&(struct explorer){ sketch, engine }, port, &port_info.record, 0);
	if (engine_run(engine, error))
		return -1;
	fabric_arrange(sketch);
	swap_what_is_left_out(sketch);

	int result = fabric_read_counters(sketch, engine, READ_TRAFFIC | READ_ERRORS, error);

	if (!result) {
		engine_sleep(engine, window);
		result = fabric_read_counters(sketch, engine, READ_TRAFFIC | READ_ERRORS, error);
	}
	swap_what_is_left_out(sketch);
	return result;
}
