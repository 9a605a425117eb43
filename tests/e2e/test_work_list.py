"""check --csv, and plans of pods that still have factory names."""

import csv
import io
import random
import re

import harness
from dumps import Dump, ends, railed, two_leaves, xdr
from harness.exporter import Exporter

FACTORY_SWITCH = "Quantum Mellanox Technologies"


def plan_of(dump):
    rows = ["Rack,node,port,peer,peer_port,Cable"]
    for (near, port), (far, far_port, _) in dump.cables.items():
        if near.is_switch and (not far.is_switch or (near.guid, port) < (far.guid, far_port)):
            rows.append(f"R{99 - near.lid},{near.name},{port},{far.name},{far_port},C{len(rows)}")
    return "\n".join(rows) + "\n"


def random_fabric(rng):
    """Its spines are chained by their last ports, so that no miscabling cuts a switch off."""
    dump, spines, leaves = Dump(), rng.randint(2, 3), rng.randint(2, 5)
    for spine in range(spines):
        dump.switch(f"spine{spine}", 12)
        if spine:
            dump.cable(f"spine{spine - 1}", 12, f"spine{spine}", 11)
    for leaf in range(leaves):
        dump.switch(f"leaf{leaf}", 12)
        for spine in range(spines):
            dump.cable(f"leaf{leaf}", 12 - spine, f"spine{spine}", leaf + 1)
        for port in range(1, rng.randint(3, 6)):
            dump.add(f"gpu{leaf}{port} mlx5_0").cable(f"leaf{leaf}", port, f"gpu{leaf}{port} mlx5_0")
    return dump


def far_end(dump, key, port):
    far = dump.cables.get((dump.nodes[key], port))
    return far and (far[0].name, far[1])


def miscable(dump, rng):
    """Pulls plugs out of leaves, and puts most of them back: in each other's ports, or in spare ones."""
    leaves = [key for key in dump.nodes if key.startswith("leaf")]
    sockets = [(leaf, port) for leaf in leaves for port in range(1, 12)]
    pulled = rng.sample([socket for socket in sockets if far_end(dump, *socket)], rng.randint(1, 6))
    plugs = [far_end(dump, *socket) for socket in pulled]
    free = pulled + rng.sample([socket for socket in sockets if not far_end(dump, *socket)], rng.randint(0, 2))
    for socket in pulled:
        dump.unplug(*socket)
    rng.shuffle(free)
    for plug, socket in zip(plugs, free):
        if rng.random() < 0.85 or plug[0] == "gpu01 mlx5_0":
            dump.cable(*socket, *plug)


def carry_out(dump, rows, rng):
    rng.shuffle(rows)
    for row in rows:
        if row["action"] == "check":
            continue
        one, other = (row["node"], int(row["port"])), (row["other_node"], int(row["other_port"]))
        if row["action"] == "swap":
            plugs = far_end(dump, *one), far_end(dump, *other)
            dump.cable(*one, *plugs[1]).cable(*other, *plugs[0])
        else:
            dump.cable(*one, *other)


class WorkCase(harness.TestCase):
    def check(self, dump, plan, *options):
        plans = ["--plan", self.file(plan)] if plan else []
        return harness.ours("--from", self.file(dump.text()), "check", *plans, *options)

    def rows(self, dump, plan):
        return list(csv.DictReader(io.StringIO(self.check(dump, plan, "--csv").stdout)))

    def findings(self, dump, plan):
        return [
            (each["rule"], *ends(each["ports"])[:1]) for each in self.check(dump, plan, "--json").json()["findings"]
        ]


