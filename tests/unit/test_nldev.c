/* Listings, against an image that cuts dumps as the kernel does while a meddler changes it. */
#include "support/unit.h"

#include "host/resources.h"
#include "nldev/listing.h"
#include "source/netlink/image.h"

struct bench {
	struct netlink_source source; /* passes all on to the image's, and meddles */
	struct netlink_operations operations;
	struct netlink_source *real;
	struct netlink_image *image;
	struct image_device *device;
	const struct image_owner *lasting, *passing;
	enum resource_kind kind;
	void (*meddle)(struct bench *bench, uint8_t *reply, size_t size);
	unsigned dumps, parts, seed;
};

static int bench_send(struct netlink_source *source, const void *messages, size_t size)
{
	struct bench *bench = (struct bench *)source;

	bench->dumps += !!(((const struct nlmsghdr *)messages)->nlmsg_flags & NLM_F_DUMP);
	return bench->real->operations->send(bench->real, messages, size);
}

static int bench_receive(struct netlink_source *source, void *buffer, size_t *size)
{
	struct bench *bench = (struct bench *)source;
	int code = bench->real->operations->receive(bench->real, buffer, size);

	if (!code && ((struct nlmsghdr *)buffer)->nlmsg_flags & NLM_F_MULTI) {
		bench->parts++;
		if (bench->meddle)
			bench->meddle(bench, buffer, *size);
	}
	return code;
}

static int bench_reset(struct netlink_source *source)
{
	struct netlink_source *real = ((struct bench *)source)->real;

	return real->operations->reset(real);
}

static void bench_free(struct netlink_source *source)
{
	struct netlink_source *real = ((struct bench *)source)->real;

	real->operations->free(real);
}

static struct netlink *open_bench(struct bench *bench, enum resource_kind kind)
{
	*bench = (struct bench){ { &bench->operations },
				 { bench_send, bench_receive, bench_reset, .free = bench_free } };
	bench->kind = kind;
	bench->image = NEW(struct netlink_image);
	bench->real = netlink_image_source(bench->image, true);
	bench->device = image_add_device(bench->image, "test0", 2);
	bench->lasting = image_add_owner(bench->image, 100, "lasting");
	bench->passing = image_add_owner(bench->image, 200, "passing");
	return netlink_new(&bench->source);
}

static void add(struct bench *bench, const struct image_owner *owner, uint32_t port, uint32_t first, uint32_t count,
		uint32_t step)
{
	for (uint32_t at = 0; at < count; at++)
		image_add_resource(bench->device, bench->kind,
				   (struct image_resource){ first + at * step, port, owner, { U64(RES_USECNT, at) } });
}

static void end_passing(struct bench *bench, unsigned one_in)
{
	typeof(*bench->device->resources) *resources = &bench->device->resources[bench->kind];
	size_t kept = 0;

	FOR_EACH(resource, resources)
		if (resource->owner != bench->passing || rand_r(&bench->seed) % one_in)
			resources->items[kept++] = *resource;
	resources->count = kept;
}

static int list(struct bench *bench, struct netlink *nldev, struct nldev_listing *listing)
{
	struct nldev_device device = { bench->device->index, bench->device->port_count, "test0" };

	return nldev_list(nldev, &(struct nldev_query){ &device, bench->kind }, listing);
}

static void assert_lasting_listed_once(struct bench *bench, struct netlink *nldev)
{
	AUTO(nldev_listing) struct nldev_listing listing = { 0 };

	assert_int_equal(list(bench, nldev, &listing), 0);
	assert_true(nldev_listing_is_whole(&listing));
	for (size_t at = 1; at < listing.rows.count; at++)
		assert_true(listing.rows.items[at - 1].id < listing.rows.items[at].id);
	FOR_EACH(resource, &bench->device->resources[bench->kind])
		if (resource->owner == bench->lasting && !nldev_listing_find(&listing, resource->id))
			fail_msg("%u is lost (seed %u)\n", resource->id, bench->seed);
}

static void end_all_at_first_part(struct bench *bench, UNUSED uint8_t *reply, UNUSED size_t size)
{
	end_passing(bench, 1);
}

