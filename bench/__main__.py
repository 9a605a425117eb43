"""Runs rdmascope and the old tools in turn, checks that they agree, and prints Markdown tables."""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Sequence

from . import jobs
from .exporter import ENDPOINTS, measure_endpoints, measure_serve
from .growth import bench_growth, bench_hosts
from .history import measure_history
from .report import VERDICTS, Settings, duration, heading, median, row
from .rig import PROGRAM, Place, Run, fat_tree, ibsim

SHAPES = {"small": (8, 4), "two-level": (40, 40), "three-level": (24, 12, 12)}
ENOUGH_SECONDS, MOST_RUNS = 1.0, 101
COLUMNS = "Job | Old | Ours | Ratio | With --json | CPU ratio | Old MADs | Our MADs | Old MB | Our MB | Answer"
SLOW_SECONDS = 5.0

# What the old tools took on this fabric, where that was long: several jobs are held against the same commands.
slow_runs: dict[tuple[str, ...], list[Run]] = {}


def run_unless_known(place: Place, argv: list[str], metered: bool, turn: int) -> Run:
    known = slow_runs.get(tuple(argv), [])
    if turn < len(known):
        return known[turn]
    run = place.run(argv, metered)
    if run.seconds > SLOW_SECONDS and argv[0] != str(PROGRAM):
        slow_runs[tuple(argv)] = [*known, run]
    return run


def in_turn(place: Place, settings: Settings, sides: list[list[list[str]]], metered: bool) -> list[list[Run]]:
    """A side is commands that run one after the other. Quick jobs are repeated more often."""
    results: list[list[Run]] = [[] for _ in sides]
    while len(results[0]) < settings.runs or (
        len(results[0]) < MOST_RUNS and sum(run.seconds for side in results for run in side) < ENOUGH_SECONDS
    ):
        for side, runs in zip(sides, results):
            parts = [run_unless_known(place, argv, metered, len(runs)) for argv in side]
            seconds, cpu_seconds = sum(part.seconds for part in parts), sum(part.cpu_seconds for part in parts)
            status = next((part.status for part in parts if part.status not in VERDICTS), 0)
            stdout = "".join(part.stdout for part in parts)
            runs.append(Run(seconds, cpu_seconds, sum(part.mads for part in parts), status, stdout))
    return results


def cpu_ratio(old: list[Run], ours: list[Run], old_start: list[Run], our_start: list[Run]) -> str:
    old_cpu, our_cpu, old_least, our_least = (
        median(runs, lambda run: run.cpu_seconds) for runs in (old, ours, old_start, our_start)
    )
    if min(old_cpu - old_least, our_cpu - our_least) <= 0:
        return "-"
    return f"{(old_cpu - old_least) / (our_cpu - our_least):.1f}x{' beyond the start' if our_least else ''}"


def measure(place: Place, settings: Settings, job: jobs.Job) -> None:
    def old_argv(line: str) -> list[str]:
        return [os.path.join(settings.old_folder, line.split()[0]), *line.split()[1:]]

    jobs.save_inputs(place, job)
    ours_argv, old_argvs = [str(PROGRAM), *job.ours.split()], list(map(old_argv, job.old))
    json_argvs = [[*ours_argv, "--json"]] if job.has_json else []
    starts = [[old_argv(job.start)], [[str(PROGRAM), *job.start.split()]]] if job.start else [[], []]
    ours, old, as_json, *started = in_turn(place, settings, [[ours_argv], old_argvs, json_argvs, *starts], job.metered)

    verdict = "-" if not job.old or job.answer is jobs.nothing else "same"
    if ours[0].status or as_json[0].status or old[0].status:
        verdict = "FAILED"
    elif job.old and job.answer(ours[0].stdout) != job.answer(old[0].stdout):
        verdict = "DIFFERENT"
    settings.disagreements += verdict.isupper()
    cells = [
        f"`{job.ours}`",
        duration(median(old)) if job.old else "-",
        duration(median(ours)),
        f"{median(old) / median(ours):.1f}x" if job.old else "-",
        duration(median(as_json)) if job.has_json else "-",
        cpu_ratio(old, ours, *started),
        str(old[0].mads or "-"),
        str(ours[0].mads or "-"),
        f"{max(map(place.peak_megabytes, old_argvs)):.0f}" if job.old else "-",
        f"{place.peak_megabytes(ours_argv):.0f}",
        verdict,
    ]
    row(*cells)


