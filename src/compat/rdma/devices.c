/* rdma dev and rdma link. */
#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <unistd.h>

#include "base/parse.h"
#include "compat/rdma/rdma.h"
#include "compat/rdma/row.h"

enum { LONGEST_DEVICE_NAME = 63, LONGEST_INTERFACE_NAME = IF_NAMESIZE - 1 };

#define NAME_TAKEN "another device has that name"
#define NO_SUBDEVICES "this kernel has no sub-devices"

static int print_device(struct rdma *rdma, const struct target *target, UNUSED struct error *error)
{
	struct nldev_row row = { 0 };

	attributes_index(&row.attributes, target->device->attributes);
	printer_begin_row(&rdma->printer);
	printer_numbered_device(&rdma->printer, target->device->index, target->device->name);
	print_nldev_fields(&rdma->printer, nldev_device_fields, &row);
	printer_end_row(&rdma->printer);
	return 0;
}

static int show_devices(struct rdma *rdma, struct error *error)
{
	struct scope scope;

	return rdma_take_last_scope(rdma, SCOPE_DEVICE, &scope, error)
		       ?: rdma_each_device(rdma, &scope, print_device, NULL);
}

static int add_device(struct rdma *rdma, struct error *error)
{
	const char *name = rdma_name(rdma, "a device name", LONGEST_DEVICE_NAME, error), *type;
	union netlink_request request;
	struct scope parent;

	if (!name || rdma_expect(rdma, "type", error) || !(type = rdma_word(rdma, "smi", error)))
		return -1;
	if (strcasecmp(type, "smi") != 0)
		return fail_usage(error, "unknown device type '%s': expected smi", type);
	if (rdma_expect(rdma, "parent", error) || rdma_take_scope(rdma, SCOPE_DEVICE, &parent, error) ||
	    rdma_expect_end(rdma, error))
		return -1;
	nldev_request(&request, CMD(NEWDEV), parent.items, 0);
	mnl_attr_put_strz(&request.header, ATTR(DEV_NAME), name);
	mnl_attr_put_u8(&request.header, ATTR(DEV_TYPE), RDMA_DEVICE_TYPE_SMI);
	return rdma_change_one(rdma, &parent, &request.header,
			       REFUSALS({ EINVAL, NO_SUBDEVICES }, { EEXIST, NAME_TAKEN }, { ENFILE, NAME_TAKEN },
					{ EOPNOTSUPP, "its driver cannot make an SMI device on it" }));
}

static int remove_device(struct rdma *rdma, unsigned command, const struct refusal *refusals, struct error *error)
{
	union netlink_request request;
	struct scope scope;

	if (rdma_take_scope(rdma, SCOPE_DEVICE, &scope, error) || rdma_expect_end(rdma, error))
		return -1;
	return rdma_change_one(rdma, &scope, nldev_request(&request, command, scope.items, 0), refusals);
}

static int delete_device(struct rdma *rdma, struct error *error)
{
	return remove_device(
		rdma, CMD(DELDEV),
		REFUSALS({ EINVAL, NO_SUBDEVICES },
			 { EOPNOTSUPP, "it is no sub-device; 'rdma link delete' removes a software device" }),
		error);
}

static int set_name(struct rdma *rdma, const struct scope *scope, struct nlmsghdr *request, struct error *error)
{
	const char *name = rdma_name(rdma, "a device name", LONGEST_DEVICE_NAME, error);

	if (!name || rdma_expect_end(rdma, error))
		return -1;
	mnl_attr_put_strz(request, ATTR(DEV_NAME), name);
	return rdma_change_one(rdma, scope, request, REFUSALS({ EEXIST, NAME_TAKEN }));
}

/* By the name that 'ip netns' gave it, or else by a process in it. */
static int open_namespace(const char *name, struct error *error)
{
	AUTO(memory)
	char *named = format_text("/var/run/netns/%s", name), *of_process = format_text("/proc/%s/ns/net", name);
	int fd = open(named, O_RDONLY | O_CLOEXEC);
	uint64_t pid;

	if (fd < 0 && errno == ENOENT && is_uint(name, 10, &pid))
		fd = open(of_process, O_RDONLY | O_CLOEXEC);
	return fd >= 0 ? fd : fail(error, "cannot open the network namespace '%s': %s", name, strerror(errno));
}

static int set_namespace(struct rdma *rdma, const struct scope *scope, struct nlmsghdr *request, struct error *error)
{
	const char *name = rdma_word(rdma, "a namespace's name, or a pid", error);
	int fd = !name || rdma_expect_end(rdma, error) ? -1 : open_namespace(name, error);

	if (fd < 0)
		return -1;
	mnl_attr_put_u32(request, RDMA_NLDEV_NET_NS_FD, fd);

	int status = rdma_change_one(
		rdma, scope, request,
		REFUSALS({ EOPNOTSUPP,
			   "it cannot move: that needs 'rdma system set netns exclusive', and a driver that can "
			   "take a device from its users" }));

	close(fd);
	return status;
}

