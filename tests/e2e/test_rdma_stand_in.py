"""What needs an mlx5 adapter: rdma 6.15 and ours on the same stand-in (tests/rigs/netlink-stand-in.c)."""

import os
import struct

import harness

DUMP = 0x300
DEV_INDEX, PORT_INDEX, LQPN, TYPE, DRIVER_DETAILS = 1, 3, 21, 26, 97
CHANGES = {2, 3, 4, 7, 16, 18, 26, 27}
RAW = {19, 20, 21, 25}
CREATE_QP = 1000
RC, UD = 2, 4


def requests_in(journal):
    """Each as its command, whether it is a dump, and its attributes."""
    while journal:
        size, kind, flags = struct.unpack_from("IHH", journal)
        body, journal, attributes = journal[16:size], journal[size:], {}
        while body:
            length, name = struct.unpack_from("HH", body)
            attributes[name] = body[4:length]
            body = body[(length + 3) & ~3 :]
        if attributes.get(DRIVER_DETAILS) == b"\0":  # the same as none, which old kernels need
            del attributes[DRIVER_DETAILS]
        yield kind & 0x3FF, bool(flags & DUMP), attributes


class Host:
    def __init__(self, folder):
        self.journal = folder / "journal"
        self.journal.touch()
        stand_in = str(harness.built_rig("netlink-stand-in.so"))
        settings = {"STAND_IN_JOURNAL": str(self.journal), "STAND_IN_PID": str(os.getpid())}
        self.place = harness.Place({**settings, "LD_PRELOAD": stand_in})

    def old(self, words):
        return self.place.run(harness.reference_tool("rdma"), *words.split())

    def ours(self, words):
        return self.place.ours("rdma", *words.split())

    def sent(self, commands):
        return [request for request in requests_in(self.journal.read_bytes()) if request[0] in commands]

    def create_qp(self, port, number, kind):
        values = ((DEV_INDEX, 2), (PORT_INDEX, port), (LQPN, number), (TYPE, kind))
        body = b"".join(struct.pack("HHI", 8, *value) for value in values)
        with open(self.journal, "ab") as journal:
            journal.write(struct.pack("IHHII", 16 + len(body), CREATE_QP, 0, 0, 0) + body)


