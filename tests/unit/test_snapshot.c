#include "support/swept.h"

#include "support/random.h"
#include "support/saved.h"

#include "fabric/counters.h"
#include "fabric/forwarding.h"
#include "fields/pma.h"

#define SECRET UINT64_C(0x5ec2e75ec2e75ec2)

static struct image_port *any_port(struct image *image, uint64_t *seed)
{
	struct image_node *node = image->nodes.items[1 + random_next(seed) % (image->nodes.count - 1)];

	return &node->ports[1 + random_next(seed) % node->port_count];
}

static void spoil(struct image *image, uint64_t *seed)
{
	struct image_port *port = any_port(image, seed);

	switch (random_next(seed) % 9) {
	case 0:
		port->node->faults.silent = true;
		break;
	case 1:
		port->node->faults.pma_silent = true;
		break;
	case 2:
		image_unplug(image, port);
		break;
	case 3:
		image_put_state(image, port, &port_counters_extended.record, 0, VALUE_TIMED_OUT);
		break;
	case 4:
		image_put_state(image, port->node->ports, &node_description.record, 0, VALUE_FAILED);
		break;
	case 5:
		image_put(image, image_end_port(port), &port_info.lid, random_next(seed) % 3);
		break;
	case 6:
		image_put_state(image, port, &port_info_extended.record, 0, VALUE_UNSUPPORTED);
		break;
	default:
		image_count(image, port, "symbol_errors", random_of_any_size(seed), 0);
	}
}

static struct swept sweep_all(struct image *image)
{
	struct swept swept = sweep_image(image, READ_EVERYTHING);
	struct error error;

	assert_int_equal(fabric_read_forwarding(swept.fabric, swept.engine, &error), 0);
	return swept;
}

static void assert_same_readings(const struct port *port, const struct port *copy)
{
	for (const struct stored_reading *stored = port->readings; stored; stored = stored->next) {
		const struct reading *live = &stored->reading;
		const struct reading *kept = readings_find(copy->readings, live->record, live->modifier);

		assert_int_equal(reading_state(kept), live->state);
		assert_int_equal(kept->status, live->status);
		if (!reading_ok(live))
			continue;
		if (live->record != &class_port_info.record) /* of two with one LID, either may answer */
			assert_in_range(llabs(kept->time - live->time), 0, 2 * MICROSECOND);
		FOR_EACH_FIELD(field, live->record)
			if (field->width <= 64 && strcmp(field->key, "local_port") != 0)
				assert_int_equal(field_get(field, kept->bytes), field_get(field, live->bytes));
	}
}

static void assert_same_node(const struct node *node, const struct node *copy)
{
	assert_string_equal(node->name, copy->name);
	for (unsigned number = 0; number <= node->port_count; number++) {
		const struct port *port = &node->ports[number], *other = &copy->ports[number];

		assert_int_equal(port->guid, other->guid);
		assert_int_equal(port->peer ? port->peer->node->index + 1 : 0,
				 other->peer ? other->peer->node->index + 1 : 0);
		assert_same_readings(port, other);
	}
	for (unsigned lid = 0; lid < 2 * LIDS_IN_BLOCK; lid++)
		assert_int_equal(forwarding_port(node->forwarding, lid).number,
				 forwarding_port(copy->forwarding, lid).number);
}

TEST(spoilt_fabrics_load_as_they_were_swept)
{
	for (uint64_t round = 0; round < 150; round++) {
		struct image *image = image_fat_tree(6, 2 + round % 2, 1 + round % 3, SPEED_QDR + round % 7);
		uint64_t seed = round;

		image->network.delay = 20 * MICROSECOND;
		for (unsigned fault = 0; fault < round % 8; fault++)
			spoil(image, &seed);

		AUTO(swept) struct swept live = sweep_all(image);
		AUTO(swept) struct swept copy = sweep_all(saved_image(live.fabric, ANY_READS));

		assert_int_equal(copy.fabric->nodes.count, live.fabric->nodes.count);
		FOR_EACH_NODE(node, live.fabric)
			assert_same_node(node, copy.fabric->nodes.items[node->index]);
	}
}

