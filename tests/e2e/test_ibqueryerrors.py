"""ibqueryerrors, against the old tool."""

import re
import signal

import harness
from harness.ibsim import without_false_advice

LEAF, SPINE, HOST = "pod1-leaf02", "pod1-spine01", "gpu0002 mlx5_1"
METHOD_SET, METHOD_GET_TABLE, PMA = 2, 0x12, 4


def by_node(text):
    """The order of nodes aside; and the old advice, and what the old tool says when it has no threshold file."""
    text = without_false_advice(text).replace("## (null)", "## Thresholds: ")
    return "\n".join(
        sorted(part.strip("\n") for part in re.split(r"^(?=Errors for|Data Counters|## Summary)", text, flags=re.M))
    )


def traffic_aside(text):
    """In ibsim, each query is traffic."""
    return by_node(re.sub(r"(Data|Pkts) == [^]]*", r"\1", text))


def sets(result):
    """The attribute, the port and the selection of each Set."""
    return [(mad[17], mad[65], mad[66:68].hex()) for mad in result.requests if (mad[1], mad[3]) == (PMA, METHOD_SET)]


class Comparison(harness.TestCase):
    def assert_same_report(self, place, *arguments, status=1, normalize=by_node):
        old = place.old("ibqueryerrors", *arguments).ok(status)
        ours = place.ours("ibqueryerrors", *arguments).ok(status)
        self.assertEqual(normalize(old.stdout), normalize(ours.stdout), f"{arguments}: - old, + ours")
        return ours

    def frozen_fabric(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        fabric.signal_sm(signal.SIGSTOP)
        self.addCleanup(fabric.signal_sm, signal.SIGCONT)
        return fabric


class CountersSet(Comparison):
    @classmethod
    def setUpClass(cls):
        fabric = cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4)))
        fabric.console(f"Unlink {fabric.at(LEAF, 3)}")
        fabric.resweep()
        for name, port, counter, value in (
            (LEAF, 1, "PortCounters.SymbolErrorCounter", 500),
            (LEAF, 3, "PortCounters.LinkDownedCounter", 2),
            (LEAF, 5, "PortCounters.SymbolErrorCounter", 6),
            (LEAF, 6, "PortCounters.SymbolErrorCounter", 6),
            (LEAF, 6, "PortCounters.PortXmitWait", 77),
            (SPINE, 2, "PortCounters.PortRcvSwitchRelayErrors", 9),
            (SPINE, 7, "PortCounters.PortXmitDiscards", 11),
            (SPINE, 7, "PortXmitDiscardDetails.PortSwHOQLifetimeLimitDiscards", 11),
            (HOST, 1, "PortCounters.PortRcvErrors", 7),
            (HOST, 1, "PortRcvErrorDetails.PortLocalPhysicalErrors", 3),
            (HOST, 1, "PortRcvErrorDetails.PortLoopingErrors", 4),
        ):
            fabric.set_counter(name, port, counter, value)

    def test_reports(self):
        for arguments in (
            [],
            ["-r"],
            ["--skip-sl", "-R", "-o", 4],
            ["--switch"],
            ["--ca", "--router"],
        ):
            self.assert_same_report(self.fabric, *arguments)
        if harness.old_version() != 56:  # which crashes with -D
            self.assert_same_report(self.fabric, "-D", "0,1,5")
            self.assert_same_report(self.fabric, "-D", "0,1", status=0)
        self.assert_same_report(self.fabric, "-s", "PortXmitWait,SymbolErrorCounter", "-c", "-s", "VL15Dropped")
        self.assert_same_report(self.fabric, "--node-name-map", self.file(f'{self.fabric.guid(LEAF):#x} "rack 2"\n'))
        self.assert_same_report(self.fabric, "--data", normalize=traffic_aside)
        self.assert_same_report(self.fabric, "--counters", status=0, normalize=traffic_aside)

    def test_cabling_from_a_cache_and_counters_from_the_fabric(self):
        cache = self.folder() / "cache"
        self.fabric.old("ibnetdiscover", "--cache", cache).ok()
        self.assert_same_report(self.fabric, "--load-cache", cache, "-r")
        for guid in (self.fabric.guid(LEAF), self.fabric.guid(HOST) + 1):
            expected = self.assert_same_report(self.fabric, "--load-cache", cache, "-r", "-G", hex(guid)).stdout
            self.assertEqual(self.fabric.ours("ibqueryerrors", "-r", "-S", hex(guid)).ok(1).stdout, expected)

    def test_thresholds(self):
        clean = self.file("# limits\n\nSymbolErrorCounter=10\nPortRcvErrors=0x7\nPortXmitWait=1000\n")
        expected = self.assert_same_report(self.fabric, "--threshold-file", clean).stdout
        typed = self.file("\ufeff SymbolErrorCounter = 10 # per day\r\nportrcverrors\t=7\r\nPortXmitWait=1000")
        self.assertEqual(self.fabric.ours("ibqueryerrors", "--threshold-file", typed).ok(1).stdout, expected)

    def test_bad_thresholds_and_names(self):
        for line, cause in (
            ("SymbolErrorCounter 10", "form"),
            ("SymbolErrors=10", "no counter"),
            ("VL15Dropped=1k", "1k"),
        ):
            result = harness.ours("--demo", "ibqueryerrors", "--threshold-file", self.file(f"#\n{line}\n"))
            self.assert_fails(result, "line 2", cause, status=255)
        self.assert_fails(harness.ours("--demo", "ibqueryerrors", "--threshold-file", self.folder() / "none"), "none")
        self.assert_fails(harness.ours("--demo", "ibqueryerrors", "-s", "XmitWait"), "XmitWait", status=2)
        self.assert_fails(self.fabric.ours("ibqueryerrors", "-G", "0xdead"), "0xdead", status=255)

    def test_details_are_from_the_right_table(self):
        text = self.fabric.ours("ibqueryerrors", "--details").ok(1).stdout
        for port in ("7", "ALL"):
            self.assertRegex(
                text, rf"port {port}:.* \[PortXmitDiscards == 11\] \[PortSwHOQLifetimeLimitDiscards == 11\]\n"
            )
        self.assertIn("[PortRcvErrors == 7] [PortLocalPhysicalErrors == 3] [PortLoopingErrors == 4]\n", text)

    def test_json(self):
        document = self.fabric.ours("ibqueryerrors", "--json", "--details", "--data").ok(1).json()
        nodes = {node["name"]: node for node in document["nodes"]}
        (port,) = nodes[HOST]["ports"]
        self.assertEqual((port["beyond_threshold"], port["details"]["looping_errors"]), (["rcv_errors"], 4))
        self.assertEqual(port["counters"]["xmit_data_bytes"], 4 * port["counters"]["xmit_data"])
        self.assertEqual(nodes[LEAF]["all_ports"]["counters"]["symbol_errors"], 512)
        self.assertEqual((document["summary"]["bad_ports"], document["summary"]["ports_unread"]), (7, 0))

    def test_nothing_is_set_unasked(self):
        self.assertEqual(self.fabric.metered.ours("ibqueryerrors", "--details", "--data").ok(1).counts["sets"], 0)

    def test_files(self):
        snapshot = self.folder() / "snapshot"
        self.fabric.ours("snapshot", snapshot).ok()
        live = self.fabric.ours("ibqueryerrors", "-r").ok(1).stdout
        self.assertEqual(harness.ours("--from", snapshot, "ibqueryerrors", "-r").ok(1).stdout, live)
        self.assert_fails(harness.ours("--from", snapshot, "ibqueryerrors", "-k"), "cannot be cleared")
        dump = self.file(self.fabric.old("ibnetdiscover").ok().stdout)
        self.assert_fails(harness.ours("--from", dump, "ibqueryerrors"), "holds no counters", status=255)


