"""check --routes and path on routes that OpenSM made, against what the old tools read."""

import gzip
import re
import signal

import harness
from harness import tables

RULES = ("route-unreachable", "route-loop", "route-dead-port", "credit-loop", "route-imbalance", "route-polarised")
RING = 6


def ring():
    """Switch n has a host at port 1, switch n + 1 at port 2 and switch n - 1 at port 3."""
    text = ""
    for n in range(RING):
        host, after, before = f"H-{0x200 + 16 * n:016x}", 0x100 + (n + 1) % RING, 0x100 + (n - 1) % RING
        text += f'caguid={0x200 + 16 * n:#x}\nCa\t1 "{host}"\t# "host{n}"\n[1]\t"S-{0x100 + n:016x}"[1]\n\n'
        text += f'switchguid={0x100 + n:#x}\nSwitch\t3 "S-{0x100 + n:016x}"\t# "ring{n}"\n[1]\t"{host}"[1]\n'
        text += f'[2]\t"S-{after:016x}"[3]\n[3]\t"S-{before:016x}"[2]\n\n'
    return text


def route_findings(result):
    return [finding for finding in result.json()["findings"] if finding["rule"] in RULES]


def check(place, *source):
    return route_findings(place.ours(*source, "check", "--routes", "--window", 0, "--json"))


def ports_of(finding):
    return [(port["name"], port["port"]) for port in finding["ports"]]


def old_dependencies(fabric):
    """Each two links between switches of the ring that a host's route takes in turn, by the old dump_fts."""
    exits = {}
    for table in fabric.old("dump_fts").ok().stdout.split("Unicast")[1:]:
        for port, host in re.findall(r"(?m)^0x\w+ (\d+) .*'host(\d)'", table):
            exits[int(re.search(r"\(ring(\d)\)", table)[1]), host] = int(port)
    dependencies = set()
    for (switch, host), port in exits.items():
        after = (switch + (1 if port == 2 else -1)) % RING
        if port != 1 and exits[after, host] != 1:
            dependencies.add(((f"ring{switch}", port), (f"ring{after}", exits[after, host])))
    return dependencies


def has_cycle(dependencies):
    while dependencies:
        waiting = {first for first, _ in dependencies}
        rest = {(first, second) for first, second in dependencies if second in waiting}
        if rest == dependencies:
            return True
        dependencies = rest
    return False


class Ring(harness.TestCase):
    def routed_by(self, engine):
        return self.use(harness.Fabric(ring(), opensm_arguments=engine))

    def test_minhop_has_a_credit_loop(self):
        fabric, snapshot = self.routed_by("-R minhop"), self.folder() / "ring.snap"
        (finding,) = check(fabric)
        cycle = ports_of(finding)
        self.assertEqual((finding["rule"], finding["severity"], len(cycle)), ("credit-loop", "error", RING))
        self.assertLessEqual(set(zip(cycle, cycle[1:] + cycle[:1])), old_dependencies(fabric))
        self.assertIn(" -> ".join(f"{name} port {port}" for name, port in cycle), finding["message"])
        self.assertIn("VL 0", finding["message"])

        fabric.ours("snapshot", "--routes", snapshot).ok()
        (saved,) = check(harness, "--from", snapshot)
        self.assertEqual(saved, finding)
        without_levels = re.sub(rb'"levels":"\w*",', b"", gzip.decompress(snapshot.read_bytes()))
        (saved,) = check(harness, "--from", self.file(without_levels))
        self.assertIn("lanes are not known", saved["message"])

    def test_updn_has_none(self):
        fabric = self.routed_by(f"-R updn -a {self.file('0x100')}")
        self.assertFalse(has_cycle(old_dependencies(fabric)))
        self.assertEqual(check(fabric), [])

    def test_lash_breaks_the_cycle_of_links_with_lanes(self):
        fabric = self.routed_by("-R lash -Q")
        self.assertTrue(has_cycle(old_dependencies(fabric)))
        self.assertEqual(check(fabric), [])

        saved, copy = self.folder() / "saved", self.folder() / "copy"
        fabric.ours("snapshot", "--routes", saved).ok()
        harness.ours("--from", saved, "snapshot", copy).ok()
        self.assertEqual([check(harness, "--from", path) for path in (saved, copy)], [[], []])


