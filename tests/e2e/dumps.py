"""Small fabrics, written as ibnetdiscover prints them."""

from dataclasses import dataclass


@dataclass(eq=False)
class Node:
    name: str
    guid: int
    lid: int
    ports: int
    is_switch: bool
    has_planes: bool = False
    system_guid: int = 0

    @property
    def id(self):
        return f'"{"S" if self.is_switch else "H"}-{self.guid:016x}"'

    def port_guid(self, port):
        return self.guid if self.is_switch or self.has_planes else self.guid + port

    def port(self, port):
        return f"[{port}]" + ("" if self.is_switch else f"({self.port_guid(port):x}) ")


class Dump:
    """Nodes are known by their first names, which tests may change. The first adapter is the origin."""

    def __init__(self):
        self.nodes, self.cables, self.made = {}, {}, 0

    def add(self, key, ports=1, is_switch=False, name=None):
        self.made += 1
        self.nodes[key] = Node(
            key if name is None else name, 0x2C90300000000 + 16 * self.made, self.made, ports, is_switch
        )
        return self

    def switch(self, key, ports=8, name=None):
        return self.add(key, ports, True, name)

    def cable(self, near, port, far, far_port=1, rate="4xHDR"):
        ends = (self.nodes[near], port), (self.nodes[far], far_port)
        self.unplug(near, port).unplug(far, far_port)
        self.cables[ends[0]], self.cables[ends[1]] = (*ends[1], rate), (*ends[0], rate)
        return self

    def unplug(self, key, port):
        far = self.cables.pop((self.nodes[key], port), None)
        if far:
            del self.cables[far[:2]]
        return self

    def remove(self, key):
        for port in range(1, self.nodes[key].ports + 1):
            self.unplug(key, port)
        del self.nodes[key]
        return self

    def links(self):
        return {frozenset({(a.name, p), (b.name, q)}) for (a, p), (b, q, _) in self.cables.items()}

    def _record(self, node):
        yield f"\nvendid=0x2c9\ndevid={'0xd2f0' if node.is_switch else '0x101b'}"
        yield f"sysimgguid={node.system_guid or node.guid:#x}"
        if node.is_switch:
            yield f"switchguid={node.guid:#x}({node.guid:x})"
            yield f'Switch\t{node.ports} {node.id}\t\t# "{node.name}" enhanced port 0 lid {node.lid} lmc 0'
        else:
            yield f'caguid={node.guid:#x}\nCa\t{node.ports} {node.id}\t\t# "{node.name}"'
        for port in range(1, node.ports + 1):
            if (node, port) in self.cables:
                far, far_port, rate = self.cables[node, port]
                own = "" if node.is_switch else f"lid {node.lid} lmc 0 "
                yield f'{node.port(port)}\t{far.id}{far.port(far_port)}\t\t# {own}"{far.name}" lid {far.lid} {rate}'

    def text(self):
        origin = next(node for node in self.nodes.values() if not node.is_switch)
        lines = ["#", "# Topology file: generated on Tue Feb 23 14:02:06 2021", "#"]
        lines.append(f"# Initiated from node {origin.guid:016x} port {origin.port_guid(1):016x}")
        for node in sorted(self.nodes.values(), key=lambda node: not node.is_switch):
            lines += self._record(node)
        return "\n".join(lines) + "\n"


def two_leaves():
    """gpu01 and gpu02 on leaf1, gpu03 and gpu04 on leaf2, at ports 1 and 2; each leaf's port 8 leads to the spine."""
    dump = Dump().switch("spine")
    for leaf in 1, 2:
        dump.switch(f"leaf{leaf}").cable(f"leaf{leaf}", 8, "spine", leaf)
        for port in 1, 2:
            host = f"gpu0{2 * leaf + port - 2}"
            dump.add(host, name=f"{host} mlx5_0").cable(f"leaf{leaf}", port, host)
    return dump


def railed(rails=4):
    """
    Two units of four hosts, gpu11 to gpu24. leafU-R has the mlx5_R of unit U at ports 1 to 4, and two cables to each
    of three spines at ports 9 to 14.
    """
    dump = Dump().switch("spine1", 20).switch("spine2", 20).switch("spine3", 20)
    for unit in 1, 2:
        for rail in range(rails):
            leaf, place = f"leaf{unit}-{rail}", rails * (unit - 1) + rail
            dump.switch(leaf, 16)
            for port in range(1, 5):
                dump.add(f"gpu{unit}{port} mlx5_{rail}").cable(leaf, port, f"gpu{unit}{port} mlx5_{rail}")
            for cable in range(6):
                dump.cable(leaf, 9 + cable, f"spine{cable // 2 + 1}", 2 * place + cable % 2 + 1)
    return dump


def xdr():
    """
    Boxes of four chips, such as leaf1/U1, which ports 15 and 16 join in a ring. Each of three leaves has two hosts at
    ports 1 and 2, and a cable to each of two spines at 9 and 10.
    """
    dump, planes = Dump(), range(1, 5)
    for box in "leaf1", "leaf2", "leaf3", "spine1", "spine2":
        for plane in planes:
            dump.switch(f"{box}/U{plane}", 16, name=f"MF0;{box}:Q3400_RA/U{plane}")
            dump.nodes[f"{box}/U{plane}"].system_guid = dump.nodes[f"{box}/U1"].guid
        for plane in planes:
            dump.cable(f"{box}/U{plane}", 15, f"{box}/U{plane % 4 + 1}", 16, "1xXDR")
    for leaf in 1, 2, 3:
        for port in 1, 2:
            host = f"gpu{leaf}{port} mlx5_0"
            dump.add(host, 4).nodes[host].has_planes = True
            for plane in planes:
                dump.cable(f"leaf{leaf}/U{plane}", port, host, plane, "1xXDR")
                dump.cable(f"leaf{leaf}/U{plane}", 8 + port, f"spine{port}/U{plane}", leaf, "1xXDR")
    return dump


def ends(ports):
    """A list of PORTs as ['leaf1/1', 'gpu01 mlx5_0/1']."""
    return [f"{port['name']}/{port['port']}" for port in ports]


def listed_links(result):
    return {frozenset((end["name"], end["port"]) for end in link["ports"]) for link in result.ok().json()["links"]}
