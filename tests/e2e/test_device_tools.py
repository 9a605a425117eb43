"""ibv_devinfo and ibstat beside the old tools, on a stand-in for libibverbs and on ibsim."""

import harness
from harness.sysfs import Sysroot


def with_devices(*names):
    return harness.Place({"LD_PRELOAD": str(harness.built_rig("verbs-stand-in.so")), "VERBS_DEVICES": " ".join(names)})


class Devinfo(harness.TestCase):
    def test_every_line_is_the_old_tools(self):
        place = with_devices("connectx6", *(f"random{seed}" for seed in range(1, 60)))
        for arguments in ("", "-v", "-l", "-d random7", "-v -i 2", "--ib-dev=random9 --ib-port=0x1 --verb"):
            self.assert_same(place, harness.reference_tool("ibv_devinfo"), *arguments.split())

    def test_tag_matching(self):
        lines = (
            "\tmax_rndv_hdr_size:\t\t64\n\tmax_num_tags:\t\t\t127\n\tmax_ops:\t\t\t32768\n\tmax_sge:\t\t\t1\n"
            "\tflags:\n\t\t\t\t\tIBV_TM_CAP_RC\n"
        )
        for name, expected in (("connectx6", lines), ("plain1", "\ttag matching not supported\n")):
            for run in (with_devices(name).old, with_devices(name).ours):
                self.assertIn(expected, run("ibv_devinfo", "-v").ok().stdout)

    def test_json(self):
        capable, plain = with_devices("connectx6", "plain1").ours("ibv_devinfo", "--json").ok().json()["devices"]
        self.assertEqual(
            capable["tm_caps"],
            {"max_rndv_hdr_size": 64, "max_num_tags": 127, "max_ops": 32768, "max_sge": 1, "flags": ["IBV_TM_CAP_RC"]},
        )
        self.assertIsNone(plain["tm_caps"]["max_num_tags"])
        roce = capable["ports"][1]
        self.assertEqual((roce["active_speed"], roce["effective_speed_gbps"]), ("200.0 Gbps", 375))
        self.assertEqual([roce["gids"][-1][key] for key in ("index", "address", "type")], [3, "192.0.2.7", "RoCE v2"])
        self.assertEqual(roce["max_mtu"], 256)
        listed = with_devices("plain1").ours("ibv_devinfo", "-l", "--json").ok().json()
        self.assertEqual(listed["devices"], [{"name": "plain1"}])

    def test_shows_what_the_old_tool_drops(self):
        place = with_devices("future1")
        old, ours = (run("ibv_devinfo", "-v").ok().stdout for run in (place.old, place.ours))
        for text in ("GID[  1]:\t\t2001:db8:1::, RoCE v2", "FLUSH_PERSISTENT", "CAP_RC\n\t\t\t\t\tUnknown flags: 0x2"):
            self.assertIn(text, ours)
            self.assertNotIn(text, old)

    def test_a_failing_device_is_named_and_the_rest_print(self):
        for name, status, message, ports in (
            ("denied1", 1, "denied1: cannot open /dev/infiniband/uverbs0: Permission denied", 2),
            ("mute1", 2, "mute1: cannot query the device: Input/output error", 2),
            ("portless1", 2, "portless1: cannot query port 1: Input/output error", 3),
            ("gidless1", 2, "gidless1: cannot query the GIDs", 4),
        ):
            place = with_devices(name, "plain1")
            result = place.ours("ibv_devinfo", "-v")
            self.assert_fails(result, message, status=status)
            self.assertEqual(result.stdout.count("\t\tport:\t"), ports)
            self.assertEqual(len(place.ours("ibv_devinfo", "--json").ok(status).json()["devices"]), 2)

    def test_bad_arguments(self):
        place = with_devices("plain1")
        for arguments in ("-i 0", "-i 256", "-i 257", "-i 1x", "stray", "-d nosuch", "-x"):
            self.assertEqual(place.ours("ibv_devinfo", *arguments.split()).ok(255).stdout, "")
        self.assert_fails(place.ours("ibv_devinfo", "-i", 3), "plain1 has no port 3", status=4)
        self.assert_fails(with_devices().ours("ibv_devinfo"), "no usable RDMA device", status=255)
        with open("/dev/full", "w") as full:
            self.assert_fails(place.ours("ibv_devinfo", stdout=full), "cannot write")

    def test_demo_agrees_with_its_sysfs(self):
        asked = harness.ours("--demo", "ibv_devinfo", "--json").ok().json()["devices"]
        read = harness.ours("--demo", "host", "--json").ok().json()["devices"]
        self.assertEqual(
            [(d["node_guid"], d["fw_ver"], [g["gid"] for g in d["ports"][0]["gids"]]) for d in asked],
            [(d["node_guid"], d["firmware"], [g["gid"] for g in d["ports"][0]["gids"]]) for d in read],
        )


