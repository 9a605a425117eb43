/* Many saved hosts, each cut down to what is compared. Texts are kept once, so equal ones have one address. */
#pragma once

#include "base/file.h"
#include "host/settings.h"

/* A setting's value on cards of one model. Values that can be held against each other have the same topic. */
struct fleet_value {
	const struct host_setting *setting;
	const char *topic, *model, *text;
	uint32_t topic_order, order; /* as they were first seen */
};

/* The text of a value that could not be read, though every host can. */
#define FLEET_UNKNOWN "unknown"

/* A device, a port of one, or with neither the whole host. */
struct fleet_place {
	const char *name, *pci_address, *model; /* the last only for a device */
	uint64_t guid;
	unsigned port;
};

struct fleet_fact {
	const struct fleet_value *value;
	uint32_t place;
};

struct fleet_host {
	const char *name;
	const char *file_name; /* of a file that holds this host alone; else NULL */
	const char *silence;   /* why there is no document of it; NULL if there is one */
	struct fleet_place *places;
	struct fleet_fact *facts; /* sorted by topic, then by value */
	size_t place_count, fact_count;
};

enum { FLEET_FILE_SIZE_LIMIT = 512 << 20, MOST_FLEET_HOSTS = 100000, MOST_FLEET_FACTS = 20000000 };

/* Zeroed, it is empty. AUTO(fleet) frees a local one. */
struct fleet {
	struct arena arena;
	VECTOR(struct fleet_host) hosts;
	struct kept_text *texts;
	struct kept_value *values;
	size_t fact_count;
};

const char *fleet_keep(struct fleet *fleet, const char *text);

/* Cuts a host down, for fleet_add(). One that stands for several names is added for each. */
struct fleet_host fleet_describe(struct fleet *fleet, const struct host *host);
int fleet_add(struct fleet *fleet, struct fleet_host host, struct error *error);

/* Adds the hosts of a file: documents of 'host --json', bare or as pdsh and clush print them. */
int fleet_parse(struct fleet *fleet, struct file *file, struct error *error);

int fleet_add_demo(struct fleet *fleet, struct error *error);

/* Sorts the hosts by name, and leaves each once. Gives a host whose second document was dropped, or NULL. */
const char *fleet_settle(struct fleet *fleet);

void fleet_cleanup(struct fleet *fleet);
