/* The demo's host: an InfiniBand adapter that runs a training job, and a RoCE adapter that mounts storage. */
#include <string.h>

#include "source/netlink/image.h"

#define SYSTEM_GUID UINT64_C(0x946dae0300c0ffe0)
#define ADD(device, kind, ...) image_add_resource(device, RESOURCE_##kind, (struct image_resource){ __VA_ARGS__ })
#define SET_VALUES(target, ...) memcpy(target, (struct image_value[IMAGE_VALUES]){ __VA_ARGS__ }, sizeof(target))

enum { QP_RESET = 0, QP_RTS = 3, PORT_ACTIVE = 4, LINK_UP = 5, CM_CONNECT = 5, CM_LISTEN = 8, PORT_SPACE_TCP = 0x106 };
enum { SRQ_BASIC, SRQ_XRC, SRQ_TAG_MATCHING };

static const struct image_hardware_counter hardware_counters[] = {
	{ "rx_write_requests", 918273645012 },
	{ "rx_read_requests", 40211873 },
	{ "rx_atomic_requests", 0 },
	{ "out_of_buffer", 0 },
	{ "out_of_sequence", 0 },
	{ "duplicate_request", 0 },
	{ "rnr_nak_retry_err", 0 },
	{ "packet_seq_err", 0 },
	{ "implied_nak_seq_err", 0 },
	{ "local_ack_timeout_err", 0 },
	{ "resp_cqe_error", 0 },
	{ "req_cqe_error", 0 },
	{ "cc_rx_ce_pkts", 5120, true },
	{ "cc_rx_cnp_pkts", 96, true },
	{ "cc_tx_cnp_pkts", 88, true },
	{ "rdma_tx_packets", 7340032118, true },
	{ "rdma_tx_bytes", 29360128472064, true },
	{ "rdma_rx_packets", 7218440231, true },
	{ "rdma_rx_bytes", 28873760924672, true },
	{ 0 },
};

enum { TRAFFIC_COUNTERS = 0xf << 15 }; /* a bit for each of the last four */

static void add_pd(struct image_device *device, uint32_t id, const struct image_owner *owner, uint64_t users,
		   uint32_t context)
{
	struct image_resource *pd = ADD(device, PD, id, 0, owner,
					{ U32(RES_LOCAL_DMA_LKEY, owner->pid ? 0 : 0x700), U64(RES_USECNT, users) });

	if (owner->pid)
		pd->values[2] = (struct image_value)U32(RES_CTXN, context);
}

static void add_kernel_cq(struct image_device *device, uint32_t id, const struct image_owner *owner, uint64_t users)
{
	ADD(device, CQ, id, 0, owner,
	    { U32(RES_CQE, 1023), U64(RES_USECNT, users), U8(RES_POLL_CTX, 3), U8(DEV_DIM, 0) });
}

static void add_datagram_qp(struct image_device *device, uint32_t number, const struct image_owner *owner, uint8_t type)
{
	ADD(device, QP, qp_id(1, number), 1, owner, { U32(RES_SQ_PSN, 0), U8(RES_TYPE, type), U8(RES_STATE, QP_RTS) });
}

static struct image_resource *add_connected_qp(struct image_device *device, uint32_t number,
					       const struct image_owner *owner, uint32_t pd)
{
	struct image_resource *qp = ADD(device, QP, number, 1, owner,
					{ U32(RES_RQPN, number + 311), U32(RES_RQ_PSN, number * 40503 % 0xffffff),
					  U32(RES_SQ_PSN, number * 69069 % 0xffffff), U8(RES_PATH_MIG_STATE, 0),
					  U8(RES_TYPE, QP_TYPE_RC), U8(RES_STATE, QP_RTS) });

	if (owner->pid)
		qp->values[6] = (struct image_value)U32(RES_PDN, pd);
	return qp;
}

static struct image_resource *add_mr(struct image_device *device, uint32_t id, const struct image_owner *owner,
				     uint64_t length, uint32_t pd)
{
	uint32_t key = 0x1fff00 + id * 0x111;

	return ADD(device, MR, id, 0, owner,
		   { U32(RES_RKEY, key), U32(RES_LKEY, key), U64(RES_MRLEN, length), U32(RES_PDN, pd) });
}

