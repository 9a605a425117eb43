"""check on designs other than the regular fat tree: none is a fault, and a switch that is off is one."""

import harness
from dumps import Dump


class Design(Dump):
    def link(self, near, far, cables=1, rate="4xHDR"):
        for _ in range(cables):
            self.cable(near, self._free_port(near), far, self._free_port(far), rate)
        return self

    def _free_port(self, key):
        if key not in self.nodes:
            self.switch(key, 40)
        return next(port for port in range(1, 41) if (self.nodes[key], port) not in self.cables)

    def hosts(self, switch, count, rate="4xHDR"):
        for _ in range(count):
            name = f"host{self.made}"
            self.add(name).link(switch, name, rate=rate)
        return self

    def leaf(self, name, hosts, spines, cables, rate="4xHDR"):
        self.hosts(name, hosts, rate)
        for spine in spines:
            self.link(name, spine, cables)
        return self


def two_tiers(*leaves):
    """A leaf is its hosts, its cables to each of four spines, and perhaps its hosts' rate."""
    design = Design()
    for number, (hosts, *rest) in enumerate(leaves):
        design.leaf(f"leaf{number}", hosts, [f"spine{spine}" for spine in range(4)], *rest)
    return design


def pods():
    design = Design()
    for pod in "abc":
        for leaf in range(4):
            design.leaf(f"{pod}-leaf{leaf}", 8, [f"{pod}-spine{spine}" for spine in range(4)], 2)
    return design


def three_tiers():
    design = pods()
    for pod in "abc":
        for spine in range(4):
            design.leaf(f"{pod}-spine{spine}", 0, [f"core{spine}x", f"core{spine}y"], 2)
    return design


def dragonfly_plus():
    design = pods()
    for near, far in "ab", "bc", "ca":
        for spine in range(4):
            design.link(f"{near}-spine{spine}", f"{far}-spine{spine}", 4)
    return design


def torus(hosts):
    design = Design()
    for at, count in enumerate(hosts):
        design.leaf(f"s{at}", int(count), [f"s{(at + 4) % 16}", f"s{at // 4 * 4 + (at + 1) % 4}"], 2)
    return design


class Shapes(harness.TestCase):
    def check(self, text):
        return harness.ours("--from", self.file(text), "check", "--json").json()

    def findings(self, design):
        found = self.check(design.text())["findings"]
        return [(each["rule"], *sorted({port["name"] for port in each["ports"]})) for each in found]

    def test_designs_are_no_faults(self):
        full = [(16, 4)] * 3
        for name, design, tiers in (
            ("a leaf that is three quarters full", two_tiers(*full, (12, 3)), 2),
            ("a leaf of slower hosts", two_tiers(*full, (16, 2, "4xEDR")), 2),
            ("a leaf of split ports", two_tiers(*full, (20, 3, "2xHDR")), 2),
            ("storage leaves with more uplinks", two_tiers((20, 2), (20, 2), (16, 4), (16, 4)), 2),
            ("one leaf of each kind", two_tiers((20, 2), (8, 4)), 2),
            ("hosts on a spine", two_tiers(*[(16, 2)] * 4).hosts("spine1", 5), 2),
            ("a host on a core switch", three_tiers().hosts("core0x", 1), 3),
            ("Dragonfly+", dragonfly_plus(), 2),
            ("a torus with unequal switches", torus("4404284414244181"), None),
            ("another", torus("8041820448120481"), None),
        ):
            with self.subTest(name):
                report = self.check(design.text())
                self.assertEqual((report["findings"], report["summary"]["tiers"]), ([], tiers))

    def test_a_full_leaf_with_half_its_uplinks_is_a_fault(self):
        self.assertEqual(self.findings(two_tiers(*[(16, 4)] * 3, (16, 2))), [("uplink-missing", "leaf3")])

    def test_so_is_one_cable_of_a_leaf_with_few_hosts(self):
        design = two_tiers(*[(16, 4)] * 3, (2, 4)).unplug("leaf3", 3)
        self.assertEqual(self.findings(design), [("uplink-missing", "leaf3")])

    def test_a_spine_or_core_switch_that_is_off_is_one_finding(self):
        leaves = [f"b-leaf{leaf}" for leaf in range(4)]
        self.assertEqual(self.findings(three_tiers().remove("b-spine0")), [("uplink-missing", *leaves)])
        spines = [f"{pod}-spine2" for pod in "abc"]
        self.assertEqual(self.findings(three_tiers().remove("core2x")), [("uplink-missing", *spines)])

    def test_cables_that_a_cut_file_lost_are_not_missing(self):
        text = two_tiers(*[(4, 2)] * 4).text()
        report = self.check(text[: text.index("[8]", text.index('"leaf1" enhanced'))])
        self.assertEqual({finding["rule"] for finding in report["findings"]}, {"file-damaged"})
        self.assertIn("uplink-missing", [entry["rule"] for entry in report["summary"]["rules_not_run"]])
