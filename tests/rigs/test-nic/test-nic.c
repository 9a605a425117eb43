// SPDX-License-Identifier: MIT OR GPL-2.0
/*
 * A kernel module that makes the Ethernet interfaces nic0 to nic3. They carry nothing, and have what only hardware has:
 * PFC, buffers, a DSCP table, pause, FEC, lanes and statistics. So 'dcb' and 'ethtool' can set and show all of these,
 * and the kernel's own code writes the replies.
 *
 * The statistics have mlx5's names, and as there a priority's are listed only while it has PFC. Each is 1000 times its
 * place in the list, and the parameters below add to nic0's. nic3 lists none, and has only FEC's standard counts.
 *
 * nic0's optical module is the file module in debugfs: 256 bytes for each page, and those of address 0x51 as page 32.
 */
#include <linux/debugfs.h>
#include <linux/etherdevice.h>
#include <linux/ethtool.h>
#include <linux/module.h>
#include <net/dcbnl.h>

enum { NIC_COUNT = 4, PLAIN_NIC = 3 };

static unsigned long crc_errors, pause_storms, discards, pauses;
module_param(crc_errors, ulong, 0644);
module_param(pause_storms, ulong, 0644);
module_param(discards, ulong, 0644);
module_param(pauses, ulong, 0644);

struct nic {
	int number;
	struct ieee_pfc pfc;
	struct dcbnl_buffer buffers;
	struct ethtool_pauseparam pause;
	u32 fec, speed, lanes;
};

static struct net_device *devices[NIC_COUNT];

static u8 module_memory[33][256];
static struct dentry *module_file;

static ssize_t write_module(struct file *file, const char __user *bytes, size_t size, loff_t *offset)
{
	return simple_write_to_buffer(module_memory, sizeof(module_memory), offset, bytes, size);
}

static const struct file_operations module_operations = { .owner = THIS_MODULE, .write = write_module };

static int read_module(struct net_device *device, const struct ethtool_module_eeprom *place,
		       struct netlink_ext_ack *remark)
{
	unsigned page = place->i2c_address == 0x51 ? 32 : place->page;

	if (page >= ARRAY_SIZE(module_memory))
		return -EINVAL;
	memcpy(place->data, module_memory[page] + place->offset, place->length);
	return place->length;
}

static struct nic *nic_of(struct net_device *device)
{
	return netdev_priv(device);
}

static int get_pfc(struct net_device *device, struct ieee_pfc *pfc)
{
	*pfc = nic_of(device)->pfc;
	return 0;
}

static int set_pfc(struct net_device *device, struct ieee_pfc *pfc)
{
	nic_of(device)->pfc = *pfc;
	return 0;
}

static int get_buffers(struct net_device *device, struct dcbnl_buffer *buffers)
{
	*buffers = nic_of(device)->buffers;
	return 0;
}

static int set_buffers(struct net_device *device, struct dcbnl_buffer *buffers)
{
	nic_of(device)->buffers = *buffers;
	return 0;
}

static const struct dcbnl_rtnl_ops dcb_operations = {
	.ieee_getpfc = get_pfc,
	.ieee_setpfc = set_pfc,
	.dcbnl_getbuffer = get_buffers,
	.dcbnl_setbuffer = set_buffers,
};

static void get_pause(struct net_device *device, struct ethtool_pauseparam *pause)
{
	pause->rx_pause = nic_of(device)->pause.rx_pause;
	pause->tx_pause = nic_of(device)->pause.tx_pause;
}

static int set_pause(struct net_device *device, struct ethtool_pauseparam *pause)
{
	nic_of(device)->pause = *pause;
	return 0;
}

static int get_fec(struct net_device *device, struct ethtool_fecparam *fec)
{
	fec->fec = fec->active_fec = nic_of(device)->fec;
	return 0;
}

static int set_fec(struct net_device *device, struct ethtool_fecparam *fec)
{
	nic_of(device)->fec = fec->fec;
	return 0;
}

static void get_fec_counts(struct net_device *device, struct ethtool_fec_stats *counts)
{
	counts->corrected_blocks.lanes[0] = 5000000000;
	counts->corrected_blocks.lanes[1] = 7;
	counts->uncorrectable_blocks.total = 11;
}

static int get_link(struct net_device *device, struct ethtool_link_ksettings *link)
{
	link->base.speed = nic_of(device)->speed;
	link->base.port = nic_of(device)->number ? PORT_DA : PORT_FIBRE;
	link->base.duplex = DUPLEX_FULL;
	link->lanes = nic_of(device)->lanes;
	return 0;
}

