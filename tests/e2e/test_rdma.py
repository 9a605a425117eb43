"""rdma on the demo's host: its grammar, its filters and its errors."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import harness


def rdma(words, *more, **options):
    return harness.ours("--demo", "rdma", *words.split(), *more, **options)


def column(words, key):
    return [row.get(key) for row in rdma(f"-j {words}").ok().json()]


class Listings(harness.TestCase):
    def test_context(self):
        self.assertEqual(rdma("res show ctx pid 980").ok().stdout, "dev mlx5_0 ctxn 0 pid 980 comm ibv_rc_pingpong \n")

    def test_srq_shows_the_intersection(self):
        row = "dev mlx5_0 srqn 0 type BASIC lqpn {} pdn 2 comm [ib_ipoib] \n"
        self.assertEqual(rdma("res show srq srqn 0").ok().stdout, row.format("125-128,130-140"))
        self.assertEqual(rdma("res show srq lqpn 126-141").ok().stdout, row.format("126-128,130-140"))
        self.assertEqual(rdma("res show srq lqpn 127").ok().stdout, row.format("127"))
        self.assertEqual(rdma("res show srq lqpn 127,125-126,135").ok().stdout, row.format("125-127,135"))
        self.assertEqual(rdma("res show srq lqpn 129").ok().stdout, "")

    def test_system_has_json(self):
        settings = {"netns": "shared", "privileged-qkey": False, "monitor": True, "copy-on-fork": True}
        self.assertEqual(rdma("-j sys").ok().json(), [settings])

    def test_frmr_pools(self):
        commands = "res set frmr_pools dev mlx5_1 pinned 0:40:0:0 9\nres show frmr_pools pinned 1-99\n"
        self.assertEqual(
            rdma("-b -", stdin=commands).ok().stdout,
            "dev mlx5_1 key 0:40:0:0 queue 6 in_use 2 max_in_use 8 pinned 9 \n",
        )
        self.assertEqual(column("-d res show frmr_pools dev mlx5_0", "num_dma_blocks"), [16, 64, 256])
        rdma("res set frmr_pools dev mlx5_0 aging 30").ok()
        self.assert_fails(rdma("res set frmr_pools dev mlx5_0 pinned 0:40:0 9"), "VENDOR:BLOCKS:ACCESS:ATS")

    def test_raw_data_is_filtered_and_listed_once(self):
        def numbers(words):
            return [int.from_bytes(bytes(data[9:12]), "big") for data in column(f"-r {words}", "data")]

        self.assertEqual(numbers("res show qp pid 980"), [160])
        self.assertEqual(sorted(numbers("res show qp")), sorted(column("res show qp", "lqpn")))
        self.assertRegex(rdma("-r res show mr mrn 1").ok().stdout, r"^dev mlx5_0 data <(\d+,){47}\d+>\n$")
        self.assert_fails(rdma("-r res show qp lqpn 194"), "qp 194 has no port yet")

    def test_new_capabilities_have_names(self):
        self.assertIn("LINK_SPEED_NDR", column("-d link show mlx5_0/1", "caps")[0])


class Filters(harness.TestCase):
    def test_keys(self):
        key = column("res show mr mrn 1", "rkey")[0]
        for name in ("rkey", "lkey"):
            self.assertEqual(column(f"res show mr {name} 0x{key}", "mrn"), [1])
            self.assertEqual(column(f"res show mr {name} {int(key, 16)}", "mrn"), [1])

    def test_lengths_have_64_bits(self):
        self.assertEqual(column(f"res show mr mrlen {2 ** 34}", "mrn"), [1])
        self.assertEqual(column(f"res show mr mrlen 0,{2 ** 32 + 4096}", "mrn"), [])

    def test_an_absent_field_matches_nothing(self):
        self.assertEqual(column("res show cq poll-ctx direct", "cqn"), [])
        self.assertEqual(column("res show cm_id qp-type smi", "cm-idn"), [])
        self.assertEqual(set(column("res show qp path-mig-state migrated", "type")), {"RC"})

    def test_an_abbreviation_is_one_filter(self):
        self.assertEqual(column("res show qp p 980", "lqpn"), [160])

    def test_a_counter_matches_by_any_of_its_qps(self):
        self.assertEqual(column("stat qp show link mlx5_0/1 lqpn 178", "lqpn"), [[178, 179]])

    def test_one_qp_by_number(self):
        self.assertEqual(column("res show qp lqpn 1", "ifname"), ["mlx5_0", "mlx5_1"])
        self.assertEqual(column("res show qp lqpn 194", "state"), ["RESET"])
        self.assertEqual(column("res show qp lqpn 0160", "lqpn"), [160])
        self.assertEqual(column(f"res show qp lqpn {2 ** 32 + 160}", "lqpn"), [])

    def test_refusals(self):
        for words, reason in {
            "qp lqpn 20-17": "runs backwards",
            "qp lqpn 17 lqpn 18": "given twice",
            "qp lqpn 1x": "not a number",
            "qp lqpn": "incomplete",
            "qp type XY": "none of: SMI GSI RC",
            "qp link mlx5_0/1x": "no port '1x'",
            "qp link mlx5_0/0": "no port '0'",
            "cm_id dev-type ca": "not a filter",
            "cm_id transport-type ib": "not a filter",
            "cm_id src-addr host": "not an IP address",
        }.items():
            with self.subTest(words):
                self.assertEqual(rdma(f"res show {words}").ok(1).stdout, "")
                self.assert_fails(rdma(f"res show {words}"), reason)


class Errors(harness.TestCase):
    def test_each_names_its_cause(self):
        for words, reason in {
            "bogus": "unknown word 'bogus'",
            "res show bogus": "unknown word 'bogus'",
            "link show mlx5_0/1 junk": "unexpected word 'junk'",
            "link add foo": "expected type",
            "dev show mlx5": "this host has mlx5_0, mlx5_1",
            "dev set mlx5_0 name mlx5_1": "another device has that name",
            f"dev set mlx5_0 name {'x' * 2000}": "1 to 63 bytes",
            "dev set mlx5_0 name mlx5_0/1": "no slash",
            "stat qp set link mlx5_0/1 auto type on optional-counters": "expected on or off",
            "stat qp set link mlx5_0/1 auto type on bogus": "unexpected word 'bogus'",
            "stat qp show link mlx5_0/1 optional-counters on": "not a filter",
            "stat qp bind link mlx5_0 lqpn 160": "needs one port",
            "stat qp bind link mlx5_0/1 lqpn 160-161": "one number",
            "stat qp unbind link mlx5_0/1 cntn 9": "no counter 9",
            "stat set link mlx5_0/1 optional-counters foo": "it has cc_rx_ce_pkts,",
        }.items():
            with self.subTest(words[:60]):
                self.assert_fails(rdma(words), reason, status=1)

    def test_a_failed_write(self):
        with open("/dev/full", "w") as full:
            self.assert_fails(rdma("link", stdout=full), "cannot write", status=1)

    def test_help_needs_no_kernel(self):
        for words in ("", "help", "dev help", "link help", "res help", "sys help", "stat help", "monitor help"):
            self.assertIn("Usage: rdma", harness.ours("--sysroot", "/none", "rdma", *words.split()).ok().stdout)

    def test_options_as_the_manual_spells_them(self):
        self.assertEqual(rdma("-json -details -pretty link").ok().stdout, rdma("link -jdp").ok().stdout)
        self.assertEqual(rdma("-j -pr res show cq").ok().stdout, rdma("-j -p -raw res show cq").ok().stdout)
        self.assertEqual(rdma("-force -batch -", stdin="bogus\nlink\n").ok(1).stdout, rdma("link").stdout)


class Batches(harness.TestCase):
    def test_commands_are_independent(self):
        said = rdma("-b", self.file("res show qp link mlx5_0 lqpn 1\nres show qp lqpn 160\n")).ok().stdout
        self.assertEqual([line.split()[3] for line in said.splitlines()], ["1", "160"])

    def test_a_new_device_is_known(self):
        said = rdma("-b", self.file("dev add smi0 type smi parent mlx5_0\ndev show smi0\n")).ok().stdout
        self.assertIn("type smi parent mlx5_0", said)

    def test_a_failure_names_its_line(self):
        batch = self.file("sys\n\nlink show nothing\nsys\n")
        self.assert_fails(rdma("-b", batch), "line 3: no RDMA device", status=1)
        self.assertEqual([rdma(flags, batch).stdout.count("netns") for flags in ("-b", "-f -b")], [1, 2])

    def test_as_people_write_them(self):
        text = "\ufeff# ports\r\n  link \\\r\n show 'mlx5_0/1'  # first\r\n\r\nsys"
        expected = rdma("link show mlx5_0/1").stdout + rdma("sys").stdout
        self.assertEqual(rdma("-b -", stdin=text).ok().stdout, expected)
        for encoding in ("utf-8", "utf-16-le"):
            self.assertEqual(rdma("-b", self.file(text.encode(encoding))).ok().stdout, expected)


class Monitor(harness.TestCase):
    def test_a_signal_closes_the_array(self):
        with subprocess.Popen([harness.PROGRAM, "--demo", "rdma", "-j", "monitor"], stdout=subprocess.PIPE) as monitor:
            while "SigBlk:\t0000000000000000" in Path(f"/proc/{monitor.pid}/status").read_text():
                time.sleep(0.01)
            os.kill(monitor.pid, signal.SIGTERM)
            self.assertEqual(json.loads(monitor.stdout.read()), [])
