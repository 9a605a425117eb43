"""Ninety days of a fabric in trouble: the size of the history, and how long its readers and its writer take.

tests/rigs/sick-day.c records one day, and says what happens in it. That day's rows are then repeated for each of the
others, with a sweep every 15 seconds. The first day has more rows than a later one would, as all allowances are whole.
"""

import re
import sqlite3
import statistics
import subprocess
import time
from contextlib import closing
from pathlib import Path

from .exporter import free_port, scrape, seconds_to_get
from .rig import PROGRAM, RIG_BUILD, Place, ibsim

DAYS, DAY_MS, SWEEP_MS, SWEEPS, REQUESTS = 90, 86_400_000, 15_000, 7, 20
STILL_OPEN = (2**63 - 1) // 10**6
READERS = ["events --since 1d", "events --since 1d --json", "events --since 7d --rank", "events --hosts nobody"]
READERS += ["events", "--at 45d nodes", "--at 45d check", "diff 60d 1h"]
ADDRESSES = ["/check.json", "/check.json?hosts=nobody", "/", "/events.json", "/check.json?since=8h"]
ADDRESSES += ["/events.json?since=90d"]

REPEAT = """
INSERT INTO versions SELECT fact, sweep + :ms, mask, bytes, failure, status FROM day_of_versions;
INSERT INTO events SELECT id + :ids, sweep + :ms, time + :ms, until + :ms, event, rule, severity, message, advice, old,
    new, reason, is_link, continues + :ids FROM day_of_events;
INSERT INTO event_places SELECT event + :ids, role, position, place FROM event_places
    WHERE event IN (SELECT id FROM day_of_events);
INSERT INTO event_gains SELECT event + :ids, position, counter, gain, cleared, saturated FROM event_gains
    WHERE event IN (SELECT id FROM day_of_events)
"""


def make_history(topology: Path, path: Path) -> None:
    subprocess.run([RIG_BUILD / "tests/rigs/sick-day", topology, path, str(DAYS)], check=True)
    with closing(sqlite3.connect(path)) as database:
        first, start, node, port = database.execute("SELECT * FROM sweeps ORDER BY id LIMIT 1").fetchone()
        (ids,) = database.execute("SELECT max(id) FROM events").fetchone()
        database.execute(f"CREATE TEMP TABLE day_of_versions AS SELECT * FROM versions WHERE sweep > {first}")
        database.execute(f"CREATE TEMP TABLE day_of_events AS SELECT * FROM events WHERE until < {STILL_OPEN}")
        for day in range(1, DAYS):
            for statement in REPEAT.split(";"):
                database.execute(statement, {"ms": day * DAY_MS, "ids": day * ids})
            database.commit()
        sweeps = ((first + ms, start + ms, node, port) for ms in range(0, DAYS * DAY_MS, SWEEP_MS))
        database.executemany("INSERT OR IGNORE INTO sweeps VALUES (?, ?, ?, ?)", sweeps)
        database.execute("UPDATE drafts SET sweep = sweep + ?", ((DAYS - 1) * DAY_MS,))
        database.commit()


def repeat_sweeps(place: Place, port: int, sick: list[str]) -> list[tuple[float, float]]:
    """How long each took, and how long its recording. The sick ports gain errors before each."""
    found: dict[bytes, tuple[float, float]] = {}
    while len(found) < SWEEPS:
        time.sleep(1)
        page = dict(re.findall(rb"^infiniband_(sweep\w+|history\w+) (\S+)", scrape(port), re.M))
        number = page.get(b"sweeps_total", b"0")
        if int(number) > 1 and number not in found:
            found[number] = float(page[b"sweep_duration_seconds"]), float(page[b"history_duration_seconds"])
            place.console([f"PerformanceSet {at} PortCounters.SymbolErrorCounter={int(number)}" for at in sick])
    return list(found.values())[1:]


def measure_server(folder: Path, topology: Path, history: Path) -> list[tuple[str, str]]:
    switches = re.findall(r'^Switch\s+\d+ (".+?").*\n(\[\d+\])', topology.read_text(errors="replace"), re.M)
    with ibsim(folder, topology) as place:
        port = free_port()
        argv = [str(PROGRAM), "serve", "--fabric", "--history", str(history), "--listen", f"127.0.0.1:{port}"]
        env = {**place.env, "LD_PRELOAD": place.timed_preload}
        with subprocess.Popen([*argv, "--interval", "6"], cwd=folder, env=env, stderr=subprocess.DEVNULL) as server:
            try:
                sweeps = repeat_sweeps(place, port, ["".join(at) for at in switches[:200]])
                times = [[seconds_to_get(port, address) for _ in range(REQUESTS)] for address in ADDRESSES]
            finally:
                server.terminate()
    sweep, recording = (statistics.median(pair[at] for pair in sweeps) for at in (0, 1))
    rows = [("Recording a repeat sweep", f"{recording * 1000:.0f} ms on {sweep:.2f} s: {recording / sweep:.1%}")]
    return rows + [(f"`{at}`", f"{statistics.median(took) * 1000:.1f} ms") for at, took in zip(ADDRESSES, times)]


def measure_history(folder: Path, topology: Path, runs: int) -> list[tuple[str, str]]:
    """A row for each job. What failed says FAILED."""
    history, place = folder / "history.db", Place(folder, {})
    make_history(topology, history)
    rows = [("The file", f"{history.stat().st_size / 1e6:.0f} MB")]
    for command in READERS:
        results = [place.run([str(PROGRAM), "--history", str(history), *command.split()]) for _ in range(runs)]
        seconds = statistics.median(result.seconds for result in results)
        rows.append((f"`{command}`", "FAILED" if results[0].status not in (0, 1, 2) else f"{seconds:.2f} s"))
    return rows + measure_server(folder, topology, history)
