"""--from on the output of ibnetdiscover."""

import gzip

import harness
from dumps import Dump, listed_links, two_leaves


class Dumps(harness.TestCase):
    def on(self, text, *arguments):
        return harness.ours("--from", self.file(text), *arguments)

    def assert_loads(self, dump):
        result = self.on(dump.text(), "links", "--json")
        self.assertEqual((listed_links(result), result.stderr), (dump.links(), ""))
        self.assertEqual(len(self.on(dump.text(), "nodes", "--json").json()["nodes"]), len(dump.nodes))

    def test_files_as_people_keep_them(self):
        clean = two_leaves().text()
        noise = "ibwarn: [7] mad_rpc: _do_madrpc failed; dport (DR path slid 0; dlid 0; 0,1,3)\n[1]+  Done  sleep 1\n"
        kept = {
            "CRLF": clean.replace("\n", "\r\n"),
            "BOM": "\ufeff" + clean,
            "UTF-16": clean.encode("utf-16"),
            "gzip": gzip.compress(clean.encode()),
            "no tabs": clean.replace("\t", ""),
            "spaces": clean.expandtabs(),
            "indented and double spaced": clean.replace("\n", " \n\n    "),
            "a log": f"=~=~= PuTTY log =~=~=\n[root@login ~]# ibnetdiscover\n{clean}[root@login ~]# ",
            "pasted from a ticket": "{code}\n" + clean + "{code}\n",
            "stderr": noise + clean.replace("\n[2]", f"\n{noise}[2]"),
        }
        expected = self.on(clean, "ports", "--json").ok().stdout
        for how, text in kept.items():
            with self.subTest(how):
                result = self.on(text, "ports", "--json")
                self.assertEqual((result.stdout, result.stderr), (expected, ""))

    def test_odd_names_and_lids(self):
        dump = two_leaves()
        for key, name in ("leaf1", 'rack "7" # top'), ("gpu01", "gpu01 mlx5_0 "), ("gpu02", 'a" lid 9 1xSDR "b'):
            dump.nodes[key].name = name
        dump.nodes["gpu03"].lid = dump.nodes["gpu04"].lid = 65535
        self.assert_loads(dump)
        lids = self.on(dump.text(), "nodes", "-n", "-o", "lid", "--where", "name ~ gpu0[34]")
        self.assertEqual(lids.stdout.split(), ["65535", "65535"])

    def test_every_width_and_speed(self):
        rates = ["1xSDR", "4xDDR", "12xQDR", "4xFDR10", "8xFDR", "4xEDR", "2xHDR", "4xNDR", "4xXDR", "?????"]
        dump = Dump().switch("switch", 12)
        for port, rate in enumerate(rates, 1):
            dump.add(rate).cable("switch", port, rate, rate=rate)
        rows = self.on(dump.text(), "ports", "--json", "--where", "peer_port != null").json()["ports"]
        self.assertEqual(len(rows), 2 * len(rates))
        for row in rows:
            rate = row["peer_name"] if row["kind"] == "switch" else row["name"]
            self.assertEqual(f"{row['width']}x{row['speed']}", rate.replace("?????", "NonexNone"))

    def test_what_is_not_in_the_file_is_unknown_and_no_fault(self):
        text = two_leaves().text()
        for row in self.on(text, "ports", "--json", "-o", "state,mtu,symbol_errors,width_enabled").json()["ports"]:
            self.assertEqual(set(row.values()), {None})
        self.assertTrue(self.on(text, "check", "--json").ok().json()["complete"])
        self.assertIn("not in the file", self.on(text, "ports", "--where", "symbol_errors > 0").stderr)
        self.assert_fails(self.on(text, "perfquery", "3", "1"), "not in the file")
        not_run = {entry["rule"] for entry in self.on(text, "check", "--json").json()["summary"]["rules_not_run"]}
        self.assertLessEqual({"several-masters", "sm-priority", "link-mismatch", "fec-strained"}, not_run)
        self.assertIn("generated on an unknown date", self.on(text[text.index("vendid") :], "ibnetdiscover").stdout)

    def test_what_is_printed_from_a_list_of_ports_loads_again(self):
        listed = self.on(two_leaves().text(), "ibnetdiscover", "-p").ok().stdout
        result = self.on(self.on(listed, "ibnetdiscover").ok().stdout, "links", "--json")
        self.assertEqual((listed_links(result), result.stderr), (two_leaves().links(), ""))

    def test_islands(self):
        dump = two_leaves().switch("storage").add("nas").cable("storage", 1, "nas")
        dump.add("bridge", 3).cable("leaf1", 3, "bridge", 1).cable("storage", 2, "bridge", 2)
        dump.add("tape").cable("bridge", 3, "tape")
        dump.add("left").add("right").cable("left", 1, "right").add("alone").switch("spare")
        self.assert_loads(dump)
        self.assertIn("nas", self.on(dump.text(), "smpquery", "nodedesc", dump.nodes["nas"].lid).ok().stdout)
        saved = self.folder() / "snapshot"
        self.on(dump.text(), "snapshot", saved).ok()
        self.assertEqual(listed_links(harness.ours("--from", saved, "links", "--json")), dump.links())

    def test_a_cut_is_named_wherever_it_is(self):
        text = two_leaves().text()
        for length in range(text.index("[1]"), len(text) - 1, 23):
            with self.subTest(text[:length][-30:]):
                result = self.on(text[:length], "check", "--json")
                self.assertRegex(result.stderr, r"line \d+: ")
                self.assertFalse(result.json()["complete"])
                self.assertNotEqual(result.status, 0)

    def test_damage_is_named_and_costs_only_its_line(self):
        dump = two_leaves()
        lines = dump.text().split("\n")
        at = next(at for at, line in enumerate(lines) if line.startswith("[1]") and "gpu01" in line)
        for old, new in ("[1]\t", "[9]\t"), ("[1]\t", "1]\t"), ("H-0002", "H-0z02"), ("4xHDR", "5xHDR"):
            with self.subTest(new):
                result = self.on(
                    "\n".join([*lines[:at], lines[at].replace(old, new), *lines[at + 1 :]]), "links", "--json"
                )
                self.assertIn(f"line {at + 1}: ", result.stderr)
                self.assertEqual(listed_links(result), dump.links())
                self.assertFalse(result.json()["complete"])

    def test_two_dumps_in_one_log(self):
        first, second = two_leaves(), two_leaves().cable("leaf1", 5, "gpu01")
        result = self.on(first.text() + second.text(), "links", "--json")
        self.assertEqual(listed_links(result), first.links())
        self.assertIn("a second record", result.stderr)

    def test_what_is_no_dump(self):
        many_ports = "".join(f'Switch 254 "S-{guid:016x}" # "s"\n' for guid in range(1, 17000))
        for text, cause in (
            ("", "is empty"),
            ("hello\n", "holds no fabric"),
            ("\x7fELF\0", "not a text file"),
            ("x" * (2 << 20), "limit of 1 MiB"),
            (gzip.compress(b"x" * (2 << 20)), "limit of 1 MiB"),
            (many_ports, "limit of 1048576 ports"),
        ):
            self.assert_fails(self.on(text, "nodes"), cause, status=3)

    def test_each_layout_of_the_old_tool(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        live = self.folder() / "live"
        fabric.ours("snapshot", live).ok()
        table = ("links", "-o", "name,port,lid,peer_name,peer_port,peer_lid,peer_port_guid,width,speed", "--csv")
        for options in [], ["-f"], ["-g"], ["-p"], ["-s", "-p"]:
            with self.subTest(options):
                path = self.file(fabric.old("ibnetdiscover", *options).ok().stdout)
                result = harness.ours("--from", path, *table).ok()
                self.assertEqual((result.stdout, result.stderr), (fabric.ours(*table).stdout, ""))
                harness.ours("diff", path, live).ok()
                harness.ours("diff", live, path).ok()
