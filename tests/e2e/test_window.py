"""`check` on ibsim with OpenSM, while the fabric changes in its window."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import harness
from dumps import xdr
from harness.ibsim import wait_until

LEAF, SPINE, ONE, OTHER = "pod1-leaf02", "pod1-spine02", "gpu0002 mlx5_0", "gpu0003 mlx5_0"


class Window(harness.TestCase):
    def fabric(self, **options):
        return self.use(harness.Fabric(harness.fat_tree(8, 4), **options))

    def check_while(self, fabric, happen):
        """The check is held once its line of progress says that the window is open, until the change is made."""
        argv = [harness.PROGRAM, "check", "--json", "--window", "0.5", "-t", "200"]
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen(argv, env=fabric.env, cwd=fabric.cwd, stdout=subprocess.PIPE, stderr=terminal) as check:
            os.close(terminal)
            shown = b""
            while b"Watching" not in shown:
                shown += os.read(screen, 4096)
            check.send_signal(signal.SIGSTOP)
            try:
                happen()
            finally:
                check.send_signal(signal.SIGCONT)
            report = json.loads(check.communicate()[0])
        self.assertEqual(check.returncode, {"ok": 0, "warning": 1, "error": 2}[report["status"]])
        return report

    def trade_lids(self, fabric):
        """Another OpenSM takes over, with other LIDs for ONE and OTHER."""
        lids = {fabric.guid(ONE) + 1: fabric.lid(OTHER), fabric.guid(OTHER) + 1: fabric.lid(ONE)}
        folder = Path(fabric.env["FABRIC_DIR"])
        fabric.signal_sm(signal.SIGKILL)
        wait_until(lambda: fabric.ours("sminfo", "-t", 50).status, "OpenSM to end")
        (folder / "guid2lid").write_text("".join(f"{guid:#x} {lid:#06x} {lid:#06x}\n\n" for guid, lid in lids.items()))
        log = folder / "second.log"
        argv = ["opensm", "-d2", "-x", "-s", "0", "-f", log]
        env = {**fabric.env, "LSAN_OPTIONS": "detect_leaks=0"}
        manager = subprocess.Popen(argv, env=env, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(manager.wait)
        self.addCleanup(manager.kill)
        wait_until(lambda: log.exists() and "SUBNET UP" in log.read_text(), "the second OpenSM")

    def assert_one_finding(self, report, rule, name):
        self.assertEqual([found["rule"] for found in report["findings"]], [rule], report["findings"])
        self.assertIn(name, [port["name"] for port in report["findings"][0]["ports"]])
        self.assertNotEqual(report["status"], "ok")
        self.assertNotIn(rule, [entry["rule"] for entry in report["summary"]["rules_not_run"]])

    def test_links_and_switches_that_die(self):
        for cable, rule, name in (
            (lambda fabric: fabric.at(LEAF, 6), "link-lost", LEAF),
            (lambda fabric: fabric.at(LEAF, 1), "node-lost", LEAF),
            (lambda fabric: f'"{fabric.id(SPINE)}"', "node-lost", SPINE),
            (lambda fabric: f'"{fabric.id(LEAF)}"', "node-lost", LEAF),
        ):
            with self.subTest(rule=rule, name=name), harness.Fabric(harness.fat_tree(8, 4)) as fabric:
                report = self.check_while(fabric, lambda: fabric.console(f"Unlink {cable(fabric)}"))
                self.assert_one_finding(report, rule, name)

    def test_faults_of_xdr_boxes_are_one_finding_each(self):
        def chips(box):
            return [f"MF0;{box}:Q3400_RA/U{plane}" for plane in range(1, 5)]

        def count(counter, boxes, port):
            for chip in (chip for box in boxes for chip in chips(box)):
                fabric.set_counter(chip, port, f"PortCounters.{counter}", 1)

        # ibsim knows no XDR, and the names alone make the boxes.
        fabric = self.use(harness.Fabric(xdr().text().replace("1xXDR", "4xHDR"), host=chips("leaf1")[0]))
        for happen, rule in (
            (lambda: count("LinkErrorRecoveryCounter", ["leaf2"], 1), "link-errors"),
            (lambda: count("LinkDownedCounter", ["leaf1", "leaf2", "leaf3"], 10), "link-restarted"),
            (lambda: [fabric.drop(chips("spine2")[1], port) for port in (1, 2, 3, 15, 16)], "unresponsive"),
        ):
            found = [finding["rule"] for finding in self.check_while(fabric, happen)["findings"]]
            self.assertEqual([name for name in found if name != "errors-in-history"], [rule])

    def test_the_manager_dies(self):
        fabric = self.fabric()
        report = self.check_while(fabric, lambda: fabric.signal_sm(signal.SIGKILL))
        self.assert_one_finding(report, "no-sm", "gpu0001 mlx5_0")

    def test_two_hosts_trade_lids(self):
        fabric = self.fabric()
        fabric.set_counter(ONE, 1, "PortCounters.SymbolErrorCounter", 500)
        report = self.check_while(fabric, lambda: self.trade_lids(fabric))
        self.assert_one_finding(report, "errors-in-history", ONE)
        reasons = {entry["rule"]: entry["reason"] for entry in report["summary"]["rules_not_run"]}
        self.assertIn("on 2 of the ports", reasons["link-errors"])

    def test_a_cache_with_stale_lids_reads_and_clears_the_right_node(self):
        fabric, cache = self.fabric(), self.folder() / "cache"
        fabric.ours("ibnetdiscover", "--cache", cache).ok()
        self.assertNotIn("out of date", fabric.ours("ibqueryerrors", "--load-cache", cache).ok().stderr)
        self.trade_lids(fabric)
        fabric.set_counter(ONE, 1, "PortCounters.SymbolErrorCounter", 11)
        fabric.set_counter(OTHER, 1, "PortCounters.SymbolErrorCounter", 22)
        result = fabric.ours("ibqueryerrors", "--load-cache", cache, "-k", "-G", hex(fabric.guid(ONE) + 1)).ok(1)
        self.assertIn("SymbolErrorCounter == 11", result.stdout)
        self.assertIn("out of date", result.stderr)
        left = fabric.old("ibqueryerrors").stdout
        self.assertEqual(re.findall(r'Errors for .*"(.*)"\n.*SymbolErrorCounter == (\d+)', left), [(OTHER, "22")])
