"""Headless Chromium, driven through WebDriver on loopback."""

import base64
import http.client
import json
import os
import re
import subprocess
import tempfile

from .needs import need

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
]
ENTER, ESCAPE, TAB, LEFT, DOWN = "\ue007", "\ue00c", "\ue004", "\ue012", "\ue015"


class Browser:
    """Clicks and keys are real input events. Each call returns once the page has drawn what came of it."""

    def __init__(self, width=1440, height=900):
        chromium, driver = need("chromium"), need("chromedriver")
        self._folder = tempfile.TemporaryDirectory(prefix="rdmascope-")
        self._driver = subprocess.Popen([driver, "--port=0"], stdout=subprocess.PIPE, universal_newlines=True)
        self._session = ""
        try:
            started = (re.search(r"successfully on port (\d+)", line) for line in self._driver.stdout)
            self._port = int(next(filter(None, started))[1])
            # Chromium refuses to run as root with its sandbox.
            flags = FLAGS + [f"--user-data-dir={self._folder.name}"] + ["--no-sandbox"] * (os.geteuid() == 0)
            wanted = {
                "goog:chromeOptions": {"binary": chromium, "args": flags},
                "goog:loggingPrefs": {"browser": "ALL"},
            }
            self._session = "/" + self.call("", capabilities={"alwaysMatch": wanted})["sessionId"]
            self.resize(width, height)
        except BaseException:
            self.close()
            raise

    def call(self, path, method="POST", **arguments):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=120)
        try:
            body = json.dumps(arguments) if method == "POST" else None
            connection.request(method, f"/session{self._session}{path}", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        if response.status != 200:
            raise AssertionError(f"{path} {arguments}: {value['message']}")
        return value

    def devtools(self, command, **settings):
        return self.call("/goog/cdp/execute", cmd=command, params=settings)

    def emulate(self, what, **settings):
        self.devtools(f"Emulation.{what}", **settings)

    def resize(self, width, height):
        self.emulate("setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot", "GET"))

    def pdf(self):
        return base64.b64decode(self.devtools("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)["data"])

    def back(self):
        self.call("/back")
        self.settle()

    def evaluate(self, expression, *arguments):
        return self.call("/execute/sync", script=f"return {expression}", args=arguments)

    def settle(self):
        self.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def open(self, path, address=""):
        """A file, or a URL."""
        self.call("/url", url=(path if isinstance(path, str) else path.as_uri()) + address)
        self.settle()

    def _each(self, selector, expression):
        is_shown = "each.checkVisibility({visibilityProperty: true})"
        shown = f"[...document.querySelectorAll(arguments[0])].filter(each => {is_shown})"
        return self.evaluate(f"{shown}.map((each, at) => {expression})", selector)

    def texts(self, selector):
        """Of the elements that are shown."""
        return self._each(selector, "each.textContent")

    def boxes(self, selector):
        return self._each(selector, "each.getBoundingClientRect().toJSON()")

    def _act(self, source):
        self.call("/actions", actions=[source])
        self.settle()

    def drag(self, *points):
        """With one point, it is a click."""
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0} for x, y in points]
        steps = [moves[0], {"type": "pointerDown", "button": 0}, *moves[1:], {"type": "pointerUp", "button": 0}]
        self._act({"type": "pointer", "id": "mouse", "actions": steps})

    def click(self, selector, text=""):
        """The first element that holds the text, once it is scrolled into view."""
        found = next(at for at, has in enumerate(self.texts(selector)) if text in has)
        self._each(selector, f"at === {found} && each.scrollIntoViewIfNeeded()")
        self.drag(centre(self.boxes(selector)[found]))

    def scroll(self, point, pixels):
        step = {"type": "scroll", "x": round(point[0]), "y": round(point[1]), "deltaX": 0, "deltaY": pixels}
        self._act({"type": "wheel", "id": "wheel", "actions": [step]})

    def type(self, keys):
        steps = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._act({"type": "key", "id": "keyboard", "actions": steps})

    def complaints(self):
        """What the console got since the last call: exceptions, and whatever the page's policy refused."""
        return [entry["message"] for entry in self.call("/se/log", type="browser")]

    def close(self):
        try:
            if self._session:
                self.call("", "DELETE")
        finally:
            self._driver.terminate()
            self._driver.wait()
            self._driver.stdout.close()
            self._folder.cleanup()


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
