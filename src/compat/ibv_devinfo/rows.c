/* Labels hold the old tool's tabs. Flags are given by number, as older headers lack the newer ones. */
#include "compat/ibv_devinfo/rows.h"

#include "source/verbs/verbs.h"

/* clang-format off */
#define MEMBER_OF(member) (((OWNER *)0)->member)
#define AT(member) { offsetof(OWNER, member), sizeof(MEMBER_OF(member)), _Generic(MEMBER_OF(member), int: true, default: false) }
#define ROW(key, label, member, ...) { key, label, AT(member), DEVINFO_##__VA_ARGS__ }
#define WHEN(member) .when = { AT(member) }

static const struct value_name device_flags[] = {
	{ BIT(0), "RESIZE_MAX_WR" }, { BIT(1), "BAD_PKEY_CNTR" }, { BIT(2), "BAD_QKEY_CNTR" }, { BIT(3), "RAW_MULTI" },
	{ BIT(4), "AUTO_PATH_MIG" }, { BIT(5), "CHANGE_PHY_PORT" }, { BIT(6), "UD_AV_PORT_ENFORCE" },
	{ BIT(7), "CURR_QP_STATE_MOD" }, { BIT(8), "SHUTDOWN_PORT" }, { BIT(9), "INIT_TYPE" },
	{ BIT(10), "PORT_ACTIVE_EVENT" }, { BIT(11), "SYS_IMAGE_GUID" }, { BIT(12), "RC_RNR_NAK_GEN" },
	{ BIT(13), "SRQ_RESIZE" }, { BIT(14), "N_NOTIFY_CQ" }, { BIT(17), "MEM_WINDOW" }, { BIT(18), "UD_IP_CSUM" },
	{ BIT(20), "XRC" }, { BIT(21), "MEM_MGT_EXTENSIONS" }, { BIT(23), "MEM_WINDOW_TYPE_2A" },
	{ BIT(24), "MEM_WINDOW_TYPE_2B" }, { BIT(25), "RC_IP_CSUM" }, { BIT(26), "RAW_IP_CSUM" },
	{ BIT(29), "MANAGED_FLOW_STEERING" }, { 0, NULL },
};

static const struct value_name extended_device_flags[] = {
	{ BIT(34), "RAW_SCATTER_FCS" }, { BIT(36), "PCI_WRITE_END_PADDING" }, { BIT(38), "FLUSH_GLOBAL" },
	{ BIT(39), "FLUSH_PERSISTENT" }, { BIT(40), "ATOMIC_WRITE" }, { BIT(41), "CC_DMA_BOUNCE" }, { 0, NULL },
};

static const struct value_name paging_flags[] = {
	{ BIT(0), "SUPPORT_SEND" }, { BIT(1), "SUPPORT_RECV" }, { BIT(2), "SUPPORT_WRITE" }, { BIT(3), "SUPPORT_READ" },
	{ BIT(4), "SUPPORT_ATOMIC" }, { BIT(5), "SUPPORT_SRQ" }, { BIT(6), "SUPPORT_FLUSH" },
	{ BIT(7), "SUPPORT_ATOMIC_WRITE" }, { 0, NULL },
};

static const struct value_name counter_operations[] = {
	{ BIT(0), "QP_ATTACH_SEND" }, { BIT(1), "QP_ATTACH_RECV" }, { BIT(2), "QP_ATTACH_RDMA_READ" },
	{ BIT(3), "QP_ATTACH_REMOTE_RDMA_READ" }, { BIT(4), "QP_ATTACH_RDMA_WRITE" },
	{ BIT(5), "QP_ATTACH_REMOTE_RDMA_WRITE" }, { 0, NULL },
};

#define OFFLOAD_QPS { BIT(IBV_QPT_RAW_PACKET), "SUPPORT_RAW_PACKET" }, { BIT(IBV_QPT_UD), "SUPPORT_UD" }

#define OWNER struct verbs_device
#define BASIC(member, tabs, ...) ROW(#member, "\t" #member ":" tabs, attr.orig_attr.member, __VA_ARGS__)
#define LIMIT(member, tabs) BASIC(member, tabs, NUMBER)
#define PAGING(key, member) \
	ROW(key, "\t" key ":\n", attr.member, FLAGS, .names = paging_flags, .unnamed = "NO SUPPORT")
#define IN(group_, member, label, ...) ROW(#member, label, attr.group_.member, __VA_ARGS__, .group = #group_)
#define TAG_MATCHING(member, label, ...) IN(tm_caps, member, label, __VA_ARGS__, WHEN(attr.tm_caps.max_num_tags))
#define WITH_MODERATION .when = { AT(attr.cq_mod_caps.max_cq_count), AT(attr.cq_mod_caps.max_cq_period) }

