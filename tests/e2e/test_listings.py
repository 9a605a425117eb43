"""ibnetdiscover, ibhosts, ibswitches and iblinkinfo, against the old tools."""

import re
import signal

import harness
from harness.ibsim import without_false_advice

NODE_START = r"^(?=(?:[<>] )?vendid=|(?:[<>] )?(?:Switch|CA|Router):)"
LEAF, OTHER_LEAF, SPINE = "pod1-leaf02", "pod1-leaf03", "pod1-spine01"


def by_node(text):
    """The order of nodes aside; and the date, the count of MADs, and the old advice that ignores what is enabled."""
    text = re.sub(r"(generated on|MADs used:) .*", r"\1", without_false_advice(text))
    return "\n".join(sorted(part.strip("\n") for part in re.split(NODE_START, text, flags=re.M)))


def by_line(text):
    """The same for a layout of single lines; and what the old tool makes up for a down port."""
    text = re.sub(r"x \w+( {36}')", r"x ???\1", without_false_advice(text))
    return "\n".join(sorted(text.splitlines()))


def line_with(text, *parts):
    (line,) = [line for line in text.splitlines() if all(part in line for part in parts)]
    return line


class Comparison(harness.TestCase):
    def assert_same_listings(self, place, *more):
        for arguments in ([], ["-f", "-m"], ["-g"]):
            self.assert_same(place, "ibnetdiscover", *arguments, *more, normalize=by_node)
        for option in ("-l", "-H", "-S", "-p"):
            self.assert_same(place, "ibnetdiscover", option, *more, normalize=by_line)
        for arguments in ([], ["-p"], ["--switches-only"], ["--cas-only"]):
            self.assert_same(place, "iblinkinfo", *arguments, *more, normalize=by_node)
        self.assert_same(place, "iblinkinfo", "-l", *more, normalize=by_line)


