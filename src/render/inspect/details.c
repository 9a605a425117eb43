#include "render/inspect/details.h"

#include <stdio.h>

#include "fabric/counters.h"

const struct lane_measure lane_measures[] = {
	{ "rx_power_dbm", "Light received, dBm", offsetof(struct module_lane, rx) },
	{ "tx_power_dbm", "Light sent, dBm", offsetof(struct module_lane, tx) },
	{ "bias_ma", "Laser bias, mA", offsetof(struct module_lane, bias) },
};

unsigned lanes_to_show(const struct port *port, const struct module *module)
{
	return module->lane_count ?: MIN(port_lanes(port), MOST_MODULE_LANES);
}

static struct cell count_of(enum value_state state, uint64_t number)
{
	return (struct cell){ { state, number } };
}

static struct cell words_of(enum value_state state, const char *text)
{
	struct cell cell = { { state == VALUE_READ && (!text || !*text) ? VALUE_UNSUPPORTED : state } };

	snprintf(cell.copy, sizeof(cell.copy), "%s", text ?: "");
	return cell;
}

/* The answer lives as long as the cell is being made. */
#define FROM(answer, cell) \
	({ \
		typeof(answer) it = (answer); \
		cell; \
	})

static struct cell pcie_text(struct pcie_link link, unsigned generation, unsigned lanes)
{
	struct cell cell = { { link.state } };

	snprintf(cell.copy, sizeof(cell.copy), "Gen%u x%u", generation, lanes);
	return link.state == VALUE_READ ? cell : (struct cell){ { link.state } };
}

GETTER(get_date, FROM(node_firmware(port->node), words_of(it.state, it.date)))
GETTER(get_product, FROM(node_nameplate(port->node), words_of(it.state, it.product)))
GETTER(get_revision, FROM(node_nameplate(port->node), words_of(it.state, it.revision)))
GETTER(get_highest, measured_cell(node_highest_temperature(port->node)))
GETTER(get_address, FROM(node_pcie_link(port->node), words_of(it.state, it.address)))
GETTER(get_pcie, FROM(node_pcie_link(port->node), pcie_text(it, it.generation, it.lanes)))
GETTER(get_best_pcie, FROM(node_pcie_link(port->node), pcie_text(it, it.enabled_generation, it.enabled_lanes)))
GETTER(get_remote_reason, FROM(port_last_down(port), words_of(it.state, it.remote_reason)))
GETTER(get_falls, (struct cell){ port_last_down(port).count })
GETTER(get_seconds, FROM(port_bit_errors(port), count_of(it.state, it.milliseconds / 1000)))
GETTER(get_effective, FROM(port_bit_errors(port), count_of(it.state, it.effective_errors)))
GETTER(get_symbols, FROM(port_bit_errors(port), count_of(it.state, it.symbol_errors)))
GETTER(get_kind, FROM(port_module(port), words_of(it.state, it.state == VALUE_READ ? module_kind_name(it.kind) : NULL)))
GETTER(get_form, FROM(port_module(port), words_of(it.state, it.form)))
GETTER(get_module_revision, FROM(port_module(port), words_of(it.state, it.revision)))
GETTER(get_length, measured_cell(port_module(port).length_metres))
GETTER(get_wavelength, measured_cell(port_module(port).wavelength_nm))
GETTER(get_voltage, measured_cell(port_module(port).voltage.now))

#define DETAIL(name, kind, getter, ...) \
	{ \
		{ .key = (name), .type = FIELD_##kind, .width = 64 }, (getter), __VA_ARGS__ \
	}

/* Too fine to be columns of the tables. */
static const struct property own_details[] = {
	DETAIL("firmware_date", TEXT, get_date),
	DETAIL("product", TEXT, get_product),
	DETAIL("revision", TEXT, get_revision),
	DETAIL("highest_temperature_celsius", UINT, get_highest, REAL_TENTHS),
	DETAIL("pcie_address", TEXT, get_address),
	DETAIL("pcie_link", TEXT, get_pcie),
	DETAIL("pcie_link_enabled", TEXT, get_best_pcie),
	DETAIL("last_down_remote_reason", TEXT, get_remote_reason),
	DETAIL("phy_link_downs", UINT, get_falls),
	DETAIL("phy_seconds_counted", UINT, get_seconds),
	DETAIL("phy_effective_errors", UINT, get_effective),
	DETAIL("phy_symbol_errors", UINT, get_symbols),
	DETAIL("module_kind", TEXT, get_kind),
	DETAIL("module_form", TEXT, get_form),
	DETAIL("module_revision", TEXT, get_module_revision),
	DETAIL("module_length_metres", UINT, get_length, REAL_PLAIN),
	DETAIL("module_wavelength_nm", UINT, get_wavelength, REAL_PLAIN),
	DETAIL("module_volts", UINT, get_voltage, REAL_PLAIN),
};

static const char *const keys_of_sections[SECTION_COUNT] = {
	[OF_THE_NODE] =
		"name kind guid lid product part revision serial firmware firmware_date psid uptime_seconds "
		"temperature_celsius highest_temperature_celsius temperature_limit_celsius pcie_address pcie_link "
		"pcie_link_enabled",
	[OF_THE_LINK] =
		"label state physical_state width speed rate_gbps mtu fec_mode raw_ber effective_ber symbol_ber "
		"phy_effective_errors phy_symbol_errors phy_link_downs phy_seconds_counted last_down_reason "
		"last_down_remote_reason",
	[OF_THE_COUNTERS] = "",
	[OF_THE_MODULE] = "module_kind module_form module_vendor module_part module_revision module_serial "
			  "module_firmware module_length_metres module_wavelength_nm module_temperature_celsius "
			  "module_temperature_limit_celsius module_volts",
};

static void add_detail(struct details *details, enum section section, const char *key)
{
	const struct property *own =
		column_named(&(struct properties){ own_details, COUNT_OF(own_details) }, key, NULL);

	PUSH(&details->sections[section], own ?: column_named(&details->table.selection.columns, key, NULL));
}

struct details details_of_fabric(void)
{
	struct details details = { fabric_table_of(TABLE_OF_PORTS) };

	for (enum section section = 0; section < SECTION_COUNT; section++) {
		AUTO(memory) char *keys = copy_text(keys_of_sections[section]);

		for (char *rest = keys; rest && *rest;)
			add_detail(&details, section, strsep(&rest, " "));
	}
	FOR_EACH_COUNTER_IN(counter, counters_with(ROLES_OF_ERRORS | ROLES_OF_FEC | ROLE_WAIT))
		add_detail(&details, OF_THE_COUNTERS, counter_field(counter)->key);
	return details;
}

void details_cleanup(struct details *details)
{
	for (enum section section = 0; section < SECTION_COUNT; section++)
		free(details->sections[section].items);
	fabric_table_cleanup(&details->table);
}
