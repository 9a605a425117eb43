"""RoCE settings, counters and rules on made-up trees. What needs netlink is in test_roce_guest.py."""

import re

import harness
from harness.sysfs import NO_GID, Sysroot

BOND_RATES = {2: "400 Gb/sec (4X NDR)", 1: "200 Gb/sec (4X HDR)"}


class OnTree(harness.TestCase):
    def setUp(self):
        self.tree = Sysroot(self.folder())

    def add(self, device, netdev, address, mtu=9000, rate="400 Gb/sec (4X NDR)"):
        self.tree.add(device, "Ethernet").write(f"{device}/ports/1", {"rate": rate})
        self.tree.set_addresses(device, ["fe80::1", f"::ffff:{address}" if address else NO_GID], netdev=netdev)
        self.tree.write(f"/sys/class/net/{netdev}", {"operstate": "up", "mtu": mtu})

    def add_rails(self, count=4, **options):
        for rail in range(count):
            self.add(f"mlx5_{rail}", f"rail{rail}", f"10.1.{rail}.7", **options)

    def add_bond(self, number, members, **options):
        """The members are names and whether each is up."""
        self.add(f"mlx5_bond_{number}", f"bond{number}", f"10.1.{100 + number}.7", **options)
        self.tree.write(f"/sys/class/net/bond{number}/bonding", {"mode": "802.3ad 4", "slaves": " ".join(members)})
        for name, is_up in members.items():
            state = "up" if is_up else "down"
            self.tree.write(f"/sys/class/net/{name}", {"operstate": state, "bonding_slave/mii_status": state})

    def host(self, *arguments):
        return harness.ours("host", "--sysroot", self.tree, *arguments)

    def port(self, device, *arguments):
        devices = self.host("--json", *arguments).ok().json()["devices"]
        return next(found["ports"][0] for found in devices if found["name"] == device)

    def assert_finds(self, expected, *arguments):
        """Each is "SEVERITY RULE DEVICE". Gives the messages."""
        status = max((["info", "warning", "error"].index(line.split()[0]) for line in expected), default=0)
        findings = self.host("--check", "--json", *arguments).ok(status).json()["findings"]
        found = [" ".join([f["severity"], f["rule"], *(port["name"] for port in f["ports"])]) for f in findings]
        self.assertEqual(found, expected)
        return " ".join(finding["message"] for finding in findings)


