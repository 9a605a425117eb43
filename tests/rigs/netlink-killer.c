/*
 * Preloaded, it ends the process $KILL_PID in the middle of a netlink dump: once $KILL_AFTER_BYTES have been received.
 * The next part is asked for only when the kernel has released all that the process held.
 */
#include <dlfcn.h>
#include <libmnl/libmnl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_pidfd_open /* older kernel headers lack it */
#define SYS_pidfd_open 434
#endif

static void end_process(pid_t pid)
{
	struct pollfd ended = { syscall(SYS_pidfd_open, pid, 0), POLLIN };

	if (ended.fd < 0 || kill(pid, SIGKILL) || poll(&ended, 1, -1) != 1)
		abort();
	close(ended.fd);
}

ssize_t mnl_socket_recvfrom(const struct mnl_socket *nl, void *buf, size_t siz)
{
	static long received;
	typeof(mnl_socket_recvfrom) *receive = dlsym(RTLD_NEXT, "mnl_socket_recvfrom");
	long limit = strtol(getenv("KILL_AFTER_BYTES") ?: "0", NULL, 10);
	ssize_t size = receive(nl, buf, siz);

	if (size <= 0)
		return size;
	if (received < limit && received + size >= limit)
		end_process(strtol(getenv("KILL_PID") ?: "-1", NULL, 10));
	received += size;
	return size;
}
