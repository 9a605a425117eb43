"""A real kernel with the Soft-RoCE device rxe0, in QEMU. It boots once and then runs any number of programs."""

import os
import select
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from .needs import need, skip
from .paths import RIGS
from .place import Place, Result

PATIENCE = 600  # seconds to boot; the first boot also fetches the kernel

# A line on the serial port says that the next job is in the shared folder; the answer is its exit status.
AGENT = """
exec 3<>/dev/ttyS1
stty -echo -opost <&3
echo 0 >&3
while read -r <&3; do
    ( . ./job ) <stdin >stdout 2>stderr 3>&-
    echo $? >&3
done
"""


class Guest(Place):
    """The kernel is "bookworm" or "newest". Programs run as root, in `cwd`, the one folder that both sides share.

    The guest sees this machine's other files as they were when it first read them. It runs the optimised build.
    """

    def __init__(self, kernel="bookworm", memory="1G", rig=None):
        need("qemu-system-x86_64")
        self._folder = tempfile.TemporaryDirectory(prefix="rdmascope-")
        super().__init__(cwd=Path(self._folder.name))
        self._booted = False
        pipe = self.cwd / "serial"
        self._to_guest, self._from_guest = (self._fifo(f"{pipe}.{end}") for end in ("in", "out"))
        settings = {"IN_VM_PIPE": str(pipe), "IN_VM_MEM": memory, "IN_VM_TIMEOUT": str(2 * PATIENCE)}
        with open(self.cwd / "rig.log", "w") as log:
            command = [*(rig or [RIGS / "in-vm", "--kernel", kernel]), "bash", "-c", AGENT]
            self._rig = subprocess.Popen(command, cwd=self.cwd, env={**self.env, **settings}, stdout=log, stderr=log)

    @staticmethod
    def _fifo(path):
        os.mkfifo(path)
        return os.open(path, os.O_RDWR)

    def _answer(self, timeout):
        said, deadline = b"", time.monotonic() + timeout
        while not said.endswith(b"\n"):
            if select.select([self._from_guest], [], [], 0.2)[0]:
                said += os.read(self._from_guest, 64)
            elif self._rig.poll() is not None:
                raise ChildProcessError(f"the guest stopped: {(self.cwd / 'rig.log').read_text(errors='replace')}")
            elif time.monotonic() > deadline:
                self._rig.terminate()
                raise TimeoutError(f"the guest did not answer in {timeout} s")
        return int(said)

    def wait_for_boot(self):
        """The first program does this anyway. Until then, several guests can boot side by side."""
        if not self._booted:
            try:
                self._answer(PATIENCE)
            except ChildProcessError as failure:
                if "stopped before the script finished" in str(failure):
                    raise
                skip(f"no kernel to boot: {failure}")
            self._booted = True

    def shell(self, script, stdin="", timeout=120):
        """Runs bash code. What it leaves in the background lives on, and must have its output redirected."""
        self.wait_for_boot()
        (self.cwd / "job").write_bytes(os.fsencode(script))
        (self.cwd / "stdin").write_bytes(os.fsencode(stdin))
        os.write(self._to_guest, b"go\n")
        status = self._answer(timeout)
        return Result([script], status, *(os.fsdecode((self.cwd / name).read_bytes()) for name in ("stdout", "stderr")))

    def run(self, *argv, env=None, stdin="", timeout=120):
        argv = [str(word) for word in argv]
        settings = "".join(f"{name}={shlex.quote(str(value))} " for name, value in (env or {}).items())
        result = self.shell(f"{settings}exec {shlex.join(argv)}", stdin, timeout)
        result.argv = argv
        if 128 < result.status < 160:
            result.status = 128 - result.status  # a signal, as subprocess gives it
        return result

    def ours(self, *arguments, **options):
        return super().ours(*arguments, **{**options, "optimised": True})

    def start(self, *argv, timeout=300):
        """Starts a program that stays, and gives its pid once it has printed "ready"."""
        command = shlex.join(str(word) for word in argv)
        script = f'read -r said < <(exec {command} 2>&1); echo "$said" >&2; [[ $said == ready ]] && echo $!'
        return int(self.shell(script, timeout=timeout).ok().stdout)

    def stop(self, pid):
        """Ends a program from start(), and returns when the kernel has released all that it held."""
        self.shell(f"kill -KILL {pid}; while [[ -e /proc/{pid} ]]; do sleep 0.05; done").ok()

    def close(self):
        self._rig.terminate()
        self._rig.wait()
        os.close(self._to_guest)
        os.close(self._from_guest)
        self._folder.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