TEST(a_quiet_device_takes_one_dump)
{
	for (uint32_t count = 1; count < 2500; count += 13) {
		struct bench bench;
		AUTO(netlink) struct netlink *nldev = open_bench(&bench, RESOURCE_CQ);

		add(&bench, bench.lasting, 0, 5, count, 3);
		assert_lasting_listed_once(&bench, nldev);
		assert_int_equal(bench.dumps, 1);
	}
}

TEST(a_small_gap_is_asked_for_by_id)
{
	struct bench bench;
	AUTO(netlink) struct netlink *nldev = open_bench(&bench, RESOURCE_QP);

	add(&bench, bench.passing, 1, 16, 200, 1);
	add(&bench, bench.lasting, 2, 216, 3000, 1);
	add(&bench, bench.lasting, 2, qp_id(2, 1), 1, 1);
	bench.meddle = end_all_at_first_part;
	assert_lasting_listed_once(&bench, nldev);
	assert_int_equal(bench.dumps, 1);
}

TEST(sparse_ids_portless_qps_and_the_tail_are_not_lost)
{
	static const struct {
		uint32_t port, passing, lasting, step;
	} cases[] = { { 1, 200, 3000, 1000 }, { 0, 200, 3000, 1 }, { 1, 2000, 50, 1 }, { 1, 800, 300, 7000 } };

	for (size_t at = 0; at < COUNT_OF(cases); at++) {
		struct bench bench;
		AUTO(netlink) struct netlink *nldev = open_bench(&bench, RESOURCE_QP);

		add(&bench, bench.passing, 1, 16, cases[at].passing, 1);
		add(&bench, bench.lasting, cases[at].port, 5000, cases[at].lasting, cases[at].step);
		bench.meddle = end_all_at_first_part;
		assert_lasting_listed_once(&bench, nldev);
	}
}

static void come_and_go(struct bench *bench, UNUSED uint8_t *reply, UNUSED size_t size)
{
	end_passing(bench, 1 + rand_r(&bench->seed) % 4);
	for (unsigned count = rand_r(&bench->seed) % 150; count; count--) {
		uint32_t id = 2 + rand_r(&bench->seed) % 20000;

		if (!image_find_resource(bench->device, bench->kind, id))
			add(bench, bench->passing, bench->kind == RESOURCE_QP, id, 1, 1);
	}
}

TEST(others_come_and_go_at_every_part)
{
	for (unsigned seed = 0; seed < 120; seed++) {
		struct bench bench;
		AUTO(netlink) struct netlink *nldev = open_bench(&bench, seed % 2 ? RESOURCE_QP : RESOURCE_MR);

		add(&bench, bench.lasting, seed % 2 ? seed % 3 : 0, 10000, 500 + 17 * seed, seed % 5 < 2 ? 900 : 2);
		bench.seed = seed;
		bench.meddle = come_and_go;
		assert_lasting_listed_once(&bench, nldev);
	}
}

TEST(a_long_dense_listing_goes_by_id)
{
	struct bench bench;
	AUTO(netlink) struct netlink *nldev = open_bench(&bench, RESOURCE_QP);

	add(&bench, bench.lasting, 1, 16, 15000, 1);
	add(&bench, bench.lasting, 2, 15016, 15000, 1);
	add(&bench, bench.lasting, 1, qp_id(1, 1), 1, 1);
	assert_lasting_listed_once(&bench, nldev);
	assert_int_equal(bench.parts, 1);

	/* Neither of these can be found that way. */
	add(&bench, bench.lasting, 1, 5000000, 1, 1);
	assert_lasting_listed_once(&bench, nldev);
	add(&bench, bench.lasting, 0, 30016, 1, 1);
	assert_lasting_listed_once(&bench, nldev);
}

TEST(a_row_too_large_for_any_part_costs_only_itself)
{
	struct bench bench;
	AUTO(netlink) struct netlink *nldev = open_bench(&bench, RESOURCE_QP);
	AUTO(nldev_listing) struct nldev_listing listing = { 0 };

	add(&bench, bench.lasting, 1, 16, 3000, 2);
	FOR_EACH(qp, &bench.device->resources[RESOURCE_QP])
		qp->srq = value_of(1);
	bench.kind = RESOURCE_SRQ;
	add(&bench, bench.lasting, 0, 0, 3, 1);
	add(&bench, bench.lasting, 0, 70000, 1, 1);
	assert_int_equal(list(&bench, nldev, &listing), 0);
	assert_int_equal(listing.rows.count, 3);
	assert_int_equal(listing.too_large.count, 1);
	assert_int_equal(listing.too_large.items[0], 1);
	assert_false(listing.unsure);
}

