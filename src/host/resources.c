#include "host/resources.h"

#include <errno.h>
#include <uthash.h>

#include "host/counter_names.h"
#include "nldev/owners.h"

/* A pid, and then a kernel module's name. */
enum { HOLDER_KEY_SIZE = sizeof(uint32_t) + PROCESS_NAME_SIZE };

struct holder_place {
	char key[HOLDER_KEY_SIZE];
	size_t index;
	UT_hash_handle hh;
};

struct collector {
	struct owners *owners; /* with the client and the device */
	struct arena *arena;
	struct device_resources *device;
	struct holder_place *places;
	struct nldev_listing qps; /* kept from the walk over the holders */
};

static enum value_state state_of(int code)
{
	if (code == EINVAL || code == EOPNOTSUPP)
		return VALUE_UNSUPPORTED;
	return !code ? VALUE_READ : code == EPERM ? VALUE_DENIED : VALUE_FAILED;
}

static enum value_state list(struct collector *collector, enum resource_kind kind, struct nldev_listing *listing)
{
	int code =
		nldev_list(collector->owners->nldev, &(struct nldev_query){ collector->owners->device, kind }, listing);

	return code || nldev_listing_is_whole(listing) ? state_of(code) : VALUE_FAILED;
}

static void read_totals(struct collector *collector)
{
	struct attribute_span counts;
	int code = nldev_get_summary(collector->owners->nldev, collector->owners->device, false, &counts);

	for (int kind = 0; kind < RESOURCE_HELD_KINDS; kind++)
		collector->device->totals[kind].state = code ? state_of(code) : VALUE_UNSUPPORTED;
	for (struct named_number count; named_number_next(&counts, &count);)
		for (int kind = 0; kind < RESOURCE_HELD_KINDS; kind++)
			if (strcmp(count.name, resource_facts[kind].name) == 0)
				collector->device->totals[kind] = value_of(count.number);
}

static struct resource_holder *holder_of(struct collector *collector, const struct attributes *row)
{
	struct owner owner = owner_process(collector->owners, owner_of(collector->owners, row));
	char key[HOLDER_KEY_SIZE] = { 0 };
	struct holder_place *place;

	memcpy(key, &owner.thread, sizeof(owner.thread));
	if (owner.in_kernel)
		strncpy(key + sizeof(owner.thread), owner.name, PROCESS_NAME_SIZE - 1);
	HASH_FIND(hh, collector->places, key, sizeof(key), place);
	if (!place) {
		place = arena_allocate(collector->arena, sizeof(*place));
		memcpy(place->key, key, sizeof(key));
		place->index = collector->device->holders.count;
		HASH_ADD(hh, collector->places, key, sizeof(key), place);
		PUSH(&collector->device->holders,
		     (struct resource_holder){ owner.thread, arena_copy(collector->arena, owner.name),
					       owner.in_kernel });
	}
	return &collector->device->holders.items[place->index];
}

static int compare_holders(const void *left, const void *right)
{
	const struct resource_holder *a = left, *b = right;

	return COMPARE(b->counts[RESOURCE_QP], a->counts[RESOURCE_QP]) ?: COMPARE(a->pid, b->pid) ?: strcmp(a->name ?: "", b->name ?: "");
}

static void read_holders(struct collector *collector)
{
	struct device_resources *device = collector->device;

	device->holders_state = VALUE_READ;
	for (int kind = 0; kind < RESOURCE_HELD_KINDS; kind++) {
		if (value_is(device->totals[kind], 0))
			continue;

		AUTO(nldev_listing) struct nldev_listing others = { 0 };
		struct nldev_listing *listing = kind == RESOURCE_QP ? &collector->qps : &others;
		enum value_state state = list(collector, kind, listing);

		if (state_is_gap(state))
			device->holders_state = state;
		FOR_EACH(listed, &listing->rows) {
			struct attributes row;

			attributes_index(&row, listed->attributes);

			struct resource_holder *holder = holder_of(collector, &row);

			holder->counts[kind]++;
			holder->registered_bytes += attributes_number(&row, ATTR(RES_MRLEN)).number;
		}
	}
	HASH_CLEAR(hh, collector->places);
	SORT(&device->holders, compare_holders);
}

static struct counter_values keep_counters(struct collector *collector, struct attribute_span table)
{
	struct named_number counter, *items;
	size_t count = 0;

	for (struct attribute_span rest = table; span_next(&rest);)
		count++;
	items = arena_allocate(collector->arena, count * sizeof(*items));
	for (count = 0; named_number_next(&table, &counter); count++)
		items[count] = (struct named_number){ arena_copy(collector->arena, counter.name), counter.number };
	return (struct counter_values){ items, count };
}