class Settings(OnTree):
    def test_those_of_mlnx_ofed(self):
        self.add_rails(1)
        self.tree.write("mlx5_0/tc/1", {"traffic_class": "Global tclass=106\ndst_ip=10.0.0.1,tclass=8"})
        self.tree.write("/sys/kernel/config/rdma_cm/mlx5_0/ports/1", {"default_roce_tos": 96})
        self.tree.write("/sys/class/net/rail0", {"qos/trust": "dscp"})
        for end, priorities in (("np", (3, 4, 5)), ("rp", (0, 3, 5))):
            self.tree.write(f"/sys/class/net/rail0/ecn/roce_{end}/enable", {n: int(n in priorities) for n in range(8)})
        port = self.port("mlx5_0")
        self.assertEqual([port[key] for key in ("tos", "trust", "ecn_priorities")], [106, "dscp", "3,5"])
        self.assertRegex(self.host().ok().stdout, r"\nmlx5_0 +1 +rail0 +9000 +4096 +106 +- +- +- +3,5 +- +dscp +-\n")
        self.tree.write("mlx5_0/tc/1", {"traffic_class": ""})
        self.assertEqual(self.port("mlx5_0")["tos"], 96)
        self.tree.remove("/sys/kernel/config")
        self.assertIsNone(self.port("mlx5_0")["tos"])

    def test_broadcoms_ecn_is_unknown_and_no_gap_where_debugfs_is_closed(self):
        self.add_rails(1)
        self.tree.write("mlx5_0/device", {"uevent": "DRIVER=bnxt_en\nPCI_SLOT_NAME=0000:10:00.0"})
        folder = "/sys/kernel/debug/bnxt_re/0000:10:00.0/cc_config"
        for is_on, expected in ((0, "none"), (1, "0,1,2,3,4,5,6,7")):
            self.tree.write(folder, {"enable_cc": is_on})
            self.assertEqual(self.port("mlx5_0")["ecn_priorities"], expected)
        self.tree.make_unreadable(f"{folder}/enable_cc")
        self.assertEqual((self.port("mlx5_0")["ecn_priorities"], self.host().ok().stderr), (None, ""))

    def test_a_saved_tree_is_not_this_machine(self):
        """Every machine has lo, with the address 127.0.0.1."""
        self.add("mlx5_0", "lo", "127.0.0.1")
        self.add("mlx5_1", "lo", "127.0.0.1")
        trace = self.folder() / "trace"
        program = (harness.OPTIMISED_PROGRAM, "--sysroot", self.tree)
        for command in (["host", "--counters"], ["host", "--state", self.folder() / "state"], ["metrics", "--host"]):
            harness.run(harness.need("strace"), "-o", trace, "-e", "trace=socket,openat", *program, *command).ok()
            self.assertIn(f"{self.tree}/sys/class/net/lo/", trace.read_text())
            self.assertNotIn("socket(", trace.read_text())
        self.assertRegex(self.host("--check").stdout, r"pfc-misses-traffic[^\n]*a saved tree has no DCB")

    def test_demo(self):
        port = harness.ours("--demo", "host", "--json").ok().json()["devices"][1]["ports"][0]
        settings = [port[key] for key in ("rdma_mtu", "tos", "pfc_priorities", "trust", "pause", "fec")]
        self.assertEqual(settings, [4096, 106, "3", "dscp", "off", "rs"])


class Faults(OnTree):
    def test_one_port_unlike_its_like_is_one_finding(self):
        self.add_rails()
        for rail in range(3):
            self.tree.write(f"mlx5_{rail}/tc/1", {"traffic_class": "Global tclass=106"})
            self.tree.write(f"/sys/class/net/rail{rail}", {"qos/trust": "dscp"})
        self.tree.write("/sys/class/net/rail3", {"mtu": 1500, "qos/trust": "pcp"})
        message = self.assert_finds(["warning settings-differ mlx5_3"])
        self.assertRegex(message, "MTU: expected 9000, found 1500.*class.*found none.*Trust: expected dscp, found pcp")

    def test_another_mtu_that_gives_the_same_packets_is_info(self):
        self.add_rails()
        self.tree.write("/sys/class/net/rail0", {"mtu": 4200})
        self.assert_finds(["info settings-differ mlx5_0"])

    def test_mtu_that_is_just_too_small(self):
        self.add_rails(1, mtu=4191)
        self.assertIn("leaves RDMA 2048 bytes; 4096 need 4192", self.assert_finds(["info mtu-too-small mlx5_0"]))
        self.tree.write("/sys/class/net/rail0", {"mtu": 4192})
        self.assert_finds([])

    def test_bond_member_down_is_not_also_a_slow_port(self):
        self.add_bond(0, {"a0": True, "a1": True}, rate=BOND_RATES[2])
        self.add_bond(1, {"b0": True, "b1": False}, rate=BOND_RATES[1])
        self.assertIn("b1, one of the 2 members of bond1", self.assert_finds(["warning bond-member-down mlx5_bond_1"]))
        port = self.port("mlx5_bond_1")
        self.assertEqual(port["bond_mode"], "802.3ad")
        self.assertEqual(port["bond_members"], [{"name": "b0", "up": True}, {"name": "b1", "up": False}])
        self.assertIn("b1 (down) in bond1 (802.3ad)", self.host().stdout)
        self.tree.write("/sys/class/net/b1", {"bonding_slave/mii_status": "up"})  # a bond with no miimon
        self.assert_finds(["warning bond-member-down mlx5_bond_1"])

    def test_members_that_differ(self):
        self.add_bond(0, {"a0": True, "a1": True})
        self.tree.write("/sys/class/net", {"a0/qos/trust": "dscp", "a1/qos/trust": "pcp"})
        self.assertIn("a0 has dscp, and a1 has pcp", self.assert_finds(["warning settings-differ mlx5_bond_0"]))

    def test_rises_that_are_the_nodes_own(self):
        self.add_bond(0, {"a0": True, "a1": True})
        state = ("--state", self.folder() / "state")
        self.tree.write("/sys/class/net/a1", {"carrier_down_count": 7})
        self.tree.write("mlx5_bond_0/ports/1/hw_counters", {"res_tx_pci_err": 3, "res_rx_pci_err": 0})
        self.assert_finds([], *state)
        self.tree.write("/sys/class/net/a1", {"carrier_down_count": 8})
        self.assert_finds([], *state)
        self.tree.write("/sys/class/net/a1", {"carrier_down_count": 9})
        self.assertIn("Link losses of a1: 2", self.assert_finds(["warning port-flapping mlx5_bond_0"], *state))
        self.tree.write("mlx5_bond_0/ports/1/counters", {"link_downed": 2})
        self.tree.write("mlx5_bond_0/ports/1/hw_counters", {"res_rx_pci_err": 1})
        rules = [found["rule"] for found in self.host("--json", *state).ok(1).json()["findings"]]
        self.assertEqual((rules.count("port-flapping"), rules.count("dma-errors")), (1, 1))


