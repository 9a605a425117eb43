"""Every command that writes a file goes through one guard."""

import os
import stat

import harness

WRITERS = {
    "a snapshot": ("snapshot",),
    "metrics": ("metrics",),
    "a report": ("report",),
    "a cache": ("ibnetdiscover", "--cache"),
    "the output of ibnetdiscover": ("ibnetdiscover",),
}
NOBODY = 65534


def write(writer, path, **options):
    return harness.ours("--demo", *writer, path, **options)


def metrics(path, **options):
    return write(("metrics", "--host"), path, **options)


class Writers(harness.TestCase):
    def test_each_replaces_its_own_kind_and_no_other(self):
        folder = self.folder()
        others = [self.file("node,port,peer,peer_port\n", "plan.csv"), self.file("<!DOCTYPE html>", "index.html")]
        others.append(self.file("# HELP node_load1 Load.\nnode_load1 2\n", "other.prom"))
        for kind, writer in WRITERS.items():
            (folder / kind).touch()
            write(writer, folder / kind).ok()
            first = (folder / kind).stat().st_ino
            write(writer, folder / kind).ok()
            self.assertNotEqual((folder / kind).stat().st_ino, first)
        for kind, writer in WRITERS.items():
            for path in others + [folder / other for other in WRITERS if other != kind]:
                before = path.read_bytes()
                self.assert_fails(write(writer, path), f"{path} exists and is not {kind}")
                self.assertEqual(path.read_bytes(), before)
        self.assertEqual(sorted(os.listdir(folder)), sorted(WRITERS))

    def test_each_form_of_an_output_is_its_own_kind(self):
        before = self.folder() / "before"
        harness.ours("--demo", "ibnetdiscover", before).ok()
        before.write_text(before.read_text().replace('# "leaf01"', '# "leaf99"'))
        diff = ("--diff", before, "--diffcheck", "nodedesc")
        for command, *forms in (
            ("ibnetdiscover", ("-S",), ("-H",), ("-p",), diff, ("--json",), ("--json", *diff), ("-g",)),
            ("metrics", ("--json",), ("--fabric",), ("--host",)),
        ):
            path = self.folder() / "file"
            for form in (*forms, forms[0]):
                write((command, *form), path).ok()
                self.assertTrue(path.read_text())

    def test_the_input_is_not_replaced(self):
        for writer in ("snapshot", "ibnetdiscover"):
            path = self.folder() / "file"
            write((writer,), path).ok()
            before = path.read_bytes()
            self.assert_fails(harness.ours("--from", path, writer, f"{path.parent}/./file"), "is what --from reads")
            self.assertEqual(path.read_bytes(), before)

    def test_the_owner_and_the_mode_stay_and_read_only_is_respected(self):
        path = self.file("")
        owner = (NOBODY, NOBODY) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
        os.chown(path, *owner)
        path.chmod(0o640)
        metrics(path).ok()
        status = path.stat()
        self.assertEqual((status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)), (*owner, 0o640))
        path.chmod(0o444)
        self.assert_fails(metrics(path), "is read-only", status=3)
        self.assertEqual(path.stat().st_ino, status.st_ino)

    def test_a_file_that_cannot_be_swapped_is_written_in_place(self):
        path = self.file("")
        write(("metrics",), path).ok()
        before, command = path.stat(), [harness.PROGRAM, "--demo", "metrics", "--host", path]
        if os.geteuid() == 0:
            command[:0] = ["setpriv", "--bounding-set=-dac_override"]
        path.parent.chmod(0o500)
        harness.run(*command).ok()
        self.assertEqual(path.stat().st_ino, before.st_ino)
        self.assertLess(path.stat().st_size, before.st_size)
        self.assertNotIn("infiniband_sweep", path.read_text())

    def test_links_are_followed_and_stay(self):
        folder = self.folder()
        (folder / "latest").symlink_to("next")
        (folder / "next").symlink_to("today")
        for _ in range(2):
            metrics(folder / "latest").ok()
            self.assertTrue((folder / "latest").is_symlink() and (folder / "next").is_symlink())
            self.assertIn("rdma_sweep_success", (folder / "today").read_text())
        (folder / "loop").symlink_to("loop")
        self.assert_fails(metrics(folder / "loop"), "Too many levels")
        self.assert_fails(metrics(folder), "Is a directory")

    def test_standard_output_and_devices_are_written_in_place(self):
        for name in ("-", "/dev/stdout", "/dev/fd/1"):
            log = self.file("an earlier line\n")
            with open(log, "a") as appending:
                metrics(name, stdout=appending).ok()
            self.assertTrue(log.read_text().startswith("an earlier line\n# HELP"))
            self.assert_fails(write(("snapshot", "--json"), name), "no --json")
        metrics("/dev/null").ok()
        self.assert_fails(metrics("/dev/full"), "No space")
