/* The check of some hosts against the check of all, on random fabrics with random faults. */
#include <stdio.h>

#include "support/random.h"
#include "support/swept.h"

#include "access/fabric.h"
#include "check/fabric.h"
#include "diagnose/job/job.h"
#include "fabric/sketch.h"
#include "routes/scope_sweep.h"

enum { SEEDS = 150, RADIX = 32, FIRST_UPLINK = 17, MOST_HOSTS = 64, MOST_RAILS_HERE = 3, MOST_NODES = 256 };

struct world {
	uint64_t seed;
	struct image *image;
	unsigned hosts, rails;
	struct image_node *adapters[MOST_HOSTS][MOST_RAILS_HERE];
	VECTOR(struct image_port *) links; /* by a switch's end */
	bool is_in_job[MOST_HOSTS];
	struct out hostlist;
};

static struct image *next_image;

struct image *__wrap_demo_image(void); /* NOLINT: the linker's name */

struct image *__wrap_demo_image(void) /* NOLINT */
{
	return next_image;
}

static unsigned below(struct world *world, size_t limit)
{
	return random_next(&world->seed) % limit;
}

static uint64_t guid_of(const struct image_node *node)
{
	return 0x100 + 16 * node->index;
}

static struct image_node *add_switch(struct world *world, const char *role)
{
	char name[DESCRIPTION_SIZE];

	snprintf(name, sizeof(name), "%s%zu", role, world->image->nodes.count);
	return image_add_switch(world->image, 0x100 + 16 * world->image->nodes.count, name, RADIX, SPEED_HDR);
}

static struct image_port *free_port(struct image_node *node, unsigned first)
{
	struct image_port *port = &node->ports[first];

	while (port->peer)
		port++;
	return port;
}

static void cable(struct world *world, struct image_port *port, struct image_node *to)
{
	image_cable(world->image, port, free_port(to, 1));
	PUSH(&world->links, port);
}

static void add_host(struct world *world, struct image_node *const *leaves)
{
	char name[DESCRIPTION_SIZE];

	for (unsigned rail = 0; rail < world->rails; rail++) {
		snprintf(name, sizeof(name), "gpu%02u mlx5_%u", world->hosts, rail);
		world->adapters[world->hosts][rail] =
			image_add_adapter(world->image, 0x100 + 16 * world->image->nodes.count, name, 1, SPEED_HDR);
		cable(world, free_port(leaves[rail], 1), world->adapters[world->hosts][rail]);
	}
	world->hosts++;
}

/* Two groups of hosts, each with a leaf for every rail, or one for all. */
static void add_pod(struct world *world, struct image_node *const *cores, unsigned core_count, bool is_railed)
{
	struct image_node *spines[] = { add_switch(world, "spine"), add_switch(world, "spine"),
					add_switch(world, "spine") };

	for (unsigned group = 0; group < 2; group++) {
		struct image_node *leaves[MOST_RAILS_HERE];

		for (unsigned rail = 0; rail < world->rails; rail++) {
			leaves[rail] = is_railed || !rail ? add_switch(world, "leaf") : leaves[0];
			for (unsigned at = 0; (is_railed || !rail) && at < 2 * COUNT_OF(spines); at++)
				cable(world, free_port(leaves[rail], FIRST_UPLINK), spines[at / 2]);
		}
		for (unsigned host = 0; host < 5; host++)
			add_host(world, leaves);
	}
	for (unsigned at = 0; at < core_count * COUNT_OF(spines); at++)
		cable(world, free_port(spines[at / core_count], FIRST_UPLINK), cores[at % core_count]);
}

static void swap_rails(struct world *world, unsigned host)
{
	struct image_port *one = &world->adapters[host][0]->ports[1], *other = &world->adapters[host][1]->ports[1];
	struct image_port *one_leaf = one->peer, *other_leaf = other->peer;

	if (!one_leaf || !other_leaf)
		return;
	image_unplug(world->image, one);
	image_unplug(world->image, other);
	image_cable(world->image, one_leaf, other);
	image_cable(world->image, other_leaf, one);
}

/* Not the local link, which is the first to a host. */
static struct image_port *any_link(struct world *world)
{
	for (;;) {
		struct image_port *port = world->links.items[below(world, world->links.count)];

		if (port->peer && port->peer != world->image->local)
			return port;
	}
}

