"""PCIe, the machine's settings and the kernel's log, on made-up trees. host_pcie_checks.py has a real kernel's."""

import struct

from harness.sysfs import Sysroot
from test_host import OnTree, WithState

ROOT_PORT, UPSTREAM = "0000:00:01.0", "0000:02:00.0"
GPU = {"vendor": "0x10de", "device": "0x2330", "class": "0x030200"}


def config(acs_control=0, read_request=2):
    """With the capability of PCI Express, and after another extended one, that of ACS."""
    space = bytearray(4096)
    space[0x34] = 0x40
    struct.pack_into("<BB6xH", space, 0x40, 0x10, 0, read_request << 12)
    struct.pack_into("<I", space, 0x100, 0x148 << 20 | 0x1)
    struct.pack_into("<I2xH", space, 0x148, 0x0D, acs_control)
    return bytes(space)


class BehindASwitch(WithState):
    """Two cards behind one PCIe switch."""

    def setUp(self):
        super().setUp()
        self.tree = Sysroot(self.folder())
        for card in range(2):
            self.tree.add(f"mlx5_{card}", at=f"{ROOT_PORT}/{UPSTREAM}/0000:03:0{card}.0/0000:1{card}:00.0")
        self.root_port = f"/sys/devices/pci0000:00/{ROOT_PORT}"
        self.upstream = f"{self.root_port}/{UPSTREAM}"

    def add_gpu(self):
        self.tree.add_function(f"{ROOT_PORT}/{UPSTREAM}/0000:03:08.0/0000:18:00.0", **GPU)

    def not_checked(self):
        return {
            rule["rule"]: rule["reason"] for rule in self.host("--check", "--json").json()["summary"]["rules_not_run"]
        }

    def test_an_uplink_that_trained_badly_is_one_finding(self):
        self.assert_finds(0, [])
        self.tree.write(self.upstream, {"current_link_speed": "2.5 GT/s PCIe", "current_link_width": 4})
        message = self.assert_finds(1, ["warning pcie-degraded mlx5_0 mlx5_1"])
        self.assertIn(f"from {UPSTREAM} to {ROOT_PORT}: expected 32 GT/s x16, found 2.5 GT/s x4", message)
        self.tree.write("/sys/class/dmi/id", {"sys_vendor": "QEMU"})
        self.assert_finds(0, [])

    def test_an_uplink_that_is_slow_by_design(self):
        self.tree.write(self.root_port, {"max_link_speed": "16.0 GT/s PCIe"})
        self.tree.write(self.upstream, {"current_link_speed": "16.0 GT/s PCIe"})
        self.assert_finds(1, ["warning pcie-degraded mlx5_0 mlx5_1"])
        self.add_gpu()
        self.assert_finds(0, ["info pcie-degraded mlx5_0 mlx5_1"])
        for card in range(2):
            self.tree.write(f"mlx5_{card}/ports/1", {"rate": "200 Gb/sec (4X HDR)"})
        self.assert_finds(0, [])

    def test_errors_at_either_end(self):
        def count(folder, kind, total):
            self.tree.write(folder, {f"aer_dev_{kind}": f"Undefined 0\nDLP {total}\nTOTAL_ERR_{kind.upper()} {total}"})

        count("mlx5_0/device", "correctable", 3)
        self.assert_finds(0, [])
        count("mlx5_0/device", "nonfatal", 2)
        self.assert_finds(0, ["info pcie-errors mlx5_0"])
        self.assert_finds(0, ["info pcie-errors mlx5_0"], "--state", self.state)
        count("mlx5_0/device", "nonfatal", 3)
        self.assert_finds(1, ["warning pcie-errors mlx5_0"], "--state", self.state)
        self.wait(4000)
        count(self.root_port, "fatal", 1)
        for arguments in [], ["--state", self.state]:
            message = self.assert_finds(1, ["warning pcie-errors mlx5_0 mlx5_1", "info pcie-errors mlx5_0"], *arguments)
            self.assertIn(f"at {ROOT_PORT} since the machine started: 1 fatal", message)
        self.wait(4000)
        self.assert_finds(0, ["info pcie-errors mlx5_0", "info pcie-errors mlx5_0 mlx5_1"], "--state", self.state)

    def test_acs_drains_only_where_it_slows_gpus_and_serves_nothing(self):
        self.tree.path("mlx5_0/device/../config").write_bytes(config(acs_control=0x1D))
        self.tree.path("mlx5_1/device/../config").write_bytes(config(acs_control=0x01))
        self.assert_finds(0, ["info acs-on mlx5_0"])
        self.add_gpu()
        self.assert_finds(1, ["warning acs-on mlx5_0"])
        self.tree.write("mlx5_1/device/iommu_group", {"type": "DMA-FQ"})
        self.assert_finds(0, ["info acs-on mlx5_0", "info iommu-on mlx5_1"])
        self.tree.write("/sys/class/dmi/id", {"sys_vendor": "Microsoft Corporation"})
        self.assert_finds(0, [])

    def test_read_requests(self):
        self.tree.path("mlx5_0/device/config").write_bytes(config(read_request=5))
        self.tree.path("mlx5_1/device/config").write_bytes(config(read_request=2))
        self.assertIn("512 bytes, where mlx5_0 has 4096", self.assert_finds(0, ["info read-request-differs mlx5_1"]))

    def test_what_needs_root_is_not_checked_without_it(self):
        for folder in ("mlx5_0/device", "mlx5_0/device/.."):
            self.tree.path(f"{folder}/config").write_bytes(config(acs_control=0x1D)[:64])
        self.assert_finds(0, [])
        for rule in ("acs-on", "read-request-differs"):
            self.assertEqual(self.not_checked()[rule], "only root may read it")


