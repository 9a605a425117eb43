#include "source/file/draft.h"

#include <inttypes.h>

#include "base/out.h"
#include "fields/devices.h"

enum { MOST_DAMAGE_NAMED = 1000 };

void draft_damage(struct draft *draft, unsigned line, const char *format, ...)
{
	struct image *image = draft->image;
	AUTO(out) struct out text = { 0 };
	va_list values;

	if (image->damage.count > MOST_DAMAGE_NAMED)
		return;
	out_printf(&text, "%s line %u: ", draft->file->path, line);
	va_start(values, format);
	if (image->damage.count < MOST_DAMAGE_NAMED)
		out_vprintf(&text, format, values);
	else
		out_str(&text, "more damage, here and in other lines");
	va_end(values);
	PUSH(&image->damage, arena_text(&image->arena, text.data, text.used));
}

struct draft_node *draft_node(struct draft *draft, enum node_type type, uint64_t guid)
{
	struct draft_node *node;

	HASH_FIND(hh, draft->nodes, &guid, sizeof(guid), node);
	if (node && node->type != type) {
		draft_damage(draft, draft->file->line, "0x%016" PRIx64 " is another kind of node in line %u", guid,
			     node->first_line);
		return NULL;
	}
	if (!node) {
		node = NEW(struct draft_node);
		*node = (struct draft_node){
			.guid = guid, .type = type, .first_line = draft->file->line, .ports = NEW(struct draft_port)
		};
		HASH_ADD(hh, draft->nodes, guid, sizeof(guid), node);
		draft->port_total++;
	}
	return node;
}

struct draft_port *draft_port(struct draft *draft, struct draft_node *node, unsigned number)
{
	if (number > node->top_port) {
		node->ports = reallocate(node->ports, number + 1, sizeof(*node->ports));
		memset(node->ports + node->top_port + 1, 0, (number - node->top_port) * sizeof(*node->ports));
		draft->port_total += number - node->top_port;
		node->top_port = number;
	}
	return &node->ports[number];
}

static bool can_join(struct draft *draft, struct draft_node *node, unsigned number, const struct draft_node *peer,
		     unsigned peer_number)
{
	unsigned line = draft->file->line;

	if (!number || number >= ALL_PORTS || (value_known(node->port_count) && number > node->port_count.number)) {
		draft_damage(draft, line, "0x%016" PRIx64 " has no port %u", node->guid, number);
		return false;
	}

	const struct draft_port *port = draft_port(draft, node, number);

	if (node == peer && number == peer_number)
		draft_damage(draft, line, "port %u is cabled to itself", number);
	else if (port->peer && (port->peer != peer || port->peer_number != peer_number))
		draft_damage(draft, line, "port %u of 0x%016" PRIx64 " has another cable in line %u", number,
			     node->guid, port->own_line ?: port->peer_line);
	else
		return true;
	return false;
}

/* What a node says of itself counts over what its neighbours say. */
static void learn(struct draft_node *node, const struct draft_end *end, const struct link_facts *link, bool is_own)
{
	struct draft_port *port = &node->ports[end->number];
	struct draft_port *end_port = node->type == NODE_TYPE_SWITCH ? node->ports : port;

	node->name = node->name ?: end->name;
	if (end->port_guid && (is_own || !end_port->guid))
		end_port->guid = end->port_guid;
	if (value_known(end->lid) && (is_own || !value_known(end_port->lid)))
		end_port->lid = end->lid;
	if (value_known(end->lmc))
		end_port->lmc = end->lmc;
	if ((link->lanes || link->state) && (is_own || !port->link.lanes))
		port->link = is_own ? *link : (struct link_facts){ .lanes = link->lanes, .speed = link->speed };
}

void draft_cable(struct draft *draft, const struct draft_end *near, const struct draft_end *far,
		 const struct link_facts *link)
{
	struct draft_node *node = draft_node(draft, near->type, near->node_guid);
	struct draft_node *peer = node ? draft_node(draft, far->type, far->node_guid) : NULL;

	if (!peer || !can_join(draft, node, near->number, peer, far->number) ||
	    !can_join(draft, peer, far->number, node, near->number))
		return;

	struct draft_port *port = &node->ports[near->number], *other = &peer->ports[far->number];

	port->peer = peer;
	port->peer_number = far->number;
	other->peer = node;
	other->peer_number = near->number;
	port->own_line = other->peer_line = draft->file->line;
	learn(node, near, link, true);
	learn(peer, far, link, false);
}

