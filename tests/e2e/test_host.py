"""`host` and `host --check` on made-up sysfs trees."""

import json
import re

import harness
from harness.sysfs import NO_GID, Sysroot

DOWN = {"state": "1: DOWN", "phys_state": "2: Polling", "rate": "10 Gb/sec (4X SDR)"}


class OnTree(harness.TestCase):
    """Starts with the InfiniBand devices mlx5_0 and mlx5_1, and the RoCE device mlx5_2."""

    def setUp(self):
        self.tree = Sysroot(self.folder()).add("mlx5_0").add("mlx5_1").add("mlx5_2", "Ethernet")

    def host(self, *arguments):
        return harness.ours("host", "--sysroot", self.tree, *arguments)

    def devices(self, *arguments):
        return {device["name"]: device for device in self.host("--json", *arguments).ok().json()["devices"]}

    def port(self, device, *arguments):
        return self.devices(*arguments)[device]["ports"][0]

    def row(self, device):
        return next(re.split("  +", line) for line in self.host().ok().stdout.splitlines() if line.startswith(device))

    def assert_finds(self, status, expected, *arguments, complete=True):
        """Each is "SEVERITY RULE DEVICE...". Gives the messages."""
        report = self.host("--check", "--json", *arguments).ok(status).json()
        found = [" ".join([f["severity"], f["rule"], *(p["name"] for p in f["ports"])]) for f in report["findings"]]
        self.assertEqual(found, expected)
        self.assertEqual((report["status"], report["complete"]), (["ok", "warning", "error"][status], complete))
        return " ".join(finding["message"] for finding in report["findings"])


