"""The settings of a run, and its Markdown."""

import re
import statistics
from dataclasses import dataclass
from typing import Callable, Sequence

from .rig import Run

VERDICTS = (0, 1, 2)  # any other exit status is a failure


@dataclass
class Settings:
    old_folder: str
    only: str
    runs: int
    disagreements: int = 0

    def wants(self, job: str) -> bool:
        return bool(re.search(self.only, job))


def heading(title: str, columns: str) -> None:
    print(f"\n### {title}\n\n| {columns} |\n|{'---|' * len(columns.split('|'))}", flush=True)


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.1f} ms"


def median(runs: Sequence[Run], of: Callable[[Run], float] = lambda run: run.seconds) -> float:
    return statistics.median(map(of, runs))
