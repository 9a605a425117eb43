/* The SA's records of paths and of multicast groups. */
#include <math.h>

#include "source/image/builder.h"
#include "source/image/sa_agent.h"

/* An answer stays under a few hundred megabytes. The rest is what OpenSM sets by default. */
enum { MOST_PATHS = 1 << 22, DEFAULT_LIFETIME = 18, BROADCAST_QKEY = 0xb1b, MTU_2048 = 4, RATE_10 = 3, LINK_LOCAL = 2 };

struct path_end {
	struct image_port *port;
	unsigned lid;
};

struct path_ends {
	struct path_end *items;
	size_t count, capacity;
};

/* The narrowest place on a route. */
struct bottleneck {
	bool is_broken;
	bool knows_rate, knows_mtu;
	double gbps;
	unsigned mtu;
};

/* A GID is matched by its GUID, which even a file without subnet prefixes has. */
static struct path_ends find_ends(struct sa_table *table, const struct field *lid_row, const struct field *gid_row)
{
	struct path_ends ends = { 0 };
	uint64_t guid = bits_get(table->wanted, gid_row->offset + 64, 64);

	for (unsigned lid = 1; lid <= LID_UNICAST_TOP; lid++) {
		struct image_port *port =
			sa_table_allows(table, lid_row, lid) ? image_port_of_lid(table->image, lid) : NULL;

		if (!port || !sa_lid_of(port) || (sa_table_asks(table, gid_row) && port->guid != guid))
			continue;
		if (sa_table_asks(table, lid_row) || lid == sa_lid_of(port))
			PUSH(&ends, (struct path_end){ port, lid });
	}
	if (!ends.count && sa_table_asks(table, gid_row))
		table->answer->status = STATUS_SA_INVALID_GID;
	sa_table_waive(table, gid_row);
	return ends;
}

static void pass_through(struct bottleneck *narrowest, struct image_port *port)
{
	const struct reading *info = readings_find(port->readings, &port_info.record, 0);
	const struct reading *mlnx_info = readings_find(port->readings, &mlnx_port_info.record, 0);
	enum speed speed = best_of(link_speeds(info, mlnx_info, ALL_CAPABILITIES, LINK_ACTIVE));
	double gbps = best_of(link_widths(info, LINK_ACTIVE)) * speeds[speed].nominal_gbps;
	struct value mtu = field_read(&port_info.mtu, info, 0);

	narrowest->knows_rate &= gbps > 0;
	narrowest->knows_mtu &= value_known(mtu);
	narrowest->gbps = MIN(narrowest->gbps, gbps);
	narrowest->mtu = MIN(narrowest->mtu, mtu.number);
}

static struct bottleneck follow_route(const struct path_end *from, const struct path_end *to)
{
	struct bottleneck narrowest = { .knows_rate = true, .knows_mtu = true, .gbps = INFINITY, .mtu = UINT8_MAX };
	struct image_port *port = from->port;

	if (port == to->port)
		pass_through(&narrowest, port);
	for (unsigned hops = 0; image_end_port(port) != to->port; hops++) {
		struct image_node *node = port->node;

		if (node->type == NODE_TYPE_SWITCH) {
			struct value exit = forwarding_port(node->forwarding, to->lid);

			if (!value_known(exit))
				return (struct bottleneck){ 0 };
			port = exit.number <= node->port_count ? &node->ports[exit.number] : NULL;
		}
		if (!port || !port->peer || hops > MAX_HOPS || (hops && node->type != NODE_TYPE_SWITCH))
			return (struct bottleneck){ .is_broken = true };
		pass_through(&narrowest, port);
		port = port->peer;
	}
	return narrowest;
}

/* Of the fastest rate that a link of this speed carries. */
static unsigned rate_code(double gbps)
{
	const struct field *rate = &path_record.rate;
	unsigned best = rate->names->value;

	for (const struct value_name *code = rate->names; code->name; code++)
		if (sa_magnitude(rate, code->value) <= gbps &&
		    sa_magnitude(rate, code->value) > sa_magnitude(rate, best))
			best = code->value;
	return best;
}

