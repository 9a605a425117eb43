"""The page that `serve` gives, in Chromium, while the fabric changes and the server comes and goes."""

import contextlib
import gzip
import json
import sqlite3
from pathlib import Path

import harness
from harness.browser import ENTER
from harness.exporter import Exporter, fetch
from harness.ibsim import wait_until
from report_page import PageCase

LEAF = "pod1-leaf02"
OLD_HISTORY = Path(__file__).with_name("data") / "history-1.db.gz"


class Live(PageCase):
    size = 1280, 500

    def serve(self, place, *arguments, **options):
        server = Exporter(place, *arguments, interval=0.5, **options)
        self.addCleanup(lambda: server.process.poll() is None and server.close())
        server.when(lambda page: True)
        return server

    def visit(self, server, address=""):
        self.browser.open(f"http://{server.address}/", address)
        return self.browser

    def until(self, selector, text):
        wait_until(lambda: any(text in each for each in self.browser.texts(selector)), f"{selector} to say {text}")

    def tearDown(self):
        self.browser.open("about:blank")
        complaints = [each for each in self.browser.complaints() if "Failed to load resource" not in each]
        self.assertEqual(complaints, [])

    def test_it_follows_the_fabric_and_keeps_the_place(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(8, 4)))
        for leaf in range(1, 5):
            for port in 1, 2:
                fabric.set_counter(f"pod1-leaf0{leaf}", port, "PortCounters.SymbolErrorCounter", 65535)
        history = "--history", self.folder() / "history.db"
        page = self.visit(self.serve(fabric, "--fabric", *history))
        self.until("#freshness", "Live. The sweep is")
        page.click("#findings .more")
        page.type(f"/{LEAF}{ENTER}++/gpu000")
        page.evaluate("document.getElementById('details').scrollTop = 60")
        page.evaluate("window.mark = document.querySelector('.finding:last-of-type')")
        page.evaluate("mark.scrollIntoView()")

        def place():
            seen = page.evaluate("[mark.isConnected, Math.round(mark.getBoundingClientRect().top), location.hash]")
            typing = page.evaluate("[document.activeElement.id, document.activeElement.value]")
            return seen, typing, page.texts("#findings .more"), self.camera(), self.of("details", "scrollTop")

        before = place()
        fabric.console(f"Unlink {fabric.at('pod1-leaf03', 5)}")
        fabric.resweep()
        self.until("#findings h2", "link-lost")
        self.assertEqual(place(), before)
        self.assertEqual(page.texts("#details h2"), [LEAF])

        page.click("#views button", "Events")
        self.until("#events .what", "link-removed")
        page.click("#findings [data-key$=link-lost] .finding")
        self.until("#details .what", "link-removed")
        address = page.evaluate("location.hash")
        self.assertRegex(address, r"^#finding-link-lost-at-0x\w{16}-port-\d$")

        fabric.console(f"ReLink {fabric.at('pod1-leaf03', 5)}")
        fabric.resweep()
        self.until("#details .note", "no longer finds link-lost")
        self.until("#details .what", "link-added")
        self.assertEqual(page.evaluate("location.hash"), address)
        self.assertIn("pod1-leaf03 port 5", page.texts("#details h2")[0])

        self.open(*history, "--window", "0", place=fabric).type("/pod1-leaf03 port 5" + ENTER)
        self.assertLessEqual({"link-removed", "link-added"}, set(page.texts("#details .what")))
        self.assertEqual(page.texts("#freshness"), [])

    def test_it_says_when_it_has_lost_the_server_and_recovers(self):
        source = "--from", self.file(harness.fat_tree(8, 4)), "--fabric"
        server = self.serve(harness.HERE, *source)
        page = self.visit(server)
        self.until("#freshness", "Live.")
        self.assertEqual(page.texts("#views button"), ["Map", "Work list"])

        server.close()
        self.until("#freshness.error", "The server does not answer. This sweep is")
        self.assertRegex(page.evaluate("document.title"), "^Stale: ")
        self.assertEqual(len(self.tiles()), 6)

        renamed = self.file(harness.fat_tree(8, 4).replace(LEAF, "</script><img src=x>"))
        self.serve(harness.HERE, "--from", renamed, "--fabric", "--listen", server.address)
        self.until("#freshness.plain", "Live.")
        self.assertNotIn("Stale", page.evaluate("document.title"))
        self.assertEqual(("</script><img src=x>" in self.tiles(), page.evaluate("document.images.length")), (True, 0))

    def test_the_age_is_the_servers_whatever_the_readers_clock_says(self):
        server = self.serve(harness.HERE, "--from", self.file(harness.fat_tree(8, 4)), "--fabric")
        page = self.visit(server)
        page.evaluate("void (Date.now = (now => () => now() + 3 * 3600e3)(Date.now))")
        swept = page.evaluate("performance.now()")
        wait_until(lambda: page.evaluate("performance.now()") > swept + 2500, "two more questions")
        self.until("#freshness", "Live.")
        self.assertRegex(page.texts("#freshness")[0], r"is \d+ s old")

    def test_a_server_that_has_stopped_sweeping(self):
        page = self.visit(self.serve(harness.HERE, "--from", self.file(harness.fat_tree(8, 4)), "--fabric"))
        answer = """void (window.fetch = async () => new Response(JSON.stringify(arguments[0]),
            {status: arguments[1], headers: {"Content-Type": "application/json"}}))"""
        page.evaluate(answer, {"error": "<b>no port is active"}, 503)
        self.until("#freshness.error", "The server has no sweep: <b>no port is active. This sweep is")

        server = self.serve(harness.HERE, "--from", self.file(harness.fat_tree(8, 4)), "--fabric", "--interval", 60)
        with fetch(f"http://{server.address}/check.json") as response:
            check = json.load(response)
        self.visit(server).evaluate(answer, {**check, "sweep_age_seconds": 600}, 200)
        self.until("#freshness.error", "The next sweep is overdue. This sweep is 10 min old.")

    def test_a_history_that_has_stopped_does_not_say_that_nothing_happened(self):
        history = "--history", self.file(gzip.decompress(OLD_HISTORY.read_bytes()), "history.db")
        with contextlib.closing(sqlite3.connect(history[1], isolation_level=None)) as database:
            database.executescript("UPDATE sweeps SET time = id + 1e12; DELETE FROM events")
        page = self.visit(self.serve(harness.HERE, "--at", "now", "--fabric", *history))
        page.type("e")
        self.until("#events .note", "Nothing has been recorded since 2001-09-0")
        self.assertNotIn("Nothing happened", page.texts("#events")[0])
        page.type(f"/{LEAF}{ENTER}")
        self.assertIn("Nothing has been recorded since", page.texts("#details")[0])
        self.assertNotIn("Nothing happened", page.texts("#details")[0])

    def test_a_history_that_cannot_be_read_is_said(self):
        damaged = self.file("no database", "history.db")
        page = self.visit(
            self.serve(harness.HERE, "--from", self.file(harness.fat_tree(8, 4)), "--fabric", "--history", damaged)
        )
        page.type("e")
        self.until("#events .note", "The history could not be read")
        self.assertIn(str(damaged), page.texts("#events .note")[0])
        self.assertNotIn("Nothing happened", page.texts("#events")[0])
