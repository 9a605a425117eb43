#include "access/netlink.h"

struct nldev *context_open_nldev(const struct context *context, struct error *error)
{
	const struct global_options *options = &context->global;

	if (options->demo)
		return nldev_new(netlink_demo_source());
	if (options->from || options->sysroot) {
		error_set(error, ERROR_FAILURE,
			  "%s holds no RDMA resources: only a running kernel, or --demo, has them",
			  options->from ?: options->sysroot);
		return NULL;
	}

	struct netlink_source *source = netlink_live_source(error);

	return source ? nldev_new(source) : NULL;
}