class View(OnTree):
    def test_one_line_for_each_port(self):
        self.assertEqual(
            "|".join(self.row("mlx5_1")),
            "mlx5_1|1|InfiniBand|ACTIVE|400 Gb/s (4X NDR)|ib1p1|LID 11|0000:11:00.0|32 GT/s x16|1|28.39.1002",
        )
        self.assertEqual(self.row("mlx5_2")[2:7], ["Ethernet", "ACTIVE", "400 Gb/s", "eth2p1", "GID 3 192.0.2.3"])

    def test_a_down_port_shows_no_rate(self):
        self.tree.write("mlx5_0/ports/1", DOWN)
        self.tree.write("/sys/class/net/ib0p1", {"operstate": "down"})
        self.assertEqual(self.row("mlx5_0")[3:6], ["DOWN (Polling)", "-", "ib0p1 (down)"])

    def test_each_port_has_its_own_netdev_and_not_a_child(self):
        self.tree.add("mlx4_0", ports=2).write("mlx4_0/device/net/ib3p1.8001", {"dev_port": 0})
        self.assertEqual([port["netdev"] for port in self.devices()["mlx4_0"]["ports"]], ["ib3p1", "ib3p2"])

    def test_no_limit_on_devices(self):
        for number in range(3, 144):
            self.tree.add(f"mlx5_{number}")
        self.assertEqual(list(self.devices()), [f"mlx5_{number}" for number in range(144)])
        self.assert_finds(0, [], "--expect", "144x400")
        self.assertEqual(len(harness.ours("--sysroot", self.tree, "ibstat", "-p").ok().stdout.split()), 144)

    def test_a_bad_file_costs_only_its_value(self):
        expected = self.devices("--counters")
        self.tree.make_unreadable("mlx5_0/ports/1/counters/VL15_dropped")
        self.tree.make_unreadable("mlx5_0/fw_ver")
        self.tree.write("mlx5_0/ports/1", {"lid": "12 monkeys", "counters/link_downed": "N/A (no PMA)"})
        self.tree.write("mlx5_0/device", {"numa_node": -1})
        expected["mlx5_0"].update(firmware=None, numa_node=None)
        expected["mlx5_0"]["ports"][0]["lid"] = None
        expected["mlx5_0"]["ports"][0]["counters"].update(vl15_dropped=None, link_downed=None)
        self.assertEqual(self.devices("--counters"), expected)
        self.assertEqual(len(self.host("--json", "--counters").json()["gaps"]), 3)
        self.assertEqual([self.row("mlx5_0")[at] for at in (6, 9, 10)], ["?", "-", "?"])
        self.assertIn("mlx5_0/ports/1/lid: '12 monkeys' is not a number", self.host().stderr)

    def test_data_is_in_bytes_at_any_width(self):
        self.tree.write("mlx5_0/ports/1", {"rate": "200 Gb/sec (2X NDR)", "counters/symbol_error": 65535})
        port = self.port("mlx5_0", "--counters")
        self.assertEqual((port["width"], port["counters"]["xmit_bytes"]), (2, 4000))
        self.assertEqual((port["hw_counters"], port["saturated"]), ({"np_cnp_sent": 7}, ["symbol_errors"]))
        self.assertRegex(self.host("--counters").stdout, r"mlx5_0 +1 +symbol_errors +65535 \(saturated\)")

    def test_traffic_comes_from_the_driver_only_where_the_port_has_none(self):
        self.tree.write("mlx5_0/ports/1/hw_counters", {"sent_bytes": 5, "rcvd_bytes": 6})
        self.assertEqual(
            self.port("mlx5_0", "--counters")["hw_counters"], {"np_cnp_sent": 7, "sent_bytes": 5, "rcv_bytes": 6}
        )

    def test_excluded_devices_and_unasked_counters_are_not_read(self):
        self.tree.make_unreadable("mlx5_1/fw_ver")
        self.tree.make_unreadable("mlx5_0/ports/1/counters/port_xmit_data")
        report = self.host("--json", "--exclude", "irdma*, mlx5_[12]").ok().json()
        self.assertEqual(([device["name"] for device in report["devices"]], report["gaps"]), (["mlx5_0"], []))

    def test_gid_to_use(self):
        for addresses, index in (
            (["fe80::1", "2001:db8::1", "::ffff:192.0.2.1"], 5),
            (["fe80::1", NO_GID, "2001:db8:1::"], 5),
            (["fe80::1", "::ffff:169.254.0.1", NO_GID], None),
        ):
            self.tree.set_addresses("mlx5_2", addresses)
            self.assertEqual(self.port("mlx5_2")["gid_index"], index, addresses)

    def test_gid_listing(self):
        lines = self.host("--gids").ok().stdout.splitlines()
        self.assertEqual(len(lines), 1 + 2 + 4)
        self.assertRegex(lines[-1], r"^mlx5_2 +1 +3 +(0000:){5}ffff:c000:0203 +192.0.2.3 +RoCE v2 +eth2p1 +yes$")

    def test_container_says_why_a_device_is_unusable(self):
        self.tree.remove("/dev/infiniband/uverbs1")
        self.tree.remove("/sys/class/infiniband_verbs/uverbs2")
        self.assertEqual([device["usable"] for device in self.devices().values()], [True, False, False])
        self.assertIn("mlx5_1 cannot be used here: /dev/infiniband/uverbs1 is missing", self.host().stdout)
        self.assertIn("mlx5_2 cannot be used here: the kernel offers programs no verbs", self.host().stdout)

    def test_text_stays_text(self):
        self.tree.write("mlx5_0", {"fw_ver": '\x1b[2J"\udcff'})
        self.assertEqual(self.row("mlx5_0")[-1], r'\x1b[2J"\xff')
        self.assertEqual(self.devices()["mlx5_0"]["firmware"], '\x1b[2J"\ufffd')
        self.assertNotIn("\x1b", self.host("--check").stdout)

    def test_nothing_to_look_at(self):
        self.assert_fails(harness.ours("host", "--sysroot", self.folder()), "/sys: No such file", status=3)
        self.assert_fails(self.host("--check", "--exclude", "*"), "--exclude leaves no device", status=3)
        self.tree.remove("/sys/class/infiniband")
        self.assertEqual(self.devices(), {})
        self.assert_fails(self.host("--check"), "no RDMA device", status=3)
        self.assertIn("expected 8, found 0", self.assert_finds(2, ["error expectation-unmet"], "--expect", 8))

    def test_demo(self):
        def sent():
            report = harness.ours("--demo", "host", "--json", "--counters").ok().json()
            return [device["ports"][0]["counters"]["xmit_bytes"] for device in report["devices"]]

        self.assertEqual([after > before for before, after in zip(sent(), sent())], [True, True])
        self.assertEqual(harness.ours("--demo", "host", "--check").ok().stdout, "No faults found.\n")


