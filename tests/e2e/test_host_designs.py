"""Whole nodes as they are built, with one thing broken at a time. A warning drains a node, so each must be earned."""

import harness
from harness.sysfs import NO_GID
from test_host import DOWN
from test_roce import OnTree

G25, G100, G200 = "25 Gb/sec (1X EDR)", "100 Gb/sec (4X EDR)", "200 Gb/sec (4X HDR)"
NET = "/sys/class/net"


class Node(OnTree):
    def add_other_model(self, device, *arguments, **options):
        self.add(device, *arguments, **options)
        self.tree.write(device, {"board_id": "MT_0000000834"})

    def enslave(self, member, master):
        self.tree.path(f"{NET}/{member}/master").symlink_to(f"../{master}")

    def set_mtu(self, mtu, *netdevs):
        self.tree.write(NET, {f"{netdev}/mtu": mtu for netdev in netdevs})


class Rails(Node):
    def setUp(self):
        super().setUp()
        self.add_rails(8)

    def test_a_script_that_passed_over_several(self):
        for odd in ((2, 5), (6, 7), (0, 1, 2), (0, 1, 2, 3), (4, 5, 6, 7)):
            self.set_mtu(9000, *(f"rail{rail}" for rail in range(8)))
            self.set_mtu(1500, *(f"rail{rail}" for rail in odd))
            self.assert_finds([" ".join(["warning settings-differ", *(f"mlx5_{rail}" for rail in odd)])])

    def test_an_odd_rail_beside_storage_ports_that_are_like_it(self):
        for number in (8, 9):
            self.add(f"mlx5_{number}", f"store{number}", f"10.1.{number}.7", mtu=1500)
        self.assert_finds([])
        self.set_mtu(1500, "rail3")
        self.assert_finds(["warning settings-differ mlx5_3"])

    def test_a_storage_port_that_only_the_count_tells_from_a_rail(self):
        self.add("mlx5_8", "ens9np0", "10.1.9.7", mtu=1500)
        self.assert_finds(["info settings-differ mlx5_8"])
        self.set_mtu(9000, "ens9np0")
        self.set_mtu(1500, "rail3")
        self.assert_finds(["warning settings-differ mlx5_3"])

    def test_slower_storage_ports_of_the_rails_model(self):
        self.add("mlx5_8", "ens8np0", "172.16.0.7", rate=G200)
        self.add("mlx5_9", "ens9np0", "172.16.1.7", rate=G200)
        self.assert_finds([])
        self.tree.write("mlx5_9/ports/1", {"rate": G100})
        self.tree.write("mlx5_3/ports/1", {"rate": G100})
        self.assert_finds(["warning port-slow mlx5_3", "warning port-slow mlx5_9"])

    def test_a_slow_bond_matters_if_it_is_set_up_for_storage(self):
        self.add_bond(0, {"a0": True, "a1": False}, rate=G100)
        self.assert_finds(["warning bond-member-down mlx5_bond_0"])
        self.set_mtu(1500, "bond0")
        self.assert_finds(["info bond-member-down mlx5_bond_0"])
        self.tree.write("mlx5_bond_0/tc/1", {"traffic_class": "Global tclass=106"})
        self.assert_finds(["warning bond-member-down mlx5_bond_0"])

    def test_a_member_that_lacp_has_left_out(self):
        self.add_bond(0, {"a0": True, "a1": True})
        healthy = {"bond0/bonding/ad_aggregator": 1}
        for member in ("a0", "a1"):
            healthy.update({f"{member}/bonding_slave/state": "active", f"{member}/bonding_slave/ad_aggregator_id": 1})
        for file, text in ("state", "backup"), ("ad_aggregator_id", 2):
            self.tree.write(NET, healthy)
            self.assert_finds([])
            self.tree.write(NET, {f"a1/bonding_slave/{file}": text})
            self.assertRegex(self.assert_finds(["warning bond-member-down mlx5_bond_0"]), "^a1, .* LACP")
        self.tree.write(NET, {"a1/bonding_slave/state": "backup", "bond0/bonding/mode": "active-backup 1"})
        self.assert_finds([])

    def test_a_bond_across_two_cards_is_one_finding(self):
        self.add_bond(0, {"a0": True, "a1": True, "a2": False})
        self.add("mlx5_9", "bond0", "10.1.100.7")
        self.assert_finds(["warning bond-member-down mlx5_9 mlx5_bond_0"])

    def test_compare_sees_a_bond_that_lost_a_member(self):
        saved = self.folder()
        self.add_bond(0, {"a0": True, "a1": True})
        for name, state in ("n1", "up"), ("n2", "up"), ("n3", "down"):
            self.tree.write(NET, {"a1/operstate": state})
            if state == "down":
                self.tree.write("mlx5_bond_0/ports/1", {"rate": G200})
            (saved / name).write_text(self.host("--json").ok().stdout)
        (finding,) = harness.ours("compare", "--json", saved).ok(1).json()["findings"]
        self.assertIn("n3: working bond members 1, where 2 have 2", finding["message"])

    def test_a_rail_that_has_only_a_tunnels_address(self):
        self.tree.write("mlx5_2/ports/1/gid_attrs/ndevs", {2: "flannel.1", 3: "flannel.1"})
        self.tree.write(NET, {"flannel.1/uevent": "DEVTYPE=vxlan"})
        self.assert_finds(["warning gid-unroutable mlx5_2"])

    def test_what_is_expected_of_all_ports_spares_the_management_port(self):
        self.add_other_model("mlx5_9", "eno1", "192.168.0.7", mtu=1500, rate=G25)
        self.assert_finds([], "--expect", "mtu=9000")
        self.host("--expect", "mtu=9000,device=mlx5_*").ok(2)
        self.host("--expect", "rate=400").ok(2)

    def test_what_an_expectation_says_is_not_said_again(self):
        good = self.folder() / "good.json"
        good.write_text(self.host("--json").ok().stdout)
        self.set_mtu(1500, "rail1")
        self.tree.write("mlx5_2", {"fw_ver": "28.37.1014"})
        self.tree.write("mlx5_3/ports/1", {"rate": G200})
        self.assert_finds(["error expectation-unmet mlx5_1 mlx5_2 mlx5_3"], "--expect-like", good)
        others = ["warning firmware-mixed mlx5_2", "warning settings-differ mlx5_1"]
        self.assert_finds(["error expectation-unmet mlx5_3", *others], "--expect", "8x400")


