#include <stdio.h>

#include "base/escape.h"
#include "compat/devices/devices.h"

struct show_gids_options {
	const char *device;
	bool is_slim;
};

static const struct option_row option_rows[] = {
	{ "dev", 'd', "DEVICE", INTO(struct show_gids_options, device), .help = "The same as the operand" },
	{ "slim", 's', INTO(struct show_gids_options, is_slim),
	  .help = "Has no effect: the whole table is always read" },
	{ 0 },
};

/* As ls has them: 10 before 2. */
static int compare_as_text(const void *left, const void *right)
{
	char a[16], b[16];

	snprintf(a, sizeof(a), "%u", ((const struct host_gid *)left)->index);
	snprintf(b, sizeof(b), "%u", ((const struct host_gid *)right)->index);
	return strcmp(a, b);
}

static const char *version_of(const struct host_gid *gid)
{
	/* The kernel calls an InfiniBand port's GIDs "IB/RoCE v1". */
	return gid->type == GID_TYPE_ROCE_V2 ? "v2" : gid->type == GID_TYPE_UNKNOWN ? "" : "v1";
}

static void print_gid(struct out *out, const char *device, unsigned port, const struct host_gid *gid)
{
	const uint8_t *bytes = gid->bytes;
	char text[GID_TEXT_SIZE];

	out_text(out, device);
	out_printf(out, "\t%u\t%u\t%s\t", port, gid->index, gid_in_full(bytes, text));
	if (!bytes[0] && !bytes[1])
		out_printf(out, "%u.%u.%u.%u  ", bytes[12], bytes[13], bytes[14], bytes[15]);
	else
		out_char(out, '\t');
	out_printf(out, "\t%s\t", version_of(gid));
	out_text(out, gid->netdev ?: "");
	out_char(out, '\n');
}

static void print_gids(struct out *out, struct host *host)
{
	size_t count = 0;

	out_str(out, "DEV\tPORT\tINDEX\tGID\t\t\t\t\tIPv4  \t\tVER\tDEV\n");
	out_str(out, "---\t----\t-----\t---\t\t\t\t\t------------  \t---\t---\n");
	FOR_EACH_HOST_PORT(device, port, host) {
		SORT(&port->gids, compare_as_text);
		FOR_EACH(gid, &port->gids)
			print_gid(out, device->name, port->number, gid);
		count += port->gids.count;
	}
	out_printf(out, "n_gids_found=%zu\n", count);
}

static int run_show_gids(struct context *context, const void *given, struct error *error)
{
	const struct show_gids_options *options = given;
	const char *only = context->operand_count ? context->operands[0] : options->device;
	AUTO(device_listing) struct device_listing listing = { 0 };

	if (device_listing_read(&listing, context, HOST_LINK | HOST_GID_TO_USE | HOST_ALL_GIDS, only, error))
		return -1;
	if (only && !listing.host->devices.count)
		return fail(error, "no device is named '%s'", only);
	context_warn_of_host_gaps(context, listing.host);
	if (context->global.json)
		device_listing_put_json(context->out, &listing);
	else
		print_gids(context->out, listing.host);
	return 0;
}

const struct command show_gids_command = {
	.name = "show_gids",
	.family = REPLACED_HOST,
	.operands = "[DEVICE]",
	.max_operands = 1,
	.summary = "list the GIDs in use, with their addresses and interfaces",
	.example = "mlx5_1",
	OPTIONS(option_rows, struct show_gids_options),
	.failure_status = 1,
	.usage_status = 1,
	.run = run_show_gids,
};
