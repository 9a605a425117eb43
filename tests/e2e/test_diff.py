"""diff."""

import harness
from dumps import ends, two_leaves


def summary(result):
    changes = result.json()["changes"]
    result.ok(1 if changes else 0)
    return [(change["change"], *ends(change["ports"])) for change in changes]


class Dumps(harness.TestCase):
    def diff(self, new, *options):
        return harness.ours("diff", self.file(two_leaves().text()), self.file(new.text()), *options)

    def assert_changes(self, new, *expected):
        self.assertEqual(summary(self.diff(new, "--json")), list(expected))

    def test_same(self):
        self.assert_changes(two_leaves())
        self.assertEqual(self.diff(two_leaves()).ok().stdout, "No changes.\n")

    def test_nodes_and_links(self):
        self.assert_changes(
            two_leaves().remove("gpu04").add("new").cable("leaf1", 3, "new").cable("leaf1", 7, "spine", 3),
            ("node-removed", "gpu04 mlx5_0/0"),
            ("node-added", "new/0"),
            ("link-removed", "leaf2/2", "gpu04 mlx5_0/1"),
            ("link-added", "leaf1/3", "new/1"),
            ("link-added", "leaf1/7", "spine/3"),
        )

    def test_moves(self):
        self.assert_changes(
            two_leaves().cable("leaf2", 1, "gpu02").cable("leaf1", 2, "gpu03").cable("leaf2", 8, "spine", 5),
            ("link-moved", "gpu02 mlx5_0/1", "leaf2/1"),
            ("link-moved", "gpu03 mlx5_0/1", "leaf1/2"),
            ("link-moved", "leaf2/8", "spine/5"),
        )

    def test_a_replacement_is_one_change(self):
        for key, name in ("gpu02", "MT4123 ConnectX6 Mellanox Technologies"), ("leaf2", "leaf2"):
            new = two_leaves()
            new.nodes[key].guid, new.nodes[key].lid, new.nodes[key].name = 0xABC0, 99, name
            self.assert_changes(new, ("node-replaced", f"{name}/0"))

    def test_values(self):
        new = two_leaves().cable("leaf1", 2, "gpu02", rate="2xEDR")
        new.nodes["gpu03"].lid, new.nodes["spine"].name = 77, "top\x1b"
        changes = self.diff(new, "--json").json()["changes"]
        self.assertEqual(
            [(change["change"], change["old"], change["new"]) for change in changes],
            [
                ("width-changed", 4, 2),
                ("speed-changed", "HDR", "EDR"),
                ("lid-changed", 6, 77),
                ("name-changed", "spine", "top\x1b"),
            ],
        )
        self.assertIn("leaf1 port 2 <-> gpu02 mlx5_0 port 1: 4x -> 2x", self.diff(new).stdout)
        self.assertNotIn("\x1b", self.diff(new).stdout)

    def test_a_cut_file_removes_nothing(self):
        whole = two_leaves().text()
        for cut, status in (whole[: whole.index('Switch\t8 "S-0002c90300000050"')], 1), (whole[:-40], 3):
            result = harness.ours("diff", self.file(whole), self.file(cut), "--json").ok(status)
            self.assertNotIn("removed", result.stdout)
            self.assertFalse(result.json()["complete"])


class Live(harness.TestCase):
    def test_counters_states_managers_and_silence(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        old, leaf, host = self.folder() / "old", "pod1-leaf02", "gpu0001 mlx5_3"
        fabric.set_counter(leaf, 1, "PortCounters.PortRcvErrors", 100)
        fabric.ours("snapshot", old).ok()
        fabric.ours("diff", old).ok()

        fabric.set_counter(leaf, 1, "PortCounters.PortRcvErrors", 0)
        fabric.ours("diff", old).ok()
        for count, gain, cleared in (130, 30, False), (5, 5, True):
            fabric.set_counter(leaf, 1, "PortCounters.PortRcvErrors", count)
            (change,) = fabric.ours("diff", old, "--json").ok(1).json()["changes"]
            (counter,) = change["counters"]
            self.assertEqual((counter["counter"], counter["gain"], counter["cleared"]), ("rcv_errors", gain, cleared))

        fabric.ours("snapshot", old).ok()
        fabric.drop(host, 1)
        self.assertEqual(summary(fabric.ours("diff", old, "--json")), [("node-unseen", f"{host}/0")])

        unmanaged = self.use(harness.Fabric(fabric.topology, sm=False))
        kinds = {change[0] for change in summary(unmanaged.ours("diff", old, "--json"))}
        self.assertEqual(kinds, {"sm-changed", "state-changed", "lid-changed"})
