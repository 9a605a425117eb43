/* The SMP, PMA and header rows and their printers, against libibmad on random payloads. */
#include "support/unit.h"

#include <infiniband/mad.h>

#include "fields/pma.h"
#include "fields/smp.h"
#include "fields/vendor.h"
#include "render/fields.h"
#include "support/random.h"

enum { ROUNDS = 400, TEXT_ROOM = 8192 };

static void scramble(uint8_t *bytes, uint64_t *seed)
{
	for (size_t at = 0; at < MAD_SIZE; at++)
		bytes[at] = random_next(seed);
}

/* libibmad reads the first three from the wrong bytes, and its PortInfo lacks XDR's lines. */
static bool is_known_difference(const struct record *record, const char *line)
{
	if (record == &port_counters.record)
		return strncmp(line, "QP1Dropped:", strlen("QP1Dropped:")) == 0;
	return strstr(line, "HDRFECMode") || strstr(line, "NDRFECMode") ||
	       (strstr(line, "LinkSpeedExt") && strstr(line, "2:"));
}

static const char *comparable(struct out *kept, const struct record *record, char *text)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		if (!is_known_difference(record, line))
			out_printf(kept, "%s\n", line);
	}
	return out_string(kept);
}

static void assert_printed_alike(const struct record *record, ib_mad_dump_fn *dump, uint8_t *bytes)
{
	AUTO(out) struct out ours = { 0 }, ours_kept = { 0 }, theirs_kept = { 0 };
	struct reading reading = { record, bytes, .state = VALUE_READ };
	char theirs[TEXT_ROOM] = "";

	dump(theirs, sizeof(theirs), bytes, MAD_SIZE);
	render_record(&ours, &(struct field_view){ &reading, ALL_CAPABILITIES, true });
	assert_true(*out_string(&ours));
	assert_string_equal(comparable(&ours_kept, record, ours.data), comparable(&theirs_kept, record, theirs));
}

static void dump_sm_info(char *text, int room, void *bytes, int size)
{
	mad_dump_fields(text, room, bytes, size, IB_SMINFO_GUID_F, IB_SMINFO_STATE_F + 1);
}

