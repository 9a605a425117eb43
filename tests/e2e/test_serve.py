"""`serve`: on a fabric that changes, under Prometheus, and with bad clients."""

import gzip
import re
import signal
import socket
import urllib.error
from pathlib import Path

import harness
from harness.exporter import Exporter, Metrics, fetch
from harness.ibsim import wait_until
from harness.prometheus import Prometheus, dashboard_queries

CONTRIB = harness.ROOT / "contrib"
LEAF, ONE, OTHER = "pod1-leaf02", "gpu0002 mlx5_0", "gpu0002 mlx5_1"
ERRORS = "infiniband_hca_port_symbol_error_total"


class OnFabric(harness.TestCase):
    def setUp(self):
        self.fabric = self.use(harness.Fabric(harness.fat_tree(8, 4)))
        self.leaf = f"{self.fabric.guid(LEAF):#018x}"

    def serve(self, **options):
        exporter = self.use(Exporter(self.fabric, "--fabric", **options))
        exporter.fresh()
        return exporter

    def guid(self, adapter):
        return f"{self.fabric.guid(adapter) + 1:#018x}"

    def test_a_loss_is_remembered_until_the_thing_is_back(self):
        fabric, exporter = self.fabric, self.serve()
        spine = f'"S-{fabric.guid("pod1-spine02"):016x}"'

        def comes_to(*expected):
            fabric.resweep()
            exporter.when(lambda page: found(page) == expected)

        def found(page):
            rules = "node-lost", "link-lost", "uplink-missing"
            return tuple(page.value("infiniband_findings", rule=rule) or 0 for rule in rules)

        fabric.console(f"Unlink {spine}")
        comes_to(1, 0, 0)
        fabric.console(f"Unlink {fabric.at(LEAF, 5)}")
        comes_to(1, 1, 0)
        self.assertEqual(found(exporter.fresh(3)), (1, 1, 0))
        fabric.console(f"ReLink {spine}")
        comes_to(0, 1, 0)
        fabric.console(f"ReLink {fabric.at(LEAF, 5)}")
        comes_to(0, 0, 0)

    def test_changes_are_noticed_and_counters_stay_with_their_port(self):
        fabric, exporter, at = self.fabric, self.serve(), self.fabric.at
        fabric.set_counter(ONE, 1, "PortCounters.SymbolErrorCounter", 11)
        fabric.set_counter(OTHER, 1, "PortCounters.SymbolErrorCounter", 22)
        discoveries = exporter.fresh().value("infiniband_discoveries_total")
        self.assertEqual(exporter.fresh(3).value("infiniband_discoveries_total"), discoveries)

        def settle(condition):
            def holds(page):
                self.assertIn(page.value(ERRORS, guid=self.guid(ONE)), (11, None))
                self.assertIn(page.value(ERRORS, guid=self.guid(OTHER)), (22, None))
                return condition(page) and len(page.samples(ERRORS)) == 16

            exporter.when(holds)

        fabric.console(f"Unlink {at(LEAF, 1)}", f"Unlink {at(LEAF, 2)}")
        fabric.console(f"Link {at(LEAF, 1)} {at(OTHER, 1)}", f"Link {at(LEAF, 2)} {at(ONE, 1)}")
        fabric.resweep()
        settle(lambda page: page.value("infiniband_switch_uplink_info", guid=self.leaf, port=2, uplink=ONE))

        fabric.console(f"Unlink {at(LEAF, 8)}")
        fabric.resweep()
        settle(lambda page: page.value("infiniband_switch_port_state_id", guid=self.leaf, port=8) == 1)

        one, other = fabric.lid(ONE), fabric.lid(OTHER)
        fabric.signal_sm(signal.SIGKILL)
        exporter.when(lambda page: page.value("infiniband_findings", rule="no-sm"))
        fabric.console(f"Baselid {at(ONE, 1)} {other}", f"Baselid {at(OTHER, 1)} {one}")
        page = exporter.fresh(3)
        self.assertEqual(page.labels("infiniband_hca_info", hca=ONE)["lid"], str(other))
        self.assertIn(page.value(ERRORS, guid=self.guid(ONE)), (11, None))

    def test_the_local_port_goes_down_and_comes_back(self):
        exporter, cable = self.serve(), self.fabric.at("gpu0001 mlx5_0", 1)
        self.fabric.console(f"Unlink {cable}")
        exporter.when(lambda page: page.value("infiniband_sweep_success") == 0 and not page.samples(ERRORS))
        self.fabric.console(f"ReLink {cable}")
        self.fabric.resweep()
        exporter.when(lambda page: page.value("infiniband_sweep_success") and len(page.samples(ERRORS)) == 16)

    def test_prometheus_fires_one_alert_for_each_cause_and_answers_the_dashboard(self):
        exporter = self.serve()
        query = self.use(Prometheus(exporter, CONTRIB / "prometheus/alerts.yml")).query

        def alerts():
            firing = (result["metric"] for result in query('ALERTS{alertstate="firing"}'))
            return sorted((alert["alertname"], alert["name"], alert.get("port")) for alert in firing)

        wait_until(lambda: query("count_over_time(infiniband_sweeps_total[1m]) > 3"), "scrapes")
        self.assertEqual(alerts(), [])
        bursts = [("pod1-leaf03", port) for port in range(1, 5)]
        for name, port in bursts:
            self.fabric.set_counter(name, port, "PortCounters.SymbolErrorCounter", 100)
            exporter.fresh()
        flapping, restarting = [(LEAF, 5), ("pod1-spine01", 3)], [("pod1-leaf04", 1), ("pod1-leaf04", 2)]
        self.fabric.console(
            *(
                f"PerformanceSet {self.fabric.at(*end)} PortCounters.LinkDownedCounter=3"
                for end in flapping + restarting
            )
        )
        expected = [("InfinibandLinkErrors", name, str(port)) for name, port in bursts]
        expected += [("InfinibandLinkFlapping", "pod1-spine01", "3"), ("InfinibandNodeRestarting", "gpu0004", None)]
        wait_until(lambda: alerts() == expected, "the alerts")

        demo = harness.ours("--demo", "metrics").ok().stdout + exporter.scrape().text
        for text in dashboard_queries(is_physical=False):
            if not query(text) and "findings" not in text:
                self.assertRegex(text, "rdma_|fec_", "only these are not in ibsim")
            for name in set(re.findall(r"(?:infiniband|rdma)_\w+", text)) - {"rdma_port_findings"}:
                self.assertIn(f"# TYPE {name} ", demo)

    def test_memory_is_flat_while_links_come_and_go(self):
        exporter, link = self.serve(interval=0, program=harness.OPTIMISED_PROGRAM), self.fabric.at(LEAF, 2)

        def resident_kib_after(rounds):
            for _ in range(rounds):
                for command in ("Unlink", "ReLink"):
                    self.fabric.console(f"{command} {link}")
                    exporter.fresh(25)
            return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{exporter.process.pid}/status").read_text())[1])

        before = resident_kib_after(4)
        self.assertLess(resident_kib_after(20) - before, 1500)
        self.assertGreater(exporter.scrape().value("infiniband_discoveries_total"), 40)


