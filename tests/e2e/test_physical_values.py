"""What `inspect` prints of the hardware is what mstflint's mstlink and mstreg decode from the same devices."""

import re

import harness

CHIPS = {"Quantum": "0x24d", "Quantum-2": "0x257", "Quantum-3": "0x25b"}
FAULTY_PORT, SOUND_PORT = 4, 1
TEXTS = {
    "module_form": "Identifier",
    "module_vendor": "Vendor Name",
    "module_part": "Vendor Part Number",
    "module_serial": "Vendor Serial Number",
    "module_revision": "Rev",
    "module_firmware": "FW Version",
}
LANES = {
    "rx_power_dbm": "Rx Power Current [dBm]",
    "tx_power_dbm": "Tx Power Current [dBm]",
    "bias_ma": "Bias Current [mA]",
}
RATES = {"raw_ber": "Raw Physical BER", "effective_ber": "Effective Physical BER", "symbol_ber": "Symbol BER"}


def gauge(text):
    """From "1.461,-10 [-6.99..5]": the values, the low limit and the high one."""
    values, low, high = re.fullmatch(r"(.*) \[(.*)\.\.(.*)\]", text).groups()
    return [float(value) for value in values.split(",")], float(low), float(high)


def text_of(fields, name, first=0, count=None):
    """A text that mstreg prints as an array of dwords, or as one."""
    words = [value for key, value in fields.items() if key.partition("[")[0] == name][first:][:count]
    return b"".join(word.to_bytes(4, "big") for word in words).rstrip(b"\0").decode()