TEST(keys_are_not_saved_and_do_not_load_as_zero)
{
	struct image *image = image_fat_tree(4, 2, 1, SPEED_HDR);

	image_put(image, image->local, &port_info.m_key, SECRET);
	image_put(image, image->local, &sm_info.sm_key, SECRET);

	AUTO(swept) struct swept live = sweep_all(image);
	AUTO(stream) struct stream stream;

	open_saved(&stream, live.fabric);
	assert_int_equal(port_value(live.fabric->origin, &port_info.m_key).number, SECRET);
	assert_int_equal(port_value(live.fabric->origin, &sm_info.sm_key).number, SECRET);
	assert_null(strstr(stream.file.data, "5ec2e7"));

	AUTO(swept) struct swept copy = sweep_all(saved_image(live.fabric, ANY_READS));

	assert_int_equal(port_value(copy.fabric->origin, &port_info.m_key).state, VALUE_NOT_IN_FILE);
	assert_int_equal(port_value(copy.fabric->origin, &sm_info.sm_key).state, VALUE_NOT_IN_FILE);
}

TEST(a_snapshot_read_for_its_errors_has_each_of_them_and_no_traffic)
{
	FOR_EACH_COUNTER_IN(counter, counters_with(ROLES_OF_ERRORS)) {
		struct image *image = image_fat_tree(6, 2, 1, SPEED_NDR);

		image_count(image, image->local, counter_field(counter)->key, 5, 0);
		image_count(image, image->local->peer, "xmit_data", 7, 0);

		AUTO(swept) struct swept live = sweep_all(image);
		unsigned reads = READ_ERRORS | READ_FEC;
		AUTO(swept) struct swept copy = sweep_image(saved_image(live.fabric, reads), reads);
		const struct port *origin = copy.fabric->origin;

		assert_true(value_is(port_counter(origin, counter), 5));
		assert_true(value_is(port_counter(origin->peer, counter), 0));
		assert_int_equal(port_counter(origin->peer, COUNTER_XMIT_DATA).state, VALUE_NOT_IN_FILE);
	}
}

TEST(like_ports_keep_their_own_errors_and_the_times_of_their_counters)
{
	struct image *image = image_fat_tree(6, 2, 1, SPEED_NDR);
	unsigned reads = READ_ERRORS | READ_FEC;

	image->network.service = 200 * MICROSECOND;
	image_count(image, image->local->peer + 2, "symbol_errors", 5, 0);
	image_count(image, image->local->peer + 3, "fec_uncorrectable_blocks", 9, 0);

	AUTO(swept) struct swept live = sweep_all(image);
	AUTO(swept) struct swept copy = sweep_image(saved_image(live.fabric, reads), reads);

	FOR_EACH_LINK(link, live.fabric) {
		const struct port *ends[] = { link, link->peer };

		for (size_t at = 0; at < COUNT_OF(ends); at++) {
			const struct port *port = ends[at];
			const struct port *same = &copy.fabric->nodes.items[port->node->index]->ports[port->number];

			FOR_EACH_COUNTER_IN(counter, counters_with(ROLES_OF_ERRORS))
				assert_int_equal(port_counter(same, counter).number,
						 port_counter(port, counter).number);
			assert_int_equal(counter_rise_between(port, same, COUNTER_SYMBOL_ERRORS).interval, 0);
			assert_int_equal(port_lid(same).number, port_lid(port).number);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spoilt_fabrics_load_as_they_were_swept),
		cmocka_unit_test(keys_are_not_saved_and_do_not_load_as_zero),
		cmocka_unit_test(a_snapshot_read_for_its_errors_has_each_of_them_and_no_traffic),
		cmocka_unit_test(like_ports_keep_their_own_errors_and_the_times_of_their_counters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
