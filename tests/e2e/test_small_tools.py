"""ibaddr, smpdump, ibnodes and ibrouters, against the old tools. ibping needs a real kernel: see test_kernel.py."""

import re
import signal
import subprocess
from pathlib import Path

import harness
from harness.ibsim import wait_until

ROUTER = """
rtguid=0x1234
Rt\t1 "R-0000000000001234"\t\t# "gateway"
[1](1235) \t"S-{switch:016x}"[{port}]\t\t# lid 0 lmc 0 "spine" lid 0 4xHDR
"""


def by_type(text):
    """Adapters come before switches, each in any order."""
    return [line.split()[0] for line in text.splitlines()], sorted(text.splitlines())


class Tools(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        tree = harness.fat_tree(8, 2).replace("Switch\t8", "Switch\t9")
        record = next(line for line in tree.splitlines() if line.startswith("Switch") and "spine01" in line)
        cable = '\n[9]\t"R-0000000000001234"[1](1235)\t\t# "gateway" lid 0 4xHDR'
        router = ROUTER.format(switch=int(record.split('"')[1][2:], 16), port=9)
        cls.fabric = cls.keep(harness.Fabric(tree.replace(record, record + cable) + router, opensm_arguments="-l 2"))
        cls.leaf, cls.host = cls.fabric.lid("pod1-leaf02"), cls.fabric.lid("gpu0002 mlx5_1")

    def test_lists_of_nodes(self):
        dump = self.file(self.fabric.old("ibnetdiscover").ok().stdout)
        for tool in ("ibnodes", "ibrouters"):
            for arguments in ([], [dump]):
                self.assert_same(self.fabric, tool, *arguments, normalize=by_type)
        self.assertEqual(
            [node["name"] for node in self.fabric.ours("ibrouters", "--json").json()["nodes"]], ["gateway"]
        )

    def test_ibaddr(self):
        guid = hex(self.fabric.guid("gpu0002 mlx5_1") + 1)
        for address in ([], [self.leaf], [self.host], [self.host, 1], ["-D", "0,1"], ["-G", guid]):
            for flags in ([], ["-g"], ["-l"], ["-L"], ["-g", "-L"]):
                self.assert_same(self.fabric, "ibaddr", *flags, *address)
        said = self.fabric.ours("ibaddr", "--json", self.host).ok().json()
        self.assertEqual((said["first_lid"], said["last_lid"]), (self.host, self.host + 3))
        self.assertEqual(f"GID {said['gid']} \n", self.fabric.old("ibaddr", "-g", self.host).stdout)

    def test_smpdump(self):
        for arguments in ([self.leaf, 0x11], [self.leaf, "0x15", 2], ["-D", "0,1", 0x12], ["-s", "-D", "0,1", 0x10]):
            self.assert_same(self.fabric, "smpdump", *arguments)
        words = self.fabric.old("smpdump", self.leaf, 0x11).stdout.split()
        self.assertEqual(self.fabric.ours("smpdump", "--json", self.leaf, 0x11).json()["data"], "".join(words))

    def test_smpdump_fails_where_the_old_tool_exits_0(self):
        refused = self.fabric.ours("smpdump", self.leaf, 0x15, 99)
        self.assert_fails(refused, "out of range", status=255)
        self.assertEqual(refused.stdout, self.fabric.old("smpdump", self.leaf, 0x15, 99).stdout)
        silent = self.fabric.ours("smpdump", "-t", 20, 999, 0x11)
        self.assert_fails(silent, "no answer", status=255)
        self.assertEqual(silent.stdout, "")

    def test_what_a_file_lacks_is_not_zero(self):
        dump = self.file(self.fabric.old("ibnetdiscover").ok().stdout)
        self.assertIn("GID ??? LID start", harness.ours("--from", dump, "ibaddr", self.host).ok().stdout)
        self.assertRegex(harness.ours("--from", dump, "smpdump", self.host, 0x15, 1).ok().stdout, r"^\?{4} ")
        self.assert_fails(harness.ours("--from", dump, "ibping", self.host), "a file answers no pings")


class Keys(harness.TestCase):
    def test_smpdump_hides_a_key(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2), opensm_arguments="-k 0x5ec2e7"))
        key = "c2e7|e7c2"  # OpenSM's byte order is its host's
        self.assertRegex(fabric.ours("smpdump", "-K", 1, 0x20).ok().stdout, key)
        hidden = fabric.ours("smpdump", 1, 0x20).ok()
        self.assertNotRegex(hidden.stdout, key)
        self.assertIn("-K shows it", hidden.stderr)


class Ping(harness.TestCase):
    def test_ctrl_c_prints_the_statistics(self):
        argv = [harness.PROGRAM, "--demo", "ibping", "20"]
        with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as pinging:
            self.assertIn("Pong from gpu01 (Lid 20)", pinging.stdout.readline())
            wait_until(
                lambda: not re.search(r"SigBlk:\s0+\n", Path(f"/proc/{pinging.pid}/status").read_text()), "its pause"
            )
            pinging.send_signal(signal.SIGINT)
            self.assertIn("0% packet loss", pinging.stdout.read())
        self.assertEqual(pinging.returncode, 0)
