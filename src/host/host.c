#include "host/host.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "base/bits.h"
#include "fields/smp.h"

void host_free(struct host *host)
{
	FOR_EACH(device, &host->devices) {
		FOR_EACH(port, &device->ports) {
			free(port->gids.items);
			free(port->roce.links.items);
			free(port->counters.items);
		}
		free(device->ports.items);
	}
	free(host->devices.items);
	free(host->platform.bridges.items);
	free(host->platform.cards.items);
	free(host->platform.messages.items);
	free(host->gaps.items);
	arena_cleanup(&host->arena);
	free(host);
}

bool host_port_is_ethernet(const struct host_port *port)
{
	return port->link_layer.text && strcmp(port->link_layer.text, "Ethernet") == 0;
}

bool host_port_is_roce(const struct host_device *device, const struct host_port *port)
{
	return host_port_is_ethernet(port) && device->node_type.number <= NODE_TYPE_ADAPTER;
}

bool host_device_is_network(const struct host_device *device)
{
	return !value_is(device->is_planes, true) && !value_is(device->manages_nvlink, true);
}

bool host_port_has_cable(const struct host_device *device, const struct host_port *port)
{
	return host_device_is_network(device) && !device->shares_port_with.text &&
	       !value_is(port->is_representor, true);
}

bool host_device_is_below(const struct host_device *device, const struct pci_bridge *bridge)
{
	for (const struct pci_bridge *above = device->bridge; above; above = above->parent)
		if (above == bridge)
			return true;
	return false;
}

const struct host_device *host_device_at(const struct host *host, const char *pci_address)
{
	return FIND(device, &host->devices, strcmp(device->pci_address.text ?: "", pci_address) == 0);
}

const struct host_device *host_device_named(const struct host *host, const char *name)
{
	return FIND(device, &host->devices, strcmp(device->name, name) == 0);
}

const struct host_port *host_port_numbered(const struct host_device *device, unsigned number)
{
	return FIND(port, &device->ports, port->number == number);
}

const struct host_gid *host_port_gid_to_use(const struct host_port *port)
{
	return FIND(gid, &port->gids, value_is(port->gid_index, gid->index));
}

struct value host_port_counter(const struct host_port *port, const char *name)
{
	FOR_EACH(counter, &port->counters)
		if (strcmp(counter->name, name) == 0 || strcmp(host_counter_key(counter), name) == 0)
			return counter->value;
	return (struct value){ VALUE_UNSUPPORTED };
}

struct value host_port_link_rate(const struct host_port *port)
{
	return value_is(port->state, PORT_DOWN) ? (struct value){ VALUE_UNSUPPORTED } : port->rate_mbps;
}

const char *host_port_rate_text(const struct host_port *port, char text[RATE_TEXT_SIZE])
{
	int used = snprintf(text, RATE_TEXT_SIZE, "%g Gb/s", (double)port->rate_mbps.number / 1000);

	/* For Ethernet the kernel makes up InfiniBand lanes that multiply to the rate. */
	if (port->speed.text && !host_port_is_ethernet(port))
		snprintf(text + used, RATE_TEXT_SIZE - used, " (%uX %s)", (unsigned)port->width.number,
			 port->speed.text);
	return text;
}

const char *pcie_link_text(const struct pcie_link *link, char text[PCIE_TEXT_SIZE])
{
	char speed[16] = "?", width[16] = "?";

	if (value_known(link->speed_mts))
		snprintf(speed, sizeof(speed), "%g", (double)link->speed_mts.number / 1000);
	if (value_known(link->width))
		snprintf(width, sizeof(width), "%u", (unsigned)link->width.number);
	snprintf(text, PCIE_TEXT_SIZE, "%s GT/s x%s", speed, width);
	return text;
}

bool gid_is_empty(const struct host_gid *gid)
{
	uint64_t prefix = bits_get(gid->bytes, 0, 64);

	/* An empty InfiniBand slot keeps the subnet prefix, and on older kernels a RoCE one keeps fe80::. */
	return !bits_get(gid->bytes, 64, 64) &&
	       (gid->type == GID_TYPE_INFINIBAND || !prefix || prefix == 0xfe80ULL << 48);
}

const char *gid_in_full(const uint8_t bytes[GID_SIZE], char text[GID_TEXT_SIZE])
{
	for (size_t group = 0; group < GID_SIZE / 2; group++)
		sprintf(text + 5 * group, "%02x%02x:", bytes[2 * group], bytes[2 * group + 1]);
	*strrchr(text, ':') = '\0';
	return text;
}

const char *gid_address(const uint8_t bytes[GID_SIZE], char text[GID_TEXT_SIZE])
{
	struct in6_addr address;

	memcpy(&address, bytes, sizeof(address));
	if (IN6_IS_ADDR_V4MAPPED(&address))
		return inet_ntop(AF_INET, &address.s6_addr32[3], text, GID_TEXT_SIZE);
	return inet_ntop(AF_INET6, &address, text, GID_TEXT_SIZE);
}

const char *gid_type_name(enum gid_type type)
{
	static const char *const names[] = {
		[GID_TYPE_INFINIBAND] = "InfiniBand",
		[GID_TYPE_ROCE_V1] = "RoCE v1",
		[GID_TYPE_ROCE_V2] = "RoCE v2",
	};

	return names[type];
}

const char *host_why_no_devices(const struct host *host)
{
	return host->excluded ? "--exclude leaves no device"
			      : "no RDMA device is in /sys/class/infiniband: is the adapter's driver loaded?";
}
