/* The layouts of records that are made of fields. */
#include <stdio.h>

#include "compat/saquery/layout.h"

static void print_row(struct out *out, const struct entry *entry, const struct field *field)
{
	struct field placed = sa_field(entry->reading.record, field);

	render_value(out, &(struct field_view){ &entry->reading }, &placed);
}

const struct layout class_info_layout = {
	"SA ClassPortInfo:",
	25,
	LINES({ "Base version", &class_port_info.base_version }, { "Class version", &class_port_info.class_version },
	      { "Capability mask", &class_port_info.capability_mask, AS_HEX, 4 },
	      { "Capability mask 2", &class_port_info.capability_mask2, AS_HEX, 8 },
	      { "Response time value", &class_port_info.response_time, AS_HEX, 2 },
	      { "Redirect GID", &class_port_info.redirect_gid, AS_ROW },
	      { "Redirect TC/SL/FL", &class_port_info.redirect_traffic_class, AS_HEX, 8, .bits = 32 },
	      { "Redirect LID", &class_port_info.redirect_lid },
	      { "Redirect PKey", &class_port_info.redirect_pkey, AS_HEX, 4 },
	      { "Redirect QP", &class_port_info.redirect_qp, AS_HEX, 8, .shift = -8, .bits = 32 },
	      { "Redirect QKey", &class_port_info.redirect_qkey, AS_HEX, 8 },
	      { "Trap GID", &class_port_info.trap_gid, AS_ROW },
	      { "Trap TC/SL/FL", &class_port_info.trap_traffic_class, AS_HEX, 8, .bits = 32 },
	      { "Trap LID", &class_port_info.trap_lid }, { "Trap PKey", &class_port_info.trap_pkey, AS_HEX, 4 },
	      { "Trap HL/QP", &class_port_info.trap_hop_limit, AS_HEX, 8, .bits = 32 },
	      { "Trap QKey", &class_port_info.trap_qkey, AS_HEX, 8 }),
};

const struct layout node_layout = {
	"NodeRecord dump:",
	24,
	LINES({ "lid", &node_record.lid }, { "reserved", &node_record.lid, AS_HEX, .shift = 16 },
	      { "base_version", &node_info.base_version, AS_HEX },
	      { "class_version", &node_info.class_version, AS_HEX },
	      { "node_type", &node_info.node_type, AS_NODE_TYPE }, { "num_ports", &node_info.port_count },
	      { "sys_guid", &node_info.system_guid, AS_LOWER_HEX, 16 },
	      { "node_guid", &node_info.node_guid, AS_LOWER_HEX, 16 },
	      { "port_guid", &node_info.port_guid, AS_LOWER_HEX, 16 },
	      { "partition_cap", &node_info.partition_capacity, AS_HEX }, { "device_id", &node_info.device_id, AS_HEX },
	      { "revision", &node_info.revision, AS_HEX }, { "port_num", &node_info.local_port },
	      { "vendor_id", &node_info.vendor_id, AS_HEX }, { "NodeDescription", &node_record.description, AS_NAME }),
};

static void print_port_info(struct out *out, const struct entry *entry)
{
	struct reading info = embedded_reading(entry, &port_info_record.port_info);

	out_str(out, "\tPortInfo dump:\n");
	render_record(out, &(struct field_view){ &info, ALL_CAPABILITIES, entry->show_keys, "\t\t" });
}

const struct layout port_info_layout = {
	"PortInfoRecord dump:\n\tRID",
	24,
	LINES({ "EndPortLid", &port_info_record.end_port_lid }, { "PortNum", &port_info_record.port },
	      { "Options", &port_info_record.options, AS_LOWER_HEX }),
	.print_rest = print_port_info,
};

const struct layout sm_port_layout = {
	"PortInfoRecord dump:",
	24,
	LINES({ "EndPortLid", &port_info_record.end_port_lid }, { "PortNum", &port_info_record.port },
	      { "base_lid", &port_info.lid }, { "master_sm_base_lid", &port_info.sm_lid },
	      { "capability_mask", &port_info.capability_mask, AS_HEX }),
};

static bool has_multicast_top(const struct entry *entry)
{
	return entry->sa_capabilities & SA_HAS_MULTICAST_TOP;
}

