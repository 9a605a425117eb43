"""Each long option that an old tool lists is one of ours."""

import re

import harness
from harness import examples

TOOLS = "ibaddr iblinkinfo ibnetdiscover ibping ibportstate ibqueryerrors ibroute ibstat ibtracert dump_fts perfquery"
TOOLS += " saquery sminfo smpdump smpquery vendstat"


class LongOptions(harness.TestCase):
    def test_none_is_missing(self):
        for tool in TOOLS.split():
            said = harness.old(tool, "--help")
            options = set(re.findall(r"^  (--[\w-]+)", said.stdout + said.stderr, re.MULTILINE))
            self.assertIn("--help", options, tool)
            self.assertEqual(options - set(re.findall(r"--[\w-]+", examples.help_of(tool))), set(), tool)
