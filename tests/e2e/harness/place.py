"""Runs programs, on this machine or attached to a simulated fabric."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .needs import SEARCH_PATH, old_tool
from .paths import OPTIMISED_PROGRAM, PROGRAM

SANITIZER_STATUS = 86
SANITIZER_SETTINGS = {
    # The rigs are preloaded, and so come before the sanitizer's runtime.
    "ASAN_OPTIONS": f"verify_asan_link_order=0:exitcode={SANITIZER_STATUS}"
    f":suppressions={Path(__file__).with_name('addresses.supp')}",
    "UBSAN_OPTIONS": f"print_stacktrace=1:exitcode={SANITIZER_STATUS}",
    "LSAN_OPTIONS": f"print_suppressions=0:suppressions={Path(__file__).with_name('leaks.supp')}",
}


@dataclass
class Result:
    argv: list
    status: int
    stdout: str
    stderr: str
    counts: dict = field(default_factory=dict)  # if metered: mads, sets, and the peaks smps, smps_on_one, gmps, ...
    requests: list = field(default_factory=list)  # if metered or on an image: the bytes of each MAD sent
    sent: list = field(default_factory=list)  # on an image: each with its address

    def __str__(self):
        return f"{shlex.join(self.argv)} exited {self.status}\nstdout: {self.stdout[-2000:]}\nstderr: {self.stderr}"

    def ok(self, status=0):
        """Itself, if it exited so."""
        if self.status != status:
            raise AssertionError(f"expected exit {status}, but {self}")
        return self

    def json(self):
        return json.loads(self.stdout)


class Place:
    """An environment and a folder to run programs in."""

    def __init__(self, env=None, cwd=None):
        self.env = {**os.environ, "PATH": SEARCH_PATH, **SANITIZER_SETTINGS, **(env or {})}
        self.cwd = cwd

    def run(self, *argv, env=None, stdin="", stdout=subprocess.PIPE, timeout=120):
        """Runs any program, with no terminal. Bytes that are not UTF-8 survive as surrogates."""
        argv = [str(word) for word in argv]
        done = subprocess.run(
            argv,
            env={**self.env, **{name: str(value) for name, value in (env or {}).items()}},
            cwd=self.cwd,
            input=stdin if isinstance(stdin, bytes) else os.fsencode(stdin),
            stdout=stdout,
            stderr=subprocess.PIPE,
            timeout=timeout,
            start_new_session=True,
            check=False,
        )
        return Result(argv, done.returncode, os.fsdecode(done.stdout or b""), os.fsdecode(done.stderr))

    def ours(self, *arguments, optimised=False, **options):
        """Runs rdmascope. A crash or a sanitizer's report fails the test, whatever it expects."""
        result = self.run(OPTIMISED_PROGRAM if optimised else PROGRAM, *arguments, **options)
        if result.status < 0 or result.status == SANITIZER_STATUS:
            raise AssertionError(str(result))
        return result

    def old(self, tool, *arguments, env=None, **options):
        """Runs a replaced tool. A sanitized rig must not blame it for its leaks."""
        return self.run(old_tool(tool), *arguments, env={"LSAN_OPTIONS": "detect_leaks=0", **(env or {})}, **options)


def take_lines(path):
    """The lines of a file that a rig may have written, which is then removed."""
    if not path.exists():
        return []
    lines = path.read_text().splitlines()
    path.unlink()
    return lines
