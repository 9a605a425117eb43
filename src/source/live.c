#include "source/live.h"

#include <errno.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <limits.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "fields/mad.h"
#include "source/live_port.h"

enum { SMI, GSI, RMPP_VERSION = 1, GRH_HOP_LIMIT = 255 };

struct agent {
	uint8_t class, version;
	int id;
};

struct live {
	struct source source;
	struct port_choice port;
	int fds[2]; /* at SMI and GSI: the same, unless the port is split */
	VECTOR(struct agent) agents;
	struct ib_user_mad *inbox;
	int64_t epoch; /* when the monotonic clock was 0 */
};

/*
 * Our descriptors always take the header with a P_Key index. Until libibumad has opened one itself, it reckons with
 * an older, shorter header, and takes the difference for a part of the MAD.
 */
static int uncounted_header(void)
{
	return sizeof(struct ib_user_mad) - umad_size();
}

/* For what libibumad cannot open: it knows only the first 64 files and short names, and does not say what failed. */
static int open_umad_file(const struct port_name *port, struct error *error)
{
	int number = port_umad_number(port);

	if (number < 0)
		return fail(error, "%s port %u has no umad file: load its module with 'modprobe ib_umad'", port->device,
			    port->number);

	AUTO(memory) char *path = format_text("/dev/infiniband/umad%d", number);
	int fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0 && (errno == EACCES || errno == EPERM))
		return fail(error, "no permission to open %s (%s port %u): run as root, or have access to it granted",
			    path, port->device, port->number);
	if (fd < 0)
		return fail(error, "cannot open %s (%s port %u): %s%s", path, port->device, port->number,
			    strerror(errno), errno == ENOENT ? "; in a container, pass /dev/infiniband in" : "");
	if (ioctl(fd, IB_USER_MAD_ENABLE_PKEY, NULL)) {
		error_set(error, ERROR_FAILURE, "cannot set up %s: %s", path, strerror(errno));
		close(fd);
		return -1;
	}
	return fd;
}

static int open_umad(const struct port_name *port, struct error *error)
{
	/* Without the module, libibumad would print a warning of its own. */
	int abi = open(IB_UMAD_ABI_DIR "/" IB_UMAD_ABI_FILE, O_RDONLY | O_CLOEXEC), fd = -1;

	if (abi >= 0) {
		close(abi);
		fd = umad_open_port(port->device, port->number);
	}
	return fd >= 0 ? fd : open_umad_file(port, error);
}

/* The kernel's words for it differ from call to call. */
static bool was_removed(void)
{
	return errno == EIO || errno == ENODEV || errno == ENXIO || errno == EPIPE;
}

static int fail_as_removed(const struct live *live, struct error *error)
{
	return fail(error,
		    "%s was removed, as when its driver is reset or unloaded: 'ibstat' shows if it is back, and "
		    "'dmesg' why",
		    live->source.local.device);
}

/* An agent that listens gets the Gets of others. */
static int register_agent(int fd, const uint8_t *mad, bool listens)
{
	uint8_t class = field_get(&mad_header.class, mad), oui[3];
	long methods[16 / sizeof(long)] = { 1L << METHOD_GET };

	if (class != CLASS_PING)
		return umad_register(fd, class, field_get(&mad_header.class_version, mad),
				     class == CLASS_SA ? RMPP_VERSION : 0, NULL);
	memcpy(oui, field_bytes(&ping.oui, mad + PING_DATA_AT), sizeof(oui));
	return umad_register_oui(fd, class, 0, oui, listens ? methods : NULL);
}

/* Registers a class at its first use. */
static int agent_for(struct live *live, int fd, const uint8_t *mad, struct error *error)
{
	struct agent agent = { field_get(&mad_header.class, mad), field_get(&mad_header.class_version, mad) };

	FOR_EACH(known, &live->agents)
		if (known->class == agent.class && known->version == agent.version)
			return known->id;
	agent.id = register_agent(fd, mad, false);
	if (agent.id < 0 && was_removed())
		return fail_as_removed(live, error);
	if (agent.id < 0 && class_is_smp(agent.class))
		return fail(error,
			    "%s port %u may not send SMPs, as is usual for a virtual function: "
			    "ask from the physical host, or choose another port with -C and -P",
			    live->port.smi.device, live->port.smi.number);
	if (agent.id < 0)
		return fail(error, "%s port %u refuses management class %#x: %s", live->port.gsi.device,
			    live->port.gsi.number, agent.class, strerror(errno));
	PUSH(&live->agents, agent);
	return agent.id;
}

