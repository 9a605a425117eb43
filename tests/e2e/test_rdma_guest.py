"""rdma on real kernels with Soft-RoCE, beside iproute2 6.15's."""

import collections
import json
import re
import shlex

import harness

KINDS = ("qp", "cm_id", "cq", "mr", "pd", "ctx", "srq")
NEW_CAPABILITIES = re.compile("FLUSH_GLOBAL|FLUSH_PERSISTENT|ATOMIC_WRITE")
UNPRIVILEGED = ("setpriv", "--bounding-set=-net_admin", "--inh-caps=-net_admin")


def qps_in(ranges):
    ends = [[int(end) for end in text.split("-")] for text in ranges]
    return [number for pair in ends for number in range(pair[0], pair[-1] + 1)]


class OnAKernel:
    @classmethod
    def setUpClass(cls):
        cls.old_path = harness.reference_tool("rdma")
        cls.guest = cls.keep(harness.Guest(cls.kernel))
        cls.guest.wait_for_boot()

    def old(self, words, **options):
        return self.guest.run(self.old_path, *words.split(), **options)

    def ours(self, words, **options):
        return self.guest.ours("rdma", *words.split(), **options)

    def column(self, words, key):
        return [row.get(key) for row in self.ours(f"-j {words}").ok().json()]

    def hold(self, *arguments):
        """Gives the holder's pid and its QPs."""
        pid = self.guest.start(harness.built_rig("hold-qps"), "-o", "held", *arguments)
        self.addCleanup(self.guest.stop, pid)
        return pid, [int(number) for number in (self.guest.cwd / "held").read_text().split()]

    def assert_same_output(self, *commands, flags=("", "-j")):
        """One shell runs them all, which is much faster than a job for each."""
        commands = [f"{flag} {words}" for words in commands for flag in flags]
        said = []
        for tool in (shlex.quote(str(self.old_path)), f"{shlex.quote(str(harness.OPTIMISED_PROGRAM))} rdma"):
            script = "".join(f"{tool} {words} || echo failed; echo ====\n" for words in commands)
            said.append(self.guest.shell(f"{{ {script}}} | cat").ok().stdout.split("====\n"))
        for words, old, ours in zip(commands, *said):
            with self.subTest(words):
                self.assertEqual(old, NEW_CAPABILITIES.sub("UNKNOWN", ours))
                self.assertTrue(ours.strip("[ ]\n") and "failed" not in ours, ours)

    def assert_each_once(self, rows, lasting):
        seen = collections.Counter(row["lqpn"] for row in rows)
        self.assertEqual([number for number in [1, *lasting] if seen[number] != 1], [])
        self.assertEqual(max(seen.values()), 1)

    def test_listings(self):
        pid, qps = self.hold("-s", 2, "-m", 3, "-l", "192.0.2.1", 20)
        _, (portless, *_) = self.hold("-r", 3)
        listings = [f"res show {kind}" for kind in KINDS if kind != "cm_id"]
        self.assert_same_output("dev", "link", "res", "stat", "stat qp mode", "res show cm_id ps tcp", *listings)
        self.assert_same_output("-d dev", "-d link", "res show srq", flags=("", "-jp", "-o"))
        self.assert_same_output(
            *("sys", "d l rxe0", "l s rxe0/1", "r s rxe0", "st s l rxe0/1", "-dd r s q"),
            *(f"res show qp link rxe0{port}" for port in ("", "/1", "/-", f"/1 lqpn {qps[3]}", "/1 lqpn 1")),
            *(f"res show qp lqpn {numbers}" for numbers in (qps[0], portless, f"1,{qps[2]}-{qps[5]}")),
            *("res show qp type gsi,ud", "res show qp state reset", f"res show pd pid {pid}", "res show mr mrlen 2-3"),
            *(f"res show srq lqpn {qps[1]}-{qps[7]}", "res show cq dev rxe0 cqn 0", "res show cm_id state listen"),
            flags=("",),
        )
        old = self.old("res show cm_id").ok().stdout
        self.assertEqual(self.ours("res show cm_id").ok().stdout, old.replace("ps IPoIB", "ps IB"))
        self.assertEqual(self.column("res show cm_id ps ib dst-addr 192.0.2.1", "dst-addr"), ["192.0.2.1:7174"])
        self.assertEqual(self.column("stat mr", "mrn"), self.column("res show mr", "mrn"))

    def test_changes(self):
        self.guest.shell("ip link add net1 type dummy").ok()
        self.addCleanup(self.guest.shell, "ip link delete net1")
        self.ours("link add rxe1 type rxe netdev net1").ok()
        self.assertEqual(self.ours("-j dev set rxe1 name other").ok().stdout, "[]\n")
        self.ours("dev set other adaptive-moderation on").ok()
        self.assertIn("adaptive-moderation on", self.old("-d dev show other").ok().stdout)
        self.ours("stat qp set link other/1 auto type,pid on optional-counters off").ok()
        self.assertIn("qp auto type,pid on optional-counters off", self.old("stat qp mode link other").ok().stdout)
        self.assert_same_output("link", "stat qp mode", flags=("",))
        self.assert_fails(self.ours("dev set other name rxe0"), "another device has that name")
        self.assert_fails(self.ours("link add rxe2 type rxe netdev none"), "no such network interface")
        self.assert_fails(self.ours("link add rxe2 type none netdev net1"), "no driver for that type")
        self.ours("link delete other").ok()
        self.assertEqual(self.column("dev", "ifname"), ["rxe0"])

    def test_what_the_driver_lacks_is_named(self):
        _, (qp,) = self.hold(1)
        self.assert_fails(self.ours(f"-r res show qp link rxe0/1 lqpn {qp}"), "gives no raw qp data")
        self.assert_fails(self.ours(f"stat qp bind link rxe0/1 lqpn {qp}"), "cannot bind QPs")
        self.assert_fails(self.ours("stat set link rxe0/1 optional-counters foo"), "it has none")

    def test_without_privilege(self):
        self.hold("-m", 1, 0)

        def ours(words):
            return self.guest.run(*UNPRIVILEGED, harness.OPTIMISED_PROGRAM, "rdma", *words.split())

        self.assertRegex(ours("res show mr").ok().stdout, r"^dev rxe0 mrn \d+ mrlen 1 ")
        self.assert_fails(ours("res show mr rkey 1"), "CAP_NET_ADMIN")
        self.assert_fails(ours("dev set rxe0 name other"), "CAP_NET_ADMIN")

    def test_a_process_ends_in_the_middle_of_a_listing(self):
        def listing_by(*tool):
            victim = self.guest.start(harness.built_rig("hold-qps"), 100)
            _, lasting = self.hold(900)
            killer = {
                "LD_PRELOAD": harness.built_rig("netlink-killer.so"),
                "KILL_PID": victim,
                "KILL_AFTER_BYTES": 16000,
            }
            rows = self.guest.run(*tool, "-j", "res", "show", "qp", "link", "rxe0/1", env=killer).ok().json()
            self.assertIn(victim, [row.get("pid") for row in rows])
            self.assertEqual(self.column(f"res show qp pid {victim}", "lqpn"), [])
            self.doCleanups()
            return rows, lasting

        self.assert_each_once(*listing_by(harness.OPTIMISED_PROGRAM, "rdma"))
        rows, lasting = listing_by(self.old_path)
        self.assertTrue(set(lasting) - {row["lqpn"] for row in rows}, "the rig must make the old tool lose rows")

    def test_others_come_and_go(self):
        _, lasting = self.hold("-c", 1000)
        for _ in range(6):
            self.assert_each_once(self.ours("-j res show qp").ok().json(), lasting)

    def test_long_srq_lists_are_whole(self):
        _, qps = self.hold("-s", 2, 1300)
        rows = self.ours("-j res show srq").ok().json()
        self.assertEqual(sorted(qps_in(rows[0]["lqpn"] + rows[1]["lqpn"])), sorted(qps))
        self.assertEqual(self.ours(f"-j res show srq srqn {rows[1]['srqn']}").ok().json(), rows[1:])

    def test_any_process_name(self):
        self.hold("-n", 'a\n"\x1b[2J\udcff\udcc3', 0)
        self.assertEqual(self.column("res show ctx", "comm"), ['a\n"\x1b[2J\ufffd\ufffd'])
        self.assertIn(r'comm a\x0a"\x1b[2J\xff\xc3 ', self.ours("res show ctx").ok().stdout)

    def test_a_process_has_what_its_threads_made(self):
        for flags in ("-t", "-tt"):
            pid, qps = self.hold(flags, 2)
            self.assertEqual(self.column(f"res show qp pid {pid}", "lqpn"), qps)