const struct devinfo_row device_rows[] = {
	ROW("transport", "\ttransport:\t\t\t", transport, ENUM, .unnamed = "invalid transport",
	    NAMES({ 0, "InfiniBand" }, { 1, "iWARP" }, { 2, "usNIC" }, { 3, "usNIC UDP" }, { 4, "unspecified" })),
	BASIC(fw_ver, "\t\t\t\t", TEXT, WHEN(attr.orig_attr.fw_ver[0])),
	BASIC(node_guid, "\t\t\t", GUID),
	BASIC(sys_image_guid, "\t\t\t", GUID),
	BASIC(vendor_id, "\t\t\t", HEX, .digits = 4),
	LIMIT(vendor_part_id, "\t\t\t"),
	BASIC(hw_ver, "\t\t\t\t", UPPER_HEX),
	ROW("board_id", "\tboard_id:\t\t\t", board_id, TEXT, WHEN(board_id[0])),
	LIMIT(phys_port_cnt, "\t\t\t"),
	{ 0 },
};

const struct devinfo_row verbose_device_rows[] = {
	BASIC(max_mr_size, "\t\t\t", HEX),
	BASIC(page_size_cap, "\t\t\t", HEX),
	LIMIT(max_qp, "\t\t\t\t"),
	LIMIT(max_qp_wr, "\t\t\t"),
	BASIC(device_cap_flags, "\t\t", HEX, .digits = 8),
	ROW("device_caps", "", attr.orig_attr.device_cap_flags, FLAGS, .names = device_flags),
	LIMIT(max_sge, "\t\t\t"),
	LIMIT(max_sge_rd, "\t\t\t"),
	LIMIT(max_cq, "\t\t\t\t"),
	LIMIT(max_cqe, "\t\t\t"),
	LIMIT(max_mr, "\t\t\t\t"),
	LIMIT(max_pd, "\t\t\t\t"),
	LIMIT(max_qp_rd_atom, "\t\t\t"),
	LIMIT(max_ee_rd_atom, "\t\t\t"),
	LIMIT(max_res_rd_atom, "\t\t"),
	LIMIT(max_qp_init_rd_atom, "\t\t"),
	LIMIT(max_ee_init_rd_atom, "\t\t"),
	BASIC(atomic_cap, "\t\t\t", ENUM, .unnamed = "invalid atomic capability",
	      NAMES({ 0, "ATOMIC_NONE" }, { 1, "ATOMIC_HCA" }, { 2, "ATOMIC_GLOB" })),
	LIMIT(max_ee, "\t\t\t\t"),
	LIMIT(max_rdd, "\t\t\t"),
	LIMIT(max_mw, "\t\t\t\t"),
	LIMIT(max_raw_ipv6_qp, "\t\t"),
	LIMIT(max_raw_ethy_qp, "\t\t"),
	LIMIT(max_mcast_grp, "\t\t\t"),
	LIMIT(max_mcast_qp_attach, "\t\t"),
	LIMIT(max_total_mcast_qp_attach, "\t"),
	LIMIT(max_ah, "\t\t\t\t"),
	LIMIT(max_fmr, "\t\t\t"),
	BASIC(max_map_per_fmr, "\t\t", NUMBER, WHEN(attr.orig_attr.max_fmr)),
	LIMIT(max_srq, "\t\t\t"),
	BASIC(max_srq_wr, "\t\t\t", NUMBER, WHEN(attr.orig_attr.max_srq)),
	BASIC(max_srq_sge, "\t\t\t", NUMBER, WHEN(attr.orig_attr.max_srq)),
	LIMIT(max_pkeys, "\t\t\t"),
	ROW("max_comp_cntr", "\tmax_comp_cntr:\t\t\t", completion_counters.max_counters, NUMBER,
	    WHEN(has_completion_counters)),
	ROW("comp_cntr_caps", "\tcomp_cntr_caps:\n", completion_counters.attach_operations, FLAGS,
	    .names = counter_operations, WHEN(has_completion_counters)),
	LIMIT(local_ca_ack_delay, "\t\t"),

	ROW("general_odp_caps", "\tgeneral_odp_caps:\n", attr.odp_caps.general_caps, FLAGS,
	    NAMES({ BIT(0), "ODP_SUPPORT" }, { BIT(1), "ODP_SUPPORT_IMPLICIT" })),
	PAGING("rc_odp_caps", odp_caps.per_transport_caps.rc_odp_caps),
	PAGING("uc_odp_caps", odp_caps.per_transport_caps.uc_odp_caps),
	PAGING("ud_odp_caps", odp_caps.per_transport_caps.ud_odp_caps),
	PAGING("xrc_odp_caps", xrc_odp_caps),

	ROW("completion_timestamp_mask", "\tcompletion timestamp_mask:\t\t\t", attr.completion_timestamp_mask, HEX,
	    .digits = 16, WHEN(attr.completion_timestamp_mask), .otherwise = "\tcompletion_timestamp_mask not supported\n"),
	ROW("hca_core_clock_khz", "\thca_core_clock:\t\t\t", attr.hca_core_clock, NUMBER, .suffix = "kHZ",
	    WHEN(attr.hca_core_clock), .otherwise = "\tcore clock not supported\n"),
	ROW("raw_packet_caps", "\traw packet caps:\n", attr.raw_packet_caps, FLAGS, WHEN(attr.raw_packet_caps),
	    NAMES({ BIT(0), "C-VLAN stripping offload" }, { BIT(1), "Scatter FCS offload" },
		  { BIT(2), "IP csum offload" }, { BIT(3), "Delay drop" })),
	ROW("device_cap_flags_ex", "\tdevice_cap_flags_ex:\t\t", attr.device_cap_flags_ex, UPPER_HEX),
	ROW("device_caps_ex", "", attr.device_cap_flags_ex, FLAGS, .names = extended_device_flags,
	    .shown_elsewhere = UINT32_MAX),

	IN(tso_caps, max_tso, "\ttso_caps:\n\t\tmax_tso:\t\t\t", NUMBER),
	IN(tso_caps, supported_qpts, "\t\tsupported_qp:\n", FLAGS, NAMES(OFFLOAD_QPS), WHEN(attr.tso_caps.max_tso)),

	IN(rss_caps, max_rwq_indirection_tables, "\trss_caps:\n\t\tmax_rwq_indirection_tables:\t\t\t", NUMBER),
	IN(rss_caps, max_rwq_indirection_table_size, "\t\tmax_rwq_indirection_table_size:\t\t\t", NUMBER),
	IN(rss_caps, rx_hash_function, "\t\trx_hash_function:\t\t\t\t", HEX),
	IN(rss_caps, rx_hash_fields_mask, "\t\trx_hash_fields_mask:\t\t\t\t", UPPER_HEX),
	IN(rss_caps, supported_qpts, "\t\tsupported_qp:\n", FLAGS, NAMES(OFFLOAD_QPS), WHEN(attr.rss_caps.supported_qpts)),
	ROW("max_wq_type_rq", "\tmax_wq_type_rq:\t\t\t", attr.max_wq_type_rq, NUMBER),

	ROW("qp_rate_limit_min_kbps", "\tpacket_pacing_caps:\n\t\tqp_rate_limit_min:\t",
	    attr.packet_pacing_caps.qp_rate_limit_min, NUMBER, "packet_pacing_caps", .suffix = "kbps"),
	ROW("qp_rate_limit_max_kbps", "\t\tqp_rate_limit_max:\t",
	    attr.packet_pacing_caps.qp_rate_limit_max, NUMBER, "packet_pacing_caps", .suffix = "kbps"),
	IN(packet_pacing_caps, supported_qpts, "\t\tsupported_qp:\n", FLAGS,
	   NAMES(OFFLOAD_QPS, { BIT(IBV_QPT_RC), "SUPPORT_RC" }), WHEN(attr.packet_pacing_caps.qp_rate_limit_max)),

	TAG_MATCHING(max_rndv_hdr_size, "\tmax_rndv_hdr_size:\t\t", NUMBER, .otherwise = "\ttag matching not supported\n"),
	TAG_MATCHING(max_num_tags, "\tmax_num_tags:\t\t\t", NUMBER),
	TAG_MATCHING(max_ops, "\tmax_ops:\t\t\t", NUMBER),
	TAG_MATCHING(max_sge, "\tmax_sge:\t\t\t", NUMBER),
	TAG_MATCHING(flags, "\tflags:\n", FLAGS, NAMES({ IBV_TM_CAP_RC, "IBV_TM_CAP_RC" })),

	IN(cq_mod_caps, max_cq_count, "\n\tcq moderation caps:\n\t\tmax_cq_count:\t", NUMBER, WITH_MODERATION),
	ROW("max_cq_period_us", "\t\tmax_cq_period:\t", attr.cq_mod_caps.max_cq_period, NUMBER, "cq_mod_caps",
	    .suffix = " us\n", WITH_MODERATION),
	ROW("max_device_memory_bytes", "\tmaximum available device memory:\t", attr.max_dm_size, NUMBER,
	    .suffix = "Bytes\n", WHEN(attr.max_dm_size)),
	ROW("num_comp_vectors", "\tnum_comp_vectors:\t\t", completion_vectors, NUMBER),
	{ 0 },
};
#undef OWNER

