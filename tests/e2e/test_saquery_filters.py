"""The bytes that saquery sends. OpenSM ignores some filters, so its answers would not show a wrong one."""

import ipaddress

import harness

GID, OTHER_GID, MGID = "fe80::102:304:506:708", "fe80::a0b:c0d:e0f:1011", "ff12:401b:ffff::ffff:ffff"


def gid(text):
    return ipaddress.IPv6Address(text).packed.hex()


# The arguments, the component mask, and the record's bytes by offset. The old tool sends the same.
AS_BEFORE = [
    ("PR", 0, {}),
    ("PR --service_id 0x1122334455667788", 0x3, {0: "1122334455667788"}),
    (f"PR --dgid {GID}", 0x4, {8: gid(GID)}),
    (f"PR --sgid {GID}", 0x8, {24: gid(GID)}),
    ("PR --dlid 0xbffe", 0x10, {40: "bffe"}),
    ("PR --slid 258", 0x20, {42: "0102"}),
    ("PR -F 0x45", 0x100, {44: "00004500"}),
    ("PR -H 255", 0x200, {47: "ff"}),
    ("PR -H 0", 0x200, {}),
    ("PR -T 0xa5", 0x400, {48: "a5"}),
    ("PR -r 1", 0x800, {49: "80"}),
    ("PR -r 0", 0x800, {}),
    ("PR -n 127", 0x1000, {49: "7f"}),
    ("PR --pkey 0x8001", 0x2000, {50: "8001"}),
    ("PR -Q 0xfed", 0x4000, {52: "fed0"}),
    ("PR --sl 15", 0x8000, {52: "000f"}),
    ("PR -Q 1 --sl 2", 0xC000, {52: "0012"}),
    ("PR -M 0x84", 0x30000, {54: "84"}),
    ("PR -M 4", 0x30000, {54: "04"}),
    ("PR -R 0x95", 0xC0000, {55: "95"}),
    ("PR --pkt_lifetime 0x92", 0x300000, {56: "92"}),
    ("--src-to-dst 1:8", 0x1030, {40: "00080001", 49: "7f"}),
    ("--src-to-dst 1: -n 2", 0x1020, {42: "0001", 49: "02"}),
    (f"--sgid-to-dgid {GID}-{OTHER_GID}", 0x100C, {8: gid(OTHER_GID), 24: gid(GID), 49: "7f"}),
    (f"MCMR --mgid {MGID}", 0x1, {0: gid(MGID)}),
    (f"MCMR --gid {GID}", 0x2, {16: gid(GID)}),
    ("MCMR -q 0x80010203", 0x4, {32: "80010203"}),
    ("MCMR --mlid 0xc001", 0x8, {36: "c001"}),
    ("MCMR -M 0x84", 0x30, {38: "84"}),
    ("MCMR -T 7", 0x40, {39: "07"}),
    ("MCMR --pkey 0xffff", 0x80, {40: "ffff"}),
    ("MCMR -R 0x83", 0x300, {42: "83"}),
    ("MCMR --pkt_lifetime 0x52", 0xC00, {43: "52"}),
    ("MCMR --sl 9", 0x1000, {44: "90"}),
    ("MCMR -H 254", 0x4000, {47: "fe"}),
    ("MCMR --scope 5 -J 9", 0x18000, {48: "59"}),
    ("MCMR -X 0", 0x20000, {}),
    ("NR 0x102", 0x1, {0: "0102"}),
    ("PIR 2/3/128", 0x7, {0: "00020380"}),
    ("SL2VL 2/3/4", 0x7, {0: "00020304"}),
    ("SL2VL 2//4", 0x5, {0: "00020004"}),
    ("PKTR 2/3/260", 0x7, {0: "0002010403"}),
    ("VLAR 2/3/4", 0x7, {0: "00020304"}),
    ("LR 2/3 4/5", 0xF, {0: "000203050004"}),
    ("LFTR 2/260", 0x3, {0: "00020104"}),
    ("MFTR 2/3/260", 0xB, {0: "00023104"}),
    ("GIR 2/3", 0x3, {0: "000203"}),
    ("SWIR 2", 0x1, {0: "0002"}),
    ("SMIR 2", 0x1, {0: "0002"}),
    (f"IIR {GID}", 0x1, {0: gid(GID)}),
    ("-s", 0x80, {24: "00000400"}),
]

