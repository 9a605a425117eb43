"""RoCE and the platform on a real kernel, against ip, ethtool, dcb, ibv_devinfo, lspci and dmesg. One boot serves both.

Soft-RoCE runs on veth pairs, on a bond of them, and on the interfaces of tests/rigs/test-nic, which have DCB and FEC.
"""

import re
import struct
import unittest

import harness
import host_pcie_checks
from harness.guest import Guest

AS_NOBODY = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
CHECK = ("host", "--check", "--json", "--skip", "kernel-error")  # Platform leaves a message in the log
PARAMETERS = "/sys/module/test_nic/parameters"

SET_UP = """
set -e
for module in veth vrf tls llc stp garp mrp 8021q; do insmod /run/in-vm/$module.ko; done
insmod /run/in-vm/bonding.ko max_bonds=0
mount -t configfs none /sys/kernel/config
mount -t debugfs none /sys/kernel/debug
rdma link delete rxe0
"""

# rail N INTERFACE ADDRESS makes the device railN, and lossless N gives it the usual settings.
HELPERS = """
set -e
rail() { ip address add $3 dev $2; ip link set $2 up; rdma link add rail$1 type rxe netdev $2; }
tos() { cm=/sys/kernel/config/rdma_cm/rail$1; mkdir -p $cm; echo $2 >$cm/ports/1/default_roce_tos; }
lossless() { dcb pfc set dev nic$1 prio-pfc 3:on; dcb app add dev nic$1 dscp-prio 26:3 48:6; tos $1 106; }
pair() { ip link add $1 group 7 type veth peer name $1-far; ip link set $1-far up; }
set_ip() { echo $3 >/proc/sys/net/ipv4/conf/$1/$2; }
"""

CLEAN_UP = """
rmdir /sys/kernel/config/rdma_cm/* 2>/dev/null
for device in /sys/class/infiniband/*; do rdma link delete ${device##*/}; done
ip link delete group 7
ip rule delete table 101
rmmod test_nic
for name in arp_ignore arp_filter rp_filter; do echo 0 >/proc/sys/net/ipv4/conf/all/$name; done
"""


def module_memory(standard, celsius, light):
    """A module whose alarms are at 75 C and -10 dBm. The light is that of each lane, in tenths of a microwatt."""
    heat, heat_limits = struct.pack(">h", celsius * 256), struct.pack(">4h", 75 * 256, -5 * 256, 70 * 256, 0)
    light, light_limits = struct.pack(f">{len(light)}H", *light), struct.pack(">4H", 30000, 1000, 25000, 1500)
    values = (b"SN1234          ", heat, heat_limits, light, light_limits)
    flags, places = {
        "SFF-8472": ({0: b"\x03\x04", 92: b"\x68\x80"}, (68, 0x2060, 0x2000, 0x2068, 0x2020)),
        "SFF-8636": ({0: b"\x11\x08", 128: b"\x11", 220: b"\x3c"}, (196, 22, 0x380, 34, 0x3B0)),
        "CMIS": ({0: b"\x18\x40", 85: b"\x02", 0x19F: b"\x03\x07"}, (166, 14, 0x280, 0x11BA, 0x2C0)),
    }[standard]
    memory = bytearray(33 * 256)
    for place, value in (*flags.items(), *zip(places, values)):
        memory[place : place + len(value)] = value
    return memory


class OnOneGuest(harness.TestCase):
    guest = None


def setUpModule():
    for tool in ("dcb", "ethtool", "lspci"):
        harness.need(tool)
    rig = ["env", f"IN_VM_DRIVER={harness.RIGS}/test-nic", *host_pcie_checks.RIG_SETTINGS, harness.RIGS / "in-vm"]
    guest = OnOneGuest.guest = Guest(rig=rig)
    unittest.addModuleCleanup(guest.close)
    guest.shell(SET_UP).ok()
    guest.run("cp", harness.OPTIMISED_PROGRAM, "/run/rdmascope").ok()  # where any user can reach it


class Platform(host_pcie_checks.Checks, OnOneGuest):
    pass


