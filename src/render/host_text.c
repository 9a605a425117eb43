#include "render/host_text.h"

#include <inttypes.h>

#include "base/escape.h"
#include "fields/smp.h"
#include "host/fields.h"
#include "render/host_roce.h"
#include "render/table.h"

static const char *placeholder(enum value_state state)
{
	return state_is_gap(state) ? "?" : "-";
}

static void add_text(struct table *table, struct host_text text)
{
	table_add_cell(table, text.text ?: placeholder(text.state));
}

static void add_number(struct table *table, const char *prefix, struct value value)
{
	if (value_known(value))
		table_add_cellf(table, "%s%" PRIu64 "%s", prefix, value.number,
				value.state == VALUE_SATURATED ? " (saturated)" : "");
	else
		table_add_cell(table, placeholder(value.state));
}

static void add_place(struct table *table, const struct host_device *device, const struct host_port *port)
{
	table_add_cell(table, device->name);
	add_number(table, "", (struct value){ device->ports.count ? VALUE_READ : VALUE_FAILED, port->number });
}

static void add_state(struct table *table, const struct host_port *port)
{
	const char *state = value_known(port->state) ? value_name(host_state_names, port->state.number) : NULL;
	const char *physical = value_name(host_physical_state_names, port->physical_state.number);

	if (physical && port->physical_state.number != PHYSICAL_LINK_UP)
		table_add_cellf(table, "%s (%s)", state ?: "?", physical);
	else
		table_add_cell(table, state ?: "?");
}

/* A port without a link shows a rate too, which means nothing. */
static void add_rate(struct table *table, const struct host_port *port)
{
	char text[RATE_TEXT_SIZE];

	if (value_is(port->state, PORT_DOWN))
		table_add_cell(table, NULL);
	else
		table_add_cell(table, value_known(port->rate_mbps) ? host_port_rate_text(port, text) : "?");
}

static void add_netdev(struct table *table, const struct host_port *port)
{
	const char *state = port->netdev_state.text;

	/* An interface that keeps no state calls it unknown. */
	if (state && strcmp(state, "up") != 0 && strcmp(state, "unknown") != 0)
		table_add_cellf(table, "%s (%s)", port->netdev.text, state);
	else
		add_text(table, port->netdev);
}

static void add_address(struct table *table, const struct host_port *port)
{
	const struct host_gid *gid = host_port_gid_to_use(port);
	char text[GID_TEXT_SIZE];

	if (gid)
		table_add_cellf(table, "GID %u %s", gid->index, gid_address(gid->bytes, text));
	else if (host_port_is_ethernet(port) && port->gids_state == VALUE_UNSUPPORTED)
		table_add_cell(table, "no GID table");
	else if (host_port_is_ethernet(port))
		table_add_cell(table, port->gids_state == VALUE_READ ? "no routable GID" : "?");
	else if (value_is(port->lid, 0) || value_is(port->lid, UINT16_MAX))
		table_add_cell(table, "no LID");
	else
		add_number(table, "LID ", port->lid);
}

static void add_pcie(struct table *table, const struct pcie_link *link)
{
	char text[PCIE_TEXT_SIZE];
	bool is_known = value_known(link->speed_mts) || value_known(link->width);

	table_add_cell(table, is_known ? pcie_link_text(link, text) : placeholder(link->width.state));
}

static void add_port(struct table *table, const struct host_device *device, const struct host_port *port)
{
	add_place(table, device, port);
	if (value_is(device->manages_nvlink, true) || value_is(port->is_representor, true))
		table_add_cell(table, value_is(port->is_representor, true) ? "representor" : "NVLink");
	else
		add_text(table, port->link_layer);
	add_state(table, port);
	add_rate(table, port);
	add_netdev(table, port);
	add_address(table, port);
	add_text(table, device->pci_address);
	add_pcie(table, &device->pcie);
	add_number(table, "", device->numa_node);
	add_text(table, device->firmware);
}

static void print_unusable(struct out *out, const struct host *host)
{
	const char *gap = "\n";

	FOR_EACH(device, &host->devices) {
		if (!device->unusable_because.text || value_is(device->is_planes, true))
			continue;
		out_str(out, gap);
		out_text(out, device->name);
		out_str(out, " cannot be used here: ");
		out_text(out, device->unusable_because.text);
		out_str(out, ".\n");
		gap = "";
	}
}

void render_host_ports(struct out *out, const struct host *host)
{
	AUTO(table) struct table table = { 0 };

	COLUMNS(&table, ALIGN_LEFT, "DEVICE", "PORT", "LINK", "STATE", "RATE", "NETDEV", "ADDRESS", "PCI", "PCIE",
		"NUMA", "FIRMWARE");
	FOR_EACH(device, &host->devices) {
		FOR_EACH(port, &device->ports)
			add_port(&table, device, port);
		if (!device->ports.count)
			add_port(&table, device, &(struct host_port){ 0 });
	}
	table_print(&table, out);
	print_unusable(out, host);
	render_host_roce(out, host);
}

static void add_gids(struct table *table, const struct host_device *device, const struct host_port *port)
{
	char text[GID_TEXT_SIZE];

	FOR_EACH(gid, &port->gids) {
		add_place(table, device, port);
		table_add_cellf(table, "%u", gid->index);
		table_add_cell(table, gid_in_full(gid->bytes, text));
		table_add_cell(table, gid->type == GID_TYPE_INFINIBAND ? NULL : gid_address(gid->bytes, text));
		table_add_cell(table, gid_type_name(gid->type) ?: "?");
		table_add_cell(table, gid->netdev);
		table_add_cell(table, value_is(port->gid_index, gid->index) ? "yes" : "");
	}
}

void render_host_gids(struct out *out, const struct host *host)
{
	AUTO(table) struct table table = { 0 };

	COLUMNS(&table, ALIGN_LEFT, "DEVICE", "PORT", "INDEX", "GID", "ADDRESS", "TYPE", "NETDEV", "USE");
	FOR_EACH(device, &host->devices)
		FOR_EACH(port, &device->ports)
			add_gids(&table, device, port);
	table_print(&table, out);
}

void render_host_counters(struct out *out, const struct host *host)
{
	AUTO(table) struct table table = { 0 };

	COLUMNS(&table, ALIGN_LEFT, "DEVICE", "PORT", "COUNTER");
	table_add_column(&table, "VALUE", ALIGN_RIGHT);
	FOR_EACH(device, &host->devices) {
		FOR_EACH(port, &device->ports) {
			FOR_EACH(counter, &port->counters) {
				add_place(&table, device, port);
				table_add_cell(&table, host_counter_key(counter));
				add_number(&table, "", counter->value);
			}
		}
	}
	table_print(&table, out);
}
