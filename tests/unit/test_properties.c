/* What the registry of properties gives to `diff`. */
#include "support/swept.h"

#include "diagnose/diff/diff.h"
#include "source/image/hardware.h"

static struct image *tree_with_hardware(void)
{
	struct image *image = image_fat_tree(8, 4, 1, SPEED_NDR);

	image_add_hardware(image);
	return image;
}

TEST(a_module_that_was_replaced_or_updated_is_a_change)
{
	struct image *image = tree_with_hardware();
	struct image_port *replaced = image_port_named(image, "gpu0002 mlx5_0", 1);

	*(image_bytes(image, replaced, &module_info.record, 1) + module_info.serial.offset / 8) = 'X';
	image_put_register(image, image_port_named(image, "gpu0003 mlx5_0", 1), &module_info.firmware, 0, 47 << 24);

	AUTO(swept) struct swept old = sweep_image(tree_with_hardware(), READ_EVERYTHING_PHYSICAL);
	AUTO(swept) struct swept new = sweep_image(image, diff_reads(old.fabric));
	AUTO(diff) struct diff diff = diff_of(old.fabric, new.fabric);
	const struct change *changes = diff.changes.items;

	assert_int_equal(diff.changes.count, 2);
	assert_string_equal(change_name(&changes[0]), "module-changed");
	assert_string_equal(changes[0].ports[0]->node->name, "gpu0002 mlx5_0");
	assert_int_equal(changes[0].new.text[0], 'X');
	assert_string_equal(changes[0].new.text + 1, changes[0].old.text + 1);
	assert_string_equal(change_name(&changes[1]), "module-firmware-changed");
	assert_string_equal(changes[1].new.text, "47.0.0");
}

TEST(modules_are_not_read_for_a_diff_whose_old_side_has_none)
{
	AUTO(swept) struct swept old = sweep_image(tree_with_hardware(), READ_EVERYTHING);

	assert_int_equal(diff_reads(old.fabric) & READ_PHYSICAL, READ_FIRMWARE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_module_that_was_replaced_or_updated_is_a_change),
		cmocka_unit_test(modules_are_not_read_for_a_diff_whose_old_side_has_none),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
