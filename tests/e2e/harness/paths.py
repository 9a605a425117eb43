"""Where the sources and the built programs are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
RIGS = ROOT / "tests" / "rigs"
BUILD = Path(os.environ.get("RDMASCOPE_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "rdmascope"

# For what sanitizers would distort or slow too much: memory use, the largest fabrics, emulated machines.
OPTIMISED_BUILD = Path(os.environ.get("RDMASCOPE_OPTIMISED_BUILD", BUILD)).resolve()
OPTIMISED_PROGRAM = OPTIMISED_BUILD / "rdmascope"


def built_rig(name):
    """A file that tests/rigs/CMakeLists.txt builds."""
    path = BUILD / "tests" / "rigs" / name
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing: configure with -DRDMASCOPE_TESTS=ON and build the target 'rigs'")
    return path