class Healthy(Comparison):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4)))

    def test_listings(self):
        self.assert_same_listings(self.fabric)
        for tool in ("ibhosts", "ibswitches"):
            self.assertNotIn(tool, self.assert_same(self.fabric, tool, normalize=by_line).stderr)

    def test_name_map(self):
        names = f'{self.fabric.guid(LEAF):#x} "rack 2"\n{self.fabric.guid("gpu0001 mlx5_1"):#x} "login"\n'
        self.assert_same_listings(self.fabric, "--node-name-map", self.file(names))
        self.assertIn('"login"', self.fabric.ours("ibhosts", "--node-name-map", self.file(names)).ok().stdout)

    def test_one_node_by_route(self):
        for route in ("0", "0,1", "0,1,5"):
            self.assert_same(self.fabric, "iblinkinfo", "-D", route, normalize=by_node)

    def test_an_adapter_has_its_own_cable(self):
        line = line_with(self.fabric.ours("iblinkinfo", "-D", "0,1,3").ok().stdout, "==")
        self.assertIn(' 3[  ] "pod1-leaf01"', line)

    def test_one_node_by_guid_needs_few_mads(self):
        whole = self.fabric.metered.ours("iblinkinfo").ok()
        for guid in (self.fabric.guid(LEAF), self.fabric.guid("gpu0002 mlx5_1") + 1):
            one = self.fabric.metered.ours("iblinkinfo", "-G", hex(guid)).ok()
            self.assertIn(f"{guid:#x}", one.stdout)
            self.assertIn(one.stdout, whole.stdout)
            self.assertEqual(len(re.findall(":$", one.stdout, re.M)), 1)
            self.assertLess(one.counts["mads"], whole.counts["mads"] * 0.7)

    def test_hops_are_counted_from_the_node(self):
        def headings(*arguments):
            return len(re.findall(":$", self.fabric.ours("iblinkinfo", *arguments).ok().stdout, re.M))

        self.assertEqual(headings("-a", "-D", "0,1"), 1 + 4 + 2)
        self.assertEqual(headings("-a", "-D", "0,1", "-n", 2), 1 + 4 + 2 + 3)
        self.assertEqual(headings("-a", "-D", "0,1,2"), 2)
        self.assertEqual(headings("-a", "-D", "0,1,2", "-n", 2), 1 + 4 + 2)
        self.assertEqual(headings("-n", 1), 2)

    def test_steps_have_the_old_routes(self):
        def first_routes(text):
            return sorted(re.findall(r"^DR path.* -> new .* portnum \d+", text, re.M))

        old = self.fabric.old("ibnetdiscover", "-s", "-o", 1).ok().stdout
        self.assertEqual(len(first_routes(old)), 22)
        self.assertEqual(first_routes(self.fabric.ours("ibnetdiscover", "-s").ok().stdout), first_routes(old))

    def test_order_does_not_depend_on_the_window(self):
        runs = [self.fabric.metered.ours("iblinkinfo", *window).ok() for window in (["-o", 1], [], ["-o", 32])]
        self.assertEqual(len({run.stdout for run in runs}), 1)
        self.assertEqual([run.counts["sets"] for run in runs], [0, 0, 0])
        self.assertLess(runs[0].counts["smps"], runs[1].counts["smps"])

    def test_no_advice_beyond_what_is_enabled(self):
        self.assertNotIn("Could be", self.fabric.ours("iblinkinfo").ok().stdout)

    def test_output_file(self):
        for arguments, normalize in (([], by_node), (["-p"], by_line)):
            path = self.folder() / "fabric"
            self.assertEqual(self.fabric.ours("ibnetdiscover", *arguments, path).ok().stdout, "")
            self.assertEqual(
                normalize(path.read_text()), normalize(self.fabric.old("ibnetdiscover", *arguments).stdout)
            )

    def test_a_failed_run_keeps_the_output_file(self):
        path = self.file("# Topology file: yesterday's")
        self.assert_fails(self.fabric.ours("ibnetdiscover", "--load-cache", path.with_name("none"), path), "none")
        self.assertEqual(path.read_text(), "# Topology file: yesterday's")

    def test_from_a_dump(self):
        dump = self.fabric.old("ibnetdiscover").ok().stdout
        path = self.file(dump)
        self.assertEqual(by_node(harness.ours("--from", path, "ibnetdiscover").ok().stdout), by_node(dump))
        for tool in ("ibhosts", "ibswitches"):
            self.assert_same(harness.HERE, tool, path, normalize=by_line)
        links = harness.ours("--from", path, "iblinkinfo", "-p").ok().stdout
        self.assertEqual(links.count("53.125 Gbps    ???/  LinkUp) (HOQ:? VL_Stall:?)"), 64)
        self.assertEqual(self.fabric.ours("iblinkinfo", "--diff", path).ok().stdout, "")
        self.assert_fails(harness.ours("--from", path, "ibnetdiscover", "--cache", path.with_name("c")), "a dump")

    def test_json(self):
        document = self.fabric.ours("iblinkinfo", "--json", "-G", hex(self.fabric.guid(LEAF))).ok().json()
        (leaf,) = document["nodes"]
        port = leaf["ports"][4]
        self.assertEqual((document["complete"], leaf["name"], leaf["lid"]), (True, LEAF, self.fabric.lid(LEAF)))
        self.assertEqual((port["state"], port["width"], port["speed"]), ("Active", 4, "HDR"))
        self.assertEqual(port["peer"]["name"], SPINE)
        for tool, count in (("ibnetdiscover", 22), ("ibhosts", 16), ("ibswitches", 6)):
            self.assertEqual(len(self.fabric.ours(tool, "--json").ok().json()["nodes"]), count)

    def test_failures(self):
        self.assert_fails(self.fabric.ours("iblinkinfo", "-G", "0xdead"), "0xdead")
        self.assert_fails(self.fabric.ours("iblinkinfo", "-G", "leaf"), "not a port GUID")
        self.assert_fails(self.fabric.ours("iblinkinfo", "-D", "0,1,99"), "0,1,99")
        self.assert_fails(self.fabric.ours("iblinkinfo", "-D", "0,1", "--cas-only"), "not an adapter")
        self.assert_fails(self.fabric.ours("ibnetdiscover", "--diffcheck", "cables"), "cables", "nodedesc")
        for tool in ("ibnetdiscover", "iblinkinfo", "ibhosts"):
            with open("/dev/full", "w") as full:
                self.assert_fails(self.fabric.ours(tool, stdout=full), "No space left")