class WorkList(WorkCase):
    def test_carrying_it_out_gives_a_clean_check(self):
        for seed in range(40):
            with self.subTest(seed=seed):
                rng = random.Random(seed)
                dump = random_fabric(rng)
                plan, planned = plan_of(dump), dump.links()
                miscable(dump, rng)
                wrong, rows = dump.links() - planned, self.rows(dump, plan)
                moved = sum({"swap": 2, "move": 1}.get(row["action"], 0) for row in rows)
                cleared = sum("First take out" in row["what_to_do"] for row in rows)
                self.assertLessEqual(moved + cleared, len(wrong))
                self.assertEqual([row for row in rows if row["action"] == "check" and "plan-" in row["cures"]], [])
                carry_out(dump, rows, rng)
                self.assertEqual(dump.links(), planned)
                self.assertEqual(self.rows(dump, plan), [])

    def test_a_swap_is_one_row_that_cures_all_its_findings(self):
        dump = railed()
        plan = plan_of(dump)
        dump.cable("leaf1-0", 2, "gpu12 mlx5_1").cable("leaf1-1", 2, "gpu12 mlx5_0")
        (row,) = self.rows(dump, plan)
        self.assertEqual((row["action"], row["cures"]), ("swap", "plan-mismatch"))
        self.assertEqual({row["node"], row["other_node"]}, {"leaf1-0", "leaf1-1"})
        self.assertEqual((row["label"], row["plan: Cable"].count(" and ")), ("cage 2", 1))
        self.assertIn("leaf1-0 port 2 leads to gpu12 mlx5_1 port 1.", row["is"])
        self.assertIn("leaf1-0 port 2 leads to gpu12 mlx5_0 port 1.", row["should_be"])
        (row,) = self.rows(dump, None)
        self.assertEqual((row["action"], row["cures"]), ("swap", "rail-mismatch"))

    def test_a_dead_switch_or_host_is_one_finding_and_one_row(self):
        rail = [f"gpu1{host} mlx5_2" for host in range(1, 5)]
        for name, gone in {
            "spine2": ["spine2"],
            "leaf1-2": ["leaf1-2", *rail],
            "gpu23": [f"gpu23 mlx5_{rail}" for rail in range(4)],
        }.items():
            dump = railed()
            plan = plan_of(dump)
            for key in gone:
                dump.remove(key)
            with self.subTest(name):
                self.assertEqual(self.findings(dump, plan), [("plan-missing", f"{name}/0")])
                self.assertEqual([row["node"] for row in self.rows(dump, plan)], [name])

    def test_rows_are_in_the_order_of_racks(self):
        dump = two_leaves()
        plan = plan_of(dump)
        dump.cable("leaf1", 5, "gpu02").cable("leaf2", 5, "gpu04")
        rows = self.rows(dump, plan)
        self.assertEqual([(row["rack"], row["other_node"]) for row in rows], [("R94", "leaf2"), ("R97", "leaf1")])
        self.assertEqual(rows[1]["what_to_do"], "Move the plug in leaf1 port 5 to leaf1 port 2.")

    def test_text_stays_text_and_the_verdict_goes_to_stderr(self):
        dump = two_leaves()
        dump.nodes["leaf1"].name = "=cmd|x"
        plan = plan_of(dump).replace(",C", ",@C")
        result = self.check(dump.cable("leaf1", 5, "gpu02"), plan, "--csv").ok(2)
        for cell in list(csv.reader(io.StringIO(result.stdout)))[1]:
            self.assertNotIn(cell[:1], ["=", "@"])
        self.assertIn("1 error", result.stderr)

    def test_other_faults_have_rows_too(self):
        rows = list(csv.DictReader(io.StringIO(harness.ours("--demo", "check", "--csv").ok(2).stdout)))
        (narrow,) = [row for row in rows if "link-narrow" in row["cures"]]
        self.assertEqual(
            [narrow[key] for key in ("node", "label", "is", "should_be")], ["leaf05", "cage 11/1", "2x", "4x"]
        )

    def test_each_missing_uplink_has_its_row_without_a_plan(self):
        rows = self.rows(railed().unplug("leaf1-0", 9).unplug("leaf1-0", 12), None)
        self.assertEqual(
            [[row[key] for key in ("node", "port", "other_node", "should_be")] for row in rows],
            [["leaf1-0", "9", "", "6 uplinks."], ["leaf1-0", "12", "", "6 uplinks."]],
        )
        (row,) = self.rows(railed().cable("leaf1-0", 5, "gpu12 mlx5_1"), None)
        self.assertEqual(row["should_be"], "gpu12 mlx5_1 is on leaf1-1.")

    def test_two_cables_for_one_port_are_the_plans_fault(self):
        dump = two_leaves()
        (row,) = self.rows(dump, plan_of(dump) + "R1,leaf1,1,spine,5,C9\n")
        self.assertEqual(row["action"], "check")
        self.assertRegex(row["what_to_do"], "^Correct the plan: leaf1 port 1 has another cable in line 3 of")

    def test_a_dead_switch_is_not_taken_for_its_namesake(self):
        for namesakes in ["spine1", "spine2"], ["spine1", "spine2", "spine3"]:
            dump = railed()
            for key in namesakes:
                dump.nodes[key].name = "sx"
            plan = dump.text()
            self.assertEqual([row["is"] for row in self.rows(dump.remove("spine2"), plan)], ["Not found."])
        self.assertEqual([row["is"] for row in self.rows(dump.remove("spine3"), plan)], ["Not found."] * 2)

    def test_a_host_with_another_name_is_one_row(self):
        dump = railed()
        plan = plan_of(dump)
        for rail in range(4):
            dump.nodes[f"gpu11 mlx5_{rail}"].name = f"spare9 mlx5_{rail}"
        (row,) = self.rows(dump, plan)
        self.assertEqual((row["node"], row["is"]), ("gpu11", "spare9 is in its place."))