class Check(OnTree):
    def test_healthy_though_the_port_has_no_subnet_manager_device(self):
        self.tree.write("mlx5_0/ports/1", {"cap_mask": "0xa751ec48"})
        self.assert_finds(0, [])
        summary = self.host("--check", "--json").json()["summary"]
        self.assertEqual((summary["adapters"], summary["ports_read"], summary["ports_unread"]), (3, 3, 0))

    def test_linked_port_that_is_not_active(self):
        self.tree.write("mlx5_1/ports/1", {"state": "2: INIT"})
        self.assertIn("expected ACTIVE, found INIT", self.assert_finds(2, ["error port-not-active mlx5_1"]))
        self.assert_finds(0, [], "--ignore", "port-slow, port-not-active")
        self.assert_fails(self.host("--check", "--ignore", "port-sloe"), "'port-sloe' is not a rule", status=3)

    def test_port_without_a_cable_is_no_fault_unless_all_are(self):
        self.tree.write("mlx5_1/ports/1", DOWN)
        self.tree.make_unreadable("mlx5_1/ports/1/rate")
        self.assert_finds(0, ["info port-down mlx5_1"])
        self.assert_finds(2, ["error no-active-port mlx5_1", "info port-down mlx5_1"], "--exclude", "mlx5_[02]")

    def test_slow_port_is_held_only_against_its_like(self):
        self.tree.add("mlx5_bond_0", "Ethernet").add("storage0").write("storage0", {"board_id": "MT_0000000223"})
        for device in ("mlx5_1", "mlx5_2", "storage0"):
            self.tree.write(f"{device}/ports/1", {"rate": "200 Gb/sec (2X NDR)"})
        message = self.assert_finds(1, ["warning port-slow mlx5_1"])
        self.assertIn("expected 400 Gb/s (4X NDR), found 200 Gb/s (2X NDR)", message)

    def test_pcie_below_its_capability(self):
        self.tree.write("mlx5_0/device", {"current_link_width": 8})
        self.tree.write("mlx5_1/device", {"current_link_speed": "2.5 GT/s PCIe"})
        message = self.assert_finds(1, ["warning pcie-degraded mlx5_0", "warning pcie-degraded mlx5_1"])
        self.assertIn("expected 32 GT/s x16, found 32 GT/s x8", message)
        self.assertIn("expected 32 GT/s x16, found 2.5 GT/s x16", message)

    def test_slow_slot_matters_only_if_the_port_is_faster(self):
        self.tree.write("mlx5_2/device", {"current_link_speed": "16 GT/s", "../max_link_speed": "16 GT/s"})
        self.assert_finds(1, ["warning pcie-degraded mlx5_2"])
        self.tree.write("mlx5_2/ports/1", {"rate": "200 Gb/sec (4X HDR)"})
        self.assert_finds(0, ["info pcie-degraded mlx5_2"])

    def test_no_pcie_link_to_judge(self):
        self.tree.remove("mlx5_0/device/current_link_width")
        self.tree.write("mlx5_1/device", {"current_link_speed": "Unknown", "current_link_width": 0})
        self.tree.write("mlx5_2/device", {"current_link_width": 1})
        self.tree.path("mlx5_2/device/physfn").symlink_to("..")
        self.assert_finds(0, [])

    def test_idle_virtual_functions_drain_a_guest_but_not_their_host(self):
        self.tree.write("mlx5_1/ports/1", {"state": "1: DOWN"})
        self.tree.set_addresses("mlx5_2", [NO_GID, NO_GID])
        for device in ("mlx5_1", "mlx5_2"):
            self.tree.path(f"{device}/device/physfn").symlink_to("..")
        self.assert_finds(0, ["info gid-unroutable mlx5_2", "info port-not-active mlx5_1"])
        self.tree.remove("/dev/infiniband/uverbs0")
        self.assert_finds(
            2, ["error port-not-active mlx5_1", "warning gid-unroutable mlx5_2", "info device-unusable mlx5_0"]
        )

    def test_mixed_firmware(self):
        self.tree.write("mlx5_0", {"fw_ver": "28.41.1000"})
        self.tree.add("other0").write("other0", {"board_id": "MT_0000000884", "fw_ver": "32.38.3056"})
        self.assertIn("expected 28.39.1002, found 28.41.1000", self.assert_finds(1, ["warning firmware-mixed mlx5_0"]))
        self.assert_finds(1, ["warning firmware-mixed mlx5_1"], "--exclude", "mlx5_2")

    def test_roce_needs_a_routable_gid_and_iwarp_does_not(self):
        self.tree.set_addresses("mlx5_2", ["fe80::1", NO_GID])
        self.assertIn("only link-local", self.assert_finds(1, ["warning gid-unroutable mlx5_2"]))
        self.tree.write("mlx5_2", {"node_type": "4: RNIC"})
        self.assert_finds(0, [])

    def test_unreadable_gids_pcie_and_counters_are_info(self):
        for name in ("mlx5_0/device/current_link_width", "mlx5_1/ports/1/counters/link_downed"):
            self.tree.make_unreadable(name)
        self.tree.make_unreadable("mlx5_2/ports/1/gid_attrs/types/3")
        self.assert_finds(0, [f"info value-unread mlx5_{number}" for number in range(3)])

    def test_unreadable_state_or_rate_is_never_healthy(self):
        self.tree.remove("mlx5_0/ports/1/state")
        self.tree.write("mlx5_1/ports/1", {"rate": "fast"})
        self.assert_finds(1, ["warning port-unread mlx5_0", "warning port-unread mlx5_1"], complete=False)
        self.assert_finds(1, [], "--ignore", "port-unread", complete=False)

    def test_container_with_one_device_or_none(self):
        self.tree.set_addresses("mlx5_2", [NO_GID, NO_GID])
        for number in (1, 2):
            self.tree.remove(f"/dev/infiniband/uverbs{number}")
        self.assert_finds(0, ["info device-unusable mlx5_1", "info device-unusable mlx5_2"])
        self.tree.remove("/dev/infiniband")
        self.assert_finds(1, [f"warning device-unusable mlx5_{number}" for number in range(3)])

    def test_every_expected_port_must_match(self):
        for device in ("mlx5_0", "mlx5_1"):
            self.tree.write(f"{device}/ports/1", {"rate": "200 Gb/sec (4X HDR)"})
        for met in ("3", "3x200", "1x400", "2x200,link-layer=IB", "rate=400, device=*_2", "ports=1,link-layer=roce"):
            self.assert_finds(0, [], "--expect", met)
        for unmet in ("3x400", "rate=400"):
            message = self.assert_finds(2, ["error expectation-unmet mlx5_0 mlx5_1"], "--expect", unmet)
            self.assertIn("at 400 Gb/s: expected 3, found 1; mlx5_0 port 1 is 200 Gb/s (4X HDR)", message)
        self.assert_finds(2, ["error expectation-unmet"], "--expect", "3", "--expect", "3,link-layer=ib")

    def test_planes_are_not_ports(self):
        self.tree.add_planes("smi0", "mlx5_0").add_planes("smi1", "mlx5_1")
        self.assertEqual([device["planes"] for device in self.devices().values()], [False] * 3 + [True] * 2)
        self.assertNotIn("cannot be used", self.host().stdout)
        self.assert_finds(0, [], "--expect", "rate=400")
        self.assertIn("found 3", self.assert_finds(2, ["error expectation-unmet"], "--expect", 4))
        self.assert_finds(2, ["error expectation-unmet"], "--expect", 3, "--exclude", "mlx5_0")
        self.tree.write("mlx5_0/device", {"current_link_width": 8})
        self.tree.write("smi1/ports/2", {"rate": "50 Gb/sec (1X HDR)"})
        self.assert_finds(1, ["warning pcie-degraded mlx5_0", "warning port-slow smi1"])

    def test_a_virtual_function_does_not_make_up_for_a_lost_cable(self):
        self.tree.add("vf0").path("vf0/device/physfn").symlink_to("../0000:10:00.0")
        self.tree.write("mlx5_1/ports/1", DOWN)
        self.assert_finds(2, ["error expectation-unmet mlx5_1", "info port-down mlx5_1"], "--expect", 3)
        self.assert_finds(0, ["info port-down mlx5_1"], "--expect", "1,device=vf*")
        self.assert_finds(0, [], "--expect", 1, "--exclude", "mlx5_*")

    def test_a_rate_may_have_its_unit(self):
        for text in ("3x400G", "3 x 400 Gb/s", "rate=400gbps"):
            self.assert_finds(0, [], "--expect", text)
        self.assert_finds(2, ["error expectation-unmet mlx5_0 mlx5_1 mlx5_2"], "--expect", "3x800G")
        self.assert_fails(self.host("--expect", "3x50GB/s"), "the rate in Gb/s", status=3)

    def test_bad_expectations(self):
        for text in ("", "0", "8x", "x400", "8x400x2", "eight", "speed=400", "8,4", "link-layer=opa", "rate=nan"):
            self.assert_fails(self.host("--expect", text), "--expect", status=3)


