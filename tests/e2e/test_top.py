"""`top`, through tmux and in a pipe."""

import json
import re

import harness
from harness.ibsim import wait_until
from harness.sysfs import Sysroot


class OnTerminal(harness.TestCase):
    def setUp(self):
        self.socket = self.folder() / "tmux"
        command = f"{harness.PROGRAM} --demo top --physical --interval 0.3; echo exit $?; read line"
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", 120, "-y", 50, command)
        self.addCleanup(self.tmux, "kill-server")

    def tmux(self, *arguments):
        return harness.run(harness.need("tmux"), "-S", self.socket, *arguments, env={"SHELL": "/bin/sh"}).ok().stdout

    def expect(self, pattern, *keys):
        if keys:
            self.tmux("send-keys", *keys)
        wait_until(lambda: re.search(pattern, self.tmux("capture-pane", "-p")), pattern)

    def test_keys_one_after_the_other(self):
        self.expect(r"17 switches")
        self.expect(r"FINDING\n\S+ +leaf07/39 .* link-errors\n", "e")
        self.expect(r"(?s)Clean\s+or\s+replace.*\nsymbol_errors +0 +0 +\d+ +4\d\d\n", "Enter")
        self.expect(r"\nLight in, dBm +\d\.\d +-10\.0\n")
        self.expect(r"FINDING\nleaf09/3 .* congestion\n", "Enter", "w")
        self.expect(r"FINDING\nleaf05/21 .* link-narrow\n\n", "/", "gpu21 mlx5_4", "Enter")
        self.tmux("resize-window", "-x", 60, "-y", 12)
        self.expect(r"ERR/s\nleaf05/21 .*\n{8}Filter")
        self.tmux("resize-window", "-x", 120, "-y", 30)
        self.expect(r"mlx5_1/1 +Ethernet +ACTIVE +200 +\d+\.\d", "2")
        self.expect(r"(?s)PAUSE<.*mlx5_1/1 [^%]*%[^%]*%")
        self.expect(r"Congestion notices sent", "?")
        self.expect(r"mlx5_0 +41207 +python3 +train +88213 .* 17 +0\.0 ", "3")
        self.expect(r"EVENTS/s.*\nmlx5_0/1 +41207", "4")
        self.expect(r"PAUSED", "Space")
        self.expect(r"exit 0", "q")


class InPipe(harness.TestCase):
    def top(self, *arguments):
        return harness.ours("--demo", "top", "--interval", 0.1, *arguments)

    def test_plain_samples(self):
        text = self.top("--count", 2, "--sort", "errors", "--limit", 1).ok().stdout
        self.assertEqual(len(re.findall(r"leaf07/39 .* link-errors\nand 543 more\n", text)), 2)
        self.assertNotIn("\033", text)

    def test_json_has_traffic_from_the_port_counters(self):
        (sample,) = map(json.loads, self.top("-n", 1, "--json", "--host").ok().stdout.splitlines())
        infiniband, roce = sample["ports"]
        self.assertAlmostEqual(infiniband["tx_gbps"], 250, delta=150)
        self.assertEqual((infiniband["cnps_sent_per_second"], roce["cnps_sent_per_second"] > 0), (None, True))

    def test_a_stuck_or_unread_counter_is_not_taken_for_no_errors(self):
        tree = Sysroot(self.folder()).add("mlx5_0").add("mlx5_1").add("mlx5_2")
        tree.write("mlx5_1/ports/1/counters", {"symbol_error": 65535})
        tree.write("mlx5_2/ports/1/counters", {"symbol_error": "many"})
        ports = harness.ours("top", "--sysroot", tree, "--interval", 0.1, "-n", 1, "--json").ok().json()["ports"]
        errors = {port["port"]: port["errors_per_second"] for port in ports}
        self.assertEqual(errors, {"mlx5_0/1": 0, "mlx5_1/1": None, "mlx5_2/1": None})

    def test_nor_is_a_stuck_counter_of_a_link(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        fabric.set_counter("pod1-leaf01", 2, "PortCounters.SymbolErrorCounter", 65535)
        links = fabric.ours("top", "--fabric", "--interval", 0.1, "-n", 1, "--json").ok().json()["links"]
        self.assertEqual([link["row"][-2:] for link in links if link["errors_per_second"] != 0], ["/2"])

    def test_bad_choices(self):
        self.assert_fails(self.top("--view", "nodes"), "'nodes' is none of", status=3)
        self.assert_fails(self.top("--view", "processes", "--sort", "errors"), "no column is named", status=3)
