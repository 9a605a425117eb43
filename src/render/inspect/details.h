/* What `inspect` shows of a node and of a port, in sections. The text and the JSON both come from these. */
#pragma once

#include "fabric/physical/physical.h"
#include "render/fabric_table.h"

enum section { OF_THE_NODE, OF_THE_LINK, OF_THE_COUNTERS, OF_THE_MODULE, SECTION_COUNT };

/* AUTO(details) frees a local one. The row of each property is a port. */
struct details {
	struct fabric_table table;
	VECTOR(const struct property *) sections[SECTION_COUNT];
};

struct details details_of_fabric(void);
void details_cleanup(struct details *details);

/* What a module measures on each lane. */
struct lane_measure {
	const char *key, *heading;
	size_t offset;
};

extern const struct lane_measure lane_measures[3];

static inline struct gauge lane_gauge(const struct module_lane *lane, const struct lane_measure *measure)
{
	return *(const struct gauge *)((const char *)lane + measure->offset);
}

/* Those of the module, or else of the link: copper has error rates too. */
unsigned lanes_to_show(const struct port *port, const struct module *module);