class Debian12(OnAKernel, harness.TestCase):
    kernel = "bookworm"

    def test_what_the_kernel_lacks_is_named(self):
        for words, reason in {
            "stat qp set link rxe0/1 auto type on optional-counters on": "no optional-counters for QPs",
            "sys set privileged-qkey on": "no privileged-qkey",
            "monitor": "sends no RDMA events",
            "dev add smi0 type smi parent rxe0": "no sub-devices",
            "res show frmr_pools": "does not track them",
        }.items():
            self.assert_fails(self.ours(words), reason, status=1)

    def test_an_srq_that_the_kernel_cannot_describe(self):
        self.hold("-s", 1, 2)
        self.hold("-s", 2, 10400)
        _, after = self.hold("-s", 1, 2)
        result = self.ours("-j res show srq")
        self.assert_fails(result, status=1)
        self.assertEqual(len(re.findall(r"srq \d+ is left out", result.stderr)), 2)
        self.assertEqual([len(qps_in(row["lqpn"])) for row in result.json()], [2, 2])
        self.assertEqual(qps_in(result.json()[1]["lqpn"]), after)

    def test_a_long_batch(self):
        script = f"ulimit -n 16; yes link | head -100 | {shlex.quote(str(harness.OPTIMISED_PROGRAM))} rdma -b - | wc -l"
        self.assertEqual(self.guest.shell(script).ok().stdout, "100\n")


