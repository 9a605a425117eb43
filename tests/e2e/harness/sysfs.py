"""Made-up hosts, for --sysroot."""

import ipaddress
import os
import shutil

NO_GID = "::"


class Sysroot:
    """A tree laid out as the kernel does, links and all. Devices start as healthy ConnectX-7 adapters."""

    def __init__(self, root):
        self.root = root
        self.count = 0
        (root / "sys/class/infiniband").mkdir(parents=True)

    def __str__(self):
        return str(self.root)

    def path(self, name):
        """A name such as mlx5_0/fw_ver is below the class; one with a leading slash is below the root."""
        return self.root / name[1:] if name.startswith("/") else self.root / "sys/class/infiniband" / name

    def write(self, folder, files):
        for name, text in files.items():
            path = self.path(f"{folder}/{name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(os.fsencode(f"{text}\n"))

    def remove(self, name):
        path = self.path(name)
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()

    def make_unreadable(self, name):
        """It opens, and reading it fails, even for root."""
        self.remove(name)
        self.path(name).mkdir()

    def add(self, name, link_layer="InfiniBand", ports=1, at=None):
        """`at` is the way to it, if not a slot of its own: PCI addresses from the root port down, with slashes."""
        number, self.count = self.count, self.count + 1
        guid = f"a088:c203:0000:{number + 1:04x}"
        function = self.add_function(at or f"{number:04x}:00:01.0/0000:{0x10 + number:02x}:00.0")
        address = function.split("/")[-1]
        self.write(function, {"uevent": f"DRIVER=mlx5_core\nPCI_SLOT_NAME={address}", "numa_node": number % 2})
        self.write(f"{function}/infiniband/{name}", {"node_type": "1: CA", "node_guid": guid, "sys_image_guid": guid})
        self.path(name).symlink_to(f"../..{function[4:]}/infiniband/{name}")
        self.path(f"{name}/device").symlink_to(f"../../../{address}")
        self.write(name, {"hca_type": "MT4129", "board_id": "MT_0000000838", "fw_ver": "28.39.1002", "hw_rev": "0x0"})
        self.write(f"/sys/class/infiniband_verbs/uverbs{number}", {"ibdev": name})
        self.write(f"{function}/infiniband_verbs/uverbs{number}", {"ibdev": name})
        self.write("/dev/infiniband", {f"uverbs{number}": ""})
        for port in range(1, ports + 1):
            self._add_port(name, port, link_layer, number)
        return self

    def add_function(self, way, **files):
        """A ConnectX-7 on the bus, unless the files say otherwise, and the bridges above it. Gives its folder."""
        folder = "/sys/devices/pci0000:00"
        for address in way.split("/"):
            folder += f"/{address}"
            if not self.path(folder).exists():
                for which in ("max", "current"):
                    self.write(folder, {f"{which}_link_speed": "32.0 GT/s PCIe", f"{which}_link_width": 16})
        self.write(folder, {"vendor": "0x15b3", "device": "0x1021", "class": "0x020700", **files})
        self.path("/sys/bus/pci/devices").mkdir(parents=True, exist_ok=True)
        self.path(f"/sys/bus/pci/devices/{address}").symlink_to(f"../../..{folder[4:]}")
        return folder

    def add_planes(self, name, parent):
        """The SMI device of a multi-plane adapter: on its parent's PCI function, and with no verbs device."""
        folder = self.path(parent).resolve()
        shutil.copytree(folder, folder.with_name(name), symlinks=True)
        self.path(name).symlink_to(os.readlink(self.path(parent))[: -len(parent)] + name)
        for port in range(1, 5):
            self.write(f"{name}/ports/{port}", {"link_layer": "InfiniBand", "rate": "100 Gb/sec (1X NDR)"})
            self.write(f"{name}/ports/{port}", {"state": "4: ACTIVE", "phys_state": "5: LinkUp"})
        return self

    def _add_port(self, device, port, link_layer, number):
        folder, is_roce = f"{device}/ports/{port}", link_layer == "Ethernet"
        netdev = f"{'eth' if is_roce else 'ib'}{number}p{port}"
        self.write(folder, {"link_layer": link_layer, "state": "4: ACTIVE", "phys_state": "5: LinkUp"})
        self.write(folder, {"rate": "400 Gb/sec (4X NDR)", "cap_mask": "0xa751e848", "lid_mask_count": 0})
        self.write(folder, {"lid": hex(0 if is_roce else 10 + number), "sm_lid": hex(0 if is_roce else 1)})
        self.write(f"{folder}/counters", {"link_downed": 0, "VL15_dropped": 0, "port_xmit_data": 1000})
        self.write(f"{folder}/hw_counters", {"lifespan": 10, "np_cnp_sent": 7})
        self.write(f"{device}/device/net/{netdev}", {"dev_port": port - 1})
        self.write(f"/sys/class/net/{netdev}", {"operstate": "up", "mtu": 4092})
        if is_roce:
            self.set_addresses(device, [f"fe80::{number + 1:x}", f"::ffff:192.0.2.{number + 1}", NO_GID], port, netdev)
        else:
            self.write(f"{folder}/gids", {0: f"fe80:0000:0000:0000:a088:c203:{port:04x}:{number + 1:04x}"})
            self.write(f"{folder}/gids", {1: "fe80:0000:0000:0000:0000:0000:0000:0000"})

    def set_addresses(self, device, addresses, port=1, netdev="eth0p1"):
        """Each takes two slots of the GID table: RoCE v1, then v2."""
        folder = f"{device}/ports/{port}"
        for index, address in enumerate(address for address in addresses for _ in range(2)):
            self.write(folder, {f"gids/{index}": ipaddress.IPv6Address(address).packed.hex(":", 2)})
            if address != NO_GID:
                self.write(f"{folder}/gid_attrs/types", {index: "RoCE v2" if index % 2 else "IB/RoCE v1"})
                self.write(f"{folder}/gid_attrs/ndevs", {index: netdev})
