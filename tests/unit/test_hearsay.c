/* A sweep that takes the SA's word must find what one finds without it, also when the SA is behind, wrong or silent. */
#include "support/swept.h"

#include <inttypes.h>

#include "fabric/gaps.h"
#include "fields/mad.h"

/* A fabric whose SA answers from another image, or without one not at all. */
struct two_faced {
	struct source source;
	struct source *wire, *sa;
	unsigned sa_owes, sa_asked;
};

static int send_to_either(struct source *source, const struct envelope *to, const uint8_t *mad, int timeout_ms,
			  struct error *error)
{
	struct two_faced *both = (struct two_faced *)source;
	struct envelope to_sa = *to;

	if (field_get(&mad_header.class, mad) != CLASS_SA)
		return both->wire->operations->send(both->wire, to, mad, timeout_ms, error);
	both->sa_asked++;
	if (!both->sa)
		return 0;
	both->sa_owes++;
	to_sa.lid = both->sa->local.sm_lid;
	return both->sa->operations->send(both->sa, &to_sa, mad, timeout_ms, error);
}

static int receive_from_either(struct source *source, int64_t longest_wait, struct delivery *delivery,
			       struct error *error)
{
	struct two_faced *both = (struct two_faced *)source;

	if (!both->sa_owes)
		return both->wire->operations->receive(both->wire, longest_wait, delivery, error);
	both->sa_owes--;
	return both->sa->operations->receive(both->sa, SECOND, delivery, error);
}

static int64_t wire_now(struct source *source)
{
	struct source *wire = ((struct two_faced *)source)->wire;

	return wire->operations->now(wire);
}

static int first_pkey(UNUSED struct source *source, UNUSED uint16_t pkey)
{
	return 0;
}

struct outcome {
	struct out found;
	uint64_t mads, sa_asked;
	int64_t duration;
};

static void outcome_cleanup(struct outcome *outcome)
{
	out_cleanup(&outcome->found);
}

static void list_port(struct out *text, const struct port *port)
{
	struct value state = port_value(port, &port_info.state);

	out_printf(text,
		   " %u: %" PRIx64 " lid %" PRIu64 " state %d/%" PRIu64 " %u lanes, counters %d, far end %d %s/%u\n",
		   port->number, port->guid, port_lid(port).number, state.state, state.number, port_lanes(port),
		   reading_state(port_reading(port, &port_counters_extended.record)), port->far_end,
		   port->peer ? port->peer->node->name : "", port->peer ? port->peer->number : 0);
}

/* Takes both images. */
static struct outcome sweep(struct image *wire, struct image *sa, bool takes_hearsay)
{
	static const struct source_operations operations = { send_to_either, receive_from_either, wire_now,
							     .pkey_index = first_pkey };
	AUTO(source) struct source *wire_source = image_source(wire, false);
	AUTO(source) struct source *sa_source = sa ? image_source(sa, false) : NULL;
	struct two_faced both = { { &operations, wire_source->local }, wire_source, sa_source };
	AUTO(engine) struct engine *engine = engine_new(&both.source, &(struct engine_settings){ 0 });
	struct sweep_options options = { .reads = READ_ERRORS,
					 .rechecks_silence = true,
					 .takes_hearsay = takes_hearsay };
	int64_t start = engine_now(engine);
	struct error error;
	AUTO(fabric) struct fabric *fabric = fabric_discover(engine, &options, &error);
	struct outcome outcome = { { 0 }, engine_mads_sent(engine), both.sa_asked, engine_now(engine) - start };

	assert_non_null(fabric);
	FOR_EACH_NODE(node, fabric) {
		out_printf(&outcome.found, "%s %" PRIx64 "\n", node->name, node->guid);
		FOR_EACH_PORT(port, node)
			list_port(&outcome.found, port);
	}
	return outcome;
}

static struct image *tree(void)
{
	return image_fat_tree(16, 8, 4, SPEED_NDR);
}

static struct image *large_tree(void)
{
	return image_fat_tree(32, 16, 8, SPEED_NDR);
}

/* Never in the local adapter or at its cable. */
static struct image_port *any_link(struct image *image, unsigned *seed)
{
	for (;;) {
		struct image_node *node = image->nodes.items[1 + rand_r(seed) % (image->nodes.count - 1)];
		struct image_port *port = &node->ports[1 + rand_r(seed) % node->port_count];

		if (port->peer && node != image->local->peer->node)
			return port;
	}
}

