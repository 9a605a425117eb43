"""check --plan."""

import harness
from dumps import ends, two_leaves

PLAN = """node,port,peer,peer_port
leaf1,1,gpu01 mlx5_0,1
leaf1,2,gpu02,1
leaf2,1,gpu03,mlx5_0
leaf2,2,gpu04 mlx5_0,1
leaf1,8,spine,1
spine,2,leaf2,8
"""

UFM = """#StartDevice,StartPort,EndDevice,EndPort,LinkType
GPU01,GPU01 mlx5_0,RACK1,Port 1, Data
GPU02,GPU02 mlx5_0,RACK1,Port 2, Data
RACK1,Port 8,CORE,Blade 03_Port 2/1,Data
CORE,Blade 03_Port 2/1,RACK1,Port 8,Data
RACK1,Port 7,CORE,Blade 03_Port 1/1,Data
CORE,Blade 03_Port 1/1,RACK1,Port 7,Data
"""


def miswired():
    dump = two_leaves().cable("leaf1", 1, "gpu02").cable("leaf1", 2, "gpu01").remove("gpu04")
    return dump.cable("leaf2", 7, "spine", 7)


class Plans(harness.TestCase):
    def check(self, dump, *plans, json=True):
        options = [f"--plan={self.file(plan)}" for plan in plans]
        return harness.ours("--from", self.file(dump.text()), "check", *options, *["--json"][:json])

    def findings(self, dump, *plans):
        found = self.check(dump, *plans).json()["findings"]
        return sorted((each["rule"], *sorted(ends(each["ports"]))) for each in found if "plan-" in each["rule"])

    def test_as_planned(self):
        self.assertEqual(self.findings(two_leaves(), PLAN), [])
        self.assertEqual(self.findings(two_leaves(), PLAN, two_leaves().text()), [])

    def test_one_finding_for_each_link_of_any_kind_of_plan(self):
        dump, snapshot = self.file(two_leaves().text()), self.folder() / "snapshot"
        harness.ours("--from", dump, "snapshot", snapshot).ok()
        exports = ["topology", "--format", "plan"], ["links", "--csv"]
        exported = [harness.ours("--from", dump, *command).ok().stdout for command in exports]
        expected = [
            ("plan-extra", "leaf2/7", "spine/7"),
            ("plan-mismatch", "gpu01 mlx5_0/1", "leaf1/1"),
            ("plan-mismatch", "gpu02 mlx5_0/1", "leaf1/2"),
            ("plan-missing", "gpu04 mlx5_0/1", "leaf2/2"),
        ]
        for plans in [PLAN], [PLAN, PLAN], [dump.read_text()], [snapshot.read_bytes()], exported[:1], exported[1:]:
            self.assertEqual(self.findings(miswired(), *plans), expected)

    def test_swapped_cables(self):
        text = " ".join(self.check(miswired(), PLAN, json=False).ok(2).stdout.split())
        self.assertIn("swapped: exchange the plugs in leaf1 port 1 and leaf1 port 2.", text)
        self.assertNotIn("swapped", self.check(two_leaves().cable("leaf1", 3, "gpu01"), PLAN, json=False).ok(2).stdout)

    def test_as_spreadsheets_save_it(self):
        header, *rows = PLAN.splitlines()
        saved = {
            "semicolons": PLAN.replace(",", ";"),
            "tabs in UTF-16": PLAN.replace(",", "\t").encode("utf-16"),
            "a title and empty rows": "\ufeffHall 2, ports,,\r\n,,,\r\n\r\n" + PLAN.replace("\n", "\r\n,,,\r\n"),
            "quotes": "\n".join(",".join(f'"{cell}"' for cell in row.split(",")) for row in [header, *rows]),
            "capitals": PLAN.upper().replace("PEER_PORT", "Peer Port"),
            "no-break spaces": PLAN.replace(" ", "\xa0"),
            "decimals": PLAN.replace(",1", ",1.0"),
            "notes": f"note,{header}\n" + "".join(f'"two\nlines, ""so""",{row}\n' for row in rows),
            "sorted with its header": "\n".join(sorted([header, *rows])),
        }
        expected = self.findings(miswired(), PLAN)
        for how, plan in saved.items():
            with self.subTest(how):
                self.assertEqual(str(self.findings(miswired(), plan)).lower(), str(expected))

    def test_ufm_with_a_director(self):
        dump = two_leaves().remove("gpu03").remove("gpu04")
        chips = {"leaf1": "rack1:MQM8700/U1", "spine": "core:MCS8500/L03/U2", "leaf2": "core:MCS8500/S01/U1"}
        for key, name in chips.items():
            dump.nodes[key].name = f"MF0;{name}"
        self.assertEqual(self.findings(dump, UFM), [("plan-missing", "CORE/L03/U1/1", "MF0;rack1:MQM8700/U1/7")])

    def test_a_replaced_adapter_is_as_planned(self):
        dump = two_leaves()
        dump.nodes["gpu02"].guid = 0xABC0
        self.assertEqual(self.findings(dump, two_leaves().text()), [])

    def test_factory_names_do_not_stand_in_for_guids(self):
        here, elsewhere = two_leaves(), two_leaves()
        for node, other in zip(here.nodes.values(), elsewhere.nodes.values()):
            node.name = other.name = "Mellanox Technologies"
            other.guid += 0x1000
        self.assertEqual(self.findings(here, elsewhere.text()), [("plan-missing",)])

    def test_an_export_names_any_node(self):
        dump = two_leaves()
        for node, name in zip(dump.nodes.values(), ["=1+1", "#top", 'a,"b";c', "twin", "twin", "", "\x1b[m"]):
            node.name = name
        plan = harness.ours("--from", self.file(dump.text()), "topology", "--format", "plan").ok().stdout
        self.assertEqual(self.findings(dump, plan), [])
        self.assertIn("'=1+1", plan)

    def test_bad_plans(self):
        twins = two_leaves()
        twins.nodes["leaf1"].name = twins.nodes["spine"].name = "switch"
        for plan, *causes in (
            (PLAN + "leaf1,300,spine,4\n", "line 8", "'300' is not a port"),
            (PLAN + "leaf1,3", "line 8", "each end"),
            (PLAN + '"leaf1,3,spine,4\n', "line 8", "never closed"),
            ("node,port,peer,peer_port\n", "plans no link"),
            ("a,b\n1,2\n", "needs the header"),
            (PLAN + "switch,8,switch,1\n", "line 8", "2 nodes are called 'switch'"),
        ):
            self.assert_fails(self.check(twins, plan), *causes, status=3)

    def test_links_that_a_cut_file_lost_are_not_missing(self):
        text = two_leaves().text()
        cut = self.file(text[: text.index('"leaf1" enhanced')])
        report = harness.ours("--from", cut, "check", "--json", "--plan", self.file(PLAN)).ok(1).json()
        self.assertEqual({finding["rule"] for finding in report["findings"]}, {"file-damaged"})
        self.assertIn("for 4 of the planned links", str(report["summary"]["rules_not_run"]))

    def test_a_cut_plan_is_incomplete(self):
        self.assertFalse(self.check(two_leaves(), two_leaves().text()[:-200]).ok(1).json()["complete"])
