"""What saquery prints, beside the old tool: from OpenSM, from records of random bytes, and from images."""

import random
import re

import harness

HOST, OTHER_HOST, LEAF, SPINE = "gpu0001 mlx5_0", "gpu0002 mlx5_1", "pod1-leaf01", "pod1-spine01"


def comparable(text):
    """Without what moves, and the lines that versions before 50 lack."""
    text = re.sub(r"ActCount\.+\d+", "ActCount", text)
    return text if harness.old_version() >= 50 else re.sub(r"\t\tLinkSpeedExt\w+2:.*\n", "", text)


class WithOpenSM(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 2)))
        cls.host, cls.other, cls.leaf = map(cls.fabric.lid, (HOST, OTHER_HOST, LEAF))

    def same(self, *arguments):
        with self.subTest(arguments):
            self.assert_same(self.fabric, "saquery", *arguments, normalize=comparable)

    def records(self, *arguments):
        return self.fabric.ours("saquery", "--json", *arguments).ok().json()["records"]

    def test_whole_tables(self):
        self.same()
        for query in "CPI NR PIR SL2VL VLAR LR PR MCMR LFTR GIR SWIR SMIR noderecord LinkRecord".split():
            self.same(query)
        self.same("PKTR", "--smkey", 1)
        self.same("PIR", "-K", "--smkey", 1)

    def test_operands(self):
        leaf = self.leaf
        for query, operand in {"NR": LEAF, "PIR": f"{leaf}/1", "SL2VL": f"{leaf}/1/2", "VLAR": f"{LEAF}/1/3"}.items():
            self.same(query, operand)
        for query, operand in {"LFTR": f"{leaf}/0", "GIR": f"{self.host}/0", "SWIR": leaf}.items():
            self.same(query, operand)
        self.same("PKTR", f"{self.host}/1/1", "--smkey", 1)
        self.same("LR", f"{leaf}/1", f"{self.host}/1")
        self.same(HOST)

    def test_modes(self):
        for mode in "-p -N -D --list -s -g -m -x -c".split():
            self.same(mode)
        for mode in "-N -L -l -G".split():
            self.same(mode, HOST)
        self.same("-O", self.host)
        self.same("-U", hex(self.fabric.guid(HOST) + 1))
        self.same("-m", "0xC000")
        self.same("-x", self.leaf)

    def test_empty_tables_are_no_failure(self):
        for arguments in ["SR"], ["-S"], ["IIR"], ["-I"], ["MFTR"], ["NR", 999]:
            for run in self.fabric.old, self.fabric.ours:
                self.assertEqual("", run("saquery", *arguments).ok().stdout)

    def test_paths(self):
        path = self.records("PR", "--slid", HOST, "--dlid", OTHER_HOST)[0]
        self.assertEqual((self.host, self.other), (path["slid"], path["dlid"]))
        self.same("--src-to-dst", f"{HOST}:{OTHER_HOST}")
        self.same("--sgid-to-dgid", f"{path['sgid']}-{path['dgid']}")
        self.same("PR", "--slid", self.host, "-r", 1, "--pkey", "0xffff", "--sl", 0)

    def test_opensm_understands_our_selectors(self):
        ends = ["PR", "--slid", self.host, "--dlid", self.other]
        path = self.records(*ends)[0]
        for option, value in ("-M", path["mtu"]), ("-R", path["rate"]):
            found = {sign: len(self.records(*ends, option, sign + value)) for sign in ("", ">=", "<=", ">")}
            self.assertEqual({"": 1, ">=": 1, "<=": 1, ">": 0}, found, option)
        self.assertTrue(self.records(*ends, "-M", ">=256", "-R", ">=2.5G"))

    def test_filters_that_the_old_tool_drops(self):
        self.assertTrue(self.records("MCMR", "-F", 0, "-H", 0, "-X", 0))
        for arguments in "MCMR -F 0x100", "MCMR -H 255", "MCMR -q 0", "MCMR -X 1", "-g --mlid 0xc0ff", "-g 0xc0ff":
            self.assertEqual([], self.records(*arguments.split()), arguments)
        self.assertEqual([], self.records("PIR", f"{self.leaf}/255"))

    def test_node_name_map(self):
        names = self.file(f'{self.fabric.guid(HOST):#x} "rack1-a"\n')
        for arguments in ["-D"], ["NR"], ["-L", "rack1-a"], ["-G", HOST], ["-O", self.host]:
            self.same("--node-name-map", names, *arguments)
        self.assertEqual("rack1-a", self.records("--node-name-map", names, "NR", "rack1-a")[0]["name"])

    def test_what_is_not_found_is_a_failure(self):
        for arguments in ["-L", "nobody"], ["-N", "nobody"], ["-O", "999"], ["-U", "0x99"], ["PR", "--dlid", "nobody"]:
            self.assert_fails(self.fabric.ours("saquery", *arguments), arguments[-1])

    def test_key_trouble_is_explained(self):
        self.assert_fails(self.fabric.ours("saquery", "PKTR"), "--smkey")
        self.assert_fails(self.fabric.ours("saquery", "NR", "--smkey", 2, "-t", 20), "SM_Key")
        self.assertIn("--smkey", self.fabric.ours("saquery", "-m").ok().stderr)


