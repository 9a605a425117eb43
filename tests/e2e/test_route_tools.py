"""ibroute, dump_fts and ibtracert, against the old tools."""

import re
import signal

import harness
from harness import tables

LEAF01, SPINE01, LEAF02 = "0,1", "0,1,11", "0,1,11,11"


def by_switch(text):
    return "".join(sorted(re.split(r"(?m)^(?=Unicast|Multicast)", text)))


def by_switch_and_notice(text):
    tables_, mark, notice = text.partition("\n*** WARNING")
    return by_switch(tables_) + mark + notice


class Healthy(harness.TestCase):
    """Two leaves of ten hosts, joined by one spine."""

    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(20, 2)))
        cls.leaf, cls.spine = cls.fabric.lid("pod1-leaf02"), cls.fabric.lid("pod1-spine01")
        cls.near, cls.far = cls.fabric.lid("gpu0001 mlx5_1"), cls.fabric.lid("gpu0005 mlx5_3")
        cls.fabric.signal_sm(signal.SIGSTOP)
        tables.set_branches(cls.fabric, LEAF01, 0xC021, [1, 2, 11])
        tables.set_branches(cls.fabric, SPINE01, 0xC021, [1, 11])
        tables.set_branches(cls.fabric, LEAF02, 0xC021, [0, 10, 11, 17])
        cls.fabric.signal_sm(signal.SIGCONT)

    def test_ibroute(self):
        guid = hex(self.fabric.guid("pod1-leaf02"))
        for arguments in (
            [self.leaf],
            ["-a", self.leaf],
            ["-n", self.leaf],
            ["-n", "-a", self.spine, 0, 500],
            [self.leaf, 10],
            [self.leaf, "0x3", "0x5"],
            [self.leaf, 7, 7],
            [self.leaf, 400],
            ["-D", SPINE01],
            ["-G", guid],
        ):
            with self.subTest(arguments):
                self.assert_same(self.fabric, "ibroute", *arguments)

    def test_dump_fts(self):
        for arguments in ([], ["-a"], ["-n"], [5, 9], ["-M"], ["-M", "-n"], ["-M", "-a", 0xC020, 0xC022]):
            with self.subTest(arguments):
                self.assert_same(self.fabric, "dump_fts", *arguments, normalize=by_switch)

    def test_multicast_tables(self):
        for arguments in ([], ["-n"], ["-v"], ["-a", "-n"]):
            with self.subTest(arguments):
                ours = self.assert_same(self.fabric, "ibroute", "-M", *arguments, self.leaf)
                self.assertIn("0xc021 ", ours.stdout)
        (table,) = self.fabric.ours("ibroute", "--json", "-M", self.leaf).ok().json()["switches"]
        self.assertEqual(table["entries"], [{"lid": 0xC021, "ports": [0, 10, 11, 17]}])

    def test_the_old_scripts(self):
        for script in ("dump_lfts.sh", "dump_mfts.sh"):
            self.assert_same(self.fabric, harness.reference_tool(script), normalize=by_switch_and_notice)
        said = self.fabric.ours("dump_mfts.sh", "--json").ok().json()
        self.assertEqual(said, self.fabric.ours("dump_fts", "-M", "--json").json())

    def test_a_snapshot_with_routes_has_the_multicast_tables(self):
        saved, copy, bare = (self.folder() / name for name in ("saved", "copy", "bare"))
        self.fabric.ours("snapshot", "--routes", saved).ok()
        harness.ours("--from", saved, "snapshot", copy).ok()
        for path in (saved, copy):
            said = harness.ours("--from", path, "dump_fts", "-M").ok()
            self.assertEqual(by_switch(said.stdout), by_switch(self.fabric.old("dump_fts", "-M").stdout))
            self.assertEqual(said.stderr, "")
        trace = ("ibtracert", "-m", 0xC021, self.near, self.far)
        self.assertEqual(harness.ours("--from", saved, *trace).ok().stdout, self.fabric.ours(*trace).stdout)
        self.assertIn("0xc021", harness.ours("--from", saved, "saquery", "MFTR", self.leaf).ok().stdout)
        self.fabric.ours("snapshot", bare).ok()
        self.assert_fails(harness.ours("--from", bare, "dump_fts", "-M"), "not in the file")

    def test_json_has_the_routes_of_the_text(self):
        text = self.fabric.old("ibroute", self.leaf).ok().stdout
        old = [(int(lid, 16), int(port), name) for lid, port, name in re.findall(r"0x(\w{4}) (\d+) .*'(.*)'", text)]
        (table,) = self.fabric.ours("ibroute", "--json", self.leaf).ok().json()["switches"]
        self.assertEqual([(e["lid"], e["port"], e["destination"]["name"]) for e in table["entries"]], old)
        every = self.fabric.ours("dump_fts", "--json").ok().json()["switches"]
        self.assertEqual([one["entries"] for one in every if one["name"] == "pod1-leaf02"], [table["entries"]])

    def test_names_come_from_the_map(self):
        names = self.file(f'{self.fabric.guid("pod1-leaf02"):#x} "mapped"\n')
        for tool, *arguments in (["ibroute", self.leaf], ["dump_fts"], ["ibtracert", 1, self.far]):
            ours = self.assert_same(self.fabric, tool, "--node-name-map", names, *arguments, normalize=by_switch)
            self.assertIn("mapped", ours.stdout)

    def test_names_cost_two_requests(self):
        plain = self.fabric.metered.ours("ibroute", "-n", self.leaf).ok().counts
        self.assertEqual(self.fabric.metered.ours("ibroute", self.leaf).ok().counts["mads"], plain["mads"] + 2)

    def test_every_pair_is_traced_as_by_the_old_tool(self):
        lids = [1, self.near, self.far, self.leaf, self.spine]
        pairs = self.file("# pairs\n\n" + "".join(f" {one}\t{other}\n" for one in lids for other in lids))
        for arguments in ([], ["-n"], ["-v"]):
            self.assert_same(self.fabric, "ibtracert", *arguments, "--ports-file", pairs)

    def test_a_trace_by_guid_and_in_json(self):
        guids = [hex(self.fabric.guid(name) + 1) for name in ("gpu0001 mlx5_1", "gpu0005 mlx5_3")]
        text = self.assert_same(self.fabric, "ibtracert", "-G", *guids).stdout
        (trace,) = self.fabric.ours("ibtracert", "--json", "-G", *guids).ok().json()["traces"]
        hops = [(str(hop["from"]["port"]), str(hop["to"]["port"]), hop["to"]["name"]) for hop in trace["hops"]]
        self.assertEqual(hops, re.findall(r'\[(\d+)\] -> .*\[(\d+)\] .*"(.*)"', text))
        self.assertEqual(trace["to"]["name"], "gpu0005 mlx5_3")

    def test_a_trace_sends_no_more_than_the_old_tool(self):
        for pair in ((1, self.near), (1, self.far), (self.far, self.near)):
            ours, old = self.fabric.metered.ours("ibtracert", *pair), self.fabric.metered.old("ibtracert", *pair)
            self.assertLessEqual(ours.ok().counts["mads"], old.ok().counts["mads"])

    def test_a_multicast_trace(self):
        said = self.fabric.ours("ibtracert", "-m", 0xC021, self.near, self.far).ok().stdout
        guid = self.fabric.guid
        self.assertEqual(
            said.splitlines(),
            [
                f'From ca {guid("gpu0001 mlx5_1"):#x} port 1 lid {self.near}-{self.near} "gpu0001 mlx5_1"',
                f'[1] -> switch {guid("pod1-leaf01"):#x}[2] lid {self.fabric.lid("pod1-leaf01")} "pod1-leaf01"',
                f'[11] -> switch {guid("pod1-spine01"):#x}[1] lid {self.spine} "pod1-spine01"',
                f'[11] -> switch {guid("pod1-leaf02"):#x}[11] lid {self.leaf} "pod1-leaf02"',
                f'[10] -> ca {guid("gpu0005 mlx5_3"):#x}[1] lid {self.far} "gpu0005 mlx5_3"',
                f'To ca {guid("gpu0005 mlx5_3"):#x} port 1 lid {self.far}-{self.far} "gpu0005 mlx5_3"',
            ],
        )
        if harness.old_version() == 44:  # 65 crashes
            self.assert_same(self.fabric, "ibtracert", "-m", 0xC021, "-n", 1, self.far)
            self.assert_same(self.fabric, "ibtracert", "-m", 0xC021, self.spine, self.leaf)
        outsider = self.fabric.lid("gpu0005 mlx5_2")
        self.assert_fails(self.fabric.ours("ibtracert", "-m", 0xC021, 1, outsider), "does not lead", "gpu0005 mlx5_2")

    def test_a_lid_that_nobody_has(self):
        lost = self.fabric.ours("ibtracert", 1, 999)
        self.assert_fails(lost, "pod1-leaf01 has no route to LID 999", status=255)
        self.assertEqual(lost.stdout, "")
        self.assertIn('"pod1-leaf01"', self.fabric.ours("ibtracert", "-f", 1, 999).ok(255).stdout)

    def test_bad_arguments(self):
        self.assert_fails(self.fabric.ours("ibroute", 1), "not a switch", status=255)
        self.assert_fails(self.fabric.ours("ibroute", self.leaf, "x"), "the first LID", status=2)
        self.assert_fails(self.fabric.ours("dump_fts", 9, 5), "below the first", status=2)
        self.assert_fails(self.fabric.ours("ibtracert", "-m", 5, 1, 2), "mlid", status=2)
        self.assert_fails(self.fabric.ours("ibtracert", 1), "a source and a destination", status=2)
        self.assert_fails(self.fabric.ours("ibtracert", "--ports-file", self.file("1 2\n3\n")), "line 2", status=255)