class StandIn(harness.TestCase):
    def setUp(self):
        self.host = Host(self.folder())

    def assert_same_output(self, words, host=None, flags=("", "-j", "-jp", "-o")):
        for flag in flags:
            with self.subTest(f"{flag} {words}"):
                old, ours = ((host or self.host).old(f"{flag} {words}"), (host or self.host).ours(f"{flag} {words}"))
                self.assertEqual(old.ok().stdout, ours.ok().stdout)
                self.assertTrue(ours.stdout.strip("[ ]\n"), ours)

    def change(self, *commands):
        """Each tool makes the changes on a host of its own. Gives both, once they were sent the same requests."""
        hosts = self.host, getattr(self, "twin", None) or Host(self.folder())
        self.twin = hosts[1]
        for words in commands:
            self.assertEqual(hosts[0].old(f"-j {words}").ok().stdout, hosts[1].ours(f"-j {words}").ok().stdout)
        self.assertEqual(hosts[0].sent(CHANGES), hosts[1].sent(CHANGES))
        self.assertTrue(hosts[0].sent(CHANGES))
        return hosts

    def shown(self, hosts, words):
        """What both tools show on both hosts."""
        for host in hosts:
            self.assert_same_output(words, host, flags=("", "-j"))
        first, second = (host.ours(f"-j {words}").ok().json() for host in hosts)
        self.assertEqual(first, second)
        return first

    def test_listings(self):
        for words in (
            *("dev", "-d dev", "link", "-d link show mlx5_2/2", "res", "-dd res show mlx5_1"),
            *(f"res show {kind}" for kind in ("qp", "cm_id", "cq", "mr", "pd", "ctx", "srq")),
            *(f"res show qp link mlx5_2{port}" for port in ("", "/", "/-", "/1", "/2", "/2 lqpn 1", " lqpn 200-203")),
            *("res show srq lqpn 126-141", "res show srq type tm,xrc", "res show srq cqn 2"),
            *("res show cm_id dst-addr 192.0.2.200 src-port 49153-49154", "res show cq poll-ctx unbound_workqueue"),
            *("stat", "stat show link mlx5_2/2", "stat mr", "stat show mr mrn 2", "stat qp", "stat qp mode"),
            *("stat mode supported", "stat mode supported link mlx5_2/2"),
        ):
            self.assert_same_output(words)

    def test_driver_attributes(self):
        for words in ("-dd res show qp", "-dd res show mr", "-dd res show qp link mlx5_2/2 lqpn 300"):
            self.assert_same_output(words)
        self.assertIn("subtype REG_UMR", self.host.ours("-dd res show qp").stdout)
        self.assertNotIn("REG_UMR", self.host.ours("-d res show qp").stdout)
        self.assert_same_output("-dd res show cq dev mlx5_2", flags=("",))

    def test_driver_json_is_exact(self):
        (row,) = self.host.ours("-j -dd res show cq dev mlx5_2").ok().json()
        self.assertEqual((row["drv_wr_id"], row["drv_idx"], row["drv_idx_2"]), (4294967301, 2147483649, 7))

    def test_raw_data(self):
        for words in (
            "qp link mlx5_0/1 lqpn 160",
            "cq dev mlx5_0 cqn 3",
            "mr dev mlx5_0 mrn 1",
            "srq dev mlx5_2 srqn 7",
        ):
            old, ours = Host(self.folder()), Host(self.folder())
            said = ours.ours(f"res show {words} -j -r").ok().stdout
            self.assertEqual(old.old(f"res show {words} -j -r").ok().stdout, said.replace('"port":1,', ""))
            self.assertEqual('"port":1,' in said, "link" in words)
            self.assertIn('"data":[0,0,', said)
            self.assertEqual(old.sent(RAW), ours.sent(RAW))
        for words in ("cq", "mr", "srq"):
            self.assert_same_output(f"-r res show {words}", flags=("-j", "-jp"))
        words = "-j -r res show qp link mlx5_2/2"
        self.assertEqual([{**row, "port": 2} for row in self.host.old(words).ok().json()], self.host.ours(words).json())

    def test_binding(self):
        link = "link mlx5_2/2"
        hosts = self.change(
            *(f"stat qp bind {link} lqpn {words}" for words in ("200", "203 cntn 0", "206 cntn 0", "209"))
        )
        self.assertEqual([row["lqpn"] for row in self.shown(hosts, f"stat qp show {link}")], [[200, 203, 206], [209]])
        self.change(f"stat qp unbind {link} cntn 0 lqpn 203")
        self.assertEqual(self.shown(hosts, f"stat qp show {link} cntn 0")[0]["lqpn"], [200, 206])
        self.change(f"stat qp unbind {link} cntn 0")
        self.assertEqual([row["cntn"] for row in self.shown(hosts, "stat qp show link mlx5_2")], [1])

    def test_auto_modes(self):
        hosts = self.change(
            "stat set link mlx5_2/1 optional-counters rdma_rx_bytes",
            "stat qp set link mlx5_2/1 auto type,pid on optional-counters on",
            "stat qp set link mlx5_2/2 auto pid on optional-counters off",
        )
        self.assertEqual(
            [row["mode"] for row in self.shown(hosts, "stat qp mode link mlx5_2")],
            ["qp auto type,pid on optional-counters on", "qp auto pid on optional-counters off"],
        )
        for host in hosts:
            for port, number, kind in ((1, 400, RC), (1, 401, UD), (1, 402, RC), (2, 403, RC), (2, 404, UD)):
                host.create_qp(port, number, kind)
        self.assertEqual(
            [
                (row.get("qp-type"), row["lqpn"], "rdma_rx_bytes" in row)
                for row in self.shown(hosts, "stat qp show link mlx5_2")
            ],
            [("RC", [400, 402], True), ("UD", [401], True), (None, [403, 404], False)],
        )
        self.assertEqual(len(self.shown(hosts, "stat qp show link mlx5_2/1 qp-type UD")), 1)
        self.change("stat qp set link mlx5_2/1 auto off")
        self.assertEqual(self.shown(hosts, "stat qp mode link mlx5_2/1")[0]["mode"], "qp auto off")

    def test_an_auto_mode_reaches_every_port(self):
        self.host.ours("stat qp set link mlx5_2 auto type on").ok()
        self.assertEqual(self.host.old("stat qp mode link mlx5_2").ok().stdout.count("auto type on"), 2)

    def test_optional_counters(self):
        hosts = self.change("stat set link mlx5_2/2 optional-counters cc_tx_cnp_pkts,cc_rx_ce_pkts")
        self.assertEqual(self.shown(hosts, "stat mode")[0]["optional-counters"], ["cc_rx_ce_pkts", "cc_tx_cnp_pkts"])
        self.assertEqual(self.shown(hosts, "stat show link mlx5_2/2")[0]["cc_rx_ce_pkts"], 5120)
        self.change("stat unset link mlx5_2/2 optional-counters")
        self.assertNotIn("cc_rx_ce_pkts", self.shown(hosts, "stat show link mlx5_2/2")[0])

    def test_devices_and_system(self):
        hosts = self.change(
            "dev add smi2 type SMI parent mlx5_2",
            "dev set mlx5_1 name roce0",
            "dev set roce0 adaptive-moderation off",
            "sys set netns exclusive",
            "sys set privileged-qkey on",
        )
        self.assertEqual([row["ifname"] for row in self.shown(hosts, "-d dev")], ["mlx5_0", "roce0", "mlx5_2", "smi2"])
        self.assert_same_output("sys", flags=("", "-o"))
        self.change("dev delete smi2")
        self.assertEqual(len(self.shown(hosts, "dev")), 3)

    def test_a_device_without_counters_costs_only_its_own_rows(self):
        self.host.ours("dev add smi0 type smi parent mlx5_0").ok()
        result = self.host.ours("-j stat")
        self.assert_fails(result, "smi0/1: its driver has no hardware counters", status=1)
        self.assertEqual(len(result.json()), 4)