#define OWNER struct verbs_port
#define PORT(key, tabs, member, ...) ROW(#key, "\t\t\t" #key ":" tabs, member, __VA_ARGS__)
#define COUNT(key, tabs, member) PORT(key, tabs, member, NUMBER)
#define MTU(member) \
	PORT(member, "\t\t", attr.member, ENUM, .unnamed = "invalid MTU", \
	     NAMES({ 1, "256" }, { 2, "512" }, { 3, "1024" }, { 4, "2048" }, { 5, "4096" }))

const struct devinfo_row port_rows[] = {
	ROW("port", "\t\tport:\t", number, NUMBER),
	PORT(state, "\t\t\t", attr.state, ENUM, .unnamed = "invalid state",
	     NAMES({ 1, "PORT_DOWN" }, { 2, "PORT_INIT" }, { 3, "PORT_ARMED" }, { 4, "PORT_ACTIVE" })),
	MTU(max_mtu),
	MTU(active_mtu),
	COUNT(sm_lid, "\t\t\t", attr.sm_lid),
	COUNT(port_lid, "\t\t", attr.lid),
	PORT(port_lmc, "\t\t", attr.lmc, HEX, .digits = 2),
	PORT(link_layer, "\t\t", attr.link_layer, NAME, .unnamed = "Unknown",
	     NAMES({ 0, "Unspecified" }, { 1, "InfiniBand" }, { 2, "Ethernet" })),
	{ 0 },
};

