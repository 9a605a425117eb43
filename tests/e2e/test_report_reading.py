"""The report in the machine room: its work list, its names, its search, on paper and on a phone."""

import contextlib
import csv
import io
import re
import sqlite3

import harness
from dumps import Dump, railed, two_leaves, xdr
from harness.browser import ENTER, ESCAPE, centre
from harness.ibsim import wait_until
from report_page import PageCase, holds


def many_narrow():
    """The last twelve of a switch's hundred links to hosts are narrow."""
    dump = Dump().switch("leaf", 128)
    for port in range(1, 101):
        dump.add(f"gpu{port:03} mlx5_0").cable(
            "leaf", port, f"gpu{port:03} mlx5_0", rate=f"{1 if port > 88 else 4}xHDR"
        )
    return dump


def one_narrow():
    dump = two_leaves().cable("leaf2", 2, "gpu04", rate="1xHDR")
    for port in 3, 4, 5:
        dump.add(f"store{port} mlx5_0").cable("leaf2", port, f"store{port} mlx5_0")
    return dump


def plan_of(dump, label="C1"):
    rows = [["switch", "port", "peer", "peer_port", "cable"]]
    rows += sorted([*near, *far, label] for near, far in map(sorted, dump.links()))
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


class Reading(PageCase):
    size = 1280, 800

    def show(self, dump, *options, **others):
        self.source = ["--from", self.file(dump if isinstance(dump, str) else dump.text()), *options]
        return self.open(*self.source, **others)

    def printed(self):
        pdf = self.folder() / "page.pdf"
        pdf.write_bytes(self.browser.pdf())
        return " ".join(harness.run(harness.need("pdftotext"), "-layout", pdf, "-").ok().stdout.split())

    def find(self, query):
        """The titles of the results."""
        self.browser.type(f"{ESCAPE}/{query}")
        return self.browser.evaluate(
            "[...document.querySelectorAll('#results a')].map(each => each.innerText.split('\\n')[0])"
        )

    def test_the_work_list_is_that_of_check(self):
        plan = self.file(plan_of(one_narrow(), '=1+1, "é" <b>'), "plan.csv")
        page = self.show(one_narrow().cable("leaf1", 1, "gpu02").cable("leaf1", 2, "gpu01"), "--plan", plan)
        listed = harness.ours("check", "--csv", *self.source).stdout
        rows = list(csv.reader(io.StringIO(listed)))

        page.click("#views button", "Work list 2")
        self.assertEqual(
            page.texts("#work .where b"), ["leaf1 port 1", "leaf1 port 2", "leaf2 port 2", "gpu04 mlx5_0 port 1"]
        )
        self.assertIn('cable: =1+1, "é" <b>', page.texts("#work tbody tr")[0])

        saved = self.folder() / "work-list.csv"
        page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(saved.parent))
        page.click("#work button", "Download")
        wait_until(lambda: saved.exists() and saved.stat().st_size, "the download")
        self.assertEqual(saved.read_bytes(), listed.encode())

        page.devtools("Browser.grantPermissions", permissions=["clipboardReadWrite"])
        page.click("#work button", "Copy")
        self.assertEqual(page.texts("#work button")[0], "Copied")
        copied = page.evaluate("navigator.clipboard.readText()")
        self.assertEqual(list(csv.reader(io.StringIO(copied), delimiter="\t")), rows)

        page.evaluate("void (window.print = () => {})")
        page.click("#work button", "Print")
        alone = self.printed()
        self.assertTrue("Work list 2 tasks" in alone and "leaf2 port 2" in alone and "Not checked" not in alone, alone)
        self.assertIn("Not checked", self.printed())

        page.click("#work a", "link-narrow")
        self.assertEqual(page.texts("#details h2"), ["leaf2 port 2 ↔ gpu04 mlx5_0 port 1"])

    def test_paper_has_every_finding_and_the_whole_map(self):
        dump = railed(5)
        for rail in range(5):
            for unit in 1, 2:
                dump.cable(f"leaf{unit}-{rail}", 1, f"gpu{unit}1 mlx5_{rail}", rate="1xHDR")
        page = self.show(dump)
        page.type("/spine1" + ENTER + "+++")
        camera, shown = self.camera(), page.texts(".finding")
        self.assertLess(len(shown), 10)

        before_list = self.printed().split("Work list")[0]
        self.assertEqual(len(re.findall(r"port \d ↔ gpu\d1 mlx5_\d port 1", before_list)), 10)
        on_map = before_list.split("link-narrow")[0].split()
        self.assertLessEqual({name for name, node in dump.nodes.items() if node.is_switch}, set(on_map))
        page.settle()
        self.assertEqual(
            (self.camera(), page.texts(".finding"), page.texts("#details h2")), (camera, shown, ["spine1"])
        )

    def test_namesakes_whose_guids_end_alike(self):
        dump = railed().unplug("leaf1-0", 11)
        for number in 1, 2, 3:
            dump.nodes[f"spine{number}"].name = "SwitchX -  Mellanox Technologies"
            dump.nodes[f"spine{number}"].guid = 0x0002C90000A1B2C0 + (number << 24)
        page = self.show(dump)
        labels = [label for label in self.tiles() if not label.startswith("leaf")]
        self.assertEqual(sorted(labels), ["0x…01a1b2c0", "0x…02a1b2c0", "0x…03a1b2c0"])
        lacked = re.search(r"lacks 1 to (.*\));", page.texts(".finding")[0])[1]
        for query in lacked, "0x…02a1b2c0", "S-0002c90002a1b2c0":
            self.assertEqual(self.find(query), ["SwitchX - Mellanox Technologies (0x0002c90002a1b2c0)"])
        page.type(ENTER)
        self.assertEqual(page.texts("#details h2"), [lacked])

    def test_search_takes_what_the_page_and_a_dump_print(self):
        dump = one_narrow()
        dump.nodes["spine"].name = "MF0;hall-2-row-14-rack-07-spine-1:MQM8700/U1"
        dump.nodes["gpu03"].lid = 64
        page = self.show(dump.text().replace("lid 64 lmc 0", "lid 64 lmc 2"))
        (label,) = [label for label in self.tiles() if label.startswith("…")]
        for query, expected in (
            (label, ["hall-2-row-14-rack-07-spine-1"]),
            ("leaf2 port 2", ["leaf2 port 2"]),
            ("leaf2 port 2 <-> gpu04 mlx5_0 port 1", ["leaf2 port 2"]),
            (dump.nodes["leaf1"].id + "[8]", ["leaf1 port 8"]),
            (dump.nodes["gpu01"].id.strip('"'), ["gpu01 mlx5_0"]),
            ("leaf2 port 9", []),
            ("(*[\\", []),
            ("lid 68", []),
            ("lid 67", ["gpu03 mlx5_0"]),
        ):
            self.assertEqual(self.find(query), expected, query)
        self.assertEqual(page.texts("#results small"), ["On leaf2 port 1 · LID 64–67", "Has LID 67"])
        self.find("mqm87")
        self.assertEqual(page.texts("#results mark"), ["MQM87"])
        self.assertEqual(self.find("leaf"), ["leaf1", "leaf2"])
        self.assertEqual(page.texts("#results a:has(.badge.warning)"), ["leaf2Switch · LID 5link-narrow"])

    def test_whatever_is_folded_opens(self):
        page = self.show(many_narrow(), address="#finding-12")
        (current,), (side,) = page.boxes(".finding[aria-current]"), page.boxes("#side")
        self.assertTrue(len(page.texts(".finding")) == 12 and holds(side, centre(current)))

        page.type("/leaf" + ENTER)
        self.assertEqual(page.texts("#details tr.warning th"), [str(port) for port in range(89, 101)])
        self.assertEqual(page.texts("#details .ports th[scope=row]")[:2], ["89", "90"])
        self.assertEqual(len(page.texts("#details .note")), 6)
        page.click("#details .more", "Show all 12")
        self.assertEqual(len(page.texts("#details .note")), 12)

        self.assertEqual(len(self.find("gpu")), 50)
        page.click("#results .more")
        self.assertEqual(len(page.texts("#results a")), 100)

    def test_back_keeps_the_zoom_and_the_search(self):
        page = self.show(railed())
        page.type("/gpu12")
        page.scroll((900, 600), -300)
        camera, found = self.camera(), page.texts("#results a")
        page.type(ENTER + "/spine2" + ENTER)
        self.assertNotEqual(self.camera(), camera)
        page.back()
        page.back()
        self.assertEqual((self.camera(), page.texts("#results a"), page.texts("#details")), (camera, found, []))
        self.assertEqual(self.of("search", "value"), "gpu12")

    def test_a_click_on_a_switch_keeps_the_scale_and_the_names(self):
        page = self.show(railed(5))
        whole = self.camera()
        for label in "leaf1-1", "leaf2-4":
            before = self.tiles()[label]
            page.drag((before["x"] + 8, before["y"] + 6))
            after, (frame,) = self.tiles()[label], page.boxes("#frame")
            self.assertEqual((page.texts("#details h2"), len(page.texts("#tiles text"))), ([label], 13))
            self.assertAlmostEqual(after["width"], before["width"], delta=0.01)
            self.assertTrue(holds(frame, (after["right"], after["top"])))
            page.type(ESCAPE)
            self.assertEqual(self.camera(), whole)

    def test_on_a_phone_the_details_are_on_the_screen(self):
        self.resize(390, 800)
        page = self.show(many_narrow(), "--all")
        page.click(".finding", "gpu100")
        screen = {"left": 0, "top": 0, "right": 390, "bottom": 800}
        for selector in "#details h2", ".close", "[aria-current]":
            self.assertTrue(holds(screen, centre(page.boxes(selector)[0])), selector)
        page.click(".close")
        for key in "wm":
            page.type(key)
            self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 390)

    def test_the_keys_are_shown(self):
        page = self.show(two_leaves())
        page.click("#legend button", "Keys")
        self.assertLessEqual({*"/fdmwe+-0", "Esc"}, set(page.texts("#keys kbd")))
        page.type(ESCAPE)
        self.assertEqual(page.texts("#keys"), [])

    def test_an_xdr_box_is_one_switch(self):
        page = self.show(xdr().unplug("leaf2/U3", 2).unplug("leaf3/U1", 9))
        self.assertEqual(sorted(self.tiles()), ["leaf1", "leaf2", "leaf3", "spine1", "spine2"])
        counts = [
            len(page.boxes(selector)) for selector in (".cell", "#cables .cable", ".cell.warning", "#faults .cable")
        ]
        self.assertEqual(counts, [6, 6, 1, 1])
        page.click(".finding", "Plane 3")
        self.assertEqual(page.texts("#details h2"), ["leaf2 port 2 ↔ gpu22 mlx5_0 port 1"])
        self.assertEqual(page.texts("#details h3"), [f"Plane {plane}" for plane in range(1, 5)])
        self.assertEqual(["1x XDR" in text for text in page.texts("#details .ends")], [True, True, False, True])
        self.assertEqual(self.find(f"{xdr().nodes['spine2/U4'].guid:#x}"), ["spine2"])

    def test_a_jobs_summary_comes_first(self):
        page = self.show(railed(), "--hosts", "gpu[11-12,21]")
        text = harness.ours("check", *self.source).stdout.split("\n\n")[0]
        self.assertRegex(page.texts("#summary p")[0], r"^gpu\[11-12,21\]: 3 hosts, 4 rails")
        self.assertEqual(" ".join(page.texts("#summary p")).split(), text.split())
        self.assertEqual((len(page.boxes(".cell:not(.left-out)")), len(page.boxes(".cell"))), (12, 32))
        page.type("/gpu24 mlx5_0" + ENTER)
        self.assertEqual(page.texts("#details .note"), ["Outside the scope: it was not checked."])

    def test_a_lost_spine_is_one_mark_above_the_map(self):
        page = self.show(railed().remove("spine2"), "--since", self.file(railed().text()))
        self.assertEqual((page.texts("#absent a"), page.texts(".finding b")), (["spine2"], ["spine2"]))
        self.assertEqual(page.boxes(".tile.error, .pin"), [])
        page.click("#absent a")
        self.assertEqual(page.texts("#details > small, #details h2"), ["Not in the fabric", "spine2"])
        self.assertEqual(len(page.texts("#details .ports a")), 16)
        self.assertEqual(self.find("spine2"), ["spine2"])

    def test_paper_names_all_that_is_absent(self):
        whole, hosts = railed(), [f"gpu{unit}{host}" for unit in (1, 2) for host in (2, 3, 4)]
        short = railed()
        for at, host in enumerate(hosts):
            short.remove(f"{host} mlx5_{at % 4}")
        page = self.show(short, "--since", self.file(whole.text()))
        self.assertEqual(len(page.texts("#absent a")), 4)
        self.assertLessEqual(set(hosts), set(self.printed().split("node-lost")[0].split()))

    def with_history(self, *statements):
        """The report of a fabric now, with a history that these have changed."""
        self.source = ["--from", self.file(two_leaves().text()), "--history", self.folder() / "history.db"]
        harness.ours(*self.source, "record").ok()
        with contextlib.closing(sqlite3.connect(self.source[-1], isolation_level=None)) as database:
            database.executescript(";".join(statements))
        return self.open(*self.source)

    def test_a_time_whose_events_were_left_out_does_not_look_quiet(self):
        page = self.with_history(
            "INSERT INTO sweeps SELECT id - 72e6, time - 72e6, node, port FROM sweeps",
            "UPDATE versions SET sweep = sweep - 72e6",
            "DELETE FROM events",
            "WITH RECURSIVE n(at) AS (SELECT 6000 UNION SELECT at - 1 FROM n WHERE at > 1)"
            " INSERT INTO events (sweep, time, until, event, is_link) SELECT id, time - at * 1e4, time - at * 1e4,"
            " 'sm-changed', 0 FROM n, (SELECT max(id) AS id, time FROM sweeps) ORDER BY at DESC",
        )
        page.type("e")
        (line,), marks = page.boxes("#events .timeline svg"), page.boxes("#events .mark")
        self.assertAlmostEqual(min(mark["left"] for mark in marks), line["left"], delta=2)
        self.assertIn("5,800 older events not listed.", page.texts("#events .rest"))

    def test_a_missing_adapter_does_not_blame_the_others(self):
        page = self.show(railed().remove("gpu12 mlx5_2"))
        self.assertEqual((page.texts("#absent a"), page.boxes(".cell.warning")), (["Part of gpu12"], []))
        page.click(".finding")
        self.assertEqual(page.texts("#details .ports a"), ["gpu12 mlx5_0", "gpu12 mlx5_1", "gpu12 mlx5_3"])

    def test_a_planned_switch_that_has_no_guid(self):
        name = "<i>new-port-1 ~2"
        planned = two_leaves().switch(name).cable(name, 1, "spine", 3).cable(name, 2, "spine", 4)
        page = self.show(two_leaves(), "--plan", self.file(plan_of(planned), "plan.csv"))
        self.assertEqual(page.texts("#absent a"), [name])
        self.assertEqual(self.find("new-port"), [name])
        page.type(ENTER)
        self.assertEqual(page.texts("#details h2, #details .ports a"), [name, "spine port 3", "spine port 4"])
