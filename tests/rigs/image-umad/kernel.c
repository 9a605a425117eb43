/* The calls of libc that libibumad makes, answered as the kernel's ib_umad would. */
#undef _FORTIFY_SOURCE /* which would define some of them inline */
#include <arpa/inet.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <linux/poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/out.h"
#include "fields/mad.h"
#include "rig.h"

#define LIBC(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))
#define SYSFS "/sys/class/infiniband"
#define UMAD "/dev/infiniband/umad"

enum { MAX_FDS = 1024, MAX_AGENTS = 32 };

/* Not from <poll.h>: glibc 2.36 says there that fds is write-only. */
int poll(struct pollfd *fds, unsigned long count, int timeout_ms);

/* The argument of IB_USER_MAD_REGISTER_AGENT. */
struct ib_user_mad_reg_req {
	uint32_t id, method_mask[4];
	uint8_t qpn, mgmt_class, mgmt_class_version, oui[3], rmpp_version;
};

struct packet {
	struct packet *next;
	struct ib_user_mad header;
};

struct umad_file {
	struct host_port port;
	bool has_pkey_header, is_logged, is_interrupted;
	unsigned agent_count;
	struct ib_user_mad_reg_req agents[MAX_AGENTS];
	struct packet *unread, *last_unread;
};

static struct umad_file *files[MAX_FDS];

static struct umad_file *file_of(int fd)
{
	return fd >= 0 && fd < MAX_FDS ? files[fd] : NULL;
}

static int refuse(int cause)
{
	errno = cause;
	return -1;
}

static bool is_interrupted(const struct umad_file *file, unsigned *calls)
{
	return file->is_interrupted && ++*calls % 2;
}

/* NULL for a path that is none of ours. */
static char *redirected(const char *path)
{
	if (strncmp(path, SYSFS, strlen(SYSFS)) != 0)
		return NULL;
	fabric_start();
	return rig_path(path);
}

