/* What is printed beside a switch's port, spelt as mstlink's -p takes it. */
#include <stdio.h>

#include "fabric/physical/registers.h"

static const struct panel {
	uint16_t chip, device;
	uint8_t cages, ports_in_cage;
} panels[] = {
	{ CHIP_SWITCH_IB, 52000, 36, 1 },
	{ CHIP_SWITCH_IB2, 53000, 36, 1 },
	{ CHIP_QUANTUM, 54000, 40, 1 },
	{ CHIP_QUANTUM2, 54002, 32, 2 },
};

/* The chip decides where it is known, as resellers give their switches device IDs of their own. */
static const struct panel *panel_of(const struct node *node)
{
	uint64_t chip = node_value(node, &general_info.chip_id).number;
	uint64_t device = node_value(node, &node_info.device_id).number;

	for (const struct panel *panel = panels; panel < panels + COUNT_OF(panels); panel++)
		if (chip ? panel->chip == chip : panel->device == device)
			return panel;
	return NULL;
}

bool node_has_known_panel(const struct node *node)
{
	return panel_of(node);
}

/* A part that is 0 is left out. */
static struct panel_label label_of(const struct port *port, unsigned cage, unsigned port_in_cage, unsigned split)
{
	struct panel_label label = { VALUE_READ, cage, cage == port->number && !port_in_cage && !split };

	if (port_in_cage && split)
		snprintf(label.text, sizeof(label.text), "%u/%u/%u", cage, port_in_cage, split);
	else if (port_in_cage || split)
		snprintf(label.text, sizeof(label.text), "%u/%u", cage, port_in_cage ?: split);
	else
		snprintf(label.text, sizeof(label.text), "%u", cage);
	return label;
}

/* A switch in split mode has two numbers for each port, whether or not that port is split. */
static struct panel_label label_by_model(const struct port *port, const struct panel *panel)
{
	unsigned whole_ports = panel->cages * panel->ports_in_cage;
	bool is_split = port->node->port_count >= 2 * whole_ports;
	unsigned whole = (port->number - 1) >> is_split;

	if (whole >= whole_ports)
		return (struct panel_label){ VALUE_UNSUPPORTED };
	return label_of(port, whole / panel->ports_in_cage + 1,
			panel->ports_in_cage > 1 ? whole % panel->ports_in_cage + 1 : 0,
			is_split ? (port->number - 1) % 2 + 1 : 0);
}

static struct panel_label label_by_register(const struct port *port)
{
	struct reading map = register_at(port, &panel_map.record);
	struct value cage = unless_zero(field_read(&panel_map.cage, &map, 0));

	if (!value_known(cage))
		return (struct panel_label){ cage.state };
	if (field_get(&panel_map.is_management, map.bytes))
		return (struct panel_label){ VALUE_READ, .text = "FNM" };

	bool shares_cage = field_get(&panel_map.ports_in_cage, map.bytes);
	bool is_split = field_get(&panel_map.splits, map.bytes);

	return label_of(port, cage.number, shares_cage ? field_get(&panel_map.port_in_cage, map.bytes) : 0,
			is_split ? field_get(&panel_map.split, map.bytes) + 1 : 0);
}

/* As in "MF0;name:MCS8500/L10/U2". Its board is wired to the front in a way of its own, or not at all. */
static bool is_chip_of_director(const struct node *node)
{
	bool is_managed = node->description && strncmp(node->description, "MF0;", strlen("MF0;")) == 0;
	const char *model = is_managed ? strchr(node->description, ':') : NULL;

	return model && strchr(model, '/') != strrchr(model, '/');
}

struct panel_label port_label(const struct port *port)
{
	if (!node_is_switch(port->node) || !port->number || port_is_internal(port))
		return (struct panel_label){ VALUE_UNSUPPORTED };

	const struct panel *panel = panel_of(port->node);

	if (panel && is_chip_of_director(port->node))
		return (struct panel_label){ VALUE_UNSUPPORTED };
	return panel ? label_by_model(port, panel) : label_by_register(port);
}
