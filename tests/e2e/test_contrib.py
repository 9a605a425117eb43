"""The dashboard and the units that are shipped, each put to the program that will read it."""

import json
import re
import shutil

import harness
from harness.exporter import Exporter
from harness.ibsim import wait_until
from harness.prometheus import DASHBOARD, Prometheus, dashboard_queries


class Dashboard(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        options = "--demo --host --fabric --physical --expect 1x800".split()  # the host then has a finding too
        cls.exporter = cls.keep(Exporter(harness.HERE, *options, interval=2))
        cls.server = cls.keep(Prometheus(cls.exporter, interval="2s"))
        wait_until(lambda: cls.server.query("count_over_time(infiniband_check_status[1m]) > 2"), "scrapes")

    def test_every_query_has_an_answer(self):
        queries = dashboard_queries(is_physical=False) + dashboard_queries(is_physical=True)
        self.assertEqual(len(queries), DASHBOARD.read_text().count('"expr"'))
        self.assertEqual([text for text in queries if not self.server.query(text)], [])

    def test_every_variable_offers_the_exporter(self):
        variables = json.loads(DASHBOARD.read_text())["templating"]["list"]
        offered = {}
        for variable in (variable for variable in variables if variable["type"] == "query"):
            metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", variable["query"]).groups()
            offered[variable["name"]] = [series["metric"][label] for series in self.server.query(metric)]
        self.assertEqual(offered, {"fabric": [self.exporter.address], "host": [self.exporter.address]})


class Units(harness.TestCase):
    def verify(self, *drop_ins):
        """systemd looks for the program only in the system's folders, so the copies name this build's."""
        folder = self.folder()
        shutil.copytree(harness.ROOT / "contrib/systemd", folder, dirs_exist_ok=True)
        for path in list(folder.iterdir()):
            path.write_text(path.read_text().replace("ExecStart=rdmascope ", f'ExecStart="{harness.PROGRAM}" '))
        (folder / "rdmascope.service.d").mkdir()
        for name in drop_ins:
            (folder / name).rename(folder / "rdmascope.service.d" / name)
        result = harness.run(harness.need("systemd-analyze"), "verify", folder / "rdmascope.service").ok()
        self.assertNotIn("rdmascope", result.stdout + result.stderr)  # a bad line is only a warning

    def test_the_unit(self):
        self.verify()

    def test_the_unit_that_sweeps_the_fabric(self):
        self.verify("fabric.conf")