class HostsWithoutAdapters(WorkCase):
    """The plan says "gpu11" for each of its adapters."""

    def test_a_swap_is_one_row(self):
        dump = railed()
        plan = re.sub(r" mlx5_\d", "", plan_of(dump))
        (row,) = self.rows(dump.cable("leaf1-0", 1, "gpu12 mlx5_0").cable("leaf1-0", 2, "gpu11 mlx5_0"), plan)
        self.assertEqual([row[key] for key in ("action", "port", "other_port")], ["swap", "1", "2"])

    def test_the_last_sound_cable_stays_where_it_is(self):
        dump = railed(2)
        plan = re.sub(r" mlx5_\d", "", plan_of(dump))
        (row,) = self.rows(dump.remove("gpu11 mlx5_1"), plan)
        self.assertEqual([row[key] for key in ("action", "node", "other_node")], ["connect", "leaf1-1", "gpu11"])


class Planes(WorkCase):
    PLAN = "node,port,peer,peer_port\n" + "".join(
        f"leaf{leaf},{port},gpu{leaf}{port},mlx5_0\nleaf{leaf},{8 + port},spine{port},{leaf}\n"
        for leaf in (1, 2, 3)
        for port in (1, 2)
    )

    def test_a_plane_that_is_down_moves_no_plug(self):
        self.assertEqual(self.findings(xdr(), self.PLAN), [])
        for plane in 1, 3:
            rows = self.rows(xdr().unplug(f"leaf1/U{plane}", 1), self.PLAN)
            self.assertEqual([row["cures"] for row in rows], ["plane-missing"])

    def test_a_dead_box_is_one_row(self):
        dump = xdr()
        for plane in 1, 2, 3, 4:
            dump.remove(f"spine2/U{plane}")
        for plan in self.PLAN, xdr().text():
            self.assertEqual([row["cures"] for row in self.rows(dump, plan)], ["plan-missing"])


class FactoryNames(WorkCase):
    def new_pod(self):
        dump = railed()
        plan = plan_of(dump)
        for node in dump.nodes.values():
            node.name = FACTORY_SWITCH if node.is_switch else node.name
        return dump, plan

    def test_a_correct_pod_has_no_finding(self):
        self.assertEqual(self.findings(*self.new_pod()), [])

    def test_wrong_cables_are_found_under_the_plans_names(self):
        dump, plan = self.new_pod()
        dump.cable("leaf1-0", 9, "spine2", 1).cable("leaf1-0", 11, "spine1", 1)
        (row,) = self.rows(dump, plan)
        self.assertEqual([row[key] for key in ("action", "node", "port", "other_port")], ["swap", "leaf1-0", "9", "11"])

    def test_the_names_are_offered_as_a_map(self):
        dump, plan = self.new_pod()
        on_file = "--from", self.file(dump.text())
        names = harness.ours(*on_file, "topology", "--format", "name-map", "--plan", self.file(plan)).ok().stdout
        nodes = harness.ours(*on_file, "nodes", "--json", "--node-name-map", self.file(names)).ok().json()["nodes"]
        self.assertEqual(
            {node["name"]: int(node["guid"], 16) for node in nodes}, {k: n.guid for k, n in dump.nodes.items()}
        )

    def test_a_replaced_or_renamed_leaf_is_one_finding(self):
        for name in FACTORY_SWITCH, "spare7":
            dump = railed()
            plan = plan_of(dump)
            dump.nodes["leaf2-1"].name = name
            self.assertEqual([finding[0] for finding in self.findings(dump, plan)], ["plan-name"])

    def test_two_switches_with_each_others_names_move_no_plug(self):
        dump = railed()
        plan = plan_of(dump)
        dump.nodes["leaf1-0"].name, dump.nodes["leaf1-1"].name = "leaf1-1", "leaf1-0"
        self.assertEqual([finding[0] for finding in self.findings(dump, plan)], ["plan-name"] * 2)

    def test_the_metrics_have_the_plans_names(self):
        dump, plan = self.new_pod()
        on_file = "--from", self.file(dump.unplug("leaf1-0", 9).text())
        page = self.use(Exporter(harness.HERE, *on_file, "--plan", self.file(plan))).when(lambda page: True)
        self.assertRegex(page.text, r'port_findings\{(?=.*"leaf1-0")(?=.*"plan-missing")')

    def test_a_tie_names_nothing(self):
        dump = two_leaves()
        plan = plan_of(dump)
        dump.nodes["leaf1"].name = dump.nodes["leaf2"].name = dump.nodes["spine"].name = FACTORY_SWITCH
        dump.cable("leaf1", 2, "gpu04").cable("leaf2", 2, "gpu02")
        self.assertNotIn("by their cables", self.check(dump, plan).ok(2).stdout)
