"""Runs rdmascope and the old tools in turn, checks that they agree, and prints Markdown tables."""

import argparse
import os
import re
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

from . import hosts, jobs
from .exporter import measure_serve
from .history import measure_history
from .rig import PROGRAM, Place, Run, fat_tree, ibsim, image

SHAPES = {"small": (8, 4), "two-level": (40, 40), "three-level": (24, 12, 12)}
GROWTH_SCENARIOS = ("adapters_4096", "adapters_40960")
ENOUGH_SECONDS, MOST_RUNS = 1.0, 101
COLUMNS = "Job | Old | Ours | Ratio | With --json | CPU ratio | Old MADs | Our MADs | Old MB | Our MB | Answer"


@dataclass
class Settings:
    old_folder: str
    only: str
    runs: int
    disagreements: int = 0


def heading(title: str, columns: str) -> None:
    print(f"\n### {title}\n\n| {columns} |\n|{'---|' * len(columns.split('|'))}", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.1f} ms"


def median(runs: Sequence[Run], of: Callable[[Run], float] = lambda run: run.seconds) -> float:
    return statistics.median(map(of, runs))


def in_turn(place: Place, settings: Settings, sides: list[list[list[str]]], metered: bool) -> list[list[Run]]:
    """A side is commands that run one after the other. Quick jobs are repeated more often."""
    results: list[list[Run]] = [[] for _ in sides]
    while len(results[0]) < settings.runs or (
        len(results[0]) < MOST_RUNS and sum(run.seconds for side in results for run in side) < ENOUGH_SECONDS
    ):
        for side, runs in zip(sides, results):
            parts = [place.run(argv, metered) for argv in side]
            seconds, cpu_seconds = sum(part.seconds for part in parts), sum(part.cpu_seconds for part in parts)
            status = next((part.status for part in parts if part.status not in (0, 1, 2)), 0)
            stdout = "".join(part.stdout for part in parts)
            runs.append(Run(seconds, cpu_seconds, sum(part.mads for part in parts), status, stdout))
    return results


def measure(place: Place, settings: Settings, job: jobs.Job) -> None:
    ours_argv = [str(PROGRAM), *job.ours.split()]
    old_argvs = [[os.path.join(settings.old_folder, line.split()[0]), *line.split()[1:]] for line in job.old]
    json_argvs = [[*ours_argv, "--json"]] if job.has_json else []
    ours, old, as_json = in_turn(place, settings, [[ours_argv], old_argvs, json_argvs], job.metered)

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
        f"{median(old, lambda run: run.cpu_seconds) / median(ours, lambda run: run.cpu_seconds):.1f}x"
        if job.old
        else "-",
        str(old[0].mads or "-"),
        str(ours[0].mads or "-"),
        f"{max(map(place.peak_megabytes, old_argvs)):.0f}" if job.old else "-",
        f"{place.peak_megabytes(ours_argv):.0f}",
        verdict,
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def measure_all(place: Place, settings: Settings, title: str, all_jobs: Sequence[jobs.Job]) -> None:
    chosen = [job for job in all_jobs if re.search(settings.only, job.ours)]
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
        if re.search(settings.only, "serve"):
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


def bench_growth(folder: Path, settings: Settings) -> None:
    places = []
    for scenario in GROWTH_SCENARIOS:
        (folder / scenario).mkdir()
        places.append(image(folder / scenario, scenario))
        (folder / scenario / "dump").write_text(places[-1].run([str(PROGRAM), "ibnetdiscover"]).stdout)
        places[-1].run([str(PROGRAM), "snapshot", "now"])
    heading("Ten times the size", "Job | 4,096 adapters | 40,960 adapters | Time a port | MB | MB | Memory a port")
    for command in filter(lambda command: re.search(settings.only, command), jobs.GROWTH):
        argv = [str(PROGRAM), *command.split()]
        sizes = (
            places if "--from" not in command and "diff" not in command else [Place(p.folder, p.env) for p in places]
        )
        runs = [in_turn(place, settings, [[argv]], True)[0] for place in sizes]
        small, large = map(median, runs)
        least, most = (place.peak_megabytes(argv) for place in sizes)
        failed = any(side[0].status for side in runs)
        settings.disagreements += failed
        times = f"{duration(small)} | {duration(large)} | {'FAILED' if failed else f'{large / small / 10:.2f}x'}"
        print(f"| `{command}` | {times} | {least:.0f} | {most:.0f} | {most / least / 10:.2f}x |", flush=True)


def bench_hosts(folder: Path, settings: Settings) -> None:
    hosts.prepare(folder)
    place = Place(folder, dict(os.environ))
    heading(f"One host, and {hosts.FLEET_SIZE:,} saved ones", "Job | Time | MB")
    for command in filter(lambda command: re.search(settings.only, command), hosts.JOBS):
        argv = [str(PROGRAM), *command.split()]
        runs = in_turn(place, settings, [[argv]], False)[0]
        failed = runs[0].status != command.startswith("compare")
        settings.disagreements += failed
        print(f"| `{command}` | {'FAILED' if failed else duration(median(runs))} | {place.peak_megabytes(argv):.0f} |")


def bench_history(folder: Path, settings: Settings, topology: str) -> None:
    path = Path(topology).resolve() if topology else folder / "topology"
    if not topology:
        path.write_text(fat_tree(*SHAPES["three-level"]))
    heading(f"Ninety days of {path.name if topology else 'a fat tree'}", "Job | Result")
    for job, result in measure_history(folder, path, settings.runs):
        settings.disagreements += result == "FAILED"
        print(f"| {job} | {result} |", flush=True)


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