class FatTree(harness.TestCase):
    """Four leaves of four hosts. A leaf's ports 5 and 7 lead to spine01, and 6 and 8 to spine02."""

    def setUp(self):
        self.fabric = self.use(harness.Fabric(harness.fat_tree(8, 4)))
        self.far = self.fabric.lid("gpu0004 mlx5_3")

    def path(self, *source, status=0):
        place = harness if source else self.fabric
        return place.ours(*source, "path", "--window", 0, "--json", 1, "gpu0004 mlx5_3").ok(status).json()

    def assert_one(self, rule):
        (finding,) = check(self.fabric)
        self.assertEqual(finding["rule"], rule)
        return finding

    def test_sound_routes_agree_with_the_old_tool_live_and_saved(self):
        self.assertEqual(check(self.fabric), [])
        path, snapshot = self.path(), self.folder() / "saved"
        for way, ends in (("forward", (1, self.far)), ("reverse", (self.far, 1))):
            old = re.findall(r'\[(\d+)\] -> .*\[(\d+)\] .*"(.*)"', self.fabric.old("ibtracert", *ends).ok().stdout)
            links = [hop["ports"] for hop in path[way]["hops"]]
            self.assertEqual([(str(near["port"]), str(far["port"]), far["name"]) for near, far in links], old)
        self.fabric.ours("snapshot", "--routes", snapshot).ok()
        self.assertEqual(self.path("--from", snapshot), path)
        self.assertIn("To ca", harness.ours("--from", snapshot, "ibtracert", 1, self.far).ok().stdout)
        self.assertIn("22 valid", harness.ours("--from", snapshot, "ibroute", "-D", "0,1").ok().stdout)

        self.fabric.ours("snapshot", snapshot).ok()
        self.assert_fails(harness.ours("--from", snapshot, "path", 1, self.far), "snapshot --routes", status=3)
        not_run = harness.ours("--from", snapshot, "check", "--routes", "--json").json()["summary"]["rules_not_run"]
        self.assertEqual({entry["rule"] for entry in not_run if "no routes" in entry["reason"]}, set(RULES))

    def test_routes_cost_only_the_tables(self):
        plain, routes = (self.fabric.metered.ours("check", "--window", 0, *more) for more in ([], ["--routes"]))
        self.assertEqual(routes.counts["mads"] - plain.counts["mads"], 6)

    def test_a_cut_cable_until_the_manager_routes_round_it(self):
        self.fabric.signal_sm(signal.SIGSTOP)
        near, far = self.path()["forward"]["hops"][1]["ports"]
        self.fabric.console(f"Unlink {self.fabric.at(near['name'], near['port'])}")
        ends = [(near["name"], near["port"]), (far["name"], far["port"])]
        self.assertLessEqual({ends[0]}, set(ports_of(self.assert_one("route-dead-port"))))
        self.assertIn(f"out of port {near['port']}, which is down", self.path(status=2)["forward"]["message"])
        self.fabric.signal_sm(signal.SIGCONT)
        self.fabric.resweep()
        self.assertEqual(check(self.fabric), [])

    def test_a_hung_manager_and_a_spine_without_power_are_one_finding_for_each_rule(self):
        self.fabric.signal_sm(signal.SIGSTOP)
        self.fabric.console(f'Unlink "{self.fabric.id("pod1-spine02")}"')
        found = self.fabric.ours("check", "--routes", "--window", 0, "--json").ok(2).json()["findings"]
        self.assertEqual([finding["rule"] for finding in found], ["no-sm", "route-dead-port", "counters-unread"])

    def test_a_missing_entry_a_loop_and_a_crowded_uplink(self):
        others = [self.fabric.lid(f"gpu000{host} mlx5_{rail}") for host in (2, 3) for rail in range(4)]
        self.fabric.signal_sm(signal.SIGSTOP)
        tables.set_route(self.fabric, "0,1", self.far, 255)
        finding = self.assert_one("route-unreachable")
        self.assertEqual(ports_of(finding), [("pod1-leaf01", 0)])
        self.assertIn("4 of the 240 routes", finding["message"])
        self.assertEqual([self.path(status=2)[way]["status"] for way in ("forward", "reverse")], ["broken", "ok"])

        tables.set_route(self.fabric, "0,1", self.far, 5)
        tables.set_route(self.fabric, "0,1,5", self.far, 1)
        self.assertEqual(ports_of(self.assert_one("route-loop")), [("pod1-leaf01", 5), ("pod1-spine01", 1)])
        self.assertIn("loop", self.path(status=2)["forward"]["message"])

        tables.set_route(self.fabric, "0,1,5", self.far, 7)
        for lid in others:
            tables.set_route(self.fabric, "0,1", lid, 5)
        self.assertEqual(ports_of(self.assert_one("route-imbalance"))[0], ("pod1-leaf01", 5))


class ThreeLevels(harness.TestCase):
    def test_minhop_polarises_and_ftree_does_not(self):
        for engine, expected in (("minhop", ["info"]), ("ftree", [])):
            with harness.Fabric(harness.fat_tree(8, 4, 3), opensm_arguments=f"-R {engine}") as fabric:
                self.assertEqual([finding["severity"] for finding in check(fabric)], expected)


class Demo(harness.TestCase):
    def test_its_routes_are_sound_and_the_text_says_what_is_unseen(self):
        self.assertEqual(check(harness, "--demo"), [])
        self.assertIn("Adaptive routing", harness.ours("--demo", "check", "--routes").stdout)

    def test_the_narrow_link_is_the_bottleneck(self):
        said = harness.ours("--demo", "path", "gpu21 mlx5_4", "gpu01 mlx5_4").ok().stdout
        marked = [line for line in said.splitlines() if "bottleneck" in line]
        self.assertEqual([("2x NDR" in line, "?" in line) for line in marked], [(True, False)] * 2)

    def test_an_end_is_named_as_in_a_plan(self):
        way = harness.ours("--demo", "path", "--window", 0, "--json", "GPU21  MLX5_4", "Store01").ok().json()["forward"]
        self.assertEqual([way["from"]["name"], way["to"]["name"].split()[0]], ["gpu21 mlx5_4", "store01"])

    def test_ends_that_make_no_path(self):
        self.assert_fails(harness.ours("--demo", "path", "store01", "store01"), "the same port", status=3)