static void read_port_counters(struct collector *collector)
{
	for (uint32_t port = 1; port <= collector->owners->device->port_count; port++) {
		struct attribute_span table;
		int code = nldev_get_port_counters(collector->owners->nldev, collector->owners->device, port, &table);

		PUSH(&collector->device->ports,
		     (struct port_hardware_counters){ port, state_of(code), keep_counters(collector, table) });
	}
}

/* The kernel names the owner only of a set that was made for a pid. Any other is a process's if all its QPs are. */
static struct owner owner_of_qps(struct collector *collector, uint32_t port, struct attribute_span qps)
{
	struct owner common = { 0 };

	for (struct number_range range; qp_range_next(&qps, &range);) {
		const struct listed *qp = nldev_listing_find(&collector->qps, qp_id(port, range.first));
		struct attributes row;

		if (!qp)
			return (struct owner){ 0 };
		attributes_index(&row, qp->attributes);

		struct owner owner = owner_process(collector->owners, owner_of(collector->owners, &row));

		if (!owner.thread || (common.thread && common.thread != owner.thread))
			return (struct owner){ 0 };
		common = owner;
	}
	return common;
}

static struct value sum_named(struct counter_values values, const char *key)
{
	const struct counter_names *names = driver_counter_with_key(key);
	struct value sum = { VALUE_UNSUPPORTED };

	for (size_t at = 0; at < values.count; at++)
		if (is_name_of(names, values.items[at].name))
			counter_add(&sum, value_of(values.items[at].number));
	return sum;
}

static void add_traffic(struct device_resources *device, struct qp_counter *set)
{
	set->traffic = (struct traffic){ sum_named(set->values, "xmit_bytes"), sum_named(set->values, "rcv_bytes") };
	FOR_EACH(holder, &device->holders) {
		if (!set->pid || holder->pid != set->pid)
			continue;
		counter_add(&holder->traffic.sent, set->traffic.sent);
		counter_add(&holder->traffic.received, set->traffic.received);
	}
}

static void add_qp_counter(struct collector *collector, const struct listed *listed)
{
	const struct nldev_field *type_field = nldev_field(resource_facts[RESOURCE_QP_COUNTER].fields, "qp-type");
	struct attributes row;

	attributes_index(&row, listed->attributes);

	struct owner owner = owner_process(collector->owners, owner_of(collector->owners, &row));
	struct value type = attributes_number(&row, type_field->attribute);
	struct attribute_span qps = attributes_nest(&row, ATTR(RES_QP));

	if (!owner.thread && !owner.in_kernel)
		owner = owner_of_qps(collector, listed->port, qps);

	struct qp_counter counter = {
		.port = listed->port,
		.id = listed->id,
		.pid = owner.thread,
		.name = arena_copy(collector->arena, owner.name),
		.qp_type = value_known(type) ? nldev_value_name(type_field, type.number) : NULL,
		.values = keep_counters(collector, attributes_nest(&row, ATTR(STAT_HWCOUNTERS))),
	};

	while (span_next(&qps))
		counter.qp_count++;
	add_traffic(collector->device, &counter);
	PUSH(&collector->device->qp_counters, counter);
}

static void read_qp_counters(struct collector *collector)
{
	AUTO(nldev_listing) struct nldev_listing listing = { 0 };

	collector->device->qp_counters_state = list(collector, RESOURCE_QP_COUNTER, &listing);
	FOR_EACH(listed, &listing.rows)
		add_qp_counter(collector, listed);
}

struct host_resources *host_resources_read(struct netlink *nldev, const struct host *only, enum resource_parts parts,
					   struct error *error)
{
	AUTO(nldev_devices) struct nldev_devices devices = { 0 };

	if (nldev_list_devices(nldev, &devices, error))
		return NULL;

	struct host_resources *resources = NEW(struct host_resources);

	FOR_EACH(device, &devices) {
		if (only && !host_device_named(only, device->name))
			continue;

		AUTO(owners) struct owners owners = { nldev, device };
		struct device_resources read = { 0 };
		struct collector collector = { &owners, &resources->arena, &read };

		read.name = arena_copy(collector.arena, device->name);
		read_totals(&collector);
		if (parts & READ_HOLDERS)
			read_holders(&collector);
		if (parts & READ_PORT_COUNTERS)
			read_port_counters(&collector);
		if (parts & READ_QP_COUNTERS)
			read_qp_counters(&collector);
		nldev_listing_cleanup(&collector.qps);
		PUSH(&resources->devices, read);
	}
	return resources;
}

void host_resources_free(struct host_resources *resources)
{
	FOR_EACH(device, &resources->devices) {
		free(device->holders.items);
		free(device->ports.items);
		free(device->qp_counters.items);
	}
	free(resources->devices.items);
	arena_cleanup(&resources->arena);
	free(resources);
}

const struct device_resources *host_resources_of(const struct host_resources *resources, const char *device)
{
	return resources ? FIND(candidate, &resources->devices, strcmp(candidate->name, device) == 0) : NULL;
}
