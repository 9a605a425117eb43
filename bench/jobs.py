"""What is timed, and how two answers are compared."""

import json
import re
import statistics
import string
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import Callable

from .rig import FRESH_HISTORY, PROGRAM, Place

Answer = Callable[[str], object]


def lines_in_any_order(text: str) -> object:
    """The old tools list nodes in the order of their replies, and their advice on widths is wrong."""
    text = re.sub(r"\s*\( ?Could be[^)]*\)|\s*\(\s*\)", "", text)
    return sorted(" ".join(line.split()) for line in text.splitlines() if line and not line.startswith("#"))


def routes(text: str) -> object:
    """Without the top LID where it is a multiple of 64, which the old tools lose."""
    rows = re.findall(r"^0x([0-9a-f]{4}) (\d{3})(.*)", text, re.M)
    top = max((lid for lid, _, _ in rows), default="1")
    return sorted(row for row in rows if row[0] != top or int(top, 16) % 64)


def ports_with_errors(text: str) -> object:
    """The old tool's own requests move its traffic counters, so only errors are compared."""
    return sorted(re.findall(r"GUID (\S+) port (\d+):.*?(\[SymbolErrorCounter == \d+\])", text))


def symbol_errors(text: str) -> object:
    """From the old ibqueryerrors or from our check."""
    pattern = r"port \d+:.*?SymbolErrorCounter == (\d+)|(\d+)\s+symbol\s+errors"
    return sorted(old or ours for old, ours in re.findall(pattern, text))


def first_words(text: str) -> object:
    """For counters that move."""
    return [re.split(r"[:\s]", line)[0] for line in text.splitlines()]


def nothing(_: str) -> object:
    """For jobs whose outputs have nothing in common."""
    return None


@dataclass
class Job:
    ours: str
    old: list[str] = field(default_factory=list)  # run one after the other
    answer: Answer = str
    metered: bool = True
    has_json: bool = True
    start: str = ""  # a command that does next to nothing: CPU time is counted beyond it


def replaced(command: str, old_options: str = "", answer: Answer = str, metered: bool = True) -> Job:
    return Job(command, [f"{command} {old_options}".strip()], answer, metered)


# The old tools need two runs for the errors and the traffic of every port.
ALL_COUNTERS = ["ibqueryerrors -o 8", "ibqueryerrors -o 8 --counters"]


@dataclass
class Landmarks:
    switch_lid: int
    first_host_lid: int
    last_host_lid: int
    hosts: list[str]  # those with the most usual number of adapters, by name


def landmarks(place: Place) -> Landmarks:
    nodes = json.loads(place.run([str(PROGRAM), "nodes", "--json"], timed=False).stdout)["nodes"]
    hosts = [node["lid"] for node in nodes if node["kind"] == "adapter"]
    adapters = Counter(node["name"].split()[0] for node in nodes if node["kind"] == "adapter")
    usual = statistics.mode(adapters.values())
    names = sorted(name for name, count in adapters.items() if count == usual)
    return Landmarks(next(node["lid"] for node in nodes if node["kind"] == "switch"), hosts[0], hosts[-1], names)


def hostlist(names: list[str]) -> str:
    """Of names that differ only in a last number, of one width. Others are listed one by one."""
    stem = names[0].rstrip(string.digits)
    if any(name.rstrip(string.digits) != stem or len(name) != len(names[0]) or name == stem for name in names):
        return ",".join(names)
    numbered = enumerate(name.removeprefix(stem) for name in names)
    runs = [[number for _, number in run] for _, run in groupby(numbered, lambda item: int(item[1]) - item[0])]
    return f"{stem}[{','.join(f'{run[0]}-{run[-1]}' for run in runs)}]"


def of_hosts(at: Landmarks) -> list[Job]:
    few, many = hostlist(at.hosts[:8]), hostlist(at.hosts[:64])
    return [
        Job(f"check --window 0 --hosts {few}", ALL_COUNTERS, nothing),
        Job(f"check --window 0 --hosts {many}"),
        Job(f"links --hosts {few}"),
        Job(f"path --window 0 {at.first_host_lid} {at.last_host_lid}"),
        Job(f"path --window 0 {at.hosts[0]} {at.hosts[-1]}"),
    ]


def sweeps(at: Landmarks) -> list[Job]:
    """The old tools get the same window of SMPs as ours, where they have an option for it."""
    return [
        Job("check --window 0", ALL_COUNTERS, symbol_errors),
        Job("ports -o +symbol_errors,xmit_data", ALL_COUNTERS, nothing),  # a check that reads once needs no traffic
        Job("check --window 0 --routes", ["dump_fts"], nothing),
        replaced("ibnetdiscover", "-o 8", lines_in_any_order),
        replaced("iblinkinfo", "-o 8", lines_in_any_order),
        replaced("ibqueryerrors", "-o 8", ports_with_errors),
        replaced("dump_fts", answer=routes),
        replaced(f"ibroute {at.switch_lid}", answer=routes),
        replaced("ibswitches", "", lines_in_any_order),
        replaced("ibhosts", "", lines_in_any_order),
        replaced("ibnodes", "", lines_in_any_order),
        replaced("ibrouters", "", lines_in_any_order),
        Job("dump_lfts.sh", ["dump_fts"], routes),
        Job("dump_mfts.sh -n", ["dump_fts -M -n"], nothing),
    ]


