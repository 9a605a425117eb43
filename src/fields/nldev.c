#include "fields/nldev.h"

#include <string.h>

#define ROW(key_, attribute_, type_, ...) \
	{ \
		.key = (key_), .attribute = ATTR(attribute_), .type = NLDEV_##type_, __VA_ARGS__ \
	}

/* Scripts match these names, so their old misspellings stay. */
/* clang-format off */
static const struct value_name device_capabilities[] = {
	{ 0, "RESIZE_MAX_WR" }, { 1, "BAD_PKEY_CNTR" }, { 2, "BAD_QKEY_CNTR" }, { 3, "RAW_MULTI" },
	{ 4, "AUTO_PATH_MIG" }, { 5, "CHANGE_PHY_PORT" }, { 6, "UD_AV_PORT_ENFORCE_PORT_ENFORCE" },
	{ 7, "CURR_QP_STATE_MOD" }, { 8, "SHUTDOWN_PORT" }, { 9, "INIT_TYPE" }, { 10, "PORT_ACTIVE_EVENT" },
	{ 11, "SYS_IMAGE_GUID" }, { 12, "RC_RNR_NAK_GEN" }, { 13, "SRQ_RESIZE" }, { 14, "N_NOTIFY_CQ" },
	{ 15, "LOCAL_DMA_LKEY" }, { 17, "MEM_WINDOW" }, { 18, "UD_IP_CSUM" }, { 19, "UD_TSO" }, { 20, "XRC" },
	{ 21, "MEM_MGT_EXTENSIONS" }, { 22, "BLOCK_MULTICAST_LOOPBACK" }, { 23, "MEM_WINDOW_TYPE_2A" },
	{ 24, "MEM_WINDOW_TYPE_2B" }, { 25, "RC_IP_CSUM" }, { 26, "RAW_IP_CSUM" }, { 27, "CROSS_CHANNEL" },
	{ 29, "MANAGED_FLOW_STEERING" }, { 30, "SIGNATURE_HANDOVER" }, { 31, "ON_DEMAND_PAGING" },
	{ 32, "SG_GAPS_REG" }, { 33, "VIRTUAL_FUNCTION" }, { 34, "RAW_SCATTER_FCS" }, { 35, "RDMA_NETDEV_OPA_VNIC" },
	{ 36, "PCI_WRITE_END_PADDING" }, { 38, "FLUSH_GLOBAL" }, { 39, "FLUSH_PERSISTENT" }, { 40, "ATOMIC_WRITE" },
	{ 41, "CC_DMA_BOUNCE" }, { 0 },
};

static const struct value_name port_capabilities[] = {
	{ 0, "RESERVED" }, { 1, "SM" }, { 2, "NOTICE" }, { 3, "TRAP" }, { 4, "OPT_IPD" }, { 5, "AUTO_MIGR" },
	{ 6, "SL_MAP" }, { 7, "MKEY_NVRAM" }, { 8, "PKEY_NVRAM" }, { 9, "LED_INFO" }, { 10, "SM_DISABLED" },
	{ 11, "SYS_IMAGE_GUID" }, { 12, "PKEY_SW_EXT_PORT_TRAP" }, { 13, "CABLE_INFO" }, { 14, "EXTENDED_SPEEDS" },
	{ 15, "CAP_MASK2" }, { 16, "CM" }, { 17, "SNMP_TUNNEL" }, { 18, "REINIT" }, { 19, "DEVICE_MGMT" },
	{ 20, "VENDOR_CLASS" }, { 21, "DR_NOTICE" }, { 22, "CAP_MASK_NOTICE" }, { 23, "BOOT_MGMT" },
	{ 24, "LINK_LATENCY" }, { 25, "CLIENT_REG" }, { 26, "OTHER_LOCAL_CHANGES" }, { 27, "LINK_SPPED_WIDTH" },
	{ 28, "VENDOR_SPECIFIC_MADS" }, { 29, "MULT_PKER_TRAP" }, { 30, "MULT_FDB" }, { 31, "HIERARCHY_INFO" },
	{ 32, "SET_NODE_DESC" }, { 33, "EXT_INFO" }, { 34, "VIRT" }, { 35, "SWITCH_POR_STATE_TABLE" },
	{ 36, "LINK_WIDTH_2X" }, { 37, "LINK_SPEED_HDR" }, { 42, "LINK_SPEED_NDR" }, { 43, "EXTENDED_SPEEDS2" },
	{ 44, "LINK_SPEED_XDR" }, { 0 },
};

