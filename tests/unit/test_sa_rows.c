/* The SA's rows against OpenSM's structures, on random bytes. */
#include "support/unit.h"

#include <infiniband/iba/ib_types.h>

#include "mad/sa.h"
#include "support/random.h"

enum { ROUNDS = 50 };

union payload {
	uint8_t bytes[SA_RECORD_ROOM];
	ib_node_record_t node;
	ib_portinfo_record_t port;
	ib_switch_info_record_t sw;
	ib_sminfo_record_t sm;
	ib_link_record_t link;
	ib_path_rec_t path;
	ib_member_rec_t member;
	ib_service_record_t service;
	ib_inform_info_record_t inform;
	ib_slvl_table_record_t sl_to_vl;
	ib_lft_record_t linear;
	ib_mft_record_t multicast;
	ib_guidinfo_record_t guids;
	ib_pkey_table_record_t pkeys;
	ib_vl_arb_table_record_t arbitration;
};

struct trial {
	union payload payload;
	const struct record *record;
	uint64_t rows_seen;
};

static struct field check_mask(struct trial *trial, const struct field *row, uint64_t wire_mask)
{
	if (sa_component_mask(trial->record, row) != be64toh(wire_mask))
		fail_msg("%s.%s has the wrong mask bit\n", trial->record->key, row->key);
	if (record_has(trial->record, row))
		trial->rows_seen |= BIT(row - trial->record->fields);
	return sa_field(trial->record, row);
}

static void check_number(struct trial *trial, const struct field *row, uint64_t wire_mask, uint64_t number)
{
	struct field placed = check_mask(trial, row, wire_mask);

	if (field_get(&placed, trial->payload.bytes) != number)
		fail_msg("%s.%s has the wrong bits\n", trial->record->key, row->key);
}

static void check_place(struct trial *trial, const struct field *row, uint64_t wire_mask, size_t offset, size_t size)
{
	struct field placed = check_mask(trial, row, wire_mask);

	if (placed.offset != 8 * offset || placed.width != 8 * size)
		fail_msg("%s.%s is in the wrong place\n", trial->record->key, row->key);
}

#define THEIRS(member) (trial->payload.member)
#define PLACE(row, mask, member) check_place(trial, &row, mask, offsetof(union payload, member), sizeof(THEIRS(member)))
#define NUMBER(row, mask, number) check_number(trial, &row, mask, number)
#define UNNAMED(bit) htobe64(BIT(bit)) /* OpenSM has no name for this bit of the mask */

static void check_node(struct trial *trial)
{
	PLACE(node_record.lid, IB_NR_COMPMASK_LID, node.lid);
	PLACE(node_record.node_info, IB_NR_COMPMASK_BASEVERSION, node.node_info);
	PLACE(node_record.description, IB_NR_COMPMASK_NODEDESC, node.node_desc);
	PLACE(node_info.node_type, IB_NR_COMPMASK_NODETYPE, node.node_info.node_type);
	PLACE(node_info.node_guid, IB_NR_COMPMASK_NODEGUID, node.node_info.node_guid);
	PLACE(node_info.port_guid, IB_NR_COMPMASK_PORTGUID, node.node_info.port_guid);
	NUMBER(node_info.vendor_id, IB_NR_COMPMASK_VENDID,
	       be32toh(ib_node_info_get_vendor_id(&THEIRS(node.node_info))));
}

static void check_port(struct trial *trial)
{
	ib_port_info_t copy = THEIRS(port.port_info), *info = &copy;

	PLACE(port_info_record.end_port_lid, IB_PIR_COMPMASK_LID, port.lid);
	PLACE(port_info_record.port, IB_PIR_COMPMASK_PORTNUM, port.port_num);
	PLACE(port_info_record.options, IB_PIR_COMPMASK_OPTIONS, port.options);
	PLACE(port_info_record.port_info, IB_PIR_COMPMASK_MKEY, port.port_info);
	PLACE(port_info.capability_mask, IB_PIR_COMPMASK_CAPMASK, port.port_info.capability_mask);
	NUMBER(port_info.state, IB_PIR_COMPMASK_PORTSTATE, ib_port_info_get_port_state(info));
	NUMBER(port_info.lmc, IB_PIR_COMPMASK_LMC, ib_port_info_get_lmc(info));
	NUMBER(port_info.subnet_timeout, IB_PIR_COMPMASK_SUBNTO, ib_port_info_get_timeout(info));
	PLACE(port_info.max_credit_hint, IB_PIR_COMPMASK_MAXCREDHINT, port.port_info.max_credit_hint);
	PLACE(port_info.capability_mask2, IB_PIR_COMPMASK_CAPMASK2, port.port_info.capability_mask2);
	NUMBER(port_info.speed_ext_enabled, IB_PIR_COMPMASK_LINKSPDEXTENAB,
	       ib_port_info_get_link_speed_ext_enabled(info));
}

