"""What is absent: against an earlier file, by the names alone, and among the planes of XDR."""

import copy
import itertools
import re

import harness
from dumps import Dump, ends, railed, two_leaves, xdr

FACTORY = "MT4123 ConnectX6 Mellanox Technologies"


class Absence(harness.TestCase):
    def check(self, dump, *options):
        return harness.ours("--from", self.file(dump.text()), "check", "--json", *options).json()

    def assert_finds(self, dump, expected, *options):
        """Each finding is written as its severity, its rule and its first port. Gives the findings."""
        found = [finding for finding in self.check(dump, *options)["findings"] if finding["rule"] != "default-names"]
        self.assertEqual([f"{f['severity']} {f['rule']} {ends(f['ports'])[0]}" for f in found], expected, found)
        return found


class Losses(Absence):
    def setUp(self):
        self.start(railed())

    def start(self, dump):
        self.dump, self.before = dump, self.file(dump.text())

    def assert_lost(self, *expected, options=()):
        """The plan of the whole fabric must add nothing."""
        return self.assert_finds(self.dump, list(expected), "--since", self.before, "--plan", self.before, *options)

    def remove_leaf(self, key):
        behind = [far for (near, _), (far, _, _) in self.dump.cables.items() if near is self.dump.nodes[key]]
        for adapter in [name for name, node in self.dump.nodes.items() if node in behind and not node.is_switch]:
            self.dump.remove(adapter)
        self.dump.remove(key)

    def test_a_leaf_that_loses_the_adapters_of_running_hosts(self):
        for host in range(1, 5):
            self.dump.remove(f"gpu2{host} mlx5_1")
        (found,) = self.assert_lost("error node-lost leaf2-1/0")
        self.assertIn("Their hosts are up: gpu21, gpu22, gpu23, gpu24.", found["message"])

    def test_nothing(self):
        self.assert_lost()

    def test_a_spine_is_one_error_that_can_be_accepted(self):
        self.dump.remove("spine2")
        (lost,) = self.assert_lost("error node-lost spine2/0")
        self.assertIn("leaf1-0/11", ends(lost["ports"]))
        self.assert_lost(options=["--accept", self.file("ERROR  node-lost  spine2\n")])

    def test_a_namesake_does_not_stand_in_for_a_lost_switch(self):
        self.dump.nodes["spine1"].name = self.dump.nodes["spine2"].name = "spine"
        self.start(self.dump)
        self.dump.remove("spine2")
        self.assert_lost("error node-lost spine/0")

    def test_a_leaf_takes_in_its_adapters(self):
        self.remove_leaf("leaf2-3")
        (lost,) = self.assert_lost("error node-lost leaf2-3/0")
        self.assertIn("Hosts that lost an adapter: gpu21, gpu22, gpu23, gpu24.", lost["message"])

    def test_a_leaf_and_a_spine_are_two_causes(self):
        self.remove_leaf("leaf2-3")
        self.dump.remove("spine3")
        self.assert_lost("error node-lost spine3/0", "error node-lost leaf2-3/0")

    def test_a_switch_takes_in_the_one_behind_it(self):
        self.start(two_leaves().switch("far").cable("leaf2", 7, "far").add("nas").cable("far", 2, "nas"))
        self.remove_leaf("far")
        self.remove_leaf("leaf2")
        (lost,) = self.assert_lost("error node-lost leaf2/0")
        self.assertIn("Out of reach behind: far. Hosts cut off: gpu03, gpu04, nas.", lost["message"])
        self.assertIn("spine port 2", lost["advice"])

    def test_a_host_that_is_off_is_info(self):
        for rail in range(4):
            self.dump.remove(f"gpu23 mlx5_{rail}")
        self.assert_lost("info node-lost gpu23 mlx5_0/0")

    def test_a_host_of_the_job_that_has_gone_is_one_error(self):
        for rail in range(4):
            self.dump.remove(f"gpu23 mlx5_{rail}")
        job = ["--hosts", "gpu[22-23]"]
        (found,) = self.assert_lost("error host-not-found gpu23/0", options=job)
        self.assertIn("An earlier sweep had gpu23.", found["message"])
        self.assert_finds(self.dump, ["error host-not-found gpu23/0"], "--plan", self.before, *job)
        self.assert_lost("error host-not-found gpu23/0", options=[*job, "--accept", self.file("node-lost gpu23")])
        self.assert_lost("info node-lost gpu23 mlx5_0/0", options=[*job, "--skip", "host-not-found"])

    def test_a_slip_in_the_hostlist_is_pointed_out(self):
        for name, advice in ("spine1", "is a switch"), ("GPU011", "There is a gpu11"), ("gpu101", "is off"):
            (found,) = self.assert_lost(f"error host-not-found {name}/0", options=["--hosts", name])
            self.assertIn(advice, found["advice"])

    def test_a_lost_leaf_speaks_for_the_hosts_of_the_job_that_it_cuts_off(self):
        self.start(two_leaves())
        self.remove_leaf("leaf2")
        job = ["--hosts", "gpu[02-04]"]
        (found,) = self.assert_lost("error node-lost leaf2/0", options=job)
        self.assertEqual(found["hosts"], ["gpu03", "gpu04"])
        self.assert_lost("error host-not-found gpu03/0", options=[*job, "--skip", "node-lost"])
        self.assert_lost("error host-not-found gpu09/0", "error node-lost leaf2/0", options=["--hosts", "gpu[04,09]"])

    def test_a_plan_speaks_for_a_cable_that_is_out_of_place(self):
        self.dump.cable("leaf1-0", 6, "gpu12 mlx5_1").cable("leaf2-0", 9, "leaf2-0", 7).cable(
            "leaf2-1", 9, "leaf2-2", 7
        )
        self.assert_lost(*(f"error plan-mismatch {end}" for end in ("spine1/9", "spine1/11", "leaf1-1/2")))
        found = self.check(self.dump, "--plan", self.before, "--skip", "plan-mismatch")["findings"]
        self.assertEqual({each["rule"] for each in found}, {"rail-mismatch", "looped-cable", "link-within-tier"})

    def test_a_plan_speaks_for_one_of_two_cables_to_a_spine(self):
        self.start(railed().cable("leaf1-1", 7, "spine1", 3))
        self.dump.cable("leaf1-1", 7, "leaf1-1", 8)
        self.assert_lost("error plan-mismatch spine1/3")

    def test_a_looped_cable_is_not_also_extra(self):
        self.dump.cable("leaf1-1", 7, "leaf1-1", 8)
        self.assert_lost("info looped-cable leaf1-1/7")

    def test_a_spine_that_only_the_plan_misses_touches_a_job(self):
        self.dump.remove("spine2")
        self.assert_finds(self.dump, ["warning plan-missing spine2/0"], "--plan", self.before, "--hosts", "gpu12")

    def test_a_host_that_only_the_plan_misses_touches_no_other_job(self):
        for rail in range(4):
            self.dump.remove(f"gpu13 mlx5_{rail}")
        self.assert_finds(self.dump, [], "--plan", self.before, "--hosts", "gpu12")

    def test_a_link_that_is_narrow_and_slow_is_one_finding(self):
        self.dump.cable("leaf1-1", 9, "spine1", 3, "1xSDR")
        (found,) = self.assert_lost("warning link-narrow spine1/3")
        self.assertIn("SDR", found["message"])
        self.assert_lost("warning link-slow spine1/3", options=["--skip", "link-narrow"])

    def test_an_adapter_of_a_live_host_is_a_warning(self):
        self.dump.remove("gpu23 mlx5_2")
        self.assert_lost("warning node-lost gpu23 mlx5_2/0")

    def test_links(self):
        self.dump.unplug("leaf1-1", 9).unplug("leaf2-2", 12)
        self.assert_lost("warning link-lost spine1/3", "warning link-lost spine2/14")

    def test_a_switch_that_loses_most_of_its_links_is_the_cause(self):
        for port in range(3, 17):
            self.dump.unplug("spine3", port)
        self.assert_lost("error link-lost spine3/0")

    def test_an_older_gap_still_shows_beside_a_loss(self):
        self.start(railed().unplug("leaf1-1", 9))
        self.dump.remove("spine3")
        self.assert_lost("error node-lost spine3/0", "warning uplink-missing leaf1-1/9")

    def test_what_is_moved_or_replaced_is_not_lost(self):
        dump = self.dump
        dump.cable("leaf1-1", 9, "spine1", 20)
        dump.unplug("leaf1-2", 9).cable("leaf1-2", 16, "spine1", 19)
        dump.cable("leaf2-0", 6, "gpu21 mlx5_0").cable("leaf2-1", 6, "gpu22 mlx5_1")
        for key in "spine2", "gpu12 mlx5_0", "gpu22 mlx5_1":
            dump.nodes[key].guid += 0x10000
        dump.nodes["spine2"].name = "SwitchX -  Mellanox Technologies"
        self.assert_finds(dump, [], "--since", self.before)

    def test_what_a_cut_file_lacks_is_not_lost(self):
        text = self.dump.text()
        cut = self.file(text[: text.index("vendid", len(text) // 20)])
        result = harness.ours("--from", cut, "check", "--json", "--since", self.before).json()
        self.assertEqual({finding["rule"] for finding in result["findings"]}, {"file-damaged"})
        self.assertIn("node-lost", [entry["rule"] for entry in result["summary"]["rules_not_run"]])


class Adapters(Absence):
    def test_one_adapter_is_named_with_its_place(self):
        (found,) = self.assert_finds(railed().remove("gpu23 mlx5_2"), ["warning adapter-missing gpu23/0"])
        self.assertIn("lacks mlx5_2, which belongs at leaf2-2 port 3", found["message"])

    def test_one_of_two(self):
        self.assert_finds(railed(rails=2).remove("gpu23 mlx5_1"), ["warning adapter-missing gpu23/0"])

    def test_devices_that_moved_up_are_not_on_wrong_rails(self):
        dump = railed().remove("gpu23 mlx5_1")
        for rail in 2, 3:
            dump.nodes[f"gpu23 mlx5_{rail}"].name = f"gpu23 mlx5_{rail - 1}"
        (found,) = self.assert_finds(dump, ["warning adapter-missing gpu23/0"])
        self.assertIn("lacks mlx5_1, which belongs at leaf2-1 port 3", found["message"])

    def test_an_absent_leaf_is_one_finding(self):
        for rails, severity in (4, "warning"), (2, "info"):
            dump = railed(rails=rails).remove("leaf2-1")
            for host in range(21, 25):
                dump.remove(f"gpu{host} mlx5_1")
            (found,) = self.assert_finds(dump, [f"{severity} adapter-missing gpu21/0"])
            self.assertIn("A leaf is absent: 4 hosts on the same leaves all lack mlx5_1", found["message"])

    def test_smaller_hosts_and_factory_names_are_no_faults(self):
        dump = railed().add("login mlx5_0").cable("leaf1-0", 5, "login mlx5_0")
        for rail in 0, 1:
            dump.add(f"nas mlx5_{rail}").cable(f"leaf2-{rail}", 5, f"nas mlx5_{rail}")
        dump.nodes["gpu23 mlx5_2"].name = FACTORY
        self.assert_finds(dump, [])


class Cabling(Absence):
    def test_service_hosts_beside_two_rails_are_no_faults(self):
        dump = railed(2)
        for port, adapter in (5, "login1 mlx5_0"), (6, "login1 mlx5_1"), (7, "login2 mlx5_0"):
            dump.add(adapter).cable("leaf1-0", port, adapter)
        self.assert_finds(dump, [])
        self.assert_finds(dump.cable("leaf2-0", 5, "gpu22 mlx5_1"), ["warning rail-mismatch leaf2-0/5"])

    def test_a_pod_whose_hosts_are_all_off_keeps_its_tiers(self):
        dump = Dump().switch("core1").switch("core2")
        for pod, spine, other in itertools.product((1, 2), repeat=3):
            for name in {f"spine{pod}{spine}", f"leaf{pod}{other}"} - set(dump.nodes):
                dump.switch(name)
            dump.cable(f"spine{pod}{spine}", other, f"leaf{pod}{other}", 4 + spine)
            dump.cable(f"spine{pod}{spine}", 4 + other, f"core{other}", 2 * pod + spine)
        for leaf in 1, 2:
            dump.add(f"gpu{leaf} mlx5_0").cable(f"leaf1{leaf}", 1, f"gpu{leaf} mlx5_0")
        self.assert_finds(dump, [])
        self.assertEqual(self.check(dump)["summary"]["tiers"], 3)

    def test_uplinks_that_gather_at_one_spine(self):
        dump = railed().unplug("leaf1-0", 11).unplug("leaf1-1", 12).unplug("leaf1-2", 11).unplug("leaf1-2", 9)
        spine, _ = self.assert_finds(dump, ["warning uplink-missing spine2/0", "warning uplink-missing leaf1-2/9"])
        self.assertEqual(sorted(ends(spine["ports"])[1:]), ["leaf1-0/11", "leaf1-1/12", "leaf1-2/11"])

    def test_a_leaf_with_its_uplinks_elsewhere(self):
        dump = railed()
        for port in range(9, 15):
            far, far_port, _ = dump.cables[dump.nodes["leaf2-3"], port]
            dump.cable("leaf2-3", port - 4, far.name, far_port)
        self.assert_finds(copy.deepcopy(dump).unplug("leaf2-3", 7), ["warning uplink-missing leaf2-3/7"])
        self.assert_finds(dump.unplug("leaf2-3", 5), ["warning uplink-missing leaf2-3/0"])

    def test_a_stray_adapter_is_sent_to_its_leaf(self):
        dump = railed().cable("leaf1-0", 6, "gpu23 mlx5_2")
        (found,) = self.assert_finds(dump, ["warning rail-mismatch leaf1-0/6"])
        self.assertIn("Move the cable to leaf2-2.", found["advice"])

    def test_switches_with_one_name_are_told_apart(self):
        dump = railed().unplug("leaf1-0", 11)
        dump.nodes["spine1"].name = dump.nodes["spine2"].name = "spine"
        (found,) = self.assert_finds(dump, ["warning uplink-missing leaf1-0/11"])
        self.assertIn(f"lacks 1 to spine ({dump.nodes['spine2'].guid:#018x});", found["message"])

    def test_a_link_far_below_its_models(self):
        for rate, expected in ("4xQDR", ["warning link-slow leaf/1"]), ("4xEDR", []):
            self.assert_finds(Dump().switch("leaf").add("gpu").cable("leaf", 1, "gpu", rate=rate), expected)


class Planes(Absence):
    def test_a_box_is_one_switch(self):
        result = self.check(xdr())
        self.assertEqual((result["findings"], result["summary"]["switches"], result["summary"]["tiers"]), ([], 5, 2))

    def test_any_plane_of_any_cable(self):
        before = self.file(xdr().text())
        for plane in range(1, 5):
            for port in 2, 9:
                with self.subTest(plane=plane, port=port):
                    dump = xdr().unplug(f"leaf2/U{plane}", port)
                    (found,) = self.check(dump, "--since", before, "--plan", before)["findings"]
                    self.assertEqual(found["rule"], "plane-missing")
                    self.assertIn(f"MF0;leaf2:Q3400_RA/U{plane}/{port}", ends(found["ports"]))

    def test_a_chip(self):
        before = self.file(xdr().text())
        for box, plane in ("leaf2", 1), ("spine1", 3):
            dump = xdr().remove(f"{box}/U{plane}")
            self.assert_finds(dump, [f"error plane-missing MF0;{box}:Q3400_RA/0"], "--since", before)

    def test_a_plane_that_is_out_of_reach_everywhere(self):
        dump = xdr()
        for box in "leaf1", "leaf2", "leaf3", "spine1", "spine2":
            dump.remove(f"{box}/U2")
        (found,) = self.assert_finds(dump, ["error plane-missing MF0;leaf1:Q3400_RA/0"])
        self.assertIn("in all 5 switches", found["message"])

    def test_a_fault_in_all_planes_of_a_cable_is_one_finding(self):
        dump = xdr()
        for plane in range(1, 5):
            dump.cable(f"leaf2/U{plane}", 9, f"spine1/U{plane}", 2, "1xEDR")
            dump.cable(f"leaf3/U{plane}", 10, f"spine2/U{plane}", 3, "1xEDR" if plane == 3 else "1xXDR")
        whole, _ = self.assert_finds(
            dump, ["warning link-slow MF0;spine1:Q3400_RA/U1/2", "warning link-slow MF0;spine2:Q3400_RA/U3/3"]
        )
        self.assertIn("planes 2, 3, 4", whole["message"])

    def test_a_whole_cable_and_a_whole_box(self):
        before, cut, off = self.file(xdr().text()), xdr(), xdr()
        for plane in range(1, 5):
            cut.unplug(f"leaf2/U{plane}", 9)
            off.remove(f"spine2/U{plane}")
        self.assert_finds(cut, ["warning uplink-missing MF0;leaf2:Q3400_RA/9"])
        self.assert_finds(cut, ["warning link-lost MF0;spine1:Q3400_RA/2"], "--since", before)
        self.assert_finds(off, ["error node-lost MF0;spine2:Q3400_RA/0"], "--since", before)

    def test_planes_within_one_chip(self):
        dump = Dump().switch("leaf", 16)
        for host in range(3):
            dump.add(host, 4, name=f"gpu{host} mlx5_0").nodes[host].has_planes = True
            for plane in range(1, 5):
                dump.cable("leaf", 4 * host + plane, host, plane, "1xXDR")
        self.assert_finds(dump, [])
        self.assert_finds(dump.unplug(1, 2), ["warning plane-missing leaf/5"])

    def test_exports(self):
        whole = self.file(xdr().text())
        dot, plan, slurm = (
            harness.ours("--from", whole, "topology", "--format", name).ok().stdout for name in ("dot", "plan", "slurm")
        )
        self.assertEqual((dot.count("shape=box"), dot.count(" -- "), len(plan.splitlines())), (5, 12, 13))
        self.assertIn("\nleaf1,1,gpu11 mlx5_0,1\n", plan)
        self.assert_finds(xdr(), [], "--plan", self.file(plan))
        self.assertEqual(re.findall(r"SwitchName=(\S+)", slurm), ["leaf1", "leaf2", "leaf3", "spine1", "spine2"])


class Files(Absence):
    def test_a_file_has_no_limit_of_hops(self):
        for is_ring in False, True:
            dump = Dump()
            for at in range(300):
                dump.switch(at, name=f"chain{at}").add(f"host{at}").cable(at, 3, f"host{at}")
            for at in range(not is_ring, 300):
                dump.cable((at - 1) % 300, 2, at, 1)
            saved = self.folder() / "saved"
            harness.ours("--from", self.file(dump.text()), "snapshot", saved).ok()
            result = harness.ours("--from", saved, "check", "--json").ok().json()
            self.assertEqual([result["summary"][key] for key in ("switches", "links")], [300, 599 + is_ring])

    def test_optional_parts(self):
        dump = two_leaves().add("sharp", name="Mellanox Technologies Aggregation Node").cable("spine", 8, "sharp")
        text = dump.text()
        briefer = {
            "no aggregation records": text[: text.rindex("vendid")],
            "no rates": text.replace(" 4xHDR", ""),
            "only names": re.sub(r'(?m)(lid \d+ lmc 0 (?=")| lid \d+ 4xHDR$| enhanced.*)', "", text),
            "no comments, nor a last line end": re.sub(r"\t+#.*", "", text).rstrip(),
            "no identities": re.sub(r"(?m)^(\w+=|#).*\n", "", text),
        }
        for how, content in briefer.items():
            with self.subTest(how):
                result = harness.ours("--from", self.file(content), "check", "--json").ok()
                self.assertEqual((result.json()["summary"]["links"], result.stderr), (7, ""))