class Newest(OnAKernel, harness.TestCase):
    kernel = "newest"

    def test_optional_counters_of_an_auto_mode(self):
        self.ours("stat qp set link rxe0/1 auto type on optional-counters on").ok()
        self.addCleanup(self.ours, "stat qp set link rxe0/1 auto off")
        self.assertIn("qp auto type on optional-counters on", self.old("stat qp mode").ok().stdout)
        self.assert_same_output("stat qp mode")

    def test_newer_commands(self):
        self.hold("-m", 2, 0)
        self.ours("sys set privileged-qkey on").ok()
        self.assertIn("privileged-qkey on", self.old("sys").ok().stdout)
        self.assert_same_output("stat mr")
        self.assertEqual(self.ours("-j res show frmr_pools").ok().json(), [])
        self.assertIn("ATOMIC_WRITE", self.column("-d dev", "caps")[0])

    def test_namespaces(self):
        self.ours("sys set netns exclusive").ok()
        self.guest.shell("ip link add net2 type dummy && ip netns add blue").ok()
        self.addCleanup(self.guest.shell, "ip link delete net2; ip netns delete blue")
        self.ours("link add rxe2 type rxe netdev net2").ok()
        self.ours("dev set rxe2 netns blue").ok()
        self.assertEqual(self.column("dev", "ifname"), ["rxe0"])
        self.assert_fails(self.ours("sys set netns shared"), "another network namespace exists")
        back = ("dev", "set", "rxe2", "netns", "1")
        self.guest.run("nsenter", "--net=/run/netns/blue", harness.OPTIMISED_PROGRAM, "rdma", *back).ok()
        self.ours("link delete rxe2").ok()

    def test_monitor(self):
        ours = f"{shlex.quote(str(harness.OPTIMISED_PROGRAM))} rdma"
        old = shlex.quote(str(self.old_path))
        self.guest.shell(
            f"""
            {old} monitor >old & {ours} monitor >ours & {old} -j monitor >old.json & {ours} -j monitor >ours.json &
            until (($(awk '$2 == 20 && $4 == "00000008"' /proc/net/netlink | wc -l) == 4)); do sleep 0.1; done
            ip link add net3 type dummy
            {ours} -b - <<<$'link add rxe3 type rxe netdev net3\\ndev set rxe3 name renamed'
            ip link set net3 name net4
            {ours} link delete renamed
            until (($(grep -l UNREGISTER old ours old.json ours.json | wc -l) == 4)); do sleep 0.1; done
            kill $(jobs -p); wait; ip link delete net4
            """
        ).ok()
        said = {name: (self.guest.cwd / name).read_text() for name in ("old", "ours", "old.json", "ours.json")}
        self.assertEqual(said["ours"], said["old"])
        self.assertEqual(said["ours.json"], said["old.json"] + "]\n")
        self.assertIn("[RENAME]", [event["event_type"] for event in json.loads(said["ours.json"])])

    def test_monitor_outlasts_an_overrun(self):
        ours = f"{shlex.quote(str(harness.OPTIMISED_PROGRAM))} rdma"
        renames = "dev set rxe0 name other\ndev set other name rxe0\n" * 50
        result = self.guest.shell(
            f"""
            limit=$(</proc/sys/net/core/rmem_max); echo 8192 >/proc/sys/net/core/rmem_max
            {shlex.join(UNPRIVILEGED)} {ours} -j monitor >events 2>said &
            until awk '$2 == 20 && $4 == "00000008"' /proc/net/netlink | grep -q .; do sleep 0.1; done
            echo $limit >/proc/sys/net/core/rmem_max
            kill -STOP $!; {ours} -b -; kill -CONT $!
            until [[ -s events ]]; do sleep 0.1; done
            {ours} -b - <<<$'dev set rxe0 name last\\ndev set last name rxe0'
            until grep -q last events; do sleep 0.1; done
            kill $!; wait $!; cat events; cat said >&2
            """,
            stdin=renames,
        ).ok()
        self.assertIn("some events were lost", result.stderr)
        self.assertIn("last", [event["rdma_dev"] for event in result.json()])
