"""A node may describe itself with any bytes. They stay text in the output of each command of the help."""

import csv
import html.parser
import json
import re
import shlex
import unicodedata
import xml.etree.ElementTree

import harness
from harness import examples
from harness.sysfs import Sysroot

# Seven nodes: adapters at LIDs 1 to 5, and switches at 6 to 8.
FABRIC = harness.ROOT / "tests/fuzz/inputs/snapshot/unpacked"
MARK = "EVIL"
DESCRIPTIONS = {
    "login mlx5_0": b'=cmd|"/c EVIL"!A1,;=1',
    "gpu1 mlx5_0": b"EVIL\x1b]0;title\x07\x1b[2J\r\x08\x7f\xc2\x9b",
    "gpu2 mlx5_0": b"EVIL\xff\xc0\xaf\xed\xa0\x80\xe2\x80\xae\xe2\x80\xa8\xe2\x82",
    "store mlx4_0": b"EVIL\nFORGED 1\n%s%n$(id)`id`",
    "leaf1": b"</script><img src=x onerror=EVIL>'\"><!--&lt;",
    "leaf2": b'EVIL"]; FORGED [a="\\N\\"} 1\\',
    "spine": b"@EVIL\tNodes=FORGED,a[1-9] #".ljust(64, b"x"),
}

# The arguments with which each command shows descriptions.
SHOWING = {
    "check": ["--all --routes"],
    "inspect": ["6", "7", "8", "1 1", "2 1", "3 1", "4 1"],
    "path": ["--window 0 2 3"],
    "nodes": [""],
    "links": [""],
    "ports": ["-o +description,peer_description"],
    "diff": [shlex.quote(str(FABRIC))],
    "top": ["--fabric --view links"],
    "metrics": ["--fabric"],
    "saquery": ["NR", "-D", "-O 7"],
    "smpquery": [f"NodeDesc {lid}" for lid in (1, 2, 3, 4, 6, 7, 8)],
    "ibnetdiscover": ["", "-g -s", "-l", "-p"],
    "ibhosts": [""],
    "ibswitches": [""],
    "ibnodes": [""],
    "smpdump": [f"-s {lid} 0x10" for lid in (1, 2, 3, 4, 6, 7, 8)],
    "dump_lfts.sh": [""],
    "iblinkinfo": ["", "-l"],
    "ibqueryerrors": ["-r --skip-sl", "--counters --skip-sl"],
    "ibroute": ["6"],
    "dump_fts": [""],
    "ibtracert": ["2 3"],
}
TESTED_APART = {
    "record",
    "events",
    "snapshot",
    "topology",
    "report",
    "host",
    "compare",
    "serve",
}  # serve's page is that of metrics
WITHOUT_DESCRIPTIONS = {"perfquery", "sminfo", "vendstat", "ibportstate", "ibstat", "ibv_devinfo", "rdma"}
WITHOUT_DESCRIPTIONS |= {"ibaddr", "ibping", "ibrouters", "dump_mfts.sh"}  # on this fabric
WITHOUT_DESCRIPTIONS |= {"ibstatus", "ibv_devices", "ibdev2netdev", "show_gids"}


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.markup = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.markup += [tag, *(name for name, _ in attrs)]