/* With what the kernel itself holds on any such adapter. */
static struct image_device *add_adapter(struct netlink_image *image, const char *name, uint64_t guid, bool infiniband)
{
	struct image_device *device = image_add_device(image, name, 1);
	const struct image_owner *core = image_add_owner(image, 0, "ib_core");
	const struct image_owner *driver = image_add_owner(image, 0, "mlx5_ib");

	device->counters = hardware_counters;
	device->adaptive_moderation = true;
	SET_VALUES(device->values, U64(CAP_FLAGS, 0x1421361c36), STRING(FW_VERSION, "28.39.1002"), U64(NODE_GUID, guid),
		   U64(SYS_IMAGE_GUID, SYSTEM_GUID), U8(DEV_NODE_TYPE, RDMA_NODE_IB_CA),
		   STRING(DEV_PROTOCOL, infiniband ? "ib" : "roce"));
	add_pd(device, 0, driver, 1, 0);
	add_pd(device, 1, core, 1 + infiniband, 0);
	add_kernel_cq(device, 0, driver, 2);
	add_kernel_cq(device, 1, core, 2 + 2 * infiniband);
	if (infiniband)
		add_datagram_qp(device, 0, core, QP_TYPE_SMI);
	add_datagram_qp(device, 1, core, QP_TYPE_GSI);
	ADD(device, QP, 70, 1, driver,
	    { U32(RES_SQ_PSN, 0), U8(RES_TYPE, QP_TYPE_DRIVER), STRING(RES_SUBTYPE, "REG_UMR"),
	      U8(RES_STATE, QP_RTS) });
	for (uint32_t pool = 0; pool < 3; pool++)
		ADD(device, FRMR_POOL, pool,
		    .values = { U8(FRMR_POOL_KEY_ATS, 0), U32(FRMR_POOL_KEY_ACCESS_FLAGS, 0),
				U64(FRMR_POOL_KEY_VENDOR_KEY, 0), U64(FRMR_POOL_KEY_NUM_DMA_BLOCKS, 16 << 2 * pool),
				U32(FRMR_POOL_QUEUE_HANDLES, 12 >> pool), U64(FRMR_POOL_MAX_IN_USE, 16 >> pool),
				U64(FRMR_POOL_IN_USE, 4 >> pool), U32(FRMR_POOL_PINNED_HANDLES, 0) });
	return device;
}

static void add_process(struct image_device *device, const struct image_owner *owner, uint32_t context, uint32_t pd,
			uint64_t pd_users, uint64_t qps)
{
	ADD(device, CTX, context, 0, owner);
	add_pd(device, pd, owner, pd_users, context);
	ADD(device, CQ, pd, 0, owner,
	    { U32(RES_CQE, 511), U64(RES_USECNT, 2 * qps), U8(DEV_DIM, 0), U32(RES_CTXN, context) });
}

static void add_training_job(struct image_device *device, const struct image_owner *job)
{
	static const struct image_value on_demand[] = { STRING(DRIVER_STRING, "odp"),
							STRING(DRIVER_STRING, "explicit"),
							{ 0 } };
	static const struct named_number page_faults[] = {
		{ "page_faults", 8192 }, { "page_invalidations", 16 }, { "page_prefetch", 4096 }, { 0 }
	};

	add_process(device, job, 1, 4, 21, 17);
	ADD(device, SRQ, 1, 0, job, { U8(RES_TYPE, SRQ_BASIC), U32(RES_PDN, 4) });
	ADD(device, SRQ, 2, 0, job, { U8(RES_TYPE, SRQ_TAG_MATCHING), U32(RES_PDN, 4), U32(RES_CQN, 4) });
	ADD(device, QP_COUNTER, 0, 1, job, .optional = TRAFFIC_COUNTERS);
	for (uint32_t number = 178; number < 194; number++) {
		struct image_resource *qp = add_connected_qp(device, number, job, 4);

		qp->srq = value_of(number < 190 ? 1 : 2);
		if (number < 180)
			qp->counter = value_of(0);
	}
	ADD(device, QP, 194, 0, job,
	    { U32(RES_RQPN, 0), U32(RES_RQ_PSN, 0), U32(RES_SQ_PSN, 0), U8(RES_PATH_MIG_STATE, 0),
	      U8(RES_TYPE, QP_TYPE_RC), U8(RES_STATE, QP_RESET), U32(RES_PDN, 4) });
	add_mr(device, 1, job, BIT(34), 4);

	struct image_resource *paged = add_mr(device, 2, job, BIT(26), 4);

	paged->driver = on_demand;
	paged->statistics = page_faults;
}

