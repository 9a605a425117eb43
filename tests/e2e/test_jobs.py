"""--hosts and --job: on ibsim with OpenSM, against the old ibtracert, and against a real slurmctld."""

import concurrent.futures
import json
import os
import re
import tempfile
import time
import urllib.error
from pathlib import Path

import harness
from dumps import xdr
from harness.exporter import Exporter, fetch
from harness.ibsim import wait_until

JOB = "gpu[0002,0007]"  # in two pods


def places(document):
    return sorted(
        (finding["rule"], *sorted(f"{port['name']}/{port['port']}" for port in finding["ports"]))
        for finding in document["findings"]
    )


def ends(link):
    return frozenset((port["name"], port["port"]) for port in link["ports"])


class OnIbsim(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4, 4), host="gpu0001 mlx5_0"))
        cls.links = [ends(link) for link in cls.fabric.ours("links", "--json").ok().json()["links"]]

    def scope(self, *options):
        return {
            ends(link) for link in self.fabric.ours(*options, "links", "--json", "--hosts", JOB).ok().json()["links"]
        }

    def traced(self, start, end):
        lines = self.fabric.old("ibtracert", start, end).ok().stdout.splitlines()
        names = [re.findall(r'"(.*)"', line)[0] for line in lines]
        exits = [int(re.match(r"\[(\d+)\]", line)[1]) for line in lines[1:-1]]
        return [next(link for link in self.links if exit in link) for exit in zip(names, exits)]

    def test_the_scope_is_the_uplinks_and_what_ibtracert_crosses(self):
        lids = [[self.fabric.lid(f"{host} mlx5_{rail}") for rail in range(4)] for host in ("gpu0002", "gpu0007")]
        expected = {link for link in self.links if {"pod1-leaf02", "pod2-leaf03"} & {name for name, _ in link}}
        for one, other in zip(*lids):
            expected.update(self.traced(one, other), self.traced(other, one))
        self.assertEqual(self.scope(), expected)

        saved = self.folder()
        self.fabric.ours("snapshot", "--routes", saved / "routes").ok()
        self.fabric.ours("snapshot", saved / "plain").ok()
        self.assertEqual(self.scope("--from", saved / "routes"), expected)
        self.assertGreater(self.scope("--from", saved / "plain"), expected)

    def test_only_the_scope_is_read_and_judged(self):
        scope = self.scope()
        on_route = min(sorted(link) for link in scope if all("leaf" not in name for name, _ in link))
        elsewhere = min(sorted(link) for link in self.links if link not in scope)
        for name, port in (on_route[0], elsewhere[0]):
            self.fabric.set_counter(name, port, "PortCounters.SymbolErrorCounter", 65535)
            self.addCleanup(self.fabric.set_counter, name, port, "PortCounters.SymbolErrorCounter", 0)
        whole = self.fabric.metered.ours("check", "--window", 0, "--json").ok(1)
        part = self.fabric.metered.ours("check", "--window", 0, "--json", "--hosts", JOB).ok(1)
        self.assertEqual(len(places(whole.json())), 2)
        self.assertEqual(places(part.json()), [("counter-saturated", *(f"{n}/{p}" for n, p in on_route))])
        self.assertEqual(part.json()["findings"][0]["hosts"], ["gpu0002", "gpu0007"])
        job = part.json()["summary"]["job"]
        self.assertEqual([job[key] for key in ("hosts_found", "rails", "leaves", "tiers")], [2, 4, 2, 3])
        self.assertLess(part.counts["mads"], whole.counts["mads"] / 4)
        self.assertEqual(part.counts["sets"], 0)

    def test_a_host_that_is_not_found_is_an_error(self):
        said = self.fabric.ours("check", "--window", 0, "--json", "GPU0002.example.org,gpu0099").ok(2).json()
        self.assertEqual(places(said), [("host-not-found", "gpu0099/0")])
        self.assertIn("gpu0099", self.fabric.ours("nodes", "--hosts", "gpu0002,gpu0099").ok().stderr)

    def test_path_goes_rail_by_rail_as_ibtracert_does(self):
        result = self.fabric.metered.ours("path", "--window", 0, "--json", "gpu0002", "gpu0007").ok()
        rails = result.json()["rails"]
        self.assertEqual([rail["forward"]["to"]["name"] for rail in rails], [f"gpu0007 mlx5_{n}" for n in range(4)])
        for rail in rails:
            there, back = rail["forward"], rail["reverse"]
            self.assertEqual([ends(hop) for hop in there["hops"]], self.traced(back["lid"], there["lid"]))
        self.assertLess(result.counts["mads"], 500)

    def test_a_link_that_falls_in_the_window_is_one_finding(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(8, 4)))
        log = fabric.cwd / "asked"
        with concurrent.futures.ThreadPoolExecutor() as pool:
            arguments = ("check", "--window", 2, "--json", "-t", 100, "--hosts", "gpu[0002-0003]")
            running = pool.submit(
                harness.Place(fabric.metered.env, fabric.cwd).ours,
                *arguments,
                env={"MAD_LOG": log, "MAD_METER": "/dev/null"},
            )
            wait_until(lambda: log.exists() and log.stat().st_size, "the check to start")
            time.sleep(0.7)
            fabric.console(f"Unlink {fabric.at('pod1-leaf02', 2)}", f"Unlink {fabric.at('pod1-leaf04', 2)}")
            said = running.result().ok(1).json()
        self.assertEqual(places(said), [("node-lost", "gpu0002 mlx5_1/0", "pod1-leaf02/2")])
        self.assertTrue(said["complete"])

    def test_an_earlier_sweep_tells_that_a_host_has_hung(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(8, 2)))
        fabric.ours("snapshot", "before").ok()
        for rail in range(4):
            fabric.drop(f"gpu0002 mlx5_{rail}", 1)
        said = fabric.ours("check", "--window", 0, "--json", "-t", 50, "--since", "before", "gpu0002").ok(2).json()
        self.assertEqual([(each["rule"], each["hosts"]) for each in said["findings"]], [("unresponsive", ["gpu0002"])])
        self.assertFalse(said["complete"])

    def test_without_a_manager_it_sweeps(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(8, 2), sm=False))
        said = fabric.ours("check", "--window", 0, "--json", "--hosts", "gpu0002").ok(2).json()
        self.assertEqual([(found["rule"], found["hosts"]) for found in said["findings"]], [("no-sm", ["gpu0002"])])


