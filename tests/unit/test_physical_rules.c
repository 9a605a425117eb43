/* The rules on the physical layer, on faults that the vendor rig cannot inject; and near misses. */
#include "support/swept.h"

#include "diagnose/accept.h"
#include "diagnose/physical/evidence.h"
#include "fabric/physical/physical.h"
#include "source/image/hardware.h"

#define AT(name, number) image_port_named(image, name, number)
#define LEAF_PORT AT("leaf02", 1)
#define HOST_PORT AT("leaf02", 1)->peer
#define THE_LINK "leaf02/1 gpu0002 mlx5_0/1"
#define CELSIUS(degrees) (256 * (degrees))

/* Leaves 1 to 4 have hosts at ports 1 to 4, and uplinks at 5 to 8 that alternate between two spines. */
static struct image *healthy(void)
{
	struct image *image = image_fat_tree(8, 4, 1, SPEED_NDR);

	image_add_hardware(image);
	return image;
}

static struct swept check_physical(struct image *image)
{
	struct swept swept = sweep_image(image, CHECK_READS | READ_PHYSICAL);
	struct error error;

	engine_sleep(swept.engine, SECOND);
	assert_int_equal(fabric_read_counters(swept.fabric, swept.engine, CHECK_READS, &error), 0);
	diagnose(&(struct diagnosis){ swept.fabric, &swept.findings, .remembered = swept.fabric, .has_window = true,
				      .is_physical = true });
	acceptance_apply(&(struct acceptance){ OF_FABRIC }, OF_FABRIC, &swept.findings);
	findings_add_evidence(&swept.findings, swept.fabric);
	return swept;
}

/* The first finding's advice or message has those words, if any are given. */
static void assert_physical(struct image *image, const char *expected, const char *words)
{
	AUTO(swept) struct swept swept = check_physical(image);

	assert_findings(&swept, expected);
	assert_false(swept.findings.incomplete);
	if (words && !strstr(swept.findings.list.items[0]->message, words))
		assert_contains(swept.findings.list.items[0]->advice, words);
}

static struct image *with(struct image *image, struct image_port *port, const struct field *field, unsigned number,
			  uint64_t value)
{
	image_put_register(image, port, field, number, value);
	return image;
}

static struct image *with_errors(void)
{
	struct image *image = healthy();

	image_count(image, LEAF_PORT, "symbol_errors", 0, 100);
	return image;
}

TEST(a_healthy_fabric_has_no_finding_and_every_rule_runs)
{
	AUTO(swept) struct swept swept = check_physical(healthy());

	assert_findings(&swept, "");
	assert_int_equal(swept.findings.not_run.count, 0);
}

TEST(both_ends_tell_which_part_is_at_fault)
{
	struct image *image = with_errors();

	assert_physical(image, "link-errors " THE_LINK, "Reseat the receiving module MT23");
	image = with_errors();
	assert_physical(with(image, LEAF_PORT, &module_info.rx_power, 1, 100), "link-errors " THE_LINK,
			"replace the fibre between MT23");
	image = with_errors();
	assert_physical(with(image, LEAF_PORT, &module_info.rx_power, 1, 300), "link-errors " THE_LINK, "Lane 2 loses");
	image = with_errors();
	with(image, LEAF_PORT, &module_info.rx_power, 1, 100);
	assert_physical(with(image, HOST_PORT, &module_info.tx_power, 1, 120), "link-errors " THE_LINK,
			"Replace the sending module MT23");
	image = with_errors();
	assert_physical(with(image, LEAF_PORT, &module_info.temperature, 0, CELSIUS(85)), "link-errors " THE_LINK,
			"air flow at leaf02 port 1");
}

TEST(weak_light_is_one_finding_at_the_end_that_shows_its_cause)
{
	struct image *image = healthy();

	with(image, LEAF_PORT, &module_info.rx_power, 1, 100);
	assert_physical(with(image, HOST_PORT, &module_info.tx_power, 1, 120), "optics-weak gpu0002 mlx5_0/1 leaf02/1",
			"sends only -9.2 dBm");
	image = healthy();
	with(image, LEAF_PORT, &module_info.cable_type, 0, CABLE_ACTIVE);
	assert_physical(with(image, LEAF_PORT, &module_info.rx_power, 1, 100), "optics-weak " THE_LINK,
			"Replace the cable MT23");
}

