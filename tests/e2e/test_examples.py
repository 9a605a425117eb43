"""Every `rdmascope ...` in the manuals runs on the demo. test_install.py runs those of the commands' help.

An example is a line of a code block or a code span. One with a PLACEHOLDER or "..." in it is a synopsis, and so is a
span that only names a command. Each runs in a folder of its own, where the files that it reads are made for it.
"""

import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import harness
from harness import examples

PAGES = [*harness.ROOT.glob("README.md"), *harness.ROOT.glob("docs/*.md"), *harness.ROOT.glob("man/*.scd")]
CALL = re.compile(r"(?:^|[$;|&(] *|\b(?:sudo|exec|root) +)(?:build/)?rdmascope (.*)")
PLACEHOLDER = re.compile(r"\.\.\.|^\[|^(?:FILE|DIR|FROM|TO|OLD|NEW|COMMAND|SNAPSHOT|SECONDS|NAME|TOOL|ARGS)\b")

# What writes a file that an example reads, by the end of its name.
MAKERS = {
    r"good\.json": ["host", "--json"],
    r"\.(snap|snapshot)": ["snapshot", "--routes", "-"],
    r"\.(topo|txt|ibnetdiscover)": ["ibnetdiscover"],
    r"\.(csv|ndt)": ["topology", "--format", "plan"],
}


def words_before_shell(text):
    """The arguments, up to a pipe, a redirection or a comment."""
    lexer = shlex.shlex(text, punctuation_chars=True)
    lexer.whitespace_split = True
    for word in lexer:
        if word[0] in "|&;<>)":
            return
        yield "".join(shlex.split(word))


def code_in(text):
    """Each piece of code, and whether it is a span."""
    for number, part in enumerate(re.split(r"^ *```.*\n", text.replace("\\\n", ""), flags=re.M)):
        for line in part.splitlines():
            if number % 2 or line.startswith("    "):
                yield line.strip(), False
            else:
                yield from ((span.replace("\\|", "|"), True) for span in line.split("`")[1::2])


def examples_in(text):
    for code, is_span in code_in(text):
        call = CALL.search(code)
        words = list(words_before_shell(call.group(1))) if call else []
        if words and not any(map(PLACEHOLDER.search, words)) and not (is_span and len(words) == 1):
            if not re.match(r"\d", words[0]):  # what --version prints
                yield words


def anchors_in(text):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", text, re.M)}


class Examples(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        made = {ending: harness.ours("--demo", *maker).ok().stdout for ending, maker in MAKERS.items()}
        cls.files = {**made, r"(accept\w*|\.map|name-map)(\.\w+)?": ""}

    def run_in(self, folder, words):
        # No example reads or writes outside its folder, or waits long.
        words = [re.sub(r"^(--[\w-]+=)?[/~]\S*/", r"\1", word) for word in words]
        words = ["0.1" if before == "--window" else word for before, word in zip(["", *words], words)]
        for word in words:
            for ending, content in self.files.items():
                if re.fullmatch(rf"(?!-)[\w.-]*{ending}", word):
                    (folder / word).write_bytes(content.encode(errors="surrogateescape"))
        examples.run_example(harness.Place(cwd=folder), words, harness.OPTIMISED_PROGRAM)

    def test_every_example_runs(self):
        found = {tuple(words): page.name for page in PAGES for words in examples_in(page.read_text())}
        self.assertGreater(len(found), len(examples.commands()))
        with ThreadPoolExecutor(4) as pool:
            runs = {words: pool.submit(self.run_in, self.folder(), words) for words in found}
        for words, run in runs.items():
            with self.subTest(page=found[words], example=shlex.join(words)):
                run.result()

    def test_examples_are_told_from_synopses(self):
        text = (
            "Use `rdmascope path FROM TO`, `rdmascope diff` or `rdmascope host --check`.\n\n"
            "    sudo rdmascope ports --where 'lid > 3' \\\n  --json | jq .  # why\n"
            "```\n$ build/rdmascope check > out\nrdmascope: a warning\n```\n"
        )
        expected = [["host", "--check"], ["ports", "--where", "lid > 3", "--json"], ["check"]]
        self.assertEqual(list(examples_in(text)), expected)

    def test_the_overview_has_an_example_of_each_command(self):
        shown = {word for words in examples_in((harness.ROOT / "docs/commands.md").read_text()) for word in words[:2]}
        self.assertEqual(set(examples.commands()) - shown, set())

    def test_links_between_pages_lead_somewhere(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name} links to {name}")
                if anchor:
                    self.assertIn(anchor, anchors_in(target.read_text()), f"{page.name} links to {name}#{anchor}")
