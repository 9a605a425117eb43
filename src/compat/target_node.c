#include "compat/target_node.h"

#include "fabric/trace.h"
#include "fields/link.h"
#include "mad/query.h"

int target_node_open(struct target_node *node, struct context *context, const struct mad_target *address,
		     struct error *error)
{
	*node = (struct target_node){ context, context_engine(context, error), *address, *address, !address->lid };
	return node->engine ? 0 : -1;
}

void target_node_cleanup(struct target_node *node)
{
	arena_cleanup(&node->arena);
}

static void store(void *owner, UNUSED void *subject, const struct mad_reply *reply)
{
	struct target_node *node = owner;

	readings_store(&node->readings, &node->arena, &reply->reading);
	node->way_is_settled |= reply->reading.state != VALUE_TIMED_OUT;
}

void target_node_ask(struct target_node *node, const struct record *record, uint32_t modifier)
{
	if (readings_find(node->readings, record, modifier))
		return;
	readings_store(&node->readings, &node->arena, &(struct reading){ record, .modifier = modifier });
	engine_submit(node->engine,
		      &(struct mad_request){ record, node->way, .modifier = modifier, .done = store, .owner = node });
}

static const struct reading *fetch(struct target_node *node, const struct record *record, uint32_t modifier,
				   struct error *error)
{
	target_node_ask(node, record, modifier);
	if (engine_run(node->engine, error))
		return NULL;

	const struct reading *reading = readings_find(node->readings, record, modifier);

	return mad_require(&(struct mad_reply){ *reading }, &node->address, error) ? NULL : reading;
}

static int take_directed_way(struct target_node *node, struct error *error)
{
	struct route route;

	node->way_is_settled = true;
	if (route_to_lid(node->engine, node->address.lid, &route, error))
		return -1;
	for (unsigned hop = 0; hop < node->address.route.hops; hop++)
		if (!route_append(&route, node->address.route.ports[hop]))
			return fail(error, "it would have more than %d hops", MAX_HOPS);
	node->way = target_of_route(&route);
	node->readings = NULL;
	return 0;
}

const struct reading *target_node_get(struct target_node *node, const struct record *record, uint32_t modifier,
				      struct error *error)
{
	const struct reading *reading = fetch(node, record, modifier, error);

	if (reading || node->way_is_settled ||
	    readings_find(node->readings, record, modifier)->state != VALUE_TIMED_OUT)
		return reading;
	if (take_directed_way(node, error)) {
		error_prefix(error, "%s of %s: no answer, and none by directed route", record->name,
			     target_text(&node->address).text);
		return NULL;
	}
	reading = fetch(node, record, modifier, error);
	if (reading)
		context_warn(node->context, "no answer at %s: asking by %s instead", target_text(&node->address).text,
			     target_text(&node->way).text);
	return reading;
}

const struct reading *target_node_set(struct target_node *node, const struct record *record, uint32_t modifier,
				      const uint8_t *bytes, struct error *error)
{
	struct mad_request request = { record, node->way, .method = METHOD_SET, .modifier = modifier,
				       .payload = bytes };
	AUTO(mad_reply) struct mad_reply reply = { 0 };
	struct stored_reading *apart = NULL; /* what was read before stays as it was */

	if (engine_source(node->engine)->is_file) {
		error_set(error, ERROR_FAILURE, "a file cannot be changed: leave out --from to change the fabric");
		return NULL;
	}
	if (!mad_query(node->engine, &request, &reply, error))
		return readings_store(&apart, &node->arena, &reply.reading);
	error_prefix(error, "the change %s", reply.reading.status ? "was refused" : "may or may not have been made");
	return NULL;
}

const struct reading *target_node_with_port(struct target_node *node, uint8_t port, struct error *error)
{
	const struct reading *info = target_node_get(node, &node_info.record, 0, error);
	unsigned last = info ? field_get(&node_info.port_count, info->bytes) : 0;

	if (!info || port <= last)
		return info;
	error_set(error, ERROR_FAILURE, "%s has no port %u: its last is %u", target_text(&node->address).text, port,
		  last);
	return NULL;
}

int target_node_capabilities(struct target_node *node, uint8_t port, uint64_t *capabilities, struct error *error)
{
	const struct reading *info = target_node_with_port(node, port, error);

	if (info)
		info = target_node_get(node, &port_info.record, node_info_is_switch(info) ? 0 : port, error);
	if (!info)
		return -1;
	*capabilities = value_known(field_read(&port_info.capability_mask, info, 0)) ? port_info_capabilities(info)
										     : ALL_CAPABILITIES;
	return 0;
}

void out_dr_path(struct out *out, unsigned source_lid, unsigned destination_lid, const struct route *route)
{
	out_printf(out, "DR path slid %u; dlid %u; %s", source_lid, destination_lid, route_text(route).text);
}

void target_node_heading(const struct target_node *node, const char *title, int port)
{
	const struct mad_target *address = &node->address;
	struct out *out = node->context->out;

	out_printf(out, "# %s:", title);
	if (address->lid)
		out_printf(out, " Lid %u", address->lid);
	if (!address->lid || address->route.hops) {
		out_char(out, ' ');
		out_dr_path(out, address->lid ? engine_source(node->engine)->local.lid : LID_PERMISSIVE, LID_PERMISSIVE,
			    &address->route);
	}
	if (port != NO_PORT)
		out_printf(out, " port %d", port);
}

struct json target_node_begin_json(const struct target_node *node, int port)
{
	struct json json = json_begin_document(node->context->out);

	json_put_count(&json, "lid", unknown_if_zero(node->address.lid));
	json_put_string(&json, "route", node->address.directed ? route_text(&node->address.route).text : NULL);
	if (port != NO_PORT)
		json_put_uint(&json, "port", port);
	return json;
}

void target_node_document(const struct target_node *node, int port, const struct field_view *view)
{
	struct json json = target_node_begin_json(node, port);

	render_object_json(&json, view);
	json_end_document(&json);
}

void target_node_warn_saturated(const struct target_node *node, int port, const struct field_view *view)
{
	AUTO(out) struct out labels = { 0 };

	if (render_saturated_labels(&labels, view))
		context_warn(node->context, "%s port %d: %s: " SATURATED_MEANS, target_text(&node->address).text, port,
			     out_string(&labels));
}