static const struct value_name qp_types[] = {
	{ QP_TYPE_SMI, "SMI" }, { QP_TYPE_GSI, "GSI" }, { QP_TYPE_RC, "RC" }, { QP_TYPE_UC, "UC" },
	{ QP_TYPE_UD, "UD" }, { 5, "RAW_IPV6" }, { 6, "RAW_ETHERTYPE" }, { 8, "RAW_PACKET" }, { 9, "XRC_INI" },
	{ 10, "XRC_TGT" }, { QP_TYPE_DRIVER, "DRIVER" }, { 0 },
};
/* clang-format on */

const struct nldev_field nldev_device_fields[] = {
	ROW("node_type", DEV_NODE_TYPE, ENUM, .unnamed = "unknown",
	    NAMES({ 1, "ca" }, { 2, "switch" }, { 3, "router" }, { 4, "rnic" }, { 5, "usnic" }, { 6, "usnic_udp" },
		  { 7, "unspecified" })),
	ROW("protocol", DEV_PROTOCOL, TEXT),
	ROW("fw", FW_VERSION, TEXT),
	ROW("node_guid", NODE_GUID, GUID),
	ROW("sys_image_guid", SYS_IMAGE_GUID, GUID),
	ROW("type", DEV_TYPE, ENUM, .unnamed = "unknown", NAMES({ RDMA_DEVICE_TYPE_SMI, "smi" })),
	ROW("parent", PARENT_NAME, TEXT),
	ROW("adaptive-moderation", DEV_DIM, ON_OFF, .shown = SHOWN_IN_DETAIL),
	ROW("caps", CAP_FLAGS, FLAGS, .shown = SHOWN_IN_DETAIL, .names = device_capabilities),
	{ 0 },
};

const struct nldev_field nldev_port_fields[] = {
	ROW("subnet_prefix", SUBNET_PREFIX, GUID),
	ROW("lid", LID, UINT),
	ROW("sm_lid", SM_LID, UINT),
	ROW("lmc", LMC, UINT),
	ROW("state", PORT_STATE, ENUM,
	    NAMES({ 0, "NOP" }, { 1, "DOWN" }, { 2, "INIT" }, { 3, "ARMED" }, { 4, "ACTIVE" }, { 5, "ACTIVE_DEFER" })),
	ROW("physical_state", PORT_PHYS_STATE, ENUM,
	    NAMES({ 0, "NOP" }, { 1, "SLEEP" }, { 2, "POLLING" }, { 3, "DISABLED" }, { 4, "ARMED" }, { 5, "LINK_UP" },
		  { 6, "LINK_ERROR_RECOVER" }, { 7, "PHY_TEST" }, { 9, "OPA_OFFLINE" }, { 11, "OPA_TEST" })),
	ROW("netdev", NDEV_NAME, TEXT),
	ROW("netdev_index", NDEV_INDEX, UINT, .shown = SHOWN_IN_JSON_OR_DETAIL),
	ROW("caps", CAP_FLAGS, FLAGS, .shown = SHOWN_IN_DETAIL, .names = port_capabilities),
	{ 0 },
};

#define OWNER_ROW ROW("pid", RES_PID, OWNER)
#define DRIVER_ROW ROW("driver", DRIVER, DRIVER)

static const struct nldev_field pd_fields[] = {
	ROW("pdn", RES_PDN, UINT),
	ROW("local_dma_lkey", RES_LOCAL_DMA_LKEY, HEX, .privileged = true),
	ROW("users", RES_USECNT, UINT),
	ROW("unsafe_global_rkey", RES_UNSAFE_GLOBAL_RKEY, HEX, .privileged = true),
	ROW("ctxn", RES_CTXN, UINT),
	OWNER_ROW,
	DRIVER_ROW,
	{ 0 },
};

static const struct nldev_field cq_fields[] = {
	ROW("cqn", RES_CQN, UINT),
	ROW("cqe", RES_CQE, UINT),
	ROW("users", RES_USECNT, UINT),
	ROW("poll-ctx", RES_POLL_CTX, ENUM,
	    NAMES({ 0, "DIRECT" }, { 1, "SOFTIRQ" }, { 2, "WORKQUEUE" }, { 3, "UNBOUND_WORKQUEUE" })),
	ROW("adaptive-moderation", DEV_DIM, ON_OFF),
	ROW("ctxn", RES_CTXN, UINT),
	OWNER_ROW,
	DRIVER_ROW,
	{ 0 },
};

