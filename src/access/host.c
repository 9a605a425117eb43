#include "access/host.h"

struct sysfs *context_open_sysfs(const struct context *context, struct error *error)
{
	if (context->global.demo && context->global.sysroot)
		error_set(error, ERROR_USAGE, "--demo and --sysroot each name a host: give one of them");
	else if (context->global.from && !context->global.sysroot)
		error_set(error, ERROR_USAGE, "%s names a fabric and holds no host: a saved host takes --sysroot",
			  context->global.at ? "--at" : "--from");
	else
		return context->global.demo ? sysfs_open_demo() : sysfs_open_live(context->global.sysroot, error);
	return NULL;
}

void context_warn_of_host_gaps(struct context *context, const struct host *host)
{
	enum { MOST_NAMED = 8 }; /* a GID table alone has hundreds of files */
	const struct host_gap *gaps = host->gaps.items;

	for (size_t first = 0, end = 0; first < host->gaps.count; first = end) {
		for (; end < host->gaps.count && gaps[end].device == gaps[first].device; end++)
			if (end - first < MOST_NAMED)
				context_warn(context, "cannot read %s: %s", gaps[end].path, gaps[end].cause);
		if (end - first > MOST_NAMED)
			context_warn(context, "and %zu more files of %s", end - first - MOST_NAMED,
				     gaps[first].device ?: "sysfs");
	}
}