static const struct oracle {
	const struct record *record;
	uint16_t id;
	ib_mad_dump_fn *dump;
} oracles[] = {
	{ &node_info.record, IB_ATTR_NODE_INFO, mad_dump_nodeinfo },
	{ &port_info.record, IB_ATTR_PORT_INFO, mad_dump_portinfo },
	{ &port_info_extended.record, IB_ATTR_PORT_INFO_EXT, mad_dump_portinfo_ext },
	{ &mlnx_port_info.record, IB_ATTR_MLNX_EXT_PORT_INFO, mad_dump_mlnx_ext_port_info },
	{ &switch_info.record, IB_ATTR_SWITCH_INFO, mad_dump_switchinfo },
	{ &sm_info.record, IB_ATTR_SMINFO, dump_sm_info },
	{ &port_counters.record, IB_GSI_PORT_COUNTERS, mad_dump_perfcounters },
	{ &port_counters_extended.record, IB_GSI_PORT_COUNTERS_EXT, mad_dump_perfcounters_ext },
	{ &xmit_data_by_sl.record, IB_GSI_PORT_XMIT_DATA_SL, mad_dump_perfcounters_xmt_sl },
	{ &rcv_data_by_sl.record, IB_GSI_PORT_RCV_DATA_SL, mad_dump_perfcounters_rcv_sl },
	{ &xmit_discard_details.record, IB_GSI_PORT_XMIT_DISCARD_DETAILS, mad_dump_perfcounters_xmt_disc },
	{ &rcv_error_details.record, IB_GSI_PORT_RCV_ERROR_DETAILS, mad_dump_perfcounters_rcv_err },
	{ &fec_lane_counters.record, IB_GSI_PORT_EXT_SPEEDS_COUNTERS, mad_dump_port_ext_speeds_counters },
	{ &rs_fec_counters.record, IB_GSI_PORT_EXT_SPEEDS_COUNTERS, mad_dump_port_ext_speeds_counters_rsfec_active },
	{ &op_rcv_counters.record, IB_GSI_PORT_PORT_OP_RCV_COUNTERS, mad_dump_perfcounters_port_op_rcv_counters },
	{ &flow_control_counters.record, IB_GSI_PORT_PORT_FLOW_CTL_COUNTERS,
	  mad_dump_perfcounters_port_flow_ctl_counters },
	{ &vl_op_packets.record, IB_GSI_PORT_PORT_VL_OP_PACKETS, mad_dump_perfcounters_port_vl_op_packet },
	{ &vl_op_data.record, IB_GSI_PORT_PORT_VL_OP_DATA, mad_dump_perfcounters_port_vl_op_data },
	{ &vl_flow_update_errors.record, IB_GSI_PORT_PORT_VL_XMIT_FLOW_CTL_UPDATE_ERRORS,
	  mad_dump_perfcounters_port_vl_xmit_flow_ctl_update_errors },
	{ &vl_xmit_wait.record, IB_GSI_PORT_PORT_VL_XMIT_WAIT_COUNTERS,
	  mad_dump_perfcounters_port_vl_xmit_wait_counters },
	{ &vl_congestion.record, IB_GSI_SW_PORT_VL_CONGESTION, mad_dump_perfcounters_sw_port_vl_congestion },
	{ &rcv_congestion.record, IB_GSI_PORT_RCV_CON_CTRL, mad_dump_perfcounters_rcv_con_ctrl },
	{ &rcv_fecn_by_sl.record, IB_GSI_PORT_SL_RCV_FECN, mad_dump_perfcounters_sl_rcv_fecn },
	{ &rcv_becn_by_sl.record, IB_GSI_PORT_SL_RCV_BECN, mad_dump_perfcounters_sl_rcv_becn },
	{ &xmit_congestion.record, IB_GSI_PORT_XMIT_CON_CTRL, mad_dump_perfcounters_xmit_con_ctrl },
	{ &vl_xmit_congestion.record, IB_GSI_PORT_VL_XMIT_TIME_CONG, mad_dump_perfcounters_vl_xmit_time_cong },
	{ &samples_control.record, IB_GSI_PORT_SAMPLES_CONTROL, mad_dump_portsamples_control },
};

TEST(records_print_as_libibmad_prints_them)
{
	uint8_t bytes[MAD_SIZE];
	uint64_t seed = 1;

	for (const struct oracle *oracle = oracles; oracle < oracles + COUNT_OF(oracles); oracle++) {
		assert_int_equal(oracle->record->id, oracle->id);
		for (unsigned round = 0; round < ROUNDS; round++) {
			scramble(bytes, &seed);
			/* Small numbers have names. libibmad complains aloud of a width that has none. */
			FOR_EACH_FIELD(field, oracle->record)
				if (field->names && field->width == 8)
					field_put(field, bytes, random_next(&seed) % 40);
			if (oracle->record == &port_info.record && round)
				field_put(&port_info.width_active, bytes, BIT(round % 5));
			assert_printed_alike(oracle->record, oracle->dump, bytes);
		}
	}
}

/* These have an outside oracle too, but not a printer in libibmad. */
static const struct proof {
	const struct record *record;
	const char *where;
} proofs_elsewhere[] = {
	{ &node_description.record, "smpquery nodedesc, in e2e/test_smpquery.py" },
	{ &guid_table.record, "smpquery GI, in e2e/test_smpquery.py" },
	{ &pkey_table.record, "smpquery pkeys, in e2e/test_smpquery.py" },
	{ &sl_to_vl_table.record, "smpquery SL2VL, in e2e/test_smpquery.py" },
	{ &vl_arbitration_table.record, "smpquery VLArb, in e2e/test_smpquery.py" },
	{ &linear_forwarding_table.record, "ibroute, in e2e/test_route_tools.py" },
	{ &multicast_forwarding_table.record, "ibroute -M, in e2e/test_route_tools.py" },
};

static bool has_oracle(const struct record *record)
{
	bool found = false;

	for (size_t at = 0; at < COUNT_OF(oracles); at++)
		found |= oracles[at].record == record;
	for (size_t at = 0; at < COUNT_OF(proofs_elsewhere); at++)
		found |= proofs_elsewhere[at].record == record;
	return found;
}

