#include "source/image/demo.h"

#include <stdio.h>

#include "base/clock.h"
#include "fields/pma.h"
#include "source/image/builder.h"
#include "source/image/hardware.h"

/* Each GPU host has an adapter on each rail, and each rail has a leaf. One more leaf serves storage and management. */
enum { HOSTS = 32, RAILS = 8, SPINES = 8, RADIX = 64, FIRST_UPLINK = 33, STORAGE_HOSTS = 14 };
enum { LOCAL_LID = 18, TICK = 7, DAY_SECONDS = 24 * 3600, UPTIME_DAYS = 9 };

#define LOCAL_GUID UINT64_C(0x946dae0300c0ffe0)
#define ADAPTER_GUIDS UINT64_C(0x946dae0300a10000)
#define SWITCH_GUIDS UINT64_C(0xfc6a1c0300b20000)

struct cluster {
	struct image *image;
	struct image_node *leaves[RAILS + 1], *spines[SPINES];
	struct image_port *manager;
	double uptime_seconds;
};

static struct image_node *add_switch(struct image *image, const char *role, unsigned number)
{
	char name[DESCRIPTION_SIZE];

	snprintf(name, sizeof(name), "%s%02u", role, number);
	return image_add_switch(image, SWITCH_GUIDS + 0x40 * image->nodes.count, name, RADIX, SPEED_NDR);
}

static struct image_port *add_adapter(struct image *image, const char *host, unsigned number, unsigned device,
				      enum speed speed)
{
	char name[DESCRIPTION_SIZE];

	snprintf(name, sizeof(name), "%s%02u mlx5_%u", host, number, device);
	return &image_add_adapter(image, ADAPTER_GUIDS + 0x10 * image->nodes.count, name, 1, speed)->ports[1];
}

static void add_switches(struct cluster *cluster)
{
	unsigned spine_ports_used = 0;

	for (unsigned leaf = 0; leaf <= RAILS; leaf++)
		cluster->leaves[leaf] = add_switch(cluster->image, "leaf", leaf + 1);
	for (unsigned spine = 0; spine < SPINES; spine++)
		cluster->spines[spine] = add_switch(cluster->image, "spine", spine + 1);
	for (unsigned leaf = 0; leaf <= RAILS; leaf++) {
		unsigned cables = leaf < RAILS ? 4 : 2;

		for (unsigned at = 0; at < SPINES * cables; at++)
			image_cable(cluster->image, &cluster->leaves[leaf]->ports[FIRST_UPLINK + at],
				    &cluster->spines[at / cables]->ports[spine_ports_used + at % cables + 1]);
		spine_ports_used += cables;
	}
}

static void add_hosts(struct cluster *cluster)
{
	struct image *image = cluster->image;
	struct image_port *service_ports = cluster->leaves[RAILS]->ports;

	for (unsigned host = 1; host <= HOSTS; host++) {
		for (unsigned rail = 0; rail < RAILS; rail++) {
			bool is_crossed = host == 12 && (rail == 2 || rail == 3);

			image_cable(image, add_adapter(image, "gpu", host, rail, SPEED_NDR),
				    &cluster->leaves[is_crossed ? rail ^ 1 : rail]->ports[host]);
		}
	}
	for (unsigned host = 1; host <= STORAGE_HOSTS; host++)
		image_cable(image, add_adapter(image, "store", host, 0, SPEED_HDR), &service_ports[host]);
	cluster->manager = add_adapter(image, "manager", 1, 0, SPEED_NDR);
	image_cable(image, cluster->manager, &service_ports[STORAGE_HOSTS + 1]);
	image->local = &image_add_adapter(image, LOCAL_GUID, "login01 mlx5_0", 1, SPEED_NDR)->ports[1];
	image_cable(image, image->local, &service_ports[STORAGE_HOSTS + 2]);
	image_put(image, image->local, &port_info.lid, LOCAL_LID);
}

static void count_since_boot(const struct cluster *cluster, struct image_port *port, const char *key, double per_second)
{
	image_count(cluster->image, port, key, per_second * cluster->uptime_seconds, per_second);
}

static void add_traffic(const struct cluster *cluster, struct image_port *port)
{
	enum { WORDS_IN_PACKET = 1000 };
	bool is_service = port->node == cluster->leaves[RAILS] || port->peer->node == cluster->leaves[RAILS];
	double spread = (port->node->index * 37 + port->number * 11) % 29 / 29.0;
	double gbps = is_service ? 4 + 40 * spread : 110 + 85 * spread, words = gbps * 1e9 / 32;

	image_put(cluster->image, port, &samples_control.tick, TICK);
	count_since_boot(cluster, port, "xmit_data", words);
	count_since_boot(cluster, port, "xmit_packets", words / WORDS_IN_PACKET);
	count_since_boot(cluster, port, "unicast_xmit_packets", words / WORDS_IN_PACKET);
	count_since_boot(cluster, port, "xmit_wait", is_service ? 0 : 40000 * spread);
	count_since_boot(cluster, port->peer, "rcv_data", words);
	count_since_boot(cluster, port->peer, "rcv_packets", words / WORDS_IN_PACKET);
	count_since_boot(cluster, port->peer, "unicast_rcv_packets", words / WORDS_IN_PACKET);
	count_since_boot(cluster, port->peer, "fec_correctable_blocks", 300 + 900 * spread);
	count_since_boot(cluster, port->peer, "fec_corrected_symbols", 310 + 930 * spread);
}