static void check_switch(struct trial *trial)
{
	PLACE(switch_info_record.lid, IB_SWIR_COMPMASK_LID, sw.lid);
	PLACE(switch_info_record.switch_info, UNNAMED(2), sw.switch_info);
}

static void check_sm(struct trial *trial)
{
	PLACE(sm_info_record.lid, IB_SMIR_COMPMASK_LID, sm.lid);
	check_mask(trial, &sm_info_record.sm_info, IB_SMIR_COMPMASK_GUID);
	PLACE(sm_info.sm_key, IB_SMIR_COMPMASK_SMKEY, sm.sm_info.sm_key);
	NUMBER(sm_info.state, IB_SMIR_COMPMASK_SMSTATE, ib_sminfo_get_state(&THEIRS(sm.sm_info)));
}

static void check_link(struct trial *trial)
{
	PLACE(link_record.from_lid, IB_LR_COMPMASK_FROM_LID, link.from_lid);
	PLACE(link_record.from_port, IB_LR_COMPMASK_FROM_PORT, link.from_port_num);
	PLACE(link_record.to_port, IB_LR_COMPMASK_TO_PORT, link.to_port_num);
	PLACE(link_record.to_lid, IB_LR_COMPMASK_TO_LID, link.to_lid);
}

static void check_path(struct trial *trial)
{
	const ib_path_rec_t *path = &THEIRS(path);

	PLACE(path_record.service_id, IB_PR_COMPMASK_SERVICEID, path.service_id);
	PLACE(path_record.dgid, IB_PR_COMPMASK_DGID, path.dgid);
	PLACE(path_record.sgid, IB_PR_COMPMASK_SGID, path.sgid);
	PLACE(path_record.dlid, IB_PR_COMPMASK_DLID, path.dlid);
	PLACE(path_record.slid, IB_PR_COMPMASK_SLID, path.slid);
	NUMBER(path_record.raw_traffic, IB_PR_COMPMASK_RAWTRAFFIC, be32toh(path->hop_flow_raw) >> 31);
	NUMBER(path_record.flow_label, IB_PR_COMPMASK_FLOWLABEL, ib_path_rec_flow_lbl(path));
	NUMBER(path_record.hop_limit, IB_PR_COMPMASK_HOPLIMIT, ib_path_rec_hop_limit(path));
	PLACE(path_record.traffic_class, IB_PR_COMPMASK_TCLASS, path.tclass);
	NUMBER(path_record.reversible, IB_PR_COMPMASK_REVERSIBLE, path->num_path >> 7);
	NUMBER(path_record.path_count, IB_PR_COMPMASK_NUMBPATH, ib_path_rec_num_path(path));
	PLACE(path_record.pkey, IB_PR_COMPMASK_PKEY, path.pkey);
	NUMBER(path_record.qos_class, IB_PR_COMPMASK_QOS_CLASS, ib_path_rec_qos_class(path));
	NUMBER(path_record.sl, IB_PR_COMPMASK_SL, ib_path_rec_sl(path));
	NUMBER(path_record.mtu_selector, IB_PR_COMPMASK_MTUSELEC, ib_path_rec_mtu_sel(path));
	NUMBER(path_record.mtu, IB_PR_COMPMASK_MTU, ib_path_rec_mtu(path));
	NUMBER(path_record.rate_selector, IB_PR_COMPMASK_RATESELEC, ib_path_rec_rate_sel(path));
	NUMBER(path_record.rate, IB_PR_COMPMASK_RATE, ib_path_rec_rate(path));
	NUMBER(path_record.packet_lifetime_selector, IB_PR_COMPMASK_PKTLIFETIMESELEC, ib_path_rec_pkt_life_sel(path));
	NUMBER(path_record.packet_lifetime, IB_PR_COMPMASK_PKTLIFETIME, ib_path_rec_pkt_life(path));
	PLACE(path_record.preference, UNNAMED(22), path.preference);
}

