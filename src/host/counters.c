/* A port's counters and hw_counters. */
#include <search.h>
#include <string.h>

#include "fields/pma.h"
#include "fields/smp.h"
#include "host/counter_names.h"
#include "host/parts.h"

enum { LONGEST_REST = 256 };

/* Each failed read may cost a line in the kernel's log, so a counter that keeps failing is tried ever more rarely. */
struct failing_counter {
	char path[FOLDER_PATH_SIZE]; /* first, as it is the key */
	enum value_state state;
	unsigned rest, rest_left; /* in collections */
};

static int compare_paths(const void *a, const void *b)
{
	return strcmp(a, b);
}

static struct value read_counter(const struct folder *folder, const char *name, void **failing)
{
	struct folder place = folder_enter(folder, "%s", name);
	struct failing_counter **found = tfind(place.path, failing, compare_paths), *failure = found ? *found : NULL;

	if (failure && failure->rest_left) {
		failure->rest_left--;
		return (struct value){ failure->state };
	}

	struct value value = folder_number(folder, name, HOST_UINT);

	if (state_is_gap(value.state)) {
		if (!failure) {
			failure = NEW(struct failing_counter);
			memcpy(failure->path, place.path, sizeof(failure->path));
			tsearch(failure, failing, compare_paths);
		}
		failure->state = value.state;
		failure->rest_left = failure->rest;
		failure->rest = MIN(2 * failure->rest + 1, LONGEST_REST);
	} else if (failure) {
		tdelete(failure, failing, compare_paths);
		free(failure);
	}
	return value;
}

/*
 * The specification's bit error rate of 1e-12 allows about 120 symbol errors in an hour. The last two counters rise
 * only once the port's own threshold is passed.
 */
const struct link_error_limit link_error_limits[] = {
	{ "symbol_error", "symbol errors", 120 },
	{ "port_rcv_errors", "damaged packets", 20 },
	{ "link_error_recovery", "retrainings", 2 },
	{ "local_link_integrity_errors", "link integrity errors", 0 },
	{ "excessive_buffer_overrun_errors", "buffer overruns", 0 },
	{ 0 },
};

/* The kernel passes on the port's PortCounters, which stick at their maximum. */
static void mark_if_stuck(const struct field *field, struct value *value)
{
	if (field && value_is(*value, field_maximum(field)))
		value->state = VALUE_SATURATED;
}

void collect_link_downed(const struct folder *folder, struct host_port *port)
{
	port->link_downed = folder_number(folder, "counters/link_downed", HOST_UINT);
	mark_if_stuck(&port_counters.link_downed, &port->link_downed);
	if (value_is(port->state, PORT_DOWN))
		port->past_traffic = folder_number(folder, "counters/port_rcv_data", HOST_UINT);
}

void collect_link_errors(const struct folder *port_folder, struct host_port *port)
{
	struct folder folder = folder_enter(port_folder, "counters");

	for (const struct link_error_limit *limit = link_error_limits; limit->file; limit++) {
		struct host_counter counter = { limit->file, host_counter_row(limit->file),
						.value = folder_number(&folder, limit->file, HOST_UINT) };

		mark_if_stuck(counter.row->field, &counter.value);
		PUSH(&port->counters, counter);
	}
}

static void collect_group(const struct folder *port_folder, bool of_driver, void **failing, struct host_port *port)
{
	struct folder folder = folder_enter(port_folder, "%s", of_driver ? "hw_counters" : "counters");
	AUTO(vector) name_list names = { 0 };

	folder_list(&folder, &names);
	FOR_EACH(name, &names) {
		if (strcmp(*name, "lifespan") == 0) /* a setting: how long the kernel caches the rest */
			continue;

		struct host_counter counter = { *name, host_counter_row(*name), of_driver,
						read_counter(&folder, *name, failing) };

		/* Newer Soft-RoCE counts its traffic in both folders, and a key must stand for one counter. */
		if (of_driver && counter.row &&
		    host_port_counter(port, host_counter_key(&counter)).state != VALUE_UNSUPPORTED)
			counter.row = NULL;
		if (!of_driver && counter.row)
			mark_if_stuck(counter.row->field, &counter.value);
		if (counter.row && counter.row->field && counter.row->field->scale &&
		    __builtin_mul_overflow(counter.value.number, counter.row->field->scale, &counter.value.number))
			counter.value = (struct value){ VALUE_SATURATED, UINT64_MAX };
		PUSH(&port->counters, counter);
	}
}

/* The driver's own counter stays beside it. A port that has one of this name already keeps that. */
static void add_under_common_name(struct host_port *port, const struct counter_names *common)
{
	struct host_counter sum = { common->row.key, &common->row, .is_driver_counter = true }, *unused = NULL;

	FOR_EACH(counter, &port->counters) {
		if (counter->is_driver_counter && is_name_of(common, counter->name))
			counter_add(&sum.value, counter->value);
		if (strcmp(host_counter_key(counter), common->row.key) != 0)
			continue;
		if (counter->value.state != VALUE_UNSUPPORTED)
			return;
		unused = counter;
	}
	if (sum.value.state == VALUE_NOT_ASKED)
		return;
	if (unused)
		unused->value = sum.value;
	else
		PUSH(&port->counters, sum);
}

void collect_counters(const struct folder *folder, void **failing, struct host_port *port)
{
	collect_group(folder, false, failing, port);
	collect_group(folder, true, failing, port);
	for (const struct counter_names *common = driver_counter_names; common->names; common++)
		add_under_common_name(port, common);
}
