"""The physical layer in the tables, `diff` and the metrics. The values are those that mstlink decodes from the rig."""

import csv

import harness
from harness.exporter import Exporter
from harness.ibsim import wait_until
from harness.prometheus import Prometheus, dashboard_queries
from test_metrics import metrics

LEAF, HOST = "pod1-leaf01", "gpu0001 mlx5_1"


class OnVendorRig(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(8, 4)))
        cls.lid, cls.guid = cls.fabric.lid(LEAF), f"{cls.fabric.guid(LEAF):#018x}"

    def ours(self, *arguments, faults="", **env):
        return self.fabric.vendor.ours(*arguments, env={"VENDOR_FAULTS": faults.format(leaf=self.lid), **env})

    def test_columns_of_a_node(self):
        columns = "firmware,psid,serial,temperature_celsius"
        found = (
            self.ours("nodes", "--json", "-o", columns, "--where", f"name == {LEAF} or name == '{HOST}'").ok().json()
        )
        expected = [
            ["28.39.1002", "MT_0000000838", None, None],
            ["31.2012.1068", "MT_0000000579", f"MT2301X{self.lid:05}", 57],
        ]
        self.assertEqual(([list(node.values()) for node in found["nodes"]], found["complete"]), (expected, True))

    def test_columns_of_a_port(self):
        expected = {
            "label": "1/2",
            "module_vendor": "NVIDIA",
            "module_part": "MMA4Z00-NS",
            "module_serial": f"MT{self.lid:05}C01",
            "module_temperature_celsius": 51,
            "rx_power_dbm": 1.461,
            "tx_power_dbm": 2.788,
            "raw_ber": 3e-8,
            "effective_ber": 2e-13,
            "symbol_ber": 0,
            "last_down_reason": "alignment loss",
        }
        where = ["--where", "last_down_reason ~ align"]
        found = self.ours("ports", "--json", "-o", ",".join(expected), *where, faults="fell:{leaf}:2").ok().json()
        self.assertEqual(found["ports"], [expected])

    def test_reals_are_filtered_and_stay_numbers_in_csv(self):
        for where in "rx_power_dbm < -6.5", "rx_power_dbm < rx_power_limit_dbm", "symbol_ber > 1e-14":
            arguments = ["ports", "--csv", "-n", "-o", "name,port,rx_power_dbm", "--where", where]
            text = self.ours(*arguments, faults="dim:{leaf}:3,ber:{leaf}:3").ok().stdout
            self.assertEqual(list(csv.reader(text.splitlines())), [[LEAF, "3", "-10.0"]])
        self.assert_fails(self.ours("ports", "--where", "raw_ber > low"), "raw_ber is a number", status=3)

    def test_links_sorted_by_light_start_with_the_weak_end(self):
        faults = f"dim:{self.fabric.lid(HOST)}:1"
        text = self.ours("links", "-n", "-o", "name,rx_power_dbm", "--sort", "rx_power_dbm", faults=faults).ok().stdout
        self.assertRegex(text, rf"\A{HOST} +-10.0\n")

    def test_only_what_is_named_is_read(self):
        def vendor_mads(*arguments):
            return self.ours("ports", *arguments, VENDOR_TRACE="1").ok().stderr.count("class 0x0a")

        self.assertEqual(vendor_mads(), 0)
        self.assertEqual(vendor_mads("-o", "firmware"), len(self.ours("nodes", "-n").ok().stdout.splitlines()))
        self.assertLess(vendor_mads("--sort", "raw_ber"), vendor_mads("--sort", "raw_ber", "-o", "module_part"))

    def test_a_fabric_without_vendor_mads_says_so(self):
        result = self.fabric.ours("nodes", "--json", "-o", "firmware", "-t", 50).ok()
        self.assertEqual((result.json()["complete"], result.json()["nodes"][0]), (False, {"firmware": None}))
        self.assertIn("vendor MADs", result.stderr)

    def changes(self, *arguments, **options):
        changes = self.ours("diff", "--json", *arguments, **options).ok(1).json()["changes"]
        return [
            (one["change"], one["ports"][0]["name"], one["ports"][0]["port"], one["old"], one["new"]) for one in changes
        ]

    def test_diff_names_firmware_and_modules(self):
        plain, physical = self.folder() / "plain", self.folder() / "physical"
        self.ours("snapshot", plain).ok()
        self.ours("snapshot", "--physical", physical).ok()
        self.ours("diff", physical, faults="dim:{leaf}:3,hot:{leaf}:1").ok()

        cage = [self.lid, 3], [self.lid, 4]
        with open(self.fabric.vendor.env["VENDOR_CABLES"]) as file:
            cables = self.file("".join(line for line in file if [int(word, 0) for word in line.split()] not in cage))
        options = {"faults": "old:{leaf}", "VENDOR_CABLES": str(cables)}
        firmware = ("firmware-changed", LEAF, 0, "31.2012.1068", "31.2010.4102")
        self.assertEqual(self.changes(plain, **options), [firmware])
        pulled = [("module-changed", LEAF, port, f"MT{self.lid:05}C02", None) for _, port in cage]
        self.assertEqual(self.changes(physical, **options), [firmware, *pulled])
        self.assertEqual(harness.ours("diff", plain, physical).ok().stdout, "No changes.\n")

    def test_diff_cannot_tell_if_the_nodes_no_longer_answer(self):
        old = self.folder() / "old"
        self.ours("snapshot", old).ok()
        self.assertIn("not everything could be compared", self.fabric.ours("diff", old, "-t", 50).ok(3).stderr)

    def test_metrics_have_the_names_of_ibswinfo(self):
        faults = {"VENDOR_FAULTS": f"fan:{self.lid},dim:{self.lid}:3,ber:{self.lid}:4"}
        page = metrics(self.fabric.vendor, "--fabric", "--physical", env=faults)

        def value(name, **labels):
            return page.value(f"infiniband_switch_{name}", guid=self.guid, **labels)

        board = {"firmware_version": "31.2012.1068", "psid": "MT_0000000579", "part_number": "MQM9790-NS2F"}
        self.assertEqual(value("hardware_info", serial_number=f"MT2301X{self.lid:05}", switch=LEAF, **board), 1)
        self.assertEqual([value("uptime_seconds"), value("temperature_celsius")], [1234567, 57])
        self.assertEqual([value("fan_rpm", fan=12), value("power_supply_watts", psu=1)], [6120, 212])
        self.assertEqual(page.labels("infiniband_switch_fan_status_info", status="ERROR")["guid"], self.guid)
        for part in "", "dc_power_", "fan_":
            self.assertEqual(value(f"power_supply_{part}status_info", psu=0, status="OK"), 1)
        self.assertEqual(value("port_module_info", port=3, serial_number=f"MT{self.lid:05}C02", label="2/1"), 1)
        self.assertEqual([value("port_rx_power_dbm", port=3), value("port_symbol_ber", port=4)], [-10, 3e-12])
        self.assertEqual(value("port_physical_symbol_errors_total", port=4), 7000)
        self.assertEqual(page.value("infiniband_physical_nodes_unread"), 0)

    def test_metrics_without_the_option_send_no_vendor_mad(self):
        result = self.ours("metrics", "--fabric", VENDOR_TRACE="1").ok()
        self.assertNotIn("class 0x0a", result.stderr)
        self.assertNotRegex(result.stdout, "hardware_info|module_info|infiniband_physical")

    def test_prometheus_answers_the_physical_panels(self):
        exporter = self.use(Exporter(self.fabric.vendor, "--fabric", "--physical", interval=0.5))
        server = self.use(Prometheus(exporter))
        wait_until(lambda: server.query("infiniband_sweeps_total > 2"), "scrapes")
        answers = [server.query(text) for text in dashboard_queries(is_physical=True)]
        self.assertEqual([len(answer) for answer in answers], [10, 10, 10, 6, 10, 2])
        self.assertRegex(answers[0][0]["metric"]["serial_number"], "^MT")
        self.assertEqual(server.query("changes(infiniband_physical_timestamp_seconds[1m])")[0]["value"][1], "0")
