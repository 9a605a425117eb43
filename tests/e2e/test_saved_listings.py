"""--from on the saved output of iblinkinfo, and on text with something before each line."""

import harness
from dumps import listed_links, two_leaves
from harness.ibsim import FALSE_SPEED_ADVICE

PREFIXES = {
    "pdsh": lambda at: "login1: ",
    "syslog": lambda at: f"Jan {9 + at // 20:2} 10:00:{at % 60:02} login1 ibnetdiscover[{99 + at}]: ",
    "ts": lambda at: f"2027-01-05 10:00:{at % 60:02}.123 ",
    "a terminal's log": lambda at: f"[10:42:{at % 60:02}]",
    "a mail": lambda at: "> > ",
    "grep -n": lambda at: f"{at + 1}:",
}


def prefixed(text, prefix):
    return "".join(prefix(at) + line for at, line in enumerate(text.splitlines(True)))


class SavedListings(harness.TestCase):
    def links(self, text):
        result = harness.ours("--from", self.file(text), "links", "--json")
        self.assertEqual(result.stderr, "")
        return listed_links(result)

    def test_the_old_iblinkinfo(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(8, 4)))
        live = listed_links(fabric.ours("links", "--json"))
        for options in [], ["-l"], ["--additional"], ["--switches-only"]:
            with self.subTest(options):
                self.assertEqual(self.links(fabric.old("iblinkinfo", *options).ok().stdout), live)
        saved = self.file(fabric.old("iblinkinfo").ok().stdout.replace(FALSE_SPEED_ADVICE, ""))
        self.assertEqual(harness.ours("--from", saved, "check", "--json").ok().json()["findings"], [])

    def test_it_shows_what_the_fabric_showed(self):
        saved = self.file(harness.ours("--demo", "iblinkinfo").stdout)
        found = harness.ours("--from", saved, "check", "--json").json()["findings"]
        self.assertEqual(
            {each["rule"] for each in found}, {"unresponsive", "link-narrow", "link-slow", "rail-mismatch"}
        )

    def test_a_cut_listing_is_damaged(self):
        text = harness.ours("--demo", "iblinkinfo").stdout
        found = harness.ours("--from", self.file(text[: len(text) // 2]), "check", "--json").json()
        self.assertIn("file-damaged", {each["rule"] for each in found["findings"]})

    def test_prefixes(self):
        dump = two_leaves()
        tools = ["iblinkinfo"], ["iblinkinfo", "-l"], ["ibnetdiscover", "-p"]
        texts = [dump.text(), *(harness.ours("--from", self.file(dump.text()), *tool).ok().stdout for tool in tools)]
        for how, prefix in PREFIXES.items():
            for text in texts:
                with self.subTest(how, text=text[:40]):
                    text = text.replace("\t", "#011") if how == "syslog" else text
                    self.assertEqual(self.links(prefixed(text, prefix)), dump.links())

    def test_the_output_of_several_hosts_is_refused(self):
        text = two_leaves().text()
        both = prefixed(text, lambda at: "login1: ") + prefixed(text, lambda at: "login2: ")
        self.assert_fails(harness.ours("--from", self.file(both), "links"), "several hosts", "^login1:", status=3)
