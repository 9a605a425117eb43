"""smpquery and sminfo against the old tools, on ibsim and on images."""

import signal

import harness
from harness.dotted import sets, values, without

SM_INFO = b"\x00\x20"


class OnIbsim(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(4, 2)))
        cls.leaf, cls.host = cls.fabric.lid("pod1-leaf02"), cls.fabric.lid("gpu0001 mlx5_1")

    def same(self, *arguments):
        with self.subTest(arguments):
            return self.assert_same(self.fabric, "smpquery", *arguments, normalize=without())

    def test_each_operation_on_a_switch_and_an_adapter(self):
        for lid in self.leaf, self.host:
            for operation in "NI", "nodedesc", "GI":
                self.same(operation, lid)
            for operation in "PortInfo", "pkeys", "SL2VL", "VLArb", "MEPI":
                self.same(operation, lid)
                self.same(operation, lid, 1)
        self.same("SI", self.leaf, 1)

    def test_addresses_and_options(self):
        self.same("-D", "NI", "0")
        for route in ("0,1,3", "0,1,3,", "0, 1, 3"):
            self.same("-D", "PI", route, 2)
        self.same("-G", "PI", hex(self.fabric.guid("gpu0001 mlx5_1") + 1))
        self.same("-K", "-x", "PI", hex(self.leaf), "0x2")
        names = self.file(f'{self.fabric.guid("pod1-leaf02"):#x} "a name of more than thirty-two characters"\n')
        self.same("--node-name-map", names, "ND", self.leaf)

    def test_a_combined_route_works_though_ibsim_drops_it(self):
        result = self.fabric.ours("smpquery", "-c", "ND", self.leaf, "0,3").ok()
        self.assertEqual(values(result.stdout), {"Node Description": "pod1-spine01"})

    def test_failures_name_their_cause(self):
        for arguments, cause in [
            (("PIE", self.leaf, 1), "does not offer PortInfoExtended"),
            (("SI", self.host), "not a switch"),
            (("PKeys", self.leaf, 5), "has no port 5"),
            (("NI", 999), "no answer, and none by directed route: pod1-leaf01 has no route to LID 999"),
        ]:
            result = self.fabric.ours("smpquery", *arguments)
            self.assert_fails(result, cause, status=255)
            self.assertEqual(result.stdout, "")

    def test_the_link_that_cuts_off_a_lid_is_named(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        lid = fabric.lid("gpu0001 mlx5_1")
        fabric.signal_sm(signal.SIGSTOP)
        self.addCleanup(fabric.signal_sm, signal.SIGCONT)
        fabric.console(f"Unlink {fabric.at('pod1-leaf01', 2)}")
        result = fabric.ours("smpquery", "NI", lid)
        self.assert_fails(result, f"pod1-leaf01 sends LID {lid} out of port 2, which is down", status=255)

    def test_sminfo(self):
        def steady(text):
            return text.partition("activity count")[0] + text.partition("priority")[2]

        for arguments in (), (1,), ("-D", "0"):
            self.assert_same(self.fabric, "sminfo", *arguments, normalize=steady)
        self.assertEqual(self.fabric.ours("sminfo", "--json").ok().json()["sm_info"]["state"], "master")
        self.assert_fails(self.fabric.ours("sminfo", self.leaf), "SMInfo")


class OnImages(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.host = cls.keep(harness.ImageHost("scrambled"))

    def json(self, *arguments):
        return self.host.ours("smpquery", "--json", *arguments).ok().json()

    def test_port_info_extended(self):
        for arguments in (2, 1), (2, 7), (3,):
            self.assert_same(self.host, "smpquery", "PIE", *arguments, normalize=without(r"[HN]DRFECMode\w+"))

    def test_port_info_extended_is_not_asked_of_a_port_without_it(self):
        result = self.host.ours("smpquery", "PIE", 4)
        self.assert_fails(result, "CapabilityMask2")
        self.assertNotIn(b"\x00\x33", [mad[16:18] for mad in result.requests])

    def test_tables_with_random_entries(self):
        for arguments in ("PKeys", 2, 3), ("SL2VL", 2, 3), ("VLArb", 2, 3), ("VLArb", 2), ("PKeys", 3), ("GI", 3):
            self.assert_same(self.host, "smpquery", *arguments)

    def test_requests_of_a_combined_route_are_the_old_ones(self):
        arguments = "smpquery", "-c", "-x", "-y", "0x77", "PI", 2, "0,2", 1
        ours, old = self.assert_same(self.host, *arguments, normalize=without()), self.host.old(*arguments)
        self.assertEqual(*([(sent.lid, sent.mad[:8], sent.mad[16:]) for sent in run.sent] for run in (old, ours)))

    def test_xdr(self):
        host = self.use(harness.ImageHost("xdr_switch"))
        result = self.assert_same(host, "smpquery", "PI", 2, 1, normalize=without())
        self.assertEqual(values(result.stdout)["LinkSpeedExtActive2"], "212.5 Gbps")

    def test_without_lid_routed_smps(self):
        host = self.use(harness.ImageHost("xdr_switch_without_lid_routed_smps"))
        result = host.ours("smpquery", "-t", 20, "ND", 4).ok()
        self.assertEqual(values(result.stdout)["Node Description"], "old")
        self.assertIn("route 0,1,3", result.stderr)
        self.assertIn("SMINFO_MASTER", host.ours("sminfo", "-t", 20).ok().stdout)

    def test_keys_are_hidden_unless_asked_for(self):
        for form in (), ("--json",):
            self.assertNotIn("5ec2e7", self.host.ours("smpquery", *form, "PI", 2).ok().stdout)
            self.assertIn("5ec2e7", self.host.ours("smpquery", *form, "-K", "PI", 2).ok().stdout)

    def test_a_description_stays_text(self):
        self.assertTrue(self.host.ours("smpquery", "ND", 3).ok().stdout.endswith(".café\\x0a\n"))
        self.assertEqual(self.json("ND", 3)["name"], "café\n")

    def test_an_adapter_is_not_asked_for_the_tables_of_its_other_port(self):
        self.assert_fails(self.host.ours("smpquery", "PKeys", 3, 2), "at that port's address")

    def test_json(self):
        info = self.json("PI", 2, 1)["port_info"]
        self.assertEqual((info["width_active"], info["speed_ext_active"]), ("4X", "106.25 Gbps"))
        self.assertIsNone(info["speed_ext2_active"])
        self.assertEqual(self.json("-D", "NI", "0,1")["node_info"]["node_guid"], "0x0000000000000200")
        self.assertEqual(self.json("PIE", 2, 7)["port_info_extended"]["fec_mode"], "low-latency RS")
        self.assertEqual(self.json("PKeys", 3)["pkeys"], ["0xffff"] + ["0x0000"] * 127)
        self.assertEqual(self.json("GI", 3)["guids"][0], "0x0000000000000300")
        self.assertEqual([len(row["vls"]) for row in self.json("SL2VL", 2, 1)["sl_to_vl"]], [16] * 9)
        self.assertEqual(len(self.json("VLArb", 2, 1)["low_priority"]), 40)

    def test_sminfo_sends_the_old_control_message(self):
        host = self.use(harness.ImageHost("xdr_switch"))
        arguments = "sminfo", "-s", 1, "-p", 9, "-a", 77, 1, 4
        ours = self.assert_same(host, *arguments)
        self.assertEqual(sets(ours), sets(host.old(*arguments)))
        self.assertEqual(ours.requests[-1][16:24], SM_INFO + bytes([0, 0, 0, 0, 0, 4]))

    def test_a_table_is_printed_whole_or_not_at_all(self):
        result = self.use(harness.ImageHost("ailing_ports")).ours("smpquery", "-t", 20, "SL2VL", 2, 5)
        self.assert_fails(result, "no answer")
        self.assertEqual(result.stdout, "")

    def test_a_file_says_what_it_lacks(self):
        topology = self.file(harness.fat_tree(4, 2))
        info = values(harness.ours("--from", topology, "smpquery", "-D", "PI", "0,1", 1).ok().stdout)
        self.assertEqual((info["LinkWidthActive"], info["NeighborMTU"]), ("4X", "<not in the file>"))
        self.assert_fails(harness.ours("--from", topology, "smpquery", "-D", "PKeys", "0"), "not in the file")

    def test_bad_arguments_send_nothing(self):
        for arguments, cause in [
            ("smpquery PI 2 abc", "abc"),
            ("smpquery PI 2 256", "256"),
            ("smpquery -D NI 0,257", "0,257"),
            ("smpquery NI 65537", "65537"),
            ("smpquery XX 2", "XX"),
            ("smpquery -c NI 2", "--combined"),
            ("smpquery PI 2 1 1", "unexpected"),
            ("sminfo -p 3", "MODIFIER"),
            ("sminfo -p 16 1 1", "--priority"),
            ("sminfo 1 6", "modifier"),
        ]:
            result = self.host.ours(*arguments.split())
            self.assert_fails(result, cause, status=2)
            self.assertEqual(result.requests, [])