class Changed(Comparison):
    """Since the caches were written, a host and an uplink were unplugged, and a host moved."""

    @classmethod
    def setUpClass(cls):
        fabric = cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4)))
        cls.old_cache, cls.our_cache = fabric.cwd / "old.cache", fabric.cwd / "our.cache"
        fabric.console(f"Unlink {fabric.at(OTHER_LEAF, 4)}")
        fabric.resweep()
        fabric.old("ibnetdiscover", "--cache", cls.old_cache).ok()
        fabric.ours("ibnetdiscover", "--cache", cls.our_cache).ok()
        fabric.console(*(f"Unlink {fabric.at(LEAF, port)}" for port in (1, 2, 6)))
        fabric.console(f"Link {fabric.at(LEAF, 1)} {fabric.at('gpu0002 mlx5_1', 1)}")
        fabric.resweep()

    def test_listings(self):
        self.assert_same_listings(self.fabric)
        self.assert_same(self.fabric, "iblinkinfo", "-d", normalize=by_node)
        self.assert_same(self.fabric, "iblinkinfo", "-d", "--filterdownports", self.old_cache, normalize=by_node)

    def test_a_down_port_has_no_speed(self):
        self.assertEqual(self.fabric.ours("ibnetdiscover", "-p").ok().stdout.count(" 4x ???" + " " * 36 + "'"), 4)
        down = self.fabric.ours("iblinkinfo", "-d", "--json").ok().json()["nodes"]
        self.assertEqual(
            [(port["width"], port["speed"]) for node in down for port in node["ports"]], [(None, None)] * 4
        )

    def test_a_dump_does_not_say_which_ports_are_down(self):
        dump = self.file(self.fabric.old("ibnetdiscover").ok().stdout)
        self.assertIn("state of 4 ports", harness.ours("--from", dump, "iblinkinfo", "-d").ok().stderr)

    def test_caches_pass_both_ways(self):
        self.assert_same_listings(self.fabric, "--load-cache", self.old_cache)
        for tool in ("ibnetdiscover", "iblinkinfo"):
            texts = [
                self.fabric.old(tool, "--load-cache", path).ok().stdout for path in (self.old_cache, self.our_cache)
            ]
            self.assertEqual(*map(by_node, texts))
        guid = hex(self.fabric.guid(LEAF))
        self.assert_same(self.fabric, "iblinkinfo", "--load-cache", self.our_cache, "-G", guid, normalize=by_node)

    def test_a_cache_needs_no_device(self):
        expected = self.fabric.ours("iblinkinfo", "--load-cache", self.old_cache).ok().stdout
        self.assertEqual(harness.ours("iblinkinfo", "--load-cache", self.old_cache).ok().stdout, expected)
        self.assertEqual(harness.ours("--from", self.old_cache, "iblinkinfo").ok().stdout, expected)

    def test_diff(self):
        now = self.folder() / "now"
        self.fabric.ours("ibnetdiscover", "--cache", now).ok()
        for sides in (["--diff", self.old_cache], ["--diff", now, "--load-cache", self.our_cache]):
            for more in ([], ["--diffcheck", "sw,port,nodedesc"], ["--diffcheck", "ca"]):
                self.assert_same(self.fabric, "ibnetdiscover", *sides, *more, normalize=self.cables_aside(by_node))
            for more in (["--switches-only"], ["--diffcheck", "state"], ["--switches-only", "--diffcheck", "port,lid"]):
                self.assert_same(self.fabric, "iblinkinfo", *sides, *more, normalize=by_node)
        self.assertEqual(self.fabric.ours("ibnetdiscover", "--diff", now).ok().stdout, "")

    @staticmethod
    def cables_aside(normalize):
        """The old tools miss that the host moved, as its switch is the same."""
        return lambda text: normalize(re.sub(r'(\n\w+=\w+){4}\nCa.*"gpu0002 mlx5_1"\n<.*\n>.*\n', "", text))

    def test_diff_sees_a_move_within_a_switch(self):
        text = self.fabric.ours("iblinkinfo", "--diff", self.old_cache, "--cas-only").ok().stdout
        self.assertRegex(text, r"CA: gpu0002 mlx5_1:\n< .* 2\[  \] \"pod1-leaf02.*\n> .* 1\[  \] \"pod1-leaf02")

    def test_diff_of_lids_and_descriptions(self):
        cache = self.old_cache.read_bytes().replace(b"pod1-leaf04", b"pod1-LEAF04")
        sides = ["--diff", self.old_cache, "--load-cache", self.file(cache), "--diffcheck"]
        text = self.assert_same(self.fabric, "ibnetdiscover", *sides, "sw,lid,nodedesc", normalize=by_node).stdout
        self.assertEqual(harness.ours("ibnetdiscover", *sides, "nodedesc").ok().stdout, text)
        self.assertRegex(harness.ours("iblinkinfo", *sides, "nodedesc").ok().stdout, "^< .*leaf04:\n> .*LEAF04:\n$")

    def test_diff_of_one_node(self):
        text = self.fabric.ours("iblinkinfo", "--diff", self.old_cache, "-G", hex(self.fabric.guid(LEAF))).ok().stdout
        self.assertEqual([line[0] for line in text.splitlines()], list("S<><><>"))

    def test_diff_as_json(self):
        changes = self.fabric.ours("ibnetdiscover", "--diff", self.old_cache, "--json").ok().json()["changes"]
        expected = [("port-changed", LEAF)] * 3 + [("port-changed", "pod1-spine02"), ("port-changed", "gpu0002 mlx5_1")]
        self.assertCountEqual(
            [(change["change"], change["name"]) for change in changes], expected + [("node-removed", "gpu0002 mlx5_0")]
        )

    def test_damaged_caches(self):
        whole = self.old_cache.read_bytes()
        for content, cause in (
            (whole[:20], "cut short"),
            (whole[:-1], "cut short"),
            (whole + b"x", "damaged"),
            (whole[:4] + b"\2" + whole[5:], "version 2"),
            (whole[:16] + bytes(8) + whole[24:], "damaged"),
        ):
            self.assert_fails(harness.ours("ibnetdiscover", "--load-cache", self.file(content)), cause)


