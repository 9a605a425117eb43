#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "fields/nldev_attributes.h"
#include "source/netlink/source.h"

enum { EVENT_QUEUE_BYTES = 8 << 20 };

struct live {
	struct netlink_source source;
	int bus;
	struct mnl_socket *socket;
};

static struct mnl_socket *socket_of(struct netlink_source *source)
{
	return ((struct live *)source)->socket;
}

static int live_send(struct netlink_source *source, const void *messages, size_t size)
{
	return mnl_socket_sendto(socket_of(source), messages, size) < 0 ? errno : 0;
}

static int live_receive(struct netlink_source *source, void *buffer, size_t *size)
{
	ssize_t received = mnl_socket_recvfrom(socket_of(source), buffer, *size);

	if (received < 0)
		return errno;
	*size = received;
	return 0;
}

static int live_reset(struct netlink_source *source)
{
	struct live *live = (struct live *)source;
	struct mnl_socket *fresh = mnl_socket_open2(live->bus, SOCK_CLOEXEC | SOCK_NONBLOCK);
	int on = 1;

	if (!fresh)
		return errno;
	mnl_socket_setsockopt(fresh, NETLINK_CAP_ACK, &on, sizeof(on));
	mnl_socket_setsockopt(fresh, NETLINK_EXT_ACK, &on, sizeof(on));
	if (live->socket)
		mnl_socket_close(live->socket);
	live->socket = fresh;
	return 0;
}

static int live_subscribe(struct netlink_source *source, int *fd)
{
	int group = RDMA_NL_GROUP_NOTIFY, bytes = EVENT_QUEUE_BYTES;

	/* Only root may pass net.core.rmem_max. */
	*fd = mnl_socket_get_fd(socket_of(source));
	if (setsockopt(*fd, SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof(bytes)))
		setsockopt(*fd, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof(bytes));
	return mnl_socket_setsockopt(socket_of(source), NETLINK_ADD_MEMBERSHIP, &group, sizeof(group)) ? errno : 0;
}

/* The start of a thread's file in /proc, as a string; its length, or 0. */
static size_t read_proc(uint32_t thread, const char *file, char *text, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%u/%s", thread, file);

	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = 0;

	if (fd >= 0) {
		length = read(fd, text, size - 1);
		length = MAX(length, 0);
		close(fd);
	}
	text[length] = '\0';
	return length;
}

static bool live_thread_name(UNUSED struct netlink_source *source, uint32_t thread, char name[PROCESS_NAME_SIZE])
{
	size_t length = read_proc(thread, "comm", name, PROCESS_NAME_SIZE);

	if (length && name[length - 1] == '\n')
		name[length - 1] = '\0';
	return length;
}

static uint32_t live_thread_process(UNUSED struct netlink_source *source, uint32_t thread)
{
	static const char label[] = "\nTgid:";
	char status[512];

	read_proc(thread, "status", status, sizeof(status));

	const char *line = strstr(status, label);

	return line ? strtoul(line + strlen(label), NULL, 10) : 0;
}

static void live_free(struct netlink_source *source)
{
	mnl_socket_close(socket_of(source));
	free(source);
}

static const struct netlink_operations operations = {
	live_send, live_receive, live_reset, live_subscribe, live_thread_name, live_thread_process, live_free,
};

struct netlink_source *netlink_live_source(int bus)
{
	struct live live = { { &operations }, bus };

	return live_reset(&live.source) ? NULL : copy_bytes(&live, sizeof(live));
}