class WithState(OnTree):
    def setUp(self):
        super().setUp()
        self.state = self.folder() / "state.json"

    def wait(self, seconds):
        def earlier(record):
            return {key: value - seconds if key.endswith("_at") else value for key, value in record.items()}

        self.state.write_text(json.dumps(json.loads(self.state.read_text(), object_hook=earlier)))


class Changes(WithState):
    def after_downs(self, count, status):
        self.tree.write("mlx5_0/ports/1/counters", {"link_downed": count})
        expected = ["warning port-flapping mlx5_0"] * status
        self.assert_finds(status, expected, "--state", self.state, "--ignore", "port-went-down")

    def test_old_flaps_drain_nothing(self):
        self.after_downs(9, 0)
        self.after_downs(9, 0)
        self.assertIn("went down 9 times", self.assert_finds(0, ["info port-went-down mlx5_0"]))
        self.after_downs(0, 0)

    def test_a_flap_clears_after_a_quiet_window_and_never_while_it_goes_on(self):
        self.after_downs(0, 0)
        self.after_downs(1, 0)
        for count in (2, 3, 4, 4):
            self.wait(3000)
            self.after_downs(count, 1)
        self.wait(700)
        self.after_downs(4, 0)
        self.after_downs(5, 0)

    def test_gid_index_that_moves(self):
        self.assert_finds(0, [], "--state", self.state)
        self.tree.set_addresses("mlx5_2", ["fe80::1", NO_GID, "::ffff:192.0.2.3"])
        for _ in range(2):
            message = self.assert_finds(1, ["warning gid-index-moved mlx5_2"], "--state", self.state)
            self.assertIn("expected 3, found 5", message)
        self.wait(100)
        self.assert_finds(0, [], "--state", self.state, "--quiet-window", 60)

    def test_state_of_the_first_release_opens(self):
        self.state.write_text('{"schema": 1, "host_check_ports": {"mlx5_0/1": {"link_downed": 1, "recent_downs": 0}}}')
        self.after_downs(3, 1)

    def test_another_file_is_not_overwritten(self):
        for text in ("precious", '{"schema": 1}', '{"host_check_ports": {'):
            self.state.write_text(text)
            self.assert_fails(self.host("--state", self.state), "no state file", status=3)
            self.assertEqual(self.state.read_text(), text)