/* An attribute of which the file holds only the fields that are put. */
struct part {
	uint8_t *bytes, *held;
};

static struct part add_part(struct image *image, struct image_port *port, const struct record *record)
{
	uint8_t *held = arena_allocate(&image->arena, record->size);
	struct reading reading = { .record = record, .held = held, .time = image->start_time, .state = VALUE_READ };

	return (struct part){ (uint8_t *)readings_store(&port->readings, &image->arena, &reading)->bytes, held };
}

static void hold(struct part part, const struct field *field)
{
	field_put(field, part.held, UINT64_MAX);
}

/* The number of an unknown value goes in too: the sweep needs a GUID and a count of ports to tell nodes apart. */
static void put(struct part part, const struct field *field, struct value value)
{
	field_put(field, part.bytes, value.number);
	if (value_known(value))
		hold(part, field);
}

static struct value known_if(bool is_known, uint64_t number)
{
	return (struct value){ is_known ? VALUE_READ : VALUE_NOT_IN_FILE, number };
}

static bool is_named_aggregation_node(const struct draft_node *node)
{
	return node->type == NODE_TYPE_ADAPTER && node->name && strstr(node->name, "Aggregation Node");
}

static void make_node_info(struct image *image, const struct draft_node *node)
{
	struct part info = add_part(image, node->made->ports, &node_info.record);
	struct value device_id = node->identity.device_id;

	if (!value_known(device_id) && is_named_aggregation_node(node))
		device_id.number = AGGREGATION_NODE_DEVICE;
	put(info, &node_info.node_type, value_of(node->type));
	put(info, &node_info.port_count, known_if(value_is(node->port_count, node->top_port), node->top_port));
	put(info, &node_info.node_guid, known_if(!node->guid_is_of_port, node->guid));
	put(info, &node_info.system_guid, node->identity.system_guid);
	put(info, &node_info.vendor_id, node->identity.vendor_id);
	put(info, &node_info.device_id, device_id);
	hold(info, &node_info.local_port);
	if (node->type != NODE_TYPE_SWITCH || node->ports[0].guid)
		hold(info, &node_info.port_guid);
}

static void put_link(struct image *image, struct image_port *port, struct part info, const struct link_facts *link)
{
	/* The dump's own packets crossed the link, which they do in any logical state. */
	put(info, &port_info.physical_state, value_of(link->physical_state ?: PHYSICAL_LINK_UP));
	put(info, &port_info.state, known_if(link->state, link->state));
	if (link->better_lanes) {
		link_put_widths(info.bytes, LINK_ENABLED, BIT(link->lanes) | BIT(link->better_lanes));
		hold(info, &port_info.width_enabled);
	}
	if (link->better_speed) {
		link_put_speeds(info.bytes, LINK_ENABLED, BIT(link->speed) | BIT(link->better_speed));
		hold(info, &port_info.speed_enabled);
		hold(info, &port_info.speed_ext_enabled);
		hold(info, &port_info.speed_ext2_enabled);
	}
	if (link->lanes) {
		link_put_widths(info.bytes, LINK_ACTIVE, BIT(link->lanes));
		hold(info, &port_info.width_active);
	}
	if (link->speed) {
		link_put_speeds(info.bytes, LINK_ACTIVE, BIT(link->speed));
		hold(info, link->speed < SPEED_FDR ? &port_info.speed_active : &port_info.speed_ext_active);
	}
	if (link->speed >= SPEED_XDR)
		hold(info, &port_info.speed_ext2_active);
	if (link->speed == SPEED_FDR10)
		put(add_part(image, port, &mlnx_port_info.record), &mlnx_port_info.speed_active, value_of(1));
	if (value_known(link->speed_code))
		put(info, &port_info.speed_active, link->speed_code);
	put(info, &port_info.vl_capacity, link->vl_capacity);
}

/* The capabilities are not held: they only let the speeds be decoded. */
static void put_end_port(struct part info, const struct draft_port *port, uint64_t speeds_in_use)
{
	uint64_t capabilities = link_speed_capabilities(speeds_in_use);

	put(info, &port_info.lid, port->lid);
	put(info, &port_info.lmc, port->lmc);
	field_put(&port_info.capability_mask, info.bytes, capabilities & UINT32_MAX);
	field_put(&port_info.capability_mask2, info.bytes, capabilities >> 32);
}

