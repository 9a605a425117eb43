#include "compat/routes/print.h"

#include "base/escape.h"
#include "compat/target_node.h"

static void print_heading(struct out *out, const struct switch_table *table, const char *title)
{
	out_printf(out, "%s [0x%x-0x%x] of switch ", title, table->first_lid, table->last_lid);
	if (table->address.directed)
		out_dr_path(out, table->route_lids, table->route_lids, &table->address.route);
	else
		out_printf(out, "Lid %u", table->address.lid);
	out_str(out, " guid ");
	out_guid(out, table->guid);
	out_str(out, " (");
	out_text(out, table->name);
	out_str(out, "):\n");
}

static void print_count(struct out *out, const struct switch_table *table, unsigned count, const char *noun)
{
	out_printf(out, "%u %s%s dumped \n", count, table->choice->options.all ? "" : "valid ", noun);
}

/* A port is named at the first of its LIDs that has a route; the others count its paths. */
struct naming {
	const struct lid_owners *owners;
	const char *ownerless;
	const struct lid_owner *last_named;
};

static void print_destination(struct out *out, struct naming *naming, unsigned lid, bool has_route)
{
	const struct lid_owner *owner = lid_owner(naming->owners, lid);
	bool is_further_path = owner && owner == naming->last_named;

	if (!has_route && (is_further_path || !lid)) {
		out_printf(out, ": (path #%u - illegal port)", lid ? lid - owner->base_lid : 0);
	} else if (!has_route) {
		out_str(out, ": (illegal port)");
	} else if (!owner) {
		out_printf(out, ": (%s)", naming->ownerless);
	} else if (is_further_path) {
		out_printf(out, ": (path #%u out of %u: portguid ", lid - owner->base_lid + 1, owner->lid_count);
		out_guid(out, owner->port_guid);
		out_char(out, ')');
	} else {
		out_bytes(out, owner->label, owner->label_length);
		naming->last_named = owner;
	}
}

static void print_unicast(struct out *out, const struct switch_table *table, struct naming naming)
{
	unsigned count = 0;

	print_heading(out, table, "Unicast lids");
	out_str(out, "  Lid  Out   Destination\n       Port     Info \n");
	for (unsigned lid = table->first_lid; lid <= table->last_lid; lid++) {
		if (!table_shows(table, lid))
			continue;

		unsigned port = table_port(table, lid).number;

		out_str(out, "0x");
		out_hex(out, lid, 4);
		out_char(out, ' ');
		out_uint_padded(out, port, 3, '0');
		out_char(out, ' ');
		if (!table->choice->options.no_destinations)
			print_destination(out, &naming, lid, port <= table->port_count);
		out_char(out, '\n');
		count++;
	}
	print_count(out, table, count, "lids");
}

static bool forwards_to(const struct switch_table *table, unsigned mlid, unsigned port)
{
	return table_mask(table, mlid, port / PORTS_IN_MASK).number >> port % PORTS_IN_MASK & 1;
}

static void print_port_ruler(struct out *out, unsigned port_count)
{
	if (port_count > 9) {
		out_repeat(out, ' ', strlen("     Ports: "));
		for (unsigned port = 0; port <= port_count; port += 10)
			out_printf(out, "%-*u", 2 * (int)MIN(port_count + 1 - port, 10u), port / 10);
		out_char(out, '\n');
	}
	out_str(out, "     Ports: ");
	for (unsigned port = 0; port <= port_count; port++)
		out_printf(out, "%u ", port % 10);
	out_str(out, "\n MLid\n");
}

static void print_multicast_line(struct out *out, const struct switch_table *table, unsigned mlid)
{
	out_printf(out, "0x%04x      ", mlid);
	if (table->choice->options.no_destinations) {
		for (unsigned group = 0; group < multicast_port_groups(table->port_count); group++)
			out_hex(out, table_mask(table, mlid, group).number, 4);
	} else {
		for (unsigned port = 0; port <= table->port_count; port++)
			out_str(out, forwards_to(table, mlid, port) ? "x " : "  ");
	}
	out_char(out, '\n');
}

