"""The settings of --expect, --expect-like, --brief, and the HealthCheckProgram on a real slurmctld."""

import re

import harness
from harness.sysfs import NO_GID, Sysroot
from test_host import DOWN, OnTree


class Terms(harness.TestCase):
    """The demo's RoCE port has MTU 9000, GID 3, PFC on 3, trust dscp and ToS 106; its IPoIB has MTU 4092."""

    def expect(self, text):
        return harness.ours("--demo", "host", "--json", "--expect", text)

    def test_met(self):
        for text in (
            "1x200,link-layer=roce,mtu=9000,gid=3,pfc=3,trust=DSCP,tos=0x6a",
            "2,mtu=4096",
            "mtu=1500",
            "firmware=28.39.1002",
            "firmware=28.39.*",
            "firmware=28.9.1+",
            *(f"pcie={link}" for link in ("gen5x16", "Gen4 x16", "32x16", "32.0 GT/s x8", "x16", "gen5", "5GT/s")),
        ):
            self.assertEqual(self.expect(text).ok().json()["findings"], [], text)

    def test_unmet(self):
        for text, said in {
            "mtu=9000": "with MTU 9000: expected 2, found 1; mlx5_0 port 1 has MTU 4092.",
            "gid=5": "expected 1, found 0; mlx5_1 port 1 has GID index 3.",
            "2,gid=3": "expected 2, found 1.",
            "pfc=3,4,tos=96": "PFC on 3,4, ToS 96: expected 1, found 0; mlx5_1 port 1 has PFC on 3 and has ToS 106",
            "pfc=none": "has PFC on 3",
            "trust=pcp": "has trust dscp",
            "firmware=28.38.1002": "has firmware 28.39.1002",
            "firmware=28.40+": "has firmware 28.39.1002",
            "pcie=gen6x16": "has PCIe link 32 GT/s x16",
        }.items():
            (finding,) = self.expect(text).ok(2).json()["findings"]
            self.assertIn(said, finding["message"])

    def test_refused(self):
        bad = "mtu=9k mtu=12 gid=-1 pfc=8 pfc= pfc=3+3 trust=l3 tos=256 firmware= pcie=5x16 pcie=4x16 pcie=gen9 pcie=x"
        for text in [*bad.split(), "pcie=", "pcie=32x", "mtu=1500,mtu=9000"]:
            self.assert_fails(self.expect(text), f"--expect {text} ", status=3)


class OnAHost(OnTree):
    def test_4096_is_the_payload_of_rdma(self):
        self.tree.write("/sys/class/net/eth2p1", {"mtu": 4100})
        self.assert_finds(2, ["error expectation-unmet mlx5_2"], "--expect", "mtu=4096", "--skip", "mtu-too-small")
        self.tree.write("/sys/class/net/eth2p1", {"mtu": 4200})
        self.assert_finds(0, [], "--expect", "mtu=4096")

    def test_what_is_not_known_is_not_met(self):
        self.assert_finds(1, ["warning expectation-unmet mlx5_2"], "--expect", "tos=106", complete=False)

    def test_the_slow_port_of_a_cloud_machine_and_one_that_is_faster_than_stated(self):
        self.tree.write("mlx5_2", {"board_id": "MSF0010110035", "ports/1/rate": "40 Gb/sec (4X QDR)"})
        self.tree.write("/sys/class/net/eth2p1", {"mtu": 1500})
        self.assert_finds(0, [], "--expect", "2x200,link-layer=ib")

    def test_brief(self):
        self.assertEqual(self.host("--brief").ok().stdout, "ok\n")
        self.tree.write("mlx5_1/ports/1", {"state": "2: INIT"})
        self.tree.write("mlx5_0/device", {"current_link_width": 8})
        self.assertEqual(
            self.host("--check", "--brief").ok(2).stdout,
            "port-not-active mlx5_1: State: expected ACTIVE, found INIT (LinkUp); pcie-degraded mlx5_0\n",
        )

    def test_brief_stays_one_short_line(self):
        for number in range(3, 40):
            self.tree.add(f"\u00e9t\u00e9\n{number}_{'x' * 30}").write(
                f"\u00e9t\u00e9\n{number}_{'x' * 30}/ports/1", DOWN
            )
        line = self.host("--brief", "--expect", 40).ok(2).stdout
        self.assertEqual((line.count("\n"), len(line.encode()) < 240), (1, True), line)


