"""`host`, ibv_devinfo and ibstat on a real kernel with Soft-RoCE."""

import harness
from harness.guest import Guest
from harness.sysfs import Sysroot

AS_NOBODY = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
NEWER_FLAGS = "\t\t\t\t\t".join(["FLUSH_GLOBAL\n", "FLUSH_PERSISTENT\n", "ATOMIC_WRITE\n"])


class InGuest(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.guest = cls.keep(Guest("newest"))
        cls.guest.run("cp", harness.OPTIMISED_PROGRAM, "/run/rdmascope").ok()  # where any user can reach it
        cls.guest.run("cp", harness.built_rig("hold-qps"), "/run").ok()

    def change(self, script, undo):
        self.guest.shell(script).ok()
        self.addCleanup(lambda: self.guest.shell(undo).ok())

    def rules(self, status):
        return [found["rule"] for found in self.guest.ours("host", "--check", "--json").ok(status).json()["findings"]]

    def test_view_needs_no_root(self):
        pid = self.guest.start(harness.built_rig("hold-qps"), 5)
        self.addCleanup(self.guest.stop, pid)
        (device,) = self.guest.run(*AS_NOBODY, "/run/rdmascope", "host", "--json").ok().json()["devices"]
        port, (process,) = device["ports"][0], device["processes"]
        self.assertEqual((device["name"], device["usable"], device["pci_address"]), ("rxe0", True, None))
        self.assertEqual((port["link_layer"], port["state"], port["netdev"]), ("Ethernet", "ACTIVE", "net0"))
        self.assertEqual([gid["address"] for gid in port["gids"] if gid["index"] == port["gid_index"]], ["192.0.2.1"])
        self.assertEqual((process["pid"], process["name"], process["qp"]), (pid, "hold-qps", 5))
        self.assertRegex(self.guest.ours("host").ok().stdout, rf"\nrxe0 +{pid} +hold-qps +5 ")

    def test_user_job_and_pod(self):
        pid = self.guest.start(*AS_NOBODY, "/run/hold-qps", 1)
        self.addCleanup(self.guest.stop, pid)

        def identity_in(cgroup, script="true"):
            self.guest.shell(f"set -e; mkdir -p {cgroup}; echo {pid} >{cgroup}/cgroup.procs; {script}").ok()
            (process,) = self.guest.run(*AS_NOBODY, "/run/rdmascope", "host", "--json").json()["devices"][0][
                "processes"
            ]
            return process["user"], process["job"], process["pod"]

        self.guest.shell("mount -t cgroup2 none /sys/fs/cgroup").ok()
        self.guest.shell("mkdir /run/v1 && mount -t cgroup -o none,name=v1 none /run/v1").ok()
        self.assertEqual(identity_in("/run/v1/slurm/uid_65534/job_41/step_0"), ("nobody", "41", None))
        self.assertEqual(identity_in("/run/v1"), ("nobody", None, None))

        steps = "/sys/fs/cgroup/system.slice/slurmstepd.scope"
        self.assertEqual(identity_in(f"{steps}/job_42/step_0/user/task_0")[1], "42")
        step = f"{steps}/s5K1KKYAYG5D00/step_0"
        self.assertEqual(identity_in(f"{step}/user/task_0")[1], "s5K1KKYAYG5D00")
        daemon = self.guest.start("bash", "-c", "exec -a 'slurmstepd: [43.0]' bash -c 'echo ready; read <> <(:)'")
        self.addCleanup(self.guest.stop, daemon)
        script = f"mkdir {step}/slurm; echo {daemon} >{step}/slurm/cgroup.procs"
        self.assertEqual(identity_in(f"{step}/user/task_0", script)[1], "43")

        uid, container = "6f1c2a34-90be-4d1f-8c55-0e7d3b9a4c21", "5e" * 32
        pod = f"/sys/fs/cgroup/kubepods.slice/kubepods-pod{uid.replace('-', '_')}.slice/crio-{container}.scope"
        self.assertEqual(identity_in(pod), ("nobody", None, uid))
        self.assertEqual(identity_in(pod, f"mkdir -p /var/log/containers/a-0_ml_main-{container}.log")[2], "ml/a-0")
        self.assertEqual(identity_in(pod, f"mkdir -p /var/log/pods/ml_b-0_{uid}")[2], "ml/b-0")

    def test_check_follows_the_address_and_the_link(self):
        self.assertEqual(self.rules(0), [])
        self.change("ip address del 192.0.2.1/24 dev net0", "ip address add 192.0.2.1/24 dev net0")
        self.assertEqual(self.rules(1), ["gid-unroutable"])
        self.change("ip link set net0 down", "ip link set net0 up")
        self.assertEqual(self.rules(2), ["no-active-port", "port-down"])

    def test_a_listing_that_fails_is_not_an_empty_one(self):
        rdma = harness.reference_tool("rdma")
        self.change(f"{rdma} dev set rxe0 name a/b", f"{rdma} dev set a/b name rxe0")
        self.assert_fails(self.guest.ours("host"), "cannot list /sys/class/infiniband: Input/output error", status=3)

    def test_device_that_cannot_be_opened(self):
        self.change("chmod 600 /dev/infiniband/uverbs0", "chmod 666 /dev/infiniband/uverbs0")
        self.assertIn("may not be opened by this user", self.guest.run(*AS_NOBODY, "/run/rdmascope", "host").stdout)
        refused = self.guest.run(*AS_NOBODY, "/run/rdmascope", "ibv_devinfo")
        self.assert_fails(refused, "rxe0: cannot open /dev/infiniband/uverbs0: Permission denied", status=1)
        self.change("mv /dev/infiniband /dev/away", "mv /dev/away /dev/infiniband")
        self.assert_fails(self.guest.ours("ibv_devinfo"), "rxe0 is left out: /dev/infiniband/uverbs0 is missing")

    def test_ibv_devinfo(self):
        reference = harness.reference_tool("ibv_devinfo")
        for arguments in ("", "-l", "-d rxe0 -i 1"):
            self.assert_same(self.guest, reference, *arguments.split())

        # Some lines depend on the library, so ours gets the old tool's.
        library = {"LD_LIBRARY_PATH": reference.resolve().parents[1] / "lib"}
        old = self.guest.old(reference, "-v").ok().stdout
        ours = self.guest.ours("ibv_devinfo", "-v", env=library).ok().stdout
        self.assertEqual(ours, old.replace("Unknown flags: 0x1C000000000\n", NEWER_FLAGS))
        self.assertIn("\ttag matching not supported\n", ours)

    def test_gid_with_a_zero_low_half(self):
        self.change("ip address add 2001:db8:1::/64 dev net0 nodad", "ip address del 2001:db8:1::/64 dev net0")
        self.assertIn("2001:db8:1::, RoCE v2", self.guest.ours("ibv_devinfo", "-v").ok().stdout)

    def test_ibv_devices(self):
        rdma = harness.reference_tool("rdma")
        self.change(
            f"ip link add net1 type dummy && {rdma} link add a_rather_long_device_name type rxe netdev net1",
            f"{rdma} link delete a_rather_long_device_name && ip link delete net1",
        )
        self.assert_same(self.guest, "ibv_devices")
        self.assert_same(self.guest, "ibstatus")
        expected = "a_rather_long_device_name port 1 ==> net1 (Down)\nrxe0 port 1 ==> net0 (Up)\n"
        self.assertEqual(self.guest.ours("ibdev2netdev").ok().stdout, expected)

    def test_ibstat(self):
        for arguments in ("", "-p", "rxe0 1"):
            self.assert_same(self.guest, "ibstat", *arguments.split())

    def test_ibstat_on_devices_that_soft_roce_cannot_be(self):
        tree = Sysroot(self.folder()).add("mlx5_2").add("mlx5_10", "Ethernet").add("mlx4_0", ports=2).add("cxgb4_0")
        tree.write("cxgb4_0", {"node_type": "4: RNIC"})
        tree.write("mlx4_0/ports/1", {"rate": "40 Gb/sec (4X FDR10)", "state": "2: INIT", "lid": "0xffff"})
        tree.write("mlx4_0/ports/2", {"rate": "2.5 Gb/sec (1X SDR)", "state": "1: DOWN", "phys_state": "3: Disabled"})
        tree.write("/sys/class/infiniband_mad", {"abi_version": 5})
        for folder in ("mlx5_2/ports/1", "mlx5_10/ports/1", "mlx4_0/ports/1", "mlx4_0/ports/2"):
            tree.write(folder, {"sm_sl": 0, "pkeys/0": "0xffff"})
        harness.run("tar", "-cf", self.guest.cwd / "tree.tar", "-C", tree, "sys").ok()
        self.change("tar -xf tree.tar -C /run && mount --bind /run/sys /sys", "umount /sys")
        for arguments in ("", "-l", "-p", "mlx4_0 2"):
            self.assert_same(self.guest, "ibstat", *arguments.split())
        for arguments in ("", "mlx4_0", "mlx5_2:1 mlx4_0:2"):
            self.assert_same(self.guest, "ibstatus", *arguments.split())