const struct layout switch_info_layout = {
	"SwitchInfoRecord dump:",
	40,
	LINES({ "RID" }, { "LID", &switch_info_record.lid }, { "SwitchInfo dump:" },
	      { "LinearFDBCap", &switch_info.linear_capacity, AS_HEX },
	      { "RandomFDBCap", &switch_info.random_capacity, AS_HEX },
	      { "MulticastFDBCap", &switch_info.multicast_capacity, AS_HEX },
	      { "LinearFDBTop", &switch_info.linear_top, AS_HEX }, { "DefaultPort", &switch_info.default_port },
	      { "DefaultMulticastPrimaryPort", &switch_info.default_multicast_port },
	      { "DefaultMulticastNotPrimaryPort", &switch_info.default_multicast_other_port },
	      { "LifeTimeValue/PortStateChange/OpSL2VL", &switch_info.lifetime, AS_HEX, .bits = 8 },
	      { "LIDsPerPort", &switch_info.lids_per_port, AS_HEX },
	      { "PartitionEnforcementCap", &switch_info.partition_capacity, AS_HEX },
	      { "flags", &switch_info.enforces_inbound, AS_HEX, .bits = 8 },
	      { "MulticastFDBTop", &switch_info.multicast_top, AS_HEX, .applies = has_multicast_top }),
};

const struct layout sm_info_layout = {
	"SMInfoRecord dump:",
	22,
	LINES({ "RID" }, { "LID", &sm_info_record.lid }, { "SMInfo dump:" },
	      { "GUID", &sm_info.guid, AS_LOWER_HEX, 16 },
	      { "SM_Key", &sm_info.sm_key, AS_LOWER_HEX, 16, .shows_zero = true },
	      { "ActCount", &sm_info.activity_count }, { "Priority", &sm_info.priority },
	      { "SMState", &sm_info.state }),
};

const struct layout link_layout = {
	"LinkRecord dump:",
	27,
	LINES({ "FromLID", &link_record.from_lid }, { "FromPort", &link_record.from_port },
	      { "ToPort", &link_record.to_port }, { "ToLID", &link_record.to_lid }),
};

const struct layout path_layout = {
	"PathRecord dump:",
	24,
	LINES({ "service_id", &path_record.service_id, AS_LOWER_HEX, 16 }, { "dgid", &path_record.dgid, AS_ROW },
	      { "sgid", &path_record.sgid, AS_ROW }, { "dlid", &path_record.dlid }, { "slid", &path_record.slid },
	      { "hop_flow_raw", &path_record.raw_traffic, AS_HEX, .bits = 32 },
	      { "tclass", &path_record.traffic_class, AS_HEX },
	      { "num_path_revers", &path_record.reversible, AS_HEX, .bits = 8 }, { "pkey", &path_record.pkey, AS_HEX },
	      { "qos_class", &path_record.qos_class, AS_HEX }, { "sl", &path_record.sl, AS_HEX },
	      { "mtu", &path_record.mtu_selector, AS_HEX, .bits = 8 },
	      { "rate", &path_record.rate_selector, AS_HEX, .bits = 8 },
	      { "pkt_life", &path_record.packet_lifetime_selector, AS_HEX, .bits = 8 },
	      { "preference", &path_record.preference, AS_HEX },
	      { "resv2", &path_record.preference, AS_HEX, 12, .shift = 8, .bits = 48 }),
};

const struct layout member_layout = {
	"MCMember Record dump:",
	24,
	LINES({ "MGID", &member_record.mgid, AS_ROW }, { "PortGid", &member_record.port_gid, AS_ROW },
	      { "qkey", &member_record.qkey, AS_LOWER_HEX }, { "mlid", &member_record.mlid, AS_LOWER_HEX },
	      { "mtu", &member_record.mtu_selector, AS_LOWER_HEX, .bits = 8 },
	      { "TClass", &member_record.traffic_class, AS_LOWER_HEX }, { "pkey", &member_record.pkey, AS_LOWER_HEX },
	      { "rate", &member_record.rate_selector, AS_LOWER_HEX, .bits = 8 },
	      { "pkt_life", &member_record.packet_lifetime_selector, AS_LOWER_HEX, .bits = 8 },
	      { "SL", &member_record.sl, AS_LOWER_HEX }, { "FlowLabel", &member_record.flow_label, AS_LOWER_HEX },
	      { "HopLimit", &member_record.hop_limit, AS_LOWER_HEX }, { "Scope", &member_record.scope, AS_LOWER_HEX },
	      { "JoinState", &member_record.join_state, AS_LOWER_HEX },
	      { "ProxyJoin", &member_record.proxy_join, AS_TRUTH }),
};

const struct layout group_layout = {
	"MCMemberRecord group dump:",
	24,
	LINES({ "MGID", &member_record.mgid, AS_ROW }, { "Mlid", &member_record.mlid, AS_HEX },
	      { "Mtu", &member_record.mtu_selector, AS_HEX, .bits = 8 }, { "pkey", &member_record.pkey, AS_HEX },
	      { "Rate", &member_record.rate_selector, AS_HEX, .bits = 8 }, { "SL", &member_record.sl, AS_HEX }),
};

