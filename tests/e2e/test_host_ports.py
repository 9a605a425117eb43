"""Which of a host's ports count, and which have failed. Each false alarm of another checker raises nothing here."""

import json

import harness
from harness.sysfs import NO_GID, Sysroot
from test_host import DOWN, OnTree, WithState

HDR100 = {"rate": "100 Gb/sec (2X HDR)"}
VPD = b"\x82\x06\x00bridge\x90\x0e\x00VA\x0bSMDL=SW_MNG\x78"


class WithoutACable(OnTree):
    def add_nvlink(self, board):
        for function in range(4):
            name = f"nvl{function}"
            self.tree.add(name, at=f"0000:50:01.0/0000:51:00.{function}").write(name, {"board_id": board})
            self.tree.write(f"{name}/ports/1", HDR100)
            self.tree.write(f"{name}/device", {"current_link_width": 2})
            self.tree.make_unreadable(f"{name}/ports/1/counters/link_downed")

    def assert_nvlink_does_not_count(self):
        self.assert_finds(0, [], "--expect", "rate=400")
        self.assertIn("expected 4, found 3", self.assert_finds(2, ["error expectation-unmet"], "--expect", 4))
        self.assertEqual(self.row("nvl0")[2], "NVLink")
        self.assertEqual(self.host("--json", "--counters").json()["gaps"], [])
        self.assert_finds(2, ["error no-active-port"], "--exclude", "mlx5_*")

    def test_nvlink_by_its_board(self):
        self.add_nvlink("MT_0000001121")
        self.assert_nvlink_does_not_count()

    def test_nvlink_by_its_vpd(self):
        self.add_nvlink("NVD0000009999")
        for function in range(4):
            self.tree.path(f"nvl{function}/device/vpd").write_bytes(VPD)
        self.assert_nvlink_does_not_count()

    def test_representors_as_ports_of_one_device(self):
        self.tree.add("switchdev0", "Ethernet", ports=4)
        for port in range(1, 5):
            self.tree.remove(f"switchdev0/ports/{port}/gid_attrs")
            self.tree.make_unreadable(f"switchdev0/ports/{port}/gids")  # which leaves an empty folder
        self.tree.write("switchdev0/ports/4", {"state": "1: DOWN"})
        self.assert_finds(0, [])
        self.assertEqual([p["representor"] for p in self.devices()["switchdev0"]["ports"]], [False, True, True, True])
        self.assert_finds(2, ["error expectation-unmet"], "--expect", 5)

    def test_a_representor_as_a_device(self):
        self.tree.add("rep0", "Ethernet").set_addresses("rep0", ["fe80::9", NO_GID], netdev="pf0vf0")
        self.assert_finds(1, ["warning gid-unroutable rep0"])
        self.tree.write("/sys/class/net/pf0vf0", {"phys_port_name": "pf0vf0"})
        self.assert_finds(0, [])

    def test_four_planes_of_roce(self):
        self.tree.add("planes0", "Ethernet", ports=12)
        down = [port for port in range(1, 13) if port % 3]
        for port in down:
            self.tree.write(f"planes0/ports/{port}", DOWN)
        self.assert_finds(0, ["info port-down planes0"] * len(down), "--expect", "4,device=planes0")


class SocketDirect(OnTree):
    def setUp(self):
        self.tree = Sysroot(self.folder()).add("mlx5_0", "Ethernet").add("mlx5_1", "Ethernet")
        self.tree.set_addresses("mlx5_1", [NO_GID, NO_GID])
        self.tree.remove("mlx5_1/ports/1/gid_attrs")
        for half in ("mlx5_0", "mlx5_1"):
            self.tree.write(half, {"sys_image_guid": "a088:c203:0000:0001", "device/current_link_width": 8})

    def test_two_halves_are_one_healthy_port(self):
        self.assert_finds(0, [], "--expect", "1x400")
        self.assert_finds(2, ["error expectation-unmet"], "--expect", 2)
        self.assertEqual([device["shares_port_with"] for device in self.devices().values()], [None, "mlx5_0"])

    def test_a_half_that_trained_badly(self):
        self.tree.write("mlx5_1/device", {"current_link_width": 4})
        self.assert_finds(1, ["warning pcie-degraded mlx5_1"])

    def test_a_guest_has_each_port_of_a_card_in_a_slot_of_its_own(self):
        self.tree.write("/sys/class/dmi/id", {"sys_vendor": "QEMU"})
        self.assert_finds(0, [], "--expect", 2, "--skip", "pcie-degraded,gid-unroutable")