static void check_member(struct trial *trial)
{
	ib_member_rec_t *member = &THEIRS(member);
	uint8_t sl, hop_limit, scope, join_state;
	uint32_t flow_label;

	ib_member_get_sl_flow_hop(member->sl_flow_hop, &sl, &flow_label, &hop_limit);
	ib_member_get_scope_state(member->scope_state, &scope, &join_state);
	PLACE(member_record.mgid, IB_MCR_COMPMASK_MGID, member.mgid);
	PLACE(member_record.port_gid, IB_MCR_COMPMASK_PORT_GID, member.port_gid);
	PLACE(member_record.qkey, IB_MCR_COMPMASK_QKEY, member.qkey);
	PLACE(member_record.mlid, IB_MCR_COMPMASK_MLID, member.mlid);
	NUMBER(member_record.mtu_selector, IB_MCR_COMPMASK_MTU_SEL, member->mtu >> 6);
	NUMBER(member_record.mtu, IB_MCR_COMPMASK_MTU, member->mtu & IB_PATH_REC_BASE_MASK);
	PLACE(member_record.traffic_class, IB_MCR_COMPMASK_TCLASS, member.tclass);
	PLACE(member_record.pkey, IB_MCR_COMPMASK_PKEY, member.pkey);
	NUMBER(member_record.rate_selector, IB_MCR_COMPMASK_RATE_SEL, member->rate >> 6);
	NUMBER(member_record.rate, IB_MCR_COMPMASK_RATE, member->rate & IB_PATH_REC_BASE_MASK);
	NUMBER(member_record.packet_lifetime_selector, IB_MCR_COMPMASK_LIFE_SEL, member->pkt_life >> 6);
	NUMBER(member_record.packet_lifetime, IB_MCR_COMPMASK_LIFE, member->pkt_life & IB_PATH_REC_BASE_MASK);
	NUMBER(member_record.sl, IB_MCR_COMPMASK_SL, sl);
	NUMBER(member_record.flow_label, IB_MCR_COMPMASK_FLOW, flow_label);
	NUMBER(member_record.hop_limit, IB_MCR_COMPMASK_HOP, hop_limit);
	NUMBER(member_record.scope, IB_MCR_COMPMASK_SCOPE, scope);
	NUMBER(member_record.join_state, IB_MCR_COMPMASK_JOIN_STATE, join_state);
	check_place(trial, &member_record.proxy_join, IB_MCR_COMPMASK_PROXY, offsetof(ib_member_rec_t, reserved) - 1,
		    1);
	field_put(&member_record.proxy_join, THEIRS(bytes), PROXY_JOIN_TRUE);
	assert_true(member->proxy_join);
}

static void check_service(struct trial *trial)
{
	PLACE(service_record.service_id, IB_SR_COMPMASK_SID, service.service_id);
	PLACE(service_record.gid, IB_SR_COMPMASK_SGID, service.service_gid);
	PLACE(service_record.pkey, IB_SR_COMPMASK_SPKEY, service.service_pkey);
	PLACE(service_record.lease_seconds, IB_SR_COMPMASK_SLEASE, service.service_lease);
	PLACE(service_record.key, IB_SR_COMPMASK_SKEY, service.service_key);
	PLACE(service_record.name, IB_SR_COMPMASK_SNAME, service.service_name);
	PLACE(service_record.data8, IB_SR_COMPMASK_SDATA8_0, service.service_data8);
	PLACE(service_record.data16, IB_SR_COMPMASK_SDATA16_0, service.service_data16);
	PLACE(service_record.data32, IB_SR_COMPMASK_SDATA32_0, service.service_data32);
	PLACE(service_record.data64, IB_SR_COMPMASK_SDATA64_0, service.service_data64);
}