class Ibstat(harness.TestCase):
    def test_on_ibsim(self):
        for host, sm, port in (("gpu0001 mlx5_0", True, 1), ("gpu0001 mlx5_0", False, 1), ("pod1-leaf01", False, 0)):
            with harness.Fabric(harness.fat_tree(4, 2), sm=sm, host=host) as fabric:
                for arguments in ("", "-l", "-s", "-p", "ibsim0", f"ibsim0 {port}", f"-s ibsim0 {port}"):
                    self.assert_same(fabric, "ibstat", *arguments.split())
                self.assert_fails(fabric.ours("ibstat", "ibsim0", 2), "ibsim0 has no port 2", status=255)

    def test_effective_speed(self):
        with harness.Fabric(harness.fat_tree(4, 2), sm=False, host="gpu0001 mlx5_0") as fabric:
            preloads = f"{harness.built_rig('verbs-stand-in.so')}:{fabric.env['LD_PRELOAD']}"
            place = harness.Place({**fabric.env, "LD_PRELOAD": preloads, "VERBS_DEVICES": "ibsim0"}, fabric.cwd)
            said = self.assert_same(place, harness.reference_tool("ibstat")).stdout
            self.assertIn("\t\tEffective speed: 187.5\n", said)

    def test_a_bad_file_costs_one_line(self):
        tree = Sysroot(self.folder()).add("mlx5_0").add("mlx5_1")
        whole = harness.ours("--sysroot", tree, "ibstat").ok().stdout
        tree.make_unreadable("mlx5_0/ports/1/rate")
        tree.remove("mlx5_0/ports/1/gids")
        result = harness.ours("--sysroot", tree, "ibstat").ok()
        self.assertEqual(result.stdout, whole.replace("Rate: 400", "Rate: ???", 1).replace("0xa088c20300010001", "???"))
        self.assertIn("mlx5_0/ports/1/rate", result.stderr)
        self.assertIn("mlx5_0: sysfs has no 'Port GUID'", result.stderr)
        devices = harness.ours("--sysroot", tree, "ibstat", "--json").ok().json()["devices"]
        self.assertEqual([device["ports"][0]["rate_mbps"] for device in devices], [None, 400000])

    def test_long_names_are_whole(self):
        name, firmware = "rdma_rail_number_seven_of_eight", "28.39.1002 (MT_0000000838)"
        tree = Sysroot(self.folder()).add(name)
        tree.write(name, {"fw_ver": firmware})
        self.assertRegex(harness.ours("--sysroot", tree, "ibstat", name).ok().stdout, rf"(?s)CA '{name}'.*838\)\n")

    def test_bad_arguments(self):
        self.assert_fails(harness.ours("--demo", "ibstat", "mlx5_01"), "named 'mlx5_01'", status=255)
        self.assert_fails(harness.ours("--demo", "ibstat", "mlx5_0", "1x"), "'1x' is not a number", status=2)