def measure_all(place: Place, settings: Settings, title: str, all_jobs: Sequence[jobs.Job]) -> None:
    chosen = [job for job in all_jobs if settings.wants(job.ours)]
    if chosen:
        heading(title, COLUMNS)
    for job in chosen:
        measure(place, settings, job)


def switches_of(topology: Path) -> list[tuple[int, str]]:
    found = re.findall(r'^Switch\s+(\d+) (".+?")', topology.read_text(errors="replace"), re.M)
    return [(int(ports), name) for ports, name in found]


def bench_fabric(folder: Path, settings: Settings, title: str, topology: Path) -> None:
    with ibsim(folder, topology) as place:
        # So that the tools have something to agree on.
        place.console([f"PerformanceSet {switches_of(topology)[0][1]}[1] PortCounters.SymbolErrorCounter=77"])
        at = jobs.landmarks(place)
        measure_all(place, settings, title, [*jobs.sweeps(at), *jobs.queries(at), *jobs.natives(at)])
        measure_all(place, settings, f"{title}, for some hosts", jobs.of_hosts(at))
        measure_all(place.with_vendor_mads(), settings, f"{title}, with vendor MADs", jobs.physical(at))
        measure_all(place, settings, f"{title}, from files", jobs.ON_FILES)
        if settings.wants("serve"):
            heading(f"{title}, served", "Address | Time")
            for address, seconds in zip(ENDPOINTS, measure_endpoints(place)):
                row(f"`{address}`", duration(seconds))
            served = measure_serve(place)
            print(f"\n`serve` sweeps again in {duration(served.sweep_seconds)}.", end=" ")
            print(f"Its slowest scrape of 20, during sweeps, took {duration(served.scrape_seconds)}.", flush=True)


def bench_dead_switch(folder: Path, settings: Settings) -> None:
    topology = folder / "topology"
    topology.write_text(fat_tree(40, 40))
    ports, spine = switches_of(topology)[-1]
    with ibsim(folder, topology) as place:
        place.console([f"Error {spine}[{port}] 100" for port in range(1, ports + 1)])
        measure_all(place, settings, "fat-tree 40 40 with a silent spine", jobs.DEAD_SWITCH)


def bench_history(folder: Path, settings: Settings, topology: str) -> None:
    path = Path(topology).resolve() if topology else folder / "topology"
    if not topology:
        path.write_text(fat_tree(*SHAPES["three-level"]))
    heading(f"Ninety days of {path.name if topology else 'a fat tree'}", "Job | Result")
    for job, result in measure_history(folder, path, settings.runs):
        settings.disagreements += result == "FAILED"
        row(job, result)


def main() -> int:
    parts = [*SHAPES, "dead-switch", "growth", "history", "hosts"]
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=parts, metavar="PART", help=f"{', '.join(parts)}, history=FILE, or a topology file"
    )
    parser.add_argument(
        "--old", default="", metavar="DIR", help="the old tools' folder, as tests/rigs/references prints"
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="only the jobs that match")
    parser.add_argument("--runs", default=3, type=int, help="take the median of at least so many runs (default 3)")
    given = parser.parse_args()
    settings = Settings(given.old and os.path.abspath(given.old), given.only, max(given.runs, 1))

    for part in given.parts:
        with tempfile.TemporaryDirectory(prefix="rdmascope-bench-") as name:
            folder = Path(name)
            slow_runs.clear()
            if part == "growth":
                bench_growth(folder, settings)
            elif part.partition("=")[0] == "history":
                bench_history(folder, settings, part.partition("=")[2])
            elif part == "hosts":
                bench_hosts(folder, settings)
            elif part == "dead-switch":
                bench_dead_switch(folder, settings)
            elif part in SHAPES:
                (folder / "topology").write_text(fat_tree(*SHAPES[part]))
                bench_fabric(folder, settings, "fat-tree " + " ".join(map(str, SHAPES[part])), folder / "topology")
            elif os.path.isfile(part):
                bench_fabric(folder, settings, os.path.basename(part), Path(part).resolve())
            else:
                parser.error(f"'{part}' is neither a part of the benchmark nor a file")
    return 1 if settings.disagreements else 0


sys.exit(main())
