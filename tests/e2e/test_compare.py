"""`compare`, on documents that `host --json` printed and the tests then changed."""

import copy
import json
import tempfile
from pathlib import Path

import harness
from harness.needs import need
from harness.sysfs import Sysroot


class OnFleet(harness.TestCase):
    """Twenty hosts, each with four InfiniBand cards and a RoCE card of another model."""

    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            tree = Sysroot(Path(folder))
            for number in range(4):
                tree.add(f"mlx5_{number}")
            tree.add("mlx5_4", "Ethernet").write("mlx5_4", {"board_id": "MT_0000000884", "fw_ver": "32.38.3056"})
            cls.good = harness.ours("--sysroot", tree, "host", "--json").ok().json()

    def setUp(self):
        self.hosts = {}
        self.add("gpu%03d", 20)

    def add(self, pattern, count, devices=slice(None)):
        for number in range(1, count + 1):
            host = self.hosts[pattern % number] = copy.deepcopy({**self.good, "hostname": pattern % number})
            host["devices"] = host["devices"][devices]

    def device(self, host, number):
        return self.hosts[host]["devices"][number]

    def port(self, host, number):
        return self.device(host, number)["ports"][0]

    def saved(self):
        folder = self.folder()
        for name, host in self.hosts.items():
            (folder / f"{name}.json").write_text(json.dumps(host))
        return folder

    def findings(self, result):
        return [f"{f['severity']} {f['rule']} {f['message']}" for f in result.json()["findings"]]

    def assert_finds(self, status, expected, *arguments):
        result = harness.ours("compare", "--json", self.saved(), *arguments).ok(status)
        self.assertEqual(self.findings(result), expected)
        return result.json()