# What the old tool cuts, drops or does not take.
MENDED = [
    ("PR -F 0x12345", 0x100, {44: "01234500"}),
    ("PR -F 0x100", 0x100, {44: "00010000"}),
    ("PR -F 0xfffff -H 1", 0x300, {44: "0fffff01"}),
    ("PR -F 0 -T 0 --pkey 0 --pkt_lifetime 0", 0x302500, {}),
    ("PR --service_id 0 --slid 0 --dlid 0 --sgid :: --dgid :: -M 0 -R 0", 0xF003F, {}),
    ("MCMR -F 0x100", 0x2000, {44: "00010000"}),
    ("MCMR -H 255", 0x4000, {47: "ff"}),
    ("MCMR -q 0 -T 0 --scope 0 -J 0 --mlid 0 --mgid :: --gid ::", 0x1804F, {}),
    ("MCMR -X 1", 0x20000, {49: "81"}),
    ("PR -M 2048", 0x30000, {54: "84"}),
    ("PR -M 4k", 0x30000, {54: "85"}),
    ("PR -M >=2048", 0x30000, {54: "03"}),
    ("PR -M >2048", 0x30000, {54: "04"}),
    ("PR -M <=2048", 0x30000, {54: "45"}),
    ("PR -M <2048", 0x30000, {54: "44"}),
    ("PR -M >=256", 0x30000, {54: "c1"}),
    ("PR -R 400G", 0xC0000, {55: "95"}),
    ("PR -R 2.5Gb/s", 0xC0000, {55: "82"}),
    ("PR -R =100", 0xC0000, {55: "90"}),
    ("PR -R >=400G", 0xC0000, {55: "12"}),
    ("PR -R <=56G", 0xC0000, {55: "48"}),
    ("MCMR -R >=100G -M 4096", 0x330, {38: "85", 42: "09"}),
    ("PR --pkt_lifetime <=18", 0x300000, {56: "53"}),
    ("PR --pkt_lifetime =0", 0x300000, {56: "80"}),
    ("-g --mlid 0xc0ff", 0x8, {36: "c0ff"}),
    ("-m 0xc0ff --sl 1", 0x1008, {36: "c0ff", 44: "10"}),
    ("PIR 2/255", 0x3, {0: "0002ff"}),
    ("PIR /1", 0x2, {2: "01"}),
    ("LR / 4", 0x8, {4: "0004"}),
    ("-O 8", 0x1, {0: "0008"}),
    ("-U 0x1122334455667788", 0x100, {24: "1122334455667788"}),
    ("-L H3", 0x4000, {44: b"H3".hex()}),
]

