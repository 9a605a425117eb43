"""The base of the end-to-end tests."""

import os
import tempfile
import unittest
from pathlib import Path


class TestCase(unittest.TestCase):
    maxDiff = 8000

    @classmethod
    def keep(cls, rig):
        """Keeps a Fabric or an ImageHost until the class's last test is done."""
        cls.addClassCleanup(rig.close)
        return rig

    def use(self, rig):
        """Keeps one until this test is done."""
        self.addCleanup(rig.close)
        return rig

    def folder(self):
        """A new folder that lasts as long as this test."""
        folder = tempfile.TemporaryDirectory(prefix="rdmascope-")
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def file(self, content, name="file"):
        """The path of a new file with this text or these bytes."""
        path = self.folder() / name
        path.write_bytes(os.fsencode(content))
        return path

    def assert_same(self, place, tool, *arguments, normalize=str):
        """The old tool and ours both succeed and print the same, which is not nothing. The tool may be a Path."""
        old = place.old(tool, *arguments).ok()
        ours = place.ours(Path(tool).name, *arguments).ok()
        self.assertTrue(old.stdout, old)
        self.assertEqual(normalize(old.stdout), normalize(ours.stdout), f"{ours.argv[1:]}: - old, + ours")
        return ours

    def assert_fails(self, result, *parts, status=None):
        """It did not exit 0, and its stderr holds each part."""
        if status is not None:
            result.ok(status)
        self.assertNotEqual(result.status, 0, result)
        for part in parts:
            self.assertIn(part, result.stderr)