static void put_exactly(struct sa_table *table, const struct field *field, unsigned code)
{
	sa_table_put(table, sa_selector(field), SELECTOR_EXACTLY);
	sa_table_put(table, field, code);
}

static void offer_path(struct sa_table *table, const struct path_end *from, const struct path_end *to)
{
	struct bottleneck narrowest = follow_route(from, to);
	unsigned saved_level = to->lid < from->port->level_count ? from->port->levels[to->lid] : 0;

	if (narrowest.is_broken || (from->port->level_count && !saved_level))
		return;
	sa_table_start(table, false);
	if (saved_level)
		sa_table_put(table, &path_record.sl, saved_level - 1);
	sa_table_put_gid(table, &path_record.sgid, from->port);
	sa_table_put_gid(table, &path_record.dgid, to->port);
	sa_table_put(table, &path_record.slid, from->lid);
	sa_table_put(table, &path_record.dlid, to->lid);
	if (narrowest.knows_mtu)
		put_exactly(table, &path_record.mtu, narrowest.mtu);
	if (narrowest.knows_rate)
		put_exactly(table, &path_record.rate, rate_code(narrowest.gbps));
	if (!table->image->is_file) {
		sa_table_put(table, &path_record.service_id, field_get(&path_record.service_id, table->wanted));
		sa_table_put(table, &path_record.reversible, true);
		sa_table_put(table, &path_record.sl, to->port->node->faults.path_sl);
		sa_table_put(table, &path_record.pkey, UINT16_MAX);
		put_exactly(table, &path_record.packet_lifetime, from->port == to->port ? 0 : DEFAULT_LIFETIME);
	}
	sa_table_offer(table);
}

void sa_offer_paths(struct sa_table *table)
{
	AUTO(vector) struct path_ends sources = find_ends(table, &path_record.slid, &path_record.sgid);
	AUTO(vector) struct path_ends destinations = find_ends(table, &path_record.dlid, &path_record.dgid);

	if (sources.count * destinations.count > MOST_PATHS) {
		table->answer->status = STATUS_SA_NO_RESOURCES;
		return;
	}
	if (!table->image->is_file)
		image_route(table->image);

	/* There is one path between two LIDs; and who does not need a reversible one takes it all the same. */
	sa_table_waive(table, &path_record.path_count);
	if (!field_get(&path_record.reversible, table->wanted))
		sa_table_waive(table, &path_record.reversible);
	FOR_EACH(from, &sources)
		FOR_EACH(to, &destinations)
			offer_path(table, from, to);
}

/* A made-up image has one group, IPoIB's broadcast, and each adapter has joined it. */
static void start_broadcast_group(struct sa_table *table)
{
	static const uint8_t mgid[GID_SIZE] = { 0xff, 0x12, 0x40, 0x1b, 0xff, 0xff, [12] = 0xff, 0xff, 0xff, 0xff };

	sa_table_start(table, true);
	memcpy(table->bytes + member_record.mgid.offset / 8, mgid, sizeof(mgid));
	sa_table_put(table, &member_record.qkey, BROADCAST_QKEY);
	sa_table_put(table, &member_record.mlid, LID_MULTICAST_BASE);
	sa_table_put(table, &member_record.pkey, UINT16_MAX);
	sa_table_put(table, &member_record.scope, LINK_LOCAL);
	put_exactly(table, &member_record.mtu, MTU_2048);
	put_exactly(table, &member_record.rate, RATE_10);
	put_exactly(table, &member_record.packet_lifetime, DEFAULT_LIFETIME);
}

void sa_offer_members(struct sa_table *table)
{
	start_broadcast_group(table);
	if (!table->is_trusted && !sa_table_asks(table, &member_record.port_gid)) {
		sa_table_offer(table);
		return;
	}
	sa_table_put(table, &member_record.join_state, 1);
	FOR_EACH(node, &table->image->nodes) {
		for (unsigned number = 1; (*node)->type == NODE_TYPE_ADAPTER && number <= (*node)->port_count;
		     number++) {
			sa_table_put_gid(table, &member_record.port_gid, &(*node)->ports[number]);
			if (sa_lid_of(&(*node)->ports[number]))
				sa_table_offer(table);
		}
	}
}