static void add_fault(struct world *world)
{
	struct image *image = world->image;
	struct image_port *port = any_link(world), *end = below(world, 2) ? port : port->peer;

	switch (below(world, 10)) {
	case 0:
		return image_train(image, port, 1, SPEED_HDR);
	case 1:
		return image_train(image, port, 4, SPEED_EDR);
	case 2: /* only its like can show that this one is slow */
		image_put(image, port, &port_info.speed_ext_enabled, 3);
		return image_train(image, port, 4, SPEED_EDR);
	case 3:
		return image_count(image, end, "symbol_errors", 10, 300);
	case 4:
		return image_count(image, end, "link_downed", 3, 0);
	case 5:
		return image_count(image, end, "xmit_discards", 1, 50);
	case 6: /* a tree of two ports, if the next one leads on */
		image_count(image, port, "xmit_wait", 0, 8e9);
		if (port->peer->node->type == NODE_TYPE_SWITCH)
			image_count(image, &port->peer->node->ports[1 + below(world, 4)], "xmit_wait", 0, 8e9);
		return;
	case 7:
		end->node->faults.pma_silent = true;
		return;
	case 8:
		return image_put(image, port, &port_info.operational_vls, 1);
	default:
		return image_count(image, end, "rcv_errors", 1, 20);
	}
}

static void choose_job(struct world *world)
{
	for (unsigned count = 1 + below(world, 4); count--;) {
		unsigned host = below(world, world->hosts);

		for (unsigned rail = 0; rail < world->rails; rail++)
			world->is_in_job[host] |= world->adapters[host][rail]->ports[1].peer != NULL;
		if (world->is_in_job[host])
			out_printf(&world->hostlist, "gpu%02u,", host);
	}
}

static struct world world_of(uint64_t seed)
{
	struct world world = { seed, image_new() };
	unsigned pods = 1 + below(&world, 3), core_count = pods > 1 ? 4 : 0;
	bool is_railed = below(&world, 2);
	struct image_node *cores[4];

	world.rails = 1 + below(&world, MOST_RAILS_HERE);
	for (unsigned at = 0; at < core_count; at++)
		cores[at] = add_switch(&world, "core");
	while (pods--)
		add_pod(&world, cores, core_count, is_railed);
	world.image->local = &world.adapters[0][0]->ports[1];
	world.image->network = (struct image_network){ .delay = 20 * MICROSECOND, .service = 200 * MICROSECOND };
	if (world.rails > 1 && below(&world, 2))
		swap_rails(&world, 1 + below(&world, world.hosts - 1));
	for (unsigned count = below(&world, 4); count--;)
		image_unplug(world.image, any_link(&world));
	image_start_sm(world.image, world.image->local);
	image_route(world.image);
	for (unsigned count = below(&world, 12); count--;)
		add_fault(&world);
	choose_job(&world);
	return world;
}

static void world_cleanup(struct world *world)
{
	free(world->links.items);
	out_cleanup(&world->hostlist);
}

/* The scope by its definition, worked out on the image. */
struct truth {
	uint64_t hosts_at[MOST_NODES][RADIX + 1];
	uint64_t hosts_on_leaf[MOST_NODES];
};

static void take(struct truth *truth, const struct image_port *port, uint64_t hosts)
{
	truth->hosts_at[port->node->index][port->number] |= hosts;
	truth->hosts_at[port->peer->node->index][port->peer->number] |= hosts;
}

static void take_route(struct truth *truth, const struct image_port *from, const struct image_port *to, uint64_t hosts)
{
	for (struct image_node *node = from->peer->node; node != to->peer->node;) {
		const struct image_port *exit = &node->ports[node->forwarding->ports[image_get(to, &port_info.lid)]];

		take(truth, exit, hosts);
		node = exit->peer->node;
	}
}

static const struct image_port *job_port(const struct world *world, unsigned at)
{
	unsigned host = at / world->rails;
	const struct image_port *port = &world->adapters[host][at % world->rails]->ports[1];

	return world->is_in_job[host] && port->peer ? port : NULL;
}

static void work_out(struct truth *truth, const struct world *world)
{
	for (unsigned at = 0; at < world->hosts * world->rails; at++) {
		const struct image_port *own = job_port(world, at);
		uint64_t host = BIT(at / world->rails);

		if (!own)
			continue;
		take(truth, own, host);
		truth->hosts_on_leaf[own->peer->node->index] |= host;
		for (struct image_port *up = own->peer->node->ports + FIRST_UPLINK; up->number < RADIX; up++)
			if (up->peer)
				take(truth, up, host);
		for (unsigned other = 0; other < world->hosts * world->rails; other++)
			if (job_port(world, other) && other / world->rails != at / world->rails)
				take_route(truth, own, job_port(world, other), host | BIT(other / world->rails));
	}
}

