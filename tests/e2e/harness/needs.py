"""Programs from outside, and what happens when one is missing."""

import functools
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from .paths import RIGS

SEARCH_PATH = os.environ.get("PATH", "") + ":/usr/sbin:/sbin"


def skip(reason):
    """Skips the test aloud. CI installs everything, so there it fails."""
    if os.environ.get("CI") == "true":
        raise AssertionError(f"nothing may be skipped in CI: {reason}")
    print(f"SKIPPED: {reason}", file=sys.stderr)
    with open(os.environ.get("RDMASCOPE_SKIP_LOG", os.devnull), "a") as log:
        print(f"SKIPPED in {sys.argv[-1]}: {reason}", file=log)
    raise unittest.SkipTest(reason)


def need(program):
    """The path of a program."""
    return shutil.which(program, path=SEARCH_PATH) or skip(f"{program} is not installed")


@functools.lru_cache(maxsize=None)
def reference_tool(name):
    """The path of the version whose output we follow, for where the distribution's is too old. It is fetched once."""
    done = subprocess.run([RIGS / "references", name], capture_output=True, text=True, check=False)
    if done.returncode:
        skip(f"the reference {name} cannot be had: {done.stderr.strip()[-300:]}")
    return Path(done.stdout.strip(), name)


def old_tool(name):
    """The path of a replaced tool: the reference version if one was named, else the distribution's."""
    if isinstance(name, Path):
        return str(name)
    references = os.environ.get("RDMASCOPE_REFERENCES")
    return str(Path(references, name)) if references else need(name)


@functools.lru_cache(maxsize=None)
def old_version():
    """The rdma-core release that old_tool() gives, such as 44."""
    said = subprocess.run([old_tool("smpquery"), "-V"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    return int(re.search(rb"VERSION: *(\d+)", said.stdout).group(1))
