"""Input past a limit is refused by the limit's name, in bounded memory."""

import gzip

import harness

MIB = 1 << 20
HEADER = b'{"kind":"rdmascope snapshot","format":1,"started_unix_us":1,"origin":[0,0]}\n'


def packed(start, line, mebibytes):
    """Members of a gzip file follow each other, so one of 1 MiB is packed only once."""
    return gzip.compress(start) + gzip.compress(line * (MIB // len(line))) * mebibytes


def within_a_gigabyte(*arguments, stdin="/dev/null"):
    script = f'ulimit -v {10**9 // 1024}; exec "$@" <{stdin}'
    return harness.run("sh", "-c", script, "-", harness.OPTIMISED_PROGRAM, *arguments)


class Limits(harness.TestCase):
    def setUp(self):
        if b"__asan_init" in harness.OPTIMISED_PROGRAM.read_bytes():
            harness.skip("a sanitized program cannot run under a limit on memory")

    def test_small_files_that_unpack_to_much(self):
        for content, limit in (
            (packed(b"", b"# a comment\n", 1000), "128 MiB"),
            (packed(HEADER, b" " * 1023 + b"\n", 1000), "768 MiB"),
            (packed(b"", b"\r\r\r\n", 8), "2097152 lines"),
            (packed(HEADER + b'{"x":[', b"\n", 8), "1 MiB"),
        ):
            self.assert_fails(within_a_gigabyte("--from", self.file(content), "nodes"), f"limit of {limit}", status=3)

    def test_a_snapshot_whose_values_stand_for_much(self):
        info = "01010101" + "00" * 36
        ports = f'{{"port":0,"readings":[["node_info",0,0,"{info}"]]}}\n{{"port":1,"readings":[]}}\n'
        for key, values, count, limit in (
            ("forwarding", ['""'] * 768, 21000, "896 MiB"),
            ("unknown", ["0"] * 400000, 90, "33554432 values"),
        ):
            listed = ",".join(values)
            nodes = (f'{{"node":{node},"ports":1,"{key}":[{listed}]}}\n{ports}' for node in range(count))
            content = gzip.compress(HEADER + "".join(nodes).encode(), 1)
            self.assert_fails(within_a_gigabyte("--from", self.file(content), "nodes"), f"limit of {limit}", status=3)

    def test_endless_files(self):
        for arguments in (
            ("nodes", "--node-name-map"),
            ("check", "--accept"),
            ("smpquery", "NI", 1, "-z"),
            ("ibqueryerrors", "--threshold-file"),
            ("ibtracert", "--ports-file"),
            ("rdma", "-b"),
            ("host", "--check", "--state"),
            ("check", "--plan"),
        ):
            self.assert_fails(within_a_gigabyte("--demo", *arguments, "/dev/zero"), "limit of")
        self.assert_fails(within_a_gigabyte("--demo", "rdma", "-b", "-", stdin="/dev/zero"), "limit of 1 MiB")
