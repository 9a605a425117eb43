"""The node check on a made-up host, and `compare` on a fleet of its copies."""

import json
import subprocess
import sys
from pathlib import Path

from .rig import PROGRAM, ROOT

FLEET_SIZES = (500, 5000)
OF_ONE = [
    "--sysroot node host --check",
    "--sysroot node host --check --json",
    "--sysroot node host --brief --expect-like saved/gpu0001.json --state state.json",
]
OF_FLEETS = ["compare saved", "compare pdsh.txt", "compare clush-b.txt"]

MAKE_NODE = """
from pathlib import Path
from sysfs import Sysroot
node = Sysroot(Path("node").resolve())
for card in range(8):
    node.add(f"mlx5_{card}", at=f"{card:04}:00:01.0/{card:04}:01:00.0/{card:04}:02:00.0/{card:04}:03:00.0")
node.add("mlx5_bond_0", "Ethernet")
for number in range(300):
    node.add_function(f"0100:{number // 32:02x}:{number % 32:02x}.0", **{"class": "0x088000"})
"""


def prepare(folder: Path, fleet_size: int) -> None:
    """Eight cards behind PCIe switches and a RoCE bond, among 300 other functions. Every 500th copy is odd."""
    harness = ROOT / "tests/e2e/harness"
    subprocess.run([sys.executable, "-B", "-c", MAKE_NODE], cwd=folder, env={"PYTHONPATH": str(harness)}, check=True)
    host = json.loads(subprocess.check_output([PROGRAM, "--sysroot", folder / "node", "host", "--json"]))
    (folder / "saved").mkdir()
    with open(folder / "pdsh.txt", "w") as pdsh, open(folder / "clush-b.txt", "w") as clush:
        for number in range(1, fleet_size + 1):
            name = host["hostname"] = f"gpu{number:04}"
            host["devices"][3]["firmware"] = "28.39.1002" if number % 500 else "28.37.1014"
            text = json.dumps(host, separators=(",", ":"))
            (folder / "saved" / f"{name}.json").write_text(text + "\n")
            print(f"{name}: {text}", file=pdsh)
            print("-" * 15, name, "-" * 15, text, sep="\n", file=clush)
