#include "source/image/builder.h"

#include <string.h>

enum { MELLANOX = 0x2c9, MTU_4096 = 5, EIGHT_VLS = 4, FOUR_VLS = 3, MASTER_PRIORITY = 15 };
enum { ADAPTER_CAPABILITIES = 0xa7510848, SWITCH_CAPABILITIES = 0xe4500848 };

#define DEFAULT_GID_PREFIX UINT64_C(0xfe80000000000000)

static const struct {
	uint16_t adapter, switch_chip;
} device_ids[SPEED_COUNT] = {
	[SPEED_SDR] = { 0x6274, 0xb924 },   [SPEED_DDR] = { 0x634a, 0xb924 }, [SPEED_QDR] = { 0x673c, 0xbd36 },
	[SPEED_FDR10] = { 0x1003, 0xc738 }, [SPEED_FDR] = { 0x1003, 0xc738 }, [SPEED_EDR] = { 0x1017, 0xcf08 },
	[SPEED_HDR] = { 0x101b, 0xd2f0 },   [SPEED_NDR] = { 0x1021, 0xd2f2 }, [SPEED_XDR] = { 0x1023, 0xd2f4 },
};

static uint8_t *info_of(struct image *image, struct image_port *port)
{
	return image_bytes(image, port, &port_info.record, 0);
}

static void equip_port(struct image *image, struct image_port *port, enum speed speed)
{
	uint8_t *info = info_of(image, port);
	uint64_t widths = BIT(1) | BIT(4) | (speed >= SPEED_HDR ? BIT(2) : 0);

	for (enum link_aspect aspect = LINK_ENABLED; aspect <= LINK_SUPPORTED; aspect++) {
		link_put_widths(info, aspect, widths);
		link_put_speeds(info, aspect, BIT(speed + 1) - BIT(SPEED_SDR));
	}
	link_put_widths(info, LINK_ACTIVE, BIT(4));
	link_put_speeds(info, LINK_ACTIVE, BIT(SPEED_SDR));
	field_put(&port_info.state, info, PORT_DOWN);
	field_put(&port_info.physical_state, info, PHYSICAL_POLLING);
	field_put(&port_info.down_default_state, info, PHYSICAL_POLLING);
	field_put(&port_info.mtu, info, MTU_4096);
	field_put(&port_info.mtu_capacity, info, MTU_4096);
	field_put(&port_info.vl_capacity, info, EIGHT_VLS);
	field_put(&port_info.operational_vls, info, FOUR_VLS);
	field_put(&port_info.vl_high_capacity, info, 8);
	field_put(&port_info.vl_low_capacity, info, 8);
	if (speed >= SPEED_HDR)
		image_put(image, port, &port_info_extended.capability_mask, 1);
	if (speed == SPEED_FDR10 || speed == SPEED_FDR) {
		image_put(image, port, &mlnx_port_info.speed_supported, 1);
		image_put(image, port, &mlnx_port_info.speed_enabled, 1);
	}
}

static void equip_end_port(struct image *image, struct image_port *port, enum speed speed)
{
	bool is_switch = port->node->type == NODE_TYPE_SWITCH, is_modern = speed >= SPEED_HDR;
	uint64_t own = (is_switch ? SWITCH_CAPABILITIES : ADAPTER_CAPABILITIES) | link_speed_capabilities(BIT(speed)) |
		       (is_modern ? PORT_HAS_INFO_EXTENDED : 0);
	uint64_t agent = PMA_HAS_EXTENDED_WITH_CASTS | PMA_HAS_XMIT_WAIT | (is_switch ? PMA_HAS_ALL_PORTS : 0) |
			 (is_modern ? PMA_HAS_RS_FEC | PMA_HAS_EXTENDED_ERRORS : 0);

	image_put(image, port, &port_info.capability_mask, own & UINT32_MAX);
	image_put(image, port, &port_info.capability_mask2, own >> 32);
	image_put(image, port, &port_info.gid_prefix, DEFAULT_GID_PREFIX);
	image_put(image, port, &port_info.guid_capacity, 8);
	image_put(image, port, &class_port_info.base_version, 1);
	image_put(image, port, &class_port_info.class_version, 1);
	image_put(image, port, &class_port_info.capability_mask, agent & UINT32_MAX);
	image_put(image, port, &class_port_info.capability_mask2, agent >> 32);
}

static struct image_node *add_node(struct image *image, enum node_type type, uint64_t guid, const char *name,
				   uint8_t port_count, uint16_t device_id)
{
	struct image_node *node = image_add_node(image, type, port_count);
	uint8_t *info = image_bytes(image, node->ports, &node_info.record, 0);

	field_put(&node_info.base_version, info, 1);
	field_put(&node_info.class_version, info, 1);
	field_put(&node_info.node_type, info, type);
	field_put(&node_info.port_count, info, port_count);
	field_put(&node_info.system_guid, info, guid);
	field_put(&node_info.node_guid, info, guid);
	field_put(&node_info.partition_capacity, info, type == NODE_TYPE_SWITCH ? 8 : 128);
	field_put(&node_info.device_id, info, device_id);
	field_put(&node_info.vendor_id, info, MELLANOX);
	memcpy(image_bytes(image, node->ports, &node_description.record, 0), name, strnlen(name, DESCRIPTION_SIZE));
	return node;
}