static void add_infiniband(struct netlink_image *image)
{
	struct image_device *device = add_adapter(image, "mlx5_0", SYSTEM_GUID, true);
	const struct image_owner *ipoib = image_add_owner(image, 0, "ib_ipoib");
	const struct image_owner *pingpong = image_add_owner(image, 980, "ibv_rc_pingpong");

	SET_VALUES(device->ports[1].values, U64(CAP_FLAGS, 0x432a751e848), U64(SUBNET_PREFIX, 0xfe80000000000000),
		   U32(LID, 18), U32(SM_LID, 1), U8(LMC, 0), U8(PORT_STATE, PORT_ACTIVE), U8(PORT_PHYS_STATE, LINK_UP),
		   U32(NDEV_INDEX, 4), STRING(NDEV_NAME, "ib0"));

	add_pd(device, 2, ipoib, 17, 0);
	add_kernel_cq(device, 2, ipoib, 32);
	ADD(device, SRQ, 0, 0, ipoib, { U8(RES_TYPE, SRQ_BASIC), U32(RES_PDN, 2) });
	add_datagram_qp(device, 129, ipoib, QP_TYPE_UD);
	for (uint32_t number = 125; number <= 140; number++)
		if (number != 129)
			add_connected_qp(device, number, ipoib, 2)->srq = value_of(0);

	add_process(device, pingpong, 0, 3, 2, 1);
	add_connected_qp(device, 160, pingpong, 3);
	add_mr(device, 0, pingpong, 4096, 3);

	add_training_job(device, image_add_owner(image, 41207, "python3"));
}

static void add_roce(struct netlink_image *image)
{
	struct image_device *device = add_adapter(image, "mlx5_1", SYSTEM_GUID + 2, false);
	const struct image_owner *nvme = image_add_owner(image, 0, "nvme_rdma");
	const struct image_owner *server = image_add_owner(image, 2314, "rping");

	SET_VALUES(device->ports[1].values, U8(PORT_STATE, PORT_ACTIVE), U8(PORT_PHYS_STATE, LINK_UP),
		   U32(NDEV_INDEX, 3), STRING(NDEV_NAME, "ens1f0np0"));

	add_pd(device, 2, nvme, 4, 0);
	add_kernel_cq(device, 2, nvme, 8);
	for (uint32_t queue = 0; queue < 4; queue++) {
		add_connected_qp(device, 264 + queue, nvme, 2);
		ADD(device, CM_ID, queue, 1, nvme,
		    { U32(RES_LQPN, 264 + queue), U8(RES_TYPE, QP_TYPE_RC), U32(RES_PS, PORT_SPACE_TCP),
		      U8(RES_STATE, CM_CONNECT), IPV4(RES_SRC_ADDR, "192.0.2.18", 49152 + queue),
		      IPV4(RES_DST_ADDR, "192.0.2.200", 4420) });
	}
	add_process(device, server, 0, 3, 0, 0);
	ADD(device, CM_ID, 4, 1, server,
	    { U32(RES_PS, PORT_SPACE_TCP), U8(RES_STATE, CM_LISTEN), IPV4(RES_SRC_ADDR, "192.0.2.18", 7174) });
}

struct netlink_image *netlink_image_demo(void)
{
	struct netlink_image *image = NEW(struct netlink_image);

	add_infiniband(image);
	add_roce(image);
	return image;
}

struct netlink_source *netlink_demo_source(void)
{
	return netlink_image_source(netlink_image_demo(), true);
}
