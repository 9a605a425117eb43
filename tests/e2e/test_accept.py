"""--accept and --skip, for the fabric and the host."""

import re

import harness
from harness.sysfs import Sysroot


class OfFabric(harness.TestCase):
    """The demo has one slow link, at leaf01 port 58."""

    def check(self, text):
        return harness.ours("--demo", "check", "--json", "--window", 0, "--accept", self.file(text))

    def is_slow(self, result):
        return "link-slow" in [finding["rule"] for finding in result.json()["findings"]]

    def test_ways_to_write_a_line(self):
        ends = next(f for f in self.check("").json()["findings"] if f["rule"] == "link-slow")["ports"]
        near, far = sorted(ends, key=lambda end: end["name"] != "leaf01")
        for line in (
            "link-slow",
            "LINK-SLOW  # all of them",
            "link-slow leaf01 port 58  # see also port 3",
            "link-slow leaf01 port 58 #4711",
            "link-slow leaf01 #4711",
            "link-slow\tLEAF01\tPort\t58",
            "link-slow\u00a0leaf01\u00a0port\u00a058",
            'link-slow "leaf01" port 58',
            "WARN   link-slow  leaf01 port 58 (cage 29/2) <-> anything",
            "link-slow leaf02 port 1, leaf01 port 58",
            f"link-slow {hex(int(near['guid'], 16)).upper()} port 58",
            f"link-slow Quantum Mellanox Technologies ({near['guid']}) port 58",
            f"link-slow {far['name'].split()[0]}",
        ):
            result = self.check(line)
            self.assertEqual((self.is_slow(result), result.stderr), (False, ""), line)
            self.assertEqual(result.json()["summary"]["findings_accepted"], 1)

    def test_another_place_or_rule_is_not_accepted(self):
        for line in ("link-slow leaf01 port 57", "link-slow leaf02", "link-narrow leaf01 port 58"):
            self.assertTrue(self.is_slow(self.check(line)), line)

    def test_a_line_that_can_never_match(self):
        places = ["leaf01 58", "leaf01/58", "leaf01:58", "leaf01 p58", "leaf01, leaf02", "port 58", "12 findings"]
        places += [f"leaf01 port {port}" for port in ("", "two", "99", "99999", "-1", "57-58", "57,58", "58 is slow")]
        places += ["leaf01 port 1, leaf01 port 2, leaf01 port 3 and 5 more"]
        for line in [f"link-slow {place}" for place in places] + ["port-slow mlx5_0", "leaf01 port 58"]:
            with self.subTest(line):
                self.assert_fails(self.check(f"# known\n{line}\n"), "line 2: ", status=3)

    def test_a_node_that_is_away_is_only_noted(self):
        result = self.check("link-slow leaf01\nlink-slow gpu99 mlx5_0 port 1\nlink-slow rack #3 port 1\n")
        self.assertFalse(self.is_slow(result))
        self.assertIn("line 2 accepts nothing, as 'gpu99 mlx5_0' is not here; nor are the nodes of 1", result.stderr)

    def test_a_line_about_a_node_that_has_died_does_not_stop_the_check(self):
        whole = harness.fat_tree(16, 8)
        name = re.search(r'# "(\S*spine\S*)"', whole).group(1)
        guid = re.search(rf'"(S-\w+)"\s+# "{name}"', whole).group(1)
        records = [record for record in whole.split("\n\n") if not re.search(rf'^Switch.*"{guid}"', record, re.M)]
        now = "\n".join(line for line in "\n\n".join(records).split("\n") if guid not in line)
        arguments = ["--since", self.file(whole), "--accept", self.file(f"link-slow {name} port 40")]
        result = harness.ours("--from", self.file(now), "check", *arguments).ok(2)
        self.assertIn(f"node-lost  {name}", result.stdout)


class OfHost(harness.TestCase):
    def setUp(self):
        self.tree = Sysroot(self.folder()).add("mlx5_0").add("mlx5_1")
        self.tree.write("mlx5_1/device", {"current_link_width": 8})

    def run_on_tree(self, *arguments):
        return harness.ours("--sysroot", self.tree, *arguments)

    def test_the_check(self):
        self.assertIn(
            "1 more accepted", self.run_on_tree("host", "--accept", self.file("pcie-degraded mlx5_1")).ok().stdout
        )
        self.run_on_tree("host", "--accept", self.file("pcie-degraded mlx5_0")).ok(1)
        self.assert_fails(
            self.run_on_tree("host", "--accept", self.file("port-slow mlx5_0 port 2")), "no port 2", status=3
        )
        for option in ("--skip", "--ignore"):
            self.assertIn("pcie-degraded (skipped)", self.run_on_tree("host", option, "PCIe-degraded").ok().stdout)
            self.assert_fails(self.run_on_tree("host", option, "link-slow"), "is not a rule", status=3)

    def test_metrics_take_the_rules_of_both(self):
        self.assertIn("rdma_check_status 1", self.run_on_tree("metrics", "--host").ok().stdout)
        for arguments in ("--skip", "link-slow,pcie-degraded"), ("--accept", self.file("link-slow\npcie-degraded")):
            self.assertIn("rdma_check_status 0", self.run_on_tree("metrics", "--host", *arguments).ok().stdout)
        self.assert_fails(self.run_on_tree("metrics", "--host", "--skip", "nonsense"), "is not a rule", status=3)
