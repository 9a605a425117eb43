/*
 * sick-day TOPOLOGY HISTORY DAYS_AGO
 * Records one day of a fabric in trouble, as `serve` would, for bench/history.py. The fabric is an image with the
 * cabling of an ibnetdiscover file, and with modules and firmware.
 *
 * 100 links between switches are sick: half gain errors at both ends in every sweep, half in one sweep of three, and
 * ten of them also fall 20 times. 200 hosts reboot, ten at a time. A sweep comes every three minutes, which is enough
 * to use up each link's allowance.
 */
#include <stdio.h>

#include "base/file.h"
#include "diagnose/rules.h"
#include "fabric/hosts.h"
#include "fabric/watch.h"
#include "history/recorder.h"
#include "source/file/load.h"
#include "source/image/builder.h"
#include "source/image/hardware.h"

enum { SICK_LINKS = 100, FLAPPING_LINKS = 10, SWEEPS = 480, REBOOT_EVERY = 24, HOSTS_AT_ONCE = 10 };

struct cable {
	struct image_port *port, *peer;
};

struct day {
	struct image *image;
	struct fabric *plan;
	struct hosts hosts;
	VECTOR(struct image_port *) sick;
	VECTOR(struct cable) unplugged;
	size_t next_host;
	struct error error;
};

static void require(bool holds, const struct day *day)
{
	if (holds)
		return;
	fprintf(stderr, "sick-day: %s\n", day->error.message);
	exit(1);
}

static void read_plan(struct day *day, const char *path)
{
	struct file file;

	require(!file_read_text_within(&file, path, FILE_SIZE_LIMIT, &day->error), day);

	struct image *dump = image_of_dump(&file, &day->error);

	require(dump, day);
	day->plan = fabric_discover(engine_new(image_source(dump, false), &(struct engine_settings){ 0 }),
				    &(struct sweep_options){ 0 }, &day->error);
	require(day->plan, day);
	day->hosts = hosts_of(day->plan);
}

static struct image_port *copy_of(const struct day *day, const struct port *port)
{
	return &day->image->nodes.items[port->node->index]->ports[port->number];
}

static void build(struct day *day)
{
	AUTO(vector) VECTOR(struct image_port *) trunks = { 0 };

	day->image = image_new();
	FOR_EACH_NODE(node, day->plan)
		(node_is_switch(node) ? image_add_switch : image_add_adapter)(day->image, node->guid, node->name,
									      node->port_count, SPEED_HDR);
	FOR_EACH_LINK(port, day->plan) {
		image_cable(day->image, copy_of(day, port), copy_of(day, port->peer));
		if (node_is_switch(port->peer->node))
			PUSH(&trunks, copy_of(day, port));
	}
	for (size_t at = 0; at < MIN(trunks.count, SICK_LINKS); at++)
		PUSH(&day->sick, trunks.items[at * MAX(trunks.count / SICK_LINKS, 1)]);
	day->image->local = copy_of(day, day->plan->origin);
	image_start_sm(day->image, day->image->local);
	image_add_hardware(day->image);
}

static void gain(struct day *day, struct image_port *port, const char *key, uint64_t more)
{
	uint64_t before = 0;

	for (const struct image_counter *counter = port->counters; counter; counter = counter->next)
		before = strcmp(counter->key, key) == 0 ? counter->start : before;
	image_count(day->image, port, key, before + more, 0);
}

static void damage(struct day *day, struct image_port *port, bool falls)
{
	gain(day, port, "symbol_errors", 5000 + random() % 5000);
	gain(day, port, "rcv_errors", 1 + random() % 500);
	gain(day, port, "fec_uncorrectable_blocks", 1 + random() % 900);
	gain(day, port, "link_downed", falls);
}

static void switch_off_hosts(struct day *day)
{
	for (unsigned count = 0; count < HOSTS_AT_ONCE && day->hosts.list.count; count++) {
		const struct fabric_host *host = day->hosts.list.items[day->next_host++ % day->hosts.list.count];

		FOR_EACH(adapter, &host->adapters) {
			struct image_port *port = copy_of(day, (*adapter)->entrance);

			if (port == day->image->local || !port->peer)
				continue;
			PUSH(&day->unplugged, (struct cable){ port, port->peer });
			gain(day, port->peer, "link_downed", 1);
			image_unplug(day->image, port);
		}
	}
}

static void switch_on_hosts(struct day *day)
{
	FOR_EACH(cable, &day->unplugged)
		image_cable(day->image, cable->port, cable->peer);
	day->unplugged.count = 0;
	image_start_sm(day->image, day->image->local);
}

static void change(struct day *day, unsigned sweep)
{
	bool has_reboots = sweep % REBOOT_EVERY == 1;

	for (size_t at = 0; at < day->sick.count; at++) {
		bool falls = has_reboots && at < FLAPPING_LINKS;

		if (at % 2 && random() % 3 && !falls)
			continue;
		damage(day, day->sick.items[at], falls);
		damage(day, day->sick.items[at]->peer, falls);
	}
	if (has_reboots)
		switch_off_hosts(day);
	else if (day->unplugged.count)
		switch_on_hosts(day);
}

int main(int argc, char **argv)
{
	struct day day = { .error.message = "usage: sick-day TOPOLOGY HISTORY DAYS_AGO" };

	require(argc == 4, &day);
	read_plan(&day, argv[1]);
	build(&day);

	struct engine *engine = engine_new(image_source(day.image, false), &(struct engine_settings){ 0 });
	struct fabric_watch watch = { { READ_EVERYTHING & ~READ_PARTITIONS }, .oldest_cabling = DAY };
	struct recorder recorder = { history_open_to_write(argv[2], &day.error), 0, DAY / SWEEPS };
	int64_t start = clock_read(CLOCK_REALTIME) - strtol(argv[3], NULL, 10) * DAY;

	require(recorder.history, &day);
	for (unsigned sweep = 0; sweep < SWEEPS; sweep++) {
		AUTO(findings) struct findings findings = { 0 };
		uint64_t discoveries = watch.discoveries;

		change(&day, sweep);
		watch.is_stale |= sweep % REBOOT_EVERY == 1 || sweep % REBOOT_EVERY == 2;
		engine_sleep(engine, DAY / SWEEPS);
		require(!fabric_watch_sweep(&watch, engine, &day.error), &day);
		require(discoveries == watch.discoveries ||
				!recorder_read_hardware(&recorder, watch.fabric, engine, &day.error),
			&day);

		struct recording recording = { watch.fabric, .clocks.time = start + sweep * (DAY / SWEEPS) };

		require(!recorder_add_sweep(&recorder, &recording, &day.error), &day);
		diagnose(&(struct diagnosis){ watch.fabric, &findings, watch.has_window });
		require(!recorder_add_findings(&recorder, &findings, watch.has_window, &day.error), &day);
	}
	recorder_cleanup(&recorder);
	return 0;
}
