"""The history's file: who can read it, what is refused, and what kills, a full disk and two writers do to it."""

import contextlib
import csv
import gzip
import io
import itertools
import json
import os
import resource
import shutil
import socket
import sqlite3
import subprocess
import time
import urllib.error
from pathlib import Path

import harness
from harness.exporter import Exporter, fetch

VERSION_1 = Path(__file__).with_name("data") / "history-1.db.gz"
RELEASED = VERSION_1.with_name("history-0.2.0.db.gz")
LEAF, SPINE = "pod1-leaf02", "pod1-spine02"


def sql(path, *statements):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def get(server, path):
    """The status and the document."""
    try:
        with fetch(f"http://{server.address}{path}") as response:
            return response.status, json.load(response)
    except urllib.error.HTTPError as refusal:
        return refusal.code, json.load(refusal)


class Recording(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4)))
        cls.totals = itertools.count(10, 10)

    def setUp(self):
        self.history = self.folder() / "odd ?#%41.db"
        self.record().ok()

    def record(self, *arguments, **options):
        return self.fabric.ours("--history", self.history, "record", "--window", 0, *arguments, **options)

    def start_record(self):
        argv = [harness.OPTIMISED_PROGRAM, "--history", self.history, "record", "--window", "0"]
        return subprocess.Popen(argv, env=self.fabric.env, cwd=self.fabric.cwd, stderr=subprocess.DEVNULL)

    def serve(self, *arguments):
        server = Exporter(self.fabric, "--fabric", "--history", self.history, *arguments)
        self.addCleanup(lambda: server.process.poll() is None and server.close())
        server.fresh()
        return server

    def burst(self):
        self.fabric.set_counter(LEAF, 1, "PortCounters.SymbolErrorCounter", next(self.totals))

    def changes(self):
        arguments = ["events", "--json", "--where", "event != finding and event != unwatched"]
        return harness.ours("--history", self.history, *arguments).ok().json()["events"]

    def errors_recorded(self):
        changes = self.changes()
        self.assertLessEqual({change["event"] for change in changes}, {"errors-rose"})
        self.assertFalse([gain for change in changes for gain in change["counters"] if gain["cleared"]])
        return sum(gain["gain"] for change in changes for gain in change["counters"])

    def test_a_kill_at_any_moment_loses_and_invents_nothing(self):
        self.fabric = self.use(harness.Fabric(harness.fat_tree(8, 4)))  # ibsim keeps a place for each one killed
        self.totals = itertools.count(10, 10)
        self.setUp()
        start = time.monotonic()
        self.start_record().wait()
        length, rounds = time.monotonic() - start, 7
        for round in range(rounds):
            self.burst()
            process = self.start_record()
            time.sleep(length * (0.3 + 0.7 * round / rounds))
            process.kill()
            process.wait()
            self.assertLessEqual(self.errors_recorded(), 10 * (round + 1))
        self.record().ok()
        self.assertEqual(self.errors_recorded(), 10 * rounds)

    def test_writers_side_by_side_count_each_error_once(self):
        servers = [self.serve(), self.serve()]
        for _ in range(4):
            writers = [self.start_record(), self.start_record()]
            self.burst()
            self.assertEqual([writer.wait() for writer in writers], [0, 0])
        servers[0].close()
        self.burst()
        servers[1].when(lambda _: self.errors_recorded() >= 50, "the second server to go on")
        servers[1].fresh()
        self.assertEqual(self.errors_recorded(), 50)

    def test_a_full_disk_stops_no_metrics_and_is_made_up_for(self):
        server = self.serve()
        limit = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, limit[1]))
        server.when(lambda page: page.value("infiniband_history_success") == 0, "a write to fail")
        self.burst()
        self.assertEqual(server.fresh().value("infiniband_sweep_success"), 1)
        self.assertIn(f"nothing is recorded: cannot write {self.history}", server.log())
        self.assertEqual(self.errors_recorded(), 0)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
        self.assertEqual(server.fresh().value("infiniband_history_success"), 1)
        self.assertEqual(self.errors_recorded(), 10)

    def test_a_reader_needs_no_right_to_write(self):
        server = self.serve()
        self.burst()
        server.fresh()
        self.history.parent.chmod(0o555)
        self.addCleanup(self.history.parent.chmod, 0o755)
        for part in self.history.parent.iterdir():
            part.chmod(0o444)
        powerless = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
        self.assertNotEqual(harness.run(*powerless, "touch", self.history.with_name("probe")).status, 0)
        for ending in (lambda: None, server.kill):
            ending()
            reader = [*powerless, harness.PROGRAM, "--history", self.history]
            self.assertIn("10 symbol errors", harness.run(*reader, "events").ok().stdout)
            self.assertIn(LEAF, harness.run(*reader, "--at", "now", "nodes").ok().stdout)

    def test_a_copy_of_the_file_alone_is_whole(self):
        self.burst()
        self.record().ok()
        self.history = Path(shutil.copy(self.history, self.folder()))
        self.assertEqual(self.errors_recorded(), 10)
        self.assertEqual(os.listdir(self.history.parent), [self.history.name])

        # Backups often leave out the log's index, which a reader may have no right to make.
        Path(f"{self.history}-wal").touch()
        self.assertEqual(self.errors_recorded(), 10)
        self.assertFalse(Path(f"{self.history}-shm").exists())

    def assert_refused(self, content, cause, readers=True):
        self.history = self.file(content, "bad.db")
        self.assert_fails(self.record(), str(self.history), cause, status=3)
        for reader in (["events"], ["--at", "now", "nodes"], ["check", "--window", 0]) if readers else ():
            self.assert_fails(self.fabric.ours("--history", self.history, *reader), str(self.history), cause, status=3)
        self.assertEqual(self.history.read_bytes(), content)

    def altered(self, *statements):
        copy = shutil.copy(self.history, self.folder())
        sql(copy, *statements)
        return Path(copy).read_bytes()

    def test_a_file_that_is_not_ours_to_write_is_named_and_left(self):
        whole, later = self.history.read_bytes(), self.altered("PRAGMA user_version = 2")
        foreign = self.altered("PRAGMA application_id = 0")
        self.assert_refused(b"my notes\n" * 100, "no history")
        self.assert_refused(whole[: len(whole) // 2], "damaged")
        self.assert_refused(whole[:-8192] + b"\xff" * 8192, "damaged", readers=False)
        self.assert_refused(later, "version 2")
        self.assert_refused(foreign, "another program's")

    def test_a_large_file_is_checked_whole_only_by_the_first_writer_of_a_day(self):
        sql(self.history, "CREATE TABLE ballast AS SELECT zeroblob(9e6) AS bytes")
        with open(self.history, "r+b") as file:
            file.seek(-65536, os.SEEK_END)
            file.write(b"\xff" * 4096)
        self.record().ok()
        self.assert_refused(self.altered("UPDATE sweeps SET time = time - 86400e3"), "damaged", readers=False)

    def test_the_history_of_another_fabric_is_refused_or_passed_over(self):
        root = self.folder()
        default = root / "var/lib/rdmascope/history.db"
        default.parent.mkdir(parents=True)
        harness.ours("--demo", "--history", default, "record").ok()
        self.assertNotIn("Looked back", self.fabric.ours("--sysroot", root, "check", "--window", 0).stdout)
        self.assert_fails(self.fabric.ours("--sysroot", root, "check", "--since", "1h"), "another fabric", status=3)
        self.assert_refused(default.read_bytes(), "another fabric", readers=False)
        server = self.serve()
        self.assertEqual(server.scrape().value("infiniband_history_success"), 0)
        self.assertEqual(self.history.read_bytes(), default.read_bytes())

        # Once it is moved away, a new one is started.
        self.history.unlink()
        server.when(lambda page: page.value("infiniband_history_success") == 1, "a new history")

    def test_a_damaged_default_file_costs_a_check_only_its_past(self):
        root = self.folder()
        (root / "var/lib/rdmascope").mkdir(parents=True)
        (root / "var/lib/rdmascope/history.db").write_text("damaged" * 100)
        result = self.fabric.ours("--sysroot", root, "check", "--window", 0)
        self.assertIn("going on without the history", result.stderr)
        self.assertIn("Not checked: ", result.stdout)

    def test_a_loss_outlasts_a_restart_and_can_be_accepted(self):
        plan = self.file(self.fabric.ours("topology", "--format", "plan").ok().stdout)
        self.fabric.console(f'Unlink "{self.fabric.id(SPINE)}"')
        self.addCleanup(self.fabric.resweep)
        self.addCleanup(self.fabric.console, f'ReLink "{self.fabric.id(SPINE)}"')
        self.fabric.resweep()
        self.record().ok()
        findings = get(self.serve(), "/check.json")[1]["findings"]
        self.assertEqual([f["ports"][0]["name"] for f in findings if f["rule"] == "node-lost"], [SPINE])

        check = ["--history", self.history, "check", "--window", 0]
        self.assertIn("node-lost", self.fabric.ours(*check).ok(2).stdout)
        self.assertNotIn("ERROR", self.fabric.ours(*check, "--accept", self.file(f"node-lost {SPINE}\n")).stdout)

        planned = self.use(Exporter(self.fabric, "--fabric", "--plan", plan))
        planned.fresh()
        self.assertEqual(
            [finding["rule"][:5] for finding in get(planned, "/check.json")[1]["findings"]].count("plan-"), 1
        )
        self.assertEqual(get(planned, "/events.json")[0], 404)

    def test_modules_and_firmware_are_recorded_without_being_asked_for(self):
        self.history = self.folder() / "vendor.db"
        lid, record = self.fabric.lid(LEAF), ["--history", self.history, "record", "--window", 0]
        self.fabric.vendor.ours(*record).ok()
        self.fabric.set_counter(LEAF, 5, "PortCounters.LinkDownedCounter", 1)
        self.addCleanup(self.fabric.set_counter, LEAF, 5, "PortCounters.LinkDownedCounter", 0)
        self.fabric.vendor.ours(*record, env={"VENDOR_FAULTS": f"fell:{lid}:5,old:{lid}"}).ok()
        firmware, fall = self.changes()
        self.assertEqual((firmware["event"], firmware["new"]), ("firmware-changed", "31.2010.4102"))
        self.assertEqual((fall["reason"], fall["ports"][0]["module_serial"]), ("alignment loss", f"MT{lid:05}C03"))


class Reading(harness.TestCase):
    def test_a_file_of_version_1_opens_whole(self):
        history = self.file(gzip.decompress(VERSION_1.read_bytes()))
        events = harness.ours("--history", history, "events", "--json").ok().json()["events"]
        self.assertEqual(events, json.loads(VERSION_1.with_name("history-1.json").read_text())["events"])
        off = next(event["time"] for event in events if event["event"] == "node-removed")
        for time_, switches in ((off, 5), ("2199-01-01", 6)):
            nodes = harness.ours("--history", history, "--at", time_, "nodes", "-o", "+firmware", "--json").ok().json()
            firmware = [node["firmware"] for node in nodes["nodes"] if node["kind"] == "switch"]
            self.assertEqual(firmware, ["31.2012.1068"] * switches)

    def test_a_file_of_release_0_2_0_gives_the_answers_that_it_gave_there(self):
        """`serve` and `record` wrote it. A later release may add keys to an event."""
        history = self.file(gzip.decompress(RELEASED.read_bytes()))
        answers = json.loads(gzip.decompress(RELEASED.with_name("history-0.2.0.json.gz").read_bytes()))
        events = harness.ours("--history", history, "events", "--json").ok().json()["events"]
        self.assertEqual(len(events), len(answers["events"]))
        for event, old in zip(events, answers["events"]):
            self.assertEqual({key: event[key] for key in old}, old)
        for moment, table in answers["ports"].items():
            ports = ["--at", moment, "ports", "--csv", "-o", table.split("\n")[0]]
            self.assertEqual(harness.ours("--history", history, *ports).stdout, table, moment)

    def test_an_attribute_of_a_later_release_is_passed_over(self):
        history = self.file(gzip.decompress(VERSION_1.read_bytes()))
        sql(history, "UPDATE attributes SET key = 'yet_unknown' WHERE key = 'module_info'")
        self.assertIn(LEAF, harness.ours("--history", history, "--at", "2199-01-01", "nodes").ok().stdout)

    def test_the_demo_has_a_night(self):
        rows = list(csv.DictReader(io.StringIO(harness.ours("--demo", "events", "--csv").ok().stdout)))
        told = {(row["event"], row["name"]) for row in rows}
        self.assertLessEqual(
            {("node-removed", "spine05"), ("module-changed", "leaf03"), ("link-removed", "leaf02")}, told
        )
        self.assertRegex(harness.ours("--demo", "check", "--since", "24h").stdout, "link-flapping +leaf02 port 9")

    def test_the_server_answers_of_the_demo_and_names_a_bad_question(self):
        server = self.use(Exporter(harness.HERE, "--demo", interval=60))
        server.when(lambda page: True)
        with fetch(f"http://{server.address}/") as page:
            self.assertIn("leaf07", page.read().decode())
        for _ in range(3):  # they hang up while their questions wait
            with socket.create_connection(server.address.rsplit(":", 1)) as client:
                client.sendall(b"GET /events.json HTTP/1.1\r\nHost: here\r\n\r\n")
        self.assertTrue(get(server, "/events.json?since=12h&hosts=gpu09")[1]["events"])
        self.assertTrue(get(server, "/events.json?since=2020-01-01T03:00:00+01:00")[1]["events"])
        for query in (
            "since=yesterweek",
            "hosts=gpu[1-",
            "host=gpu01",
            "since=1h&until=2h",
            "since=2199-01-01",
            "since",
        ):
            self.assertEqual(get(server, f"/check.json?{query}")[0], 400, query)

    def test_slips_are_named(self):
        for arguments, cause in (
            (["--at", "25:00", "--demo", "nodes"], "is no time"),
            (["--at", "9w", "--demo", "nodes"], "does not reach back"),
            (["--history", "absent.db", "events"], "'rdmascope record'"),
            (["--demo", "record"], "--history"),
            (["--demo", "--history", "x.db", "record", "--keep", "90"], "with its unit"),
            (["--demo", "serve", "--keep", "9d"], "--history"),
        ):
            self.assert_fails(harness.Place(cwd=self.folder()).ours(*arguments), cause, status=3)

    def test_no_other_command_loads_sqlite(self):
        def loads(*arguments):
            return "libsqlite3" in harness.ours("--demo", *arguments, env={"LD_DEBUG": "libs"}).stderr

        self.assertEqual([loads("check", "--window", 0), loads("events", "--since", "1h")], [False, True])