static void check_inform(struct trial *trial)
{
	const ib_inform_info_t *info = &THEIRS(inform.inform_info);
	uint8_t response_time;
	ib_net32_t qp;

	ib_inform_info_get_qpn_resp_time(info->g_or_v.generic.qpn_resp_time_val, &qp, &response_time);
	PLACE(inform_record.subscriber_gid, IB_IIR_COMPMASK_SUBSCRIBERGID, inform.subscriber_gid);
	PLACE(inform_record.subscription, IB_IIR_COMPMASK_ENUM, inform.subscriber_enum);
	PLACE(inform_record.gid, IB_IIR_COMPMASK_GID, inform.inform_info.gid);
	PLACE(inform_record.first_lid, IB_IIR_COMPMASK_LIDRANGEBEGIN, inform.inform_info.lid_range_begin);
	PLACE(inform_record.last_lid, IB_IIR_COMPMASK_LIDRANGEEND, inform.inform_info.lid_range_end);
	PLACE(inform_record.is_generic, IB_IIR_COMPMASK_ISGENERIC, inform.inform_info.is_generic);
	PLACE(inform_record.subscribe, IB_IIR_COMPMASK_SUBSCRIBE, inform.inform_info.subscribe);
	PLACE(inform_record.trap_type, IB_IIR_COMPMASK_TYPE, inform.inform_info.trap_type);
	PLACE(inform_record.trap_or_device, IB_IIR_COMPMASK_TRAPNUMB, inform.inform_info.g_or_v.generic.trap_num);
	NUMBER(inform_record.qp, IB_IIR_COMPMASK_QPN, be32toh(qp));
	NUMBER(inform_record.response_time, IB_IIR_COMPMASK_RESPTIME, response_time);
	NUMBER(inform_record.producer_or_vendor, IB_IIR_COMPMASK_PRODTYPE, be32toh(ib_inform_info_get_prod_type(info)));
}

static void check_sl_to_vl(struct trial *trial)
{
	PLACE(sl_to_vl_record.lid, IB_SLVL_COMPMASK_LID, sl_to_vl.lid);
	PLACE(sl_to_vl_record.in_port, IB_SLVL_COMPMASK_IN_PORT, sl_to_vl.in_port_num);
	PLACE(sl_to_vl_record.out_port, IB_SLVL_COMPMASK_OUT_PORT, sl_to_vl.out_port_num);
	PLACE(sl_to_vl_record.entries, UNNAMED(4), sl_to_vl.slvl_tbl);
}

static void check_linear(struct trial *trial)
{
	PLACE(linear_forwarding_record.lid, IB_LFTR_COMPMASK_LID, linear.lid);
	PLACE(linear_forwarding_record.block, IB_LFTR_COMPMASK_BLOCK, linear.block_num);
	PLACE(linear_forwarding_record.entries, UNNAMED(3), linear.lft);
}

static void check_multicast(struct trial *trial)
{
	unsigned word = be16toh(THEIRS(multicast.position_block_num));

	PLACE(multicast_forwarding_record.lid, IB_MFTR_COMPMASK_LID, multicast.lid);
	NUMBER(multicast_forwarding_record.position, IB_MFTR_COMPMASK_POSITION, word >> 12);
	NUMBER(multicast_forwarding_record.block, IB_MFTR_COMPMASK_BLOCK, word & IB_MCAST_BLOCK_ID_MASK_HO);
	PLACE(multicast_forwarding_record.entries, UNNAMED(5), multicast.mft);
}

static void check_guids(struct trial *trial)
{
	PLACE(guid_record.lid, IB_GIR_COMPMASK_LID, guids.lid);
	PLACE(guid_record.block, IB_GIR_COMPMASK_BLOCKNUM, guids.block_num);
	PLACE(guid_record.entries, IB_GIR_COMPMASK_GID0, guids.guid_info);
}

static void check_pkeys(struct trial *trial)
{
	PLACE(pkey_record.lid, IB_PKEY_COMPMASK_LID, pkeys.lid);
	PLACE(pkey_record.block, IB_PKEY_COMPMASK_BLOCK, pkeys.block_num);
	PLACE(pkey_record.port, IB_PKEY_COMPMASK_PORT, pkeys.port_num);
	PLACE(pkey_record.entries, UNNAMED(4), pkeys.pkey_tbl);
}

