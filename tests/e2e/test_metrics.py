"""`metrics`, with each kind of fault that users of other exporters have reported."""

import harness
from harness.exporter import Metrics
from harness.sysfs import Sysroot

LEAF, SYMBOL_ERRORS = "pod1-leaf01", "infiniband_switch_port_symbol_error_total"
ODD_NAME = 'a"b\\c\udcff'


def metrics(place, *arguments, **options):
    text = place.ours("metrics", *arguments, **options).ok().stdout
    place.run(harness.need("promtool"), "check", "metrics", stdin=text, env={"LD_PRELOAD": ""}).ok()
    series = [line.rpartition(" ")[0] for line in text.splitlines() if not line.startswith("#")]
    assert len(series) == len(set(series)), "a series appears twice"
    return Metrics(text)


class OfFabric(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        topology = harness.fat_tree(8, 4).replace('"gpu0002 mlx5_1"', '"gpu0002 mlx5_2"')
        cls.fabric = cls.keep(harness.Fabric(topology))
        cls.leaf = f"{cls.fabric.guid(LEAF):#018x}"
        cls.fabric.console(f"Unlink {cls.fabric.at(LEAF, 3)}")
        cls.fabric.drop("gpu0001 mlx5_3", 1)
        cls.fabric.set_counter(LEAF, 3, "PortCountersExtended.PortXmitData", 1000)
        cls.fabric.set_counter(LEAF, 2, "PortCounters.SymbolErrorCounter", 65535)
        cls.page = metrics(cls.fabric, "--fabric", "--error-details", "-t", 100)

    def test_every_port_appears_with_its_zeros(self):
        self.assertEqual(len(self.page.samples(SYMBOL_ERRORS)), 6 * 8)
        self.assertEqual(self.page.value(SYMBOL_ERRORS, guid=self.leaf, port=1), 0)
        self.assertEqual(self.page.value("infiniband_switch_port_dli_mapping_errors_total", guid=self.leaf, port=1), 0)

    def test_data_is_in_bytes(self):
        name = "infiniband_switch_port_transmit_data_bytes_total"
        self.assertEqual(self.page.value(name, guid=self.leaf, port=3), 4000)

    def test_a_port_without_a_cable_is_down_and_has_no_rate(self):
        rate = "infiniband_switch_port_rate_bytes_per_second"
        self.assertEqual(self.page.value("infiniband_switch_port_state_id", guid=self.leaf, port=3), 1)
        self.assertEqual([self.page.value(rate, guid=self.leaf, port=port) for port in (2, 3)], [25e9, None])

    def test_a_dead_node_is_named_by_its_switch_port(self):
        self.assertEqual(self.page.value("infiniband_port_findings", rule="unresponsive", name=LEAF, port=4), 1)
        self.assertEqual(self.page.value("infiniband_sweep_gaps"), 1)

    def test_rules_that_could_not_run_are_named(self):
        self.assertEqual(self.page.labels("infiniband_rules_not_run", rule="link-errors")["reason"], "the window is 0")
        self.assertIsNone(self.page.value("infiniband_rules_not_run", rule="link-narrow"))

    def test_a_stuck_counter_says_so(self):
        labels = self.page.labels("infiniband_switch_port_saturated")
        self.assertEqual(labels, {"guid": self.leaf, "port": "2", "counter": "symbol_error"})

    def test_nodes_of_one_name_stay_apart(self):
        self.assertEqual(len(self.page.samples("infiniband_hca_info", hca="gpu0002 mlx5_2")), 2)

    def test_labels_are_what_ibnetdiscover_gives_the_old_exporter(self):
        lines = [line.split() for line in self.fabric.old("ibnetdiscover", "-p", "-t", 50).stdout.splitlines()]
        old = {(line[3], line[2], line[7], line[8], line[9], line[10]) for line in lines if line[0] == "CA"}
        keys = "guid port uplink_type uplink_lid uplink_port uplink_guid".split()
        ours = {tuple(map(labels.get, keys)) for labels, _ in self.page.samples("infiniband_hca_uplink_info")}
        self.assertEqual((len(ours), ours), (14, old))

    def test_an_unread_counter_is_absent(self):
        self.fabric.drop("gpu0003 mlx5_0", 1, 0x12)
        page, guid = metrics(self.fabric, "--fabric", "-t", 100), f"{self.fabric.guid('gpu0003 mlx5_0') + 1:#018x}"
        self.assertIsNone(page.value("infiniband_hca_port_symbol_error_total", guid=guid))
        self.assertEqual(page.value("infiniband_hca_collect_timeout", guid=guid), 1)


class OfHost(harness.TestCase):
    def setUp(self):
        self.root = Sysroot(self.folder()).add("mlx5_0").add("mlx5_1", "Ethernet")

    def test_an_unreadable_file_costs_one_value(self):
        self.root.make_unreadable("mlx5_0/ports/1/counters/VL15_dropped")
        page = metrics(harness.HERE, "--sysroot", self.root)
        self.assertEqual(page.labels("rdma_port_vl15_dropped_total")["device"], "mlx5_1")
        self.assertEqual(page.value("rdma_port_xmit_bytes_total", device="mlx5_0"), 4000)
        self.assertEqual(page.value("rdma_sweep_gaps"), 1)
        excluded = metrics(harness.HERE, "--sysroot", self.root, "--exclude", "mlx5_0")
        self.assertEqual((excluded.value("rdma_sweep_gaps"), excluded.value("rdma_devices")), (0, 1))

    def test_a_port_without_a_link_has_no_rate(self):
        self.root.write("mlx5_0/ports/1", {"state": "1: DOWN", "rate": "10 Gb/sec (4X SDR)"})
        page = metrics(harness.HERE, "--sysroot", self.root)
        self.assertEqual(page.labels("rdma_port_rate_bytes_per_second")["device"], "mlx5_1")

    def test_link_layers_findings_and_odd_text(self):
        self.root.write("mlx5_0", {"node_desc": ODD_NAME, "ports/1/hw_counters/ip4InDiscards": 3})
        page = metrics(harness.HERE, "--sysroot", self.root, "--expect", "3")
        self.assertEqual(page.labels("rdma_port_info", link_layer="Ethernet")["device"], "mlx5_1")
        self.assertEqual(page.labels("rdma_device_info", device="mlx5_0")["description"], 'a"b\\c\\xff')
        self.assertEqual(page.value("rdma_port_driver_events_total", counter="ip4InDiscards"), 3)
        self.assertEqual(page.value("rdma_findings", rule="expectation-unmet"), 1)

    def test_a_roce_host_is_told_that_it_has_no_fabric(self):
        host, path = self.use(harness.ImageHost(ports="mlx5_0:roce")), self.file("# HELP infiniband_sweep_success\n")
        self.assert_fails(host.ours("metrics", "--fabric", path), "RoCE", status=3)
        self.assertEqual(Metrics(path.read_text()).value("infiniband_sweep_success"), 0)


class OfDemo(harness.TestCase):
    def test_fec_processes_and_skipped_rules(self):
        page = metrics(harness.HERE, "--demo", "--processes", "--skip", "link-slow")
        self.assertGreater(max(n for _, n in page.samples("infiniband_switch_port_fec_uncorrectable_blocks_total")), 0)
        self.assertEqual(page.value("rdma_process_resources", process="python3", kind="qp"), 17)
        self.assertGreater(page.value("rdma_process_xmit_bytes_total", user="train", slurm_job="88213"), 0)
        self.assertEqual(page.value("rdma_process_resources", pod="net/probe-0", kind="cq"), 1)
        self.assertEqual(
            [page.value("infiniband_findings", rule=f"link-{end}") for end in ("narrow", "slow")], [1, None]
        )

    def test_file_and_json(self):
        path = self.file("", "rdma.prom")
        before = path.stat().st_ino
        self.assertEqual(harness.ours("--demo", "metrics", "--host", "--json", path).ok().stdout, "")
        self.assertNotEqual(path.stat().st_ino, before)
        self.assertIn('"name":"rdma_devices"', path.read_text())
        families = {family["name"]: family for family in harness.ours("--demo", "metrics", "--json").json()["metrics"]}
        self.assertEqual(families["rdma_devices"]["samples"], [{"labels": {}, "value": 2}])
        self.assert_fails(harness.ours("--demo", "metrics", path / "below"), "cannot write", status=3)
