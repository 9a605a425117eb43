"""Slurm's topology and hostlists, against Slurm itself."""

import random
import re

import harness
from dumps import Dump, railed, two_leaves, xdr


def with_service_hosts():
    """A manager on two units, and storage on two of the spines."""
    dump = railed().add("ufm mlx5_0").add("ufm mlx5_1")
    dump.cable("leaf1-0", 5, "ufm mlx5_0").cable("leaf1-1", 6, "ufm mlx5_1").add("ufm mlx5_2")
    dump.cable("leaf2-0", 5, "ufm mlx5_2")
    return dump.add("nas1").cable("spine1", 20, "nas1").add("nas2").cable("spine2", 20, "nas2")


class Exports(harness.TestCase):
    def export(self, dump, *options, form="slurm"):
        return harness.ours("--from", self.file(dump.text()), "topology", "--format", form, *options)

    def lines(self, *arguments, **options):
        return [line for line in self.export(*arguments, **options).ok().stdout.splitlines() if line[0] != "#"]


class Topology(Exports):
    def test_rails_are_merged_and_a_spine_with_hosts_is_no_leaf(self):
        expected = [
            "leaf1-0 Nodes=gpu[11-14],ufm",
            "leaf2-0 Nodes=gpu[21-24]",
            "spine1-hosts Nodes=nas1",
            "spine2-hosts Nodes=nas2",
            "spine1 Switches=leaf1-0,leaf2-0,spine1-hosts",
            "spine2 Switches=leaf1-0,leaf2-0,spine2-hosts",
            "spine3 Switches=leaf1-0,leaf2-0",
            "fabric-root-1 Switches=spine[1-3]",
        ]
        self.assertEqual(self.lines(with_service_hosts()), [f"SwitchName={line}" for line in expected])

    def test_hosts_are_spelt_as_slurm_has_them(self):
        dump = two_leaves()
        dump.nodes["gpu01"].name = "GPU01.example.org mlx5_0"
        result = self.export(dump, "--hosts", "gpu[01,07-08]", "--hosts", "gpu02.example.org").ok()
        self.assertEqual(result.stdout.splitlines()[1:], ["SwitchName=leaf1 Nodes=gpu01,gpu02.example.org"])
        self.assertIn("not on the fabric: gpu[07-08]", result.stderr)
        self.assert_fails(self.export(dump, "--hosts", "ghost"), "no host of --hosts", status=3)
        self.assert_fails(self.export(dump, "--hosts", "n[1-9999][1-9999]"), "--hosts", "limit", status=3)

    def test_a_domain_stays_only_where_it_tells_hosts_apart(self):
        dump = two_leaves()
        for key, name in zip(
            ("gpu01", "gpu02", "gpu03", "gpu04"), ("gpu01.example.org", "10.0.0.2", "n.east", "n.west")
        ):
            dump.nodes[key].name = f"{name} mlx5_0"
        hosts = [set(line.split("Nodes=")[1].split(",")) for line in self.lines(dump)[:2]]
        self.assertEqual(hosts, [{"gpu01", "10.0.0.2"}, {"n.east", "n.west"}])

    def test_only_the_hosts_of_spines(self):
        self.assertEqual(len(self.lines(with_service_hosts(), "--hosts", "nas[1-2]")), 3)

    def test_no_host_is_dropped_without_a_word(self):
        dump = two_leaves().add("left").add("right").cable("left", 1, "right")
        dump.nodes["gpu03"].name = "gpu03 HCA-1"
        for form in "slurm", "slurm-block", "dot", "plan":
            result = self.export(dump, "--adapters", "mlx5|left|right", form=form).ok()
            self.assertIn("matches --adapters: gpu03\n", result.stderr)
        self.assertIn("no such names: left,right\n", self.export(dump).ok().stderr)

    def test_blocks(self):
        expected = ["BlockName=leaf1-0 Nodes=gpu[11-14]", "BlockName=leaf2-0 Nodes=gpu[21-24]", "BlockSizes=4,8"]
        self.assertEqual(self.lines(with_service_hosts(), "--hosts", "gpu[11-14,21-24]", form="slurm-block"), expected)
        self.assertIn("BlockSizes starts at 1", self.export(with_service_hosts(), form="slurm-block").stderr)


class RealSlurm(Exports):
    def test_slurmctld_loads_each_tree_without_a_warning(self):
        ring = two_leaves().remove("spine").cable("leaf1", 8, "leaf2", 8)
        ring.nodes["leaf1"].name = "a long name, " * 6
        for dump, nodes in (
            (with_service_hosts(), "gpu[11-14,21-24],ufm,nas[1-2]"),
            (xdr(), "gpu[11-12,21-22,31-32]"),
            (ring, "gpu[01-04]"),
        ):
            with self.subTest(nodes):
                text = self.export(dump).ok().stdout
                slurm = self.use(harness.Slurm(nodes, text))
                shown = slurm.run("scontrol", "show", "topology").ok().stdout
                self.assertEqual(re.findall(r"SwitchName=\S+", shown), re.findall(r"SwitchName=\S+", text))
                self.assertEqual(slurm.complaints(), [])

    def test_slurmctld_would_have_warned(self):
        text = "SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n2\n"
        self.assertNotEqual(self.use(harness.Slurm("n[1-3]", text)).complaints(), [])

    def test_hostlists_agree_with_scontrol(self):
        slurm, dice = self.use(harness.Slurm("n1")), random.Random(1)

        def numbers():
            first = dice.choice([0, 1, 8, 9, 98, 999])
            text = f"{first:0{dice.randint(1, 4)}}"
            return text + dice.choice(["", f"-{first + dice.randint(0, 3):0{dice.randint(1, 4)}}"])

        def word():
            groups = [
                dice.choice(["n", "gpu-", "r1c"]) + f"[{','.join(numbers() for _ in range(dice.randint(1, 3)))}]"
                for _ in range(dice.randint(0, 3))
            ]
            return "".join(groups) or dice.choice(["login", "n007", "a.b"])

        def expand(text):
            return set(slurm.run("scontrol", "show", "hostnames", text).ok().stdout.split())

        dump = Dump().switch("leaf").add("here").cable("leaf", 1, "here")
        for _ in range(60):
            text = "".join(word() + dice.choice([",", " ", ",,"]) for _ in range(dice.randint(1, 4)))
            with self.subTest(text):
                said = self.export(dump, "--hosts", text + "here").ok().stderr
                self.assertEqual(expand(said.split("not on the fabric: ")[1].strip()), expand(text))
