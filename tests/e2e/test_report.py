"""`report`: the file, and the page as a user meets it in Chromium."""

import html
import re

import harness
from harness.browser import DOWN, ENTER, ESCAPE, LEFT, TAB, centre
from report_page import PageCase, holds
from test_check import with_rate

TREE = harness.fat_tree(8, 4)


def ring(size):
    """Switches sw1, sw2, ... with a host each, and each cabled to the next."""
    text = ""
    for at in range(size):
        own, host = f'"S-{at + 1:016x}"', f'"H-{at + 101:016x}"'
        after, before = (f'"S-{(at + step) % size + 1:016x}"' for step in (1, -1))
        text += f'Switch\t4 {own}\t# "sw{at * 5 % size + 1}"\n[1]\t{host}[1]\n[2]\t{after}[3]\n[3]\t{before}[2]\n\n'
        text += f'Ca\t1 {host}\t# "host{at} mlx5_0"\n[1]\t{own}[1]\n\n'
    return text


class File(harness.TestCase):
    def test_it_exits_0_and_has_the_findings_of_check(self):
        path = self.folder() / "fabric.html"
        options = ["--window", "0", "--skip", "link-slow", "--json"]
        said = harness.ours("--demo", "report", path, *options).ok().json()
        checked = harness.ours("--demo", "check", *options).ok(2).json()
        self.assertEqual((said["status"], said["findings"]), ("error", checked["findings"]))
        self.assertEqual((said["file"], said["size_bytes"]), (str(path), path.stat().st_size))
        self.assertEqual(list(path.parent.iterdir()), [path])

    def test_without_scripts_it_shows_the_text_of_check(self):
        source = self.file(with_rate(TREE, "gpu0002 mlx5_1", "1xHDR").replace("gpu0002", "<b>&amp;"))
        page = harness.ours("--from", source, "report", "-").ok().stdout
        text = re.search(r"<pre>([^<]*)</pre></noscript>", page)[1]
        self.assertIn("<b>&amp;", html.unescape(text))
        self.assertEqual(html.unescape(text), harness.ours("--from", source, "check", "--all").stdout)

    def test_a_failed_check_leaves_the_old_report(self):
        old = "<!DOCTYPE html><title>rdmascope report</title>"
        path = self.file(old, "fabric.html")
        self.assert_fails(harness.ours("--from", path.parent / "absent", "report", path), "absent", status=3)
        self.assertEqual(path.read_text(), old)
        harness.ours("--from", self.file(TREE), "report", path).ok()
        self.assertTrue(path.read_text().endswith("</html>\n"))

    def test_bad_destinations(self):
        source = ["--from", self.file(TREE), "report"]
        self.assert_fails(harness.ours(*source, self.folder() / "absent" / "a.html"), "cannot write", status=3)
        self.assert_fails(harness.ours(*source, "-", "--json"), "no --json", status=3)


