/*
 * The light and the heat of an Ethernet interface's optical module, from its own memory. Only root may read that. It is
 * read a few bytes at a time, as the flags between them are cleared by reading.
 */
#include <linux/ethtool.h>

#include "base/file.h"
#include "host/network.h"

enum { MAIN = 0x50, DIAGNOSTICS = 0x51 }; /* addresses on the module's bus */
enum { SERIAL_SIZE = 16, MOST_LANES = 8 };

/* A lane below -30 dBm on a link that is up is one that the link does not use. */
enum { FAINTEST_IN_USE = 10 };

/* The limits of a value are its high alarm, low alarm, high warning and low warning. */
enum { HIGH_ALARM, LOW_ALARM, LIMIT_COUNT = 4 };

struct layout {
	const char *identifiers;			  /* byte 0 */
	uint8_t flags_at, flags_mask, flags_if_monitored; /* a cable without monitors says so there */
	struct module_place serial, temperature, temperature_limits, light, light_limits;
	unsigned lanes;
};

/* clang-format off */
static const struct layout layouts[] = {
	/* SFF-8472, of a module that calibrates its own values */
	{ "\x03", 92, 0x60, 0x60, { MAIN, 0, 68 },
	  { DIAGNOSTICS, 0, 96 }, { DIAGNOSTICS, 0, 0 }, { DIAGNOSTICS, 0, 104 }, { DIAGNOSTICS, 0, 32 }, 1 },
	/* SFF-8636 */
	{ "\x0c\x0d\x11", 2, 0x04, 0, { MAIN, 0, 196 },
	  { MAIN, 0, 22 }, { MAIN, 3, 128 }, { MAIN, 0, 34 }, { MAIN, 3, 176 }, 4 },
	/* CMIS */
	{ "\x18\x19\x1e", 2, 0x80, 0, { MAIN, 0, 166 },
	  { MAIN, 0, 14 }, { MAIN, 2, 128 }, { MAIN, 0x11, 186 }, { MAIN, 2, 192 }, MOST_LANES },
};
/* clang-format on */

static uint16_t word_at(const uint8_t *bytes, unsigned index)
{
	return bits_get(bytes, 16 * index, 16);
}

/* Temperatures are in 1/256 of a degree, and light in tenths of a microwatt. */
static enum value_state read_monitors(struct network *network, const char *interface, const struct layout *layout,
				      struct optical_module *module)
{
	uint8_t temperature[2], light[2 * MOST_LANES], heat_limits[2 * LIMIT_COUNT], light_limits[2 * LIMIT_COUNT];
	char serial[SERIAL_SIZE + 1] = "";
	const struct {
		struct module_place place;
		void *bytes;
		size_t size;
	} reads[] = {
		{ layout->serial, serial, SERIAL_SIZE },
		{ layout->temperature, temperature, sizeof(temperature) },
		{ layout->temperature_limits, heat_limits, sizeof(heat_limits) },
		{ layout->light, light, 2 * (size_t)layout->lanes },
		{ layout->light_limits, light_limits, sizeof(light_limits) },
	};

	for (size_t at = 0; at < COUNT_OF(reads); at++) {
		enum value_state state =
			ethtool_read_module(network, interface, reads[at].place, reads[at].bytes, reads[at].size);

		if (state != VALUE_READ)
			return state;
	}
	module->serial = folder_keep(network->folder, trim(serial)).text;
	module->celsius = (int16_t)word_at(temperature, 0) / 256.0;
	module->highest_celsius = (int16_t)word_at(heat_limits, HIGH_ALARM) / 256.0;
	module->lowest_light = word_at(light_limits, LOW_ALARM);
	for (unsigned lane = 0; lane < layout->lanes; lane++) {
		uint16_t received = word_at(light, lane);

		if (received > FAINTEST_IN_USE && (!module->weakest_lane || received < module->light)) {
			module->weakest_lane = lane + 1;
			module->light = received;
		}
	}
	return VALUE_READ;
}

static enum value_state read_module(struct network *network, const char *interface, struct optical_module *module)
{
	/* Some drivers write to the kernel's log when they are asked for a module that is not there. */
	struct value connector = ethtool_connector(network, interface);
	uint8_t identifier, flags;

	if (!value_is(connector, PORT_FIBRE))
		return value_known(connector) ? VALUE_UNSUPPORTED : connector.state;

	enum value_state state = ethtool_read_module(network, interface, (struct module_place){ MAIN }, &identifier, 1);

	for (const struct layout *layout = layouts; state == VALUE_READ && layout < layouts + COUNT_OF(layouts);
	     layout++) {
		if (!identifier || !strchr(layout->identifiers, identifier))
			continue;
		state = ethtool_read_module(network, interface, (struct module_place){ MAIN, 0, layout->flags_at },
					    &flags, 1);
		if (state == VALUE_READ && (flags & layout->flags_mask) == layout->flags_if_monitored)
			return read_monitors(network, interface, layout, module);
	}
	return state == VALUE_READ ? VALUE_UNSUPPORTED : state;
}

void network_read_module(struct network *network, struct ethernet_link *link)
{
	size_t gap_count = network->folder->host->gaps.count;

	link->module.state = read_module(network, link->name, &link->module);
	if (link->module.state == VALUE_DENIED) /* as it is for all but root */
		network->folder->host->gaps.count = gap_count;
}