class RandomRecords(harness.TestCase):
    """All-zero replies hide wrong offsets. Bytes are pinned only where the old tool is wrong (compatibility.md)."""

    NAME = b"some name".ljust(64, b"\0")
    KINDS = [
        ("CPI", 0x01, 72, {}),
        ("NR", 0x11, 112, {44: NAME}),
        ("NR", 0x11, 112, {6: b"\3", 44: NAME}),
        ("-s", 0x12, 72, {}),
        ("SL2VL", 0x13, 16, {}),
        ("SWIR", 0x14, 24, {}),
        ("LFTR", 0x15, 72, {}),
        ("MFTR", 0x17, 72, {}),
        ("SMIR -K", 0x18, 32, {}),
        ("LR", 0x20, 8, {}),
        ("GIR", 0x30, 72, {}),
        ("SR", 0x31, 176, {48: NAME}),
        ("SR -K", 0x31, 176, {48: NAME}),
        ("PKTR", 0x33, 72, {2: b"\3\0"}),
        ("PR --slid 1", 0x35, 64, {}),
        ("VLAR", 0x36, 72, {8 + 2 * entry: bytes([entry % 16]) for entry in range(32)}),
        ("MCMR", 0x38, 56, {49: b"\1"}),
        ("-g", 0x38, 56, {}),
        ("-m", 0x38, 56, {49: b"\0"}),
        ("IIR", 0xF3, 64, {}),
        ("IIR -K", 0xF3, 64, {46: b"\0"}),
    ]

    def test_each_layout(self):
        host, chance = self.use(harness.ImageHost("healthy")), random.Random(1)
        preload = f"{harness.built_rig('sa-record.so')}:{host.env['LD_PRELOAD']}"
        for arguments, attribute, size, pinned in self.KINDS * 4:
            record = bytearray(chance.getrandbits(8) for _ in range(size))
            for offset, part in pinned.items():
                record[offset : offset + len(part)] = part
            host.env.update(LD_PRELOAD=preload, SA_ATTRIBUTE=str(attribute), SA_RECORD=record.hex())
            with self.subTest(arguments, record=record.hex()):
                self.assert_same(host, "saquery", *arguments.split())
                self.assertTrue(host.ours("saquery", "--json", *arguments.split()).ok().json()["records"])


class OnImages(harness.TestCase):
    def test_the_old_tool_reads_the_same_from_the_demo(self):
        host = self.use(harness.ImageHost("demo"))
        queries = "CPI NR LR SWIR SMIR GIR LFTR MCMR -s -m".split() + ["VLAR 2", "SL2VL 2/1", "PR --slid 20"]
        for arguments in queries:
            with self.subTest(arguments):
                self.assert_same(host, "saquery", "--smkey", 1, *arguments.split())

    def test_a_dump_gives_what_it_holds_and_no_more(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        dump = self.file(fabric.old("ibnetdiscover").ok().stdout)

        def from_dump(*arguments):
            return harness.ours("--from", dump, "saquery", *arguments)

        for arguments in ["LR"], ["-D"], ["-G", HOST]:
            lines = fabric.old("saquery", *arguments).ok().stdout.splitlines()
            self.assertCountEqual(lines, from_dump(*arguments).ok().stdout.splitlines())
        self.assertIn("revision................<not in the file>", from_dump("NR", HOST).ok().stdout)
        path = from_dump("--src-to-dst", f"{HOST}:{SPINE}", "--json").ok().json()["records"][0]
        self.assertEqual((fabric.lid(SPINE), None, None), (path["dlid"], path["sl"], path["rate"]))
        for query in "CPI", "MCMR", "SMIR", "LFTR", "-s":
            self.assert_fails(from_dump(query), "not in the file")

    def test_a_path_is_as_fast_as_its_slowest_link(self):
        def rate(destination):
            result = harness.ours("--demo", "saquery", "--json", "--src-to-dst", f"gpu01 mlx5_4:{destination}")
            return result.ok().json()["records"][0]["rate"]

        rates = [rate(name) for name in ("gpu02 mlx5_4", "gpu21 mlx5_4", "store01 mlx5_0")]
        self.assertEqual(["400 Gbps", "200 Gbps", "200 Gbps"], rates)


class AwkwardSA(harness.TestCase):
    """Each query here also gets BUSY twice, and then a redirect."""

    @classmethod
    def setUpClass(cls):
        cls.host = cls.keep(harness.ImageHost("awkward_sa"))

    def saquery(self, *arguments):
        return self.host.ours("saquery", *arguments).ok()

    def test_busy_and_redirect(self):
        self.assertEqual([1, 1, 1, 77], [sent.qp for sent in self.saquery("NR", 1).sent])

    def test_a_name_with_a_colon_and_a_slash(self):
        name = "MF0;leaf01:MQM9700/U1"
        port = self.saquery("--json", "PIR", f"{name}/3").json()["records"][0]
        self.assertEqual((5, 3), (port["end_port_lid"], port["port"]))
        for pair, lids in (f"{name}:1", (5, 1)), (f"1:{name}", (1, 5)):
            path = self.saquery("--json", "--src-to-dst", pair).json()["records"][0]
            self.assertEqual(lids, (path["slid"], path["dlid"]))

    def test_a_name_that_several_nodes_have(self):
        self.assertEqual("2\n3\n", self.saquery("-L", "localhost HCA-1").stdout)
        first = self.saquery("-l", "localhost HCA-1")
        self.assertEqual("2\n", first.stdout)
        self.assertIn("several nodes", first.stderr)

    def test_a_description_stays_text(self):
        self.assertEqual('evil\\x1b[2J"\n', self.saquery("-O", 4).stdout)
        self.assertEqual('evil\x1b[2J"', self.saquery("-O", 4, "--json").json()["records"][0]["name"])

    def test_keys_are_hidden_unless_asked_for(self):
        for arguments in ["SMIR"], ["SMIR", "--json"], ["PIR", 1], ["PIR", 1, "--json"]:
            self.assertNotIn("5ec2e7", self.saquery("--smkey", 1, *arguments).stdout)
            self.assertIn("5ec2e7", self.saquery("--smkey", 1, "-K", *arguments).stdout)