class HarmlessText(harness.TestCase):
    def setUp(self):
        text = FABRIC.read_text()
        for name, description in DESCRIPTIONS.items():
            text = text.replace(f'"{name.encode().hex()}"', f'"{description.hex()}"')
        self.fabric = self.file(text)

    def harmless(self, result):
        self.assertIn(result.status, (0, 1, 2), result)
        for text in (result.stdout, result.stderr):
            kinds = {"Cc", "Cf", "Cs", "Zl", "Zp"}  # Cs stands for bytes that are not UTF-8
            self.assertFalse({c for c in set(text) - set("\n\t") if unicodedata.category(c) in kinds}, result)
            self.assertNotRegex(text, "(?m)^FORGED")
        return result.stdout

    def output(self, *arguments):
        text = self.harmless(harness.ours("--from", self.fabric, *arguments))
        self.assertIn(MARK, text)
        return text

    def test_no_command_is_forgotten(self):
        self.assertEqual(set(examples.commands()), {*SHOWING, *TESTED_APART, *WITHOUT_DESCRIPTIONS})

    def test_terminal_text_and_json(self):
        for command, calls in SHOWING.items():
            for call in calls:
                with self.subTest(f"{command} {call}"):
                    self.output(command, *shlex.split(call))
                    json.loads(self.output(command, "--json", *shlex.split(call)))

    def test_json_keeps_what_is_valid(self):
        names = {node["name"] for node in json.loads(self.output("nodes", "--json"))["nodes"]}
        self.assertLessEqual({text.decode() for text in DESCRIPTIONS.values() if b"\xff" not in text}, names)

    def test_a_snapshot_keeps_every_byte(self):
        before, copy = self.output("nodes"), self.folder() / "copy"
        harness.ours("--from", self.fabric, "snapshot", copy).ok()
        self.assertEqual(harness.ours("--from", copy, "nodes").stdout, before)

    def test_a_dump_gains_no_node_and_no_link(self):
        dump = self.file(self.output("ibnetdiscover"))
        self.assertEqual(harness.ours("diff", self.fabric, dump, "--json").ok().json()["changes"], [])

    def test_csv_has_no_formula_and_no_stray_cell(self):
        for arguments in (["nodes", "--csv"], ["links", "--csv"], ["topology", "--format", "plan"]):
            with self.subTest(arguments):
                rows = list(csv.reader(self.output(*arguments).splitlines(), strict=True))
                self.assertEqual([len(row) for row in rows], [len(rows[0])] * 8)
                self.assertFalse([cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))])

    def test_metrics_gain_no_series_and_no_label(self):
        def series(text):
            return sorted(re.sub(r'="(?:[^"\\\n]|\\["\\n])*"| \S+$', "", line) for line in text.splitlines())

        plain = harness.ours("--from", FABRIC, "metrics", "--fabric").ok().stdout
        self.assertEqual(series(self.output("metrics", "--fabric")), series(plain))

    def test_graphviz_draws_each_name_as_the_terminal_shows_it(self):
        drawing = harness.run("dot", "-Tsvg", stdin=self.output("topology", "--format", "dot")).ok().stdout
        labels = xml.etree.ElementTree.fromstring(drawing).findall(".//*[@class='node']/{*}text")
        shown = self.output("nodes", "-n", "-o", "name").splitlines()
        self.assertCountEqual([label.text for label in labels], [name.rstrip() for name in shown])

    def test_slurm_gets_only_names_that_it_takes(self):
        self.fabric = self.file(self.fabric.read_text().replace(DESCRIPTIONS["login mlx5_0"].hex(), b"n1 \nEVIL".hex()))
        text = self.harmless(harness.ours("--from", self.fabric, "topology", "--format", "slurm"))
        lines = [line for line in text.splitlines() if line and not line.startswith("#")]
        self.assertEqual(len(lines), 1, text)
        self.assertRegex(lines[0], r"^SwitchName=[\w.-]+ Nodes=n1$")

    def test_the_history_keeps_text_as_text(self):
        history = self.folder() / "history.db"
        earlier = re.sub(r'"started_unix_us":\d+', '"started_unix_us":1000000', FABRIC.read_text())
        for fabric in (self.file(earlier), self.fabric):
            harness.ours("--history", history, "--from", fabric, "record").ok()
        for arguments in (["events"], ["events", "--csv"], ["events", "--json"], ["--at", "2199-01-01", "nodes"]):
            self.assertIn(MARK, self.harmless(harness.ours("--history", history, *arguments)))

    def test_the_report_gains_no_markup(self):
        page, plain = self.output("report", "-"), harness.ours("--from", FABRIC, "report", "-").ok().stdout
        self.assertEqual(set(Page(page).markup), set(Page(plain).markup))
        self.assertEqual(page.count("</script"), plain.count("</script"))
        self.assertEqual(page.count("<!--"), plain.count("<!--"))

    def test_this_machines_own_description(self):
        host = Sysroot(self.folder())
        for number, description in enumerate(DESCRIPTIONS.values()):
            host.add(f"mlx5_{number}").path(f"mlx5_{number}/node_desc").write_bytes(description)
        self.harmless(harness.ours("--sysroot", host, "host"))
        self.harmless(harness.ours("--sysroot", host, "metrics", "--host"))
        devices = json.loads(self.harmless(harness.ours("--sysroot", host, "host", "--json")))["devices"]
        self.assertEqual([MARK in device["description"] for device in devices], [True] * len(DESCRIPTIONS))
