"""A host whose fabric is one of our images, for what ibsim lacks. Old tools run on it too."""

import tempfile
from collections import namedtuple
from pathlib import Path

from .paths import built_rig
from .place import Place, take_lines

Sent = namedtuple("Sent", "device port lid qp sl pkey_index gid timeout_ms retries mad")


def parse_sent(line):
    device, *numbers, gid, timeout_ms, retries, mad = line.split()
    return Sent(device, *map(int, numbers), gid.strip("-"), int(timeout_ms), int(retries), bytes.fromhex(mad))


class ImageHost(Place):
    """Serves a scenario of tests/support/scenarios through the ports given (tests/rigs/image-umad/rig.h).

    Counters stand still. What one program sets, the next one sees. Each result has `requests` and `sent`.
    """

    def __init__(self, scenario="demo", ports="mlx5_0:active"):
        self._folder = tempfile.TemporaryDirectory(prefix="rdmascope-")
        settings = {"IMAGE_DIR": self._folder.name, "IMAGE_SCENARIO": scenario, "IMAGE_PORTS": ports}
        super().__init__({**settings, "LD_PRELOAD": str(built_rig("image-umad.so"))}, Path(self._folder.name))

    def run(self, *argv, **options):
        result = super().run(*argv, **options)
        result.sent = [parse_sent(line) for line in take_lines(self.cwd / "log")]
        result.requests = [sent.mad for sent in result.sent]
        return result

    def close(self):
        self._folder.cleanup()