static void check_arbitration(struct trial *trial)
{
	PLACE(vl_arbitration_record.lid, IB_VLA_COMPMASK_LID, arbitration.lid);
	PLACE(vl_arbitration_record.port, IB_VLA_COMPMASK_OUT_PORT, arbitration.port_num);
	PLACE(vl_arbitration_record.block, IB_VLA_COMPMASK_BLOCK, arbitration.block_num);
	PLACE(vl_arbitration_record.entries, UNNAMED(4), arbitration.vl_arb_tbl);
}

static const struct kind {
	uint16_t wire_id;
	size_t size;
	void (*check)(struct trial *trial);
} kinds[] = {
	{ IB_MAD_ATTR_NODE_RECORD, sizeof(ib_node_record_t), check_node },
	{ IB_MAD_ATTR_PORTINFO_RECORD, sizeof(ib_portinfo_record_t), check_port },
	{ IB_MAD_ATTR_SWITCH_INFO_RECORD, sizeof(ib_switch_info_record_t), check_switch },
	{ IB_MAD_ATTR_SMINFO_RECORD, sizeof(ib_sminfo_record_t), check_sm },
	{ IB_MAD_ATTR_LINK_RECORD, sizeof(ib_link_record_t), check_link },
	{ IB_MAD_ATTR_PATH_RECORD, sizeof(ib_path_rec_t), check_path },
	{ IB_MAD_ATTR_MCMEMBER_RECORD, sizeof(ib_member_rec_t), check_member },
	{ IB_MAD_ATTR_SERVICE_RECORD, sizeof(ib_service_record_t), check_service },
	{ IB_MAD_ATTR_INFORM_INFO_RECORD, sizeof(ib_inform_info_record_t), check_inform },
	{ IB_MAD_ATTR_SLVL_RECORD, sizeof(ib_slvl_table_record_t), check_sl_to_vl },
	{ IB_MAD_ATTR_LFT_RECORD, sizeof(ib_lft_record_t), check_linear },
	{ IB_MAD_ATTR_MFT_RECORD, sizeof(ib_mft_record_t), check_multicast },
	{ IB_MAD_ATTR_GUIDINFO_RECORD, sizeof(ib_guidinfo_record_t), check_guids },
	{ IB_MAD_ATTR_PKEY_TBL_RECORD, sizeof(ib_pkey_table_record_t), check_pkeys },
	{ IB_MAD_ATTR_VLARB_RECORD, sizeof(ib_vl_arb_table_record_t), check_arbitration },
};

TEST(every_row_of_every_record_is_where_opensm_has_it)
{
	uint64_t seed = 1;

	assert_null(sa_records[COUNT_OF(kinds)]);
	for (unsigned round = 0; round < ROUNDS * COUNT_OF(kinds); round++) {
		const struct kind *kind = &kinds[round % COUNT_OF(kinds)];
		struct trial trial = { .record = record_with_id(sa_records, be16toh(kind->wire_id)) };

		for (size_t at = 0; at < sizeof(trial.payload.bytes); at++)
			trial.payload.bytes[at] = random_next(&seed);
		assert_non_null(trial.record);
		assert_int_equal(roundup(trial.record->size, 8), kind->size);
		kind->check(&trial);
		assert_int_equal(trial.rows_seen, bits_maximum(trial.record->count));
	}
}

TEST(rate_codes_are_opensms)
{
	assert_true(sa_magnitude(&path_record.rate, IB_PATH_RECORD_RATE_2_5_GBS) == 2.5);
	assert_true(sa_magnitude(&path_record.rate, IB_PATH_RECORD_RATE_56_GBS) == 56);
	assert_true(sa_magnitude(&path_record.rate, IB_PATH_RECORD_RATE_100_GBS) == 100);
	assert_true(sa_magnitude(&path_record.rate, IB_PATH_RECORD_RATE_200_GBS) == 200);
	assert_true(sa_magnitude(&path_record.rate, IB_PATH_RECORD_RATE_400_GBS) == 400);
	assert_true(sa_magnitude(&path_record.mtu, IB_MTU_LEN_2048) == 2048);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_row_of_every_record_is_where_opensm_has_it),
		cmocka_unit_test(rate_codes_are_opensms),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