class Http(harness.TestCase):
    def connect(self, exporter, request=b""):
        host, port = exporter.address.split(":")
        client = self.use(socket.create_connection((host, int(port)), timeout=60))
        client.sendall(request)
        return client

    def test_a_scrape_causes_no_sweep(self):
        exporter = self.use(Exporter(harness.HERE, "--demo", interval=3600))
        pages = [exporter.when(lambda page: True) for _ in range(3)]
        self.assertEqual([page.value("infiniband_sweeps_total") for page in pages], [1, 1, 1])
        self.assertLess(*(page.value("infiniband_sweep_age_seconds") for page in pages[:2]))
        with self.assertRaisesRegex(urllib.error.HTTPError, "404"):
            fetch(f"http://{exporter.address}/other")
        self.assert_fails(harness.ours("--demo", "serve", "--listen", exporter.address), "already in use", status=3)
        self.assert_fails(harness.ours("--demo", "serve", "--listen", "localhost:70000"), "is not like", status=3)

    def test_gzip(self):
        exporter = self.use(Exporter(harness.HERE, "--demo", "--host"))
        for _ in range(2):
            exporter.fresh(counter="rdma_sweeps_total")
            with fetch(exporter.url, {"Accept-Encoding": "deflate, gzip"}) as response:
                body = response.read()
        self.assertIsNotNone(Metrics(gzip.decompress(body).decode()).value("rdma_sweep_age_seconds"))

    def test_bad_clients_hold_up_nothing(self):
        exporter = self.use(Exporter(harness.HERE, "--demo", interval=0.1))
        exporter.fresh(1)
        for request in (b"\0\xff junk\r\n\r\n", b"GET /metrics HTTP/1.1\r\nA: " + b"a" * 9000 + b"\r\n\r\n"):
            self.assertRegex(self.connect(exporter, request).recv(100), b"^HTTP/1.[01] 4")
        stalled = [self.connect(exporter, b"GET /metr") for _ in range(200)]
        for _ in range(6):
            self.connect(exporter, b"GET /metrics HTTP/1.1\r\n\r\n")
            exporter.fresh(1)
        self.assertEqual(stalled[0].recv(1), b"")
        self.assertLess(len(list(Path(f"/proc/{exporter.process.pid}/fd").iterdir())), 128 + 16)


class Shipped(harness.TestCase):
    def test_alert_rules(self):
        harness.run(harness.need("promtool"), "test", "rules", CONTRIB / "prometheus/alerts_test.yml").ok()
        rules, tests = ((CONTRIB / "prometheus" / name).read_text() for name in ("alerts.yml", "alerts_test.yml"))
        self.assertEqual(set(re.findall(r"alert: (\w+)", rules)), set(re.findall(r"alertname: (\w+)", tests)))

    def test_only_the_helpers_load_their_libraries(self):
        self.assertNotRegex(harness.run("ldd", harness.PROGRAM).ok().stdout, "ncurses|libevent")
        program = self.folder() / "rdmascope"
        harness.run("cp", harness.PROGRAM, program).ok()
        self.assert_fails(harness.run(program, "--demo", "top"), "cannot run", "rdmascope-top", status=3)
