"""perfquery against the old tool, on ibsim and on images."""

import re

import harness
from harness.dotted import sets, values, without

IBSIM_GROUPS = (
    "-x -D -E --oprcvcounters --flowctlcounters --vloppackets --vlopdata --vlxmitflowctlerrors --vlxmitcounters"
)
OTHER_GROUPS = "-X -S -T -c --swportvlcong --rcvcc --slrcvfecn --slrcvbecn --xmitcc --vlxmittimecc"

# ibsim counts each query as traffic, and the old tool prints VL15Dropped for QP1Dropped.
STEADY = without(r"Port(Unicast)?(Xmit|Rcv)(Data|Pkts)", "QP1Dropped")


def ports_shown(result):
    return [int(port) for port in re.findall(r"^#.* port (\d+)", result.stdout, re.M)]


class OnIbsim(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(4, 2)))
        cls.leaf, cls.host = cls.fabric.lid("pod1-leaf02"), cls.fabric.lid("gpu0001 mlx5_1")

    def count(self, port, **counters):
        for name, value in counters.items():
            self.fabric.set_counter("pod1-leaf02", port, name.replace("_", ".", 1), value)

    def read(self, *arguments):
        return values(self.fabric.ours("perfquery", *arguments).ok().stdout)

    def test_groups_and_ports(self):
        self.count(1, PortCounters_SymbolErrorCounter=11, PortCounters_VL15Dropped=3, PortCounters_PortXmitWait=9)
        self.count(2, PortCounters_SymbolErrorCounter=20, PortRcvErrorDetails_PortLoopingErrors=4)
        self.count(2, PortXmitDiscardDetails_PortSwHOQLifetimeLimitDiscards=5)
        leaf, host, guid = self.leaf, self.host, hex(self.fabric.guid("pod1-leaf02"))
        calls = [f"{group} {leaf} 2" for group in IBSIM_GROUPS.split()]
        calls += ["", "-a", "-x", f"{leaf}", f"{leaf} 255", f"-a {leaf}", f"-l -a {leaf}", f"-l {leaf} 255"]
        calls += [f"{leaf} 1-3", f"-a {leaf} 1,2", f"-x -a {leaf} 1-4", f"-l {leaf} 4,1", f"-G {guid} 1"]
        calls += [f"{host} 1", f"-a {host}", f"-x -l -a {host}"]
        for call in calls:
            with self.subTest(call):
                self.assert_same(self.fabric, "perfquery", *call.split(), normalize=STEADY)

    def test_each_bit_of_a_mask_resets_its_counter_alone(self):
        for group, attribute in (
            ((), "PortCounters"),
            (("-E",), "PortRcvErrorDetails"),
            (("-D",), "PortXmitDiscardDetails"),
        ):
            labels = [
                label for label in self.read(*group, self.leaf, 3) if re.search("Errors?|Downed|Discards|VL15", label)
            ]
            for bit, label in enumerate(labels):
                self.count(3, **{f"{attribute}_{each}".replace("Pkt", "Packet"): 1 for each in labels})
                self.fabric.ours("perfquery", *group, "-R", self.leaf, 3, 1 << bit).ok()
                after = self.read(*group, self.leaf, 3)
                self.assertEqual([each for each in labels if after[each] == "0"], [label])

    def test_a_reset_follows_the_output_and_only_if_that_was_written(self):
        self.count(4, PortCounters_LinkDownedCounter=6)
        with open("/dev/full", "w") as full:
            self.assert_fails(self.fabric.ours("perfquery", "-r", self.leaf, 4, stdout=full), "cannot write")
        self.assertEqual(self.read("-r", self.leaf, 4)["LinkDownedCounter"], "6")
        self.assertEqual(self.read(self.leaf, 4)["LinkDownedCounter"], "0")

    def test_a_saturated_counter_is_a_number_and_is_named_on_stderr(self):
        self.count(1, PortCounters_PortRcvErrors=65535)
        for arguments in ((self.leaf, 1), ("-a", self.leaf, "1-2")):
            result = self.fabric.ours("perfquery", *arguments).ok()
            self.assertEqual(values(result.stdout)["PortRcvErrors"], "65535")
            self.assertIn("PortRcvErrors: saturated", result.stderr)
        port = self.fabric.ours("perfquery", "--json", self.leaf, 1).ok().json()["ports"][0]
        self.assertEqual(port["counters"]["saturated"], ["rcv_errors"])
        self.assertIsNone(port["counters"]["qp1_dropped"])

    def test_a_loop_is_pipelined_within_the_window(self):
        result = self.fabric.metered.ours("perfquery", self.leaf, "0-4", env={"MAD_SERVICE_US": 50000}).ok()
        self.assertEqual((result.counts["gmps"], result.counts["sets"]), (4, 0))