static uint64_t hosts_touched(const struct world *world, const struct truth *truth, const struct finding *finding)
{
	bool is_of_uplinks = strcmp(finding->rule->name, "uplink-missing") == 0;
	uint64_t hosts = 0;

	FOR_EACH(port, &finding->ports) {
		size_t node = (port->guid - guid_of(world->image->nodes.items[0])) / 16;

		if (is_of_uplinks)
			hosts |= truth->hosts_on_leaf[node];
		for (unsigned number = 1; number <= RADIX && !is_of_uplinks; number++)
			hosts |= !port->number || port->number == number ? truth->hosts_at[node][number] : 0;
	}
	return hosts;
}

static uint64_t hosts_named(const struct finding *finding)
{
	uint64_t hosts = 0;

	for (size_t at = 0; at < finding->hosts.count; at++)
		hosts |= BIT(strtoul(finding->hosts.names[at] + strlen("gpu"), NULL, 10));
	return hosts;
}

static int compare_lines(const void *left, const void *right)
{
	return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Counts differ with the moments of reading, and so does the order. */
static struct out list_touching(const struct findings *findings, const struct world *world, const struct truth *truth)
{
	AUTO(vector) VECTOR(char *) lines = { 0 };
	struct out all = { 0 };

	FOR_EACH(finding, &findings->list) {
		uint64_t hosts = truth ? hosts_touched(world, truth, *finding) : hosts_named(*finding);
		AUTO(out) struct out line = { 0 };

		out_printf(&line, "%s %s of %#llx:", severity_name((*finding)->severity), (*finding)->rule->name,
			   (unsigned long long)hosts);
		FOR_EACH(port, &(*finding)->ports)
			out_printf(&line, " %s/%u", port->name, port->number);
		if (hosts || !truth)
			PUSH(&lines, copy_text(out_string(&line)));
	}
	SORT(&lines, compare_lines);
	FOR_EACH(line, &lines) {
		out_printf(&all, "%s\n", *line);
		free(*line);
	}
	return all;
}

/* AUTO(run) frees a local one, and the image with it. */
struct run {
	struct out err;
	struct context context;
	struct fabric_check check;
};

static void run_check(struct run *run, struct image *image, const char *hosts, double window)
{
	struct fabric_check_options options = { window, .job.hosts = { &hosts, hosts != NULL } };
	struct error error;

	next_image = image;
	run->context = (struct context){ "check", &run->err, &run->err, .global.demo = true };
	if (fabric_check_run(&run->check, &run->context, &options, &error))
		fail_msg("%s\n", error.message);
}

static void run_cleanup(struct run *run)
{
	fabric_check_cleanup(&run->check);
	context_close(&run->context);
	out_cleanup(&run->err);
}

TEST(the_check_of_some_hosts_finds_just_what_the_whole_check_finds_in_their_scope)
{
	size_t kept = 0, all = 0, sketched = 0;

	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		AUTO(world) struct world world = world_of(seed), twin = world_of(seed);
		AUTO(memory) struct truth *truth = NEW(struct truth);
		AUTO(run) struct run whole = { 0 }, part = { 0 };

		run_check(&whole, world.image, NULL, seed % 4 != 0);
		run_check(&part, twin.image, world.hostlist.used ? out_string(&world.hostlist) : NULL, seed % 4 != 0);
		if (!world.hostlist.used)
			continue;
		work_out(truth, &world);

		AUTO(out) struct out expected = list_touching(&whole.check.findings, &world, truth);
		AUTO(out) struct out found = list_touching(&part.check.findings, &world, NULL);

		if (strcmp(out_string(&expected), out_string(&found)) != 0)
			fail_msg("seed %u, hosts %s: expected\n%sbut found\n%s", (unsigned)seed,
				 out_string(&world.hostlist), out_string(&expected), out_string(&found));
		assert_int_equal(part.check.findings.incomplete,
				 findings_have(&part.check.findings, "counters-unread"));
		all += whole.check.findings.list.count;
		kept += part.check.findings.list.count;
		sketched += part.check.fabric->is_sketch;
	}
	assert_in_range(kept, SEEDS, all * 3 / 4);
	assert_in_range(sketched, SEEDS * 9 / 10, SEEDS);
}

/* Hosts have four adapters on one leaf, at ports 1 to 4; the first two leaves are one pod. */
static struct image *small_tree(void)
{
	return image_fat_tree(8, 2, 2, SPEED_HDR);
}

