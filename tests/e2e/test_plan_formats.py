"""Plans as sites keep them give the result of a clean one, or a message: never a false finding."""

import harness
from dumps import Dump, ends, two_leaves

CABLES = [("leaf1", 1, "gpu01"), ("leaf1", 2, "gpu02"), ("leaf2", 1, "gpu03"), ("leaf2", 2, "gpu04")]
SWAP = [("plan-mismatch", "gpu01 mlx5_0/1", "leaf1/1"), ("plan-mismatch", "gpu02 mlx5_0/1", "leaf1/2")]
HEADER = "node,port,peer,peer_port\n"

TOPO = """# Written by ibdiagnet
MQM8700 leaf1 CFG : main=4x
   P1 -4x-50G-> HCA_1 gpu01 mlx5_0/P1
   P2 -4x-50G-> HCA_1 gpu02 mlx5_0/P1   # the long cable
   P8 -> MQM8700 spine P1

MQM8700 leaf2
   U1/P1 -4x-> HCA_1 gpu03 U1/P1
   U1/P2 -50G-> HCA_1 gpu04 mlx5_0/P1
   P8 -4x-50G-> MQM8700 spine P2

HCA_1 gpu01
   mlx5_0/P1 -4x-50G-> MQM8700 leaf1 P1
"""


def sheet(header, row):
    return header + "\n" + "".join(row.format(leaf=leaf, port=port, host=host) + "\n" for leaf, port, host in CABLES)


def swapped():
    return two_leaves().cable("leaf1", 1, "gpu02").cable("leaf1", 2, "gpu01")


def twin_cages(port_count=65, model="0xd2f2"):
    dump = Dump().switch("leaf", port_count)
    for host, port in ("a", 1), ("b", 2), ("c", 34):
        dump.add(host, name=f"{host} mlx5_0").cable("leaf", port, host)
    return dump.text().replace("0xd2f0", model)


class PlanCase(harness.TestCase):
    def check(self, dump, plan, *options):
        text = dump if isinstance(dump, str) else dump.text()
        return harness.ours("--from", self.file(text), "check", "--plan", self.file(plan), *options)

    def findings(self, dump, plan):
        result = self.check(dump, plan, "--json")
        self.assertNotEqual(result.status, 3, result)
        found = [each for each in result.json()["findings"] if each["severity"] != "info"]
        return sorted((each["rule"], *sorted(ends(each["ports"]))) for each in found)

    def assert_reads(self, plan):
        self.assertEqual(self.findings(two_leaves(), plan), [])
        self.assertEqual(self.findings(swapped(), plan), SWAP)