static void damage(struct bench *bench, uint8_t *reply, size_t size)
{
	for (int count = 0; count < 20; count++)
		reply[rand_r(&bench->seed) % size] = rand_r(&bench->seed);
}

TEST(damaged_replies_end_in_rows_or_an_error)
{
	for (unsigned seed = 0; seed < 200; seed++) {
		struct bench bench;
		AUTO(netlink) struct netlink *nldev = open_bench(&bench, RESOURCE_QP);
		AUTO(nldev_listing) struct nldev_listing listing = { 0 };

		add(&bench, bench.lasting, 1, 16, 200, 1);
		bench.seed = seed;
		bench.meddle = damage;
		assert_true(list(&bench, nldev, &listing) || listing.rows.count || bench.parts);
		FOR_EACH(row, &listing.rows) {
			struct attributes attributes;

			attributes_index(&attributes, row->attributes);
			assert_true(attributes_nest(&attributes, ATTR(RES_LQPN)).size < row->attributes.size + 1);
		}
	}
}

TEST(holders_add_up_to_the_totals)
{
	AUTO(netlink) struct netlink *nldev = netlink_new(netlink_demo_source());
	struct error error;
	AUTO(host_resources)
	struct host_resources *resources =
		host_resources_read(nldev, NULL, READ_HOLDERS | READ_PORT_COUNTERS | READ_QP_COUNTERS, &error);
	const struct device_resources *device = host_resources_of(resources, "mlx5_0");

	for (int kind = 0; kind < RESOURCE_HELD_KINDS; kind++) {
		uint64_t sum = 0;

		FOR_EACH(holder, &device->holders)
			sum += holder->counts[kind];
		assert_true(value_is(device->totals[kind], sum));
	}
	assert_string_equal(device->holders.items[0].name, "python3");
	assert_int_equal(device->holders.items[0].registered_bytes, BIT(34) + BIT(26));
	assert_string_equal(device->ports.items[0].values.items[0].name, "rx_write_requests");
	assert_int_equal(device->qp_counters.items[0].qp_count, 2);
}

/* The kernel names no owner for a set that was bound by hand. */
TEST(a_set_of_counters_belongs_to_the_process_that_has_all_its_qps)
{
	enum { QP_OF_PINGPONG = 160 };

	for (int is_shared = 0; is_shared <= 1; is_shared++) {
		struct netlink_image *image = netlink_image_demo();
		struct image_device *adapter = image->devices.items[0];
		AUTO(netlink) struct netlink *nldev = netlink_new(netlink_image_source(image, true));
		struct error error;

		image_find_resource(adapter, RESOURCE_QP_COUNTER, 0)->owner = NULL;
		if (is_shared)
			image_find_resource(adapter, RESOURCE_QP, QP_OF_PINGPONG)->counter = value_of(0);

		AUTO(host_resources)
		struct host_resources *resources =
			host_resources_read(nldev, NULL, READ_HOLDERS | READ_QP_COUNTERS, &error);
		const struct device_resources *device = host_resources_of(resources, "mlx5_0");

		assert_int_equal(device->qp_counters.items[0].pid, is_shared ? 0 : device->holders.items[0].pid);
		assert_int_equal(device->holders.items[0].traffic.sent.number, is_shared ? 0 : 29360128472064 / 2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_quiet_device_takes_one_dump),
		cmocka_unit_test(a_small_gap_is_asked_for_by_id),
		cmocka_unit_test(sparse_ids_portless_qps_and_the_tail_are_not_lost),
		cmocka_unit_test(others_come_and_go_at_every_part),
		cmocka_unit_test(a_long_dense_listing_goes_by_id),
		cmocka_unit_test(a_row_too_large_for_any_part_costs_only_itself),
		cmocka_unit_test(damaged_replies_end_in_rows_or_an_error),
		cmocka_unit_test(holders_add_up_to_the_totals),
		cmocka_unit_test(a_set_of_counters_belongs_to_the_process_that_has_all_its_qps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