class Page(PageCase):
    def test_from_a_finding_to_its_link(self):
        page = self.open("--demo")
        self.assertRegex(page.texts("h1")[0], r"^2 errors, \d+ warnings$")
        self.assertRegex(page.texts("#summary")[0], "^Incomplete.*17 switches")
        self.assertEqual(len(page.texts(".finding")), len(self.report["findings"]))
        self.assertEqual((len(page.boxes(".cell")), len(page.boxes(".cell.unknown.error"))), (272, 1))
        self.assertEqual(len(page.boxes(".pin.error")), 2)

        page.click(".finding", "symbol errors")
        tiles, table, (frame,) = self.tiles(), self.table(), page.boxes("#frame")
        (cable,) = page.boxes("#chosen .cable.error")
        self.assertTrue(holds(tiles["spine02"], (cable["left"] + 1, cable["top"] - 1)))
        self.assertTrue(holds(tiles["leaf07"], (cable["right"] - 1, cable["bottom"] + 1)))
        self.assertTrue(holds(frame, centre(tiles["spine02"])) and holds(frame, centre(tiles["leaf07"])))
        self.assertEqual((table["Node"], table["Port"]), (["leaf07", "spine02"], ["39", "27"]))
        self.assertRegex("|".join(table["Symbol errors"]), r"^[\d,]+\n\+[\d,]+\|0$")

        page.click("#details td a", "spine02")
        self.assertEqual(self.table()["27"], ["leaf07 port 39\nlink-errors", "14/1", "4x NDR"])
        page.back()
        self.assertEqual(page.texts("#details h2"), ["leaf07 port 39 ↔ spine02 port 27"])

    def test_details_have_the_physical_layer(self):
        page = self.open("--demo", "--physical")
        page.type("/leaf07" + ENTER)
        self.assertEqual(self.table()["Firmware"], ["31.2012.1068"])
        page.click(".finding", "symbol errors")
        table = self.table()
        self.assertEqual((table["On the panel"], table["Light in, dBm"][0]), (["20/1", "14/1"], "-10.0"))
        self.assertRegex("|".join(table["Module serial"]), r"^MT\w+\|MT\w+$")
        self.assertEqual(page.texts("[aria-current] b"), ["leaf07 port 39 (cage 20/1) ↔ spine02 port 27 (cage 14/1)"])
        self.assertEqual(self.of("details", "scrollWidth"), self.of("details", "clientWidth"))
        for query in table["Module serial"][1], "spine02 cage 14":
            page.type(f"{ESCAPE}/{query}")
            self.assertIn("spine02 port 27 (cage 14/1)To leaf07 port 39", page.texts("#results a")[0])

    def test_the_demo_has_its_night(self):
        page = self.open("--demo", "--window", "0")
        events = harness.ours("--demo", "events", "--since", "1d", "--json").ok().json()["events"]
        page.click("#views button", "Events")
        kinds = [text.split()[0] for text in page.texts("#events .what")]
        self.assertEqual(kinds, [event.get("rule", event["event"]) for event in reversed(events)])
        (line,), marks = page.boxes("#events .timeline svg"), page.boxes("#events .mark")
        self.assertTrue(len(marks) > 5 and all(holds(line, centre(mark)) for mark in marks))

        page.click("#events .event", "link-added")
        self.assertEqual(page.texts("#details h2"), ["leaf02 port 9 ↔ gpu09 mlx5_1 port 1"])
        own = [text.split()[0] for text in page.texts("#details .what")]
        self.assertEqual(own, ["errors-rose", "link-added", "link-removed", "errors-rose"])
        page.type("/spine05 port 1" + ENTER)
        self.assertEqual(page.texts("#details .what"), ["node-added", "node-removed"])
        page.type("/spine04 port 1" + ENTER)
        self.assertRegex(page.texts("#details h3")[0], "^History Nothing happened since")

    def test_on_ibsim_a_saturated_counter_is_at_least_so_much(self):
        fabric = self.use(harness.Fabric(TREE))
        fabric.set_counter("pod1-leaf03", 1, "PortCounters.SymbolErrorCounter", 65535)
        page = self.open(place=fabric, address="#finding-1")
        table = self.table()
        self.assertEqual(table["Symbol errors"], ["≥ 65,535", "0"])
        self.assertEqual(table["LID"], [str(fabric.lid(name)) for name in ("pod1-leaf03", "gpu0003 mlx5_0")])
        self.assertRegex(page.texts("#details .rest")[-1], "^Unknown: .*FEC correctable blocks")

    def test_search_and_keyboard(self):
        page = self.open("--demo")
        page.type("/gpu12")
        self.assertEqual(len(page.texts("#results a")), 8)
        page.type(DOWN * 3 + ENTER)
        self.assertEqual(page.texts("#details h2"), ["gpu12 mlx5_2"])
        (cell,) = page.boxes("#chosen .is-main")
        self.assertTrue(holds(self.tiles()["leaf04"], centre(cell)))

        for query, why in ("18", ""), ("0x946DAE0300C0FFE0", "GUID 0x946dae0300c0ffe0"):
            page.type(f"/{query}")
            self.assertEqual(page.texts("#results a")[0], "login01 mlx5_0On leaf09 port 16 · LID 18" + why)
            page.type(ESCAPE)
        page.type("f" + TAB + ENTER)
        self.assertEqual(page.texts("#details .note > a"), [self.report["findings"][0]["rule"]])
        page.type(ESCAPE)
        self.assertEqual(page.texts("#details"), [])

    def test_zoom_pan_and_a_click_on_the_map(self):
        page = self.open("--from", self.file(TREE))

        def leaf():
            return self.tiles()["pod1-leaf02"]

        first = leaf()
        page.scroll(centre(first), -200)
        closer = leaf()
        self.assertGreater(closer["width"], 1.3 * first["width"])
        self.assertAlmostEqual(centre(closer)[0], centre(first)[0], delta=2)
        page.drag((900, 300), (850, 280))
        self.assertAlmostEqual(leaf()["x"], closer["x"] - 50, delta=1)
        page.type(LEFT)
        self.assertGreater(leaf()["x"], closer["x"])
        page.click("#zoom-fit")
        self.assertEqual(leaf(), first)

        page.drag((first["x"] + 20, first["y"] + 10))
        self.assertEqual(page.texts("#details h2"), ["pod1-leaf02"])
        page.click("#details td a", "gpu0002 mlx5_1")
        self.assertEqual(page.texts("#details .rest"), ["No counters were read."])

    def test_a_long_group_unfolds(self):
        topology = harness.fat_tree(16, 8)
        for host in range(1, 16, 2):
            topology = with_rate(topology, f"gpu{host:04} mlx5_0", "1xHDR")
        source = ["--from", self.file(topology), "--skip", "no-lid"]
        page = self.open(*source)
        self.assertEqual((len(page.texts(".finding")), len(page.boxes(".pin"))), (5, 8))
        page.click(".more", "Show all 8")
        self.assertEqual(len(page.texts(".finding")), 8)
        self.assertEqual(len(self.open(*source, "--all").texts(".finding")), 8)

    def test_names_stay_text(self):
        names = {
            "pod1-leaf01": ("</script><h3>x", "</script><h3>x"),
            "pod1-leaf02": ("<!--<script>'&lt;\\", "<!--<script>'&lt;\\"),
            "pod1-leaf03": ("a\udcff\u202eb\x1b", "a\ufffd\\u202eb\\u001b"),
            "pod1-leaf04": ('<img src=x a="b">', '<img src=x a="b">'),
            "pod1-spine01": ("MF0;core-é:MQM8700/U1", "core-é"),
        }
        topology = TREE
        for name, (stored, _) in names.items():
            topology = topology.replace(name, stored)
        page = self.open("--from", self.file(topology, "<i>.topo"))
        self.assertEqual(set(page.texts("#tiles text")), {shown for _, shown in names.values()} | {"pod1-spine02"})
        self.assertEqual(page.evaluate("document.title"), "<i>.topo: No faults found")
        page.type("/<img" + ENTER)
        self.assertEqual(page.texts("#details h2"), ['<img src=x a="b">'])
        self.assertEqual(page.evaluate("[document.scripts.length, document.images.length]"), [2, 0])

    def test_the_policy_allows_no_request(self):
        page = self.open("--from", self.file(TREE))
        self.assertEqual(page.evaluate("performance.getEntriesByType('resource')"), [])
        self.assertEqual(page.evaluate("fetch('data:,').then(() => 'fetched', () => 'refused')"), "refused")
        self.assertIn("default-src 'none'", page.complaints()[0])

    def test_a_ring_stands_in_the_order_of_its_cables(self):
        page = self.open("--from", self.file(ring(8)))
        self.assertEqual((page.texts(".tier"), len(page.boxes("#cables .cable"))), ([], 8))
        centres = {label: complex(*centre(box)) for label, box in self.tiles().items()}
        nearest = sorted(centres, key=lambda label: abs(centres[label] - centres["sw1"]))
        self.assertEqual(set(nearest[1:3]), {"sw6", "sw4"})

    def test_5000_nodes_fit_and_their_pods_show(self):
        # Names do not give the pods away, and one cable is narrow.
        topology = re.sub(r"pod(\d+)-(leaf|spine)(\d+)", r"\2\3-\1", harness.fat_tree(40, 20, 12))
        page = self.open("--from", self.file(with_rate(topology, "gpu0500 mlx5_1", "1xHDR")), optimised=True)
        tiles, pods, (frame,) = self.tiles(), page.boxes(".pod"), page.boxes("#frame")
        self.assertGreater(self.report["summary"]["adapters"] + len(tiles), 5000)
        self.assertEqual(page.texts(".tier"), ["Leaf240", "Spine240", "Core120"])
        self.assertTrue(all(holds(frame, centre(box)) and box["width"] > 15 for box in tiles.values()))
        leaves = {label: centre(box) for label, box in tiles.items() if label.startswith("leaf")}
        members = [{label.split("-")[1] for label in leaves if holds(pod, leaves[label])} for pod in pods]
        self.assertEqual([len(numbers) for numbers in members if numbers], [1] * 12)
        self.assertEqual(len(page.boxes(".pin.warning")), 1)

        page.click(".pin.warning")
        self.assertEqual(page.texts("#details .note.warning > a"), ["link-narrow"])
        page.type("/gpu1200 mlx5_3" + ENTER)
        leaf, (cell,) = self.tiles()["leaf20-12"], page.boxes("#chosen .is-main")
        self.assertTrue(holds(leaf, centre(cell)) and holds(frame, centre(cell)) and leaf["width"] > 100)
