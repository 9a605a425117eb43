#include "fleet/fleet.h"

#include <uthash.h>

struct kept_text {
	UT_hash_handle hh;
	uint32_t order;
	char text[];
};

struct kept_value {
	UT_hash_handle hh;
	struct fleet_value value;
};

static struct kept_text *keep_text(struct fleet *fleet, const char *text)
{
	size_t length = strlen(text);
	struct kept_text *kept;

	HASH_FIND(hh, fleet->texts, text, length, kept);
	if (kept)
		return kept;
	kept = arena_allocate(&fleet->arena, sizeof(*kept) + length + 1);
	kept->order = HASH_COUNT(fleet->texts);
	memcpy(kept->text, text, length + 1);
	HASH_ADD_KEYPTR(hh, fleet->texts, kept->text, length, kept);
	return kept;
}

const char *fleet_keep(struct fleet *fleet, const char *text)
{
	return text ? keep_text(fleet, text)->text : NULL;
}

struct describer {
	struct fleet *fleet;
	struct out key;
	VECTOR(struct fleet_place) places;
	VECTOR(struct fleet_fact) facts;
};

/*
 * A port's settings are held only against those of its link layer, and a bond's rate against those with as many
 * working members. So a wrong layer or a lost member is one finding.
 */
static const struct fleet_value *keep_value(struct describer *describer, const struct host_setting *setting,
					    struct setting_place at, const char *model, const char *text)
{
	struct fleet *fleet = describer->fleet;
	struct out *key = &describer->key;
	struct kept_value *kept;

	key->used = 0;
	out_str(key, setting->label);
	out_char(key, '/');
	out_str(key, setting->owner > OF_A_PORT ? at.port->link_layer.text ?: "" : "");
	if (setting == &host_settings[SETTING_RATE])
		out_uint(key, at.port->roce.working_members.number);
	out_char(key, '/');
	out_bytes(key, model, strlen(model) + 1);
	out_str(key, text);
	HASH_FIND(hh, fleet->values, key->data, key->used, kept);
	if (kept)
		return &kept->value;

	const struct kept_text *topic = keep_text(fleet, key->data);
	const char *kept_key = memcpy(arena_allocate(&fleet->arena, key->used + 1), key->data, key->used);

	kept = arena_allocate(&fleet->arena, sizeof(*kept));
	kept->value = (struct fleet_value){ setting,	  topic->text,
					    model,	  strchr(kept_key, '\0') + 1,
					    topic->order, HASH_COUNT(fleet->values) };
	HASH_ADD_KEYPTR(hh, fleet->values, kept_key, key->used, kept);
	return &kept->value;
}

static void add_place(struct describer *describer, struct setting_place at, const char *model, struct fleet_place place)
{
	enum setting_owner owner = at.port ? OF_A_PORT : at.device ? OF_A_DEVICE : OF_THE_HOST;
	char buffer[SETTING_TEXT_SIZE];

	for (const struct host_setting *setting = host_settings; setting->label; setting++) {
		bool is_here = MIN(setting->owner, OF_A_PORT) == owner && setting_applies(setting, at);
		const char *text = is_here ? setting_text(setting, at, buffer) : NULL;

		/* Every host can read these, so one that could not is odd. Others may need root. */
		if (is_here && !text &&
		    (setting == &host_settings[SETTING_STATE] || setting == &host_settings[SETTING_FIRMWARE] ||
		     setting == &host_settings[SETTING_RATE]))
			text = FLEET_UNKNOWN;
		if (text)
			PUSH(&describer->facts, (struct fleet_fact){ keep_value(describer, setting, at, model, text),
								     describer->places.count });
	}
	PUSH(&describer->places, place);
}

/* Seen from their host, virtual functions come and go with its guests. */
static bool is_compared(const struct host *host, const struct host_device *device)
{
	const char *physical = device->physical_function.text;

	return !value_is(device->is_planes, true) && !(physical && host_device_at(host, physical));
}

