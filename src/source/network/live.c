#include <errno.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "source/network/source.h"

/*
 * The kernel writes as many statistics as the driver has at that moment, whatever room the caller has made. So the room
 * is far more than any driver needs, costs nothing until it is written to, and ends where writing fails.
 */
enum { ROOM_SIZE = 8 << 20, GUARD_SIZE = 64 << 10 };

static void *map_room(void)
{
	void *room = mmap(NULL, ROOM_SIZE + GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (room == MAP_FAILED || mprotect(room, ROOM_SIZE, PROT_READ | PROT_WRITE))
		abort();
	return room;
}

static int ask_driver(int fd, const char *interface, void *command)
{
	struct ifreq request = { .ifr_data = command };

	snprintf(request.ifr_name, sizeof(request.ifr_name), "%s", interface);
	return ioctl(fd, SIOCETHTOOL, &request) ? errno : 0;
}

static int list_statistics(const char *interface, statistic_taker *take, void *owner)
{
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (fd < 0)
		return errno;

	struct ethtool_gstrings *names = map_room();
	struct ethtool_stats *values = map_room();

	names->cmd = ETHTOOL_GSTRINGS;
	names->string_set = ETH_SS_STATS;
	values->cmd = ETHTOOL_GSTATS;

	int code = ask_driver(fd, interface, names) ?: ask_driver(fd, interface, values);

	if (!code && names->len != values->n_stats)
		code = EAGAIN; /* a setting changed between the two, and the list with it */
	for (size_t at = 0; !code && at < names->len; at++) {
		char name[ETH_GSTRING_LEN + 1] = "";

		memcpy(name, names->data + at * ETH_GSTRING_LEN, ETH_GSTRING_LEN);
		take(owner, name, values->data[at]);
	}
	munmap(names, ROOM_SIZE + GUARD_SIZE);
	munmap(values, ROOM_SIZE + GUARD_SIZE);
	close(fd);
	return code;
}

const struct network_source *network_live_source(void)
{
	static const struct network_source source = { netlink_live_source, list_statistics };

	return &source;
}
