"""One fault of a node is one finding, however many rules see it."""

from harness.sysfs import NO_GID
from test_host import DOWN
from test_host_designs import G200, Node

INIT = {"state": "2: INIT"}


class Causes(Node):
    def setUp(self):
        super().setUp()
        for rail in range(8):
            self.tree.add(f"mlx5_{rail}")
        self.state = ("--state", self.folder() / "state")
        self.count(link_downed=0, symbol_error=0)
        self.assert_finds([], *self.state)

    def count(self, **counters):
        self.tree.write("mlx5_3/ports/1/counters", counters)

    def advice(self, *arguments):
        return self.host("--json", *arguments).json()["findings"][0]["advice"]

    def lose_device(self, name):
        folder = self.tree.path(name).resolve().parent.parent
        self.tree.path(name).unlink()
        for part in ("infiniband", "infiniband_verbs", "net"):
            self.tree.remove(f"/{folder.relative_to(self.tree.root.resolve())}/{part}")

    def log_failure(self):
        self.tree.write("/dev", {"kmsg": "3,1,5000000,-;mlx5_core 0000:13:00.0: device's health compromised"})

    def test_a_narrow_pcie_link_that_was_expected_wide(self):
        self.tree.write("mlx5_3/device", {"current_link_width": 8})
        expect = ("--expect", "8x400,pcie=gen5x16")
        self.assert_finds(["error expectation-unmet mlx5_3"], *expect)
        self.assertRegex(self.advice(*expect), "^Reseat the card[^.]*.$")
        self.assert_finds(["warning pcie-degraded mlx5_3"], *expect, "--skip", "expectation-unmet")
        self.assert_finds(["error expectation-unmet mlx5_3"], *expect, "--accept", self.file("pcie-degraded mlx5_3"))

    def test_a_skipped_expectation_hides_nothing(self):
        self.tree.write("mlx5_3/ports/1", DOWN)
        self.tree.write("mlx5_5/ports/1", {"rate": G200})
        expected = ["warning port-lost mlx5_3", "warning port-slow mlx5_5"]
        self.assert_finds(expected)
        self.assert_finds(expected, "--expect", "8x400", "--skip", "expectation-unmet")

    def test_two_faults_of_one_card_stay_two(self):
        self.tree.write("mlx5_3", {"device/current_link_width": 8, "ports/1/rate": G200})
        self.assert_finds(["error expectation-unmet mlx5_3", "warning pcie-degraded mlx5_3"], "--expect", "8x400")

    def test_a_card_without_its_device(self):
        self.lose_device("mlx5_3")
        self.assertRegex(
            self.assert_finds(["error expectation-unmet 0000:13:00.0"], "--expect", "8x400"),
            "^The card at 0000:13:00.0 has no RDMA device.*expected 8, found 7",
        )
        self.assert_finds(["warning device-missing 0000:13:00.0"], "--expect", "7x400")
        self.log_failure()
        self.assert_finds(["error kernel-error 0000:13:00.0"])
        self.assertIn("health", self.assert_finds(["error expectation-unmet 0000:13:00.0"], "--expect", "8x400"))

    def test_a_missing_card_does_not_explain_a_setting(self):
        self.lose_device("mlx5_3")
        self.tree.write("/sys/class/net/ib0p1", {"mtu": 2044})
        expected = ["error expectation-unmet mlx5_0", "warning device-missing 0000:13:00.0"]
        self.assert_finds(expected, "--expect", "7x400,mtu=4092")

    def test_a_card_of_two_functions_that_fell_off_the_bus(self):
        self.tree.add("mlx5_8", at="0003:00:01.0/0000:13:00.1")
        self.assert_finds([], *self.state)
        for path in ("mlx5_3", "mlx5_8", *(f"/sys/bus/pci/devices/0000:13:00.{function}" for function in (0, 1))):
            self.tree.path(path).unlink()
        self.assert_finds(["warning device-missing 0000:13:00.0"], *self.state)

    def test_a_card_whose_firmware_died(self):
        self.log_failure()
        self.tree.write("mlx5_3/ports/1", DOWN)
        self.assertIn("The port is DOWN", self.assert_finds(["error kernel-error mlx5_3"]))
        self.tree.write("mlx5_5/ports/1", DOWN)
        self.assert_finds(["error kernel-error mlx5_3", "warning port-lost mlx5_5"])

    def test_a_bad_cable_in_each_of_its_states(self):
        self.count(link_downed=3, symbol_error=9000)
        self.assertIn("9000 symbol errors", self.assert_finds(["warning port-flapping mlx5_3"], *self.state))
        self.assert_finds(["warning port-errors mlx5_3"], *self.state, "--skip", "port-flapping,port-went-down")
        self.tree.write("mlx5_3/ports/1", {"rate": G200})
        self.assertIn("found 200 Gb/s", self.assert_finds(["warning port-flapping mlx5_3"], *self.state))
        self.tree.write("mlx5_3/ports/1", INIT)
        self.assert_finds(["error port-not-active mlx5_3"], *self.state)
        self.assertEqual(self.advice(*self.state), "Reseat or replace the cable.")
        self.tree.write("mlx5_3/ports/1", DOWN)
        self.assertIn("The port is DOWN", self.assert_finds(["warning port-flapping mlx5_3"], *self.state))
        self.assert_finds(["warning port-lost mlx5_3"], *self.state, "--accept", self.file("port-flapping mlx5_3"))
        expected = ["error expectation-unmet mlx5_3", "info port-down mlx5_3"]
        self.assertIn("link losses", self.assert_finds(expected, *self.state, "--expect", 8))

    def test_a_new_card_that_is_set_to_ethernet(self):
        self.tree.write("mlx5_3/ports/1", {"link_layer": "Ethernet", **DOWN})
        expect = ("--expect", "8x400,link-layer=ib")
        expected = ["error expectation-unmet mlx5_3", "info port-down mlx5_3"]
        self.assertIn("mlx5_3 port 1 is DOWN, and set to Ethernet", self.assert_finds(expected, *expect))
        self.assertIn("link type", self.advice(*expect))
        self.tree.write("mlx5_3", {"board_id": "MT_0000000834"})
        self.assert_finds(["error expectation-unmet", "info port-down mlx5_3"], *expect)

    def test_a_state_that_cannot_be_read(self):
        self.tree.make_unreadable("mlx5_3/ports/1/state")
        self.assertIn("Could not read", self.assert_finds(["error expectation-unmet mlx5_3"], "--expect", 8))
        self.assertFalse(self.host("--json", "--expect", 8).json()["complete"])

    def test_no_subnet_manager(self):
        rails = [f"mlx5_{rail}" for rail in range(8)]
        for rail in rails:
            self.tree.write(f"{rail}/ports/1", INIT)
        self.assert_finds([" ".join(["error port-not-active", *rails])])
        self.assert_finds([" ".join(["error expectation-unmet", *rails])], "--expect", "8x400")
        self.assertRegex(self.advice("--expect", "8x400"), "^No subnet manager[^.]*.$")

    def test_both_functions_of_a_card_have_its_firmware(self):
        self.tree.add("mlx5_8", at="0003:00:01.0/0000:13:00.1")
        for device in ("mlx5_3", "mlx5_8"):
            self.tree.write(device, {"fw_ver": "28.37.1014"})
        self.assert_finds(["warning firmware-mixed mlx5_3 mlx5_8"])


class OfRoce(Node):
    def test_a_rail_without_the_address_that_is_expected(self):
        self.add_rails()
        self.tree.set_addresses("mlx5_2", ["fe80::1", NO_GID], netdev="rail2")
        self.assert_finds(["error expectation-unmet mlx5_2"], "--expect", "4,gid=3")
        self.assert_finds(["warning gid-unroutable mlx5_2"], "--expect", "4")

    def test_a_bond_that_is_slow_as_it_lost_a_member(self):
        self.add_bond(0, {"a0": True, "a1": False}, rate=G200)
        self.assertRegex(self.assert_finds(["error expectation-unmet mlx5_bond_0"], "--expect", "1x400"), "^a1, one")