int live_require_link(const struct source *source, struct error *error)
{
	const struct port_choice *port = &((const struct live *)source)->port;

	if (port->is_disabled)
		return fail(error,
			    "%s port %u is down, as it was disabled: enable it with 'ibportstate -C %s -P %u -D 0 %u "
			    "enable'",
			    port->gsi.device, port->gsi.number, port->gsi.device, port->gsi.number, port->gsi.number);
	if (port->is_down)
		return fail(error,
			    "%s port %u is down: check its cable and the switch port, or choose another with -C and -P",
			    port->gsi.device, port->gsi.number);
	return 0;
}

static bool stays_in_node(const struct envelope *to, const uint8_t *mad)
{
	return field_get(&mad_header.class, mad) == CLASS_SMP_DIRECTED && to->lid == LID_PERMISSIVE &&
	       !field_get(&smp_header.hop_count, mad);
}

static ib_mad_addr_t address_of(const struct envelope *to)
{
	ib_mad_addr_t address = {
		.qpn = htobe32(to->qp),
		.qkey = htobe32(to->qkey),
		.lid = htobe16(to->lid),
		.sl = to->sl,
		.pkey_index = to->pkey_index,
		.grh_present = to->has_grh,
		.hop_limit = to->has_grh ? GRH_HOP_LIMIT : 0,
	};

	memcpy(address.gid, to->gid, sizeof(address.gid));
	return address;
}

/* The kernel lets a directed route leave an adapter only by the port that sends it, and says no more than EINVAL. */
static int refuse_send(const struct live *live, const struct envelope *to, const uint8_t *mad, struct error *error)
{
	const struct port_name *smi = &live->port.smi;
	const struct local_port *local = &live->source.local;

	if (was_removed())
		return fail_as_removed(live, error);
	if (errno == EINVAL && to->lid == LID_PERMISSIVE && !stays_in_node(to, mad) && smi->number &&
	    mad[SMP_ROUTE_AT + 1] != smi->number)
		return fail(error, "a directed route from %s port %u starts with 0,%u: -P chooses another port",
			    smi->device, smi->number, smi->number);
	return fail(error, "cannot send through %s port %u: %s", local->device, local->number, strerror(errno));
}

static int live_send(struct source *source, const struct envelope *to, const uint8_t *mad, int timeout_ms,
		     struct error *error)
{
	struct live *live = (struct live *)source;
	int fd = live->fds[class_is_smp(field_get(&mad_header.class, mad)) ? SMI : GSI];
	union {
		struct ib_user_mad header;
		uint8_t bytes[sizeof(struct ib_user_mad) + MAD_SIZE];
	} packet = { .header.addr = address_of(to) };

	if (!stays_in_node(to, mad) && live_require_link(source, error))
		return -1;

	int agent = agent_for(live, fd, mad, error);

	if (agent < 0)
		return -1;
	memcpy(packet.bytes + sizeof(packet.header), mad, MAD_SIZE);
	while (umad_send(fd, agent, &packet, MAD_SIZE + uncounted_header(), timeout_ms, 0) < 0)
		if (errno != EINTR)
			return refuse_send(live, to, mad, error);
	return 0;
}

static void make_room(struct live *live, int room)
{
	live->inbox = reallocate(live->inbox, 1, sizeof(*live->inbox) + room);
}

/*
 * The size of the MAD now in the inbox, or -1 and errno. Each read first offers room for one MAD only, since ibsim
 * copies as much as it is offered, from past the end of its own buffer.
 */
static int read_mad(struct live *live, int fd, int wait_ms)
{
	for (int room = MAD_SIZE;;) {
		int length = room + uncounted_header();
		int result = umad_recv(fd, live->inbox, &length, wait_ms);

		length -= uncounted_header();
		if (result >= 0)
			return MAX(length, 0);
		if (errno != ENOSPC || length <= room)
			return -1;
		room = length;
		wait_ms = 0; /* the table is still queued */
		make_room(live, room);
	}
}

