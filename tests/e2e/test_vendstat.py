"""vendstat, and the VS_Key."""

import gzip

import harness

KEY = "5ec2e75ec2e7"
VENDOR_CLASS, SET = 0x0A, 0x02


def vendor_requests(result):
    """Method, attribute, modifier, key and data; without ClassPortInfo, which only the old tool asks for."""
    return [mad[3:4] + mad[16:] for mad in result.requests if mad[1] == VENDOR_CLASS and mad[16:18] != b"\0\1"]


class OnIbsim(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(4, 2)))
        cls.leaf = cls.fabric.lid("pod1-leaf02")

    def test_a_quantum_prints_as_in_the_old_tool(self):
        place, env = self.fabric.vendor, {"VENDOR_HW_ID": "0x24d"}
        old = place.old(harness.reference_tool("vendstat"), "-N", self.leaf, env=env).ok().stdout
        self.assertIn("fw_version:  31.2012.1068\n", old)
        for address in ([self.leaf], ["-G", hex(self.fabric.guid("pod1-leaf02"))]):
            self.assertEqual(place.ours("vendstat", "-N", *address, env=env).ok().stdout, old)

    def test_later_devices_have_their_version_too(self):
        self.assertIn("fw_version:  31.2012.1068\n", self.fabric.vendor.ours("vendstat", "-N", self.leaf).ok().stdout)
        info = self.fabric.vendor.ours("vendstat", "-N", "--json").ok().json()["general_info"]
        self.assertEqual((info["major"], info["minor"], info["psid"]), (28, 39, "MT_0000000838"))

    def test_failures_name_their_cause(self):
        self.assert_fails(self.fabric.vendor.ours("vendstat", "-i", self.leaf), "CounterGroupInfo", "not supported")
        self.assert_fails(self.fabric.vendor.ours("vendstat", "-w", self.leaf), "InfiniScale III", "perfquery")
        self.assert_fails(self.fabric.ours("vendstat", "-N", self.leaf), "GeneralInfo", "no answer")


class OnImage(harness.TestCase):
    def test_infiniscale_is_asked_and_printed_as_by_the_old_tool(self):
        host = self.use(harness.ImageHost("infiniscale"))
        for words in ("-N 1", "-N -w 1", "-i 1 3", "-c 2,8 1 3", "-R f0014 -R 0x10,ff 1", "-W 10,5 -W 14,6,f 1"):
            with self.subTest(words):
                old, ours = host.old("vendstat", *words.split()).ok(), host.ours("vendstat", *words.split()).ok()
                self.assertTrue(old.stdout)
                self.assertEqual(ours.stdout, old.stdout)
                # The old tool reads the groups back, and drops what it gets.
                self.assertEqual(vendor_requests(ours), vendor_requests(old)[: 1 if "-c" in words else None])
                self.assertEqual(host.ours("vendstat", "--json", *words.split()).ok().json()["lid"], 1)
        self.assertNotIn("\033", host.ours("vendstat", "-N", 2).ok().stdout)

    def test_a_mistyped_change_sends_nothing(self):
        host = self.use(harness.ImageHost("infiniscale"))
        for words in (
            "1",
            "-c 2 1",
            "-c 2,256 1",
            "-W 10 1",
            "-W 10,5x 1",
            "-W 100000000,5 1",
            "-N -W 1,2 1",
            "-c 1,2 1 x",
        ):
            result = host.ours("vendstat", *words.split())
            self.assert_fails(result, "--help")
            self.assertEqual(result.requests, [])

    def test_the_key_opens_the_fabric_and_is_never_shown(self):
        host, snapshot = self.use(harness.ImageHost("vendor_keyed")), self.folder() / "saved"
        self.assert_fails(host.ours("vendstat", "-t", 10, "-N", 1), "no answer")
        for way in (["--vs_key", f"0x{KEY}"], ["-z", self.file(f"vs_key=0x{KEY}\n")]):
            shown = host.ours("vendstat", "-N", "-d", 1, *way).ok()
            saved = host.ours("snapshot", "--physical", "--json", snapshot, *way).ok()
            self.assertTrue(saved.json()["complete"])
            self.assertNotIn(KEY, shown.stdout + shown.stderr + saved.stderr + gzip.open(snapshot, "rt").read())
            self.assertEqual({mad[1] for mad in saved.requests if bytes.fromhex(KEY) in mad}, {VENDOR_CLASS})
            self.assertNotIn(SET, [mad[3] for mad in saved.requests])
        mistyped = host.ours("vendstat", "-N", "--vs_key", f"0x{KEY}z")
        self.assert_fails(mistyped, "--vs_key")
        self.assertNotIn(KEY, mistyped.stderr)
