/* The demo host's two adapters, with limits like those of a ConnectX-7. */
#include <arpa/inet.h>
#include <endian.h>

#include "source/verbs/verbs.h"

#define RAW_PACKET BIT(IBV_QPT_RAW_PACKET)

/* clang-format off */
static const struct verbs_device adapter = {
	.transport = IBV_TRANSPORT_IB,
	.board_id = "MT_0000000838",
	.completion_vectors = 63,
	.attr = {
		.orig_attr = {
			.fw_ver = "28.39.1002", .vendor_id = 0x02c9, .vendor_part_id = 4129, .phys_port_cnt = 1,
			.max_mr_size = UINT64_MAX, .page_size_cap = 0xfffffffffffff000, .device_cap_flags = 0x21361c36,
			.max_qp = 131072, .max_qp_wr = 32768, .max_sge = 30, .max_sge_rd = 30,
			.max_cq = 16777216, .max_cqe = 4194303, .max_mr = 16777216, .max_pd = 8388608,
			.max_qp_rd_atom = 16, .max_res_rd_atom = 2097152, .max_qp_init_rd_atom = 16,
			.atomic_cap = IBV_ATOMIC_HCA, .max_mw = 16777216, .max_ah = INT32_MAX,
			.max_mcast_grp = 2097152, .max_mcast_qp_attach = 240, .max_total_mcast_qp_attach = 503316480,
			.max_srq = 8388608, .max_srq_wr = 32767, .max_srq_sge = 31,
			.max_pkeys = 128, .local_ca_ack_delay = 16,
		},
		.odp_caps = { .general_caps = 3, .per_transport_caps = { .rc_odp_caps = 0x3f, .ud_odp_caps = 1 } },
		.xrc_odp_caps = 0x3d,
		.completion_timestamp_mask = INT64_MAX,
		.hca_core_clock = 1000000,
		.device_cap_flags_ex = 0x1021361c36,
		.cq_mod_caps = { .max_cq_count = 65535, .max_cq_period = 4095 },
		.max_dm_size = 131072,
	},
};

static const struct verbs_port active_port = {
	.number = 1,
	.has_physical_state = true,
	.attr = { .state = IBV_PORT_ACTIVE, .phys_state = 5, .max_mtu = IBV_MTU_4096, .active_mtu = IBV_MTU_4096,
		  .max_msg_sz = 1 << 30, .active_width = 2 },
};

/* clang-format on */

static void add_gid(struct verbs_device *device, enum ibv_gid_type type, const char *address)
{
	struct ibv_gid_entry entry = { .gid_index = device->gids.count, .port_num = 1, .gid_type = type };

	inet_pton(AF_INET6, address, entry.gid.raw);
	PUSH(&device->gids, entry);
}

static void make_infiniband(struct verbs_device *device, struct verbs_port *port)
{
	device->attr.tm_caps = (struct ibv_tm_caps){
		.max_rndv_hdr_size = 64, .max_num_tags = 127, .flags = IBV_TM_CAP_RC, .max_ops = 32768, .max_sge = 1
	};
	port->attr.link_layer = IBV_LINK_LAYER_INFINIBAND;
	port->attr.lid = 18;
	port->attr.sm_lid = 1;
	port->attr.port_cap_flags = 0xa751e848;
	port->attr.port_cap_flags2 = 0x0432;
	port->attr.max_vl_num = 3;
	port->attr.pkey_tbl_len = 128;
	port->attr.gid_tbl_len = 8;
	port->attr.subnet_timeout = 18;
	port->active_speed = 128;
	add_gid(device, IBV_GID_TYPE_IB, "fe80::946d:ae03:c0:ffe0");
}

static void make_roce(struct verbs_device *device, struct verbs_port *port)
{
	static const char *const addresses[] = { "fe80::966d:aeff:fec0:ffe2", "::ffff:192.0.2.18" };

	device->attr.raw_packet_caps = 0xf;
	device->attr.tso_caps = (struct ibv_tso_caps){ 262144, RAW_PACKET };
	device->attr.rss_caps = (struct ibv_rss_caps){ RAW_PACKET, 1048576, 2048, 0x800000ff, 1 };
	device->attr.max_wq_type_rq = 8388608;
	device->attr.packet_pacing_caps = (struct ibv_packet_pacing_caps){ 1, 200000000, RAW_PACKET };
	port->attr.link_layer = IBV_LINK_LAYER_ETHERNET;
	port->attr.port_cap_flags = 0x04010000;
	port->attr.pkey_tbl_len = 1;
	port->attr.gid_tbl_len = 255;
	port->active_speed = 64;
	for (size_t at = 0; at < COUNT_OF(addresses); at++) {
		add_gid(device, IBV_GID_TYPE_ROCE_V1, addresses[at]);
		add_gid(device, IBV_GID_TYPE_ROCE_V2, addresses[at]);
	}
}

static enum verbs_outcome demo_query(struct verbs *verbs UNUSED, size_t index, unsigned details UNUSED,
				     struct verbs_device *device, struct error *error UNUSED)
{
	struct verbs_port port = active_port;

	*device = adapter;
	device->attr.orig_attr.node_guid = htobe64(0x946dae0300c0ffe0 + 2 * index);
	device->attr.orig_attr.sys_image_guid = device->attr.orig_attr.node_guid;
	if (index == 0)
		make_infiniband(device, &port);
	else
		make_roce(device, &port);
	PUSH(&device->ports, port);
	return VERBS_OK;
}

static void demo_free(struct verbs *verbs)
{
	free(verbs);
}

struct verbs *verbs_open_demo(void)
{
	struct verbs *verbs = NEW(struct verbs);

	*verbs = (struct verbs){ .query = demo_query, .free = demo_free };
	PUSH(&verbs->names, "mlx5_0");
	PUSH(&verbs->names, "mlx5_1");
	return verbs;
}
