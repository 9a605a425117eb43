/* A fleet of copies of the demo's host, a few of them odd. */
#include "fleet/fleet.h"
#include "host/collect.h"

enum { HOSTS = 64, OLD_FIRMWARE = 17, ALSO_OLD_FIRMWARE = 42, SMALL_MTU = 23, SILENT = 51 };

int fleet_add_demo(struct fleet *fleet, struct error *error)
{
	AUTO(host_collector) struct host_collector collector = { sysfs_open_demo(), HOST_ROLES };

	for (const struct host_setting *setting = host_settings; setting->label; setting++)
		collector.parts |= setting->field.part;
	for (unsigned number = 1; number <= HOSTS; number++) {
		AUTO(host) struct host *host = host_collect(&collector, error);
		AUTO(memory) char *name = format_text("gpu%02u", number);

		if (!host)
			return -1;
		if (number == OLD_FIRMWARE || number == ALSO_OLD_FIRMWARE)
			host->devices.items[0].firmware.text = "28.37.1014";
		if (number == SMALL_MTU)
			host->devices.items[1].ports.items->netdev_mtu.number = 1500;

		struct fleet_host described = number == SILENT ? (struct fleet_host){ .silence = "command timeout" }
							       : fleet_describe(fleet, host);

		described.name = fleet_keep(fleet, name);
		if (fleet_add(fleet, described, error))
			return -1;
	}
	return 0;
}
