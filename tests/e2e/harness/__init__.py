"""What the end-to-end tests share. A test file looks like this:

    import harness

    class Queries(harness.TestCase):
        @classmethod
        def setUpClass(cls):
            cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4)))

        def test_node_info(self):
            self.assert_same(self.fabric, "smpquery", "NI", self.fabric.lid("pod1-leaf01"))

        def test_demo(self):
            self.assertTrue(harness.ours("--demo", "nodes", "--json").ok().json()["nodes"])

Run one with `ninja -C build rdmascope rigs && cd tests/e2e && python3 -m unittest test_NAME`.

    RDMASCOPE_BUILD             the build folder, if not build/
    RDMASCOPE_OPTIMISED_BUILD   one without sanitizers, if that one has them
    RDMASCOPE_REFERENCES        the folder that tests/rigs/references prints: the old tools are taken from there
    CI=true                     a test that would be skipped fails
"""

from .case import TestCase
from .guest import Guest
from .ibsim import Fabric, fat_tree
from .image import ImageHost
from .kernel import KernelFabric
from .needs import need, old_tool, old_version, reference_tool, skip
from .paths import BUILD, OPTIMISED_BUILD, OPTIMISED_PROGRAM, PROGRAM, RIGS, ROOT, built_rig
from .place import Place, Result
from .slurm import Slurm

HERE = Place()
run, ours, old = HERE.run, HERE.ours, HERE.old

__all__ = [
    "BUILD",
    "Fabric",
    "Guest",
    "HERE",
    "ImageHost",
    "KernelFabric",
    "OPTIMISED_BUILD",
    "OPTIMISED_PROGRAM",
    "PROGRAM",
    "Place",
    "RIGS",
    "ROOT",
    "Result",
    "Slurm",
    "TestCase",
    "built_rig",
    "fat_tree",
    "need",
    "old",
    "old_tool",
    "old_version",
    "ours",
    "reference_tool",
    "run",
    "skip",
]