class Halves(Node):
    """As many ports have jumbo frames as have not."""

    def build(self, jumbo, plain):
        """Each is an interface and its address."""
        for number, port in enumerate([*jumbo, *plain]):
            self.add(f"mlx5_{number}", *port.split(), mtu=9000 if port in jumbo else 1500)

    def test_four_and_four_with_the_kernels_names_may_be_two_networks(self):
        ports = [f"ens{rail}np0 10.1.{rail}.7" for rail in range(8)]
        self.build(ports[:4], ports[4:])
        message = self.assert_finds(["info settings-differ mlx5_4 mlx5_5 mlx5_6 mlx5_7"])
        self.assertIn("expected 9000, found 1500", message)

    def test_four_and_four_whose_addresses_alternate(self):
        ports = [f"ens{rail}np0 10.1.{rail}.7" for rail in range(8)]
        self.build(ports[::2], ports[1::2])
        self.assert_finds(["warning settings-differ mlx5_4 mlx5_5 mlx5_6 mlx5_7"])

    def test_bonds_are_named_alike_on_any_network(self):
        ports = [f"bond{number} 10.1.{number}.7" for number in range(8)]
        self.build(ports[:4], ports[4:])
        self.assert_finds(["info settings-differ mlx5_4 mlx5_5 mlx5_6 mlx5_7"])

    def test_two_rails_beside_two_other_networks(self):
        self.build(["ens0np0 10.1.0.7", "ens1np0 10.1.1.7"], ["ens2np0 10.1.2.7", "ens3np0 10.1.3.7"])
        self.set_mtu(2200, "ens3np0")
        self.assert_finds(["info settings-differ mlx5_2", "info settings-differ mlx5_3"])

    def test_four_rails_and_four_ports_far_from_them(self):
        self.build([f"ens{n}np0 10.1.{n}.7" for n in range(4)], [f"ens1{n}np0 172.16.{n}.7" for n in range(4)])
        self.assert_finds([])

    def test_only_the_ports_with_jumbo_frames_have_a_name(self):
        self.build([f"store{n} 10.1.{n}.7" for n in range(4)], [f"ens{n}np0 10.1.{n}.7" for n in range(4, 8)])
        self.assert_finds([])

    def test_two_and_two_may_be_two_networks(self):
        self.build(["ens0np0 10.1.0.7", "ens1np0 10.1.1.7"], ["ens2np0 10.1.2.7", "ens3np0 10.1.3.7"])
        self.assert_finds(["info settings-differ mlx5_2 mlx5_3"])

    def test_two_and_two_that_are_named_alike(self):
        self.build(["rail0 10.1.0.7", "rail1 10.1.1.7"], ["rail2 10.1.2.7", "rail3 10.1.3.7"])
        self.assert_finds(["warning settings-differ mlx5_2 mlx5_3"])

    def test_one_and_one(self):
        self.build(["ens0np0 10.1.0.7"], ["ens1np0 10.1.1.7"])
        self.assert_finds([])