# The arguments, and what the message must hold.
REFUSED = [
    ("PR -H 256", "--hop_limit", "255"),
    ("PR --sl 16", "--sl", "15"),
    ("PR --sl -1", "--sl", "15"),
    ("PR -r 2", "--reversible", "1"),
    ("PR -n 128", "--numb_path", "127"),
    ("PR -Q 4096", "--qos_class", "4095"),
    ("PR -F 0x100000", "--flow_label"),
    ("PR -T 1x", "--tclass", "255"),
    ("PR --pkey ffff", "--pkey"),
    ("PR --dlid 65536", "--dlid", "65535"),
    ("PR --service_id 0x10000000000000000", "--service_id"),
    ("PR --sgid 1.2.3.4", "--sgid", "GID"),
    ("PR -M 2000", "--mtu", "256 512 1024 2048 4096"),
    ("PR -M 4G", "--mtu"),
    ("PR -R 399G", "--rate", "300G 400G"),
    ("PR -R >", "--rate"),
    ("PR --pkt_lifetime =64", "--pkt_lifetime", "63"),
    ("MCMR --scope 16", "--scope", "15"),
    ("MCMR -J 16", "--join_state", "15"),
    ("MCMR -X 2", "--proxy_join", "1"),
    ("MCMR -q 0x100000000", "--qkey"),
    ("--src-to-dst 1", "--src-to-dst"),
    (f"--sgid-to-dgid {GID}", "--sgid-to-dgid"),
    ("PR --mlid 0xc000", "--mlid", "MCMR"),
    ("MCMR --slid 1", "--slid", "PR"),
    ("--sl 1", "--sl", "NodeRecord"),
    ("PIR 2/257", "port", "255"),
    ("PIR 2/x", "port", "255"),
    ("NR 2/1", "too many parts"),
    ("MFTR 2/16", "position", "15"),
    ("PR 1", "unexpected argument"),
    ("-O 0", "LID"),
    ("-O 65537", "LID", "65535"),
    ("-L", "name"),
]


class Filters(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.host = cls.keep(harness.ImageHost("healthy"))

    def assert_sent(self, result, mask, parts):
        record = bytearray(200)
        for offset, digits in parts.items():
            record[offset : offset + len(digits) // 2] = bytes.fromhex(digits)
        request = result.requests[-1]
        self.assertEqual((hex(mask), record.hex()), (hex(int.from_bytes(request[48:56], "big")), request[56:].hex()))

    def test_as_the_old_tool_sends_them(self):
        for arguments, mask, parts in AS_BEFORE:
            with self.subTest(arguments):
                ours, old = (run("saquery", *arguments.split()) for run in (self.host.ours, self.host.old))
                self.assert_sent(ours, mask, parts)
                self.assertEqual(old.requests[-1][:4], ours.requests[-1][:4])
                self.assertEqual(old.requests[-1][16:].hex(), ours.requests[-1][16:].hex())

    def test_at_full_width_and_as_people_mean_them(self):
        for arguments, mask, parts in MENDED:
            with self.subTest(arguments):
                self.assert_sent(self.host.ours("saquery", *arguments.split()), mask, parts)

    def test_what_does_not_fit_is_refused_before_anything_is_sent(self):
        for arguments, *parts in REFUSED:
            with self.subTest(arguments):
                result = self.host.ours("saquery", *arguments.split())
                self.assert_fails(result, *parts, status=2)
                self.assertEqual(("", []), (result.stdout, result.requests))

    def test_a_raw_byte_that_looks_like_a_value_is_explained(self):
        self.assertIn("selector 'greater', code 4", self.host.ours("saquery", "PR", "-M", "4").ok().stderr)
        self.assertIn("100G", self.host.ours("saquery", "PR", "-R", "100").ok().stderr)
        self.assertEqual("", self.host.ours("saquery", "PR", "-M", "0x84").ok().stderr)

    def test_a_word_prompts_for_a_key(self):
        self.assert_sent(self.host.ours("saquery", "MCMR", "-q", "x", stdin="0xb1b\n").ok(), 0x4, {32: "00000b1b"})
        self.assert_sent(self.host.ours("saquery", "PR", "--pkey", "x", stdin="7\n").ok(), 0x2000, {50: "0007"})

    def test_the_sm_key_comes_from_the_option_or_the_config(self):
        config = self.file("sa_key=0x55\n")
        for arguments, key in ([], 0), (["-z", config], 0x55), (["-z", config, "--smkey", "0x66"], 0x66):
            request = self.host.ours("saquery", "SMIR", *arguments).ok().requests[-1]
            self.assertEqual(key, int.from_bytes(request[36:44], "big"))
