"""snapshot, and --from on what it writes."""

import gzip
import json
import re

import harness

FORMAT_1 = harness.ROOT / "tests/e2e/data/format-1.snapshot"
LEAF = "pod1-leaf01"


class Replay(harness.TestCase):
    def assert_replays(self, fabric, *commands):
        path = self.folder() / "snapshot"
        fabric.ours("snapshot", "--routes", path).ok()
        for command in commands:
            with self.subTest(command):
                live, saved = fabric.ours(*command), harness.ours("--from", path, *command)
                self.assertTrue(live.stdout, live)
                said = re.sub("ibwarn: .*sim_connect.*\n", "", live.stderr)
                self.assertEqual((saved.stdout, saved.stderr, saved.status), (live.stdout, said, live.status))
        return path

    def test_whole_and_then_partial(self):
        fabric = self.use(harness.Fabric(harness.fat_tree(8, 3)))
        fabric.set_counter(LEAF, 2, "PortCounters.SymbolErrorCounter", 412)
        fabric.set_counter(LEAF, 5, "PortCounters.PortXmitDiscards", 7)
        fabric.set_counter(LEAF, 5, "PortXmitDiscardDetails.PortInactiveDiscards", 7)
        listings = ["iblinkinfo"], ["ibqueryerrors"], ["ibqueryerrors", "--details", "-r"]
        table = ["ports", "--json", "-o", "+symbol_errors,mtu"]
        self.assert_replays(fabric, *listings, table, ["ibroute", fabric.lid(LEAF)])

        fabric.drop("gpu0002 mlx5_1", 1)
        fabric.drop("gpu0003 mlx5_0", 1, 0x12)
        path = self.assert_replays(fabric, table, ["iblinkinfo"], ["ibqueryerrors"])
        self.assertFalse(harness.ours("--from", path, "check", "--json").json()["complete"])


class Files(harness.TestCase):
    def on(self, content):
        return harness.ours("--from", self.file(content), "nodes")

    def test_the_spelling_of_its_json_changes_nothing(self):
        def copy_of(content):
            path = self.folder() / "copy"
            harness.ours("--from", self.file(content), "snapshot", path).ok()
            return gzip.decompress(path.read_bytes())

        path = self.folder() / "snapshot"
        harness.ours("--demo", "snapshot", "--physical", path).ok()
        text = gzip.decompress(path.read_bytes()).decode()
        spaced = "".join(json.dumps(json.loads(line)) + "\n" for line in text.splitlines())
        self.assertNotIn(',"readings":[', spaced)
        laid_out = "".join(json.dumps(json.loads(line), indent=8, sort_keys=True) + "\n" for line in text.splitlines())
        self.assertGreater(len(laid_out), 5 << 20, "more than is read at once")
        from_windows = "\ufeff" + laid_out.replace("\n", "\r\n")
        clean = copy_of(text)
        for content in spaced, laid_out, from_windows.encode(), from_windows.encode("utf-16-le"):
            self.assertEqual(copy_of(content), clean)
        packed = gzip.compress(laid_out.encode(), 1)
        self.assertEqual(copy_of(packed), clean)
        self.assert_fails(self.on(packed[:-20]), "cut short", status=3)
        line = laid_out[: laid_out.rindex('"port_info"')].count("\n") + 1
        self.assert_fails(self.on("'port_info'".join(laid_out.rsplit('"port_info"', 1))), f"line {line}: ", status=3)
        for bad in "4294967296", "18446744073709551615", "99999999999999999999", "-1", "0.5":
            self.assert_fails(self.on(text.replace('"node_info",0,', f'"node_info",{bad},', 1)), "bad index", status=3)

    def test_a_line_need_not_be_ascii_but_must_end(self):
        path = self.folder() / "snapshot"
        harness.ours("--from", FORMAT_1, "snapshot", path).ok()
        text = gzip.decompress(path.read_bytes()).decode()
        line = re.search(r'.*"description":"gpu0001 mlx5_0".*', text)[0]
        accented = line.replace("gpu0001", "nœud")
        self.assertEqual(self.on(text.replace(line, accented)).ok().stdout, self.on(text).ok().stdout)
        self.assert_fails(self.on(text.replace(line, accented + "{}")), "not JSON", status=3)

    def test_format_1_opens_whole(self):
        def table(*arguments):
            return harness.ours("--from", FORMAT_1, *arguments, "--csv", "-n").ok().stdout.splitlines()

        self.assertEqual((len(table("nodes")), len(table("links"))), (6, 7))
        errors = table("ports", "--where", "symbol_errors > 0", "-o", "name,port,symbol_errors,speed,state")
        self.assertEqual(errors, [f"{LEAF},2,412,HDR,Active"])
        check = harness.ours("--from", FORMAT_1, "check", "--routes", "--json").json()
        self.assertIn("unresponsive", [finding["rule"] for finding in check["findings"]])
        self.assertIn(
            "gpu0001 mlx5_2", harness.ours("--from", FORMAT_1, "path", "gpu0001 mlx5_0", "gpu0001 mlx5_2").stdout
        )
        self.assertIn("SMINFO_MASTER", harness.ours("--from", FORMAT_1, "sminfo").ok().stdout)

    def test_ordinary_tools_read_it(self):
        path = self.folder() / "snapshot"
        harness.ours("--demo", "snapshot", path).ok()
        lines = [json.loads(line) for line in gzip.open(path)]
        self.assertEqual((lines[0]["format"], lines[-1]), (1, {"end": True}))
        self.assertIn("leaf01", [line.get("description") for line in lines])
        self.assertNotIn("forwarding", {key for line in lines for key in line})
        self.assertIn("leaf01", self.on(gzip.decompress(path.read_bytes())).ok().stdout)

    def test_damaged_cut_or_later(self):
        packed = FORMAT_1.read_bytes()
        text = gzip.decompress(packed)
        for content, cause in (
            (packed[:-1], "cut short"),
            (packed[: len(packed) // 2], "cut short"),
            (packed[:-8] + bytes(8), "damaged"),
            (text[: text.rindex(b'{"node"')], "cut short"),
            (text[: len(text) // 2], "cut or damaged"),
            (text.replace(b'"format":1', b'"format":2'), "later rdmascope"),
            (text.replace(b'"peer":[1,', b'"peer":[2,', 1), "bad peer"),
            (text.replace(b'"port_info"', b"7", 1), "bad attribute"),
            (b'{"a":' + b"[" * 100000, "nested deeper"),
            (b'{"schema":1}', "not a snapshot"),
        ):
            self.assert_fails(self.on(content), cause, status=3)

    def test_an_attribute_of_a_later_version_is_passed_over_aloud(self):
        text = gzip.decompress(FORMAT_1.read_bytes())
        later = self.on(text.replace(b'"readings":[[', b'"readings":[["port_lore",0,0,"0a"],[')).ok()
        self.assertEqual(later.stdout, self.on(text).ok().stdout)
        self.assertEqual(later.stderr.count("passing over attributes that this version does not know"), 1)
        self.assertIn("'port_lore'", later.stderr)

    def test_a_failed_write_is_an_error(self):
        self.assert_fails(harness.ours("--demo", "snapshot", "/dev/full"), "No space left", status=3)
