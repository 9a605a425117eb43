"""A fabric in ibsim, with OpenSM, behind a real kernel's MAD layer."""

import tempfile
from pathlib import Path

from .guest import Guest
from .needs import need
from .paths import BUILD, RIGS, built_rig


class KernelFabric(Guest):
    """Programs use the adapter ibsim0, the topology's last. shell() has the variables that on-kernel names."""

    def __init__(self, topology):
        need("ibsim")
        need("opensm")
        built_rig("simhca-bridge")
        self._topology = tempfile.NamedTemporaryFile("w", prefix="rdmascope-")
        Path(self._topology.name).write_text(topology)
        super().__init__(rig=["env", f"RDMASCOPE_BUILD={BUILD}", RIGS / "on-kernel", self._topology.name])

    def lose(self, what):
        """What the wire drops from now on, as on-kernel's $LOSS takes it."""
        self.shell(f"echo {what} >$LOSS").ok()

    def close(self):
        super().close()
        self._topology.close()