/* The links come back in Init. */
static void swap_cables(struct image *image, struct image_port *one, struct image_port *other)
{
	struct image_port *ones_peer = one->peer, *others_peer = other->peer;

	if (one == other || ones_peer == other)
		return;
	image_unplug(image, one);
	image_unplug(image, other);
	image_cable(image, one, others_peer);
	image_cable(image, other, ones_peer);
}

/* What has happened since the subnet manager's last sweep. */
static void add_fault(struct image *image, unsigned *seed)
{
	struct image_port *port = any_link(image, seed);

	switch (rand_r(seed) % 8) {
	case 0:
		image_unplug(image, port);
		break;
	case 1:
		swap_cables(image, port, any_link(image, seed));
		break;
	case 2:
		port->node->faults.silent = true;
		break;
	case 3:
		image_put_state(image, port, &port_info.record, 0, VALUE_TIMED_OUT);
		break;
	case 4:
		image_put(image, image_end_port(port), &port_info.lid, 2 + rand_r(seed) % 300);
		break;
	case 5:
		image_put(image, port->node->ports, &node_info.node_guid,
			  image_get(any_link(image, seed)->node->ports, &node_info.node_guid));
		break;
	case 6:
		image_put_state(image, port->node->ports, &node_info.record, 0, VALUE_TIMED_OUT);
		break;
	default:
		image_train(image, port, 1, SPEED_EDR);
	}
}

static struct image *faulty_tree(unsigned seed)
{
	struct image *image = tree();

	image->network.jitter = MILLISECOND;
	image->network.seed = seed;
	for (unsigned faults = 1 + seed % 4; faults; faults--)
		add_fault(image, &seed);
	return image;
}

#define assert_same_fabric(a, b) assert_string_equal(out_string(&(a).found), out_string(&(b).found))

TEST(hearsay_saves_a_request_for_most_links_between_switches)
{
	enum { LINKS = 2 * 8 * 16 * 16 };
	AUTO(outcome) struct outcome plain = sweep(large_tree(), large_tree(), false);
	AUTO(outcome) struct outcome told = sweep(large_tree(), large_tree(), true);

	assert_same_fabric(told, plain);
	assert_int_equal(plain.sa_asked, 0);
	assert_int_equal(told.sa_asked, 2);
	assert_in_range(plain.mads - told.mads, LINKS / 2, LINKS);
}

TEST(a_small_fabric_leaves_the_sa_alone)
{
	AUTO(outcome) struct outcome told = sweep(image_fat_tree(8, 4, 1, SPEED_NDR), NULL, true);

	assert_int_equal(told.sa_asked, 0);
}

TEST(a_silent_sa_costs_no_time)
{
	AUTO(outcome) struct outcome plain = sweep(tree(), NULL, false), told = sweep(tree(), NULL, true);

	assert_same_fabric(told, plain);
	assert_int_equal(told.duration, plain.duration);
}

TEST(what_the_sa_has_not_seen_yet_is_found)
{
	for (unsigned seed = 1; seed <= 60; seed++) {
		AUTO(outcome) struct outcome plain = sweep(faulty_tree(seed), NULL, false);
		AUTO(outcome) struct outcome told = sweep(faulty_tree(seed), tree(), true);

		assert_same_fabric(told, plain);
	}
}

/* No subnet manager should let a link become active that it lists wrongly. The probes give that away. */
TEST(nodes_that_the_sa_has_swapped_are_found)
{
	for (unsigned ports = 1; ports <= 16; ports += 15) {
		struct image *sa = tree();
		struct image_port *one = image_port_named(sa, "leaf17", 0), *other = image_port_named(sa, "leaf25", 0);

		for (unsigned number = 1; number <= ports; number++)
			swap_cables(sa, one + number, other + number);
		image_start_sm(sa, sa->local);

		AUTO(outcome) struct outcome plain = sweep(tree(), NULL, false), told = sweep(tree(), sa, true);

		assert_same_fabric(told, plain);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(hearsay_saves_a_request_for_most_links_between_switches),
		cmocka_unit_test(a_small_fabric_leaves_the_sa_alone),
		cmocka_unit_test(a_silent_sa_costs_no_time),
		cmocka_unit_test(what_the_sa_has_not_seen_yet_is_found),
		cmocka_unit_test(nodes_that_the_sa_has_swapped_are_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