const struct devinfo_row verbose_port_rows[] = {
	PORT(max_msg_sz, "\t\t", attr.max_msg_sz, HEX),
	PORT(port_cap_flags, "\t\t", attr.port_cap_flags, HEX, .digits = 8),
	PORT(port_cap_flags2, "\t", attr.port_cap_flags2, HEX, .digits = 4),
	PORT(max_vl_num, "\t\t", attr.max_vl_num, ENUM, .unnamed = "invalid value",
	     NAMES({ 1, "1" }, { 2, "2" }, { 3, "4" }, { 4, "8" }, { 5, "15" })),
	PORT(bad_pkey_cntr, "\t\t", attr.bad_pkey_cntr, HEX),
	PORT(qkey_viol_cntr, "\t\t", attr.qkey_viol_cntr, HEX),
	COUNT(sm_sl, "\t\t\t", attr.sm_sl),
	COUNT(pkey_tbl_len, "\t\t", attr.pkey_tbl_len),
	COUNT(gid_tbl_len, "\t\t", attr.gid_tbl_len),
	COUNT(subnet_timeout, "\t\t", attr.subnet_timeout),
	COUNT(init_type_reply, "\t", attr.init_type_reply),
	PORT(active_width, "\t\t", attr.active_width, ENUM, .unnamed = "invalid widthX",
	     NAMES({ 1, "1X" }, { 2, "4X" }, { 4, "8X" }, { 8, "12X" }, { 16, "2X" })),
	PORT(active_speed, "\t\t", active_speed, ENUM, .unnamed = "invalid speed",
	     NAMES({ 1, "2.5 Gbps" }, { 2, "5.0 Gbps" }, { 4, "10.0 Gbps" }, { 8, "10.0 Gbps" }, { 16, "14.0 Gbps" },
		   { 32, "25.0 Gbps" }, { 64, "50.0 Gbps" }, { 128, "100.0 Gbps" }, { 256, "200.0 Gbps" })),
	ROW("effective_speed_gbps", "\t\t\teffective_speed:\t", effective_speed, TENTHS, .suffix = " Gbps",
	    WHEN(has_effective_speed)),
	PORT(phys_state, "\t\t", attr.phys_state, ENUM, .unnamed = "invalid physical state", WHEN(has_physical_state),
	     NAMES({ 1, "SLEEP" }, { 2, "POLLING" }, { 3, "DISABLED" }, { 4, "PORT_CONFIGURATION TRAINNING" },
		   { 5, "LINK_UP" }, { 6, "LINK_ERROR_RECOVERY" }, { 7, "PHY TEST" })),
	{ 0 },
};
/* clang-format on */
