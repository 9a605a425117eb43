/*
 * Preloaded, it answers libmnl's sockets from the demo's host plus mlx5_2, a two-port adapter with what the demo lacks.
 * iproute2's rdma runs on it too. Every request is appended to the file $STAND_IN_JOURNAL, and the changes in that
 * file are made again at each start, so one program sees what another did. A test creates a QP by appending a request
 * with the command CREATE_QP. All processes are $STAND_IN_PID, since the tools look their names up in /proc.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "source/netlink/image.h"

#define EXPORTED __attribute__((visibility("default")))
#define ADD(device, kind, ...) image_add_resource(device, RESOURCE_##kind, (struct image_resource){ __VA_ARGS__ })
#define DRIVER_NAME(name) STRING(DRIVER_STRING, name)
#define IN_HEX U8(DRIVER_PRINT_TYPE, RDMA_NLDEV_PRINT_TYPE_HEX)

enum { CREATE_QP = 1000, SRQ_XRC = 1, PORT_DOWN = 1, PORT_POLLING = 2 };

struct mnl_socket {
	struct netlink_source *source;
};

/* clang-format off */
static const struct image_value ordinary_attributes[] = {
	DRIVER_NAME("sqid"), U32(DRIVER_U32, 1024), DRIVER_NAME("flushed"), U32(DRIVER_S32, -5),
	DRIVER_NAME("flags"), IN_HEX, U32(DRIVER_U32, 0x1f), DRIVER_NAME("mode"), DRIVER_NAME("eager"),
	DRIVER_NAME("memsize"), U64(DRIVER_U64, 65536), DRIVER_NAME("offset"), U64(DRIVER_S64, -4096),
	DRIVER_NAME("wq_pidx"), IN_HEX, U64(DRIVER_U64, 0xbeef), DRIVER_NAME("size"), U32(DRIVER_U32, 64), { 0 },
};

static const struct image_value awkward_attributes[] = {
	DRIVER_NAME("wr_id"), U64(DRIVER_U64, 4294967301), DRIVER_NAME("idx"), U32(DRIVER_U32, 2147483649),
	DRIVER_NAME("idx"), U32(DRIVER_U32, 7), { 0 },
};
/* clang-format on */

static struct image_resource *add_qp(struct image_device *device, uint32_t port, uint32_t number, uint8_t type,
				     const struct image_owner *owner)
{
	return ADD(device, QP, qp_id(port, number), port, owner,
		   { U32(RES_SQ_PSN, number), U8(RES_TYPE, type), U8(RES_STATE, 1) });
}

static void add_two_port_adapter(struct netlink_image *image)
{
	const struct image_device *model = image->devices.items[0];
	const struct image_owner *core = image_add_owner(image, 0, "ib_core"), *user = image_add_owner(image, 1, "");
	struct image_device *device = image_add_device(image, "mlx5_2", 2);

	device->counters = model->counters;
	memcpy(device->values, model->values, sizeof(device->values));
	for (uint32_t port = 1; port <= 2; port++) {
		memcpy(device->ports[port].values, model->ports[1].values, sizeof(device->values));
		image_find_value(device->ports[port].values, ATTR(CAP_FLAGS))->number &= BIT(38) - 1;
		add_qp(device, port, 0, QP_TYPE_SMI, core);
		add_qp(device, port, 1, QP_TYPE_GSI, core);
	}
	image_find_value(device->ports[2].values, ATTR(PORT_STATE))->number = PORT_DOWN;
	image_find_value(device->ports[2].values, ATTR(PORT_PHYS_STATE))->number = PORT_POLLING;
	for (uint32_t number = 200; number < 212; number++)
		add_qp(device, number % 3, number, QP_TYPE_RC, user);
	add_qp(device, 2, 300, QP_TYPE_UD, user)->driver = ordinary_attributes;
	ADD(device, SRQ, 7, 0, user, { U8(RES_TYPE, SRQ_XRC), U32(RES_PDN, 1), U32(RES_CQN, 2) });
	ADD(device, CQ, 2, 0, user, { U32(RES_CQE, 15), U64(RES_USECNT, 1) }, awkward_attributes);
}

static void replay(struct netlink_image *image, const struct nlmsghdr *message)
{
	struct attributes request;

	attributes_index(&request, span_of_message(message));
	if (RDMA_NL_GET_OP(message->nlmsg_type) != CREATE_QP) {
		image_change(image, RDMA_NL_GET_OP(message->nlmsg_type), &request);
		return;
	}
	add_qp(image_find_device(image, &request), attributes_number(&request, ATTR(PORT_INDEX)).number,
	       attributes_number(&request, ATTR(RES_LQPN)).number, attributes_number(&request, ATTR(RES_TYPE)).number,
	       image->owners.items[image->owners.count - 1]);
}

static FILE *open_journal(const char *mode)
{
	FILE *journal = fopen(getenv("STAND_IN_JOURNAL") ?: "", mode);

	if (!journal)
		abort();
	return journal;
}

static struct netlink_image *load_image(void)
{
	struct netlink_image *image = netlink_image_demo();
	FILE *journal = open_journal("r");
	struct nlmsghdr message[256];

	add_two_port_adapter(image);
	FOR_EACH(owner, &image->owners)
		if ((*owner)->pid)
			(*owner)->pid = strtoul(getenv("STAND_IN_PID") ?: "1", NULL, 10);
	while (fread(message, NLMSG_HDRLEN, 1, journal) == 1) {
		size_t size = message->nlmsg_len - NLMSG_HDRLEN;

		if (message->nlmsg_len > sizeof(message) || fread(message + 1, 1, size, journal) != size)
			abort();
		replay(image, message);
	}
	fclose(journal);
	return image;
}

EXPORTED struct mnl_socket *mnl_socket_open(UNUSED int bus)
{
	static struct netlink_image *image;

	if (!image)
		image = load_image();
	return copy_bytes(&(struct mnl_socket){ netlink_image_source(image, false) }, sizeof(struct mnl_socket));
}

EXPORTED struct mnl_socket *mnl_socket_open2(int bus, UNUSED int flags)
{
	return mnl_socket_open(bus);
}

EXPORTED int mnl_socket_close(struct mnl_socket *nl)
{
	nl->source->operations->free(nl->source);
	free(nl);
	return 0;
}

EXPORTED ssize_t mnl_socket_sendto(const struct mnl_socket *nl, const void *req, size_t siz)
{
	FILE *journal = open_journal("a");

	fwrite(req, 1, siz, journal);
	fclose(journal);
	errno = nl->source->operations->send(nl->source, req, siz);
	return errno ? -1 : (ssize_t)siz;
}

EXPORTED ssize_t mnl_socket_recvfrom(const struct mnl_socket *nl, void *buf, size_t siz)
{
	errno = nl->source->operations->receive(nl->source, buf, &siz);
	return errno ? -1 : (ssize_t)siz;
}

EXPORTED int mnl_socket_bind(UNUSED struct mnl_socket *nl, UNUSED unsigned groups, UNUSED pid_t pid)
{
	return 0;
}

EXPORTED int mnl_socket_setsockopt(UNUSED const struct mnl_socket *nl, UNUSED int type, UNUSED void *buf,
				   UNUSED socklen_t len)
{
	return 0;
}

EXPORTED unsigned mnl_socket_get_portid(UNUSED const struct mnl_socket *nl)
{
	return 0;
}