class Roce(OnOneGuest):
    def setUp(self):
        self.addCleanup(self.guest.shell, CLEAN_UP)

    def do(self, script):
        return self.guest.shell(HELPERS + script).ok()

    def with_nics(self, script):
        self.do(f"insmod /run/in-vm/test-nic.ko; {script}")

    def ports(self, *arguments):
        result = self.guest.run(*AS_NOBODY, "/run/rdmascope", "host", "--json", *arguments).ok()
        self.assertEqual(result.json()["gaps"], [])
        return {device["name"]: device["ports"][0] for device in result.json()["devices"]}

    def assert_finds(self, expected, *arguments):
        """Each is "SEVERITY RULE DEVICE...". Gives the messages."""
        status = any(line.startswith("warning") for line in expected)
        result = self.guest.run("/run/rdmascope", *CHECK, *arguments).ok(int(status))
        findings = result.json()["findings"]
        found = [" ".join([f["severity"], f["rule"], *(port["name"] for port in f["ports"])]) for f in findings]
        self.assertEqual(found, expected)
        return " ".join(finding["message"] for finding in findings)

    def test_dcb_and_ethtool_settings(self):
        self.with_nics(
            """rail 0 nic0 10.1.0.7/24; rail 1 nic1 10.1.1.7/24
            dcb pfc set dev nic0 prio-pfc 0:on 3:on 7:on
            dcb app add dev nic0 dscp-prio 0:0 24:3 25:3 26:3 27:4 63:7 ethtype-prio 0x8915:5
            ethtool -A nic0 rx on; ethtool --set-fec nic0 encoding baser
            ethtool -A nic1 rx on tx on; ethtool --set-fec nic1 encoding llrs; tos 1 162"""
        )
        ports = self.ports()
        for number in range(2):
            port, nic = ports[f"rail{number}"], f"nic{number}"
            pfc = self.do(f"dcb -j pfc show dev {nic}").json()["prio_pfc"]
            self.assertEqual(port["pfc_priorities"], ",".join(str(n) for n, on in enumerate(pfc) if on) or "none")
            runs = re.findall(r"(\d+)(?:-(\d+))?:(\d)", port["dscp_map"] or "")
            pairs = [[n, int(to)] for first, last, to in runs for n in range(int(first), int(last or first) + 1)]
            listed = self.do(f"dcb -j app show dev {nic}").json().get("dscp_prio", [])
            self.assertEqual(pairs, [pair[:2] for pair in listed])  # iproute2 6.15 adds a stray space
            pausing = "".join(re.findall(r"^([RT]X):\s+on$", self.do(f"ethtool -a {nic}").stdout, re.M))
            self.assertEqual(port["pause"], {"": "off", "RX": "rx", "TX": "tx", "RXTX": "on"}[pausing])
            self.assertIn(f"active fec encoding: {port['fec']}\n", self.do(f"ethtool --show-fec {nic}").stdout.lower())
        self.assertEqual(ports["rail0"]["dscp_map"], "0:0,24-26:3,27:4,63:7")
        self.assertEqual([(port["trust"], port["tos"]) for port in ports.values()], [("dscp", None), ("pcp", 162)])

    def test_counters(self):
        self.with_nics("rail 0 nic0 10.1.0.7/24; rail 3 nic3 10.1.3.7/24; dcb pfc set dev nic0 prio-pfc 3:on 4:on")
        ports = self.ports("--counters")
        listed = dict(re.findall(r"(\w+): (\d+)", self.do("ethtool -S nic0").stdout))
        for key, names in {
            "rcv_pfc_frames": "rx_prio3_pause rx_prio4_pause",
            "xmit_pfc_frames": "tx_prio3_pause tx_prio4_pause",
            "rcv_pause_microseconds": "rx_prio3_pause_duration rx_prio4_pause_duration",
            "xmit_pause_microseconds": "tx_prio3_pause_duration tx_prio4_pause_duration",
            "pause_storms": "tx_pause_storm_error_events",
            "rcv_discards": "rx_discards_phy",
            "crc_errors": "rx_crc_errors_phy",
            "fec_corrections": "rx_corrected_bits_phy",
            "fec_failures": "rx_pcs_symbol_err_phy",
        }.items():
            self.assertEqual(ports["rail0"]["counters"][key], sum(int(listed[name]) for name in names.split()), key)
        blocks = self.do("ethtool --json -I --show-fec nic3").json()[0]["statistics"]
        counters = ports["rail3"]["counters"]
        self.assertEqual(counters["fec_corrections"], blocks["corrected_blocks"]["total"])
        self.assertEqual(counters["fec_failures"], blocks["uncorrectable_blocks"]["total"])
        self.assertNotIn("crc_errors", counters)

    def test_only_the_nodes_own_rises_drain(self):
        self.with_nics("rail 0 nic0 10.1.0.7/24; lossless 0; rm -f /run/state")
        state = ("--state", "/run/state")
        self.assert_finds([], *state)
        self.do(f"cd {PARAMETERS}; echo 900000000 | tee discards pauses; echo 9 >crc_errors")
        self.assert_finds([], *state)
        self.do(f"cd {PARAMETERS}; echo 5000 >crc_errors; echo 1 >pause_storms")
        message = self.assert_finds(["warning ethernet-errors rail0", "warning pause-storm rail0"], *state)
        self.assertRegex(message, "CRC errors of nic0: (5000|4991) ")

    def test_pfc_and_fec_rules(self):
        self.with_nics("for n in 0 1 2; do rail $n nic$n 10.1.$n.7/24; lossless $n; done")
        self.assert_finds([])
        self.do("dcb pfc set dev nic1 prio-pfc 3:off 4:on")
        message = self.assert_finds(["warning pfc-misses-traffic rail1"])
        self.assertIn("DSCP 26, which nic1 puts on priority 3; PFC is on only for 4", message)
        self.do("dcb pfc set dev nic1 prio-pfc 4:off")
        self.assertIn("PFC: expected 3, found none", self.assert_finds(["warning settings-differ rail1"]))
        self.do("dcb pfc set dev nic1 prio-pfc 3:on; dcb buffer set dev nic2 prio-buffer 3:1")
        self.do("ethtool --set-fec nic0 encoding off")
        self.assert_finds(["warning fec-off rail0", "warning pfc-without-buffer rail2"])
        self.do("ethtool -s nic0 speed 100000 lanes 4; dcb buffer set dev nic2 buffer-size 1:65536")
        self.do("ethtool -A nic1 rx on")
        self.assert_finds(["info flow-control-doubtful rail1"])

    def plug_in(self, *module):
        (self.guest.cwd / "module").write_bytes(module_memory(*module))
        self.do("cat module >/sys/kernel/debug/module")

    def test_optical_modules(self):
        self.with_nics("rail 0 nic0 10.1.0.7/24")
        for standard, light in {"SFF-8472": [631], "SFF-8636": [9000, 631, 9000, 9000], "CMIS": [9000, 631]}.items():
            with self.subTest(standard):
                self.plug_in(standard, 81, light)
                message = self.assert_finds(["warning module-hot rail0", "warning optics-weak rail0"])
                shown = self.do("ethtool -m nic0").stdout
                for ours, theirs in (
                    ("receives -12.0 dBm", r"(Rcvr|Receiver) signal.*/ -12.00 dBm"),
                    ("module SN1234 is -10.0", r"rx power low alarm threshold.*/ -10.00 dBm"),
                    ("SN1234 of nic0", r"Vendor SN +: SN1234"),
                    ("at 81 C", r"Module temperature +: 81.00 degrees C"),
                    ("its limit is 75", r"temperature high alarm threshold +: 75.00 degrees C"),
                ):
                    self.assertIn(ours, message)
                    self.assertRegex(shown, theirs)
        self.assertRegex(self.guest.run(*AS_NOBODY, "/run/rdmascope", "host", "--check").ok().stdout, "only root")
        self.plug_in("CMIS", 60, [9000, 9000, 1, 0])  # the last two lanes are not in use
        self.assert_finds([])

    def test_legitimate_designs(self):
        self.with_nics("rail 0 nic0 10.1.0.7/31")
        for design, script in {
            "lossy": "dcb app add dev nic0 dscp-prio 0:0 26:3 40:5; tos 0 106",
            "global pause alone": "ethtool -A nic0 rx on tx on",
            "another priority": "ethtool -A nic0 rx off tx off; dcb pfc set dev nic0 prio-pfc 5:on; tos 0 160",
            "jobs set their own ToS": "tos 0 0",
        }.items():
            with self.subTest(design):
                self.do(script)
                self.assert_finds([])
        self.do("dcb app flush dev nic0 dscp-prio")
        self.assert_finds(["info flow-control-doubtful rail0"])
        self.do("ip link add link nic0 tagged up type vlan id 9; ip address add 10.9.0.7/24 dev tagged")
        self.do("ip address flush dev nic0")
        self.assert_finds([])

    def test_no_flow_control_at_all(self):
        """MLNX_OFED's switches for ECN are laid over the interface's folder."""
        self.with_nics(
            """rail 0 nic0 10.1.0.7/24; mkdir -p /run/nic/ecn/roce_{np,rp}/enable
            cp /sys/class/net/nic0/{mtu,ifindex,operstate} /run/nic; mount --bind /run/nic /sys/class/net/nic0"""
        )
        self.addCleanup(self.do, "umount /sys/class/net/nic0")
        for is_on, expected in ((1, []), (0, ["info flow-control-doubtful rail0"])):
            self.do(f"cd /run/nic/ecn; echo {is_on} | tee roce_{{np,rp}}/enable/{{0..7}}")
            self.assert_finds(expected)

    def test_mtu(self):
        self.do("pair va; rail 0 va 10.1.0.7/24")
        for mtu in (1500, 4175, 4176):
            self.do(f"ip link set va mtu {mtu}")
            port = self.ports()["rail0"]
            self.assertEqual(port["netdev_mtu"], self.do("ip -j link show va").json()[0]["mtu"])
            self.assertRegex(self.guest.old("ibv_devinfo").ok().stdout, rf"active_mtu:\s+{port['rdma_mtu']} ")
        self.assertEqual([port[key] for key in ("pfc_priorities", "trust", "pause", "fec")], [None] * 4)

    def test_bond(self):
        self.do(
            """pair va; pair vb; ip link add both group 7 type bond mode active-backup miimon 10
            ip link set va master both; ip link set vb master both; rail 0 both 10.1.0.7/24"""
        )
        for state, expected in (("up", []), ("down", ["warning bond-member-down rail0"])):
            self.do(
                f"ip link set vb-far {state}; until grep -q {state} /sys/class/net/vb/operstate; do sleep 0.1; done"
            )
            self.do(f"until grep -qx {state} /sys/class/net/vb/bonding_slave/mii_status; do sleep 0.1; done")
            links = {link["ifname"]: link.get("linkinfo") for link in self.do("ip -d -j link").json()}
            members = [
                {"name": name, "up": links[name]["info_slave_data"]["mii_status"] == "UP"} for name in ("va", "vb")
            ]
            port = self.ports()["rail0"]
            self.assertEqual((port["bond_mode"], port["bond_members"]), (links["both"]["info_data"]["mode"], members))
            self.assert_finds(expected)

    def test_lacp_leaves_out_a_member_whose_far_end_is_in_no_bond(self):
        self.do(
            """pair va; pair vb; ip link set va-far down; ip link set vb-far down
            for bond in both far; do ip link add $bond group 7 up type bond mode 802.3ad lacp_rate fast miimon 10; done
            ip link set va-far master far; ip link set va master both; ip link set vb master both; ip link set vb-far up
            rail 0 both 10.1.0.7/24"""
        )
        for script, joined, expected in (
            ("true", "va", ["warning bond-member-down rail0"]),
            ("ip link set vb-far down; ip link set vb-far master far", "vb", []),
        ):
            self.do(
                f"{script}; until ip -d link show {joined} | "
                "grep -q 'port_state_str <[^>]*distributing.*partner.*distributing'; do sleep 0.3; done"
            )
            self.assertEqual("vb, one of the 2" in self.assert_finds(expected), bool(expected))

    def answers_for_the_other(self):
        """Whether va, asked from its far end, answers ARP for the address of vb."""
        asking = "ip netns exec far busybox arping -q -f -w 1 -I va-far 10.1.0.8"
        return self.guest.shell(asking).status == 0

    def test_arp(self):
        self.do(
            """pair va; pair vb; rail 0 va 10.1.0.7/24; rail 1 vb 10.1.0.8/24
            ip netns add far; ip link set va-far netns far up; ip -n far address add 10.1.0.99/24 dev va-far"""
        )
        crossed, strict = "warning arp-crossed rail0 rail1", "info rp-filter-strict rail0 rail1"
        by_source = "ip route add 10.1.0.0/24 dev vb table 101; ip rule add from 10.1.0.8 table 101"
        for script, expected in (
            ("true", [crossed]),
            ("set_ip all arp_ignore 1", []),
            ("set_ip all rp_filter 1", [strict]),
            (
                "set_ip all rp_filter 0; set_ip all arp_ignore 0; set_ip va arp_filter 1; set_ip vb arp_filter 1",
                [crossed],
            ),
            (by_source, []),
            ("set_ip va arp_filter 0; set_ip vb arp_filter 0", [crossed]),
            ("ip link add blue group 7 up type vrf table 5; ip link set vb master blue", []),
        ):
            with self.subTest(script):
                self.do(script)
                self.assert_finds(expected)
                self.assertEqual(self.answers_for_the_other(), crossed in expected)