/* unit/test_sa_rows.c and e2e/test_vendor_rows.py fail if a record of their class has no oracle there. */
TEST(each_record_has_a_source_and_an_oracle)
{
	for (unsigned class = 0; class <= UINT8_MAX; class ++) {
		const struct record *const *record = class_row(class) ? class_row(class)->records : NULL;

		for (; record && *record; record++) {
			if (!(*record)->source)
				fail_msg("%s names no source\n", (*record)->key);
			if (class != CLASS_SA && class != CLASS_VENDOR && !has_oracle(*record))
				fail_msg("%s has no oracle\n", (*record)->key);
		}
	}
}

static void assert_read_alike(const struct field *ours, enum MAD_FIELDS theirs, uint8_t *bytes)
{
	uint8_t wide[16];

	if (ours->width > 64) {
		mad_get_array(bytes, 0, theirs, wide);
		assert_memory_equal(field_bytes(ours, bytes), wide, sizeof(wide));
	} else {
		assert_int_equal(field_get(ours, bytes), ours->width > 32 ? mad_get_field64(bytes, 0, theirs)
									  : mad_get_field(bytes, 0, theirs));
	}
}

TEST(headers_and_class_port_info_are_where_libibmad_has_them)
{
	static const struct {
		const struct field *ours;
		enum MAD_FIELDS theirs;
	} pairs[] = {
		{ &mad_header.base_version, IB_MAD_BASEVER_F },
		{ &mad_header.class, IB_MAD_MGMTCLASS_F },
		{ &mad_header.class_version, IB_MAD_CLASSVER_F },
		{ &mad_header.status, IB_MAD_STATUS_F },
		{ &mad_header.attribute, IB_MAD_ATTRID_F },
		{ &mad_header.modifier, IB_MAD_ATTRMOD_F },
		{ &smp_header.hop_count, IB_DRSMP_HOPCNT_F },
		{ &smp_header.m_key, IB_MAD_MKEY_F },
		{ &smp_header.route_source_lid, IB_DRSMP_DRSLID_F },
		{ &smp_header.route_destination_lid, IB_DRSMP_DRDLID_F },
		{ &sa_header.sm_key, IB_SA_MKEY_F },
		{ &sa_header.record_words, IB_SA_ATTROFFS_F },
		{ &sa_header.component_mask, IB_SA_COMPMASK_F },
		{ &pma_selector.port, IB_PC_PORT_SELECT_F },
	};
	uint8_t bytes[MAD_SIZE];
	uint64_t seed = 2;

	assert_int_equal(class_port_info.record.count, IB_CPI_TRAP_QKEY_F - IB_CPI_BASEVER_F + 1);
	for (unsigned round = 0; round < ROUNDS; round++) {
		scramble(bytes, &seed);
		for (size_t at = 0; at < COUNT_OF(pairs); at++)
			assert_read_alike(pairs[at].ours, pairs[at].theirs, bytes);
		for (unsigned at = 0; at < class_port_info.record.count; at++)
			assert_read_alike(&class_port_info.rows[at], IB_CPI_BASEVER_F + at, bytes);
		assert_int_equal(field_get(&mad_header.transaction, bytes),
				 mad_get_field64(bytes, 0, IB_MAD_TRID_F) & UINT32_MAX);
		assert_int_equal(field_get(&mad_header.method, bytes),
				 mad_get_field(bytes, 0, IB_MAD_RESPONSE_F) << 7 |
					 mad_get_field(bytes, 0, IB_MAD_METHOD_F));
	}
}

TEST(fields_that_libibmad_misreads_come_from_the_right_bytes)
{
	uint8_t bytes[MAD_SIZE];

	for (size_t at = 0; at < sizeof(bytes); at++)
		bytes[at] = at;
	assert_int_equal(field_get(&port_counters.qp1_dropped, bytes), 20 << 8 | 21);
	assert_int_equal(field_get(&port_info_extended.hdr_fec_supported, bytes), 14 << 8 | 15);
	assert_int_equal(field_get(&port_info_extended.hdr_fec_enabled, bytes), 16 << 8 | 17);
	assert_int_equal(field_get(&port_info_extended.ndr_fec_supported, bytes), 18 << 8 | 19);
	assert_int_equal(field_get(&port_info_extended.ndr_fec_enabled, bytes), 20 << 8 | 21);
}