class Overlays(OnTree):
    def test_the_gid_of_an_overlay_comes_last_and_that_of_a_vlan_does_not(self):
        self.tree.set_addresses("mlx5_2", ["fe80::1", "::ffff:192.0.2.3", "::ffff:192.0.2.3"], netdev="eth2p1")
        for netdev, index in ("flannel.1", 5), ("eth2p1.100", 3), ("storage", 3):
            self.tree.write("/sys/class/net/storage", {"uevent": "DEVTYPE=vlan"})
            self.tree.write("mlx5_2/ports/1/gid_attrs/ndevs", {2: netdev, 3: netdev})
            self.assertEqual(self.port("mlx5_2")["gid_index"], index, netdev)
        self.tree.write("mlx5_2/ports/1/gid_attrs/ndevs", {index: "pod0" for index in range(2, 6)})
        self.assertEqual(self.port("mlx5_2")["gid_index"], 3)


class Fallen(WithState):
    def test_a_port_that_has_carried_traffic(self):
        self.tree.write("mlx5_1/ports/1", {**DOWN, "counters/link_downed": 1, "counters/port_rcv_data": 9000})
        self.tree.write("mlx5_2/ports/1", {**DOWN, "phys_state": "3: Disabled", "counters/port_rcv_data": 9000})
        self.assert_finds(1, ["warning port-lost mlx5_1", "warning port-lost mlx5_2"])
        expected = ["error expectation-unmet mlx5_1 mlx5_2", "info port-down mlx5_1", "info port-down mlx5_2"]
        self.assert_finds(2, expected, "--expect", 3)

    def test_an_unused_second_port_that_bounced_at_boot(self):
        self.tree.add("mlx5_3", "Ethernet", at="0002:00:01.0/0000:12:00.1")
        self.tree.write("mlx5_3/ports/1", {**DOWN, "counters/link_downed": 2, "counters/port_rcv_data": 0})
        for _ in range(2):
            self.assert_finds(0, ["info port-down mlx5_3"], "--state", self.state)

    def test_a_port_that_was_active_in_this_boot(self):
        self.tree.write("/proc/sys/kernel/random", {"boot_id": "0a0a0a0a-1111"})
        self.assert_finds(0, [], "--state", self.state)
        self.tree.write("mlx5_1/ports/1", DOWN)
        self.assert_finds(1, ["warning port-lost mlx5_1"], "--state", self.state)
        self.tree.write("/proc/sys/kernel/random", {"boot_id": "0b0b0b0b-2222"})
        self.assert_finds(0, ["info port-down mlx5_1"], "--state", self.state)

    def test_flaps_of_the_management_port(self):
        self.tree.add("mgmt0", "Ethernet").write("mgmt0", {"board_id": "MT_1", "ports/1/rate": "25 Gb/sec (1X EDR)"})
        self.assert_finds(0, [], "--state", self.state)
        self.tree.write("mgmt0/ports/1/counters", {"link_downed": 5})
        self.assert_finds(0, ["info port-flapping mgmt0", "info port-went-down mgmt0"], "--state", self.state)