static int read_either(struct live *live, int wait_ms)
{
	struct pollfd both[] = { { live->fds[SMI], POLLIN }, { live->fds[GSI], POLLIN } };

	if (live->fds[SMI] == live->fds[GSI])
		return read_mad(live, live->fds[SMI], wait_ms);

	int ready = poll(both, COUNT_OF(both), wait_ms);

	if (ready == 0)
		errno = ETIMEDOUT;
	return ready > 0 ? read_mad(live, live->fds[both[SMI].revents ? SMI : GSI], 0) : -1;
}

static int64_t live_now(struct source *source)
{
	return ((struct live *)source)->epoch + clock_read(CLOCK_MONOTONIC);
}

static int live_receive(struct source *source, int64_t longest_wait, struct delivery *delivery, struct error *error)
{
	struct live *live = (struct live *)source;
	int64_t start = live_now(source), left = MAX(longest_wait, 0);
	int size;

	*delivery = (struct delivery){ DELIVERY_NONE };
	while ((size = read_either(live, howmany(MIN(left, INT_MAX * MILLISECOND), MILLISECOND))) < 0) {
		if (was_removed())
			return fail_as_removed(live, error);
		if (errno != EINTR && errno != EAGAIN && errno != ETIMEDOUT)
			return fail(error, "cannot receive through %s port %u: %s", source->local.device,
				    source->local.number, strerror(errno));
		left = longest_wait - (live_now(source) - start);
		if (left <= 0)
			return 0;
	}

	uint8_t *mad = (uint8_t *)(live->inbox + 1);

	if (size < MAD_SIZE)
		memset(mad + size, 0, MAD_SIZE - size);
	*delivery = (struct delivery){ live->inbox->status ? DELIVERY_TIMEOUT : DELIVERY_REPLY, mad, size };
	return 0;
}

int live_listen_for_pings(struct source *source, uint32_t oui, struct error *error)
{
	struct live *live = (struct live *)source;
	uint8_t like[MAD_SIZE] = { 0 };

	field_put(&mad_header.class, like, CLASS_PING);
	field_put(&ping.oui, like + PING_DATA_AT, oui);
	if (register_agent(live->fds[GSI], like, true) >= 0)
		return 0;
	return fail(error, "cannot listen on %s port %u: is another ibping server running there?", source->local.device,
		    source->local.number);
}

int live_answer(struct source *source, const uint8_t *mad, struct error *error)
{
	struct live *live = (struct live *)source;
	struct ib_user_mad *packet = live->inbox; /* it has the asker's address */

	packet->addr.qkey = htobe32(GSI_QKEY);
	memcpy(packet + 1, mad, MAD_SIZE);
	if (umad_send(live->fds[GSI], (int)packet->agent_id, packet, MAD_SIZE + uncounted_header(), 0, 0) >= 0)
		return 0;
	return was_removed() ? fail_as_removed(live, error) : 0; /* the asker will count it as lost */
}

static void live_sleep(UNUSED struct source *source, int64_t duration)
{
	struct timespec left = { duration / SECOND, duration % SECOND };

	while (nanosleep(&left, &left) && errno == EINTR)
		continue;
}

static int live_pkey_index(struct source *source, uint16_t pkey)
{
	return port_pkey_index(&((struct live *)source)->port.gsi, pkey);
}

static void live_free(struct source *source)
{
	struct live *live = (struct live *)source;

	if (live->fds[GSI] >= 0 && live->fds[GSI] != live->fds[SMI])
		umad_close_port(live->fds[GSI]);
	umad_close_port(live->fds[SMI]);
	free(live->agents.items);
	free(live->inbox);
	free(live);
}

static const struct source_operations live_operations = {
	.send = live_send,
	.receive = live_receive,
	.now = live_now,
	.sleep = live_sleep,
	.pkey_index = live_pkey_index,
	.free = live_free,
};

struct source *live_source(const char *device, int port, struct error *error)
{
	struct port_choice choice;
	int smi = port_choose(device, port, &choice, error) ? -1 : open_umad(&choice.smi, error);

	if (smi < 0)
		return NULL;

	struct live *live = NEW(struct live);

	*live = (struct live){
		.source = { &live_operations, choice.local },
		.port = choice,
		.fds = { smi, port_is_split(&choice) ? open_umad(&choice.gsi, error) : smi },
		.epoch = clock_read(CLOCK_REALTIME) - clock_read(CLOCK_MONOTONIC),
	};
	if (live->fds[GSI] < 0) {
		live_free(&live->source);
		return NULL;
	}
	make_room(live, MAD_SIZE);
	return &live->source;
}
