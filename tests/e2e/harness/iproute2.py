"""The reference for `rdmascope rdma`. Debian 12's own is too old to be one."""

import functools
import subprocess
from pathlib import Path

from .needs import skip
from .paths import RIGS


@functools.lru_cache(maxsize=None)
def old_rdma():
    """The path of iproute2 6.15's rdma, which is fetched at first use."""
    done = subprocess.run([RIGS / "references", "rdma"], capture_output=True, text=True, check=False)
    if done.returncode:
        skip(f"rdma 6.15 cannot be had: {done.stderr.strip()[-300:]}")
    return Path(done.stdout.strip(), "rdma")