class OnImages(harness.TestCase):
    def setUp(self):
        self.host = self.use(harness.ImageHost("scrambled"))

    def perfquery(self, call):
        return self.host.ours("perfquery", *call.split())

    def test_each_group_with_random_counters(self):
        for group in f"{IBSIM_GROUPS} {OTHER_GROUPS}".split():
            with self.subTest(group):
                self.assert_same(self.host, "perfquery", group, 2, 2, normalize=without())
        self.assert_same(self.host, "perfquery", 2, 2, normalize=without("QP1Dropped"))
        self.assert_same(self.host, "perfquery", "-x", "-a", 2, "1-3", normalize=without())
        self.assert_same(self.host, "perfquery", "-x", 4, 1)

    def test_the_fec_mode_decides_the_layout(self):
        cut_off = without("FECUncorrectableBlockCtrLane(8|9|10|11)")  # by the old tool's buffer
        for arguments in (2, 4), (2, 5), (2, 6), (3, 1), (4, 1):
            self.assert_same(self.host, "perfquery", "-T", *arguments, normalize=cut_off)
        self.assertIn("FECUncorrectableBlockCtrLane11", values(self.perfquery("-T 2 4").ok().stdout))
        low_latency, unknown = self.perfquery("-T 2 7").ok(), self.perfquery("-T 2 8").ok()
        for result in low_latency, unknown:
            self.assertNotEqual(values(result.stdout)["PortFECUncorrectableBlockCtr"], "0")
        self.assertEqual(low_latency.stderr, "")
        self.assertIn("unknown FEC mode 9: assuming", unknown.stderr)
        self.assert_fails(self.perfquery("-T -a 2"), "differ in their FEC mode")

    def test_a_named_layout_needs_no_smps(self):
        keyed = self.use(harness.ImageHost("keyed"))
        self.assert_fails(keyed.ours("perfquery", "-t", 10, "-T", 2, 1), "--fec-layout")
        result = keyed.ours("perfquery", "-T", "--fec-layout", "rs", 2, 1).ok()
        self.assertIn("RS-FEC Active", result.stdout)
        self.assertEqual({sent.qp for sent in result.sent}, {1})

    def test_every_group_takes_port_lists(self):
        self.assertEqual(ports_shown(self.perfquery("-D 2 1-4").ok()), [1, 2, 3, 4])
        self.assertEqual(ports_shown(self.perfquery("-T 2 7,2-4,3").ok()), [7, 2, 3, 4])
        self.assertEqual(ports_shown(self.perfquery("-E -l -a 2").ok()), list(range(1, 9)))
        self.assertEqual(ports_shown(self.perfquery("3 255").ok()), [255])
        self.assertEqual(ports_shown(self.perfquery("-c -a 3").ok()), [1, 2])

    def test_default_resets_are_the_old_ones(self):
        for call in "-R 2 1", "-r 2 1-3", "-R -a 2", "-R -a 3", "-D -R 2 1", "-T -R 2 1", "-R 2 1 0x10fff":
            old = sets(self.host.old("perfquery", *call.split()).ok())
            self.assertTrue(old)
            self.assertEqual(sets(self.perfquery(call).ok()), old, call)

    def test_resets_select_only_what_was_asked(self):
        self.assertEqual([data[:8].hex() for data in sets(self.perfquery("-x -R 2 1 0x1").ok())], ["0001000100000000"])
        self.assertEqual([data[:8].hex() for data in sets(self.perfquery("-x -R 2 1").ok())], ["0001ffff00003fff"])
        self.assertEqual([data[1] for data in sets(self.perfquery("-R -l -a 2 2-3").ok())], [2, 3])
        self.assert_fails(self.perfquery("-x -R 4 1 0x10000"), "selects none")

    def test_an_unread_port_costs_only_itself_and_is_not_reset(self):
        self.host = self.use(harness.ImageHost("ailing_ports"))
        total = self.perfquery("-t 20 -a -r 2 4-6")
        self.assert_fails(total, "no sum")
        self.assertEqual((total.stdout, sets(total)), ("", []))
        ports = self.perfquery("-t 20 --json 2 4-5").ok(255).json()["ports"]
        self.assertEqual((ports[0]["counters"]["symbol_errors"], ports[1]["counters"]), (7, None))
        for flag, shown in ("-r", [4, 6]), ("-R", []):
            result = self.perfquery(f"-t 20 {flag} 2 4-6")
            self.assert_fails(result, "port 5: no answer")
            self.assertEqual((ports_shown(result), [data[1] for data in sets(result)]), (shown, [4, 6]))

    def test_a_busy_agent_and_a_counter_that_is_lacking(self):
        self.host = self.use(harness.ImageHost("ailing_ports"))
        self.assertEqual(ports_shown(self.perfquery("3 1").ok()), [1])
        result = self.perfquery("4 1").ok()
        self.assertEqual(values(result.stdout)["PortXmitWait"], "0")
        self.assertIn("does not count PortXmitWait", result.stderr)

    def test_without_lid_routed_smps(self):
        self.host = self.use(harness.ImageHost("xdr_switch_without_lid_routed_smps"))
        self.assertEqual(ports_shown(self.perfquery("-t 20 -T -l -a 2").ok()), list(range(1, 9)))

    def test_bad_arguments_send_nothing(self):
        for call, cause in [
            ("-l 2 1-2000", "1-2000"),
            ("2 3-1", "3-1"),
            ("2 1,", "1,"),
            ("2 x", "'x'"),
            ("2 1,255", "all ports"),
            ("-x -D 2 1", "--xmtdisc"),
            ("-R 2 1 0", "mask"),
            ("-D -R 2 1 0x10000", "mask"),
            ("-c -R 2 1", "--smplctl"),
            ("--fec-layout rs 2 1", "-T"),
        ]:
            result = self.perfquery(call)
            self.assert_fails(result, cause, status=2)
            self.assertEqual(result.requests, [])
