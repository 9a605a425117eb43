#include "access/netlink.h"
#include "base/parse.h"
#include "compat/rdma/rdma.h"

int rdma_connect(struct rdma *rdma, struct error *error)
{
	if (!rdma->nldev)
		rdma->nldev = context_open_nldev(rdma->context, error);
	return rdma->nldev ? 0 : -1;
}

int rdma_change(struct rdma *rdma, struct nlmsghdr *request, const struct refusal *refusals, struct error *error)
{
	if (rdma_connect(rdma, error))
		return -1;
	rdma->has_devices = false;
	return netlink_check(rdma->nldev, netlink_change(rdma->nldev, request), refusals, error);
}

static int read_devices(struct rdma *rdma, struct error *error)
{
	if (rdma->has_devices)
		return 0;
	nldev_devices_cleanup(&rdma->devices);
	if (rdma_connect(rdma, error) || nldev_list_devices(rdma->nldev, &rdma->devices, error))
		return -1;
	rdma->has_devices = true;
	return 0;
}

static int find_device(struct rdma *rdma, const char *name, struct scope *scope, struct error *error)
{
	AUTO(out) struct out known = { 0 };

	FOR_EACH(device, &rdma->devices) {
		if (strcmp(device->name, name) == 0) {
			*scope = (struct scope){ device, 1 };
			return 0;
		}
	}
	FOR_EACH(device, &rdma->devices)
		out_printf(&known, "%s%s", known.used ? ", " : "", device->name);
	return fail(error, "no RDMA device is named '%s': this host has %s", name,
		    known.used ? out_string(&known) : "none");
}

static int find_port(const char *text, enum scope_form form, struct scope *scope, struct error *error)
{
	const struct nldev_device *device = scope->items;
	uint64_t port;

	if (!*text && form == SCOPE_PORT)
		return fail_usage(error, "this needs one port, such as %s/1", device->name);
	scope->only_portless = form == SCOPE_OR_PORTLESS && strcmp(text, "-") == 0;
	if (!*text || scope->only_portless)
		return 0;
	if (!is_uint(text, 10, &port) || !port || port > device->port_count)
		return fail(error, "%s has no port '%s': its last is %u", device->name, text, device->port_count);
	scope->port = port;
	return 0;
}

int rdma_scope(struct rdma *rdma, const char *text, enum scope_form form, struct scope *scope, struct error *error)
{
	if (read_devices(rdma, error))
		return -1;
	*scope = (struct scope){ rdma->devices.items, rdma->devices.count };
	if (!text)
		return 0;

	AUTO(memory) char *name = copy_text(text);
	char *slash = form == SCOPE_DEVICE ? NULL : strrchr(name, '/');

	if (slash)
		*slash = '\0';
	return find_device(rdma, name, scope, error) ?: find_port(slash ? slash + 1 : "", form, scope, error);
}

int rdma_take_scope(struct rdma *rdma, enum scope_form form, struct scope *scope, struct error *error)
{
	const char *text = rdma_word(rdma, form == SCOPE_DEVICE ? "a device" : "DEV/PORT", error);

	return text ? rdma_scope(rdma, text, form, scope, error) : -1;
}

int rdma_take_last_scope(struct rdma *rdma, enum scope_form form, struct scope *scope, struct error *error)
{
	const char *text = *rdma->words ? *rdma->words++ : NULL;

	return rdma_scope(rdma, text, form, scope, error) ?: rdma_expect_end(rdma, error);
}

static int act(struct rdma *rdma, rdma_action *action, const struct target *target)
{
	struct error error;
	int status = action(rdma, target, &error);

	if (status < 0 && target->port)
		context_warn(rdma->context, "%s/%u: %s", target->device->name, target->port, error.message);
	else if (status < 0)
		context_warn(rdma->context, "%s: %s", target->device->name, error.message);
	return status ? RDMA_FAILED : 0;
}

int rdma_each_device(struct rdma *rdma, const struct scope *scope, rdma_action *action, const void *data)
{
	int status = 0;

	printer_begin_rows(&rdma->printer);
	FOR_EACH(device, scope)
		status |= act(rdma, action, &(struct target){ device, scope->port, data });
	printer_end_rows(&rdma->printer);
	return status;
}

int rdma_each_port(struct rdma *rdma, const struct scope *scope, rdma_action *action, const void *data)
{
	int status = 0;

	printer_begin_rows(&rdma->printer);
	FOR_EACH(device, scope)
		for (uint32_t port = scope->port ?: 1; port <= (scope->port ?: device->port_count); port++)
			status |= act(rdma, action, &(struct target){ device, port, data });
	printer_end_rows(&rdma->printer);
	return status;
}

struct ready_change {
	struct nlmsghdr *request;
	const struct refusal *refusals;
};

static int send_ready_change(struct rdma *rdma, const struct target *target, struct error *error)
{
	const struct ready_change *change = target->data;

	return rdma_change(rdma, change->request, change->refusals, error);
}

int rdma_change_one(struct rdma *rdma, const struct scope *scope, struct nlmsghdr *request,
		    const struct refusal *refusals)
{
	return rdma_each_device(rdma, scope, send_ready_change, &(struct ready_change){ request, refusals });
}
