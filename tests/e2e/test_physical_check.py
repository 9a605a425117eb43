"""`check` and `inspect` on ibsim, where the vendor rig injects each of its faults."""

import csv

import harness
from harness.exporter import Metrics

LEAF, HOST, SPINE = "pod1-leaf02", "gpu0002 mlx5_1", "pod1-spine02"
RULES = {"optics-weak", "module-hot", "switch-hot", "fan-failed", "cable-dark", "pcie-degraded", "firmware-mixed"}


def places(report):
    return [(found["rule"], found["ports"][0]["name"], found["ports"][0]["port"]) for found in report["findings"]]


def not_run(report):
    return {entry["rule"]: entry["reason"] for entry in report["summary"]["rules_not_run"]}


class OnVendorRig(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4)))
        cls.leaf, cls.host = cls.fabric.lid(LEAF), cls.fabric.lid(HOST)

    def check(self, faults, *arguments):
        return self.fabric.vendor.ours("check", "--window", 0, "--json", *arguments, env={"VENDOR_FAULTS": faults})

    def test_a_healthy_fabric_has_no_finding(self):
        for chip in "0x24d", "0x257", "0x25b":
            result = self.fabric.vendor.ours("check", "--physical", "--window", 0, "--json", env={"VENDOR_HW_ID": chip})
            self.assertEqual(places(result.ok().json()), [])
            self.assertFalse((RULES | {"bit-error-rate", "link-flapping"}) & set(not_run(result.json())))
            self.assertEqual(result.counts["sets"], 0)

    def test_each_fault_is_one_finding_at_its_place(self):
        of_ports = {"dim": "optics-weak", "hot": "module-hot", "ber": "bit-error-rate", "fell": "link-flapping"}
        expected = {f"{kind}:{self.leaf}:6": (rule, LEAF, 6) for kind, rule in of_ports.items()}
        expected |= {f"{kind}:{self.host}:1": (rule, HOST, 1) for kind, rule in of_ports.items()}
        expected |= {f"fan:{self.leaf}": ("fan-failed", LEAF, 0), f"pcie:{self.host}": ("pcie-degraded", HOST, 0)}
        expected |= {f"old:{lid}": ("firmware-mixed", name, 0) for lid, name in ((self.leaf, LEAF), (self.host, HOST))}
        for fault, place in expected.items():
            with self.subTest(fault):
                self.assertEqual(places(self.check(fault, "--physical").json()), [place])

    def test_the_default_reads_firmware_alone_where_nothing_is_wrong(self):
        result = self.check(f"old:{self.leaf},dim:{self.leaf}:6").ok()
        self.assertEqual(places(result.json()), [("firmware-mixed", LEAF, 0)])
        self.assertEqual([mad[17] for mad in result.requests if mad[1] == 0x0A], [0x17] * 22)
        self.assertEqual(not_run(result.json())["optics-weak"], "give --physical")

    def test_what_was_not_checked_is_short_to_read(self):
        self.assertEqual(
            [line for line in harness.ours("--demo", "check").stdout.splitlines() if "Not checked" in line],
            [
                "Not checked: node-lost, link-lost, link-flapping, bit-error-rate (keep a history, or give --since).",
                "Not checked: the physical layer (give --physical).",
            ],
        )

    def test_the_work_list_has_the_serial_number_of_each_plug_that_moves(self):
        for action in "swap", "move":
            plan = f"node,port,peer,peer_port\n{LEAF},2,gpu0002 mlx5_0,1\n"
            plan += f"{LEAF},1,{HOST},1\n" if action == "swap" else ""
            result = self.fabric.vendor.ours("check", "--window", 0, "--csv", "--plan", self.file(plan)).ok(2)
            (row,) = csv.DictReader(result.stdout.splitlines())
            self.assertEqual(row["action"], action)
            self.assertRegex(row["serial"], "^MT0")
            self.assertRegex(row["other_serial"], "^MT0")

    def test_by_default_a_finding_gets_its_serial_numbers_and_its_cause(self):
        self.fabric.set_counter(LEAF, 6, "PortCounters.SymbolErrorCounter", 65535)
        self.addCleanup(self.fabric.set_counter, LEAF, 6, "PortCounters.SymbolErrorCounter", 0)
        (found,) = self.check(f"dim:{self.leaf}:6").ok(1).json()["findings"]
        serials = [f"MT{self.leaf:05}C03", f"MT{self.fabric.lid(SPINE):05}C02"]
        self.assertEqual(
            [(port["label"], port["module_serial"]) for port in found["ports"]], [*zip(("3/2", "2/1"), serials)]
        )
        self.assertIn("Lane 2 at pod1-leaf02 receives -10.0 dBm, where the module's limit is -7.0", found["message"])
        self.assertIn(f"Clean or replace the fibre between {serials[0]} and {serials[1]}.", found["advice"])

    def test_by_default_link_downs_get_their_reason(self):
        self.fabric.set_counter(LEAF, 6, "PortCounters.LinkDownedCounter", 4)
        self.addCleanup(self.fabric.set_counter, LEAF, 6, "PortCounters.LinkDownedCounter", 0)
        (found,) = self.check(f"fell:{self.leaf}:6").ok().json()["findings"]
        self.assertIn("last fall, at pod1-leaf02: alignment loss", found["message"])

    def test_the_metrics_have_what_the_alerts_ask_for(self):
        faults = {"VENDOR_FAULTS": f"dim:{self.leaf}:6"}
        page = Metrics(self.fabric.vendor.ours("metrics", "--fabric", "--physical", env=faults).ok().stdout)
        self.assertEqual(page.value("infiniband_port_findings", rule="optics-weak", name=LEAF, port=6), 1)
        self.assertEqual(page.value("infiniband_physical_nodes_unread"), 0)

    def test_a_fabric_that_ignores_vendor_mads_is_incomplete_only_under_physical(self):
        report = self.fabric.ours("check", "--window", 0, "--json").ok().json()
        self.assertIn("22 nodes do not answer vendor MADs", not_run(report)["firmware-mixed"])
        report = self.fabric.ours("check", "--physical", "--window", 0, "--json").ok(1).json()
        self.assertEqual((report["complete"], report["findings"]), (False, []))
        self.assertEqual({not_run(report)[rule] for rule in RULES}, {not_run(report)["firmware-mixed"]})

    def test_a_physical_snapshot_is_judged_as_its_fabric_was(self):
        path, faults = self.folder() / "snapshot", {"VENDOR_FAULTS": f"dim:{self.leaf}:6"}
        self.fabric.vendor.ours("snapshot", "--physical", path, env=faults).ok()
        report = harness.ours("--from", path, "check", "--physical", "--json").ok(1).json()
        self.assertEqual((places(report), report["complete"]), ([("optics-weak", LEAF, 6)], True))

    def test_inspect_shows_both_ends_by_number_or_by_label(self):
        faults = {"VENDOR_FAULTS": f"dim:{self.leaf}:6"}
        text = self.fabric.vendor.ours("inspect", LEAF, "3/2", env=faults).ok().stdout
        self.assertRegex(text, rf"^ +{LEAF} port 6 +{SPINE} port 3\n")
        self.assertRegex(text, r"\n  lane 2 +-10.00 TOO LOW +0.41\n")
        near, far = self.fabric.vendor.ours("inspect", LEAF, 6, "--json", env=faults).ok().json()["ports"]
        self.assertEqual((near["lanes"][1]["rx_power_dbm"], far["name"], far["port"]), (-10, SPINE, 3))
        self.assert_fails(self.fabric.vendor.ours("inspect", LEAF, "9/9"), "has no port '9/9'", status=3)

    def test_inspect_shows_a_node_and_says_what_it_could_not_read(self):
        shown = (
            self.fabric.vendor.ours("inspect", LEAF, "--json", env={"VENDOR_FAULTS": f"fan:{self.leaf}"}).ok().json()
        )
        self.assertEqual([fan["fan"] for fan in shown["nodes"][0]["fans"] if fan["too_slow"]], [3])
        self.assertEqual(len(shown["ports"]), 8)
        plain = self.fabric.ours("inspect", LEAF, "--json").ok(1).json()
        self.assertEqual((plain["nodes"][0]["fans"], plain["ports"][0]["symbol_errors"]), (None, 0))
        self.assertIn("does not answer vendor MADs", plain["unread"])


class Dark(harness.TestCase):
    def test_a_dead_spine_is_one_finding_and_half_used_modules_are_none(self):
        for shape, dead in ((8, 4), SPINE), ((8, 8), "pod1-spine04"), ((8, 8), LEAF), ((6, 3), None):
            with self.subTest(shape=shape, dead=dead), harness.Fabric(harness.fat_tree(*shape)) as fabric:
                if dead:
                    fabric.console(f'Unlink "{fabric.id(dead)}"')
                    fabric.resweep()
                report = fabric.vendor.ours("check", "--physical", "--window", 0, "--json").json()
                found = [(found["rule"], found["severity"]) for found in report["findings"]]
                self.assertEqual(
                    [each for each in found if each[1] != "info"], [("cable-dark", "warning")] * bool(dead)
                )
                self.assertEqual(found.count(("cable-dark", "info")), 0)