def queries(at: Landmarks) -> list[Job]:
    return [
        replaced(f"smpquery PI {at.switch_lid} 1"),
        replaced(f"perfquery {at.switch_lid} 1", answer=first_words),
        replaced(f"perfquery -l {at.switch_lid} 255", answer=first_words),
        replaced(f"saquery NR {at.switch_lid}"),
        replaced(f"ibtracert {at.first_host_lid} {at.last_host_lid}"),
        replaced(f"ibportstate {at.last_host_lid} 1 query"),
        replaced(f"ibaddr {at.last_host_lid}"),
        replaced(f"smpdump {at.switch_lid} 0x11"),
        replaced("sminfo", answer=first_words),
        replaced("ibstat"),
        *(
            Job(f"saquery {table}", [f"saquery {table}"], metered=False, start=f"saquery NR {at.switch_lid}")
            for table in ("NR", "PIR", "LR", f"PR --slid {at.first_host_lid}")
        ),
    ]


# A discovery and a second sweep, which together give the first rates.
TOP = "top --fabric --count 1 --interval 0"


def natives(at: Landmarks) -> list[Job]:
    """These have no old tool of their own."""
    return [
        *(
            Job(command)
            for command in ("check", "nodes", "links", "ports", f"path {at.first_host_lid} {at.last_host_lid}")
        ),
        *(Job(command, has_json=False) for command in ("snapshot now", "metrics", "report now.html")),
        Job("diff now"),
        Job("check --window 0 --csv", has_json=False),
        Job(f"record --window 0 --history {FRESH_HISTORY}"),
        Job("record --window 0 --history history.db"),
        Job("check --window 0 --history history.db"),
        Job(TOP),
        Job("--demo ibping -f -c 100000 20"),  # ibsim has no server
        Job("topology --format dot", has_json=False),
    ]


def physical(at: Landmarks) -> list[Job]:
    """Where every node answers vendor MADs. The old vendstat misreads this switch's version."""
    return [
        Job("check --window 0", ALL_COUNTERS, symbol_errors),
        Job("check --window 0 --routes", ["dump_fts"], nothing),
        Job("check --physical --window 0"),
        Job(f"inspect {at.switch_lid} 1"),
        Job("links -o +module_serial,rx_power_dbm,raw_ber"),
        Job("snapshot --physical physical", has_json=False),
        Job("diff physical"),
        Job("metrics --fabric --physical"),
        replaced(f"vendstat -N {at.switch_lid}", answer=first_words),
    ]


DEAD_SWITCH = [replaced("ibnetdiscover", "-o 8", lines_in_any_order)]

# On an image through libibumad.
ON_IMAGES = [
    *map(Job, ("ibnetdiscover", "iblinkinfo", "ibnodes", "saquery NR", "check --window 0", "metrics", TOP)),
    Job("metrics /dev/null"),  # without the kernel's time to keep the text, 750 MB at the larger size
    Job("ibqueryerrors --skip-sl"),  # to give paths, the image would first have to route itself, as a manager does
    Job("snapshot now", has_json=False),
    Job("check --window 0 --physical"),
    Job("inspect leaf01 1"),
    Job(f"record --window 0 --history {FRESH_HISTORY}", has_json=False),
    Job("record --window 0 --history history.db", has_json=False),
]

ON_FILES = [
    *(Job(f"--from now {command}") for command in ("check", "check --since now", "ports")),
    *(Job(f"--from now {command}", has_json=False) for command in ("check --csv", "report now.html")),
    *(
        Job(f"--from dump topology --format {form}", has_json=False)
        for form in ("slurm", "slurm-block", "dot", "plan", "name-map --plan plan.csv")
    ),
    *(Job(f"--from dump {command}") for command in ("links", "check --routes", "check --plan dump")),
    Job("--from dump check --plan plan.csv"),
    Job("--from dump check --plan plan.csv --csv", has_json=False),
    Job("--from dump snapshot /dev/null", has_json=False),
    Job("--from linkinfo.txt links"),
    Job("diff now now"),
    Job("diff now later"),
    *(Job(f"--history history.db {command}") for command in ("events", "--at 0s nodes", "--at 0s check")),
]

# From a file, as an image would first have to route itself. These names are the image's.
FOR_HOSTS = [Job(f"--from now {command} --hosts gpu[0001-1024]") for command in ("check", "links")]

# The files that jobs name, each with the command that writes it or prints it.
INPUTS = {
    "now": "snapshot now",
    "later": "snapshot later",
    "physical": "snapshot --physical physical",
    "history.db": "record --window 0 --history history.db",
    "dump": "ibnetdiscover",
    "linkinfo.txt": "iblinkinfo",
    "plan.csv": "topology --format plan",
}


def save_inputs(place: Place, job: Job) -> None:
    """So that a job also runs alone."""
    for name in filter(lambda word: word in INPUTS and not (place.folder / word).exists(), job.ours.split()):
        then = place.a_day_later() if name == "later" else place
        printed = then.run([str(PROGRAM), *INPUTS[name].split()], timed=False).stdout
        if not (place.folder / name).exists():
            (place.folder / name).write_text(printed)
