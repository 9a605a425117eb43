"""A real Prometheus that scrapes one exporter, and the queries of the dashboard."""

import json
import re
import tempfile
import urllib.parse

from . import HERE, ROOT, need
from .exporter import Daemon, fetch
from .ibsim import wait_until

DASHBOARD = ROOT / "contrib/grafana/rdmascope.json"


def dashboard_queries(is_physical):
    panels = json.loads(DASHBOARD.read_text())["panels"]
    chosen = (panel for panel in panels if ("--physical" in panel.get("description", "")) == is_physical)
    texts = (target["expr"] for panel in chosen for target in panel["targets"])
    return [re.sub(r"\$(fabric|host)", ".*", text).replace("$__rate_interval", "1m") for text in texts]


class Prometheus(Daemon):
    def __init__(self, exporter, *rule_files, interval="500ms"):
        job = {"job_name": "rdmascope", "static_configs": [{"targets": [exporter.address]}]}
        pace = {"scrape_interval": interval, "evaluation_interval": "200ms"}  # one sweep in ten is scraped
        with tempfile.NamedTemporaryFile("w") as config:
            json.dump({"global": pace, "rule_files": list(map(str, rule_files)), "scrape_configs": [job]}, config)
            config.flush()
            argv = [need("prometheus"), f"--config.file={config.name}", "--storage.tsdb.path=data"]
            super().__init__([*argv, "--web.listen-address=127.0.0.1:0"], HERE.env, r'msg="Listening on" address=(\S+)')
            wait_until(lambda: "Server is ready" in self.log(), "Prometheus")

    def query(self, text):
        with fetch(f"http://{self.address}/api/v1/query?{urllib.parse.urlencode({'query': text})}") as response:
            return json.load(response)["data"]["result"]
