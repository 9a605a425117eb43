"""nodes, links, ports and topology."""

import csv
import io
import json

import harness
from dumps import Dump, two_leaves


class OnDumps(harness.TestCase):
    def on(self, dump, *arguments):
        return harness.ours("--from", self.file(dump.text()), *arguments)


class Tables(OnDumps):
    def names(self, *options):
        dump = two_leaves().switch("leaf10").cable("leaf10", 8, "spine", 3)
        return [row["name"].split()[0] for row in self.on(dump, "nodes", "--json", *options).ok().json()["nodes"]]

    def test_filters(self):
        for expression, expected in {
            "kind == switch and links < 3": ["leaf10"],
            "KIND=Switch && !(name ~ ^leaf)": ["spine"],
            "lid == 3 or lid >= 6 and name !~ leaf": ["gpu01", "gpu03", "gpu04"],
            "(lid == 3 or lid >= 6) and name ~ '[13] '": ["gpu01", "gpu03"],
            'name == "gpu02 mlx5_0"': ["gpu02"],
            "guid == 0x0002c90300000010": ["spine"],
            "links == port_count and lid < 04": ["gpu01"],
            "revision > 0 or not revision > 0": [],
            "enhanced_port0 == true and revision == null and lid == 1": ["spine"],
        }.items():
            self.assertEqual(self.names("--where", expression), expected, expression)

    def test_order(self):
        self.assertEqual(self.names()[4:], ["leaf1", "leaf2", "leaf10", "spine"])
        self.assertEqual(self.names("--sort", "-links,-name")[:5], ["spine", "leaf2", "leaf1", "leaf10", "gpu04"])
        self.assertEqual(self.names("--sort", "enhanced_port0")[0], "leaf1")

    def test_counters_against_ibsim(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        fabric.set_counter("pod1-leaf02", 1, "PortCounters.SymbolErrorCounter", 65535)
        fabric.set_counter("gpu0001 mlx5_1", 1, "PortCounters.SymbolErrorCounter", 7)
        options = "-n", "--csv", "-o", "name,port,symbol_errors", "--sort", "symbol_errors", "--where"
        ports = fabric.ours("ports", *options, "symbol_errors > 0 and kind == switch").ok()
        self.assertEqual(ports.stdout, "pod1-leaf02,1,65535+\n")
        links = fabric.ours("links", *options, "symbol_errors > 0").ok()
        self.assertEqual(links.stdout, "gpu0001 mlx5_1,1,7\npod1-leaf02,1,65535+\n")
        self.assertIn("1 row, left out: saturated", fabric.ours("ports", "--where", "symbol_errors > 70000").stderr)

    def test_every_column_prints_in_every_format(self):
        for table in "nodes", "links", "ports":
            listed = harness.ours(table, "--help").ok().stdout.partition("\nColumns")[2].partition("\n\n")[0]
            keys = [line.split()[0] for line in listed.splitlines()[1:]]
            self.assertNotIn("m_key", keys)
            command = "--demo", table, "-o", ",".join(keys), "--where", "name == leaf01"
            rows = list(csv.reader(io.StringIO(harness.ours(*command, "--csv").ok().stdout)))
            self.assertEqual((rows[0], {len(row) for row in rows}), (keys, {len(keys)}))
            self.assertLessEqual(set(keys), set(harness.ours(*command, "--json").ok().json()[table][0]))
            self.assertEqual(len(harness.ours(*command).ok().stdout.splitlines()), len(rows))

    def test_names_stay_text(self):
        dump = two_leaves()
        for key, name in ("gpu01", "=cmd|' /c x'!A0"), ("gpu02", 'a,"b";=1'), ("gpu03", "@x\x1b[2J"):
            dump.nodes[key].name = name
        names = {row[0] for row in csv.reader(io.StringIO(self.on(dump, "nodes", "--csv").ok().stdout))}
        self.assertLess({"'=cmd|' /c x'!A0", 'a,"b";=1', "'@x\\x1b[2J"}, names)
        self.assertNotIn("\x1b", self.on(dump, "links").ok().stdout)

    def test_mistakes(self):
        for option, text, cause in (
            ("-o", "name,symbol_erors", "did you mean 'symbol_errors'"),
            ("--sort", "LinkDownedCounter", "did you mean 'link_downed'"),
            ("--where", "sped == HDR", "did you mean 'speed'"),
            ("--where", "kind == swich", "one of switch, adapter"),
            ("--where", "lid > many", "whole number"),
            ("--where", "lid > 1 and", "expected a column at the end"),
            ("--where", "name == a b", "needs quotes"),
            ("--where", "name ~ '('", "not a regular expression"),
            ("--where", "(" * 100000, "nested deeper"),
        ):
            self.assert_fails(harness.ours("--demo", "ports", option, text), cause, status=3)


class Topology(OnDumps):
    def slurm(self, dump, *options):
        lines = self.on(dump, "topology", "--format", "slurm", *options).ok().stdout.splitlines()
        return [line.replace("SwitchName=", "") for line in lines if not line.startswith("#")]

    def test_slurm(self):
        dump = (
            two_leaves().switch("idle").cable("idle", 8, "spine", 3).add("nas", name="nas ib0").cable("idle", 1, "nas")
        )
        dump.add("sharp", name="Mellanox Technologies Aggregation Node").cable("spine", 8, "sharp")
        dump.nodes["leaf1"].name = "MF0;leaf1:MQM8700/U1"
        expected = ["leaf1 Nodes=gpu[01-02]", "leaf2 Nodes=gpu[03-04]", "spine Switches=leaf[1-2]"]
        self.assertEqual(self.slurm(dump, "--adapters", "mlx5_[01]$"), expected)
        self.assertEqual(self.slurm(dump)[::3], ["idle Nodes=nas", "spine Switches=idle,leaf[1-2]"])

    def test_host_lists(self):
        dump = Dump().switch("s", 20)
        for port, host in enumerate("n8 n9 n10 n011 n012 n099 n100 n login r1n1 r1n3 n9".split(), 1):
            dump.add(port, name=f"{host} mlx5_{port}").cable("s", port, port)
        self.assertEqual(self.slurm(dump), ["s Nodes=login,n,n[8-10,011-012,099-100],r1n[1,3]"])

    def test_leaves_without_a_spine_get_a_root(self):
        dump = two_leaves().remove("spine").cable("leaf1", 8, "leaf2", 8)
        dump.nodes["leaf2"].name = "leaf1"
        first, second, root = self.slurm(dump)
        self.assertNotEqual(first.split()[0], second.split()[0])
        self.assertTrue(root.startswith("fabric-root-1 Switches=switch-"), root)

    def test_factory_names(self):
        dump = two_leaves()
        dump.nodes["gpu01"].name = "MT4123 ConnectX6 Mellanox Technologies"
        self.assertIn("factory defaults", self.on(dump, "topology", "--format", "slurm").ok().stderr)
        result = self.on(dump, "topology", "--format", "slurm", "--adapters", "ConnectX")
        self.assert_fails(result, "factory defaults", "--node-name-map", status=3)
        names = self.file(f'{dump.nodes["gpu01"].guid:#x} "gpu05 ib0"\n')
        self.assertEqual(self.slurm(dump, "--node-name-map", names)[0], "leaf1 Nodes=gpu[02,05]")

    def test_graphviz_reads_it(self):
        harness.need("dot")
        dump = two_leaves().cable("leaf1", 7, "spine", 7)
        dump.nodes["gpu01"].name, dump.nodes["gpu02"].name = 'a"]; b -- c [x="\\', "\\N &lt; é"
        text = self.on(dump, "topology", "--format", "dot").ok().stdout
        result = harness.run("dot", "-Tjson", stdin=text).ok()
        graph = json.loads(result.stdout)
        drawn = {step["text"] for node in graph["objects"] for step in node["_ldraw_"] if step["op"] == "T"}
        self.assertEqual((drawn, result.stderr), ({node.name for node in dump.nodes.values()}, ""))
        self.assertEqual(len(graph["edges"]), len(dump.links()))