static const struct nldev_field qp_fields[] = {
	ROW("lqpn", RES_LQPN, UINT),
	ROW("rqpn", RES_RQPN, UINT),
	ROW("type", RES_TYPE, ENUM, .names = qp_types),
	ROW("subtype", RES_SUBTYPE, TEXT),
	ROW("state", RES_STATE, ENUM,
	    NAMES({ 0, "RESET" }, { 1, "INIT" }, { 2, "RTR" }, { 3, "RTS" }, { 4, "SQD" }, { 5, "SQE" }, { 6, "ERR" })),
	ROW("rq-psn", RES_RQ_PSN, UINT),
	ROW("sq-psn", RES_SQ_PSN, UINT),
	ROW("path-mig-state", RES_PATH_MIG_STATE, ENUM, NAMES({ 0, "MIGRATED" }, { 1, "REARM" }, { 2, "ARMED" })),
	ROW("pdn", RES_PDN, UINT),
	OWNER_ROW,
	DRIVER_ROW,
	{ 0 },
};

static const struct nldev_field cm_id_fields[] = {
	ROW("cm-idn", RES_CM_IDN, UINT),
	ROW("lqpn", RES_LQPN, UINT),
	ROW("qp-type", RES_TYPE, ENUM, .names = qp_types),
	ROW("state", RES_STATE, ENUM,
	    NAMES({ 0, "IDLE" }, { 1, "ADDR_QUERY" }, { 2, "ADDR_RESOLVED" }, { 3, "ROUTE_QUERY" },
		  { 4, "ROUTE_RESOLVED" }, { 5, "CONNECT" }, { 6, "DISCONNECT" }, { 7, "ADDR_BOUND" }, { 8, "LISTEN" },
		  { 9, "DEVICE_REMOVAL" }, { 10, "DESTROYING" })),
	ROW("ps", RES_PS, ENUM, .unnamed = "---",
	    NAMES({ 0x002, "IPoIB" }, { 0x13f, "IB" }, { 0x106, "TCP" }, { 0x111, "UDP" })),
	OWNER_ROW,
	ROW("src-addr", RES_SRC_ADDR, ADDRESS),
	ROW("src-port", RES_SRC_ADDR, ADDRESS_PORT, .shown = SHOWN_NEVER),
	ROW("dst-addr", RES_DST_ADDR, ADDRESS),
	ROW("dst-port", RES_DST_ADDR, ADDRESS_PORT, .shown = SHOWN_NEVER),
	DRIVER_ROW,
	{ 0 },
};

static const struct nldev_field mr_fields[] = {
	ROW("mrn", RES_MRN, UINT),
	ROW("rkey", RES_RKEY, HEX, .privileged = true),
	ROW("lkey", RES_LKEY, HEX, .privileged = true),
	ROW("iova", RES_IOVA, HEX),
	ROW("mrlen", RES_MRLEN, UINT),
	ROW("pdn", RES_PDN, UINT),
	OWNER_ROW,
	DRIVER_ROW,
	{ 0 },
};

static const struct nldev_field ctx_fields[] = {
	ROW("ctxn", RES_CTXN, UINT),
	OWNER_ROW,
	DRIVER_ROW,
	{ 0 },
};

static const struct nldev_field srq_fields[] = {
	ROW("srqn", RES_SRQN, UINT),
	ROW("type", RES_TYPE, ENUM, NAMES({ 0, "BASIC" }, { 1, "XRC" }, { 2, "TM" })),
	ROW("lqpn", RES_QP, QP_RANGES),
	ROW("pdn", RES_PDN, UINT),
	ROW("cqn", RES_CQN, UINT),
	OWNER_ROW,
	DRIVER_ROW,
	{ 0 },
};

static const struct nldev_field qp_counter_fields[] = {
	ROW("cntn", STAT_COUNTER_ID, UINT),
	ROW("qp-type", RES_TYPE, ENUM, .names = qp_types),
	OWNER_ROW,
	ROW("counters", STAT_HWCOUNTERS, COUNTERS),
	ROW("lqpn", RES_QP, QP_LIST),
	{ 0 },
};

static const struct nldev_field mr_counters_fields[] = {
	ROW("mrn", RES_MRN, UINT),
	ROW("counters", STAT_HWCOUNTERS, COUNTERS),
	{ 0 },
};