class Unusual(harness.TestCase):
    def test_ports_with_several_lids(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2), opensm_arguments="--lmc 2"))
        base = fabric.lid("gpu0001 mlx5_3")
        for arguments in (["-D", "0,1"], ["-a", "-D", "0,1"], ["-D", "0,1", base + 1, base + 3]):
            self.assertIn("out of 4", self.assert_same(fabric, "ibroute", *arguments).stdout)
        self.assert_same(fabric, "dump_fts", "-a", normalize=by_switch)
        self.assert_same(fabric, "ibtracert", fabric.lid("gpu0001 mlx5_0") + 1, base + 2)

    def test_the_top_lid_is_shown_when_it_starts_a_block(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2), sm=False))
        tables.patch(fabric, "0,1", tables.SWITCH_INFO, 0, 6, bytes([0, 64]))
        tables.set_route(fabric, "0,1", 64, 3)
        self.assertNotIn("0x0040", fabric.old("ibroute", "-n", "-D", "0,1").ok().stdout)
        self.assertIn("0x0040 003 \n", fabric.ours("ibroute", "-n", "-D", "0,1").ok().stdout)
        self.assertIn("0x0040 003 : (unknown node and type)\n", fabric.ours("ibroute", "-D", "0,1").ok().stdout)
        self.assertIn("0x0040 003 \n", fabric.ours("dump_fts", "-n").ok().stdout)

    def test_a_switch_that_gives_no_table_has_no_routes_and_a_dead_port_is_named(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        far = fabric.lid("gpu0001 mlx5_3")
        fabric.signal_sm(signal.SIGSTOP)
        self.assert_same(fabric, "ibroute", "-t", 100, "-D", "0,1")  # with an SA that does not answer
        fabric.console(f"Unlink {fabric.at('pod1-leaf02', 2)}")
        self.assert_fails(fabric.ours("ibtracert", 1, far), f"pod1-leaf02 sends LID {far} out of port 2, which is down")
        fabric.drop("pod1-leaf01", 1, tables.LINEAR)
        ours = fabric.ours("dump_fts").ok()
        self.assertIn("(pod1-leaf01):\n  Lid  Out   Destination\n       Port     Info \n0 valid lids", ours.stdout)
        self.assertRegex(ours.stderr, r"pod1-leaf01 .* were not read: 0x0-0x7 \(no answer\)")
        self.assert_fails(fabric.ours("ibroute", "-D", "0,1"), "were not read", status=255)

    def test_one_lost_block_costs_only_its_lids(self):
        host = self.use(harness.ImageHost("routes_lost_block"))
        (table,) = host.ours("ibroute", "--json", "-a", "-D", "0,1").ok(255).json()["switches"]
        self.assertEqual([entry["lid"] for entry in table["entries"]], list(range(64)))
        self.assertEqual(table["unread"], [{"first_lid": 64, "last_lid": table["last_lid"], "cause": "no answer"}])

    def test_without_lid_routed_smps(self):
        host = self.use(harness.ImageHost("routes_xdr"))
        far = host.ours("dump_fts", "--json").ok().json()["switches"][0]
        (lid,) = [entry["lid"] for entry in far["entries"] if entry["port"] == 0]
        self.assertNotEqual(host.old("ibroute", lid).status, 0)
        self.assertEqual(host.ours("ibroute", "--json", lid).ok().json()["switches"][0]["entries"], far["entries"])
        self.assertIn(f'"{far["name"]}"', host.ours("ibtracert", 1, lid).ok().stdout.splitlines()[-1])