const struct layout group_member_layout = {
	"MCMemberRecord member dump:",
	24,
	LINES({ "MGID", &member_record.mgid, AS_ROW }, { "Mlid", &member_record.mlid, AS_HEX },
	      { "PortGid", &member_record.port_gid, AS_ROW }, { "ScopeState", &member_record.scope, AS_HEX, .bits = 8 },
	      { "ProxyJoin", &member_record.proxy_join, AS_TRUTH },
	      { "NodeDescription", &member_record.port_gid, AS_NAME }),
};

static void print_service_data(struct out *out, const struct entry *entry)
{
	unsigned bits = 8;

	for (const struct field *data = &service_record.data8; data <= &service_record.data64; data++, bits *= 2) {
		for (unsigned at = 0; at < data->width / bits; at++) {
			uint64_t number = bits_get(entry->reading.bytes, data->offset + at * bits, bits);
			char label[32];
			int length = snprintf(label, sizeof(label), "ServiceData%u.%u", bits, at + 1);

			out_printf(out, "\t\t%s", label);
			out_repeat(out, '.', service_layout.column - length);
			if (bits == 64)
				out_guid(out, number);
			else
				out_printf(out, "0x%X", (unsigned)number);
			out_char(out, '\n');
		}
	}
}

const struct layout service_layout = {
	"ServiceRecord dump:",
	24,
	LINES({ "ServiceID", &service_record.service_id, AS_LOWER_HEX, 16 },
	      { "ServiceGID", &service_record.gid, AS_ROW }, { "ServiceP_Key", &service_record.pkey, AS_HEX },
	      { "ServiceLease", &service_record.lease_seconds, AS_HEX }, { "ServiceKey", &service_record.key, AS_ROW },
	      { "ServiceName", &service_record.name, AS_ROW }),
	.print_rest = print_service_data,
};

static bool is_generic(const struct entry *entry)
{
	return field_get(&inform_record.is_generic, entry->reading.bytes);
}

static bool is_vendors(const struct entry *entry)
{
	return !is_generic(entry);
}

const struct layout inform_layout = {
	"InformInfoRecord dump:",
	24,
	LINES({ "RID" }, { "SubscriberGID", &inform_record.subscriber_gid, AS_ROW },
	      { "SubscriberEnum", &inform_record.subscription, AS_HEX }, { "InformInfo dump:" },
	      { "gid", &inform_record.gid, AS_ROW }, { "lid_range_begin", &inform_record.first_lid },
	      { "lid_range_end", &inform_record.last_lid }, { "is_generic", &inform_record.is_generic, AS_HEX },
	      { "subscribe", &inform_record.subscribe, AS_HEX }, { "trap_type", &inform_record.trap_type, AS_HEX },
	      { "trap_num", &inform_record.trap_or_device, .applies = is_generic },
	      { "dev_id", &inform_record.trap_or_device, AS_HEX, .applies = is_vendors },
	      { "qpn", &inform_record.qp, AS_HEX, 6 }, { "resp_time_val", &inform_record.response_time, AS_HEX },
	      { "node_type", &inform_record.producer_or_vendor, AS_HEX, 6, .applies = is_generic },
	      { "vendor_id", &inform_record.producer_or_vendor, AS_HEX, 6, .applies = is_vendors }),
};

static void print_lid(struct out *out, const struct entry *entry)
{
	print_row(out, entry, &node_record.lid);
	out_char(out, '\n');
}

static void print_port_guid(struct out *out, const struct entry *entry)
{
	print_row(out, entry, &node_info.port_guid);
	out_char(out, '\n');
}

static void print_name_alone(struct out *out, const struct entry *entry)
{
	print_name(out, entry);
	out_char(out, '\n');
}

static void print_lid_and_name(struct out *out, const struct entry *entry)
{
	out_uint_padded(out, field_get(&node_record.lid, entry->reading.bytes), 6, ' ');
	out_str(out, "  \"");
	print_name(out, entry);
	out_str(out, "\"\n");
}

static void print_member_gid(struct out *out, const struct entry *entry)
{
	out_str(out, "\t\tPortGid.................");
	print_row(out, entry, &member_record.port_gid);
	out_str(out, " (");
	print_name(out, entry);
	out_str(out, ")\n");
}

const struct layout lid_layout = { .print_rest = print_lid };
const struct layout port_guid_layout = { .print_rest = print_port_guid };
const struct layout name_layout = { .print_rest = print_name_alone };
const struct layout lid_and_name_layout = { .print_rest = print_lid_and_name };
const struct layout member_gid_layout = { .print_rest = print_member_gid };