struct image_node *image_add_switch(struct image *image, uint64_t guid, const char *name, uint8_t port_count,
				    enum speed speed)
{
	struct image_node *node =
		add_node(image, NODE_TYPE_SWITCH, guid, name, port_count, device_ids[speed].switch_chip);

	for (unsigned number = 0; number <= port_count; number++) {
		node->ports[number].guid = guid;
		equip_port(image, &node->ports[number], speed);
	}
	equip_end_port(image, node->ports, speed);
	image_put(image, node->ports, &port_info.state, PORT_INIT);
	image_put(image, node->ports, &port_info.physical_state, PHYSICAL_LINK_UP);
	image_put(image, node->ports, &switch_info.linear_capacity, LID_UNICAST_TOP + 1);
	image_put(image, node->ports, &switch_info.multicast_capacity, 1024);
	image_put(image, node->ports, &switch_info.partition_capacity, 32);
	return node;
}

struct image_node *image_add_adapter(struct image *image, uint64_t guid, const char *name, uint8_t port_count,
				     enum speed speed)
{
	struct image_node *node = add_node(image, NODE_TYPE_ADAPTER, guid, name, port_count, device_ids[speed].adapter);

	for (unsigned number = 1; number <= port_count; number++) {
		node->ports[number].guid = guid + number - 1;
		equip_port(image, &node->ports[number], speed);
		equip_end_port(image, &node->ports[number], speed);
	}
	return node;
}

static void train_end(struct image *image, struct image_port *port, unsigned lanes, enum speed speed)
{
	link_put_widths(info_of(image, port), LINK_ACTIVE, BIT(lanes));
	link_put_speeds(info_of(image, port), LINK_ACTIVE, BIT(speed));
	if (image_get(port, &port_info_extended.capability_mask))
		image_put(image, port, &port_info_extended.fec_mode, speed >= SPEED_HDR ? FEC_RS_544 : FEC_NONE);
	if (image_get(port, &mlnx_port_info.speed_supported))
		image_put(image, port, &mlnx_port_info.speed_active, speed == SPEED_FDR10);
}

void image_train(struct image *image, struct image_port *port, unsigned lanes, enum speed speed)
{
	train_end(image, port, lanes, speed);
	train_end(image, port->peer, lanes, speed);
}

static uint64_t enabled_speeds(const struct image_port *port)
{
	return link_speeds(readings_find(port->readings, &port_info.record, 0),
			   readings_find(port->readings, &mlnx_port_info.record, 0), ALL_CAPABILITIES, LINK_ENABLED);
}

static void put_states(struct image *image, struct image_port *port, enum port_state state,
		       enum physical_state physical)
{
	field_put(&port_info.state, info_of(image, port), state);
	field_put(&port_info.physical_state, info_of(image, port), physical);
}

void image_cable(struct image *image, struct image_port *port, struct image_port *peer)
{
	image_join(port, peer);
	image_train(image, port, 4, best_of(enabled_speeds(port) & enabled_speeds(peer)));
	put_states(image, port, PORT_INIT, PHYSICAL_LINK_UP);
	put_states(image, peer, PORT_INIT, PHYSICAL_LINK_UP);
}

void image_unplug(struct image *image, struct image_port *port)
{
	put_states(image, port, PORT_DOWN, PHYSICAL_POLLING);
	if (!port->peer)
		return;
	put_states(image, port->peer, PORT_DOWN, PHYSICAL_POLLING);
	port->peer->peer = NULL;
	port->peer = NULL;
}

void image_add_sm(struct image *image, struct image_port *port, unsigned priority, enum sm_state state)
{
	image_put(image, port, &port_info.capability_mask, image_get(port, &port_info.capability_mask) | PORT_IS_SM);
	image_put(image, port, &sm_info.guid, port->guid);
	image_put(image, port, &sm_info.priority, priority);
	image_put(image, port, &sm_info.state, state);
}

/* Marks the LIDs that ports have, and returns the highest. */
static unsigned mark_taken_lids(struct image *image, bool *taken)
{
	unsigned top = 0;

	for (unsigned lid = 1; lid <= LID_UNICAST_TOP; lid++) {
		taken[lid] = image_port_of_lid(image, lid);
		top = taken[lid] ? lid : top;
	}
	return top;
}

void image_start_sm(struct image *image, struct image_port *master)
{
	AUTO(memory) bool *taken = allocate(LID_UNICAST_TOP + 1, sizeof(*taken));
	unsigned next = 1;

	image_add_sm(image, master, MASTER_PRIORITY, SM_MASTER);
	image_put(image, master, &port_info.lid, 1);

	unsigned top = mark_taken_lids(image, taken);

	FOR_EACH(node, &image->nodes) {
		for (struct image_port *port = (*node)->ports; port <= (*node)->ports + (*node)->port_count; port++) {
			if (image_get(port, &port_info.state) < PORT_INIT)
				continue;
			put_states(image, port, PORT_ACTIVE, PHYSICAL_LINK_UP);
			if (port != image_end_port(port))
				continue;
			image_put(image, port, &port_info.sm_lid, 1);
			while (next <= LID_UNICAST_TOP && taken[next])
				next++;
			if (!image_get(port, &port_info.lid) && next <= LID_UNICAST_TOP)
				image_put(image, port, &port_info.lid, next++);
		}
	}
	FOR_EACH(node, &image->nodes)
		if ((*node)->type == NODE_TYPE_SWITCH)
			image_put(image, (*node)->ports, &switch_info.linear_top, MAX(top, next - 1));
}
