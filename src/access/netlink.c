#include "access/netlink.h"

#include <errno.h>

struct netlink *context_open_nldev(const struct context *context, struct error *error)
{
	const struct global_options *options = &context->global;

	if (options->demo)
		return netlink_new(netlink_demo_source());
	if (options->from || options->sysroot) {
		error_set(error, ERROR_FAILURE,
			  "%s holds no RDMA resources: only a running kernel, or --demo, has them",
			  options->from ?: options->sysroot);
		return NULL;
	}

	struct netlink_source *source = netlink_live_source(NETLINK_RDMA);

	if (!source && errno == EPROTONOSUPPORT)
		error_set(error, ERROR_FAILURE, "this kernel has no RDMA support loaded: try 'modprobe ib_core'");
	else if (!source)
		error_set(error, ERROR_FAILURE, "cannot open an RDMA netlink socket: %s", strerror(errno));
	return source ? netlink_new(source) : NULL;
}
