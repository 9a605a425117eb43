"""A fabric in ibsim, with or without OpenSM."""

import itertools
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .needs import need
from .paths import BUILD, RIGS, built_rig
from .place import Place, take_lines

PATIENCE = 120  # seconds
FALSE_SPEED_ADVICE = "Could be 106.25 Gbps"  # from ibsim 0.12 on, ports support NDR and do not enable it
HOLD = "import os, sys; print(*map('='.join, os.environ.items()), '', sep='\\0', flush=True); sys.stdin.read()"


def fat_tree(radix, leaves, pods=1):
    """A topology with the nodes 'pod1-leaf01', 'pod1-spine01', 'gpu0001 mlx5_0', ...; hosts take a leaf's low ports."""
    return Place().run(sys.executable, RIGS / "fat-tree", radix, leaves, pods).ok().stdout


def without_false_advice(text):
    """The old tools advise what ibsim's ports support and do not enable."""
    return text.replace("Could be 12X", "").replace(FALSE_SPEED_ADVICE, "")


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.005)


class Metered(Place):
    """$METERED: a real fabric's timing. Each result has the meter's counts and the requests."""

    def run(self, *argv, env=None, **options):
        counts, log = self.cwd / "counts", self.cwd / "requests"
        result = super().run(*argv, env={"MAD_METER": counts, "MAD_LOG": log, **(env or {})}, **options)
        result.counts = {name: int(n) for line in take_lines(counts) for name, n in re.findall(r"(\w+)=(\d+)", line)}
        result.requests = [bytes.fromhex(line) for line in take_lines(log)]
        return result


class Fabric(Place):
    """Programs run attached ($ON) at the node `host`, or else at the topology's first; `metered` is $METERED.
    `vendor` is $VENDOR: pass VENDOR_FAULTS and the like (tests/rigs/vendor-port.c) in a run's env.

    The topology is ibnetdiscover's text, or a Path. Nodes are named by their descriptions.
    """

    def __init__(self, topology, sm=True, host=None, opensm_arguments=""):
        need("ibsim")
        need("opensm")
        built_rig("mad-meter.so")
        self.topology = topology.read_text() if isinstance(topology, Path) else topology
        self._ids = {name: id for id, name in re.findall(r'^\w+\s+\d+ "(.+?)"\s+# "(.*)"', self.topology, re.M)}
        self._sm = None
        self._marks = itertools.count()
        self._folder = tempfile.TemporaryDirectory(prefix="rdmascope-")
        folder = Path(self._folder.name)
        (folder / "topology").write_text(self.topology)

        settings = {"RDMASCOPE_BUILD": str(BUILD), "NO_SM": "" if sm else "1", "OSM_ARGS": opensm_arguments}
        if host:
            settings["SIM_HOST"] = self.id(host)
        env = self._start(folder, Place(settings).env)
        super().__init__({**env, "LD_PRELOAD": env["ON"].partition("=")[2]}, folder)
        self.metered = Metered({**env, "LD_PRELOAD": env["METERED"].partition("=")[2]}, folder)
        self.vendor = Metered({**env, "LD_PRELOAD": env["VENDOR"].partition("=")[2]}, folder)

    def _start(self, folder, env):
        """The rig lives until its input ends, and so no longer than this process."""
        command = [RIGS / "with-fabric", "topology", sys.executable, "-Sc", HOLD]
        self._rig = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        said = b""
        while not said.endswith(b"\0\n"):
            line = self._rig.stdout.readline()
            if not line:
                self.close()
                raise RuntimeError("the fabric did not come up")
            said += line
        return dict(os.fsdecode(entry).split("=", 1) for entry in said.split(b"\0")[:-1])

    def close(self):
        if self._sm:
            self._sm.kill()
            self._sm.wait()
        self._rig.communicate()
        self._folder.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def id(self, name):
        """A node's name in the console."""
        return self._ids[name]

    def at(self, name, port):
        """A port as the console spells it."""
        return f'"{self.id(name)}"[{port}]'

    def guid(self, name):
        """The node GUID. In a fat_tree(), an adapter's port GUID is one more."""
        return int(self.id(name)[2:], 16)

    def lid(self, name):
        return int(self.old("saquery", "-l", name).ok().stdout)

    def _log(self, name):
        return Path(self.env["FABRIC_DIR"], name).read_text(errors="replace")

    def console(self, *commands):
        """Has ibsim carry out the commands, and gives what it said. Raises if it refused one."""
        start, mark = len(self._log("ibsim.log")), f"# done {next(self._marks)}."
        with open(self.env["CONSOLE"], "w") as console:
            console.write("".join(f"{line}\n" for line in (*commands, mark)))
        wait_until(lambda: mark in self._log("ibsim.log"), "ibsim's console")
        said = self._log("ibsim.log")[start:].partition(mark)[0]
        if re.search(r"(^|sim> )#|unknown - skipped", said, re.M):
            raise RuntimeError(f"ibsim refused one of {commands}: {said}")
        return said

    def set_counter(self, name, port, counter, value):
        """The counter is such as PortCounters.SymbolErrorCounter."""
        self.console(f"PerformanceSet {self.at(name, port)} {counter}={value}")

    def drop(self, name, port, attribute=""):
        """Drops the MADs that come in by a port: all, or those of one attribute ID."""
        self.console(f"Error {self.at(name, port)} 100 {attribute}")

    def signal_sm(self, number):
        """SIGSTOP keeps OpenSM from mending a fault."""
        os.kill(int(self.env["OPENSM_PID"]), number)

    def start_sm(self):
        """Starts OpenSM anew, once the first has ended, and returns when it has swept."""
        sweeps, argv = self._log("opensm.log").count("SUBNET UP"), ["opensm", "-d2", "-s", "0", "-f", "opensm.log"]
        self._sm = subprocess.Popen(argv, cwd=self.env["FABRIC_DIR"], env=self.env, stdout=subprocess.DEVNULL)
        self.env["OPENSM_PID"] = str(self._sm.pid)
        wait_until(lambda: self._log("opensm.log").count("SUBNET UP") > sweeps, "OpenSM's start")

    def resweep(self):
        """Returns when OpenSM has swept the fabric as it is now."""
        for _ in range(2):  # the first to end may have begun before the change
            sweeps = self._log("opensm.log").count("SUBNET UP")
            self.signal_sm(signal.SIGHUP)
            wait_until(lambda: self._log("opensm.log").count("SUBNET UP") > sweeps, "OpenSM's sweep")