class FalseAlarms(OnTree):
    def test_mtu_1500_everywhere(self):
        self.add_rails(mtu=1500)
        self.assert_finds([])

    def test_two_ports_that_differ(self):
        self.add("mlx5_0", "rail0", "10.1.0.7")
        self.add("mlx5_1", "rail1", "10.1.1.7", mtu=1500)
        self.assert_finds([])

    def test_two_storage_ports_of_the_rails_model(self):
        self.add_rails()
        self.add("mlx5_8", "storage0", "10.1.8.7", mtu=1500)
        self.add("mlx5_9", "storage1", "10.1.9.7", mtu=1500)
        self.assert_finds([])

    def test_one_storage_port_on_another_network(self):
        self.add_rails()
        self.add("mlx5_8", "storage0", "10.200.0.7", mtu=1500)
        self.assert_finds([])

    def test_one_storage_port_of_another_model(self):
        self.add_rails()
        self.add("mlx5_8", "storage0", "10.1.8.7", mtu=1500)
        self.tree.write("mlx5_8", {"board_id": "MT_0000000884"})
        self.assert_finds([])

    def test_unused_second_port(self):
        self.add_rails()
        self.add("mlx5_8", "spare", None, mtu=1500)
        self.tree.write("mlx5_8/ports/1", {"state": "1: DOWN", "phys_state": "3: Disabled"})
        self.assert_finds(["info port-down mlx5_8"])

    def test_tos_that_only_some_ports_show(self):
        self.add_rails()
        for rail in range(3):
            self.tree.write(f"/sys/kernel/config/rdma_cm/mlx5_{rail}/ports/1", {"default_roce_tos": 106})
        self.assert_finds([])

    def test_management_bond_does_not_drain(self):
        self.add_rails()
        self.add_bond(0, {"eno1": True, "eno2": False}, mtu=4096, rate="25 Gb/sec (1X EDR)")
        self.assert_finds(["info bond-member-down mlx5_bond_0"])

    def test_bond_without_an_rdma_device(self):
        self.add_rails()
        self.add_bond(0, {"eno1": True, "eno2": False})
        self.tree.path("mlx5_bond_0").unlink()
        self.assert_finds([])

    def test_counters_of_the_application_the_path_or_a_peer(self):
        names = """rnr_nak_retry_err out_of_buffer req_rnr_retries_exceeded req_remote_access_errors req_cqe_error
            resp_remote_access_errors req_remote_invalid_request resp_local_length_error resp_cqe_flush_error
            local_ack_timeout_err packet_seq_err out_of_sequence implied_nak_seq_err duplicate_request roce_adp_retrans
            req_transport_retries_exceeded rx_icrc_encapsulated np_cnp_sent rp_cnp_handled retrans_pkts"""
        self.add_rails(1)
        state = self.folder() / "state"
        for count in (0, 10**6, 10**9):
            self.tree.write("mlx5_0/ports/1/hw_counters", dict.fromkeys(names.split(), count))
            self.assert_finds([], "--state", state)