static const struct nldev_field frmr_pool_fields[] = {
	ROW("key", FRMR_POOL_KEY, POOL_KEY),
	ROW("ats", FRMR_POOL_KEY_ATS, UINT, .shown = SHOWN_IN_DETAIL),
	ROW("access_flags", FRMR_POOL_KEY_ACCESS_FLAGS, UINT, .shown = SHOWN_IN_DETAIL),
	ROW("vendor_key", FRMR_POOL_KEY_VENDOR_KEY, UINT, .shown = SHOWN_IN_DETAIL),
	ROW("num_dma_blocks", FRMR_POOL_KEY_NUM_DMA_BLOCKS, UINT, .shown = SHOWN_IN_DETAIL),
	ROW("kernel_vendor_key", FRMR_POOL_KEY_KERNEL_VENDOR_KEY, UINT, .shown = SHOWN_IN_DETAIL),
	ROW("queue", FRMR_POOL_QUEUE_HANDLES, UINT),
	ROW("in_use", FRMR_POOL_IN_USE, UINT),
	ROW("max_in_use", FRMR_POOL_MAX_IN_USE, UINT),
	ROW("pinned", FRMR_POOL_PINNED_HANDLES, UINT),
	DRIVER_ROW,
	{ 0 },
};

#define TRACKED(kind) .command = CMD(RES_##kind##_GET), .table = ATTR(RES_##kind), .entry = ATTR(RES_##kind##_ENTRY)
#define WITH_RAW(kind) TRACKED(kind), .raw_command = CMD(RES_##kind##_GET_RAW)

const struct resource_facts resource_facts[RESOURCE_KINDS] = {
	[RESOURCE_PD] = { "pd", TRACKED(PD), .id = ATTR(RES_PDN), .fields = pd_fields },
	[RESOURCE_CQ] = { "cq", WITH_RAW(CQ), .id = ATTR(RES_CQN), .fields = cq_fields },
	[RESOURCE_QP] = { "qp", WITH_RAW(QP), .id = ATTR(RES_LQPN), .on_port = true, .fields = qp_fields },
	[RESOURCE_CM_ID] = { "cm_id", TRACKED(CM_ID), .id = ATTR(RES_CM_IDN), .on_port = true, .fields = cm_id_fields },
	[RESOURCE_MR] = { "mr", WITH_RAW(MR), .id = ATTR(RES_MRN), .fields = mr_fields },
	[RESOURCE_CTX] = { "ctx", TRACKED(CTX), .id = ATTR(RES_CTXN), .fields = ctx_fields },
	[RESOURCE_SRQ] = { "srq", WITH_RAW(SRQ), .id = ATTR(RES_SRQN), .fields = srq_fields },
	[RESOURCE_QP_COUNTER] = { "counter", CMD(STAT_GET), .table = ATTR(STAT_COUNTER),
				  .entry = ATTR(STAT_COUNTER_ENTRY), .id = ATTR(STAT_COUNTER_ID),
				  .statistics_of = ATTR(RES_QP), .on_port = true, .fields = qp_counter_fields },
	[RESOURCE_MR_COUNTERS] = { "mr", CMD(STAT_GET), .table = ATTR(RES_MR), .entry = ATTR(RES_MR_ENTRY),
				   .id = ATTR(RES_MRN), .statistics_of = ATTR(RES_MR), .fields = mr_counters_fields },
	[RESOURCE_FRMR_POOL] = { "FRMR pool", CMD(FRMR_POOLS_GET), .table = ATTR(FRMR_POOLS),
				 .entry = ATTR(FRMR_POOL_ENTRY), .fields = frmr_pool_fields },
};

const struct nldev_field *nldev_field(const struct nldev_field *fields, const char *key)
{
	while (fields->key && strcmp(fields->key, key) != 0)
		fields++;
	return fields->key ? fields : NULL;
}

const char *nldev_value_name(const struct nldev_field *field, uint64_t value)
{
	return value_name(field->names, value) ?: field->unnamed ?: "UNKNOWN";
}

bool attribute_address(const struct nlattr *attribute, struct socket_address *address)
{
	struct attribute_span payload = span_of(attribute);
	union {
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} socket;

	if (payload.size < sizeof(socket))
		return false;
	memcpy(&socket, payload.bytes, sizeof(socket));

	int family = socket.v4.sin_family;

	address->port = ntohs(socket.v4.sin_port); /* at the same place in both */
	return inet_ntop(family, family == AF_INET ? (void *)&socket.v4.sin_addr : &socket.v6.sin6_addr, address->host,
			 sizeof(address->host));
}