class SharedLink(OnTree):
    def setUp(self):
        self.tree = Sysroot(self.folder())
        for function in range(2):
            self.tree.add(f"mlx5_{function}", at=f"{ROOT_PORT}/0000:10:00.{function}")

    def test_ports_that_exceed_their_card_are_its_makers_choice(self):
        self.assert_finds(0, [])

    def test_a_slot_that_carries_either_port_and_not_both(self):
        for device in ("mlx5_0", "mlx5_1"):
            self.tree.write(f"{device}/ports/1", {"rate": "200 Gb/sec (4X HDR)"})
            self.tree.write(f"{device}/device", {"current_link_speed": "16 GT/s", "../max_link_speed": "16 GT/s"})
        self.assert_finds(1, ["warning pcie-degraded mlx5_0 mlx5_1"])
        self.assertIn("252 of the ports' 400 Gb/s", " ".join(self.host("--check").stdout.split()))


class Cards(WithState):
    def add_card(self, way="0000:00:09.0/0000:99:00.0", driver=None, **files):
        folder = self.tree.add_function(way, **files)
        if driver:
            self.tree.path(f"{folder}/driver").symlink_to(f"../../../bus/pci/drivers/{driver}")

    def test_a_card_whose_probe_failed(self):
        self.add_card()
        self.add_card("0000:00:09.0/0000:99:00.1")
        self.assertIn("its like at 0000:10:00.0 has one", self.assert_finds(1, ["warning device-missing 0000:99:00.0"]))

    def test_cards_that_need_no_device(self):
        self.add_card(driver="vfio-pci")
        self.add_card("0002:00:01.0/0000:12:00.1", driver="mlx5_core")  # the second function of a bond
        self.add_card("0000:00:0a.0/0000:9a:00.0", device="0xa2dc")  # a BlueField in DPU mode
        self.add_card("0000:00:0b.0/0000:9b:00.0", driver="mlx5_core", subsystem_device="0x0022")
        self.assert_finds(0, [])
        self.assert_finds(0, [], "--exclude", "mlx5_1")

    def test_a_card_that_left_the_bus(self):
        self.assert_finds(0, [], "--state", self.state)
        self.assert_finds(0, [], "--state", self.state, "--exclude", "mlx5_1")
        self.tree.path("mlx5_1").unlink()
        self.tree.path("/sys/bus/pci/devices/0000:11:00.0").unlink()
        self.assert_finds(1, ["warning device-missing 0000:11:00.0"], "--state", self.state)

    def test_a_device_that_was_renamed(self):
        self.assert_finds(0, [], "--state", self.state)
        self.tree.path("mlx5_1").rename(self.tree.path("rail1"))
        for folder in ("/sys/class", "rail1/device"):
            self.tree.write(f"{folder}/infiniband_verbs/uverbs1", {"ibdev": "rail1"})
        self.assert_finds(0, [], "--state", self.state)


