"""ibportstate against the old tool, on ibsim and on images."""

import harness
from harness.dotted import sets, values, without

LIDS = slice(16, 20)


class OnIbsim(harness.TestCase):
    def test_queries(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        for call in "-D 0 1", "-D 0,1 0", "-D 0,1 1", "-K -D 0,1 2 query", "-D 0,1 3", "1 1", "-D 0,1 3 on":
            with self.subTest(call):
                self.assert_same(fabric, "ibportstate", *call.split(), normalize=without())
        by_lid = fabric.ours("ibportstate", fabric.lid("pod1-leaf01"), 1).ok()
        self.assertEqual(values(by_lid.stdout.partition("Peer PortInfo")[2])["Lid"], "1")

    def test_changes(self):
        calls = "-D 0,1 3 width 2", "-D 0,1 3 speed 3 espeed 1 mtu 3 vls 2", "-D 0,1 4 disable", "-D 0,1 4 on"
        calls += "-D 0,1,2 1 lid 77 smlid 5 lmc 0", "-D 0,1 2 down", "-D 0,1 3 reset"
        ours, old = (self.use(harness.Fabric(harness.fat_tree(4, 2), sm=False)) for _ in range(2))

        def normalize(text):  # the old tool makes up LIDs
            return without()(text).replace("....4660", "....0")

        for call in calls:
            self.assertEqual(
                normalize(old.old("ibportstate", *call.split()).ok().stdout),
                normalize(ours.ours("ibportstate", *call.split()).ok().stdout),
                call,
            )

    def test_no_lid_is_made_up(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2), sm=False))
        result = fabric.metered.ours("ibportstate", "-D", "0,1,2", 1, "width", 2).ok()
        self.assertEqual({data[LIDS] for data in sets(result)}, {bytes(4)})
        self.assertEqual(values(fabric.old("smpquery", "-D", "PI", "0,1,2").ok().stdout)["Lid"], "0")


class OnImages(harness.TestCase):
    def ibportstate(self, scenario, call):
        return self.use(harness.ImageHost(scenario)).ours("ibportstate", "-t", 20, *call.split())

    def test_the_peer_of_a_port_given_by_lid(self):
        host = self.use(harness.ImageHost("xdr_switch"))
        for port in 2, 3, 4:
            self.assert_same(host, "ibportstate", 2, port, normalize=without())

    def test_writes_are_the_old_ones(self):
        for call in "3 1 mkey 0x55 mkeylease 9 mkeyprot 1", "3 1 width 3 speed 7 espeed 8 arm", "4 1 fdr10 0":
            old, ours = (self.use(harness.ImageHost("scrambled")) for _ in range(2))
            expected, result = old.old("ibportstate", *call.split()).ok(), ours.ours("ibportstate", *call.split()).ok()
            self.assertTrue(sets(result))
            self.assertEqual((sets(result), result.stdout), (sets(expected), expected.stdout), call)

    def test_xdr_can_be_enabled(self):
        (data,) = sets(self.ibportstate("xdr_switch", "2 2 espeed 32").ok())
        self.assertEqual((data[56] & 7, data[63] & 31), (1, 0))
        self.assert_fails(self.ibportstate("scrambled", "2 2 espeed 32"), "no XDR")

    def test_on_does_not_drop_the_other_changes(self):
        (data,) = sets(self.ibportstate("scrambled", "2 2 on width 2").ok())
        self.assertEqual((data[29], data[33] >> 4), (2, 0))

    def test_a_degraded_link_is_named(self):
        warnings = self.ibportstate("ailing_ports", "2 2").ok().stderr
        self.assertIn("runs at 2X, though both ends allow 4X", warnings)
        self.assertIn("runs at HDR, though both ends allow NDR", warnings)
        self.assertEqual(self.ibportstate("ailing_ports", "2 1").ok().stderr, "")

    def test_without_lid_routed_smps(self):
        scenario = "xdr_switch_without_lid_routed_smps"
        self.assertEqual(self.ibportstate(scenario, "--json 2 2").ok().json()["peer"]["port_info"]["lid"], 3)
        after = self.ibportstate(scenario, "--json 2 2 disable").ok().json()["after"]
        self.assertEqual(after["port_info"]["physical_state"], "Disabled")

    def test_a_file_is_not_changed(self):
        result = harness.ours("--from", self.file(harness.fat_tree(4, 2)), "ibportstate", "-D", "0,1", 1, "disable")
        self.assert_fails(result, "a file cannot be changed")

    def test_what_cannot_be_done_whole_writes_nothing(self):
        for call, cause in [
            ("2 5 disable", "no answer"),
            ("2 9 disable", "no port 9"),
            ("2 x disable", "'x'"),
            ("2 2 width 2 lid 5", "only port 0"),
            ("2 2 width 32", "width"),
            ("2 2 speed fast", "fast"),
            ("2 2 width", "needs a value"),
            ("2 2 enable disable", "do not go together"),
            ("2 2 width 2 fdr10 1", "MlnxExtPortInfo"),
        ]:
            result = self.ibportstate("ailing_ports", call)
            self.assert_fails(result, cause)
            self.assertEqual(sets(result), [], call)
