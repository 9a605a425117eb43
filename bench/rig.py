"""Places to run programs in, and what a run costs."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build" / "rdmascope"
RIG_BUILD = ROOT / "build" / "bench"
FRESH_HISTORY = "fresh.db"  # it is removed before each run
HOLD = "import os, sys; print(*map('='.join, os.environ.items()), '', sep='\\0', flush=True); sys.stdin.read()"


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    mads: int
    status: int
    stdout: str


@dataclass
class Place:
    """Times are taken under one preload, and memory under another: the meter's own tables are large."""

    folder: Path
    env: dict[str, str]
    timed_preload: str = ""
    plain_preload: str = ""

    def run(self, argv: Sequence[str], timed: bool = True) -> Run:
        counts, stdout = self.folder / "counts", self.folder / "stdout"
        counts.write_text("")
        for path in self.folder.glob(f"{FRESH_HISTORY}*"):
            path.unlink()
        env = {**self.env, "MAD_METER": str(counts), "LD_PRELOAD": self.timed_preload if timed else self.plain_preload}
        with stdout.open("wb") as out:
            start = time.perf_counter()
            child = subprocess.Popen(argv, cwd=self.folder, env=env, stdout=out, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        mads = sum(map(int, re.findall(r"mads=(\d+)", counts.read_text())))
        return Run(seconds, usage.ru_utime + usage.ru_stime, mads, child.returncode, stdout.read_text(errors="replace"))

    def run_for_peak(self, argv: Sequence[str]) -> tuple[Run, float]:
        """With its peak in MB. Through time(1), as a child of ours would start with this interpreter's peak."""
        peak = self.folder / "peak"
        timer = ["time", "-qf", "%M", "-o", str(peak), "env", f"LD_PRELOAD={self.plain_preload}"]
        return Place(self.folder, self.env).run([*timer, *argv]), int(peak.read_text()) / 1024

    def peak_megabytes(self, argv: Sequence[str]) -> float:
        return self.run_for_peak(argv)[1]

    def with_vendor_mads(self) -> "Place":
        preloads = self.env["VENDOR"].partition("=")[2]
        return Place(self.folder, self.env, preloads, preloads.partition(":")[2])  # the meter comes first

    def a_day_later(self) -> "Place":
        """An image then has more traffic and a few faults. ibsim stays as it is."""
        later = {"IMAGE_SCENARIO": f"{self.env.get('IMAGE_SCENARIO')}_later", "IMAGE_DAYS": "10"}
        return Place(self.folder, {**self.env, **later}, self.timed_preload, self.plain_preload)

    def console(self, commands: Sequence[str]) -> None:
        log = Path(self.env["FABRIC_DIR"], "ibsim.log")
        mark = f"# done {time.monotonic_ns()}"
        Path(self.env["CONSOLE"]).write_text("".join(f"{line}\n" for line in (*commands, mark)))
        while mark not in log.read_text(errors="replace"):
            time.sleep(0.01)


def fat_tree(*shape: int) -> str:
    command = [sys.executable, str(ROOT / "tests/rigs/fat-tree"), *map(str, shape)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@contextmanager
def ibsim(folder: Path, topology: Path) -> Iterator[Place]:
    """The rig lives until its input ends."""
    command = [str(ROOT / "tests/rigs/with-fabric"), str(topology), sys.executable, "-Sc", HOLD]
    settings = {**os.environ, "RDMASCOPE_BUILD": str(RIG_BUILD)}
    with subprocess.Popen(command, cwd=folder, env=settings, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as rig:
        said = b""
        while rig.stdout and not said.endswith(b"\0\n"):
            line = rig.stdout.readline()
            if not line:
                sys.exit(f"bench: ibsim and OpenSM did not come up on {topology}")
            said += line
        env = dict(os.fsdecode(entry).split("=", 1) for entry in said.split(b"\0")[:-1])
        yield Place(folder, env, env["METERED"].partition("=")[2], env["ON"].partition("=")[2])


def image(folder: Path, scenario: str) -> Place:
    """One of our own images, behind libibumad. It answers at once, so only our own work takes time."""
    preload = str(RIG_BUILD / "tests/rigs/image-umad.so")
    env = {**os.environ, "IMAGE_DIR": str(folder), "IMAGE_SCENARIO": scenario, "IMAGE_PORTS": "mlx5_0:active"}
    return Place(folder, {**env, "IMAGE_NO_LOG": "1", "IMAGE_DAYS": "9"}, preload, preload)