class AgainstMstflint(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.keep(harness.Fabric(harness.fat_tree(4, 2)))
        cls.leaf, cls.host = cls.fabric.lid("pod1-leaf02"), cls.fabric.lid("gpu0001 mlx5_1")
        places = (f"{cls.leaf}:{FAULTY_PORT}", f"{cls.host}:1")
        faults = [f"{kind}:{place}" for kind in ("dim", "hot", "ber", "fell") for place in places]
        cls.faults = ",".join([*faults, f"fan:{cls.leaf}", f"pcie:{cls.host}", f"old:{cls.host}"])

    def setUp(self):
        self.env = {"VENDOR_FAULTS": self.faults}

    def inspect(self, lid, port):
        found = self.fabric.vendor.ours("inspect", "--json", lid, port, env=self.env).json()
        return found["nodes"][0], found["ports"][0]

    def mstflint(self, tool, lid, *arguments):
        return self.fabric.vendor.run(harness.reference_tool(tool), "-d", f"lid-{lid}", *arguments, env=self.env).ok()

    def mstlink(self, lid, *arguments):
        return self.mstflint("mstlink", lid, "--json", *arguments).json()["result"]["output"]

    def mstreg(self, lid, register, indexes=None):
        said = self.mstflint(
            "mstreg", lid, "--get", "--reg_name", register, *(["--indexes", indexes] if indexes else [])
        )
        return {key: int(value, 16) for key, value in re.findall(r"^(\S+) +\| (0x\w+)", said.stdout, re.M)}

    def assert_module(self, port, module):
        self.assertEqual({key: port[key] for key in TEXTS}, {key: module[label] for key, label in TEXTS.items()})
        self.assertEqual((port["module_kind"], module["Cable Type"]), ("transceiver", "Optical Module (separated)"))
        self.assertEqual(port["module_length_metres"], float(module["Transfer Distance [m]"]))
        self.assertEqual(port["module_wavelength_nm"], float(module["Wavelength [nm]"]))
        (celsius,), _, limit = gauge(module["Temperature [C]"])
        self.assertEqual(
            (port["module_temperature_celsius"], port["module_temperature_limit_celsius"]), (celsius, limit)
        )
        self.assertAlmostEqual(1000 * port["module_volts"], gauge(module["Voltage [mV]"])[0][0])
        for key, label in LANES.items():
            values, low, high = gauge(module[label])
            ours = [
                tuple(round(lane[name], 3) for name in (key, f"lowest_{key}", f"highest_{key}"))
                for lane in port["lanes"]
            ]
            self.assertEqual(ours, [(value, low, high) for value in values], key)

    def assert_errors(self, port, counters):
        for key, label in RATES.items():
            self.assertEqual(port[key], float(counters[label].replace("15E-255", "0")), key)
        self.assertEqual(port["phy_symbol_errors"], int(counters["Symbol Errors"]))
        self.assertEqual(port["phy_effective_errors"], int(counters["Effective Physical Errors"]))
        self.assertEqual(port["phy_seconds_counted"], 60 * float(counters["Time Since Last Clear [Min]"]))
        lanes = counters["Raw Physical Errors Per Lane"]["values"]
        self.assertEqual([lane["raw_errors"] for lane in port["lanes"]], list(map(int, lanes)))
        downs = int(counters["Link Down Counter"])
        self.assertEqual(
            (port["phy_link_downs"], port["last_down_reason"]), (downs, "alignment loss") if downs else (None, "none")
        )

    def assert_port(self, lid, number):
        """Our label is what mstlink is given, so it must lead to the same port."""
        node, port = self.inspect(lid, number)
        where = ["-p", port["label"]] if node["kind"] == "switch" else []
        theirs = self.mstlink(lid, *where, "-m", "-c", "--rx_fec_histogram", "--show_histogram")
        self.assert_module(port, theirs["Module Info"])
        self.assert_errors(port, theirs["Physical Counters and BER Info"])
        self.assertEqual(node["firmware"], theirs["Tool Information"]["Firmware Version"])
        trouble = theirs["Troubleshooting Info"]
        self.assertEqual(
            (port["trouble_code"], port["trouble"]), (int(trouble["Status Opcode"]), trouble["Recommendation"])
        )
        bins = {key: bin["values"] for key, bin in theirs["Histogram of FEC Errors"].items() if key.startswith("Bin")}
        ours = [[f"[{bin['most_symbols']}]", str(bin["blocks"])] for bin in port["fec_histogram"]]
        self.assertEqual({f"Bin {number}": bin for number, bin in enumerate(ours)}, bins)
        return port

    def test_the_ports_of_each_switch(self):
        for name, chip in CHIPS.items():
            with self.subTest(name):
                self.env["VENDOR_HW_ID"] = chip
                faulty, sound = self.assert_port(self.leaf, FAULTY_PORT), self.assert_port(self.leaf, SOUND_PORT)
                self.assertEqual((faulty["lanes"][1]["rx_power_dbm"], sound["symbol_ber"]), (-10, 0))

    def assert_firmware(self, node, info):
        self.assertEqual(node["firmware"], "{extended_major}.{extended_minor}.{extended_sub_minor}".format(**info))
        self.assertEqual(node["firmware_date"], "{year:04x}-{month:02x}-{day:02x}".format(**info))
        self.assertEqual(node["psid"], bytes(info[f"psid[{at}]"] for at in range(16)).rstrip(b"\0").decode())
        self.assertEqual(node["uptime_seconds"], info["uptime"])

    def test_an_adapter(self):
        self.assertEqual(self.assert_port(self.host, 1)["module_temperature_celsius"], 85)
        node, _ = self.inspect(self.host, 1)
        self.assert_firmware(node, self.mstreg(self.host, "MGIR"))
        pcie = self.mstlink(self.host, "--port_type", "PCIE")["PCIe Operational (Enabled) Info"]
        generations = re.findall(r"Gen (\d)", pcie["Link Speed Active (Enabled)"])
        widths = re.findall(r"(\d+)X", pcie["Link Width Active (Enabled)"])
        links = [f"Gen{generation} x{width}" for generation, width in zip(generations, widths)]
        self.assertEqual([node["pcie_link"], node["pcie_link_enabled"]], links)
        address = self.mstreg(self.host, "MPEIN", "node=0,pcie_index=0,depth=0,DPNv=0")["bdf0"]
        self.assertEqual(node["pcie_address"], f"{address >> 8:02x}:{address >> 3 & 31:02x}.{address & 7}")

    def test_a_chassis(self):
        node, _ = self.inspect(self.leaf, 1)
        self.assert_firmware(node, self.mstreg(self.leaf, "MGIR"))
        plate = self.mstreg(self.leaf, "MSGI")
        names = {"serial": "serial_number", "part": "part_number", "revision": "revision", "product": "product_name"}
        self.assertEqual({key: node[key] for key in names}, {key: text_of(plate, name) for key, name in names.items()})

        sensor = self.mstreg(self.leaf, "MTMP", "sensor_index=0,slot_index=0,asic_index=0,ig=0,i=0")
        self.assertEqual(
            [8 * node[f"{key}_celsius"] for key in ("temperature", "highest_temperature", "temperature_limit")],
            [sensor[key] for key in ("temperature", "max_temperature", "temperature_threshold_hi")],
        )

        control, faults = self.mstreg(self.leaf, "MFCR"), self.mstreg(self.leaf, "FORE")
        fans = {fan["fan"]: fan for fan in node["fans"]}
        self.assertEqual(
            sum(1 << number for number in fans), control["tacho_active_msb"] << 10 | control["tacho_active"]
        )
        self.assertEqual(sum(fan["too_slow"] << number for number, fan in fans.items()), faults["fan_under_limit"])
        for number in 3, 12:
            self.assertEqual(fans[number]["rpm"], self.mstreg(self.leaf, "MFSM", f"tacho={number}")["rpm"])

        # mstreg knows only where each supply's bytes are.
        raw = self.mstreg(self.leaf, "MSPS")
        self.assertEqual(
            [(supply["watts"], supply["serial"], supply["part"]) for supply in node["supplies"]],
            [
                (raw[f"{psu}[2]"] & 0xFFFF, text_of(raw, psu, 4, 3), text_of(raw, psu, 12, 4))
                for psu in ("psu0", "psu1")
            ],
        )