class OnTheDemo(harness.TestCase):
    def test_findings_say_whom_they_touch(self):
        said = " ".join(harness.ours("--demo", "check", "gpu[05-12]").ok(2).stdout.split())
        self.assertIn("gpu[05-12]: 8 hosts, 8 rails, 8 leaves; the routes cross 2 tiers.", said)
        self.assertRegex(said, r"rail-mismatch [^:]* It touches gpu12\.")
        self.assertNotIn("unresponsive", said)

    def test_top(self):
        def rows(*options):
            return harness.ours("--demo", "top", "-n", 1, "--interval", 0, "--json", *options).ok().json()["links"]

        self.assertEqual(len(rows("--filter", "gpu[05-12]")), 64)
        self.assertEqual(len(rows("--filter", "gpu[05-12] mlx5_0")), 8)
        links = harness.ours("--demo", "links", "--json", "--hosts", "gpu[05-12]").ok().json()["links"]
        self.assertEqual(len(rows("--hosts", "gpu[05-12]")), len(links))

    def test_the_server_agrees_with_check(self):
        server = self.use(Exporter(harness.HERE, "--demo", "--fabric"))
        server.fresh()
        for hosts in ("gpu[05-12]", "gpu27,nobody"):
            with fetch(f"http://{server.address}/check.json?hosts={hosts}") as response:
                served = json.load(response)
            checked = harness.ours("--demo", "check", "--json", "--hosts", hosts).ok(2).json()
            self.assertEqual(places(served), places(checked))
            self.assertEqual(served["complete"], checked["complete"])

    def test_the_server_leaves_out_a_missing_host_that_is_accepted(self):
        accept = ("--accept", self.file("host-not-found nobody"))
        server = self.use(Exporter(harness.HERE, "--demo", "--fabric", *accept))
        server.fresh()
        for query, is_found in (("nobody", False), ("nobody&since=1h", False), ("stranger", True)):
            with fetch(f"http://{server.address}/check.json?hosts=gpu27,{query}") as response:
                rules = [finding["rule"] for finding in json.load(response)["findings"]]
            self.assertEqual("host-not-found" in rules, is_found, query)

    def test_path_to_a_host_with_one_adapter(self):
        rails = harness.ours("--demo", "path", "--window", 0, "--json", "gpu01", "store01").ok().json()["rails"]
        self.assertEqual(len({rail["forward"]["from"]["name"] for rail in rails}), 8)

    def test_an_xdr_box_is_one_leaf(self):
        dump = self.file(xdr().text())
        hosts = sorted({name.split()[0] for name in re.findall(r'^Ca.*# "(.*)"', dump.read_text(), re.M)})
        whole = harness.ours("--from", dump, "check", "--json").ok().json()["summary"]
        part = harness.ours("--from", dump, "check", "--json", ",".join(hosts)).ok().json()["summary"]
        self.assertEqual((part["switches"], part["links"]), (whole["switches"], whole["links"]))
        self.assertLess(part["job"]["leaves"], whole["switches"])

    def test_slips_are_named(self):
        for arguments, cause in (
            (["check", "1234"], "--job 1234"),
            (["check", "./fabric.topo"], "--from"),
            (["check", "--hosts", "gpu[1-"], "--hosts"),
            (["check", "--hosts", "a", "--job", "1"], "one of them"),
            (["links", "--job", "1;id"], "no job's ID"),
            (["top", "--host", "--hosts", "gpu01"], "--fabric"),
        ):
            self.assert_fails(harness.ours("--demo", *arguments), cause, status=3)


