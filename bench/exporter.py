"""Repeat sweeps and scrapes of `serve`, by its own account of each sweep."""

import re
import socket
import statistics
import subprocess
import time
import urllib.request
from dataclasses import dataclass

from .rig import PROGRAM, Place

SWEEPS, REQUESTS = 5, 5
ENDPOINTS = ["/check.json", "/check.json?hosts=nobody", "/events.json", "/", "/metrics"]


@dataclass
class Served:
    sweep_seconds: float
    scrape_seconds: float  # the slowest, while sweeps ran without a pause


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def scrape(port: int, size: int = -1) -> bytes:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}/metrics", timeout=60) as reply:
            return bytes(reply.read(size if size > 0 else None))
    except OSError:  # it is not listening yet
        return b""


def last_sweep(port: int) -> tuple[int, float]:
    """Only the head of the page is read, so that the sweep keeps the processors."""
    found = dict(re.findall(rb"^infiniband_(sweeps_total|sweep_duration_seconds) (\S+)", scrape(port, 4096), re.M))
    return int(found.get(b"sweeps_total", 0)), float(found.get(b"sweep_duration_seconds", 0))


def run_serve(place: Place, interval: float, scrapes: int) -> Served:
    port, sweeps, scrape_times = free_port(), dict[int, float](), [0.0]
    argv = [str(PROGRAM), "serve", "--fabric", "--listen", f"127.0.0.1:{port}", "--interval", str(interval)]
    env = {**place.env, "LD_PRELOAD": place.timed_preload}
    with subprocess.Popen(argv, cwd=place.folder, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and len(sweeps) < (1 if scrapes else SWEEPS):
                time.sleep(max(interval, 0.1))
                number, seconds = last_sweep(port)
                if number > 1:
                    sweeps[number] = seconds
            for _ in range(scrapes):
                start = time.perf_counter()
                scrape(port)
                scrape_times.append(time.perf_counter() - start)
                time.sleep(0.1)
        finally:
            server.terminate()
    return Served(statistics.median(sweeps.values()), max(scrape_times))


def measure_serve(place: Place) -> Served:
    return Served(run_serve(place, 2, 0).sweep_seconds, run_serve(place, 0.1, 20).scrape_seconds)


def seconds_to_get(port: int, address: str) -> float:
    opener, start = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.perf_counter()
    with opener.open(f"http://127.0.0.1:{port}{address}") as reply:
        reply.read()
    return time.perf_counter() - start


def measure_endpoints(place: Place) -> list[float]:
    """The median for each of ENDPOINTS, after the first sweep of a new history."""
    port = free_port()
    argv = [str(PROGRAM), "serve", "--fabric", "--history", "served.db", "--listen", f"127.0.0.1:{port}"]
    env = {**place.env, "LD_PRELOAD": place.timed_preload}
    with subprocess.Popen(
        [*argv, "--interval", "3600"], cwd=place.folder, env=env, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None and not last_sweep(port)[0]:
                time.sleep(0.1)
            return [statistics.median(seconds_to_get(port, at) for _ in range(REQUESTS)) for at in ENDPOINTS]
        finally:
            server.terminate()
