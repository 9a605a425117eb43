/* An image's SA, through the engine. */
#include "support/unit.h"

#include "mad/sa.h"
#include "source/image/builder.h"

/* Adapters have LIDs 1 to 4, two on each leaf. */
static struct image *small_image(bool is_file)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_NDR);

	image->is_file = is_file;
	return image;
}

/* Takes the image. The masks of what a file holds last only as long as that, so the table comes without. */
static struct mad_reply ask(struct image *image, struct mad_request request, const struct field *field,
			    struct value *value)
{
	AUTO(source) struct source *source = image_source(image, false);
	AUTO(engine) struct engine *engine = engine_new(source, &(struct engine_settings){ 0 });
	struct mad_reply table;
	struct error error;

	mad_collect(engine, &request, &table);
	assert_int_equal(engine_run(engine, &error), 0);
	if (field)
		*value = field_read(field, table.count ? &table.reading : NULL, ALL_CAPABILITIES);
	table.reading.held = NULL;
	return table;
}

static struct sa_query path_between(unsigned from, unsigned to)
{
	struct sa_query query = { &path_record.record };

	sa_query_set(&query, &path_record.slid, from);
	sa_query_set(&query, &path_record.dlid, to);
	return query;
}

static struct value first_value(struct image *image, const struct sa_query *query, const struct field *field)
{
	struct value value;
	struct mad_reply table = ask(image, sa_request(query), field, &value);

	mad_reply_cleanup(&table);
	return value;
}

static struct value count_of(struct image *image, const struct sa_query *query)
{
	AUTO(mad_reply) struct mad_reply table = ask(image, sa_request(query), NULL, NULL);

	return (struct value){ table.reading.state, table.count };
}

TEST(a_field_of_an_embedded_attribute_filters)
{
	struct sa_query query = { &node_record.record };

	sa_query_set(&query, &node_info.node_type, NODE_TYPE_ADAPTER);
	assert_true(value_is(count_of(small_image(false), &query), 4));
}

TEST(a_selector_compares_rates_by_speed_and_not_by_code)
{
	enum { RATE_300 = 18, RATE_28 = 19, RATE_400 = 21 };
	struct sa_query query = path_between(1, 4);
	struct image *image = small_image(false);

	sa_query_set(&query, &path_record.rate_selector, SELECTOR_GREATER);
	sa_query_set(&query, &path_record.rate, RATE_300);
	assert_true(value_is(first_value(small_image(false), &query, &path_record.rate), RATE_400));
	image_train(image, image_port_of_lid(image, 4), 2, SPEED_NDR);
	sa_query_set(&query, &path_record.rate, RATE_28);
	assert_true(value_is(count_of(image, &query), 1));
}

TEST(a_broken_route_is_no_path)
{
	struct sa_query query = path_between(1, 4);
	struct image *image = small_image(false);

	image_route(image);
	image->local->peer->node->forwarding->ports[4] = NO_ROUTE;
	assert_true(value_is(count_of(image, &query), 0));
}

TEST(a_get_wants_exactly_one_record)
{
	static const struct {
		unsigned lid, status;
	} cases[] = { { 2, 0 }, { 99, STATUS_SA_NO_RECORDS }, { 0, STATUS_SA_TOO_MANY_RECORDS } };

	for (size_t at = 0; at < COUNT_OF(cases); at++) {
		struct sa_query query = { &node_record.record };

		if (cases[at].lid)
			sa_query_set(&query, &node_record.lid, cases[at].lid);

		struct mad_request request = sa_request(&query);

		request.method = METHOD_GET;

		AUTO(mad_reply) struct mad_reply reply = ask(small_image(false), request, NULL, NULL);

		assert_int_equal(reply.reading.status, cases[at].status);
	}
}

TEST(a_file_has_no_records_that_it_was_not_given)
{
	const struct record *const lacking[] = {
		&member_record.record,	 &service_record.record,	&inform_record.record,
		&guid_record.record,	 &pkey_record.record,		&linear_forwarding_record.record,
		&sl_to_vl_record.record, &vl_arbitration_record.record, &multicast_forwarding_record.record,
	};

	for (size_t at = 0; at < COUNT_OF(lacking); at++)
		assert_int_equal(count_of(small_image(true), &(struct sa_query){ lacking[at] }).state,
				 VALUE_NOT_IN_FILE);
}

TEST(a_path_from_a_file_has_only_what_the_file_tells)
{
	struct sa_query query = path_between(1, 4);
	struct image *routed = small_image(true);

	image_route(routed);
	assert_true(value_is(first_value(small_image(true), &query, &path_record.dlid), 4));
	assert_int_equal(first_value(small_image(true), &query, &path_record.sl).state, VALUE_NOT_IN_FILE);
	assert_int_equal(first_value(small_image(true), &query, &path_record.rate).state, VALUE_NOT_IN_FILE);
	assert_int_equal(first_value(routed, &query, &path_record.rate).state, VALUE_READ);
	sa_query_set(&query, &path_record.sl, 0);
	assert_int_equal(count_of(small_image(true), &query).state, VALUE_NOT_IN_FILE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_field_of_an_embedded_attribute_filters),
		cmocka_unit_test(a_selector_compares_rates_by_speed_and_not_by_code),
		cmocka_unit_test(a_broken_route_is_no_path),
		cmocka_unit_test(a_get_wants_exactly_one_record),
		cmocka_unit_test(a_file_has_no_records_that_it_was_not_given),
		cmocka_unit_test(a_path_from_a_file_has_only_what_the_file_tells),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
