"""The external port numbers and slots of the directors that the old tools know."""

import re

import harness
from test_listings import by_line, by_node

MELLANOX, VOLTAIRE, INFINISCALE4 = 0x2C9, 0x8F1, 0xBD36


class Plant:
    """Writes a topology, whose first node is a host."""

    def __init__(self):
        self.nodes = []
        self.host = self.add("host", 0)

    def add(self, name, ports, vendor=MELLANOX, device=0x1003, system=None):
        guid = 0x1000 + 0x10 * len(self.nodes)
        head = f"vendid={vendor:#x}\ndevid={device:#x}\nsysimgguid={system or guid:#x}\n"
        node = {"id": f"{'S' if ports else 'H'}-{guid:016x}", "cables": {}}
        head += f"switchguid={guid:#x}\nSwitch\t{ports}" if ports else f"caguid={guid:#x}\nCa\t1"
        self.nodes.append({**node, "head": f'{head} "{node["id"]}"\t\t# "{name}"\n'})
        return self.nodes[-1]

    @staticmethod
    def cable(one, port, other, other_port):
        one["cables"][port] = f'[{port}]\t"{other["id"]}"[{other_port}]\t\t# "" lid 0 4xQDR\n'
        other["cables"][other_port] = f'[{other_port}]\t"{one["id"]}"[{port}]\t\t# "" lid 0 4xQDR\n'

    def text(self):
        return "\n".join(
            node["head"] + "".join(line for _, line in sorted(node["cables"].items())) for node in self.nodes
        )


def is5600():
    plant = Plant()
    names = ["L07/U1", "L02:board/U1", "S03/U1", "S01/U1", "X01/U1"]
    line7, line2, spine3, spine1, odd = (
        plant.add(f"MF0;core:IS5600/{n}", 36, device=INFINISCALE4, system=9) for n in names
    )
    plant.cable(plant.host, 1, line7, 5)
    plant.cable(plant.add("far", 0), 1, line2, 18)
    for number, line in enumerate((line7, line2, odd), 1):
        plant.cable(line, 19, spine3, number)
        plant.cable(line, 20, spine1, number)
    plant.cable(line7, 12, plant.add("MF0;edge:IS5030/U1", 36, device=INFINISCALE4), 1)
    return plant.text()


def voltaire():
    """Each kind of line board, as either chip, on each kind of spine."""
    plant = Plant()
    hub = plant.add("hub", 8)
    plant.cable(plant.host, 1, hub, 1)
    spines = [(0x5A0B, 24, (0x5A09, 0x5A0D)), (0x5A37, 24, (0x5A38, 0x5A34)), (0x5A5D, 36, (0x5A5B,))]
    for number, (spine_device, ports, line_devices) in enumerate(spines, 2):
        spine = plant.add(f"spine{number}", ports, VOLTAIRE, spine_device)
        for offset, device in enumerate(line_devices):
            for spine_port in (1 + 6 * offset, 4 + 6 * offset):
                line = plant.add(f"line{number}-{spine_port}", ports, VOLTAIRE, device)
                plant.cable(line, 1, spine, spine_port)
        plant.cable(line, ports, hub, number)
    return plant.text()


class Directors(harness.TestCase):
    def test_is5600(self):
        fabric = self.use(harness.Fabric(is5600()))
        links = self.assert_same(fabric, "iblinkinfo", "-l", normalize=by_line).stdout
        self.assertRegex(links, r" 5\[ 5\] .* 1\[  \] \"host\"")
        self.assert_same(fabric, "ibnetdiscover", normalize=by_node)
        grouped = self.assert_same(fabric, "ibnetdiscover", "-g", normalize=by_node).stdout
        self.assertIn("[18][ext 18]", grouped)
        order = re.findall(r"# (\w+ Nodes|Chassis Switches|IS5600 .*)", grouped)
        self.assertEqual(
            order, re.findall(r"# (\w+ Nodes|Chassis Switches|IS5600 .*)", fabric.old("ibnetdiscover", "-g").stdout)
        )
        self.assertEqual(order[:3], ["Spine Nodes", "IS5600 Spine 1 Chip 1", "IS5600 Spine 3 Chip 1"])
        self.assertIn("[18][ext 18]", harness.ours("--from", self.file(grouped), "ibnetdiscover", "-g").ok().stdout)

    def test_voltaire(self):
        fabric = self.use(harness.Fabric(voltaire()))
        links = self.assert_same(fabric, "iblinkinfo", "-l", normalize=by_line).stdout
        self.assertEqual(len(re.findall(r"\[ ?\d+\] ==\(", links)), 8 * 12 + 3 * 18)