/* Overlapping rows would spoil each other's values. */
static void assert_round_trip(const struct record *record, uint64_t seed)
{
	AUTO(memory) uint8_t *bytes = allocate(1, record->size);
	uint64_t again = seed, selects = 0;

	FOR_EACH_FIELD(field, record) {
		assert_true(field->offset + field->width <= record->size * 8);
		assert_ptr_equal(record_field(record, field->key), field);
		assert_false(selects & field_select_mask(field));
		selects |= field_select_mask(field);
		if (field->width <= 64)
			field_put(field, bytes, random_next(&seed));
	}
	FOR_EACH_FIELD(field, record)
		if (field->width <= 64)
			assert_int_equal(field_get(field, bytes), random_next(&again) & field_maximum(field));
}

TEST(what_is_encoded_is_decoded)
{
	for (uint64_t seed = 0; seed < 20; seed++) {
		for (const struct record *const *record = smp_records; *record; record++)
			assert_round_trip(*record, seed);
		for (const struct record *const *record = pma_records; *record; record++)
			assert_round_trip(*record, seed);
		for (const struct record *const *record = vendor_records; *record; record++)
			assert_round_trip(*record, seed);
		assert_round_trip(&class_port_info.record, seed);
	}
}

TEST(hidden_saturated_and_unknown_values_are_shown_as_such)
{
	uint8_t bytes[MAD_SIZE] = { 0 }, held[MAD_SIZE];
	struct reading reading = { &port_info.record, bytes, held, .state = VALUE_READ };
	struct field_view view = { &reading };
	AUTO(out) struct out text = { 0 }, data = { 0 };
	struct json json = json_begin_document(&data);

	memset(held, UINT8_MAX, sizeof(held));
	field_put(&port_info.sm_lid, held, 0);
	field_put(&port_info.m_key, bytes, 0x5ec2e7);
	field_put(&port_info.p_key_violations, bytes, UINT16_MAX);
	render_record(&text, &view);
	render_record_json(&json, &view);

	assert_contains(out_string(&text), "Mkey:............................<not displayed>\n");
	assert_contains(out_string(&text), "SMLid:...........................<not in the file>\n");
	assert_contains(out_string(&text), "PkeyViolations:..................65535\n");
	assert_contains(out_string(&text), "LinkSpeedExtActive:..............<not supported>\n");
	assert_contains(out_string(&data), "\"m_key\":null");
	assert_contains(out_string(&data), "\"sm_lid\":null");
	assert_contains(out_string(&data), "\"speed_ext_active\":null");
	assert_contains(out_string(&data), "\"saturated\":[\"p_key_violations\"]");
}

TEST(an_undefined_speed_does_not_hide_xdr)
{
	uint8_t bytes[MAD_SIZE] = { 0 };
	struct reading reading = { &port_info.record, bytes, .state = VALUE_READ };
	AUTO(out) struct out text = { 0 };

	field_put(&port_info.speed_ext2_enabled, bytes, 3);
	render_value(&text, &(struct field_view){ &reading, ALL_CAPABILITIES }, &port_info.speed_ext2_enabled);
	assert_string_equal(out_string(&text), "212.5 Gbps or undefined (3)");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_print_as_libibmad_prints_them),
		cmocka_unit_test(each_record_has_a_source_and_an_oracle),
		cmocka_unit_test(headers_and_class_port_info_are_where_libibmad_has_them),
		cmocka_unit_test(fields_that_libibmad_misreads_come_from_the_right_bytes),
		cmocka_unit_test(what_is_encoded_is_decoded),
		cmocka_unit_test(hidden_saturated_and_unknown_values_are_shown_as_such),
		cmocka_unit_test(an_undefined_speed_does_not_hide_xdr),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