static void make_ports(struct image *image, const struct draft_node *node)
{
	bool is_switch = node->type == NODE_TYPE_SWITCH;
	uint64_t speeds_in_use = 0;

	for (unsigned number = 1; number <= node->top_port; number++) {
		const struct draft_port *port = &node->ports[number];
		struct image_port *made = &node->made->ports[number];

		made->guid = is_switch ? node->ports[0].guid : port->guid;
		if (!port->peer && !(port->link.is_without_peer && port->link.physical_state))
			continue;

		struct part info = add_part(image, made, &port_info.record);

		made->peer = port->peer ? &port->peer->made->ports[port->peer_number] : NULL;
		put_link(image, made, info, &port->link);
		speeds_in_use |= BIT(port->link.speed) | BIT(port->link.better_speed);
		if (!is_switch)
			put_end_port(info, port, BIT(port->link.speed) | BIT(port->link.better_speed));
	}
	if (!is_switch)
		return;
	node->made->ports[0].guid = node->ports[0].guid;
	put_end_port(add_part(image, node->made->ports, &port_info.record), node->ports, speeds_in_use);
	if (value_known(node->enhanced_port0))
		put(add_part(image, node->made->ports, &switch_info.record), &switch_info.enhanced_port0,
		    node->enhanced_port0);
}

static void make_description(struct image *image, const struct draft_node *node)
{
	struct part description = add_part(image, node->made->ports, &node_description.record);

	memcpy(description.bytes, node->name, strnlen(node->name, DESCRIPTION_SIZE));
	memset(description.held, UINT8_MAX, DESCRIPTION_SIZE);
}

static bool has_aggregation_records(const struct draft *draft)
{
	for (const struct draft_node *node = draft->nodes; node; node = node->hh.next)
		if (node->record_line && is_named_aggregation_node(node))
			return true;
	return false;
}

/* Every cable is in a whole dump twice. */
static void note_missing_lines(struct draft *draft, const struct draft_node *node)
{
	if (!node->record_line) {
		draft_damage(draft, node->first_line,
			     "\"%.64s\" (0x%016" PRIx64 ") has no record of its own: the file is cut or damaged",
			     node->name ?: "", node->guid);
		return;
	}
	for (unsigned number = 1; number <= node->top_port; number++)
		if (node->ports[number].peer && !node->ports[number].own_line)
			draft_damage(draft, node->record_line,
				     "this record lacks port %u, which line %u names: the file is cut or damaged",
				     number, node->ports[number].peer_line);
}

static struct image_port *port_to_start_at(const struct draft_node *node, uint64_t port_guid)
{
	struct image_port *first = NULL;

	if (node->type == NODE_TYPE_SWITCH)
		return node->made->ports;
	for (struct image_port *port = node->made->ports + node->top_port; port > node->made->ports; port--) {
		if (port->peer && port->guid == port_guid)
			return port;
		first = port->peer || !first ? port : first;
	}
	return first;
}

struct image *draft_finish(struct draft *draft)
{
	struct image *image = draft->image;
	struct draft_node *origin;
	/* People take the records of aggregation nodes out, as they are no hosts. */
	bool expects_aggregation = has_aggregation_records(draft);

	HASH_FIND(hh, draft->nodes, &draft->origin_guid, sizeof(draft->origin_guid), origin);
	if (!origin && draft->origin_line)
		draft_damage(draft, draft->origin_line, "this node has no record: the file is cut or damaged");
	for (struct draft_node *node = draft->nodes; node; node = node->hh.next) {
		draft_port(draft, node, 1);
		node->made = image_add_node(image, node->type, node->top_port);
	}
	for (struct draft_node *node = draft->nodes; node; node = node->hh.next) {
		if (expects_aggregation || !is_named_aggregation_node(node))
			note_missing_lines(draft, node);
		make_node_info(image, node);
		if (node->name)
			make_description(image, node);
		make_ports(image, node);
		if (node == (origin ?: draft->nodes))
			image->local = port_to_start_at(node, draft->origin_port_guid);
	}
	draft->image = NULL;
	return image;
}

void draft_cleanup(struct draft *draft)
{
	struct draft_node *node = draft->nodes;

	HASH_CLEAR(hh, draft->nodes);
	for (struct draft_node *next; node; node = next) {
		next = node->hh.next;
		free(node->ports);
		free(node);
	}
	image_cleanup(&draft->image);
}
