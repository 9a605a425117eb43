"""Each row of the vendor class is where mstflint's register database has it, also those that a rig leaves at zero."""

import xml.etree.ElementTree as ElementTree
from collections import namedtuple

import harness

Row = namedtuple("Row", "register first width stride")
BLOCK_NUMBER = 32  # bits before a register

# Ours: (the register, {a node of the database: its byte in the register}, "our field=theirs ...").
# A field of ours may span several of theirs (a+b), and a series names its first two (a,b).
PORT = "local_port=local_port"
PDDR, PPCNT = f"{PORT} page=module_info_ext+page_select", f"{PORT} group=grp"
SINCE = "milliseconds=time_since_last_clear_high+time_since_last_clear_low"
LIMITS = " ".join(
    f"{ours}_{end}={theirs}_{end}_th"
    for ours, theirs in [(name, name) for name in ("temperature", "voltage", "rx_power", "tx_power")]
    + [("bias", "tx_bias")]
    for end in ("high", "low")
)
LAYOUTS = {
    "general_info": (
        None,
        {"mgir_sw_info_ext": 0x60, "mgir_hardware_info_ext": 0, "mgir_fw_info_ext": 0x20},
        """hardware_revision=device_hw_revision device_id=device_id chip_id=hw_dev_id uptime=uptime short_major=major
        short_minor=minor short_subminor=sub_minor build_id=build_id month=month day=day year=year psid=psid
        ini_version=ini_file_version major=extended_major minor=extended_minor subminor=extended_sub_minor
        software_major=mgir_sw_info_ext.major software_minor=mgir_sw_info_ext.minor
        software_subminor=mgir_sw_info_ext.sub_minor""",
    ),
    "system_info": (
        "MSGI",
        {"msgi_ext": 0},
        "serial=serial_number part=part_number revision=revision product=product_name",
    ),
    "chip_sensor": (
        "MTMP",
        {"mtmp_ext": 0},
        "temperature=temperature highest=max_temperature limit=temperature_threshold_hi",
    ),
    "fan_control": ("MFCR", {"mfcr_ext": 0}, "tachometers=tacho_active+tacho_active_msb"),
    "fan_faults": (
        "FORE",
        {"fore_ext": 0},
        "too_slow=fan_under_limit+fan_under_limit_msb too_fast=fan_over_limit+fan_over_limit_msb",
    ),
    "fan_speed": ("MFSM", {"mfsm_ext": 0}, "tachometer=tacho rpm=rpm"),
    "power_supplies": ("MSPS", {}, ""),
    "pcie_info": (
        "MPEIN",
        {"mpein_reg_ext": 0},
        """width_enabled=link_width_enabled speed_enabled=link_speed_enabled width_active=link_width_active
        speed_active=link_speed_active address=bdf0 power_status=pwr_status peer_speed=link_peer_max_speed""",
    ),
    "port_map": ("PLIB", {"plib_reg_ext": 0}, f"{PORT} port=ib_port"),
    "panel_map": (
        "PLLP",
        {"pllp_reg_ext": 0},
        f"""{PORT} cage=label_port ports_in_cage=ipil_stat splits=split_stat port_in_cage=ipil_num split=split_num
        is_management=is_fnm""",
    ),
    "module_info": (
        "PDDR",
        {"pddr_reg_ext": 0, "pddr_module_info_ext": 8},
        f"""{PDDR} technology=cable_technology cable_type=cable_type length=cable_length form=cable_identifier
        vendor=vendor_name part=vendor_pn revision=vendor_rev firmware=fw_version serial=vendor_sn
        temperature=temperature voltage=voltage rx_power=rx_power_lane0,rx_power_lane1
        tx_power=tx_power_lane0,tx_power_lane1 bias=tx_bias_lane0,tx_bias_lane1 {LIMITS} wavelength=wavelength
        bias_scale=tx_bias_scaling_factor monitors=monitor_cap_mask""",
    ),
    "lane_map": (
        "PMLP",
        {"pmlp_reg_ext": 0, "lane_2_module_mapping_ext": 4},
        f"{PORT} has_rx_lanes=rxtx width=width module=module+slot_index tx_lane=tx_lane rx_lane=rx_lane",
    ),
    "phy_statistics": (
        "PPCNT",
        {"ppcnt_reg_ext": 0, "phys_layer_stat_cntrs_ext": 8},
        f"""{PPCNT} {SINCE} received_bits=phy_received_bits_high+phy_received_bits_low
        symbol_errors=phy_symbol_errors_high+phy_symbol_errors_low
        effective_errors=phy_effective_errors_high+phy_effective_errors_low
        lane_errors=phy_raw_errors_lane0_high+phy_raw_errors_lane0_low,phy_raw_errors_lane1_low
        raw_ber=raw_ber_coef+raw_ber_magnitude effective_ber=effective_ber_coef+effective_ber_magnitude
        symbol_ber=symbol_ber_coef+symbol_ber_magnitude
        lane_ber=raw_ber_coef_lane0+raw_ber_magnitude_lane0,raw_ber_coef_lane1""",
    ),
    "link_down_info": (
        "PDDR",
        {"pddr_reg_ext": 0, "pddr_link_down_info_page_ext": 8},
        f"{PDDR} intent=down_intent receiver=down_blame reason=local_reason_opcode remote_reason=remote_reason_opcode",
    ),
    "phy_counters": (
        "PPCNT",
        {"ppcnt_reg_ext": 0, "phys_layer_cntrs_ext": 8},
        f"{PPCNT} {SINCE} link_downs=link_down_events",
    ),
    "trouble_info": (
        "PDDR",
        {"pddr_reg_ext": 0, "pddr_troubleshooting_page_ext": 8, "pddr_monitor_opcode_ext": 12},
        f"{PDDR} code=monitor_opcode text=status_message",
    ),
    "fec_bin_ranges": (
        "PPHCR",
        {"pphcr_ext": 0, "pphcr_bin_range_ext": 0x10},
        f"{PORT} bins=num_of_bins most=high_val fewest=low_val",
    ),
    "fec_bin_counts": (
        "PPCNT",
        {"ppcnt_reg_ext": 0, "ppcnt_rs_fec_histograms_counters_ext": 8},
        f"{PPCNT} blocks=hist",
    ),
}