TEST(a_silent_adapter_is_found_by_a_sweep_and_touches_its_host_alone)
{
	for (unsigned is_own = 0; is_own < 2; is_own++) {
		struct image *image = image_fat_tree(16, 2, 1, SPEED_HDR);
		AUTO(run) struct run run = { 0 };

		image_port_named(image, is_own ? "gpu0003 mlx5_2" : "gpu0004 mlx5_2", 0)->node->faults.silent = true;
		run_check(&run, image, "gpu0001,gpu0003", 0);
		assert_findings(&run.check, is_own ? "unresponsive leaf02/3" : "");
		assert_int_equal(run.check.findings.incomplete, is_own);
		if (is_own)
			assert_int_equal(hosts_named(run.check.findings.list.items[0]), BIT(3));
	}
}

TEST(a_silent_adapter_touches_a_host_that_is_alone_on_its_leaf)
{
	struct image *image = small_tree();
	AUTO(run) struct run run = { 0 };

	image_port_named(image, "gpu0003 mlx5_2", 0)->node->faults.silent = true;
	run_check(&run, image, "gpu0001,gpu0003", 0);
	assert_findings(&run.check, "unresponsive leaf03/3");
	assert_int_equal(hosts_named(run.check.findings.list.items[0]), BIT(3));
}

/* Hosts 0 to 4 are on one leaf for each rail, and 5 to 9 on others. */
static struct world railed_pod(unsigned rails)
{
	struct world world = { .image = image_new(), .rails = rails };

	add_pod(&world, NULL, 0, true);
	world.image->local = &world.adapters[0][0]->ports[1];
	return world;
}

/* Takes the hosts from this one on away, and starts the fabric. */
static void start_with_hosts(struct world *world, unsigned hosts)
{
	for (unsigned at = hosts * world->rails; at < world->hosts * world->rails; at++)
		image_unplug(world->image, &world->adapters[at / world->rails][at % world->rails]->ports[1]);
	image_start_sm(world->image, world->image->local);
	image_route(world->image);
}

TEST(a_silent_leaf_touches_the_hosts_that_lose_a_rail_by_it)
{
	for (unsigned variant = 0; variant < 6; variant++) {
		bool is_own = variant % 3 > 0, is_only_unit = variant % 3 == 2;
		AUTO(world) struct world world = railed_pod(2 + variant / 3);
		AUTO(run) struct run run = { 0 };

		start_with_hosts(&world, is_only_unit ? 5 : 10);
		world.adapters[is_own ? 1 : 6][1]->ports[1].peer->node->faults.silent = true;
		run_check(&run, world.image, "gpu[01-02]", 0);
		assert_int_equal(run.check.findings.list.count, is_own);
		assert_int_equal(findings_have(&run.check.findings, "unresponsive"), is_own);
		assert_int_equal(run.check.findings.incomplete, is_own);
	}
}

TEST(a_hung_host_on_rails_is_one_finding_and_no_switch)
{
	for (unsigned hosts = 5; hosts <= 10; hosts += 5) {
		AUTO(world) struct world world = railed_pod(3);
		AUTO(run) struct run run = { 0 };

		start_with_hosts(&world, hosts);
		for (unsigned rail = 0; rail < world.rails; rail++)
			world.adapters[2][rail]->faults.silent = true;
		run_check(&run, world.image, NULL, 0);
		assert_findings(&run.check, "unresponsive leaf3/3 leaf4/3 leaf5/3");
		assert_contains(run.check.findings.list.items[0]->message, "one host has hung");
	}
}

TEST(a_route_that_is_broken_between_the_hosts_is_a_finding)
{
	struct image *image = small_tree();
	AUTO(run) struct run run = { 0 };

	image_route(image);
	image_port_named(image, "leaf03", 0)
		->node->forwarding->ports[image_get(image_port_named(image, "gpu0004 mlx5_1", 1), &port_info.lid)] =
		NO_ROUTE;
	run_check(&run, image, "gpu000[3-4]", 0);
	assert_true(findings_have(&run.check.findings, "route-unreachable"));
}

TEST(a_sketch_is_not_believed_against_the_wire)
{
	for (unsigned change = 0; change < 5; change++) {
		struct image *image = small_tree();
		struct image_port *port = image_port_named(image, "gpu0002 mlx5_1", 1), *leaf = port->peer;
		AUTO(swept) struct swept swept = { .source = image_source(image, false) };
		struct error error;
		bool agrees = true;

		swept.engine = engine_new(swept.source, &(struct engine_settings){ 0 });
		assert_int_equal(fabric_sketch(&swept.fabric, swept.engine, &(struct sweep_options){ 0 }, &error), 0);
		assert_non_null(swept.fabric);
		if (change == 1)
			image_bytes(image, port->node->ports, &node_description.record, 0)[0] = 'c';
		if (change == 2)
			image_put(image, port->node->ports, &node_info.node_guid, 7);
		if (change >= 3)
			image_unplug(image, port);
		if (change == 4)
			image_cable(image, leaf, port);
		assert_int_equal(sketch_read(swept.fabric, swept.engine, &(struct sweep_options){ 0 }, &agrees, &error),
				 0);
		assert_int_equal(agrees, change == 0);
	}
}

