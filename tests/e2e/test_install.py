"""An installation that was moved to another prefix: its commands, links, man pages and completions."""

import contextlib
import os
import pty
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import harness
from harness import examples


class Installed(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(tempfile.mkdtemp(prefix="rdmascope-"))
        cls.addClassCleanup(shutil.rmtree, cls.home)
        harness.run("cmake", "--install", harness.BUILD, "--prefix", cls.home / "first").ok()
        cls.prefix = (cls.home / "first").rename(cls.home / "moved prefix")
        cls.program = cls.prefix / "bin/rdmascope"
        cls.links = cls.prefix / "libexec/rdmascope/bin"
        cls.place = harness.Place(cwd=cls.home)

    def test_the_example_of_every_command_runs(self):
        for command in examples.commands():
            with self.subTest(command):
                examples.run_example(self.place, examples.help_example(command), self.program)

    def test_only_the_program_is_in_bin(self):
        self.assertEqual(os.listdir(self.prefix / "bin"), ["rdmascope"])

    def test_the_files_that_the_manual_names_are_there(self):
        named = set(re.findall(r"contrib/[\w/-]+\.\w+", (harness.ROOT / "docs/monitoring.md").read_text()))
        self.assertIn("contrib/systemd/rdmascope.service", named)
        missing = [name for name in named if not (self.prefix / "share/rdmascope" / name).exists()]
        self.assertEqual([name for name in missing if "_test." not in name], [])

    def test_each_link_is_its_tool(self):
        self.assertCountEqual(os.listdir(self.links), examples.replaced_tools())
        for tool in examples.replaced_tools():
            with self.subTest(tool):
                result = self.place.run(tool, "--help", env={"PATH": self.links}).ok()
                self.assertEqual(result.stdout, examples.help_of(tool))

    def test_links_reach_a_fabric(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(4, 2)))
        for tool, *arguments in (["ibswitches"], ["smpquery", "-D", "NI", "0,1"]):
            expected = fabric.ours(tool, *arguments).ok().stdout
            self.assertEqual(fabric.run(self.links / tool, *arguments).ok().stdout, expected)

    def test_packages_have_the_programs_version(self):
        version = harness.ours("--version").stdout.split()[1]
        self.assertRegex((harness.ROOT / "packaging/rdmascope.spec").read_text(), rf"\nVersion: +{version}\n")
        self.assertRegex((harness.ROOT / "packaging/debian/changelog").read_text(), rf"^rdmascope \({version}\)")

    def test_man_pages_say_all_that_the_help_does(self):
        harness.need("scdoc")
        pages = {"rdmascope": examples.help_of()}
        pages.update({f"rdmascope-{command}": examples.help_of(command) for command in examples.commands()})
        self.assertCountEqual(os.listdir(self.prefix / "share/man/man1"), [f"{name}.1" for name in pages])
        settings = {"MANWIDTH": 2000, "LC_ALL": "C", "MANPATH": self.prefix / "share/man"}
        for name, help_text in pages.items():
            with self.subTest(name):
                page = self.place.run(harness.need("man"), "--warnings", name, env=settings).ok()
                self.assertEqual(page.stderr, "")
                indented = " ".join(re.findall(r"^  .*", help_text, re.M))
                self.assertEqual([word for word in indented.split() if word not in page.stdout], [])

    # What is typed, with a tab at each ^, and the arguments that the command then gets.
    TYPED = {
        "rdmascope ibque^": "ibqueryerrors",
        "rdmascope --dem^ sna^ --rou^": "--demo snapshot --routes",
        "rdmascope --from saved.s^ nod^": "--from saved.snapshot nodes",
        "rdmascope --sysroot sav^ host": "--sysroot saved-tree host",
        "rdmascope diff saved.s^": "diff saved.snapshot",
        "rdmascope check --skip no-sm,link-nar^": "check --skip no-sm,link-narrow",
        "rdmascope check --skip=link-nar^": "check --skip=link-narrow",
        "rdmascope check --threshold fla^3 --wind^ 1": "check --threshold flaps=3 --window 1",
        "rdmascope ports -o +peer_symbol_e^": "ports -o +peer_symbol_errors",
        "rdmascope host --ignore no-active^": "host --ignore no-active-port",
        "rdmascope topology --format pl^": "topology --format plan",
        "rdmascope smpquery -t 5 SwitchI^ SwitchI^": "smpquery -t 5 SwitchInfo SwitchI",
        "rdmascope rdma res^": "rdma resource",
        "saquery MCM^": "MCMR",
        "smpquery SwitchI^": "SwitchI",  # not asked for, so left alone
    }

    def assert_completes(self, shell, set_up):
        folder = self.folder()
        (folder / "saved-tree").mkdir()
        (folder / "saved.snapshot").touch()
        stand_ins = [name + '() { echo "<""<${*%/}>>"; }' for name in ("rdmascope", "saquery", "smpquery")]
        lines = [*stand_ins, set_up, *(line.replace("^", "\t") for line in self.TYPED), "exit", ""]
        ours, theirs = pty.openpty()
        settings = {"PATH": os.environ["PATH"], "HOME": folder, "TERM": "dumb", "SHARE": self.prefix / "share"}
        shown = b""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with subprocess.Popen(["setsid", "--ctty", "--wait", *shell], cwd=folder, env=settings, **streams):
            os.close(theirs)
            os.write(ours, "\n".join(lines).encode())
            with contextlib.suppress(OSError):  # the shell has gone
                while True:
                    shown += os.read(ours, 4096)
        os.close(ours)
        got = [line.replace("/ ", " ") for line in re.findall(r"<<(.*)>>", shown.decode())]
        self.assertEqual(got, list(self.TYPED.values()), shown.decode())

    def test_completion_in_bash(self):
        self.assert_completes(
            ["bash", "--norc", "-i"],
            '. "$SHARE/bash-completion/completions/rdmascope"; complete -F _rdmascope saquery',
        )

    def test_completion_in_zsh(self):
        self.assert_completes(
            [harness.need("zsh"), "-f", "-i"],
            "fpath+=($SHARE/zsh/site-functions); autoload compinit; compinit -u -D; compdef _rdmascope saquery",
        )