TEST(nothing_is_judged_on_copper_or_against_a_limit_of_zero)
{
	struct image *image = healthy();

	with(image, LEAF_PORT, &module_info.cable_type, 0, CABLE_COPPER);
	assert_physical(with(image, LEAF_PORT, &module_info.rx_power, 1, 0), "", NULL);
	image = healthy();
	with(image, LEAF_PORT, &module_info.temperature_high, 0, 0);
	with(image, LEAF_PORT, &module_info.rx_power_low, 0, 0);
	assert_physical(with(image, LEAF_PORT, &module_info.rx_power, 1, 0), "", NULL);
}

TEST(a_link_that_is_up_with_no_light_at_all_has_no_monitor)
{
	struct image *image = healthy();

	for (unsigned lane = 0; lane < MOST_MODULE_LANES; lane++)
		with(image, LEAF_PORT, &module_info.tx_power, lane, 0);
	assert_physical(image, "", NULL);
}

TEST(a_twin_port_module_is_one_finding_and_its_fibres_are_two)
{
	for (unsigned is_sender = 0; is_sender < 2; is_sender++) {
		const struct field *power = is_sender ? &module_info.tx_power : &module_info.rx_power;
		struct image *image = healthy();

		for (unsigned number = 1; number <= 2; number++) {
			with(image, AT("leaf02", number), &lane_map.module, 0, 0);
			for (unsigned lane = 0; lane < MOST_MODULE_LANES; lane++)
				with(image, AT("leaf02", number), power, lane, 100);
		}

		AUTO(swept) struct swept swept = check_physical(image);

		if (is_sender)
			assert_findings(&swept, "optics-weak leaf02/1 leaf02/2");
		else
			assert_int_equal(swept.findings.list.count, 2);
	}
}

TEST(a_fan_that_heats_the_chip_and_the_modules_is_one_finding)
{
	struct image *image = healthy();

	with(image, AT("spine01", 0), &fan_faults.too_slow, 0, BIT(3));
	with(image, AT("spine01", 0), &chip_sensor.temperature, 0, 8 * 108);
	for (unsigned number = 1; number <= 4; number++)
		with(image, AT("spine01", number), &module_info.temperature, 0, CELSIUS(85));
	assert_physical(image, "switch-hot spine01/0 spine01/1 spine01/2 spine01/3 spine01/4", "Fan 3 is too slow");
}

TEST(a_supply_is_only_worth_a_note)
{
	struct image *image = healthy();
	AUTO(swept) struct swept swept = check_physical(with(image, AT("spine01", 0), &power_supplies.output, 1, 0));

	assert_findings(&swept, "supply-failed spine01/0");
	assert_int_equal(findings_verdict(&swept.findings), SEVERITY_INFO);
}

TEST(a_slot_of_an_older_generation_is_no_fault)
{
	enum { GEN4 = 1 << 4 };
	struct image *image = healthy();
	struct image_port *adapter = HOST_PORT->node->ports;

	with(image, adapter, &pcie_info.speed_active, 0, GEN4);
	assert_physical(with(image, adapter, &pcie_info.peer_speed, 0, GEN4), "", NULL);
}

static struct image *fallen(unsigned reason, unsigned times)
{
	struct image *image = healthy();

	with(image, LEAF_PORT, &phy_statistics.milliseconds, 0, 3600 * 1000);
	with(image, LEAF_PORT, &link_down_info.reason, 0, reason);
	return with(image, LEAF_PORT, &phy_counters.link_downs, 0, times);
}

TEST(falls_blame_the_cable_only_if_they_were_not_meant_and_the_peer_kept_running)
{
	enum { ALIGNMENT_LOSS = 4, PEER_WAS_RESET = 37 };
	struct image *image;

	assert_physical(fallen(ALIGNMENT_LOSS, 2), "link-flapping " THE_LINK, "alignment");
	assert_physical(fallen(ALIGNMENT_LOSS, 1), "", NULL);
	assert_physical(fallen(PEER_WAS_RESET, 4), "", NULL);
	image = fallen(ALIGNMENT_LOSS, 2);
	assert_physical(with(image, HOST_PORT->node->ports, &general_info.uptime, 0, 300), "", NULL);
	image = fallen(ALIGNMENT_LOSS, 3);
	assert_physical(with(image, HOST_PORT->node->ports, &general_info.uptime, 0, 300), "link-flapping " THE_LINK,
			"may have restarted");
}

TEST(a_lesser_finding_at_a_link_does_not_hide_that_it_flaps)
{
	enum { ALIGNMENT_LOSS = 4 };
	struct image *image = fallen(ALIGNMENT_LOSS, 2);

	image_train(image, LEAF_PORT, 4, SPEED_HDR);
	assert_physical(image, "link-flapping " THE_LINK "; link-slow " THE_LINK, NULL);
	image = fallen(ALIGNMENT_LOSS, 2);
	image_count(image, LEAF_PORT, "rcv_errors", UINT64_MAX, 0);
	assert_physical(image, "link-flapping " THE_LINK, NULL);
	image = fallen(ALIGNMENT_LOSS, 2);
	image_count(image, LEAF_PORT, "link_downed", 2, 0);
	assert_physical(image, "link-flapping " THE_LINK, NULL);
}

