#include "compat/listed_nodes/text.h"

#include "compat/listed_nodes/director.h"

const char *listed_name(const struct node *node)
{
	return node->is_nameless && node->description ? node->description : node->name;
}

static void out_right(struct out *out, const char *word, int width)
{
	out_repeat(out, ' ', width - (ptrdiff_t)strlen(word));
	out_str(out, word);
}

void out_number(struct out *out, struct value value, int width)
{
	if (value_known(value))
		out_uint_padded(out, value.number, width, ' ');
	else
		out_right(out, "?", width);
}

void out_port_guid(struct out *out, const struct port *port)
{
	if (port->guid)
		out_guid(out, port->guid);
	else
		out_right(out, "?", sizeof("0x0123456789abcdef") - 1);
	out_char(out, ' ');
}

static unsigned better_grade(const struct port *port, uint64_t (*grades)(const struct port *, enum link_aspect))
{
	unsigned active = port->peer ? best_of(grades(port, LINK_ACTIVE)) : 0;
	uint64_t better = active ? grades(port, LINK_ENABLED) & ~bits_maximum(active + 1) : 0;

	if (!better)
		return 0;
	return best_of(better & grades(port, LINK_SUPPORTED) & grades(port->peer, LINK_ENABLED) &
		       grades(port->peer, LINK_SUPPORTED));
}

unsigned link_better_lanes(const struct port *port)
{
	return better_grade(port, port_widths);
}

enum speed link_better_speed(const struct port *port)
{
	return better_grade(port, port_speeds);
}

static const char *lane_rate(enum speed speed)
{
	if (speed == SPEED_UNKNOWN)
		return "???";
	if (speed == SPEED_FDR10)
		return "10.0 Gbps (FDR10)";
	if (speed >= SPEED_XDR)
		return value_name(port_info.speed_ext2_active.names, BIT(speed - SPEED_XDR));
	if (speed >= SPEED_FDR)
		return value_name(port_info.speed_ext_active.names, BIT(speed - SPEED_FDR));
	return value_name(port_info.speed_active.names, BIT(speed - SPEED_SDR));
}

static void out_name_of(struct out *out, const struct port *port, const struct field *field, int width)
{
	out_right(out, value_name(field->names, port_value(port, field).number) ?: "???", width);
}

static void out_address(struct out *out, const struct port *port, const char *gap)
{
	unsigned external = external_port_number(port);

	out_number(out, port_lid(port), 6);
	out_str(out, gap);
	out_uint_padded(out, port->number, 4, ' ');
	if (external)
		out_printf(out, "[%2u] ", external);
	else
		out_str(out, "[  ] ");
}

void out_link_state(struct out *out, const struct port *port, const char *gap)
{
	out_address(out, port, gap);
	out_str(out, "==(");
	if (port_is_down(port)) {
		out_repeat(out, ' ', 13);
	} else {
		out_name_of(out, port, &port_info.width_active, 3);
		out_right(out, lane_rate(port_speed(port)), 19);
	}
	out_char(out, ' ');
	out_name_of(out, port, &port_info.state, 6);
	out_char(out, '/');
	out_name_of(out, port, &port_info.physical_state, 8);
	out_char(out, ')');
}

static void out_advice(struct out *out, const struct port *port)
{
	unsigned lanes = link_better_lanes(port);
	enum speed speed = link_better_speed(port);

	if (lanes)
		out_printf(out, "Could be %uX", lanes);
	out_char(out, ' ');
	if (speed)
		out_printf(out, "Could be %s", speed == SPEED_FDR10 ? "FDR10" : lane_rate(speed));
	if (speed == SPEED_FDR10 && port_speed(port) == SPEED_QDR)
		out_str(out, " (Found link at QDR but expected speed is FDR10)");
}

void out_far_end(struct out *out, const struct port *port)
{
	out_address(out, port->peer, " ");
	out_quoted(out, listed_name(port->peer->node), '"');
	out_str(out, " (");
	out_advice(out, port);
	out_str(out, ")\n");
}
