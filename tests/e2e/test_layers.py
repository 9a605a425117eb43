"""Includes point down only."""

import re

import harness

LAYERS = (
    "cli libexec > commands compat > monitor > check > access > context > render > history > diagnose snapshot"
    " > routes fleet > fabric host > mad nldev > netlink > source > fields > base"
)
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS.split(">")) for folder in layer.split()}
SOURCES = harness.ROOT / "src"


def includes():
    """Each include of one folder of src/ by another: the two folders, and where it stands."""
    for path in SOURCES.rglob("*"):
        if path.suffix in (".c", ".h", ".def"):
            name = path.relative_to(SOURCES)
            for folder in re.findall(r'^#\s*(?:include|define ROWS) "([^/"]+)/', path.read_text(), re.M):
                if folder != name.parts[0]:
                    yield name.parts[0], folder, str(name)


class Layers(harness.TestCase):
    def test_every_folder_has_a_layer(self):
        self.assertLessEqual({path.name for path in SOURCES.iterdir()}, set(DEPTH))

    def test_no_include_points_up(self):
        found = list(includes())
        self.assertIn(("cli", "access", "cli/dispatch.c"), found)
        upward = [f"{file} includes {to}/" for source, to, file in found if DEPTH.get(to, -1) < DEPTH[source]]
        self.assertEqual(upward, [])

    def test_folders_of_one_layer_do_not_include_each_other(self):
        pairs = {(source, to) for source, to, _ in includes()}
        self.assertEqual([pair for pair in pairs if pair[::-1] in pairs], [])