class InfiniBandNode(Node):
    """Eight rails, and Ethernet that carries no RDMA, as in a DGX H100."""

    def setUp(self):
        super().setUp()
        for rail in range(8):
            self.tree.add(f"mlx5_{rail}")
        self.state = ("--state", self.folder() / "state")

    def add_without_gids(self, device, netdev, **options):
        self.add_other_model(device, netdev, None, **options)
        self.tree.set_addresses(device, [NO_GID, NO_GID])
        self.tree.remove(f"{device}/ports/1/gid_attrs")
        self.tree.remove(f"{device}/device/net")
        self.tree.write(f"{device}/device/net/{netdev}", {"dev_port": 0})

    def test_the_standby_of_a_bond_across_two_cards_has_no_gids(self):
        self.add_other_model("mlx5_8", "bond0", "10.0.0.7", rate=G200)
        self.add_without_gids("mlx5_9", "ens2", rate=G200)
        self.assert_finds(["warning gid-unroutable mlx5_9"])
        self.enslave("ens2", "bond0")
        self.assert_finds(["info gid-unroutable mlx5_9"])
        self.tree.write(NET, {"bond0/uevent": "DEVTYPE=vrf"})
        self.assert_finds(["warning gid-unroutable mlx5_9"])

    def test_nothing_about_a_management_port_drains(self):
        self.add_other_model("mlx5_8", "eno1", "10.0.0.7", mtu=1500, rate=G100)
        self.add_other_model("mlx5_9", "eno2", None, mtu=1500, rate=G25)
        self.assert_finds(["info gid-unroutable mlx5_9", "info port-slow mlx5_9"], *self.state)
        self.tree.set_addresses("mlx5_8", ["fe80::1", NO_GID, "::ffff:10.0.0.7"], netdev="eno1")
        self.tree.write("mlx5_8/device", {"current_link_width": 8})
        expected = ["info gid-index-moved mlx5_8", "info pcie-degraded mlx5_8"]
        self.assert_finds(expected, *self.state, "--exclude", "mlx5_9")

    def test_spare_virtual_functions_come_and_go_with_pods(self):
        self.add_other_model("mlx5_20", "vf0", "10.0.0.7")
        self.tree.path("mlx5_20/device/physfn").symlink_to("../0000:10:00.0")
        self.assert_finds([], *self.state)
        self.tree.set_addresses("mlx5_20", ["fe80::1", NO_GID, "::ffff:10.0.0.8"], netdev="vf0")
        self.tree.write(NET, {"vf0/carrier_down_count": 0})
        self.assert_finds(["info gid-index-moved mlx5_20"], *self.state)
        self.tree.write(NET, {"vf0/carrier_down_count": 4})
        self.assert_finds(["info gid-index-moved mlx5_20", "info port-flapping mlx5_20"], *self.state)

    def test_a_cloud_takes_its_ethernet_function_away_for_a_while(self):
        self.tree.write("/sys/class/dmi/id", {"sys_vendor": "Microsoft Corporation"})
        self.add_other_model("mlx5_an0", "enP1s1", "10.0.0.7", mtu=1500, rate=G100)
        self.assert_finds([], *self.state)
        self.tree.path("mlx5_an0").unlink()
        self.tree.path("/sys/bus/pci/devices/0000:18:00.0").unlink()
        self.assert_finds([], *self.state)

    def test_a_guests_pcie_link_counts_only_against_its_like(self):
        self.tree.write("/sys/class/dmi/id", {"sys_vendor": "QEMU"})
        self.tree.write("mlx5_3/device", {"current_link_width": 8})
        self.assert_finds(["warning pcie-degraded mlx5_3"])
        for rail in range(8):
            self.tree.write(f"mlx5_{rail}/device", {"current_link_speed": "2.5 GT/s PCIe", "current_link_width": 1})
        self.assert_finds([])

    def test_both_ends_of_a_pcie_link_count_one_error(self):
        for end in ("mlx5_3/device", "mlx5_3/device/.."):
            self.tree.write(end, {"aer_dev_fatal": "DLP 1\nTOTAL_ERR_FATAL 1"})
        self.assert_finds(["warning pcie-errors mlx5_3"])

    def test_a_management_port_does_not_make_up_for_all_rails(self):
        self.add_other_model("mlx5_8", "eno1", "10.0.0.7", mtu=1500, rate=G25)
        rails = [f"mlx5_{rail}" for rail in range(8)]
        for rail in rails:
            self.tree.write(f"{rail}/ports/1", DOWN)
        down = [f"info port-down {rail}" for rail in rails]
        self.assert_finds([" ".join(["error no-active-port", *rails]), *down])
        self.assert_finds(down[:2], "--exclude", "mlx5_[2-7]")  # a spare card

    def test_a_rail_that_never_came_up(self):
        self.tree.write("mlx5_3/ports/1", DOWN)
        self.assertIn("7 of the 8 cards", self.assert_finds(["warning port-lost mlx5_3"]))
        self.tree.add("mlx5_8", at="0003:00:01.0/0000:13:00.1")  # its cable is in the card's other port
        self.assert_finds(["info port-down mlx5_3"])

    def test_spare_cards_and_a_node_that_has_half_its_rails_cabled(self):
        for device in ("mlx5_8", "mlx5_9"):
            self.tree.add(device).write(f"{device}/ports/1", DOWN)
        self.assert_finds(["info port-down mlx5_8", "info port-down mlx5_9"])
        for rail in range(4):
            self.tree.write(f"mlx5_{rail}/ports/1", DOWN)
        self.assert_finds([f"info port-down mlx5_{rail}" for rail in range(4)], "--exclude", "mlx5_[89]")

    def test_a_setting_that_can_only_mean_the_slow_port(self):
        self.add_other_model("mlx5_8", "eno1", "10.0.0.7", mtu=1500, rate=G25)
        self.assert_finds([], "--expect", "gid=3")
        self.assert_finds(["error expectation-unmet mlx5_8"], "--expect", "gid=5")


class Efa(Node):
    def test_four_devices_with_no_link_layer_guid_or_board(self):
        self.tree.write("/sys/class/dmi/id", {"sys_vendor": "Amazon EC2"})
        for name in (f"rdmap{bus}s0" for bus in range(4)):
            self.tree.add(name, "Unknown").remove(f"{name}/ports/1/counters")
            self.tree.write(name, {"node_type": "7: unspecified", "fw_ver": "", "board_id": "", "hca_type": ""})
            self.tree.write(name, dict.fromkeys(("node_guid", "sys_image_guid"), "0000:0000:0000:0000"))
            self.tree.write(name, {"ports/1/rate": G100, "device/current_link_width": 0})
        for _ in range(2):
            self.assert_finds([], "--expect", "4x100", "--state", self.tree.path("/state"))
        self.assert_finds(["error expectation-unmet"], "--expect", "4x100", "--exclude", "rdmap0s0")