class ServerAsksSlurm(harness.TestCase):
    """squeue and sacct are stand-ins that note each call."""

    def serve(self, script):
        folder = self.folder()
        self.calls = folder / "calls"
        for name in ("squeue", "sacct"):
            (folder / name).write_text(f"#!/bin/sh\necho {name} >> {self.calls}\n{script}\n")
            (folder / name).chmod(0o755)
        place = harness.Place({"PATH": f"{folder}:{os.environ['PATH']}"})
        self.server = self.use(Exporter(place, "--demo", "--fabric"))
        self.server.fresh()

    def ask(self, id):
        try:
            response = fetch(f"http://{self.server.address}/check.json?job={id}")
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, json.load(response)

    def test_clients_cannot_flood_it(self):
        self.serve("echo 'RUNNING|gpu[05-06]|1700000000|1700000600'")
        self.assertEqual([self.ask("1,2")[0], self.ask("-1")[0]], [400, 400])
        self.assertEqual([self.ask(id)[0] for id in range(18)], [200] * 16 + [503] * 2)
        self.assertEqual(self.ask(3)[1]["summary"]["job"]["hosts"], ["gpu05", "gpu06"])
        self.assertEqual(self.calls.read_text().split(), ["squeue"] * 16)

    def test_one_that_hangs_is_given_up_and_left_alone(self):
        self.serve("case $0 in *squeue) printf 'RUNNING|gpu05|1|2'; exec sleep 100; esac")
        status, said = self.ask(1)
        self.assertEqual(status, 503)
        self.assertIn("squeue: no answer in 3 s", said["error"])
        self.assertIn("Slurm was slow", self.ask(2)[1]["error"])
        self.assertEqual(self.calls.read_text().split(), ["squeue", "sacct"])