class OddOnes(OnFleet):
    def test_all_alike(self):
        report = self.assert_finds(0, [])
        self.assertEqual([(kind["hostlist"], kind["hosts"]) for kind in report["kinds"]], [("gpu[001-020]", 20)])
        counts = [report["summary"][key] for key in ("adapters", "switches", "links", "ports_read", "ports_unread")]
        self.assertEqual(counts, [100, None, None, None, None])

    def test_firmware(self):
        for host in ("gpu003", "gpu017"):
            self.device(host, 2)["firmware"] = "28.37.1014"
        said = "gpu[003,017]: firmware 28.37.1014, where 18 have 28.39.1002. See mlx5_2."
        ports = self.assert_finds(1, [f"warning firmware-mixed {said}"])["findings"][0]["ports"]
        self.assertEqual(ports[1], {"guid": "0xa088c20300000003", "port": 0, "name": "mlx5_2", "host": "gpu017"})
        self.assertIn(f"WARN   firmware-mixed\n       {said}", harness.ours("compare", self.saved()).stdout)
        self.assert_finds(0, [], "--skip", "firmware-mixed")
        self.assert_finds(0, [], "--accept", self.file("firmware-mixed gpu003\nfirmware-mixed gpu017 mlx5_2"))

    def test_settings(self):
        for host in self.hosts:
            self.port(host, 4).update(pfc_priorities="3", trust="dscp")
        self.port("gpu002", 4).update(pfc_priorities="none", netdev_mtu=1500)
        self.port("gpu005", 4).update(pfc_priorities=None, trust=None)  # not known is not odd
        self.device("gpu007", 0)["pcie_width"] = 8
        said = (
            "gpu002: MTU 1500, where 19 have 4092. See mlx5_4.",
            "gpu007: PCIe link 32 GT/s x8, where 19 have 32 GT/s x16. See mlx5_0.",
            "gpu002: PFC on none, where 18 have 3. See mlx5_4.",
        )
        self.assert_finds(1, [f"warning setting-differs {text}" for text in said])

    def test_a_port_that_is_down_is_one_finding(self):
        self.port("gpu009", 1).update(state="DOWN", rate_mbps=10000, netdev_state="down")
        self.assert_finds(2, ["error port-down gpu009: port state DOWN, where 19 have ACTIVE. See mlx5_1."])

    def test_a_state_that_could_not_be_read_is_not_healthy(self):
        self.port("gpu009", 1)["state"] = None
        self.assert_finds(2, ["error port-down gpu009: port state unknown, where 19 have ACTIVE. See mlx5_1."])

    def test_a_port_that_is_down_everywhere_else(self):
        for host in list(self.hosts)[1:]:
            self.port(host, 3)["state"] = "DOWN"
        self.assert_finds(0, ["info port-extra gpu001: port state ACTIVE, where 19 have DOWN. See mlx5_3."])

    def test_most_hosts_have_a_port_down_and_each_another(self):
        for number in range(12):
            self.port(f"gpu{number + 1:03}", number % 4)["state"] = "DOWN"
        self.assert_finds(2, ["error port-down gpu[001-012]: port state DOWN, where 8 have ACTIVE. See mlx5_[0-3]."])

    def test_no_subnet_manager_anywhere(self):
        for host in self.hosts:
            for number in range(4):
                self.port(host, number)["state"] = "INIT"
        self.assert_finds(2, ["error port-down gpu[001-020]: port state INIT. See mlx5_[0-3]."])

    def test_ports_and_rates_that_could_not_be_read(self):
        self.device("gpu003", 1)["ports"] = []
        self.port("gpu009", 1)["rate_mbps"] = None
        said = [
            "error port-down gpu003: port state unknown, where 19 have ACTIVE. See mlx5_1.",
            "warning setting-differs gpu009: rate unknown, where 19 have 400 Gb/s (4X NDR). See mlx5_1.",
        ]
        self.assert_finds(2, said)

    def test_many_hosts_here_and_there_that_lost_a_card(self):
        for number in (1, 3, 4, 8, 11, 13, 16, 20):
            del self.hosts[f"gpu{number:03}"]["devices"][1]
        said = "gpu[001,003-004,008,011,013,016,020]: 3 adapters of model MT_0000000838, where 12 have 4. See mlx5_1."
        self.assert_finds(2, [f"error adapter-missing {said}"])

    def test_a_lost_card_is_named_though_the_rest_took_new_names(self):
        del self.hosts["gpu011"]["devices"][1]
        for number, device in enumerate(self.hosts["gpu011"]["devices"]):
            device["name"] = f"mlx5_{number}"
        said = "gpu011: 3 adapters of model MT_0000000838, where 19 have 4. See mlx5_1."
        self.assert_finds(2, [f"error adapter-missing {said}"])

    def test_a_host_whose_driver_did_not_load(self):
        self.hosts["gpu011"]["devices"] = []
        report = harness.ours("compare", "--json", self.saved()).ok(2).json()
        self.assertEqual({port["host"] for finding in report["findings"] for port in finding["ports"]}, {"gpu011"})

    def test_hosts_here_and_there_that_lost_most_of_their_cards(self):
        for host in ("gpu003", "gpu011"):
            del self.hosts[host]["devices"][:3]
        said = "gpu[003,011]: 1 adapter of model MT_0000000838, where 18 have 4. See mlx5_[0-2]."
        self.assert_finds(2, [f"error adapter-missing {said}"])

    def test_a_row_of_hosts_with_fewer_cards_is_a_kind(self):
        for host in ("gpu018", "gpu019", "gpu020"):
            del self.hosts[host]["devices"][:3]
        self.assertEqual(len(self.assert_finds(0, [])["kinds"]), 2)

    def test_hosts_with_fewer_cards_at_one_place_of_each_rack_are_a_kind(self):
        for number in (5, 10, 15, 20):
            del self.hosts[f"gpu{number:03}"]["devices"][:3]
        self.assertEqual(len(self.assert_finds(0, [])["kinds"]), 2)

    def test_other_kinds_of_host_are_not_odd(self):
        self.add("storage%d", 3, slice(0, 2))
        self.add("login%d", 1, slice(1, 5))
        for host in ("storage1", "storage2", "storage3"):
            self.device(host, 0)["firmware"] = "28.35.1012"
        report = self.assert_finds(0, ["info host-alone login1: no other host has such adapters."])
        self.assertEqual([kind["hostlist"] for kind in report["kinds"]], ["gpu[001-020]", "storage[1-3]", "login1"])

    def test_names_that_vary_everywhere(self):
        for number, host in enumerate(self.hosts):
            self.device(host, 0).update(name=f"ibP{number}s0", pci_address=f"{number:04x}:00:00.0")
        self.assert_finds(0, [])

    def test_of_two_hosts_the_older_firmware_is_odd(self):
        self.hosts = {name: self.hosts[name] for name in ("gpu001", "gpu002")}
        self.device("gpu002", 4)["firmware"] = "32.100.1"
        self.assert_finds(1, ["warning firmware-mixed gpu001: firmware 32.38.3056, where 1 has 32.100.1. See mlx5_4."])
        self.device("gpu002", 4)["firmware"] = None
        self.assert_finds(1, ["warning firmware-mixed gpu002: firmware unknown, where 1 has 32.38.3056. See mlx5_4."])

    def test_text_stays_text(self):
        self.device("gpu001", 0).update(firmware="\x1b[2J\nFORGED", name="\x1b[1m")
        self.hosts["gpu001"]["hostname"] = "gpu\x07"
        self.assertNotRegex(harness.ours("compare", self.saved()).ok(1).stdout, "[\x1b\x07]|\nFORGED")

    def test_the_demo(self):
        self.assertIn("gpu[17,42]: firmware 28.37.1014, where 61", harness.ours("--demo", "compare").ok(1).stdout)


