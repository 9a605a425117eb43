#include "render/host_roce.h"

#include <inttypes.h>
#include <stdio.h>

#include "host/fields.h"
#include "render/table.h"

static void add_known(struct table *table, enum value_state state, const char *text)
{
	table_add_cell(table, state == VALUE_READ ? text : state_is_gap(state) ? "?" : NULL);
}

static void add_number(struct table *table, struct value value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, value.number);
	add_known(table, value.state, text);
}

static void add_priorities(struct table *table, struct value priorities)
{
	char text[PRIORITIES_TEXT_SIZE];

	if (value_is(priorities, bits_maximum(PRIORITY_COUNT)))
		table_add_cell(table, "all");
	else
		add_known(table, priorities.state, priorities_text(priorities.number, text));
}

static void add_name(struct table *table, const struct value_name *names, struct value value)
{
	add_known(table, value.state, value_name(names, value.number) ?: "?");
}

static bool has_usual_map(const struct ethernet_settings *settings)
{
	for (unsigned dscp = 0; dscp < DSCP_COUNT; dscp++)
		if (!value_is(dscp_priority(settings, dscp), dscp / 8))
			return false;
	return true;
}

static void add_link(struct table *table, const struct host_device *device, const struct host_port *port,
		     const struct ethernet_link *link)
{
	const struct roce_port *roce = &port->roce;
	const struct ethernet_settings *settings = &link->settings;
	const char *trouble = link->is_left_out ? " (left out)" : value_is(link->is_up, false) ? " (down)" : "";

	table_add_cell(table, device->name);
	table_add_cellf(table, "%u", port->number);
	if (roce_is_bond(roce))
		table_add_cellf(table, "%s%s in %s (%s)", link->name, trouble, port->netdev.text,
				roce->bond_mode.text ?: "?");
	else
		table_add_cell(table, link->name);
	add_number(table, port->netdev_mtu);
	add_number(table, roce->rdma_mtu);
	add_number(table, roce->tos);
	add_number(table, roce_priority(roce, settings));
	add_priorities(table, settings->pfc);
	add_name(table, host_pause_names, settings->pause);
	add_priorities(table, settings->ecn);
	add_name(table, host_fec_names, settings->fec);
	add_name(table, host_trust_names, settings->trust);
	add_known(table, settings->dscp_map.state, has_usual_map(settings) ? "DSCP/8" : settings->dscp_map.text);
}

void render_host_roce(struct out *out, const struct host *host)
{
	AUTO(table) struct table table = { 0 };

	COLUMNS(&table, ALIGN_LEFT, "DEVICE", "PORT", "ETHERNET", "MTU", "RDMA-MTU", "TOS", "PRIORITY", "PFC", "PAUSE",
		"ECN", "FEC", "TRUST", "MAP");
	FOR_EACH_HOST_PORT(device, port, host)
		FOR_EACH(link, &port->roce.links)
			add_link(&table, device, port, link);
	if (table.cell_count == table.columns.count)
		return;
	out_char(out, '\n');
	table_print(&table, out);
}

void render_bond_members_json(struct json *json, const struct host_port *port)
{
	if (!roce_is_bond(&port->roce)) {
		json_put_null(json, "bond_members");
		return;
	}
	json_begin_array(json, "bond_members");
	FOR_EACH(link, &port->roce.links) {
		json_begin_object(json, NULL);
		json_put_string(json, "name", link->name);
		json_put_flag(json, "up", link->is_up);
		json_end_object(json);
	}
	json_end_array(json);
}