# Rows that the database does not have, and what stands in for it.
ELSEWHERE = {
    "general_info.has_registers": "mstflint reads registers by Get only with this bit, which vendor-port.c sets",
    "power_supplies": "the database leaves its bytes opaque: the rows are ibswinfo's guess, so they give info at most",
    "config_space": "the old vendstat, in test_vendstat.py",
    "counter_group_info": "the old vendstat, in test_vendstat.py",
    "counter_groups": "the old vendstat, in test_vendstat.py",
}


def bits_of(text):
    """From the database's 0x4.16: its bytes in bits, and the rest."""
    whole, _, rest = text.partition(".")
    return 8 * int(whole, 16), int(rest or 0)


def span_of(field, base):
    """The first bit on the wire and the one after the last."""
    (dword, lowest), width = bits_of(field.get("offset")), sum(bits_of(field.get("size")))
    first = base + dword + (0 if width >= 32 else 32 - lowest - width)
    return first, first + width


class Database(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = harness.reference_tool("mstreg").parents[1] / "trixie/usr/share/mstflint/prm_dbs"
        trees = [ElementTree.parse(folder / kind / "ext/register_access_table.adb") for kind in ("hca", "switch")]
        cls.nodes = {node.get("name"): node for tree in trees for node in tree.iter("node")}
        enums = [field.get("enum", "") for tree in trees for field in tree.iter("field") if field.get("name") == "id"]
        cls.ids = {
            name: int(id, 16) for enum in enums for name, id in (pair.split("=") for pair in enum.split(",") if pair)
        }
        lines = map(str.split, harness.run(harness.built_rig("vendor-rows")).ok().stdout.splitlines())
        cls.rows = {f"{record}.{key}": Row(*map(int, (register, *place))) for record, register, key, *place in lines}

    def spans(self, register, nodes):
        found = {}
        for node, byte in nodes.items():
            for field in self.nodes[node]:
                span = span_of(field, 8 * byte + (BLOCK_NUMBER if register else 0))
                found[field.get("name")] = found[f"{node}.{field.get('name')}"] = span
        return found

    def assert_placed(self, row, theirs, spans):
        names, _, second = theirs.partition(",")
        first, end = min(spans[name][0] for name in names.split("+")), max(spans[name][1] for name in names.split("+"))
        if end - first > 64:  # a text or an array, of which we may take the start
            self.assertEqual(row.first, first)
            self.assertLessEqual(row.width, end - first)
        else:  # later databases have widened some numbers upwards
            self.assertEqual(row.first + row.width, end)
            self.assertIn(row.width - (end - first), range(5))
        if second:
            self.assertEqual(row.stride, spans[second][1] - end)

    def test_each_row_is_in_its_place_or_has_a_reason(self):
        proved = set()
        for record, (register, nodes, pairs) in LAYOUTS.items():
            spans = self.spans(register, nodes)
            for ours, theirs in (pair.split("=") for pair in pairs.split()):
                with self.subTest(f"{record}.{ours}"):
                    self.assert_placed(self.rows[f"{record}.{ours}"], theirs, spans)
                proved.add(f"{record}.{ours}")
        unproved = {
            key for key in set(self.rows) - proved if key not in ELSEWHERE and key.split(".")[0] not in ELSEWHERE
        }
        self.assertEqual(unproved, set())

    def test_each_register_has_its_id(self):
        for key, row in self.rows.items():
            register = LAYOUTS.get(key.split(".")[0], [None])[0]
            self.assertEqual(row.register, self.ids[register] if register else 0, key)
