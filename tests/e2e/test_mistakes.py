"""What a tired operator types: each mistake is refused with its cause and the next step."""

import datetime

import harness

LATER = f"{datetime.date.today() + datetime.timedelta(days=2)}"


class Mistakes(harness.TestCase):
    def refused(self, words, *parts, status=3):
        result = harness.ours(*words.split())
        self.assert_fails(result, *parts, status=status)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def test_a_misspelt_command_or_option(self):
        self.refused("chek", "did you mean 'check'?")
        self.refused("ibdiagnet", "rdmascope check")
        self.refused("--demo check --phisical", "did you mean '--physical'?")
        self.refused("--demo top --hos", "--hosts or --host")
        self.assertNotIn("did you mean", self.refused("diagnose", "unknown command"))

    def test_options_in_the_wrong_place(self):
        self.refused("--window 0 check --demo", "rdmascope check --window SECONDS")
        self.refused("-C mlx5_0 nodes", "rdmascope nodes --Ca DEVICE")
        self.refused("--dmeo check", "did you mean '--demo'?")
        self.refused("iblinkinfo --from=x.topo", "rdmascope --from FILE iblinkinfo", status=2)
        self.refused("ibstat --demo", "rdmascope --demo ibstat", status=2)

    def test_quotes_left_out(self):
        self.refused("--demo check --since 2020-01-05 03:00", "'03:00'", "quotes")
        self.refused("--demo --at 2020-01-05 03:00 check", "'03:00'", "quotes")
        self.refused("--demo events --since 2020-01-05 03:00", "'03:00'", "quotes")
        self.refused("--demo path gpu21 mlx5_4 gpu17 mlx5_4", "FROM TO", "quotes")

    def test_a_time_that_has_not_come_is_no_sign_of_calm(self):
        for words in ("diff {}", "events --since {}"):
            self.refused("--demo " + words.format(LATER), f"{LATER} is in the future")
        self.assertIn("no sweep near", harness.ours("--demo", "--at", LATER, "nodes").ok().stderr)

    def test_neither_a_file_nor_a_time(self):
        for words in ("diff yesterday", "check --since 12"):
            self.refused(f"--demo {words}", "no file and no time", "8h")
        self.refused("--demo diff gone.snapshot", "cannot open gone.snapshot")

    def test_a_history_given_as_a_snapshot(self):
        history = self.folder() / "h.db"
        harness.ours("--demo", "record", "--window", 0, "--history", history).ok()
        self.assert_fails(harness.ours("--from", history, "nodes"), "--history", status=3)
