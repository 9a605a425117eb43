"""What the tests of the report's page share."""

import harness
from harness.browser import Browser


def holds(box, point):
    return box["left"] <= point[0] <= box["right"] and box["top"] <= point[1] <= box["bottom"]


class PageCase(harness.TestCase):
    """One browser for the class. A test fails if the page complains."""

    size = 1440, 900

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.keep(Browser(*cls.size))

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])

    def resize(self, width, height):
        self.browser.resize(width, height)
        self.addCleanup(self.browser.resize, *self.size)

    def open(self, *arguments, place=harness, address="", **options):
        self.path = self.folder() / "fabric.html"
        self.report = place.ours("report", self.path, "--json", *arguments, **options).ok().json()
        self.browser.open(self.path, address)
        return self.browser

    def tiles(self):
        """The box of each, by its label."""
        labels = self.browser.evaluate("[...document.querySelectorAll('#tiles text')].map(each => each.textContent)")
        return dict(zip(labels, self.browser.boxes(".tile")))

    def table(self):
        rows = "[...document.querySelectorAll('#details tr')].map(row => [...row.cells].map(cell => cell.innerText))"
        return {heading: cells for heading, *cells in self.browser.evaluate(rows)}

    def camera(self):
        return self.browser.evaluate("document.getElementById('world').getAttribute('transform')")

    def of(self, name, member):
        return self.browser.evaluate(f"document.getElementById('{name}').{member}")