class WithSlurm(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="rdmascope-")
        cls.addClassCleanup(folder.cleanup)
        cls.prolog = Path(folder.name, "prolog")
        cls.prolog.write_text("#!/bin/sh\n")
        cls.prolog.chmod(0o755)
        cls.slurm = cls.keep(harness.Slurm("gpu[0001-0004]", settings=f"PrologSlurmctld={cls.prolog}"))
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4)))
        cls.fabric.ours("snapshot", "--routes", cls.slurm.cwd / "saved").ok()
        for state in ("down", "idle"):  # without a slurmd, there is no other way out of "unknown"
            cls.slurm.run("scontrol", "update", "nodename=gpu[0001-0004]", f"state={state}", "reason=test").ok()

    def allocate(self, hosts):
        """There is no slurmd, so a job only holds its hosts, and never gives them back."""
        id = re.search(r"allocation (\d+)", self.slurm.run("salloc", "--no-shell", "-w", hosts).ok().stderr)[1]
        self.addCleanup(self.slurm.run, "scancel", id)
        return id

    def with_slurm_commands(self):
        """A place in this network, whose squeue runs in slurmctld's."""
        squeue = self.file(
            f'#!/bin/sh\nexec nsenter -t {self.slurm.process.pid} -n -u {harness.need("squeue")} "$@"\n', "squeue"
        )
        squeue.chmod(0o755)
        return harness.Place({**self.slurm.env, "PATH": f"{squeue.parent}:{self.slurm.env['PATH']}"})

    def job(self, id, **options):
        return (
            self.slurm.ours("--from", "saved", "check", "--json", "--job", id, **options).ok().json()["summary"]["job"]
        )

    def test_a_running_job(self):
        id = self.allocate("gpu[0001-0002]")
        job = self.job(id, env={"SQUEUE_PARTITION": "other", "SLURM_TIME_FORMAT": "relative"})
        self.assertEqual((job["id"], job["hosts"], job["end"]), (id, ["gpu0001", "gpu0002"], None))
        self.assertTrue(job["start"])

        server = self.use(Exporter(self.with_slurm_commands(), "--from", self.slurm.cwd / "saved"))
        server.when(lambda page: True)
        with fetch(f"http://{server.address}/check.json?job={id}") as response:
            self.assertEqual(json.load(response)["summary"]["job"]["hosts"], job["hosts"])

    def test_one_that_waits_and_one_that_never_was(self):
        id = self.slurm.run("sbatch", "--parsable", "--hold", "--wrap", "true").ok().stdout.strip()
        self.assert_fails(self.slurm.ours("--demo", "check", "--job", id), "pending", status=3)
        self.assert_fails(self.slurm.ours("--demo", "check", "--job", 9999), "squeue: ", "sacct: ", "--hosts", status=3)

    def test_a_job_and_its_prolog_need_no_slurm_command(self):
        told = self.slurm.cwd / "told"
        check = f'PATH=/nowhere {harness.PROGRAM} --from {self.slurm.cwd}/saved check --json --job "$SLURM_JOB_ID"'
        self.prolog.write_text(f"#!/bin/sh\n{check} > {told}\n")
        self.addCleanup(self.prolog.write_text, "#!/bin/sh\n")
        inside = self.slurm.run("salloc", "-w", "gpu0003", "sh", "-c", check).ok().json()
        for said in (inside, json.loads(told.read_text())):
            self.assertEqual(said["summary"]["job"]["hosts"], ["gpu0003"])

    def test_a_job_that_is_over_is_judged_by_its_own_time(self):
        history = ("--history", self.slurm.cwd / "history.db")

        def record_errors_at(port):
            """Slurm's times are whole seconds."""
            time.sleep(1)
            self.fabric.set_counter("pod1-leaf04", port, "PortCounters.SymbolErrorCounter", 500)
            self.fabric.ours("record", "--window", 0, *history)

        self.fabric.ours("record", "--window", 0, *history)
        record_errors_at(1)
        time.sleep(1)
        id = self.allocate("gpu0004")
        record_errors_at(2)
        time.sleep(1)
        self.slurm.run("scancel", id).ok()
        self.fabric.ours("record", "--window", 0, *history)
        record_errors_at(3)

        checked = self.slurm.ours(*history, "check", "--json", "--job", id).json()
        self.assertTrue(checked["summary"]["job"]["end"])
        rates = [place for place in places(checked) if place[0] == "bit-error-rate"]
        self.assertEqual(rates, [("bit-error-rate", "gpu0004 mlx5_1/1", "pod1-leaf04/2")])
        self.assertNotIn("pod1-leaf04/3", str(places(checked)))
        events = self.slurm.ours(*history, "events", "--json", "--job", id).ok().json()["events"]
        self.assertEqual(
            [ends(event) for event in events if event["event"] == "errors-rose"],
            [{("gpu0004 mlx5_1", 1), ("pod1-leaf04", 2)}],
        )

    def test_sacct_knows_what_squeue_has_forgotten(self):
        """Accounting needs a database, so this sacct is a stand-in that follows its manual."""
        sacct = self.file("#!/bin/sh\necho 'CANCELLED by 0|gpu[0002-0003]|1700000000|1700000600'\n", "sacct")
        sacct.chmod(0o755)
        job = self.job(9999, env={"PATH": f"{sacct.parent}:{self.slurm.env['PATH']}"})
        self.assertEqual((job["hosts"], job["end"]), (["gpu0002", "gpu0003"], "2023-11-14T22:23:20.000Z"))