static int set_link(struct net_device *device, const struct ethtool_link_ksettings *link)
{
	nic_of(device)->speed = link->base.speed;
	nic_of(device)->lanes = link->lanes;
	return 0;
}

/* Fills in the names or the values, if there is room for them, and gives their count. */
static int list_statistics(struct net_device *device, u8 *names, u64 *values)
{
	int count = 0;

#define STATISTIC(more, ...) \
	do { \
		if (names) \
			ethtool_sprintf(&names, __VA_ARGS__); \
		if (values) \
			values[count] = 1000 * (count + 1) + (nic_of(device)->number ? 0 : (more)); \
		count++; \
	} while (0)

	for (int priority = 0; priority < IEEE_8021QAZ_MAX_TCS; priority++) {
		if (!(nic_of(device)->pfc.pfc_en & BIT(priority)))
			continue;
		STATISTIC(pauses, "rx_prio%d_pause", priority);
		STATISTIC(pauses, "rx_prio%d_pause_duration", priority);
		STATISTIC(0, "rx_prio%d_pause_transition", priority);
		STATISTIC(pauses, "tx_prio%d_pause", priority);
		STATISTIC(pauses, "tx_prio%d_pause_duration", priority);
	}
	for (int queue = 0; queue < 3000; queue++)
		STATISTIC(0, "rx%d_packets", queue);
	STATISTIC(crc_errors, "rx_crc_errors_phy");
	STATISTIC(discards, "rx_discards_phy");
	STATISTIC(pause_storms, "tx_pause_storm_error_events");
	STATISTIC(discards, "rx_corrected_bits_phy");
	STATISTIC(0, "rx_pcs_symbol_err_phy");
	return count;
}

static int count_statistics(struct net_device *device, int set)
{
	bool has_some = set == ETH_SS_STATS && nic_of(device)->number != PLAIN_NIC;

	return has_some ? list_statistics(device, NULL, NULL) : -EOPNOTSUPP;
}

static void get_names(struct net_device *device, u32 set, u8 *names)
{
	list_statistics(device, names, NULL);
}

static void get_values(struct net_device *device, struct ethtool_stats *header, u64 *values)
{
	list_statistics(device, NULL, values);
}

static const struct ethtool_ops ethtool_operations = {
	.cap_link_lanes_supported = true,
	.get_link = ethtool_op_get_link,
	.get_link_ksettings = get_link,
	.set_link_ksettings = set_link,
	.get_pauseparam = get_pause,
	.set_pauseparam = set_pause,
	.get_fecparam = get_fec,
	.set_fecparam = set_fec,
	.get_fec_stats = get_fec_counts,
	.get_module_eeprom_by_page = read_module,
	.get_sset_count = count_statistics,
	.get_strings = get_names,
	.get_ethtool_stats = get_values,
};

static netdev_tx_t drop(struct sk_buff *packet, struct net_device *device)
{
	dev_kfree_skb(packet);
	return NETDEV_TX_OK;
}

static const struct net_device_ops device_operations = {
	.ndo_start_xmit = drop,
	.ndo_set_mac_address = eth_mac_addr,
};

static void remove_all(void)
{
	debugfs_remove(module_file);
	for (int number = 0; number < NIC_COUNT && devices[number]; number++) {
		unregister_netdev(devices[number]);
		free_netdev(devices[number]);
	}
}

static int add(int number)
{
	struct net_device *device = alloc_netdev(sizeof(struct nic), "nic%d", NET_NAME_ENUM, ether_setup);

	if (!device)
		return -ENOMEM;
	*nic_of(device) = (struct nic){
		.number = number,
		.pfc.pfc_cap = IEEE_8021QAZ_MAX_TCS,
		.buffers.buffer_size[0] = 262016,
		.fec = ETHTOOL_FEC_RS,
		.speed = 100000,
		.lanes = 2,
	};
	device->netdev_ops = &device_operations;
	device->ethtool_ops = &ethtool_operations;
	device->dcbnl_ops = &dcb_operations;
	device->max_mtu = 9216;
	eth_hw_addr_random(device);

	int code = register_netdev(device);

	if (code)
		free_netdev(device);
	else
		devices[number] = device;
	return code;
}

static int add_all(void)
{
	int code = 0;

	module_file = debugfs_create_file("module", 0200, NULL, NULL, &module_operations);
	for (int number = 0; number < NIC_COUNT && !code; number++)
		code = add(number);
	if (code)
		remove_all();
	return code;
}

module_init(add_all);
module_exit(remove_all);
MODULE_DESCRIPTION("Ethernet interfaces with DCB and ethtool settings, for tests");
MODULE_LICENSE("Dual MIT/GPL");
