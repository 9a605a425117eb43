"""`check` on ibsim with OpenSM: nothing on a healthy fat tree, and each injected fault by name."""

import re
import signal
import threading

import harness

TREE = harness.fat_tree(8, 4)


def findings(report, least="info"):
    ranks = ["info", "warning", "error"]
    return sorted(
        (found["rule"], *sorted(f"{port['name']}/{port['port']}" for port in found["ports"]))
        for found in report["findings"]
        if ranks.index(found["severity"]) >= ranks.index(least)
    )


def with_rate(topology, host, rate):
    """Both ends of that adapter's link get another rate."""
    name = re.search(rf'"(H-\w+)"\s+# "{host}"', topology)[1]
    topology = re.sub(rf'(\t"{name}"\[1\].*)4xHDR', rf"\g<1>{rate}", topology)
    return re.sub(rf'(Ca\t1 "{name}".*\n.*)4xHDR', rf"\g<1>{rate}", topology)


class Check(harness.TestCase):
    def fabric(self, topology=TREE, **options):
        return self.use(harness.Fabric(topology, **options))

    def check(self, place, status, *arguments):
        return place.ours("check", "--json", "--window", "0", "-t", "200", *arguments).ok(status).json()

    def test_healthy(self):
        result = self.fabric().metered.ours("check", "--json", "--window", "0.05").ok()
        report = result.json()
        self.assertEqual((report["status"], report["complete"], report["findings"]), ("ok", True, []))
        expected = {"switches": 6, "adapters": 16, "links": 32, "ports_read": 64, "ports_unread": 0}
        self.assertEqual({key: report["summary"][key] for key in expected}, expected)
        self.assertEqual(result.counts["sets"], 0)
        self.assertLessEqual(result.counts["smps_on_one"], 2)
        self.assertLessEqual(result.counts["gmps_on_one"], 4)

    def test_a_check_that_reads_once_asks_each_port_for_its_errors_and_not_for_traffic(self):
        requests = self.fabric().metered.ours("check", "--window", "0").ok().requests
        attributes = [int.from_bytes(mad[16:18], "big") for mad in requests if mad[1] == 0x04]
        port_counters, extended_counters = 0x12, 0x1D
        self.assertEqual((attributes.count(port_counters), attributes.count(extended_counters)), (64, 0))

    def test_no_subnet_manager_is_one_finding_and_the_cabling_is_still_checked(self):
        report = self.check(self.fabric(with_rate(TREE, "gpu0002 mlx5_1", "1xHDR"), sm=False), 2)
        self.assertEqual(findings(report), [("link-narrow", "gpu0002 mlx5_1/1", "pod1-leaf02/2"), ("no-sm",)])
        self.assertEqual((report["summary"]["links"], report["complete"]), (32, False))

    def test_slow_link_and_counters(self):
        fabric = self.fabric(with_rate(TREE, "gpu0002 mlx5_1", "4xFDR"))
        fabric.set_counter("pod1-leaf03", 1, "PortCounters.SymbolErrorCounter", 65535)
        fabric.set_counter("pod1-leaf04", 1, "PortCounters.LinkDownedCounter", 2)
        fabric.set_counter("pod1-leaf04", 2, "PortCounters.PortXmitData", 2**32 - 1)
        self.assertEqual(
            findings(self.check(fabric, 1)),
            [
                ("counter-saturated", "gpu0003 mlx5_0/1", "pod1-leaf03/1"),
                ("errors-in-history", "gpu0004 mlx5_0/1", "pod1-leaf04/1"),
                ("link-slow", "gpu0002 mlx5_1/1", "pod1-leaf02/2"),
            ],
        )

    def test_rising_errors(self):
        fabric, done = self.fabric(), threading.Event()

        def spoil():
            for count in range(1, 60000):
                fabric.set_counter("pod1-leaf02", 5, "PortCounters.SymbolErrorCounter", count)
                if done.wait(0.01):
                    return

        spoiler = threading.Thread(target=spoil)
        spoiler.start()
        try:
            report = self.check(fabric, 2, "--window", "1")
        finally:
            done.set()
            spoiler.join()
        self.assertEqual(findings(report), [("link-errors", "pod1-leaf02/5", "pod1-spine01/3")])

    def test_silent_host_and_silent_agent(self):
        fabric = self.fabric()
        fabric.drop("gpu0003 mlx5_0", 1)
        fabric.drop("gpu0004 mlx5_0", 1, 0x12)
        report = self.check(fabric, 2)
        self.assertEqual(findings(report), [("counters-unread", "gpu0004 mlx5_0/0"), ("unresponsive", "pod1-leaf03/1")])
        self.assertEqual((report["complete"], report["summary"]["ports_unread"]), (False, 1))

    def test_duplicates(self):
        fabric = self.fabric()
        lid = fabric.lid("gpu0002 mlx5_0")
        fabric.console(
            f"Baselid {fabric.at('gpu0003 mlx5_0', 1)} {lid}",
            f"Guid \"{fabric.id('gpu0004 mlx5_1')}\" {fabric.guid('gpu0002 mlx5_1'):#x}",
        )
        self.assertEqual(
            findings(self.check(fabric, 2), "error"),
            [
                ("duplicate-guid", "gpu0002 mlx5_1/0", "gpu0004 mlx5_1/0"),
                ("duplicate-lid", "gpu0002 mlx5_0/1", "gpu0003 mlx5_0/1"),
            ],
        )

    def test_two_switches_with_one_guid(self):
        fabric = self.fabric()
        fabric.console(f"Guid \"{fabric.id('pod1-leaf04')}\" {fabric.guid('pod1-leaf02'):#x}")
        report = self.check(fabric, 2)
        self.assertEqual(findings(report, "error"), [("duplicate-guid", "pod1-leaf02/0", "pod1-leaf04/0")])
        self.assertEqual(report["summary"]["links"], 32)

    def test_link_that_the_manager_has_not_brought_up(self):
        fabric = self.fabric()
        fabric.signal_sm(signal.SIGSTOP)
        near, far = fabric.at("pod1-leaf02", 1), fabric.at("gpu0002 mlx5_0", 1)
        fabric.console(f"Unlink {near}", f"Link {near} {far}")
        self.assertIn(("link-not-active", "gpu0002 mlx5_0/1", "pod1-leaf02/1"), findings(self.check(fabric, 2)))

    def test_a_missing_uplink_and_a_looped_cable(self):
        fabric = self.fabric(harness.fat_tree(8, 3))
        fabric.console(f"Unlink {fabric.at('pod1-leaf02', 6)}")
        fabric.console(f"Link {fabric.at('pod1-spine01', 7)} {fabric.at('pod1-spine01', 8)}")
        fabric.resweep()
        self.assertEqual(
            findings(self.check(fabric, 1)),
            [("looped-cable", "pod1-spine01/7", "pod1-spine01/8"), ("uplink-missing", "pod1-leaf02/6")],
        )

    def test_a_dead_spine_is_one_error(self):
        fabric = self.fabric()
        for port in range(1, 9):
            fabric.drop("pod1-spine02", port)
        report = self.check(fabric, 2, "--plan", self.file(TREE))
        self.assertNotIn("plan-missing", [found[0] for found in findings(report)])
        errors = findings(report, "error")
        self.assertEqual([(found[0], len(found) - 1) for found in errors], [("unresponsive", 8)])

    def test_a_link_that_carries_nothing_is_one_error(self):
        fabric, snapshot = self.fabric(), self.folder() / "before"
        fabric.ours("snapshot", snapshot).ok()
        fabric.drop("pod1-leaf02", 5)
        one = ("unresponsive", "pod1-leaf02/5", "pod1-spine01/3")
        self.assertEqual(findings(self.check(fabric, 2, "--window", 0), "error"), [one])
        fabric.drop("pod1-leaf03", 6)
        errors = findings(self.check(fabric, 2, "--window", 0, "--since", snapshot), "error")
        self.assertEqual(
            sorted(sorted(found[1:]) for found in errors), [list(one[1:]), ["pod1-leaf03/6", "pod1-spine02/5"]]
        )

    def test_flaps_and_error_rates_since_a_snapshot(self):
        fabric, snapshot = self.fabric(), self.folder() / "before"
        fabric.set_counter("gpu0003 mlx5_0", 1, "PortCounters.LinkDownedCounter", 1)
        fabric.ours("snapshot", snapshot).ok()
        for name, count in ("pod1-leaf02", 2), ("gpu0002 mlx5_0", 2), ("pod1-leaf03", 2), ("gpu0003 mlx5_0", 0):
            fabric.set_counter(name, 1, "PortCounters.LinkDownedCounter", count)
        fabric.set_counter("pod1-leaf04", 1, "PortCounters.SymbolErrorCounter", 5000)
        self.assertEqual(
            findings(self.check(fabric, 2, "--since", snapshot), "warning"),
            [
                ("bit-error-rate", "gpu0004 mlx5_0/1", "pod1-leaf04/1"),
                ("link-flapping", "gpu0002 mlx5_0/1", "pod1-leaf02/1"),
            ],
        )

    def test_snapshots_that_cannot_tell_of_flaps(self):
        def reasons(*arguments):
            summary = harness.ours(*arguments, "--json").json()["summary"]
            return {entry["rule"]: entry["reason"] for entry in summary["rules_not_run"]}

        fabric, before, after = self.fabric(), self.folder() / "before", self.folder() / "after"
        fabric.drop("gpu0003 mlx5_0", 1, 0x12)
        for path in before, after:
            fabric.ours("snapshot", path).ok()
        self.assertIn("on 1 of the links", reasons("--from", after, "check", "--since", before)["link-flapping"])
        self.assertIn("not older", reasons("--from", after, "check", "--since", after)["link-flapping"])
        self.assert_fails(harness.ours("--demo", "check", "--since", before), "another fabric", status=3)

    def test_partitions_that_keep_a_host_apart(self):
        loner = int(re.search(r'"H-(\w+)"\s+# "gpu0003 mlx5_1"', TREE)[1], 16) + 1
        others = ",".join(
            f"0x{guid}=full" for guid in re.findall(r"^\[1\]\((\w+)\)", TREE, re.M) if int(guid, 16) != loner
        )
        partitions = self.file(f"Default=0x7fff: ALL=limited, SELF=full;\nJobs=0x5: {others};\n")
        report = self.check(self.fabric(opensm_arguments=f"-P {partitions}"), 0, "--window", "0.01")
        self.assertEqual(findings(report), [("no-common-partition", "gpu0003 mlx5_1/1")])

    def test_a_site_reaches_exit_0_by_accepting_and_skipping(self):
        fabric = self.fabric(with_rate(with_rate(TREE, "gpu0002 mlx5_1", "4xFDR"), "gpu0003 mlx5_1", "1xHDR"))
        headings = [line for line in fabric.ours("check", "--window", "0").ok(1).stdout.splitlines() if "<->" in line]
        accepted = self.file("\ufeff# known\r\n" + "\r\n".join(headings))
        self.assertEqual(self.check(fabric, 0, "--accept", accepted)["summary"]["findings_accepted"], 2)
        self.check(fabric, 1, "--accept", self.file("link-slow pod1-leaf02 port 3\nlink-narrow gpu0003 mlx5_1\n"))
        report = self.check(fabric, 0, "--skip", "link-slow,link-narrow")
        self.assertIn({"rule": "link-slow", "reason": "skipped"}, report["summary"]["rules_not_run"])

    def test_thresholds_and_slips_of_the_hand(self):
        def rules(*arguments):
            return {found["rule"] for found in harness.ours("--demo", "check", "--json", *arguments).json()["findings"]}

        self.assertEqual(rules() - rules("--threshold", "congestion=0.9"), {"congestion"})
        for arguments in ("--skip", "link-slwo"), ("--threshold", "flops=2"), ("--accept", self.file("\nlink-slwo x")):
            self.assert_fails(harness.ours("--demo", "check", *arguments), "is not", status=3)

    def test_the_demo_names_its_bad_cable_in_text(self):
        text = harness.ours("--demo", "check").ok(2).stdout
        self.assertIn("ERROR  link-errors  leaf07 port 39 (cage 20/1) <-> spine02 port 27 (cage 14/1)\n", text)
        self.assertRegex(" ".join(text.split()), r"\d+ symbol errors.* replace the fibre between MT\w+ and MT\w+\.")

    def test_bad_usage_could_not_look(self):
        self.assert_fails(harness.ours("--demo", "check", "--window", "soon"), "--window", "'soon'", status=3)