class Sheets(PlanCase):
    def test_the_usual_columns(self):
        for header, row in (
            ("row,#Fields:StartDevice,StartPort,EndDevice,EndPort", "A,{leaf},Port {port},{host},{host} mlx5_0"),
            ("#Fields:StartDevice,StartPort,EndDevice,EndPort", "{leaf},Port 1/{port},{host},{host} mlx5_0"),
            ("Source,Source Port,Destination,Destination Port", "{leaf},P{port},{host},mlx5_0/P1"),
            ("To Port,To Device,From Port,From Device", "IB1/{port},{leaf},1,{host} mlx5_0"),
            ("A-Rack,A-U,A-Node Name,A-Port,Z-Rack,Z-RU,Z-Node Name,Z-Port", "R1,3,{host},mlx5_0,R2,40,{leaf},{port}"),
            ("Device A,Port A,Device B,Port B", "{leaf},{port},{host}.example.org,mlx5_0"),
            ("Switch,Host,Host Port,Switch Port", "{leaf},{host},1,{port}"),
            ("Host,HCA,Switch,Port", "{host},mlx5_0,{leaf},{port}"),
            ("Host,HCA,Port,Switch,Port", "{host},mlx5_0,1,{leaf},{port}"),
            ("Name,Name,Port,Port", "{leaf},{host},{port},1"),
            ("Source,,,,Destination\nRack,U,Name,HCA/Port,Rack,U,Name,Port", "R1,3,{host},1,R2,40,{leaf},{port}"),
            ('"Src\nSwitch","Src\nPort","Dst\nHost","Dst\nPort"', "{leaf},{port},{host},ib0"),
            ("Switch Name,Switch Port,Node Name,Node Port", "{leaf},swp{port},{host}-ib0,1"),
            ("From,Port,To,Port", "{leaf}.ib.example.org,'1/{port},{host}:mlx5_0,1"),
            ("Switch,Port,Connected To,Port", '{leaf}/U1,="1/{port}",{host} HCA-1,1'),
            ("Device A,Termination A,Device B,Termination B", "{leaf},{port},{host}.example.org/mlx5_0,1"),
            ("Name,HCA/Port,Name,Port", "{host} mlx5_0,1,{leaf},{port}"),
            ("host,node,port,peer,peer_port,switch port", "x,{leaf},{port},{host},1,7"),
        ):
            with self.subTest(header):
                self.assert_reads(sheet(header, row))

    def test_what_stands_around_the_rows(self):
        first, second = (sheet(HEADER[:-1], "{leaf},{port},{host},1").splitlines(True)[at : at + 2] for at in (1, 3))
        first, second = "".join(first), "".join(second)
        turned = "peer,peer_port,node,port\ngpu03,1,leaf2,1\ngpu04,1,leaf2,2\n"
        for how, plan in {
            "titles": "Site,Hall 2,Revision,3\nPod,1,Row,4,Sheet,2\n" + HEADER + first + second,
            "a footer": HEADER + first + second + "Total cables,4,Spare,2\n",
            "another network": HEADER[:-1] + ",Use\n" + first + second + "tor,1,gpu01,bmc,OOB\n",
            "a second sheet": HEADER + first + "Site,Hall 3,Revision,4\nAll,of it,\n" + turned,
            "a second line of header": HEADER + "Switch name,Port no.,Far end,Its port\n" + first + second,
            "headings and spare ports": HEADER + "Rack 1,,,\n" + first + "leaf1,3,,\nleaf1,4,spare,-\n" + second,
            "a row commented out": HEADER + first + "#leaf1,3,gpu09,1\n" + second + '# "odd\n',
            "odd spaces": HEADER + first.replace(",", "\u202f,\u200b") + second.replace(",", "\u3000,"),
            "Windows-1252": (HEADER + first + second).replace(",", "\xa0,").encode("cp1252"),
            "Ethernet too": "protocol," + HEADER + "ib," + "ib,".join(first.splitlines(True)) + "ethernet,tor,1,x,2\n",
        }.items():
            with self.subTest(how):
                self.assert_reads(plan)

    def test_a_hash_in_another_column_loses_no_row(self):
        self.assert_reads(sheet("cable," + HEADER[:-1], "#{port},{leaf},{port},{host},1").replace("#1", "#N/A"))

    def test_labels_as_on_the_panel(self):
        for labels in "1/1/1 1/1/2 1/17/2", "1/1 1/2 17/2", "IB1/1/1 IB1/1/2 IB1/17/2", "sw1p1 sw1p2 sw17p2":
            plan = HEADER + "".join(f"leaf,{label},{host},1\n" for label, host in zip(labels.split(), "abc"))
            with self.subTest(labels):
                self.assertEqual(self.findings(twin_cages(), plan), [])
                self.assertEqual(self.findings(twin_cages(81, "0xd2f0"), plan), [])
                self.assert_fails(self.check(twin_cages(41, "0xd2f0"), plan), "line ", "split mode", status=3)
        self.assertEqual(len(self.findings(twin_cages(), HEADER + "leaf,1/17/1,c,1\n")), 1)

    def test_messages(self):
        quoted = sheet("note," + HEADER[:-1], "x,{leaf},{port},{host},1").replace("x,leaf1,1", '"5,leaf1,1')
        for plan, *causes in (
            (quoted.replace("x,leaf2,1", '7",leaf2,1'), "line 2", "quote"),
            (HEADER + "leaf1,1,gpu01,1\nleaf1,2-Jan,gpu02,1\n", "line 3", "date"),
            (HEADER + "leaf1,1/17/2002,gpu02,1\n", "line 2", "date"),
            (HEADER + "leaf1,1,gpu01,1\n,2,gpu02,1\nleaf2,1,gpu03,1\n", "line 3", "merged"),
            (HEADER + "leaf1,Uplink A,spine,1\n", "line 2", "not a port of the switch leaf1"),
            (b"PK\x03\x04\x14\x00\x06\x00", "workbook", "CSV"),
            (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00", "workbook", "CSV"),
            (TOPO.replace("P8 -> MQM8700 spine P1", "P8 -> spine P1"), "line 5", "write a cable as"),
            (TOPO.replace("P8 -> ", "P8 "), "line 5", "neither a system"),
        ):
            with self.subTest(causes):
                self.assert_fails(self.check(two_leaves(), plan), *causes, status=3)

    def test_a_directors_port_by_its_panel_is_refused(self):
        dump = two_leaves()
        dump.nodes["spine"].name = "MF0;core:IS5600/L01/U1"
        for port in "L1/P1", "1/1":
            self.assert_fails(self.check(dump, f"{HEADER}leaf1,8,core,{port}\n"), "line 2", "by chip", status=3)

    def test_links_csv_is_a_plan_for_any_names(self):
        dump = two_leaves()
        for node, name in zip(dump.nodes.values(), ["=1+1", "#top", 'a,"b";c', "twin", "twin", "", "\x1b[m -> x"]):
            node.name = name
        plan = harness.ours("--from", self.file(dump.text()), "links", "--csv").ok().stdout
        self.assertNotIn("plan-", self.check(dump, plan).stdout)
        dump.cable("leaf1", 1, "gpu02").cable("leaf1", 2, "gpu01")
        self.assertEqual([finding[0] for finding in self.findings(dump, plan)], ["plan-mismatch"] * 2)

    def test_a_planned_rate(self):
        for rate, is_met in {"HDR": True, "EDR": True, "4xHDR": True, "200G": True, "NDR": False, "400": False}.items():
            found = self.findings(two_leaves(), f"speed,{HEADER}{rate},leaf1,1,gpu01,1\n")
            self.assertEqual(found, [] if is_met else [("plan-rate", "gpu01 mlx5_0/1", "leaf1/1")], rate)
        self.assertEqual(self.findings(two_leaves(), f"speed,{HEADER}200000,leaf1,1,gpu01,1\n"), [])
        narrow = two_leaves().cable("leaf1", 1, "gpu01", 1, "2xHDR")
        self.assertEqual(self.findings(narrow, f"speed,{HEADER}HDR100,leaf1,1,gpu01,1\n"), [])
        self.assertEqual(len(self.findings(narrow, f"width,{HEADER}4x,leaf1,1,gpu01,1\n")), 1)
        self.assertIn("plan-rate (for 1 of", self.check(two_leaves(), f"speed,{HEADER}fast,leaf1,1,gpu01,1\n").stdout)

    def test_other_columns_reach_the_findings(self):
        plan = sheet("Rack,Cable label," + HEADER[:-1], "R7,C{port},{leaf},{port},{host},1")
        self.assertIn("(Rack: R7, Cable label: C2)", " ".join(self.check(swapped(), plan).stdout.split()))
        row = self.check(swapped(), plan, "--json").json()["findings"][0]["plan"]
        self.assertEqual((row["line"], row["columns"][1]), (2, {"name": "Cable label", "text": "C1"}))


class TopoFiles(PlanCase):
    def test_ibdiagnet_syntax(self):
        self.assert_reads(TOPO)
        self.assert_reads(TOPO.replace("\n", "\r\n").replace("   ", "\t"))
        self.assertNotIn("plan-extra", self.check(two_leaves(), TOPO).stdout)

    def test_the_arrow_gives_the_rate(self):
        found = self.findings(two_leaves(), TOPO.replace("P8 -4x-50G", "P8 -4x-100G"))
        self.assertEqual(found, [("plan-rate", "leaf2/8", "spine/2")])

    def test_systems_without_names(self):
        dump = two_leaves()
        guid = f"{dump.nodes['gpu03'].guid:016x}"
        self.assert_reads(TOPO.replace("gpu03 U1/P1", f"S{guid} N{guid}/P1"))