class NoManager(Comparison):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(4, 2), sm=False))

    def test_listings(self):
        self.assert_same_listings(self.fabric)

    def test_one_node_by_guid(self):
        text = self.fabric.ours("iblinkinfo", "-G", hex(self.fabric.guid(LEAF))).ok().stdout
        self.assertEqual(text.count("Initialize/  LinkUp"), 4)


class Broken(Comparison):
    def test_a_partial_discovery_is_named_and_its_cache_loads(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(8, 4)))
        fabric.signal_sm(signal.SIGSTOP)
        self.addCleanup(fabric.signal_sm, signal.SIGCONT)
        fabric.drop("gpu0001 mlx5_1", 1)
        fabric.drop("gpu0001 mlx5_2", 1, 0x15)
        old_cache, our_cache = self.folder() / "old", self.folder() / "ours"
        fabric.old("ibnetdiscover", "--cache", old_cache).ok()
        live = fabric.ours("ibnetdiscover", "--cache", our_cache).ok()
        self.assertRegex(live.stderr, r"pod1-leaf01 .* port 2: .*does not answer")
        self.assertIn('"gpu0001 mlx5_2" lid ? 4xHDR', live.stdout)
        for cache in (old_cache, our_cache):
            loaded = harness.ours("ibnetdiscover", "--load-cache", cache).ok()
            self.assertEqual(loaded.stdout.count("\nCa"), 15)
            self.assertRegex(loaded.stderr, r"pod1-leaf01 .* ports? 2\b")
        self.assertEqual(by_node(loaded.stdout), by_node(live.stdout))
        self.assertEqual(fabric.old("ibnetdiscover", "-H", "--load-cache", our_cache).ok().stdout.count("\n"), 15)
        self.assertIn("Port not available", fabric.ours("iblinkinfo").ok().stdout)
        self.assertFalse(fabric.ours("ibnetdiscover", "--json").ok().json()["complete"])

    def test_two_hosts_with_one_guid_are_both_listed(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2), sm=False))
        guid = fabric.guid("gpu0001 mlx5_1")
        fabric.console(f'Guid "{fabric.id("gpu0001 mlx5_3")}" {guid:#x}')
        hosts = fabric.ours("ibhosts").ok()
        self.assertEqual(hosts.stdout.count(f"{guid:#x}"), 2)
        self.assertRegex(hosts.stderr, f"GUID {guid:#x}")
        cache = self.folder() / "cache"
        self.assertIn("left out", fabric.ours("ibnetdiscover", "--cache", cache).ok().stderr)
        self.assertEqual(fabric.old("ibnetdiscover", "-H", "--load-cache", cache).ok().stdout.count("\n"), 3)