/* The share is of an NDR link's time. */
static void make_wait(struct image *image, struct image_port *port, double share)
{
	image_count(image, port, "xmit_wait", 0, share * 400e9 / (8 * (TICK + 1)));
}

/* A storage server that cannot keep up holds up its leaf's uplinks too. */
static void add_congestion(const struct cluster *cluster)
{
	struct image_port *ports = cluster->leaves[RAILS]->ports;

	make_wait(cluster->image, &ports[3], 0.31);
	for (unsigned uplink = 0; uplink < 6; uplink++)
		make_wait(cluster->image, ports[FIRST_UPLINK + 2 * uplink].peer, 0.12 + 0.02 * uplink);
}

static void add_faults(const struct cluster *cluster)
{
	struct image *image = cluster->image;
	struct image_port *bad_cable = &cluster->leaves[6]->ports[39], *mended = &cluster->leaves[1]->ports[9];

	image_count(image, bad_cable, "symbol_errors", 18234, 412);
	image_count(image, bad_cable, "rcv_errors", 1630, 37);
	image_count(image, bad_cable, "fec_uncorrectable_blocks", 2307, 52);
	image_count(image, mended, "link_downed", 3, 0);
	image_count(image, mended, "symbol_errors", 96, 0);
	image_count(image, mended->peer, "link_downed", 3, 0);
	image_train(image, &cluster->leaves[4]->ports[21], 2, SPEED_NDR);
	image_train(image, &cluster->leaves[0]->ports[58], 4, SPEED_HDR);
	cluster->leaves[7]->ports[27].peer->node->faults.silent = true;
}

/* The link with errors has a dirty fibre: one lane gets a tenth of its light. */
static void add_weak_lane(struct image *image, struct image_port *port)
{
	image_put_register(image, port, &module_info.rx_power, image_module_lane(port, 2), 100);
	image_put_register(image, port, &phy_statistics.raw_ber, 0, BIT_ERROR_RATE(2, 4));
	image_put_register(image, port, &phy_statistics.lane_ber, 2, BIT_ERROR_RATE(8, 4));
	image_put_register(image, port, &phy_statistics.lane_errors, 2, UINT64_C(66000000000000));
	image_put_register(image, port, &phy_statistics.effective_ber, 0, BIT_ERROR_RATE(6, 14));
	image_put_register(image, port, &phy_statistics.effective_errors, 0, 18234);
	image_put_register(image, port, &phy_statistics.symbol_ber, 0, BIT_ERROR_RATE(6, 14));
	image_put_register(image, port, &phy_statistics.symbol_errors, 0, 18234);
	for (unsigned bin = 1; bin < 16; bin++)
		image_put_register(image, port, &fec_bin_counts.blocks, bin, UINT64_C(20000000000000) >> 2 * bin);
}

static void add_physical_faults(const struct cluster *cluster)
{
	enum { ALIGNMENT_LOSS = 4, STOPPED_FAN = 3, PCIE_GEN4 = 1 << 4 };
	struct image *image = cluster->image;
	struct image_port *mended = &cluster->leaves[1]->ports[9], *hot = &cluster->leaves[3]->ports[47];
	struct image_port *adapter = cluster->leaves[5]->ports[17].peer->node->ports;

	add_weak_lane(image, &cluster->leaves[6]->ports[39]);
	image_put_register(image, mended, &link_down_info.reason, 0, ALIGNMENT_LOSS);
	image_put_register(image, mended, &phy_counters.link_downs, 0, 3);
	image_put_register(image, hot, &module_info.temperature, 0, 83 * 256);
	image_put_register(image, hot + 1, &module_info.temperature, 0, 83 * 256);
	image_put_register(image, cluster->spines[4]->ports, &fan_speed.rpm, STOPPED_FAN, 0);
	image_put_register(image, cluster->spines[4]->ports, &fan_faults.too_slow, 0, BIT(STOPPED_FAN));
	image_put_register(image, adapter, &pcie_info.width_active, 0, 8);
	image_put_register(image, adapter, &pcie_info.speed_active, 0, PCIE_GEN4);
}

struct image *demo_image(void)
{
	struct image *image = image_new();
	struct cluster cluster = { .image = image };

	/* Traffic counters go on from one run to the next. */
	image->start_time = clock_read(CLOCK_REALTIME);
	cluster.uptime_seconds = UPTIME_DAYS * DAY_SECONDS + in_seconds(image->start_time % (DAY_SECONDS * SECOND));
	image->network = (struct image_network){ .delay = 5 * MICROSECOND, .service = 20 * MICROSECOND };

	add_switches(&cluster);
	add_hosts(&cluster);
	image_start_sm(image, cluster.manager);
	FOR_EACH(node, &image->nodes)
		for (unsigned number = 1; number <= (*node)->port_count; number++)
			if ((*node)->ports[number].peer)
				add_traffic(&cluster, &(*node)->ports[number]);
	image_add_hardware(image);
	add_faults(&cluster);
	add_physical_faults(&cluster);
	add_congestion(&cluster);
	return image;
}