TEST(a_host_is_not_called_absent_on_the_word_of_the_sa)
{
	for (unsigned change = 0; change < 3; change++) {
		struct image *image = small_tree();
		struct image_port *port = image_port_named(image, "gpu0002 mlx5_1", 1), *leaf = port->peer;
		AUTO(swept) struct swept swept = { .source = image_source(image, false) };
		struct error error;
		bool agrees = true;

		image_unplug(image, port);
		swept.engine = engine_new(swept.source, &(struct engine_settings){ 0 });
		assert_int_equal(fabric_sketch(&swept.fabric, swept.engine, &(struct sweep_options){ 0 }, &error), 0);
		assert_non_null(swept.fabric);
		if (change == 1)
			image_bytes(image, image_port_named(image, "gpu0004 mlx5_1", 0), &node_description.record,
				    0)[0] = 'c';
		if (change == 2)
			image_cable(image, leaf, port);
		assert_int_equal(sketch_confirm_census(swept.fabric, swept.engine, &agrees, &error), 0);
		assert_int_equal(agrees, change == 0);
	}
}

TEST(the_summary_names_the_odd_host_and_the_narrowest_link)
{
	struct image *image = small_tree();
	AUTO(run) struct run run = { 0 };

	image_train(image, image_port_named(image, "gpu0002 mlx5_1", 1), 2, SPEED_HDR);
	image_unplug(image, image_port_named(image, "gpu0004 mlx5_3", 1));
	run_check(&run, image, "gpu000[1-4]", 0);

	const struct job_summary *job = run.check.findings.job;

	assert_int_equal(job->tiers, 3);
	assert_int_equal(job->narrowest.kind, NARROWEST_LINK);
	assert_string_equal(job->narrowest.ports[1].name, "gpu0002 mlx5_1");
	assert_int_equal(job->odd_count, 2);
	assert_string_equal(job->odd[0].hosts.names[0], "gpu0004");
	assert_string_equal(job->odd[0].has, "mlx5_[0-2]");
	assert_string_equal(job->odd[1].hosts.names[0], "gpu0002");
	assert_string_equal(job->odd[1].usual, "4xHDR");
}

/* The uplinks of the first leaf are busy and wait. Its ports 1 to 4 are the job's, and 5 to 8 another host's. */
TEST(congestion_is_laid_to_others_only_if_the_job_cannot_have_sent_that_much)
{
	for (unsigned is_own = 0; is_own < 2; is_own++) {
		struct image *image = image_fat_tree(16, 2, 1, SPEED_HDR);
		struct image_port *leaf = image_port_named(image, "leaf01", 0);
		AUTO(run) struct run run = { 0 };

		for (unsigned number = 9; number <= 16; number++) {
			image_count(image, &leaf[number], "xmit_data", 0, 100e9 / 32);
			image_count(image, &leaf[number], "xmit_wait", 0, 8e9);
		}
		image_count(image, leaf[is_own ? 1 : 5].peer, "xmit_data", 0, 150e9 / 32);
		run_check(&run, image, "gpu0001,gpu0003", 1);
		assert_true(findings_have(&run.check.findings, "congestion"));
		assert_int_equal(run.check.findings.job->shared_count, is_own ? 0 : 4);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_check_of_some_hosts_finds_just_what_the_whole_check_finds_in_their_scope),
		cmocka_unit_test(a_silent_adapter_is_found_by_a_sweep_and_touches_its_host_alone),
		cmocka_unit_test(a_silent_adapter_touches_a_host_that_is_alone_on_its_leaf),
		cmocka_unit_test(a_silent_leaf_touches_the_hosts_that_lose_a_rail_by_it),
		cmocka_unit_test(a_route_that_is_broken_between_the_hosts_is_a_finding),
		cmocka_unit_test(a_sketch_is_not_believed_against_the_wire),
		cmocka_unit_test(a_host_is_not_called_absent_on_the_word_of_the_sa),
		cmocka_unit_test(the_summary_names_the_odd_host_and_the_narrowest_link),
		cmocka_unit_test(congestion_is_laid_to_others_only_if_the_job_cannot_have_sent_that_much),
		cmocka_unit_test(a_hung_host_on_rails_is_one_finding_and_no_switch),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
