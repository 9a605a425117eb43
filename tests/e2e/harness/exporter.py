"""`rdmascope serve` in the background, and Prometheus's text format."""

import re
import subprocess
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

from .ibsim import wait_until
from .paths import PROGRAM

UNESCAPED = {"\\\\": "\\", '\\"': '"', "\\n": "\n"}


def fetch(url, headers=None):
    """The open response, whatever proxy the environment names."""
    request = urllib.request.Request(url, headers=headers or {})
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)


class Metrics:
    """A page of metrics. Labels are matched as text."""

    def __init__(self, text):
        self.text = text

    def samples(self, metric, /, **wanted):
        """Those with these labels, as (labels, value)."""
        found = []
        for inside, value in re.findall(rf"\n{metric}(?:\{{(.*)\}})? (\S+)(?=\n)", self.text):
            pairs = re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', inside)
            labels = {name: re.sub(r"\\.", lambda match: UNESCAPED[match[0]], text) for name, text in pairs}
            if all(labels.get(name) == str(text) for name, text in wanted.items()):
                found.append((labels, int(value) if value.isdigit() else float(value)))
        return found

    def value(self, metric, /, **wanted):
        """Of the one sample with these labels; None if there is none."""
        found = self.samples(metric, **wanted)
        if len(found) > 1:
            raise AssertionError(f"{len(found)} samples of {metric} have {wanted}")
        return found[0][1] if found else None

    def labels(self, metric, /, **wanted):
        ((labels, _),) = self.samples(metric, **wanted)
        return labels


class Daemon:
    """A program in a folder of its own, whose log names the address at which it listens."""

    def __init__(self, argv, env, pattern):
        self._folder = tempfile.TemporaryDirectory(prefix="rdmascope-")
        self._log = Path(self._folder.name, "log")
        with open(self._log, "w") as log:
            self.process = subprocess.Popen(list(map(str, argv)), env=env, cwd=self._folder.name, stderr=log)
        wait_until(lambda: re.search(pattern, self.log()) or self.process.poll() is not None, f"{argv[0]} to listen")
        if self.process.poll() is not None:
            raise AssertionError(f"{argv} exited {self.process.returncode}: {self.log()}")
        self.address = re.search(pattern, self.log())[1]

    def log(self):
        return self._log.read_text(errors="replace")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._folder.cleanup()

    def close(self):
        """It must end well, which under a sanitizer means without leaks too."""
        self.process.terminate()
        status, log = self.process.wait(), self.log()
        self._folder.cleanup()
        if status:
            raise AssertionError(f"{self.process.args} exited {status}: {log}")


class Exporter(Daemon):
    def __init__(self, place, *arguments, interval=0.05, program=PROGRAM):
        argv = [program, "serve", "--listen", "127.0.0.1:0", "--interval", interval, *arguments]
        super().__init__(argv, place.env, r"serving http://(\S+)/metrics")
        self.url = f"http://{self.address}/metrics"

    def scrape(self):
        """An empty page until the first sweep has ended."""
        try:
            with fetch(self.url) as response:
                return Metrics(response.read().decode())
        except urllib.error.HTTPError as refusal:
            if refusal.code != 503:
                raise
            return Metrics("")

    def when(self, condition, what="the metrics"):
        """The first page of which the condition holds."""
        page = None

        def holds():
            nonlocal page
            page = self.scrape()
            return page.text and condition(page)

        wait_until(holds, what)
        return page

    def fresh(self, sweeps=2, counter="infiniband_sweeps_total"):
        """A page so many sweeps later. The second is the first that began after this call."""
        start = self.when(lambda page: True).value(counter)
        return self.when(lambda page: page.value(counter) >= start + sweeps, f"{sweeps} more sweeps")
