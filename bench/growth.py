"""Each job at one size and at ten times that. What grows no faster than its input shows 1.0x, or less."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from . import hosts, jobs
from .exporter import ENDPOINTS, measure_endpoints
from .report import VERDICTS, Settings, duration, heading, median, row
from .rig import PROGRAM, Place, image

ADAPTERS = (4096, 40960)
ENOUGH_SECONDS = 0.5


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    failed: bool


def cost_of(place: Place, settings: Settings, command: str) -> Cost:
    argv = [str(PROGRAM), *command.split()]
    first, megabytes = place.run_for_peak(argv)
    runs = [] if first.seconds < ENOUGH_SECONDS else [first]  # time(1) would count in a short one
    while len(runs) < settings.runs or sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        runs.append(place.run(argv))
    return Cost(median(runs), median(runs, lambda run: run.cpu_seconds), megabytes, first.status not in VERDICTS)


def begin_table(title: str, sizes: Sequence[int], things: str, unit: str) -> None:
    times = " | ".join(f"{size:,} {things}" for size in sizes)
    heading(title, f"Job | {times} | With --json | Time a {unit} | CPU a {unit} | MB | MB | Memory a {unit}")


def measure(places: Sequence[Place], settings: Settings, job: jobs.Job) -> None:
    small, large = (cost_of(place, settings, job.ours) for place in places)
    as_json = cost_of(places[1], settings, f"{job.ours} --json") if job.has_json else None
    failed = any(cost and cost.failed for cost in (small, large, as_json))
    settings.disagreements += failed
    row(
        f"`{job.ours}`",
        duration(small.seconds),
        duration(large.seconds),
        duration(as_json.seconds) if as_json else "-",
        "FAILED" if failed else f"{large.seconds / small.seconds / 10:.2f}x",
        f"{large.cpu_seconds / small.cpu_seconds / 10:.2f}x",
        f"{small.megabytes:.0f}",
        f"{large.megabytes:.0f}",
        f"{large.megabytes / small.megabytes / 10:.2f}x",
    )


def subfolder(folder: Path, size: int) -> Path:
    (folder / str(size)).mkdir()
    return folder / str(size)


def bench_growth(folder: Path, settings: Settings) -> None:
    images = [image(subfolder(folder, size), f"adapters_{size}") for size in ADAPTERS]
    begin_table("Ten times the size", ADAPTERS, "adapters", "port")
    for job in filter(lambda job: settings.wants(job.ours), jobs.ON_IMAGES):
        for place in images:
            jobs.save_inputs(place, job)
        measure(images, settings, job)
    for job in filter(lambda job: settings.wants(job.ours), jobs.ON_FILES + jobs.FOR_HOSTS):
        for place in images:
            jobs.save_inputs(place, job)
        measure([Place(place.folder, place.env) for place in images], settings, job)
    if settings.wants("serve"):
        for address, small, large in zip(ENDPOINTS, *map(measure_endpoints, images)):
            row(f"`{address}`", duration(small), duration(large), "-", f"{large / small / 10:.2f}x", *"----")


def bench_hosts(folder: Path, settings: Settings) -> None:
    places = [Place(subfolder(folder, size), dict(os.environ)) for size in hosts.FLEET_SIZES]
    for place, size in zip(places, hosts.FLEET_SIZES):
        hosts.prepare(place.folder, size)
    heading("One host", "Job | Time | MB")
    for command in filter(settings.wants, hosts.OF_ONE):
        cost = cost_of(places[0], settings, command)
        settings.disagreements += cost.failed
        row(f"`{command}`", "FAILED" if cost.failed else duration(cost.seconds), f"{cost.megabytes:.0f}")
    begin_table("Saved hosts", hosts.FLEET_SIZES, "hosts", "host")
    for command in filter(settings.wants, hosts.OF_FLEETS):
        measure(places, settings, jobs.Job(command))
