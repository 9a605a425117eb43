#include "check/accept.h"

int check_read_acceptance(struct acceptance *acceptance, const struct option_list *skip,
			  const struct option_list *paths, struct error *error)
{
	FOR_EACH(names, skip)
		if (acceptance_skip(acceptance, *names, error))
			return -1;
	FOR_EACH(path, paths) {
		AUTO(file) struct file file = { 0 };

		if (file_read_text(&file, *path, error) || acceptance_parse(acceptance, &file, error))
			return -1;
	}
	return 0;
}

static int apply(struct context *context, const struct acceptance *acceptance, const acceptable_nodes *nodes,
		 struct findings *findings, struct error *error)
{
	AUTO(out) struct out note = { 0 };

	if (acceptance_verify(acceptance, nodes, findings, &note, error))
		return -1;
	if (note.used)
		context_warn(context, "%s", out_string(&note));
	acceptance_apply(acceptance, acceptance->scopes, findings);
	return 0;
}

int check_accept_on_fabric(struct context *context, const struct acceptance *acceptance, const struct fabric *fabric,
			   struct findings *findings, struct error *error)
{
	AUTO(vector) acceptable_nodes nodes = { 0 };

	FOR_EACH_NODE(node, fabric)
		PUSH(&nodes, (struct acceptable_node){ node->guid, node->name, node->port_count });
	return apply(context, acceptance, &nodes, findings, error);
}

int check_accept_on_host(struct context *context, const struct acceptance *acceptance, const struct host *host,
			 struct findings *findings, struct error *error)
{
	AUTO(vector) acceptable_nodes nodes = { 0 };

	FOR_EACH_HOST_PORT(device, port, host)
		PUSH(&nodes, (struct acceptable_node){ device->node_guid.number, device->name, port->number });
	return apply(context, acceptance, &nodes, findings, error);
}