class Faults(Comparison):
    def test_healthy_then_saturated(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        self.assertEqual(self.assert_same_report(fabric, status=0).stdout.count("\n"), 5)
        fabric.set_counter(LEAF, 1, "PortCounters.SymbolErrorCounter", 65535)
        fabric.set_counter(LEAF, 2, "PortCounters.SymbolErrorCounter", 5)
        result = fabric.ours("ibqueryerrors", "--threshold-file", self.file("SymbolErrorCounter=70000")).ok(1)
        self.assertIn("port ALL: [SymbolErrorCounter == 65540]", result.stdout)
        self.assertIn("port 1: [SymbolErrorCounter == 65535]", result.stdout)
        self.assertIn(f"{LEAF} port 1: SymbolErrorCounter: saturated", result.stderr)

    def test_unread_ports_are_not_checked_clean_or_cleared(self):
        fabric = self.frozen_fabric()
        fabric.drop("gpu0001 mlx5_1", 1, 0x12)
        result = fabric.ours("ibqueryerrors", "-t", 100, "-k", "--ca")
        self.assert_fails(result, "gpu0001 mlx5_1", "1 port could not be read", "service level 0", status=255)
        self.assertRegex(result.stdout, r"(?s) 3 nodes checked.* 3 ports checked.* 1 PMA query failures")
        self.assertEqual(len(sets(fabric.metered.ours("ibqueryerrors", "--skip-sl", "-t", 100, "-k", "--ca"))), 3)

        fabric.drop("gpu0001 mlx5_1", 1)
        self.assert_fails(fabric.ours("ibqueryerrors", "--skip-sl"), "port 2", "was not checked", status=255)

    def test_no_table_is_awaited_from_a_hung_manager(self):
        fabric = self.frozen_fabric()
        for arguments in ([], ["--skip-sl", "-G", hex(fabric.guid(LEAF))]):
            result = fabric.metered.ours("ibqueryerrors", "-t", 50, *arguments).ok()
            self.assertIn("0 ports have errors", result.stdout)
            self.assertNotIn(METHOD_GET_TABLE, [mad[3] for mad in result.requests])

    def test_without_a_manager(self):
        result = self.use(harness.Fabric(harness.fat_tree(4, 2), sm=False)).ours("ibqueryerrors")
        self.assert_fails(result, "no subnet manager", "could not be read", status=255)
        self.assertIn(" 0 ports checked", result.stdout)

    def test_clearing(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        for name in (LEAF, SPINE):
            fabric.set_counter(name, 2, "PortCounters.SymbolErrorCounter", 5)
        leaf = ["-G", hex(fabric.guid(LEAF))]
        with open("/dev/full", "w") as full:
            self.assertEqual(sets(fabric.metered.ours("ibqueryerrors", "-k", stdout=full).ok(255)), [])
        traffic = sets(fabric.metered.ours("ibqueryerrors", "-K", *leaf).ok(1))
        self.assertCountEqual(
            traffic, [(id, port, mask) for port in range(5) for id, mask in ((18, "f000"), (29, "00ff"))]
        )
        errors = sets(fabric.metered.ours("ibqueryerrors", "-k", *leaf).ok(1))
        self.assertCountEqual(errors, [(18, port, "0fff") for port in range(5)])
        details = sets(fabric.metered.ours("ibqueryerrors", "-k", "--details", "-D", "0").ok())
        self.assertCountEqual(details, [(18, 1, "0fff"), (21, 1, "003f"), (22, 1, "000f")])
        self.assertEqual(re.findall('Errors for .* "(.*)"', fabric.old("ibqueryerrors").ok(1).stdout), [SPINE])


class Images(Comparison):
    def host(self, scenario):
        return self.use(harness.ImageHost(scenario))

    def test_wide_counters(self):
        host = self.host("worn_ndr")
        self.assertIn("[SymbolErrorCounter == 5000000000 (4.657G)]", self.assert_same_report(host, "--data").stdout)
        self.assert_same_report(host, "--counters", status=0)
        host.ours("ibqueryerrors", "-k").ok(1)
        self.assert_same_report(host, status=0)
        self.assertIn("PortXmitData == 257 ", host.old("ibqueryerrors", "--counters").ok().stdout)

    def test_xdr_without_lid_routed_smps(self):
        host = self.host("worn_xdr_without_lid_routed_smps")
        guid = re.search(r'Errors for (\w+) "leaf02"', host.ours("ibqueryerrors").ok(1).stdout).group(1)
        self.assertRegex(host.ours("ibqueryerrors", "-r", "-G", guid).ok(1).stdout, r"\( 2X +212.5 Gbps .*Could be 4X")

    def test_a_busy_sa_is_asked_again_and_the_timeout_holds(self):
        result = self.host("busy_sa").ours("ibqueryerrors", "-t", 50).ok(1)
        self.assertEqual(result.stderr, "")
        self.assertIn("3 ports have errors", result.stdout)
        self.assertEqual({sent.timeout_ms for sent in result.sent if sent.mad[1] == PMA}, {50})

    def test_service_levels_come_from_the_sa(self):
        host = self.host("busy_sa")
        for arguments, levels in (([], {0, 5}), (["-D", "0,1,5,3"], {5}), (["--skip-sl"], {0})):
            result = host.ours("ibqueryerrors", *arguments).ok(1)
            self.assertEqual({sent.sl for sent in result.sent if sent.mad[1] == PMA}, levels)

    def test_a_lid_that_was_not_read_is_not_blamed_on_the_manager(self):
        result = self.host("lost_replies").ours("ibqueryerrors", "-t", 20).ok(255)
        self.assertRegex(result.stderr, r"leaf02 .*: PortCounters: not asked, as the LID was not read")
        self.assertNotIn("subnet manager", result.stderr)

    def test_ports_that_were_read_are_cleared_though_later_ones_were_silent(self):
        result = self.host("half_answered").ours("ibqueryerrors", "-t", 20, "-k", "--details", "-D", "0,1,5,3").ok(1)
        self.assertEqual({port for _, port, _ in sets(result)} - {0}, {1, 2, 3})
        self.assertRegex(result.stderr, r"^[^\n]*ports 4-8: PortCountersExtended: no answer\n$")

    def test_one_in_a_hundred_mads_lost(self):
        result = self.host("large_and_lossy").ours("ibqueryerrors", "-t", 20).ok()
        self.assertRegex(result.stdout, r" 560 nodes checked.*\n.* 2048 ports checked")
        self.assertEqual(result.stderr, "")
