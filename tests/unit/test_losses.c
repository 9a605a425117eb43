/* Losses on a live fabric, where nodes may be silent, and what is remembered from sweep to sweep. */
#include "support/swept.h"

#include "diagnose/absence/losses.h"
#include "diagnose/absence/remember.h"

#define AT(name, number) image_port_named(image, name, number)

/* Each leaf has one host at ports 1 to 4, and uplinks at 5 to 8 that alternate between two spines. */
static struct image *healthy(void)
{
	return image_fat_tree(8, 4, 1, SPEED_NDR);
}

static struct image *without(const char *name)
{
	struct image *image = healthy();

	for (unsigned number = 1; number <= 8; number++)
		image_unplug(image, AT(name, number));
	return image;
}

static struct image *with_silent(const char *name)
{
	struct image *image = healthy();

	AT(name, 0)->node->faults.silent = true;
	return image;
}

/* Sweeps the image, remembers it, and asserts the rules of the findings. */
static void assert_next(struct fabric **remembered, struct image *image, const char *expected)
{
	AUTO(swept) struct swept swept = sweep_image(image, READ_MANAGERS);
	AUTO(fabric) struct fabric *older = *remembered;
	AUTO(out) struct out rules = { 0 };

	*remembered = remember_cabling(older, swept.fabric);
	diagnose(&(struct diagnosis){ .fabric = swept.fabric, .findings = &swept.findings, .remembered = *remembered });
	FOR_EACH(finding, &swept.findings.list)
		out_printf(&rules, "%s ", (*finding)->rule->name);
	assert_string_equal(out_string(&rules), expected);
}

TEST(what_is_behind_a_silent_node_is_not_lost_and_not_forgotten)
{
	AUTO(fabric) struct fabric *remembered = NULL;

	assert_next(&remembered, healthy(), "");
	assert_next(&remembered, with_silent("gpu0003 mlx5_1"), "unresponsive ");
	assert_next(&remembered, with_silent("leaf03"), "unresponsive ");
	assert_next(&remembered, without("leaf03"), "node-lost ");
	assert_next(&remembered, without("leaf03"), "node-lost ");
	assert_next(&remembered, healthy(), "");
}

TEST(what_came_after_the_first_sweep_can_be_lost)
{
	AUTO(fabric) struct fabric *remembered = NULL;

	assert_next(&remembered, without("leaf04"), "");
	assert_next(&remembered, without("leaf03"), "node-lost ");
	assert_next(&remembered, without("leaf04"), "node-lost ");
}

TEST(a_loss_in_the_window_is_not_told_again_against_the_snapshot)
{
	AUTO(swept) struct swept since = sweep_image(healthy(), 0), opening = sweep_image(without("leaf04"), 0);
	struct image *image = without("leaf04");

	image_unplug(image, AT("leaf02", 5));

	AUTO(swept) struct swept now = sweep_image(image, READ_MANAGERS);

	diagnose(&(struct diagnosis){
		.fabric = now.fabric, .findings = &now.findings, .since = since.fabric, .opening = opening.fabric });
	assert_int_equal(now.findings.list.count, 2);
	assert_contains(now.findings.list.items[0]->message, "The switch has gone since an earlier sweep");
	assert_contains(now.findings.list.items[1]->message, "The link has gone down during the check");
}

TEST(the_two_links_of_one_module_are_one_loss)
{
	struct image *images[2];

	for (size_t at = 0; at < COUNT_OF(images); at++) {
		struct image *image = images[at] = image_new();
		struct image_node *a = image_add_switch(image, 0x10, "a", 64, SPEED_NDR);
		struct image_node *b = image_add_switch(image, 0x20, "b", 64, SPEED_NDR);

		for (unsigned number = at ? 4 : 1; number <= 8; number++)
			image_cable(image, &a->ports[number], &b->ports[number]);
		image->local = a->ports;
	}

	AUTO(swept) struct swept old = sweep_image(images[0], 0), new = sweep_image(images[1], 0);
	AUTO(losses) struct losses losses = losses_between(old.fabric, new.fabric);

	assert_int_equal(losses.list.count, 2);
	assert_int_equal(losses.list.items[0].links.count, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_is_behind_a_silent_node_is_not_lost_and_not_forgotten),
		cmocka_unit_test(what_came_after_the_first_sweep_can_be_lost),
		cmocka_unit_test(a_loss_in_the_window_is_not_told_again_against_the_snapshot),
		cmocka_unit_test(the_two_links_of_one_module_are_one_loss),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