class Machine(OnTree):
    def test_its_name(self):
        self.assertIsNone(self.host("--json").json()["hostname"])
        self.tree.write("/etc", {"hostname": "gpu017"})
        self.assertEqual(self.host("--json").json()["hostname"], "gpu017")

    def test_gpudirect_by_peermem_or_by_dma_buf(self):
        self.tree.write("/proc/driver/nvidia", {"version": "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64"})
        self.assert_finds(0, [])
        self.tree.write("/proc/driver/nvidia", {"version": "NVRM version: NVIDIA UNIX x86_64 Kernel Module"})
        self.assert_finds(0, ["info gpudirect-missing"])
        self.tree.write("/sys/module/nvidia_peermem", {"version": "550.90.07"})
        self.assert_finds(0, [])

    def test_the_memlock_of_slurmd_and_of_nothing_else(self):
        def limit(pid, name, soft, hard):
            self.tree.write(f"/proc/{pid}", {"comm": name, "limits": f"Max locked memory  {soft}  {hard}  bytes"})

        limit(7, "sshd", 65536, 65536)
        self.tree.write("/run", {"slurmd.pid": 7})
        self.assertIn("memlock-low (no slurmd was found)", self.host("--check").ok().stdout)
        limit(8, "slurmd", 65536, "unlimited")
        self.assert_finds(0, [])
        limit(8, "slurmd", 65536, 8388608)
        self.assertIn("found 8192 KiB", self.assert_finds(1, ["warning memlock-low"]))

    def test_umad_devices_and_no_issm(self):
        self.tree.write("/sys/class/infiniband_mad", {"abi_version": 5, "umad0/ibdev": "mlx5_0"})
        self.assert_finds(0, ["info umad-missing mlx5_1"])
        self.tree.write("/sys/class/infiniband_mad", {"umad1/ibdev": "mlx5_1"})
        self.assert_finds(0, [])


class KernelLog(OnTree):
    TIMEOUT = "mlx5_core 0000:11:00.0: 2RST_QP(0x50a) timeout. Will cause a leak of a command resource"
    HEALTH = "mlx5_core 0000:11:00.0: poll_health:801:(pid 0): device's health compromised - reached miss count"

    def log(self, *texts, age=120, priority=3):
        records = [f"{priority},{at},{(90000 - age) * 10**6},-;{text}\n SUBSYSTEM=pci" for at, text in enumerate(texts)]
        self.tree.write("/dev", {"kmsg": "\n".join(records)})
        self.tree.write("/proc", {"uptime": "90000.25 100.00"})

    def test_a_failing_card_is_one_error_for_the_quiet_window(self):
        self.log(self.HEALTH, self.TIMEOUT, self.HEALTH)
        self.assertIn('miss count" 2 min ago, the last of 2', self.assert_finds(2, ["error kernel-error mlx5_1"]))
        self.assert_finds(0, ["info kernel-error mlx5_1"], "--quiet-window", 100)
        self.assert_finds(0, [], "--exclude", "mlx5_1")

    def test_a_hot_module_warns(self):
        self.log("mlx5_core 0000:10:00.0: Port module event[error]: module 0, Cable error, High Temperature")
        self.assert_finds(1, ["warning kernel-error mlx5_0"])

    def test_everyday_complaints_drain_nothing(self):
        self.log(
            "mlx5_core 0000:10:00.0: mlx5_pcie_event:299:(pid 5): Detected insufficient power on the PCIe slot (27W).",
            "mlx5_core 0000:12:00.0: mlx5_cmd_out_err:838:(pid 9): ACCESS_REG(0x805) op_mod(0x1) failed",
            "nvme 0000:77:00.0: unrecoverable hardware error",
        )
        self.assert_finds(0, ["info kernel-error mlx5_0", "info kernel-error mlx5_2"])

    def test_a_program_cannot_speak_for_the_kernel(self):
        self.log(self.HEALTH, priority=12)
        self.assert_finds(0, [])

    def test_a_lockup_counts_only_in_the_driver(self):
        start = ["watchdog: BUG: soft lockup - CPU#7 stuck for 26s!", "Modules linked in: mlx5_core"]
        self.log(*start, " ? mlx5e_napi_poll+0x1a/0x40 [mlx5_core]", " </IRQ>", " mlx5e_napi_poll+0x1a/0x40")
        self.assert_finds(0, [])
        self.log(*start, " mlx5e_poll_ico_cq+0x8b/0x1a0 [mlx5_core]")
        self.assert_finds(2, ["error kernel-error"])
