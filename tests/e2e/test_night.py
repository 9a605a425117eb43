"""A scripted night on ibsim with OpenSM, watched by `serve --history`, and what the morning can tell of it."""

import datetime
import json
import signal
import time

import harness
from harness.exporter import Exporter, fetch

FLAPPER, BURSTING, MOVED = ("pod1-leaf02", 5), ("pod1-leaf03", 2), ("pod1-leaf04", 4)
SPINE = "pod1-spine02"
COLUMNS = "name,port,lid,state,physical_state,width,speed,peer_name,peer_port,symbol_errors,rcv_errors,link_downed"


def now():
    return datetime.datetime.now(datetime.timezone.utc).isoformat()


def told(event):
    ports = sorted(f"{port['name']}/{port['port']}" for port in event["ports"])
    return " ".join([event["event"], *ports])


class Night(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        # One adapter is left out, so that a cable can move to its port.
        cls.fabric = fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4), host="gpu0001 mlx5_0"))
        fabric.console(f"Unlink {fabric.at('pod1-leaf04', 3)}")
        fabric.resweep()
        cls.root = fabric.cwd / "root"
        cls.history = cls.root / "var/lib/rdmascope/history.db"
        cls.history.parent.mkdir(parents=True)
        cls.moments = {}
        cls.start_server()
        cls.addClassCleanup(lambda: cls.server.close())
        cls.settle("evening")
        cls.flap()
        cls.burst(120)
        cls.move_a_cable()
        cls.reboot_the_spine()
        cls.flap()
        cls.kill_the_server()
        cls.restart_the_manager()
        cls.flap()
        cls.settle("morning")

    @classmethod
    def start_server(cls):
        cls.server = Exporter(cls.fabric, "--fabric", "--history", cls.history, "-t", 100, interval=0.1)
        cls.server.fresh()

    @classmethod
    def settle(cls, name=None):
        cls.server.fresh(3)
        if name:
            cls.fabric.ours("snapshot", name).ok()
            cls.moments[name] = now()
            cls.server.fresh(1)

    @classmethod
    def change(cls, *commands, name=None):
        cls.fabric.console(*commands)
        cls.fabric.resweep()
        cls.settle(name)

    @classmethod
    def flap(cls):
        cls.change(f"Unlink {cls.fabric.at(*FLAPPER)}", name=f"down-{len(cls.moments)}")
        cls.change(f"ReLink {cls.fabric.at(*FLAPPER)}")

    @classmethod
    def burst(cls, total):
        cls.fabric.set_counter(*BURSTING, "PortCounters.SymbolErrorCounter", total)
        cls.settle(f"burst-{total}")

    @classmethod
    def move_a_cable(cls):
        adapter = cls.fabric.at("gpu0004 mlx5_3", 1)
        cls.change(f"Unlink {adapter}", f"Link {adapter} {cls.fabric.at(MOVED[0], 3)}", name="moved")

    @classmethod
    def reboot_the_spine(cls):
        cls.change(f'Unlink "{cls.fabric.id(SPINE)}"', name="spine-off")
        cls.change(f'ReLink "{cls.fabric.id(SPINE)}"', name="spine-on")

    @classmethod
    def kill_the_server(cls):
        """The second burst comes while nobody watches."""
        cls.server.kill()
        cls.fabric.set_counter(*BURSTING, "PortCounters.SymbolErrorCounter", 150)
        time.sleep(0.3)
        cls.start_server()

    @classmethod
    def restart_the_manager(cls):
        cls.fabric.signal_sm(signal.SIGTERM)
        cls.server.when(lambda page: page.samples("infiniband_findings", rule="no-sm"), "the manager's end")
        cls.settle()
        cls.fabric.start_sm()
        cls.settle()

    def ours(self, *arguments):
        """Away from the fabric: a MAD would fail."""
        return harness.Place(cwd=self.fabric.cwd).ours("--history", self.history, *arguments)

    def events(self, *arguments):
        return self.ours("events", "--json", *arguments).ok().json()["events"]

    def test_it_gives_exactly_those_events(self):
        flap = [f"link-{way} pod1-leaf02/5 pod1-spine01/3" for way in ("removed", "added")]
        burst = "errors-rose gpu0003 mlx5_1/1 pod1-leaf03/2"
        manager = "sm-changed gpu0001 mlx5_0/1"
        self.assertEqual(
            [told(event) for event in self.events("--where", "event != finding")],
            [
                *flap,
                burst,
                "link-moved gpu0004 mlx5_3/1 pod1-leaf04/3",
                f"node-removed {SPINE}/0",
                f"node-added {SPINE}/0",
                *flap,
                "unwatched",
                burst,
                manager,
                manager,
                *flap,
            ],
            self.ours("events").stdout,
        )

    def test_the_bursts_have_their_sizes(self):
        bursts = self.events("--where", "event == errors-rose")
        gains = [[(gain["counter"], gain["gain"]) for gain in burst["counters"]] for burst in bursts]
        self.assertEqual(gains, [[("symbol_errors", 120)], [("symbol_errors", 30)]])

    def test_a_finding_has_a_start_and_an_end(self):
        finding = self.events("--where", "rule == no-sm")[0]
        self.assertLess(finding["time"], finding["end"])

    def test_a_plain_check_names_the_flapping_link(self):
        result = self.fabric.ours("--sysroot", self.root, "check", "--window", 0, "--json").ok(2).json()
        faults = [
            {**finding, "event": finding["rule"]} for finding in result["findings"] if finding["severity"] == "error"
        ]
        expected = ["bit-error-rate gpu0003 mlx5_1/1 pod1-leaf03/2", "link-flapping pod1-leaf02/5 pod1-spine01/3"]
        self.assertEqual(list(map(told, faults)), expected)
        self.assertIn("3 times", faults[1]["message"])
        self.assertEqual(result["summary"]["history"]["file"], str(self.history))

    def test_a_shorter_span_has_fewer_flaps(self):
        result = self.fabric.ours("--history", self.history, "check", "--window", 0, "--since", self.moments["morning"])
        self.assertNotIn("ERROR", result.stdout)

    def test_at_equals_the_snapshots(self):
        for name, moment in self.moments.items():
            with self.subTest(name):
                self.assertEqual(self.ours("diff", name, moment).ok().stdout, "No changes.\n")
                then, saved = (self.ours(*how, "ports", "-o", COLUMNS) for how in (["--at", moment], ["--from", name]))
                self.assertEqual(then.ok().stdout, saved.ok().stdout)

    def test_the_past_is_judged_as_it_was(self):
        result = self.ours("--at", self.moments["spine-off"], "check", "--json").ok(2).json()
        self.assertEqual([f["ports"][0]["name"] for f in result["findings"] if f["rule"] == "node-lost"], [SPINE])

    def test_the_worst_link_is_first(self):
        worst, second = self.ours("events", "--rank", "--json").ok().json()["links"]
        self.assertEqual((worst["link_downs"], second["errors"]), (3, 150))
        self.assertIn(FLAPPER, [(port["name"], port["port"]) for port in worst["ports"]])

    def get(self, path):
        with fetch(f"http://{self.server.address}{path}") as response:
            return json.load(response)

    def test_the_server_tells_the_same(self):
        check, events = self.get("/check.json"), self.get("/events.json?hosts=gpu000[3-4]")
        self.assertIn("link-flapping", [finding["rule"] for finding in check["findings"]])
        self.assertLess(check["sweep_age_seconds"], 60)
        self.assertEqual(events["events"], self.events("--hosts", "gpu0003,gpu0004"))
        self.assertEqual(self.get("/check.json?hosts=gpu0001")["status"], "ok")

    def test_the_server_judges_a_span(self):
        since, until = (self.moments[name].replace("+00:00", "Z") for name in ("moved", "spine-off"))
        rules = {finding["rule"] for finding in self.get(f"/check.json?since={since}&until={until}")["findings"]}
        self.assertIn("node-lost", rules)
        self.assertNotIn("link-flapping", rules)
