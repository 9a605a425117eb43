"""The commands as the program's help lists them, and a way to run an example of one on the demo."""

import functools
import re
import shlex
import socket
import subprocess
import time
import urllib.request

from .paths import PROGRAM
from .place import Place, Result


@functools.lru_cache(maxsize=None)
def help_of(*command):
    return Place().ours(*command, "--help").ok().stdout


def _listed(heading):
    return re.findall(r"^  (\S+)", re.search(rf"^{heading}.*\n((?:  .*\n)+)", help_of(), re.M).group(1), re.M)


def native_commands():
    return _listed("Commands")


def replaced_tools():
    return _listed("Replaced tools")


def commands():
    return native_commands() + replaced_tools()


def help_example(command):
    """The arguments of the example in a command's help."""
    return shlex.split(help_of(command).split("\nExample:\n")[1])[1:]


def _scrape(place, argv):
    """Serves on a free port of the loopback, wherever the example would, until one scrape has been answered."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = "%s:%d" % probe.getsockname()
    argv = [*argv, "--listen", address]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    page, deadline = "", time.monotonic() + 60
    with subprocess.Popen(argv, env=place.env, cwd=place.cwd, stderr=subprocess.PIPE, text=True) as server:
        try:
            while not page and server.poll() is None and time.monotonic() < deadline:
                try:
                    with opener.open(f"http://{address}/metrics", timeout=60) as reply:
                        page = reply.read().decode()
                except OSError:
                    time.sleep(0.05)
        finally:
            server.terminate()
        return Result(argv, 0 if "rdma" in page else 3, page, server.stderr.read())


def run_example(place, arguments, program=PROGRAM):
    """Runs it on the demo, unless it names a file to read instead. It may find faults, but must not fail."""
    command = next((word for word in arguments if word in commands()), None)
    compares_files = command == "diff" and len([word for word in arguments if not word.startswith("-")]) == 3
    has_fabric = compares_files or {"--demo", "--from"} & set(arguments)
    argv = [str(program), *([] if has_fabric else ["--demo"]), *arguments]
    if command == "serve" and "--help" not in argv:
        return _scrape(place, argv).ok()
    if command == "top":
        argv += ["--count", "1"]
    result = place.run(*argv)
    verdicts = {"check": (1, 2), "host": (1, 2), "compare": (1, 2), "path": (1, 2), "diff": (1,), "ibqueryerrors": (1,)}
    return result if result.status in verdicts.get(command, ()) else result.ok()
