"""The tools on Linux's own ib_umad and ib_mad, with OpenSM. One boot serves all, so the tests run in their order."""

import re
import shlex

import harness
from harness import dotted

OURS = shlex.quote(str(harness.OPTIMISED_PROGRAM))
EXPORTER = "127.0.0.1:9315"  # in the guest
NO_MANAGER = "no subnet manager runs"


def in_any_order(text):
    text = re.sub(r"generated on .*|\( ?Could be[^)]*\)|\(\s*\)", "", text)
    return sorted(" ".join(line.split()) for line in text.splitlines())


def without_times(text):
    return re.sub(r"\d+\.\d{3}|time \d+ ms", "T", text)


class Kernel(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.KernelFabric(harness.fat_tree(8, 4)))
        cls.leaf = int(cls.fabric.old("saquery", "-l", "pod1-leaf01").ok().stdout)
        cls.manager_guid = cls.fabric.old("ibstat", "-p", "ibsim1").ok().stdout.strip()

    def lose(self, what):
        self.fabric.lose(what)
        self.addCleanup(self.fabric.lose, 0)

    def ping_with_server(self, server, *client):
        """The server is on OpenSM's adapter, at LID 1."""
        pid = int(self.fabric.shell(f"{server} -S -C ibsim1 -o 0x1405 &>/dev/null & echo $!").ok().stdout)
        self.fabric.shell(f"until {OURS} ibping -c 1 1; do kill -0 {pid} || exit; done", timeout=60).ok()
        results = [self.fabric.run(*client, *arguments).ok() for arguments in (["-c", 1, 1], ["-f", "-c", 50, 1])]
        self.fabric.stop(pid)
        return [without_times(result.stdout) for result in results]

    def test_1_the_old_tools_print_the_same(self):
        for tool, *arguments in (
            ("saquery", "NR"),
            ("saquery", "LR"),
            ("smpquery", "-G", "NI", self.manager_guid),
            ("smpquery", "-D", "PI", "0,1", 3),
            ("smpdump", "-D", "0,1", 0x11),
            ("ibaddr",),
            ("ibroute", self.leaf),
            ("ibtracert", 1, self.leaf),
            ("ibstat",),
        ):
            self.assert_same(self.fabric, tool, *arguments, normalize=dotted.without())
        for tool in ("ibnetdiscover", "iblinkinfo", "dump_fts"):
            self.assert_same(self.fabric, tool, normalize=in_any_order)

    def test_2_ibping_works_with_the_old_one_both_ways(self):
        self.fabric.shell("echo login01 >/proc/sys/kernel/hostname").ok()
        old = harness.old_tool("ibping")
        theirs = self.ping_with_server(f"{OURS} ibping", old)
        self.assertIn("Pong from login01.(none) (Lid 1)", theirs[0])
        self.assertIn("50 received, 0% packet loss", theirs[1])
        self.assertEqual(self.ping_with_server(old, harness.OPTIMISED_PROGRAM, "ibping"), theirs)
        lost = self.fabric.ours("ibping", "-c", 1, 1)
        self.assert_fails(lost, "ibping -S", status=255)
        self.assertIn("0 received, 100% packet loss", lost.stdout)

    def test_3_loss_hides_nothing(self):
        whole = self.fabric.old("ibnetdiscover").ok().stdout
        self.lose(1)
        self.assertEqual(in_any_order(self.fabric.ours("ibnetdiscover").ok().stdout), in_any_order(whole))

    def test_4_a_table_outlasts_a_lost_segment_before_its_third_try(self):
        whole = self.fabric.old("saquery", "NR").ok().stdout
        self.lose("segment 3")
        result = self.fabric.ours("saquery", "-d", "NR").ok()
        self.assertEqual(result.stdout, whole)
        self.assertEqual(len(re.findall(r"NodeRecord.*: sent", result.stderr)), 2)

    def test_5_a_dead_manager_is_named_and_not_waited_for(self):
        self.fabric.stop("$OPENSM_PID")
        for status, *command in (
            ((255,), "saquery", "NR"),
            ((255,), "smpquery", "-G", "NI", self.manager_guid),
            ((255,), "sminfo"),
            ((0, 1), "ibqueryerrors"),
            ((0,), "ibroute", self.leaf),
        ):
            result = self.fabric.ours(*command, "-d")
            self.assertIn(result.status, status, result)
            self.assertIn(NO_MANAGER, result.stderr)
            self.assertLessEqual(len(re.findall(r"Record\(.*: sent", result.stderr)), 2)
        findings = self.fabric.ours("check", "--window", 0, "--json").ok(2).json()["findings"]
        self.assertEqual([one["rule"] for one in findings if one["severity"] == "error"], ["no-sm"])

    def await_sweep(self, success):
        scrape = f"busybox wget -qO- http://{EXPORTER}/metrics | grep -qx 'infiniband_sweep_success {success}'"
        self.fabric.shell(f"until {scrape}; do sleep 0.2; done", timeout=60).ok()

    def test_6_a_removed_device_is_named_and_the_exporter_outlives_it(self):
        self.fabric.shell(f"{OURS} serve --fabric -C ibsim0 --interval 1 --listen {EXPORTER} &>/dev/null &").ok()
        self.await_sweep(1)
        script = f"""
            {OURS} smpdump -d -t 60000 999 0x11 2>said & asker=$!
            until grep -qs sent said; do sleep 0.1; done
            kill $BRIDGE_PID
            wait $asker; status=$?; cat said >&2; exit $status
        """
        self.assert_fails(self.fabric.shell(script), "ibsim0 was removed", status=255)
        self.await_sweep(0)
        self.fabric.shell("$BRIDGE $SIM_HOST &>/dev/null &").ok()
        self.await_sweep(1)


class WithoutManager(harness.TestCase):
    def test_one_line_says_that_no_node_has_a_lid(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(8, 4), sm=False))
        for command in (("metrics", "--fabric"), ("snapshot", "/dev/null"), ("ibqueryerrors",)):
            said = fabric.ours(*command).stderr
            self.assertEqual(said.count("subnet manager"), 1, said)
            self.assertIn("and 21 more nodes", said)