class Counters(OnTree):
    """Each driver's names for 700 bytes sent in 7 packets, 900 received in 9, and 5 retransmissions."""

    DRIVERS = {
        "bnxt_re0": "tx_bytes=700 tx_pkts=7 rx_bytes=900 rx_pkts=9 tx_roce_only_bytes=600 to_retransmits=5",
        "efa_0": "tx_bytes=700 tx_pkts=7 rx_bytes=900 rx_pkts=9 send_bytes=100 retrans_pkts=5 retrans_bytes=50",
        "irdma0": "ip4OutOctets=300 ip6OutOctets=400 ip4OutPkts=7 ip4InOctets=900 ip6InPkts=9 RetransSegs=5",
        "ionic_0": "tx_rdma_ucast_bytes=690 tx_rdma_mcast_bytes=10 tx_rdma_ucast_pkts=7 rx_rdma_ucast_bytes=900 "
        "rx_rdma_ucast_pkts=9 tx_rdma_retx_pkts=5",
        "erdma_0": "tx_bytes_cnt=700 tx_packets_cnt=7 rx_bytes_cnt=900 rx_packets_cnt=9",
        "rxe0": "sent_bytes=700 sent_pkts=7 rcvd_bytes=900 rcvd_pkts=9 completer_retry_err=5",
    }

    def add_driver(self, device):
        self.tree.add(device, "Ethernet").remove(f"{device}/ports/1/counters")
        self.tree.write(f"{device}/ports/1/hw_counters", dict(pair.split("=") for pair in self.DRIVERS[device].split()))

    def samples(self, device):
        text = harness.ours("--sysroot", self.tree, "metrics", "--host").ok().stdout
        return re.findall(rf'^rdma_port_(\w+)_total{{device="{device}",port="1"}} (\d+)$', text, re.M)

    def test_one_set_of_names(self):
        for device in self.DRIVERS:
            self.add_driver(device)
            with self.subTest(device):
                expected = {"xmit_bytes": "700", "xmit_packets": "7", "rcv_bytes": "900", "rcv_packets": "9"}
                expected.update({} if device == "erdma_0" else {"retransmissions": "5"})
                self.assertLessEqual(expected.items(), dict(self.samples(device)).items())

    def test_the_drivers_own_names_stay(self):
        self.add_driver("efa_0")
        counters = self.port("efa_0", "--counters")["hw_counters"]
        self.assertEqual((counters["tx_bytes"], counters["xmit_bytes"]), (700, 700))

    def test_a_name_stands_for_one_counter(self):
        self.add_driver("bnxt_re0")
        self.tree.write("bnxt_re0/ports/1/counters", {"port_xmit_data": 1000, "port_rcv_data": "N/A (no PMA)"})
        traffic = [sample for sample in self.samples("bnxt_re0") if sample[0].endswith("bytes")]
        self.assertEqual(traffic, [("rcv_bytes", "900"), ("xmit_bytes", "4000")])

    def test_a_sum_with_an_unread_part_is_unknown(self):
        self.add_driver("irdma0")
        self.tree.make_unreadable("irdma0/ports/1/hw_counters/ip6OutOctets")
        self.assertIsNone(self.port("irdma0", "--counters")["hw_counters"]["xmit_bytes"])