static void print_multicast(struct out *out, const struct switch_table *table)
{
	unsigned count = 0;

	print_heading(out, table, "Multicast mlids");
	if (table->choice->options.no_destinations)
		out_str(out, " MLid       Port Mask\n");
	else
		print_port_ruler(out, table->port_count);
	if (table->choice->verbose)
		out_printf(out, "Switch multicast mlid capability is %u top is 0x%x\n",
			   (unsigned)field_get(&switch_info.multicast_capacity, table->info->bytes),
			   (unsigned)field_get(&switch_info.multicast_top, table->info->bytes));
	for (unsigned mlid = table->first_lid; mlid <= table->last_lid; mlid++) {
		if (table_shows(table, mlid)) {
			print_multicast_line(out, table, mlid);
			count++;
		}
	}
	print_count(out, table, count, "mlids");
}

static void put_unicast(struct json *json, const struct switch_table *table, unsigned lid,
			const struct lid_owner *owner)
{
	unsigned port = table_port(table, lid).number;

	if (port <= table->port_count)
		json_put_uint(json, "port", port);
	else
		json_put_null(json, "port");
	if (!owner) {
		json_put_null(json, "destination");
		return;
	}
	json_begin_object(json, "destination");
	json_put_guid(json, "guid", owner->node_guid);
	json_put_guid(json, "port_guid", owner->port_guid);
	json_put_string(json, "name", owner->name);
	json_end_object(json);
}

static void put_multicast(struct json *json, const struct switch_table *table, unsigned mlid)
{
	json_begin_array(json, "ports");
	for (unsigned port = 0; port <= table->port_count; port++)
		if (forwards_to(table, mlid, port))
			json_put_uint(json, NULL, port);
	json_end_array(json);
}

static void put_gaps(struct json *json, const struct switch_table *table)
{
	json_begin_array(json, "unread");
	for (struct table_gap gap = { 0 }; table_next_gap(table, &gap);) {
		json_begin_object(json, NULL);
		json_put_uint(json, "first_lid", gap.first_lid);
		json_put_uint(json, "last_lid", gap.last_lid);
		json_put_string(json, "cause", state_name(gap.state));
		json_end_object(json);
	}
	json_end_array(json);
}

static void put_table(struct json *json, const struct switch_table *table, const struct lid_owners *owners)
{
	json_begin_object(json, NULL);
	json_put_guid(json, "guid", table->guid);
	json_put_string(json, "name", table->name);
	json_put_string(json, "route", table->address.directed ? route_text(&table->address.route).text : NULL);
	json_put_uint(json, "first_lid", table->first_lid);
	json_put_uint(json, "last_lid", table->last_lid);
	json_begin_array(json, "entries");
	for (unsigned lid = table->first_lid; lid <= table->last_lid; lid++) {
		if (!table_shows(table, lid))
			continue;
		json_begin_object(json, NULL);
		json_put_uint(json, "lid", lid);
		if (table->choice->options.multicast)
			put_multicast(json, table, lid);
		else
			put_unicast(json, table, lid, lid_owner(owners, lid));
		json_end_object(json);
	}
	json_end_array(json);
	put_gaps(json, table);
	json_end_object(json);
}

void print_tables(struct context *context, const struct switch_table *tables, size_t count,
		  const struct lid_owners *owners, const char *ownerless)
{
	if (context->global.json) {
		struct json json = json_begin_document(context->out);

		json_begin_array(&json, "switches");
		for (size_t at = 0; at < count; at++)
			put_table(&json, &tables[at], owners);
		json_end_array(&json);
		json_end_document(&json);
		return;
	}
	for (size_t at = 0; at < count; at++) {
		if (tables[at].choice->options.multicast)
			print_multicast(context->out, &tables[at]);
		else
			print_unicast(context->out, &tables[at], (struct naming){ owners, ownerless });
	}
}