static int open_umad(unsigned index)
{
	struct host_port port;

	fabric_start();
	if (!host_port_at(index, &port))
		return refuse(ENOENT);
	if (port.kind->open_errno)
		return refuse(port.kind->open_errno);

	int fd = LIBC(open)("/dev/null", O_RDWR);

	files[fd] = NEW(struct umad_file);
	files[fd]->port = port;
	files[fd]->is_logged = !getenv("IMAGE_NO_LOG");
	files[fd]->is_interrupted = getenv("IMAGE_INTERRUPT");
	return fd;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names */

int open(const char *path, int flags, ...)
{
	AUTO(memory) char *ours = redirected(path);
	va_list values;

	va_start(values, flags);
	mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(values, mode_t) : 0;
	va_end(values);
	if (strncmp(path, UMAD, strlen(UMAD)) == 0)
		return open_umad(strtoul(path + strlen(UMAD), NULL, 10));
	return LIBC(open)(ours ?: path, flags, mode);
}

DIR *opendir(const char *path)
{
	AUTO(memory) char *ours = redirected(path);

	return LIBC(opendir)(ours ?: path);
}

int scandir(const char *path, struct dirent ***names, int (*filter)(const struct dirent *),
	    int (*compare)(const struct dirent **, const struct dirent **))
{
	AUTO(memory) char *ours = redirected(path);

	return LIBC(scandir)(ours ?: path, names, filter, compare);
}

static void drop_first(struct umad_file *file)
{
	struct packet *first = file->unread;

	file->unread = first->next;
	free(first);
}

int close(int fd)
{
	struct umad_file *file = file_of(fd);

	if (file) {
		while (file->unread)
			drop_first(file);
		free(file);
		files[fd] = NULL;
	}
	return LIBC(close)(fd);
}

static int register_agent(struct umad_file *file, struct ib_user_mad_reg_req *agent)
{
	if (agent->qpn ? file->port.kind->no_gmps : file->port.kind->no_smps)
		return refuse(EPROTONOSUPPORT);
	if (file->agent_count == MAX_AGENTS)
		return refuse(ENOMEM);
	agent->id = file->agent_count++;
	file->agents[agent->id] = *agent;
	return 0;
}

int ioctl(int fd, unsigned long request, ...)
{
	struct umad_file *file = file_of(fd);
	va_list values;

	va_start(values, request);
	void *argument = va_arg(values, void *);
	va_end(values);
	if (!file)
		return LIBC(ioctl)(fd, request, argument);
	if (request == IB_USER_MAD_REGISTER_AGENT)
		return register_agent(file, argument);
	file->has_pkey_header |= request == IB_USER_MAD_ENABLE_PKEY;
	return request == IB_USER_MAD_ENABLE_PKEY || request == IB_USER_MAD_UNREGISTER_AGENT ? 0 : refuse(ENOTTY);
}

static void log_request(const struct umad_file *file, const struct ib_user_mad *header, const struct envelope *to,
			const uint8_t *mad)
{
	AUTO(memory) char *path = rig_path("log");
	AUTO(out) struct out hex = { 0 };
	FILE *log = fopen(path, "a");
	char gid[INET6_ADDRSTRLEN];

	for (unsigned at = 0; at < MAD_SIZE; at++)
		out_hex(&hex, mad[at], 2);
	fprintf(log, "%s %u %u %u %u %u %s %u %u %s\n", file->port.device, file->port.number, to->lid, to->qp, to->sl,
		to->pkey_index, to->has_grh ? inet_ntop(AF_INET6, to->gid, gid, sizeof(gid)) : "-", header->timeout_ms,
		header->retries, out_string(&hex));
	fclose(log);
}

static void queue(struct umad_file *file, const struct ib_user_mad *request, uint32_t status, const uint8_t *mad,
		  size_t size)
{
	struct packet *packet = allocate(1, sizeof(*packet) + size);

	packet->header = *request;
	packet->header.status = status;
	packet->header.length = sizeof(packet->header) + size;
	memcpy(&packet->header + 1, mad, size);
	*(file->unread ? &file->last_unread->next : &file->unread) = packet;
	file->last_unread = packet;
}

static void carry(struct umad_file *file, const struct ib_user_mad *header, uint8_t *mad)
{
	const ib_mad_addr_t *address = &header->addr;
	struct envelope to = { be16toh(address->lid),  address->pkey_index, be32toh(address->qpn),
			       be32toh(address->qkey), address->sl,	    address->grh_present };

	memcpy(to.gid, address->gid, sizeof(to.gid));
	if (file->is_logged)
		log_request(file, header, &to, mad);
	bits_put(mad, 64, 32, header->agent_id + 1); /* the kernel's half of the transaction ID */
	for (unsigned attempt = 0; attempt <= header->retries; attempt++) {
		struct delivery reply = fabric_ask(&to, mad, header->timeout_ms);
		bool is_reassembled = file->agents[header->agent_id].rmpp_version;

		if (reply.kind == DELIVERY_REPLY) {
			queue(file, header, 0, reply.mad, is_reassembled ? reply.size : MIN(reply.size, MAD_SIZE));
			return;
		}
	}
	queue(file, header, ETIMEDOUT, mad, MAD_HEADER_SIZE);
}

static bool leaves_by_another_port(const struct umad_file *file, const uint8_t *mad)
{
	return field_get(&mad_header.class, mad) == CLASS_SMP_DIRECTED && field_get(&smp_header.hop_count, mad) &&
	       field_get(&smp_header.route_source_lid, mad) == LID_PERMISSIVE &&
	       mad[SMP_ROUTE_AT + 1] != file->port.number;
}

ssize_t write(int fd, const void *bytes, size_t size)
{
	static unsigned calls;
	struct umad_file *file = file_of(fd);
	const struct ib_user_mad *header = bytes;
	uint8_t mad[MAD_SIZE] = { 0 };

	if (!file)
		return LIBC(write)(fd, bytes, size);
	if (is_interrupted(file, &calls))
		return refuse(EINTR);
	if (!file->has_pkey_header || size < sizeof(*header) + MAD_HEADER_SIZE || size > sizeof(*header) + MAD_SIZE ||
	    header->agent_id >= file->agent_count)
		return refuse(EINVAL);
	memcpy(mad, header + 1, size - sizeof(*header));
	if (leaves_by_another_port(file, mad))
		return refuse(EINVAL);
	carry(file, header, mad);
	return size;
}

ssize_t read(int fd, void *bytes, size_t room)
{
	struct umad_file *file = file_of(fd);

	if (!file)
		return LIBC(read)(fd, bytes, room);
	if (!file->unread)
		return refuse(EAGAIN);

	size_t size = file->unread->header.length;

	if (room < MIN(size, sizeof(struct ib_user_mad) + MAD_SIZE))
		return refuse(EINVAL);
	memcpy(bytes, &file->unread->header, MIN(size, room));
	if (size > room)
		return refuse(ENOSPC);
	drop_first(file);
	return size;
}

/* A umad file that has nothing to read never will, so it is enough to sleep for it. */
int poll(struct pollfd *fds, unsigned long count, int timeout_ms)
{
	static unsigned calls;
	int ready = 0;

	if (!count || !file_of(fds[0].fd))
		return LIBC(poll)(fds, count, timeout_ms);
	if (is_interrupted(file_of(fds[0].fd), &calls))
		return refuse(EINTR);
	for (unsigned long at = 0; at < count; at++) {
		fds[at].revents = file_of(fds[at].fd)->unread ? POLLIN : 0;
		ready += fds[at].revents != 0;
	}
	return ready ?: LIBC(poll)(NULL, 0, timeout_ms);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
