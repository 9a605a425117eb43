"""ibdev2netdev, show_gids, ibstatus and ibv_devices on made-up trees. test_host_guest.py has the old tools."""

import struct

import harness
from harness.sysfs import NO_GID, Sysroot

GID_HEADER = (
    "DEV\tPORT\tINDEX\tGID\t\t\t\t\tIPv4  \t\tVER\tDEV\n---\t----\t-----\t---\t\t\t\t\t------------  \t---\t---\n"
)


def vpd(name, part_number):
    keywords = b"PN" + bytes([len(part_number)]) + part_number + b"EC\x02A5"
    return struct.pack("<BH", 0x82, len(name)) + name + struct.pack("<BH", 0x90, len(keywords)) + keywords + b"\x78"


class OnTree(harness.TestCase):
    def setUp(self):
        self.tree = Sysroot(self.folder()).add("mlx5_2").add("mlx5_10", "Ethernet")
        self.tree.write("/sys/class/net", {"ib0p1/carrier": 1, "eth1p1/carrier": 0})

    def ours(self, *arguments):
        return harness.ours("--sysroot", self.tree, *arguments)

    def test_ibdev2netdev(self):
        expected = "mlx5_10 port 1 ==> eth1p1 (Down)\nmlx5_2 port 1 ==> ib0p1 (Up)\n"
        self.assertEqual(self.ours("ibdev2netdev").ok().stdout, expected)
        self.tree.make_unreadable("/sys/class/net/eth1p1/carrier")  # as for an interface that is switched off
        self.tree.add("mlx5_3").remove("mlx5_3/device/net")
        result = self.ours("ibdev2netdev").ok()
        self.assertEqual((result.stdout, result.stderr), (expected, ""))
        ports = self.ours("ibdev2netdev", "--json").ok().json()["ports"]
        self.assertEqual(ports[1], {"device": "mlx5_2", "port": 1, "netdev": "ib0p1", "carrier": True})

    def test_ibdev2netdev_takes_the_parent_of_those_with_the_ports_guid(self):
        address = "00:00:10:49:fe:80:00:00:00:00:00:00:a0:88:c2:03:00:01:00:01"
        for name, index in (("a-child", 9), ("parent", 4)):
            self.tree.write(f"/sys/class/net/{name}", {"address": address, "ifindex": index})
        self.assertIn("mlx5_2 port 1 ==> parent (NA)\n", self.ours("ibdev2netdev").ok().stdout)

    def test_ibdev2netdev_verbose(self):
        self.tree.path("mlx5_2/device/vpd").write_bytes(vpd(b"ConnectX-7\x1b", b"MCX755     "))
        self.tree.write("mlx5_10/ports/1", {"state": "1: DOWN"})
        self.assertEqual(
            self.ours("ibdev2netdev", "-v").ok().stdout.splitlines(),
            [
                "0000:11:00.0 mlx5_10 (MT4129 - NA)  fw 28.39.1002 port 1 (DOWN  ) ==> eth1p1 (Down)",
                r"0000:10:00.0 mlx5_2 (MT4129 - MCX755     ) ConnectX-7\x1b  fw 28.39.1002 port 1 (ACTIVE)"
                " ==> ib0p1 (Up)",
            ],
        )
        self.tree.make_unreadable("mlx5_2/device/vpd")
        result = self.ours("ibdev2netdev", "--verbose").ok()
        self.assertIn(f"(MT4129 - {'':11}) {'':15} fw", result.stdout)
        self.assertIn("cannot read /sys/class/infiniband/mlx5_2/device/vpd", result.stderr)

    def test_show_gids(self):
        self.tree.set_addresses("mlx5_10", ["fe80::2", "::ffff:192.0.2.2", NO_GID, NO_GID, NO_GID, "fd00::2"], 1, "e")
        link_local, ipv4, ipv6 = "fe80" + ":0000" * 6 + ":0002", "0000:" * 5 + "ffff:c000:0202", "fd00" + ":0000" * 6
        self.assertEqual(
            self.ours("show_gids").ok().stdout,
            GID_HEADER + f"mlx5_10\t1\t0\t{link_local}\t\t\tv1\te\nmlx5_10\t1\t1\t{link_local}\t\t\tv2\te\n"
            f"mlx5_10\t1\t10\t{ipv6}:0002\t\t\tv1\te\nmlx5_10\t1\t11\t{ipv6}:0002\t\t\tv2\te\n"
            f"mlx5_10\t1\t2\t{ipv4}\t192.0.2.2  \tv1\te\nmlx5_10\t1\t3\t{ipv4}\t192.0.2.2  \tv2\te\n"
            "mlx5_2\t1\t0\tfe80:0000:0000:0000:a088:c203:0001:0001\t\t\tv1\t\nn_gids_found=7\n",
        )
        for choice in ("mlx5_2", "--dev=mlx5_2"):
            self.assertTrue(self.ours("show_gids", choice).ok().stdout.endswith("\tv1\t\nn_gids_found=1\n"))
        (device,) = self.ours("show_gids", "--json", "mlx5_10").ok().json()["devices"]
        self.assertEqual(device["ports"][0]["gid_index"], 3)

    def test_what_is_not_there_is_an_error(self):
        self.assert_fails(self.ours("show_gids", "mlx5_3"), "no device is named 'mlx5_3'", status=1)
        self.assert_fails(self.ours("ibstatus", "mlx5_3"), "no device is named 'mlx5_3'", status=255)
        self.assert_fails(self.ours("ibstatus", "mlx5_2:2"), "mlx5_2 has no port '2'", status=255)
        self.tree.remove("/sys/class/infiniband")
        self.assert_fails(self.ours("ibdev2netdev"), "no RDMA device", status=255)

    def test_json_of_ibstatus_and_ibv_devices(self):
        (port,) = self.ours("ibstatus", "--json", "mlx5_2:1").ok().json()["ports"]
        self.assertEqual((port["device"], port["state"], port["lid"]), ("mlx5_2", "ACTIVE", 10))
        devices = self.ours("ibv_devices", "--json").ok().json()["devices"]
        self.assertEqual([device["node_guid"] for device in devices], ["0xa088c20300000002", "0xa088c20300000001"])