class RisingErrors(WithState):
    def after(self, status, **counters):
        self.tree.write("mlx5_0/ports/1/counters", counters)
        return self.assert_finds(status, ["warning port-errors mlx5_0"] * status, "--state", self.state)

    def test_a_burst_drains_for_the_quiet_window(self):
        self.after(0, symbol_error=60000, port_rcv_errors=5)
        self.wait(3000)
        self.after(0)
        self.assertIn("500 symbol errors, 400 damaged packets", self.after(1, symbol_error=60500, port_rcv_errors=405))
        self.wait(3000)
        self.after(1)
        self.wait(700)
        self.after(0)
        self.after(0, symbol_error=0)

    def test_a_trickle_never_adds_up(self):
        for step in range(8):
            self.after(0, symbol_error=50 * step)
            self.wait(1800)

    def test_one_integrity_error_is_enough(self):
        self.after(0, local_link_integrity_errors=1)
        self.after(1, local_link_integrity_errors=2)

    def test_a_stuck_counter_is_said(self):
        self.after(0, symbol_error=65535)
        self.assertIn("port-errors (an error counter is stuck", self.host("--state", self.state).stdout)

    def test_the_errors_of_applications_and_peers(self):
        names = ("rnr_nak_retry_err", "out_of_buffer", "req_cqe_error", "local_ack_timeout_err", "packet_seq_err")
        for count in (0, 100000):
            for device in ("mlx5_0", "mlx5_2"):
                self.tree.write(f"{device}/ports/1/hw_counters", dict.fromkeys(names, count))
            self.after(0, port_xmit_discards=count // 10, port_rcv_remote_physical_errors=count // 10)

    def test_a_name_that_passes_to_another_card(self):
        self.tree.write("mlx5_1/ports/1/counters", {"symbol_error": 9000})
        self.after(0, symbol_error=0)
        for old, new in ("mlx5_0", "spare"), ("mlx5_1", "mlx5_0"), ("spare", "mlx5_1"):
            self.tree.path(old).rename(self.tree.path(new))
        self.after(0)

    def test_a_whole_state_of_the_first_release(self):
        now = int(self.tree.path("mlx5_0/fw_ver").stat().st_mtime)
        flapping = {"link_downed": 0, "recent_downs": 4, "last_down_at": now}
        moved = {"link_downed": 0, "recent_downs": 0, "gid_index": 3, "settled_gid_index": 5, "gid_moved_at": now}
        ports = {"mlx5_0/1": flapping, "mlx5_2/1": moved, "away0/1": {"link_downed": 7}}
        self.state.write_text(json.dumps({"schema": 1, "host_check_ports": ports}, indent=2))
        self.assert_finds(1, ["warning gid-index-moved mlx5_2", "warning port-flapping mlx5_0"], "--state", self.state)
        kept = json.loads(self.state.read_text())["host_check_ports"]
        self.assertEqual({name: {key: kept[name][key] for key in ports[name]} for name in ports}, ports)


class Counters(OnTree):
    def test_data_counters_of_32_bits_stick(self):
        self.tree.write("mlx5_0/ports/1/counters", {"port_xmit_data": 2**32 - 1, "port_rcv_data": 2**32})
        self.assertEqual(self.port("mlx5_0", "--counters")["saturated"], ["xmit_bytes"])

    def test_the_check_reads_only_those_that_it_judges(self):
        def read(*arguments):
            return {gap["path"].split("/")[-1] for gap in self.host("--json", "--check", *arguments).json()["gaps"]}

        errors = {"symbol_error", "port_rcv_errors", "link_error_recovery"}
        for device in ("mlx5_0", "mlx5_2"):
            counters = {*errors, "link_downed", "port_rcv_data", "port_xmit_data", "port_xmit_wait", "VL15_dropped"}
            self.tree.write(f"{device}/ports/1/counters", dict.fromkeys(counters, "garbage"))
            self.tree.write(f"{device}/ports/1/hw_counters", {"np_cnp_sent": "garbage", "out_of_buffer": "garbage"})
        self.assertEqual(read(), {"link_downed"})
        self.assertEqual(read("--state", self.folder() / "state"), {"link_downed", *errors})


class LocalPort(harness.TestCase):
    def host(self, ports, nvlink):
        host = self.use(harness.ImageHost("healthy", ports))
        host.ours("ibstat", "-l").ok()  # the first program lays out the files
        for device in nvlink:
            (host.cwd / "sys/class/infiniband" / device / "board_id").write_text("MT_0000001121\n")
        return host

    def test_nvlink_is_used_only_when_it_is_named(self):
        host = self.host("mlx5_0:active mlx5_1:active", ["mlx5_0"])
        for options, device in ([], "mlx5_1"), (["-C", "mlx5_0"], "mlx5_0"):
            self.assertEqual({sent.device for sent in host.ours("smpquery", *options, "NI", 1).ok().sent}, {device})

    def test_nvlink_does_not_stand_in(self):
        self.assert_fails(self.host("mlx5_0:active mlx5_1:down", ["mlx5_0"]).ours("nodes"), "mlx5_1", status=3)
        self.assert_fails(self.host("mlx5_0:active mlx5_1:roce", ["mlx5_0"]).ours("nodes"), "NVLink", status=3)

    def test_results_name_the_port_that_they_were_seen_from(self):
        host = self.host("mlx5_0:active mlx5_1:active", ["mlx5_0"])
        self.assertIn("Seen from the local port mlx5_1/1.", host.ours("check", "--window", 0).stdout)
        for command in (["check", "--window", 0], ["nodes"], ["links"], ["topology", "--format", "dot"]):
            self.assertEqual(host.ours(*command, "--json").json()["local_port"], "mlx5_1/1")
        self.assertNotIn("local_port", harness.ours("--demo", "check", "--json").json())