static void add_device(struct describer *describer, const struct host *host, const struct host_device *device)
{
	struct fleet *fleet = describer->fleet;
	char buffer[SETTING_TEXT_SIZE];
	const char *model = fleet_keep(fleet, setting_model(device, buffer) ?: "unknown");
	struct fleet_place place = { fleet_keep(fleet, device->name), fleet_keep(fleet, device->pci_address.text),
				     model, device->node_guid.number };

	add_place(describer, (struct setting_place){ host, device }, model, place);
	place.model = NULL;
	if (!device->ports.count) /* they could not be listed, so their state is not known */
		add_place(describer, (struct setting_place){ host, device, &(struct host_port){ 0 } }, model, place);
	FOR_EACH(port, &device->ports) {
		place.port = port->number;
		if (host_port_has_cable(device, port))
			add_place(describer, (struct setting_place){ host, device, port }, model, place);
	}
}

static int compare_facts(const void *left, const void *right)
{
	const struct fleet_fact *a = left, *b = right;

	return COMPARE(a->value->topic_order, b->value->topic_order) ?: COMPARE(a->value->order, b->value->order) ?: COMPARE(a->place, b->place);
}

static void *keep_items(struct fleet *fleet, void *items, size_t size)
{
	void *kept = arena_allocate(&fleet->arena, size);

	if (items)
		memcpy(kept, items, size);
	free(items);
	return kept;
}

struct fleet_host fleet_describe(struct fleet *fleet, const struct host *host)
{
	struct describer describer = { fleet };

	add_place(&describer, (struct setting_place){ host }, "", (struct fleet_place){ 0 });
	FOR_EACH(device, &host->devices)
		if (is_compared(host, device))
			add_device(&describer, host, device);
	SORT(&describer.facts, compare_facts);
	out_cleanup(&describer.key);
	return (struct fleet_host){
		.name = fleet_keep(fleet, host->platform.hostname.text),
		.places =
			keep_items(fleet, describer.places.items, describer.places.count * sizeof(struct fleet_place)),
		.facts = keep_items(fleet, describer.facts.items, describer.facts.count * sizeof(struct fleet_fact)),
		.place_count = describer.places.count,
		.fact_count = describer.facts.count,
	};
}

int fleet_add(struct fleet *fleet, struct fleet_host host, struct error *error)
{
	fleet->fact_count += host.fact_count + host.place_count;
	if (fleet->hosts.count == MOST_FLEET_HOSTS || fleet->fact_count > MOST_FLEET_FACTS)
		return fail(error, "there are more than %d hosts, or %d settings: compare a part at a time",
			    MOST_FLEET_HOSTS, MOST_FLEET_FACTS);
	PUSH(&fleet->hosts, host);
	return 0;
}

/* Of one name, a document comes before a silence. */
static int compare_hosts(const void *left, const void *right)
{
	const struct fleet_host *a = left, *b = right;

	return strverscmp(a->name, b->name) ?: COMPARE(a->silence != NULL, b->silence != NULL) ?: strcmp(a->file_name ?: "", b->file_name ?: "");
}

/* Hosts may all call themselves localhost, or one may have been saved before and after a change. */
static void name_namesakes_by_their_files(struct fleet *fleet)
{
	FOR_EACH_RUN(first, end, &fleet->hosts, end->name == first->name && !end->silence)
		for (struct fleet_host *host = first; host < end && end - first > 1; host++)
			host->name = host->file_name ?: host->name;
}

const char *fleet_settle(struct fleet *fleet)
{
	const char *repeated = NULL;
	size_t kept = 0;

	SORT(&fleet->hosts, compare_hosts);
	name_namesakes_by_their_files(fleet);
	SORT(&fleet->hosts, compare_hosts);
	FOR_EACH(host, &fleet->hosts) {
		if (!kept || host->name != fleet->hosts.items[kept - 1].name)
			fleet->hosts.items[kept++] = *host;
		else if (!host->silence)
			repeated = host->name;
	}
	fleet->hosts.count = kept;
	return repeated;
}

void fleet_cleanup(struct fleet *fleet)
{
	HASH_CLEAR(hh, fleet->texts);
	HASH_CLEAR(hh, fleet->values);
	free(fleet->hosts.items);
	arena_cleanup(&fleet->arena);
}
