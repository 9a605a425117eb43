"""A check of a large fabric takes OpenSM's word for who is behind an active port, and misses nothing by it."""

import harness

NODE_INFO = b"\x00\x11"
SLOW = {"MAD_SERVICE_US": 2000}  # so that the SA's tables come early in the sweep, on a busy machine too


def probes(result):
    return sum(request[1] == 0x81 and request[16:18] == NODE_INFO for request in result.requests)


def findings(result):
    """Without errors, as ibsim counts each request that it drops."""
    return [
        (finding["rule"], [(port["name"], port["port"]) for port in finding["ports"]])
        for finding in result.json()["findings"]
        if finding["rule"] != "errors-in-history"
    ]


class OnIbsim(harness.TestCase):
    def test_the_findings_are_those_of_a_sweep_of_the_wire_alone(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(16, 8, 4)))
        plan = self.folder() / "plan"
        plan.write_text(fabric.topology)
        # Both ends of an active link, and an adapter.
        for name, port in (("pod4-leaf08", 16), ("pod4-spine08", 8), ("gpu0041 mlx5_1", 1)):
            fabric.drop(name, port)

        told, wire = (
            fabric.metered.ours("check", "--window", 0, "--json", *options, env=SLOW)
            for options in ([], ["--plan", plan])
        )
        self.assertEqual(findings(told), findings(wire))
        self.assertEqual(
            sorted(ports for rule, ports in findings(told) if rule == "unresponsive"),
            [[("pod3-leaf05", 2)], [("pod4-leaf08", 16), ("pod4-spine08", 8)]],
        )
        self.assertLess(probes(told), probes(wire))
        self.assertEqual(told.counts["sets"], 0)
