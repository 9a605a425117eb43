"""What all fabric commands share: ibdiag.conf, keys, node name maps and addresses."""

import harness

M_KEY, SM_KEY = slice(24, 32), slice(36, 44)


class Config(harness.TestCase):
    def setUp(self):
        self.host = self.use(harness.ImageHost("keyed", "a:active b:active b:active"))

    def query(self, config, *options, **more):
        return self.host.ours("smpquery", "-z", self.file(config, "ibdiag.conf"), *options, "NI", 1, **more)

    def first_sent(self, config, *options):
        sent = self.query(config, *options).sent[0]
        return sent.device, sent.port, sent.timeout_ms, int.from_bytes(sent.mad[M_KEY], "big")

    def test_every_key_is_used_and_options_win(self):
        config = "# defaults\nCA=b\nPort=2\ntimeout=50\nMLX_EPI=false\nm_key=0x1234\nsa_key=7\nnd_format=%h %d\n"
        self.assertEqual(self.first_sent(config), ("b", 2, 50, 0x1234))
        self.assertEqual(self.query(config).ok().stderr, "")
        self.assertEqual(self.first_sent(config, "-C", "a", "-P", 1, "-t", 70, "-y", 0), ("a", 1, 70, 0))
        sa_request = self.host.ours("saquery", "-z", self.file(config)).ok().requests[0]
        self.assertEqual(int.from_bytes(sa_request[SM_KEY], "big"), 7)

    def test_as_people_type_it(self):
        config = '\ufeff  ca = "b"  # the second\r\n\r\nM_KEY\t=\t4660'
        self.assertEqual(self.first_sent(config), ("b", 1, 500, 0x1234))

    def test_an_empty_device_is_any(self):
        self.assertEqual(self.first_sent("CA=\n")[0], "a")

    def test_a_mistake_names_its_line_and_sends_nothing(self):
        for line, part in (
            ("Port=300", "0 to 254"),
            ("timeout=5s", "not a number"),
            ("CA b", "KEY=VALUE"),
            ("MLX_EPI=2", "true"),
        ):
            result = self.query(f"\n{line}\n")
            self.assert_fails(result, "ibdiag.conf line 2", part)
            self.assertEqual(result.sent, [])

    def test_an_unknown_key_is_warned_of(self):
        self.assertIn("line 1: ignoring the unknown key 'mkey'", self.query("mkey=1\nm_key=0x1234").ok().stderr)

    def test_no_message_repeats_a_key(self):
        starts = ("CA=b ", "CA=b;", "Port=1 ", "timeout=50 ", "MLX_EPI=true ", "sa_key=1 ", "other=1 ")
        lines = [f"{start}m_key=0x5ec2e7" for start in starts]
        for line in (*lines, "m_key 0x5ec2e7", "m_key:0x5ec2e7 x=1", "0x5ec2e7=m_key", "m_key=0x5ec2e7;"):
            result = self.query(line)
            self.assertIn("line 1", result.stderr)
            self.assertNotIn("5ec2e7", result.stdout + result.stderr)

    def test_a_missing_file_is_an_error(self):
        self.assert_fails(self.host.ours("smpquery", "-z", "missing.conf", "NI", 1), "missing.conf")

    def test_a_word_prompts_for_the_key(self):
        self.assertIn("M_Key: ", self.query("", "-y", "ask", stdin="0x1234\n").ok().stderr)
        self.assert_fails(self.query("", "-y", "ask", stdin=""), "--m_key", status=2)

    def test_no_key_is_echoed(self):
        for result in (self.query("m_key=0xfeedz"), self.query("", "-y", "0xfeedz"), self.query("m_key=0xfeed", "-d")):
            self.assert_fails(result)
            self.assertNotIn("feed", result.stdout + result.stderr)

    def test_debug_traces_on_stderr(self):
        quiet, traced = self.query("m_key=0x1234").ok(), self.query("m_key=0x1234", "-d").ok()
        self.assertEqual(traced.stdout, quiet.stdout)
        self.assertRegex(traced.stderr, "NodeInfo.* of LID 1: sent")


class OnIbsim(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(4, 2)))
        cls.leaf = f"{cls.fabric.guid('pod1-leaf02'):#018x}"

    def name(self, name_map):
        return self.fabric.ours("smpquery", "--node-name-map", self.file(name_map, "names"), "-G", "ND", self.leaf)

    def test_names_are_read_as_the_old_tools_read_them(self):
        for lines in ('{} "rack 7"\n', "# names\n\n  {}\track7\n", '0x1 "x"\n{0} "first" # why\n{0} "second"\n', ""):
            name_map = self.file(lines.format(self.leaf))
            self.assert_same(self.fabric, "smpquery", "--node-name-map", name_map, "-G", "ND", self.leaf)

    def test_a_name_keeps_its_hash_sign_and_not_its_line_end(self):
        self.assertRegex(self.name(f'{self.leaf} "leaf #2"\r\n').ok().stdout, r"\.leaf #2\n$")
        self.assertRegex(self.name(f"{self.leaf} leaf # two\r\n".encode("utf-16")).ok().stdout, r"\.leaf\n$")

    def test_a_bad_line_of_a_name_map_is_named(self):
        for line, part in (('0002000300004444 "a"', "not a GUID"), ('0x1 "a', "closing quote"), ("0x1", "no name")):
            self.assert_fails(self.name(f"\n{line}\n"), "names line 2", part)

    def test_each_kind_of_address(self):
        self.assert_same(self.fabric, "smpquery", "NI", hex(self.fabric.lid("pod1-leaf02")))
        self.assert_same(self.fabric, "smpquery", "-D", "NI", "0,1,3")
        self.assert_same(self.fabric, "smpquery", "-G", "NI", self.leaf)

    def test_an_unknown_guid(self):
        self.assert_fails(self.fabric.ours("smpquery", "-G", "NI", "0xdead"), "no path to port GUID 0x000000000000dead")

    def test_a_malformed_address_sends_nothing(self):
        for kind, texts in (("-L", "0 0xc000 65537 1x"), ("-D", "1,2 0,257 0,,1"), ("-G", "0 leaf 0002000300004444")):
            for text in texts.split():
                result = self.fabric.metered.ours("smpquery", kind, "NI", text)
                self.assert_fails(result, f"'{text}'", status=2)
                self.assertEqual(result.requests, [])

    def test_a_guid_on_a_subnet_with_its_own_prefix(self):
        config = self.file("subnet_prefix 0xfec0000000000077\n")
        fabric = self.use(harness.Fabric(self.fabric.topology, opensm_arguments=f"-F {config}"))
        result = fabric.metered.ours("smpquery", "-G", "ND", self.leaf).ok()
        self.assertIn("pod1-leaf02", result.stdout)
        self.assertIn(bytes.fromhex("fec0000000000077" + self.leaf[2:]), result.requests[0])