class Like(OnTree):
    """The third card is of the same model as the others, and slower."""

    def setUp(self):
        self.tree = (
            Sysroot(self.folder()).add("mlx5_0", "Ethernet").add("mlx5_1", "Ethernet").add("mlx5_bond_0", "Ethernet")
        )
        self.tree.write("mlx5_bond_0/ports/1", {"rate": "200 Gb/sec (4X HDR)"})
        for number in range(3):
            self.tree.write(f"/sys/class/net/eth{number}p1", {"mtu": 9000})
        self.tree.write("/etc", {"hostname": "gpu001"})
        self.good = self.file(self.host("--json").ok().stdout)

    def unmet(self):
        findings = self.host("--json", "--expect-like", self.good).ok(2).json()["findings"]
        return " ".join(finding["message"] for finding in findings if finding["rule"] == "expectation-unmet")

    def test_a_host_is_like_itself_under_other_names(self):
        self.tree.path("mlx5_1").rename(self.tree.path("rail1"))
        for folder in ("/sys/class", "rail1/device"):
            self.tree.write(f"{folder}/infiniband_verbs/uverbs1", {"ibdev": "rail1"})
        self.assert_finds(0, [], "--expect-like", self.good)

    def test_a_lost_card_is_one_finding(self):
        self.assert_finds(2, ["error expectation-unmet"], "--expect-like", self.good, "--exclude", "mlx5_0")

    def test_a_fast_port_does_not_stand_in_for_a_slow_one(self):
        self.tree.write("mlx5_bond_0/ports/1", DOWN)
        self.assertIn("like those of gpu001: expected 3, found 2; mlx5_bond_0 port 1 is DOWN", self.unmet())

    def test_each_setting(self):
        self.tree.write("mlx5_0", {"fw_ver": "28.41.1000", "device/current_link_width": 8})
        self.tree.write("/sys/class/net/eth1p1", {"mtu": 1500})
        self.tree.set_addresses("mlx5_1", ["fe80::1", NO_GID, "::ffff:192.0.2.2"], netdev="eth1p1")
        for said in ("28.41.1000, not 28.39.1002", "x8, not 32 GT/s x16", "MTU 1500, not 9000", "index 5, not 3"):
            self.assertIn(said, self.unmet())

    def test_files_that_are_no_good_host(self):
        for text, said in {
            "": "is empty",
            "8x400": "is not",
            self.good.read_text()[:500]: "is cut short",
            self.host("--check", "--json").stdout: "is the result of a check",
            '{"schema": 1, "devices": []}': "has no active port",
        }.items():
            self.assert_fails(self.host("--expect-like", self.file(text)), "--expect-like", said, status=3)


class HealthCheck(OnTree):
    @classmethod
    def setUpClass(cls):
        cls.slurm = cls.keep(harness.Slurm("n[1-4]"))

    def after_check(self, node, options=""):
        """Whether the node is drained, and why."""
        settings = f"PATH={harness.PROGRAM.parent}:$PATH RUN_FOLDER={self.tree}/run\n"
        settings += f"CHECK_OPTIONS='--sysroot {self.tree} {options}'\n"
        script = harness.ROOT / "contrib/slurm/rdmascope-healthcheck"
        self.result = self.slurm.run(script, self.file(settings), env={"SLURMD_NODENAME": node})
        state, reason = self.slurm.run("sinfo", "-h", "-n", node, "-o", "%T|%E").ok().stdout.strip().split("|")
        return bool(re.match("drain", state)), reason

    def test_it_drains_and_resumes(self):
        self.assertEqual(self.after_check("n1"), (False, "none"))
        self.tree.write("mlx5_1/device", {"current_link_width": 8})
        reason = "rdmascope: pcie-degraded mlx5_1: PCIe link: expected 32 GT/s x16, found 32 GT/s x8"
        for _ in range(2):
            self.assertEqual(self.after_check("n1"), (True, reason))
        self.assertEqual(self.slurm.log().count("reason set to: " + reason), 1)
        self.tree.write("mlx5_1/device", {"current_link_width": 16})
        self.assertIn(self.after_check("n1"), ((False, "none"), (False, reason)))  # 24.11 keeps the reason
        self.tree.write("mlx5_1/device", {"current_link_width": 8})
        self.assertEqual(self.after_check("n1"), (True, reason))

    def test_it_leaves_the_reason_of_another(self):
        self.slurm.run("scontrol", "update", "NodeName=n2", "State=DRAIN", "Reason=new disk, see rdmascope:").ok()
        for options in ("", "--expect 8", ""):
            self.assertEqual(self.after_check("n2", options), (True, "new disk, see rdmascope:"))

    def test_a_slip_in_the_options_drains_nothing(self):
        self.assertEqual(self.after_check("n3", "--expect 8y400"), (False, "none"))
        self.assert_fails(self.result, "could not run", "8y400")

    def test_a_node_without_devices_is_drained(self):
        self.tree.remove("/sys/class/infiniband")
        self.assertEqual(self.after_check("n4"), (True, "rdmascope: no RDMA device"))