static int set_moderation(struct rdma *rdma, const struct scope *scope, struct nlmsghdr *request, struct error *error)
{
	bool on;

	if (rdma_on_off(rdma, "adaptive-moderation", &on, error) || rdma_expect_end(rdma, error))
		return -1;
	mnl_attr_put_u8(request, ATTR(DEV_DIM), on);
	return rdma_change_one(rdma, scope, request, NULL);
}

static int set_device(struct rdma *rdma, struct error *error)
{
	union netlink_request request;
	struct scope scope;

	if (rdma_take_scope(rdma, SCOPE_DEVICE, &scope, error))
		return -1;
	nldev_request(&request, CMD(SET), scope.items, 0);
	if (rdma_accept(rdma, "name"))
		return set_name(rdma, &scope, &request.header, error);
	if (rdma_accept(rdma, "netns"))
		return set_namespace(rdma, &scope, &request.header, error);
	if (rdma_accept(rdma, "adaptive-moderation"))
		return set_moderation(rdma, &scope, &request.header, error);
	return rdma_refuse(rdma, "name, netns or adaptive-moderation", error);
}

static int device_help(struct rdma *rdma, UNUSED struct error *error)
{
	return rdma_usage(rdma, "dev [show [DEV]]\n"
				"dev add NAME type smi parent DEV\n"
				"dev delete DEV\n"
				"dev set DEV name NAME\n"
				"dev set DEV netns {NAME | PID}\n"
				"dev set DEV adaptive-moderation {on | off}\n");
}

int rdma_dev(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma,
			   VERBS({ "show", show_devices }, { "list", show_devices }, { "add", add_device },
				 { "delete", delete_device }, { "set", set_device }, { "help", device_help }),
			   true, error);
}

static int print_link(struct rdma *rdma, const struct target *target, struct error *error)
{
	union netlink_request request;
	struct nldev_row row = { 0 };
	int code = nldev_get(rdma->nldev, nldev_request(&request, CMD(PORT_GET), target->device, target->port),
			     &row.attributes);

	if (netlink_check(rdma->nldev, code, NULL, error))
		return -1;
	printer_begin_row(&rdma->printer);
	printer_link(&rdma->printer, target->device->index, target->device->name, target->port);
	print_nldev_fields(&rdma->printer, nldev_port_fields, &row);
	printer_end_row(&rdma->printer);
	return 0;
}

static int show_links(struct rdma *rdma, struct error *error)
{
	struct scope scope;

	return rdma_take_last_scope(rdma, SCOPE_PORTS, &scope, error) ?: rdma_each_port(rdma, &scope, print_link, NULL);
}

static int add_link(struct rdma *rdma, struct error *error)
{
	const char *name = rdma_name(rdma, "a device name", LONGEST_DEVICE_NAME, error), *type, *interface;
	union netlink_request request;

	if (!name || rdma_expect(rdma, "type", error) ||
	    !(type = rdma_name(rdma, "a link type", LONGEST_INTERFACE_NAME, error)) ||
	    rdma_expect(rdma, "netdev", error) ||
	    !(interface = rdma_name(rdma, "a network interface", LONGEST_INTERFACE_NAME, error)) ||
	    rdma_expect_end(rdma, error))
		return -1;
	nldev_request(&request, CMD(NEWLINK), NULL, 0);
	mnl_attr_put_strz(&request.header, ATTR(DEV_NAME), name);
	mnl_attr_put_strz(&request.header, ATTR(LINK_TYPE), type);
	mnl_attr_put_strz(&request.header, ATTR(NDEV_NAME), interface);
	if (rdma_change(rdma, &request.header,
			REFUSALS({ ENODEV, "there is no such network interface" }, { ENFILE, NAME_TAKEN },
				 { EEXIST, "the name is taken, or the interface has such a device already" },
				 { EINVAL,
				   "this kernel has no driver for that type (try rxe or siw), or the driver refuses" }),
			error))
		return fail_within(error, "cannot add %s of type %s on %s", name, type, interface);
	return 0;
}

static int delete_link(struct rdma *rdma, struct error *error)
{
	return remove_device(rdma, CMD(DELLINK), REFUSALS({ EINVAL, "only a software device can be deleted" }), error);
}

static int link_help(struct rdma *rdma, UNUSED struct error *error)
{
	return rdma_usage(rdma, "link [show [DEV[/PORT]]]\n"
				"link add NAME type TYPE netdev INTERFACE\n"
				"link delete DEV\n");
}

int rdma_link(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma,
			   VERBS({ "show", show_links }, { "list", show_links }, { "add", add_link },
				 { "delete", delete_link }, { "help", link_help }),
			   true, error);
}