class Images(Comparison):
    def host(self, scenario):
        return self.use(harness.ImageHost(scenario))

    def test_ndr(self):
        host = self.host("worn_ndr")
        self.assert_same(host, "ibnetdiscover", "-f", normalize=by_node)
        self.assert_same(host, "iblinkinfo", "--cas-only", normalize=by_node)
        leaf = host.ours("iblinkinfo", "-D", "0,1,5,3").ok().stdout.splitlines()
        self.assertRegex(leaf[1], r"\( 2X +106.25 Gbps Active.*\(Could be 4X \)$")
        self.assertRegex(leaf[2], r"\( 4X +53.125 Gbps Active.*\( Could be 106.25 Gbps\)$")

    def test_no_advice_where_extended_speeds_are_disabled(self):
        text = self.host("held_back").ours("iblinkinfo").ok().stdout
        self.assertEqual((text.count(" 10.0 Gbps Active"), text.count("Could be")), (2, 0))

    def test_xdr_without_lid_routed_smps(self):
        host = self.host("worn_xdr_without_lid_routed_smps")
        topology = host.ours("ibnetdiscover").ok().stdout
        self.assertEqual([topology.count(link) for link in ("4xXDR", "2xXDR", "4xHDR")], [58, 2, 2])
        guid = line_with(host.ours("ibswitches").ok().stdout, "leaf02").split()[2]
        leaf = host.ours("iblinkinfo", "-G", guid).ok().stdout
        self.assertEqual((leaf.count("212.5 Gbps Active"), leaf.count("Could be 212.5 Gbps")), (7, 1))
        self.assert_same(host, harness.reference_tool("ibnetdiscover"), "-f", normalize=by_node)

    def test_chassis_routers_and_empty_names(self):
        host = self.host("assorted_nodes")
        self.assert_same_listings(host)
        self.assert_same(host, "ibnetdiscover", "-R")
        self.assertEqual(len(re.findall("^Chassis", host.ours("ibnetdiscover", "-g").ok().stdout, re.M)), 2)

    def test_chassis_numbers_do_not_wrap(self):
        self.assertIn("\nChassis 256 (guid 0x1)\n", self.host("many_chassis").ours("ibnetdiscover", "-g").ok().stdout)

    def test_a_cache_holds_no_key(self):
        host, cache, key = self.host("assorted_nodes"), self.folder() / "cache", bytes.fromhex("5ec2e75ec2e7")
        host.old("ibnetdiscover", "--cache", cache).ok()
        self.assertIn(key, cache.read_bytes())
        host.ours("ibnetdiscover", "--cache", cache).ok()
        self.assertNotIn(key, cache.read_bytes())

    def test_names_stay_text_and_come_back(self):
        host = self.host("awkward_name")
        topology = host.ours("ibnetdiscover").ok().stdout
        self.assertIn(r'''# "gpu \x227\x22 Zoë's\x0arack"''', topology)
        self.assertIn(r"""'gpu "7" Zoë\x27s\x0arack'""", host.ours("ibnetdiscover", "-p").ok().stdout)
        hosts = harness.ours("ibhosts", "--json", self.file(topology)).ok().json()["nodes"]
        self.assertIn('gpu "7" Zoë\'s\nrack', [node["name"] for node in hosts])

    def test_a_lost_port_info_hides_nothing(self):
        result = self.host("lost_replies").ours("iblinkinfo", "-t", 20, "--switches-only").ok()
        self.assertEqual(result.stdout.count('"gpu'), 16)
        self.assertRegex(result.stdout, r"leaf02:\n +\? +1\[  \] ==\( 4X +\?\?\? Active")
        self.assertRegex(result.stdout, r" 2\[  \] ==\(\?\?\? +\?\?\? +\?\?\?/ +\?\?\?\)==> +\d+ +1\[  \] \"gpu")
        self.assertRegex(result.stderr, r"leaf02 .* port 0: PortInfo: no answer\n.*leaf03 .* port 2: PortInfo")

    def test_the_limit_of_63_hops_is_named(self):
        result = self.host("too_long_a_row").ours("ibswitches").ok()
        self.assertEqual(result.stdout.count("\n"), 63)
        self.assertRegex(result.stderr, "switch63 .* port 2: .*63 hops")
