"""Ctrl-C, a closed pipe and a full disk end each command of the help with the right status, and leave no trace."""

import contextlib
import fcntl
import os
import pty
import resource
import select
import signal
import socket
import subprocess
import termios
import time
from pathlib import Path

import harness
from harness import examples

CTRL_C = b"\x03"
ENTER_SCREEN, LEAVE_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"
HISTORY = ("fabric.db", "fabric.db-wal", "fabric.db-shm")
WRITERS = (["snapshot"], ["report"], ["metrics"], ["ibnetdiscover"], ["ibnetdiscover", "--cache"])


def printing_commands():
    """Each command's example. Those that write a file print with --json; serve never prints."""
    for command in examples.commands():
        extra = ["--json"] if command in ("snapshot", "report", "record") else []
        extra += ["--interval", "0.01"] if command == "top" else []
        if command != "serve":
            yield command, [*examples.help_example(command), *extra]


def failure_status(command):
    return (
        3
        if command in examples.native_commands()
        else 1
        if command in ("rdma", "iblinkinfo", "ibv_devices", "show_gids")
        else 255
    )


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(condition)
        time.sleep(0.002)


def is_asleep(process):
    return Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[0] == "S"


class Endings(harness.TestCase):
    def setUp(self):
        self.place = harness.Place({"TERM": "xterm"}, self.folder())
        self.place.ours("--demo", "snapshot", "today.snapshot", optimised=True).ok()

    def tearDown(self):
        self.assertLessEqual(set(os.listdir(self.place.cwd)), {"today.snapshot", "fabric.html", *HISTORY})

    def start(self, arguments, **options):
        argv = [harness.OPTIMISED_PROGRAM, "--demo", *arguments]
        process = subprocess.Popen(argv, env=self.place.env, cwd=self.place.cwd, start_new_session=True, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def finish(self, arguments, **options):
        """Its status and its stderr."""
        process = self.start(arguments, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)
        stderr = process.communicate(timeout=60)[1]
        return process.returncode, stderr

    def closing(self, ends):
        for end in ends:
            self.addCleanup(os.close, end)
        return ends

    def interrupt(self, arguments, stdout=None, shown=b""):
        """Types Ctrl-C once it has shown this and waits. Gives its status and all that the terminal got."""
        keyboard, terminal = self.closing(pty.openpty())
        modes, screen = termios.tcgetattr(terminal), bytearray()

        def take_terminal():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        def read_screen():
            while select.select([keyboard], [], [], 0)[0]:
                screen.extend(os.read(keyboard, 65536))
            return screen

        streams = {"stdin": terminal, "stdout": stdout or terminal, "stderr": terminal}
        process = self.start(arguments, preexec_fn=take_terminal, **streams)
        wait_until(lambda: shown in read_screen() and (process.poll() is not None or is_asleep(process)))
        os.write(keyboard, CTRL_C)
        wait_until(lambda: read_screen() is screen and process.poll() is not None)
        self.assertEqual(termios.tcgetattr(terminal), modes)
        return process.returncode, bytes(read_screen())

    def test_ctrl_c_while_the_reader_is_stuck(self):
        _, full = self.closing(os.pipe2(os.O_NONBLOCK))
        with contextlib.suppress(BlockingIOError):
            while True:
                os.write(full, bytes(4096))
        os.set_blocking(full, True)
        for command, arguments in printing_commands():
            with self.subTest(command):
                self.assertEqual(self.interrupt(arguments, stdout=full)[0], -signal.SIGINT)

    def test_ctrl_c_in_the_live_view(self):
        status, screen = self.interrupt(["top"], shown=b"leaf0")
        self.assertEqual(status, 0)
        self.assertIn(LEAVE_SCREEN, screen.partition(ENTER_SCREEN)[2])

    def test_ctrl_c_in_the_exporter(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            address = "%s:%d" % probe.getsockname()
        self.assertEqual(self.interrupt(["serve", "--listen", address], shown=address.encode())[0], 0)

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.closing([writer])
        for command, arguments in printing_commands():
            with self.subTest(command):
                status, stderr = self.finish(arguments, stdout=writer)
                self.assertEqual(status, -signal.SIGPIPE)
                self.assertNotIn("Broken pipe", stderr)
            with self.subTest(f"{command}, with SIGPIPE ignored as under systemd"):
                status, stderr = self.finish(arguments, stdout=writer, restore_signals=False)
                self.assertEqual(status, failure_status(command))
                self.assertIn("Broken pipe", stderr)

    def test_output_to_a_full_disk(self):
        for command, arguments in printing_commands():
            with self.subTest(command), open("/dev/full", "w") as full:
                status, stderr = self.finish(arguments, stdout=full)
                self.assertEqual(status, failure_status(command))
                self.assertIn("No space left on device", stderr)

    def test_a_file_that_does_not_fit_leaves_the_old_one(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

        for arguments in (*WRITERS, ["host", "--check", "--state"]):
            with self.subTest(arguments):
                old = self.file('{"host_check_ports": {}}' if "--state" in arguments else "")
                if "--state" not in arguments:
                    harness.ours("--demo", *arguments, old).ok()
                before = old.read_bytes()
                status, stderr = self.finish([*arguments, old], stdout=subprocess.DEVNULL, preexec_fn=limit_files)
                self.assertEqual(status, failure_status(arguments[0]))
                self.assertIn("File too large", stderr)
                self.assertEqual(old.read_bytes(), before)
                self.assertEqual(list(old.parent.iterdir()), [old])
