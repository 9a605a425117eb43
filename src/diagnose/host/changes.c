/* What has changed since the checks that --state remembers. */
#include <inttypes.h>

#include "diagnose/host/purpose.h"

enum { PORT_FLAPPING, GID_INDEX_MOVED };

static const struct rule rules[] = {
	[PORT_FLAPPING] = { "port-flapping", SEVERITY_WARNING, "With --state: a link keeps going down" },
	[GID_INDEX_MOVED] = { "gid-index-moved", SEVERITY_WARNING, "With --state: the GID index to use changed" },
};

enum { DOWNS_OF_A_FLAP = 2 };

/* The first count is only a baseline: links often bounce while a machine starts. */
static struct finding *check_flaps(struct findings *findings, const struct host_port *port, struct state_record record)
{
	struct value before = state_recall(record, "link_downed");
	uint64_t count = port->link_downed.number;
	uint64_t recent = state_time_left(record, "last_down_at") ? state_recall(record, "recent_downs").number : 0;

	if (value_known(before) && count > before.number) {
		recent += count - before.number;
		state_remember(record, "last_down_at", record.state->now);
	}
	state_remember(record, "link_downed", count);
	state_remember(record, "recent_downs", recent);
	if (port->link_downed.state == VALUE_SATURATED)
		findings_not_run(findings, &rules[PORT_FLAPPING],
				 "a port's link_downed is stuck at 255 until 'perfquery -R' clears it");
	if (recent < DOWNS_OF_A_FLAP)
		return NULL;
	return findings_add(findings, &rules[PORT_FLAPPING], "Reseat or replace the cable.",
			    "Recent link losses: expected at most 1, found %" PRIu64 ". This clears after %" PRIu64
			    " s more without one.",
			    recent, state_time_left(record, "last_down_at"));
}

static struct finding *check_gid_index(struct findings *findings, uint64_t index, struct state_record record)
{
	struct value before = state_recall(record, "gid_index");

	if (value_known(before) && before.number != index) {
		if (!state_time_left(record, "gid_moved_at"))
			state_remember(record, "settled_gid_index", before.number);
		state_remember(record, "gid_moved_at", record.state->now);
	}
	state_remember(record, "gid_index", index);

	uint64_t settled = state_recall(record, "settled_gid_index").number;

	if (!state_time_left(record, "gid_moved_at") || settled == index)
		return NULL;
	return findings_add(findings, &rules[GID_INDEX_MOVED],
			    "Jobs that name the old index, as with NCCL_IB_GID_INDEX, will time out.",
			    "RoCE v2 GID index: expected %" PRIu64 ", found %" PRIu64 ".", settled, index);
}

static void run(const struct host_diagnosis *diagnosis)
{
	FOR_EACH_HOST_PORT(device, port, diagnosis->host) {
		struct state_record record = host_state_of(diagnosis->state, device, port);
		bool counts_downs = value_known(port->link_downed) && !device->shares_port_with.text;
		struct finding *found = counts_downs ? check_flaps(diagnosis->findings, port, record) : NULL;

		if (found)
			at_port_of_jobs(diagnosis, device, port, found);
		if (value_known(port->gid_index) &&
		    (found = check_gid_index(diagnosis->findings, port->gid_index.number, record)))
			at_port_of_jobs(diagnosis, device, port, found);
	}
}

HOST_RULE_FAMILY(host_changes, rules, run, .reads = HOST_GID_TO_USE | HOST_LINK_DOWNED, .needs_state = true);
