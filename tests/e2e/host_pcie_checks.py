"""The platform on a real kernel, in a machine with a PCIe switch and an IOMMU, against lspci and dmesg.

Soft-RoCE has no PCI function, so a made-up device is laid over the emulated network card's. test_roce_guest.py boots
the machine and runs these.
"""

import re


MACHINE = """
-machine q35 -smbios type=1,manufacturer=Metal -device intel-iommu
-device pcie-root-port,id=root,chassis=1 -device x3130-upstream,id=up,bus=root
-device xio3130-downstream,id=down,bus=up,chassis=2 -device pcie-root-port,id=spare,chassis=3
-device e1000e,bus=down,romfile= -device e1000e,bus=spare,romfile=
"""
RIG_SETTINGS = [f"IN_VM_QEMU={' '.join(MACHINE.split())}", "IN_VM_APPEND=intel_iommu=on"]
BUS = "/sys/bus/pci/devices"
CARD, DOWNSTREAM, LIKE = "0000:03:00.0", "0000:02:00.0", "0000:04:00.0"

LAY_OVER = f"""
mkdir -p /tmp/node/sys/class/infiniband/card0/ports/1 && cd /tmp/node
ln -s /dev /proc . && ln -s /sys/bus sys && ln -s /sys/class/iommu /sys/class/dmi sys/class
cd sys/class/infiniband/card0 && ln -s {BUS}/{CARD} device && cd ports/1
echo '4: ACTIVE' >state; echo '5: LinkUp' >phys_state; echo InfiniBand >link_layer; echo '2.5 Gb/sec (1X SDR)' >rate
"""


class Checks:
    @classmethod
    def setUpClass(cls):
        cls.guest.shell(LAY_OVER).ok()

    def host(self, *arguments):
        return self.guest.ours("--sysroot", "/tmp/node", "host", "--json", *arguments).json()

    def messages(self, rule):
        return [finding["message"] for finding in self.host("--check")["findings"] if finding["rule"] == rule]

    def test_the_card_is_as_lspci_says(self):
        for bits in ("2000", "5000"):
            self.guest.run("setpci", "-s", CARD, f"CAP_EXP+8.w={bits}:7000").ok()
            (card,) = self.host()["devices"]
            listing = self.guest.run("lspci", "-vv", "-s", CARD).ok().stdout
            self.assertIn(f"MaxReadReq {card['pcie_read_request_bytes']} bytes", listing)
        self.assertRegex(
            listing, rf"LnkSta:\s+Speed {card['pcie_speed_mts'] / 1000}GT/s, Width x{card['pcie_width']}\b"
        )
        self.assertEqual((card["pci_address"], card["iommu"]), (CARD, "translating"))
        bridge = self.guest.run("lspci", "-vv", "-s", DOWNSTREAM).ok().stdout
        self.assertEqual(card["acs_redirects"], bool(re.search(r"ACSCtl:.*ReqRedir\+", bridge)))
        self.assertEqual(self.messages("pcie-degraded") + self.messages("pcie-errors"), [])

    def test_acs_is_as_lspci_says(self):
        """Of QEMU's bridges only a root port has ACS, so its registers stand in for those of a switch's port."""
        (root_port,) = re.findall(r"pci0000:00/([^/]+)", self.guest.run("realpath", f"{BUS}/{CARD}").stdout)
        way = f"/tmp/acs/sys/devices/{root_port}/0000:01:00.0/{DOWNSTREAM}"
        self.guest.shell(
            f"mkdir -p {way}/{CARD} /tmp/acs/sys/class/infiniband/card0 && ln -s {BUS}/{root_port}/config {way} &&"
            f" ln -s {way}/{CARD} /tmp/acs/sys/class/infiniband/card0/device"
        ).ok()
        for control, redirects in ("0001", False), ("001d", True):
            self.guest.run("setpci", "-s", root_port, f"ECAP_ACS+6.w={control}").ok()
            listing = self.guest.run("lspci", "-vv", "-s", root_port).ok().stdout
            (card,) = self.guest.ours("--sysroot", "/tmp/acs", "host", "--json").json()["devices"]
            self.assertEqual(
                (card["acs_redirects"], bool(re.search(r"ACSCtl:.*ReqRedir\+", listing))), (redirects,) * 2
            )

    def test_the_like_card_has_no_device(self):
        (message,) = self.messages("device-missing")
        self.assertIn(f"{LIKE} has no RDMA device, though its like at {CARD} has one", message)

    def test_the_log_has_what_the_kernel_said_and_not_what_a_program_did(self):
        self.guest.shell("ip link add spare type dummy && ip link set spare up name mlx5ACCESS_REG").ok()
        self.guest.shell(f"echo '<3>mlx5_core {CARD}: unrecoverable hardware error' >/dev/kmsg").ok()
        (said,) = re.findall("mlx5ACCESS_REG: renamed.*", self.guest.run("dmesg").ok().stdout)
        self.assertEqual(self.messages("kernel-error"), [f'The kernel said "{said}" 0 min ago.'])

    def test_memlock_is_that_of_slurmd(self):
        start = "cp /bin/sleep /tmp/slurmd; (ulimit -l 64; exec /tmp/slurmd 600) &>/dev/null & echo $!; sleep 1"
        self.addCleanup(self.guest.stop, int(self.guest.shell(start).ok().stdout))
        self.assertIn("found 64 KiB", *self.messages("memlock-low"))

    def test_another_user_is_told_what_was_not_checked(self):
        user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "/run/rdmascope"]
        report = self.guest.run(*user, "--sysroot", "/tmp/node", "host", "--check", "--json").json()
        denied = {rule["rule"] for rule in report["summary"]["rules_not_run"] if "root" in rule["reason"]}
        self.assertLessEqual({"acs-on", "read-request-differs", "kernel-error"}, denied)
        self.assertTrue(report["complete"])