class Forms(OnFleet):
    ODD = "warning firmware-mixed gpu002: firmware 28.37.1014, where 3 have 28.39.1002. See mlx5_0."

    def setUp(self):
        self.hosts = {}
        self.add("gpu%03d", 4)
        self.device("gpu002", 0)["firmware"] = "28.37.1014"

    def of_text(self, text):
        return self.findings(harness.ours("compare", "--json", "-", stdin=text).ok(1))

    def test_documents_in_a_row(self):
        documents = list(self.hosts.values())
        for text in (
            "\n".join(map(json.dumps, documents)),
            "".join(map(json.dumps, documents)),
            json.dumps(documents, indent=2).replace("\n", "\r\n").encode("utf-16"),
            "Welcome {to} the node\n" + "\nrdmascope: cannot read {\n".join(map(json.dumps, documents)),
        ):
            self.assertEqual(self.of_text(text), [self.ODD])

    def test_documents_that_a_tool_or_a_hand_rewrote(self):
        def text_of(host):
            text = json.dumps({"note": [{"a": [[], {}, -1.5e3, float("nan")]}, '"}]\\'], **host}, sort_keys=True)
            return text.replace(": 4092", ": 4.092e3").replace('"28.3', '"\\u00328.3')

        texts = [text_of(host) for host in self.hosts.values()]
        texts[0] = json.dumps(self.hosts["gpu001"])
        texts[1] = texts[1].replace('"devices"', '/* flashed */ "devices"')[:-1] + ",}"
        self.assertEqual(self.of_text("\n".join(texts)), [self.ODD])

    def test_mixed_lines(self):
        lines = [
            [f"{name}: {line}" for line in json.dumps(host, indent=1).split("\n")] for name, host in self.hosts.items()
        ]
        self.assertEqual(self.of_text("\n".join(line for turn in zip(*lines) for line in turn)), [self.ODD])

    def test_hosts_are_named_by_their_files_if_not_by_their_documents(self):
        for name in (None, "localhost"):
            for host in self.hosts.values():
                host["hostname"] = name
            self.assert_finds(1, [self.ODD])

    def test_files_of_hosts_that_did_not_answer(self):
        folder = self.saved()
        (folder / "gpu005.json").write_text("")
        (folder / "gpu006.json").write_text(json.dumps(self.good)[:900])
        for name in ("gpu007", "gpu008"):
            (folder / name).write_text(f"ssh: connect to host {name} port 22: No route to host\n")
        result = harness.ours("compare", "--json", folder).ok(1)
        self.assertFalse(result.json()["complete"])
        silences = (
            "gpu006: did not answer (its document is cut short).",
            "gpu005: did not answer (nothing came).",
            "gpu[007-008]: did not answer (ssh: connect to host HOST port 22: No route to host).",
        )
        self.assertEqual(self.findings(result), [self.ODD, *(f"warning host-silent {text}" for text in silences)])

    def test_the_real_tools(self):
        """They run awk here for each host, and so for gpu005 and gpu006 it fails."""
        for host in self.hosts.values():
            del host["hostname"]  # so that equal hosts are gathered
        folder, hosts = self.saved(), "gpu[001-006]"
        pdsh = f"{need('pdsh')} -R exec -w '{hosts}' awk 1 %h.json"
        clush = f"{need('clush')} -R exec -w '{hosts}' awk 1 %h.json"
        for command in (
            pdsh,
            f"({pdsh} 2>errors; cat errors) | dshbak -c",
            clush,
            clush.replace(" -R", " -b -R"),
            clush.replace(" -R", " -bL -R"),
        ):
            with self.subTest(command):
                # In one pipe, an error could land in the middle of another host's long line.
                said = harness.Place(cwd=folder).run("sh", "-c", command)
                report = harness.ours("compare", "--json", "-", stdin=said.stdout + said.stderr).ok(1)
                self.assertEqual(self.findings(report)[0], self.ODD)
                silent = [port["host"] for finding in report.json()["findings"][1:] for port in finding["ports"]]
                self.assertEqual(silent, ["gpu005", "gpu006"])

    def test_what_cannot_be_compared(self):
        good = self.file(json.dumps(self.good))
        for files, said in (
            ([], "name the saved documents"),
            ([good], "nothing to compare it with"),
            ([good, good.with_name("absent")], "No such file"),
            ([self.folder()], "holds no file"),
            ([self.file("some notes")], "no document"),
            ([good, self.file(harness.ours("--demo", "host", "--check", "--json").stdout)], "the result of a check"),
            ([good, self.file('{"devices": [7]}')], "is not what 'rdmascope host --json' prints"),
            ([self.file('{"devices": ' + "[" * 100000 + "}")], "nesting too deep"),
            ([self.file('{"devices": [] "a": 1}')], "is not JSON"),
            ([self.file("n[1-99999999]: {}")], "more than the limit"),
        ):
            self.assert_fails(harness.ours("compare", *files), said, status=3)