/* The image's links have carried 3.3e17 bits. */
TEST(errors_that_the_link_resent_are_normal_at_the_rates_of_a_real_fabric)
{
	struct image *image = healthy();

	assert_physical(with(image, LEAF_PORT, &phy_statistics.effective_errors, 0, 100000), "", NULL);
	image = healthy();
	assert_physical(with(image, LEAF_PORT, &phy_statistics.effective_errors, 0, 1000000),
			"bit-error-rate " THE_LINK, "3.0e-12");
	image = healthy();
	assert_physical(with(image, LEAF_PORT, &phy_statistics.raw_ber, 0, BIT_ERROR_RATE(2, 4)),
			"fec-strained " THE_LINK, NULL);
}

static struct image *without(struct image *image, const char *name)
{
	struct image_node *node = AT(name, 0)->node;

	for (unsigned number = 1; number <= node->port_count; number++)
		if (node->ports[number].peer)
			image_unplug(image, &node->ports[number]);
	return image;
}

TEST(dark_modules_show_a_dead_switch_with_no_baseline)
{
	assert_physical(without(healthy(), "spine02"),
			"cable-dark leaf01/6 leaf01/8 leaf02/6 leaf02/8 leaf03/6 leaf03/8 leaf04/6 leaf04/8",
			"a switch that they lead to is off");
	assert_physical(without(healthy(), "leaf03"), "cable-dark spine01/5 spine01/6 spine02/5 spine02/6",
			"a switch that they lead to is off");
}

TEST(hosts_that_are_off_at_the_same_port_of_each_leaf_are_no_dead_switch)
{
	struct image *image = healthy();

	image_unplug(image, AT("leaf01", 4));
	image_unplug(image, AT("leaf02", 4));
	image_unplug(image, AT("leaf03", 4));
	image_unplug(image, AT("leaf04", 4));

	AUTO(swept) struct swept swept = check_physical(image);

	assert_findings(&swept, "cable-dark leaf01/4 leaf02/4 leaf03/4 leaf04/4");
	assert_int_equal(findings_verdict(&swept.findings), SEVERITY_INFO);
}

TEST(a_refused_register_costs_only_its_own_rule)
{
	struct image *image = healthy();

	image_put_register_state(image, AT("spine01", 0), &chip_sensor.record, VALUE_UNSUPPORTED);

	AUTO(swept) struct swept swept = check_physical(with(image, AT("spine01", 0), &fan_faults.too_slow, 0, BIT(3)));

	assert_findings(&swept, "fan-failed spine01/0");
	assert_int_equal(swept.findings.not_run.count, 1);
	assert_string_equal(swept.findings.not_run.items[0].rule, "switch-hot");
	assert_contains(swept.findings.not_run.items[0].reason, "1 node refuses some registers");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_healthy_fabric_has_no_finding_and_every_rule_runs),
		cmocka_unit_test(both_ends_tell_which_part_is_at_fault),
		cmocka_unit_test(weak_light_is_one_finding_at_the_end_that_shows_its_cause),
		cmocka_unit_test(nothing_is_judged_on_copper_or_against_a_limit_of_zero),
		cmocka_unit_test(a_link_that_is_up_with_no_light_at_all_has_no_monitor),
		cmocka_unit_test(a_twin_port_module_is_one_finding_and_its_fibres_are_two),
		cmocka_unit_test(a_fan_that_heats_the_chip_and_the_modules_is_one_finding),
		cmocka_unit_test(a_supply_is_only_worth_a_note),
		cmocka_unit_test(a_slot_of_an_older_generation_is_no_fault),
		cmocka_unit_test(falls_blame_the_cable_only_if_they_were_not_meant_and_the_peer_kept_running),
		cmocka_unit_test(errors_that_the_link_resent_are_normal_at_the_rates_of_a_real_fabric),
		cmocka_unit_test(dark_modules_show_a_dead_switch_with_no_baseline),
		cmocka_unit_test(hosts_that_are_off_at_the_same_port_of_each_leaf_are_no_dead_switch),
		cmocka_unit_test(a_refused_register_costs_only_its_own_rule),
		cmocka_unit_test(a_lesser_finding_at_a_link_does_not_hide_that_it_flaps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
