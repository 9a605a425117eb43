/* The names are those of Linux's drivers, old and new: mlx5, bnxt, ice and irdma, ionic, EFA, erdma and rxe. */
#include "host/counter_names.h"

#include <ctype.h>
#include <string.h>

#include "fields/pma.h"

/* clang-format off */
#define STANDARD(file, key) { file, &port_counters.key }
#define EXTENDED(key) { #key, &port_counters_extended.key }

static const struct host_counter_row counter_rows[] = {
	{ "port_xmit_data", &port_counters.xmit_data, "xmit_bytes", "Data sent" },
	{ "port_rcv_data", &port_counters.rcv_data, "rcv_bytes", "Data received" },
	STANDARD("port_xmit_packets", xmit_packets), STANDARD("port_rcv_packets", rcv_packets),
	EXTENDED(unicast_xmit_packets), EXTENDED(unicast_rcv_packets),
	EXTENDED(multicast_xmit_packets), EXTENDED(multicast_rcv_packets),
	STANDARD("port_xmit_wait", xmit_wait),
	STANDARD("symbol_error", symbol_errors),
	STANDARD("link_error_recovery", link_recoveries),
	STANDARD("link_downed", link_downed),
	STANDARD("port_rcv_errors", rcv_errors),
	STANDARD("port_rcv_remote_physical_errors", rcv_remote_physical_errors),
	STANDARD("port_rcv_switch_relay_errors", rcv_switch_relay_errors),
	STANDARD("port_xmit_discards", xmit_discards),
	STANDARD("port_xmit_constraint_errors", xmit_constraint_errors),
	STANDARD("port_rcv_constraint_errors", rcv_constraint_errors),
	STANDARD("local_link_integrity_errors", link_integrity_errors),
	STANDARD("excessive_buffer_overrun_errors", buffer_overruns),
	STANDARD("VL15_dropped", vl15_dropped),

	/* Soft-RoCE counts its traffic in hw_counters. */
	{ "sent_bytes", NULL, "xmit_bytes", "Data sent" },
	{ "rcvd_bytes", NULL, "rcv_bytes", "Data received" },
	STANDARD("sent_pkts", xmit_packets),
	STANDARD("rcvd_pkts", rcv_packets),
};

#define COUNTER(key_, help_, ...) { { .key = (key_), .help = (help_) }, (const char *const[]){ __VA_ARGS__, NULL } }

const struct counter_names ethernet_counter_names[ETHERNET_COUNTER_COUNT] = {
	[RCV_PFC_FRAMES] = COUNTER("rcv_pfc_frames", "Requests received to pause one priority",
		"rx_prio#_pause", "rx_pfc_ena_frames_pri#", "rx_priority_#_xoff.nic", "frames_rx_pripause"),
	[XMIT_PFC_FRAMES] = COUNTER("xmit_pfc_frames", "Requests sent to pause one priority",
		"tx_prio#_pause", "tx_pfc_ena_frames_pri#", "tx_priority_#_xoff.nic", "frames_tx_pripause"),
	[RCV_PAUSE_FRAMES] = COUNTER("rcv_pause_frames", "Requests received to pause the whole link",
		"rx_global_pause", "rx_pause_frames", "link_xoff_rx.nic", "frames_rx_pause"),
	[XMIT_PAUSE_FRAMES] = COUNTER("xmit_pause_frames", "Requests sent to pause the whole link",
		"tx_global_pause", "tx_pause_frames", "link_xoff_tx.nic", "frames_tx_pause"),
	[RCV_PAUSE_TIME] = COUNTER("rcv_pause_microseconds", "Time for which the switch paused the port",
		"rx_prio#_pause_duration", "rx_global_pause_duration", "pfc_pri#_rx_duration_us",
		"rx_pripause_#_1us_count"),
	[XMIT_PAUSE_TIME] = COUNTER("xmit_pause_microseconds", "Time for which the port paused the switch",
		"tx_prio#_pause_duration", "tx_global_pause_duration", "pfc_pri#_tx_duration_us",
		"tx_pripause_#_1us_count"),
	[PAUSE_STORM_WARNINGS] = COUNTER("pause_storm_warnings", "Times a pause went on for unusually long",
		"tx_pause_storm_warning_events", "continuous_pause_events", "continuous_roce_pause_events"),
	[PAUSE_STORMS] = COUNTER("pause_storms", "Times the adapter stalled for so long that it gave up pausing the switch",
		"tx_pause_storm_error_events"),
	[RCV_DISCARDS] = COUNTER("rcv_discards", "Frames dropped on arrival for lack of room",
		"rx_discards_phy", "rx_stat_discard", "rx_dropped.nic", "frames_rx_dropped"),
	[CRC_ERRORS] = COUNTER("crc_errors", "Frames received damaged",
		"rx_crc_errors_phy", "rx_fcs_err_frames", "rx_crc_errors.nic", "frames_rx_bad_fcs"),
	[FEC_CORRECTIONS] = COUNTER("fec_corrections", "Errors that FEC mended: bits on mlx5, blocks elsewhere",
		"rx_corrected_bits_phy", "rx_fec_corrected_blocks"),
	[FEC_FAILURES] = COUNTER("fec_failures", "Errors that FEC could not mend: symbols on mlx5, blocks elsewhere",
		"rx_pcs_symbol_err_phy", "rx_fec_uncorrectable_blocks"),
	[CARRIER_LOSSES] = COUNTER("carrier_losses", "Times the Ethernet link went down",
		"link_down_events_phy", "link_down_events"),
};

/* Where mlx5 has a counter of its own, its name is the common one. */
const struct counter_names driver_counter_names[] = {
	COUNTER("xmit_bytes", "Data sent",
		"tx_bytes", "ip#OutOctets", "tx_bytes_cnt", "tx_rdma_ucast_bytes", "tx_rdma_mcast_bytes", "rdma_tx_bytes"),
	COUNTER("rcv_bytes", "Data received",
		"rx_bytes", "ip#InOctets", "rx_bytes_cnt", "rx_rdma_ucast_bytes", "rx_rdma_mcast_bytes", "rdma_rx_bytes"),
	COUNTER("xmit_packets", "Packets sent",
		"tx_pkts", "ip#OutPkts", "tx_packets_cnt", "tx_rdma_ucast_pkts", "tx_rdma_mcast_pkts", "rdma_tx_packets"),
	COUNTER("rcv_packets", "Packets received",
		"rx_pkts", "ip#InPkts", "rx_packets_cnt", "rx_rdma_ucast_pkts", "rx_rdma_mcast_pkts", "rdma_rx_packets"),
	COUNTER("np_ecn_marked_roce_packets", "Packets received with a congestion mark",
		"rx_ecn_marked_pkts", "RxECNMrkd", "rx_rdma_ecn_pkts"),
	COUNTER("np_cnp_sent", "Congestion notices sent",
		"tx_cnp_pkts", "np_cnp_pkts", "cnpSent", "tx_rdma_cnp_pkts"),
	COUNTER("rp_cnp_handled", "Congestion notices received and obeyed",
		"rx_cnp_pkts", "cnpHandled", "rx_rdma_cnp_pkts"),
	COUNTER("rp_cnp_ignored", "Congestion notices received and ignored", "cnpIgnored"),
	COUNTER("out_of_buffer", "Packets dropped as no receive was posted",
		"rx_out_of_buffer", "resp_rx_outof_buf", "send_rnr_err"),
	COUNTER("out_of_sequence", "Packets received out of order",
		"oos_drop_count", "resp_rx_outouf_seq", "out_of_seq_request"),
	COUNTER("packet_seq_err", "Complaints received about packets out of order",
		"seq_err_naks_rcvd", "req_rx_pkt_seq_err", "rcvd_seq_err"),
	COUNTER("local_ack_timeout_err", "Times an acknowledgement did not come in time",
		"to_retransmits", "tx_rdma_ack_timeout", "retrans_timeout_events"),
	COUNTER("rnr_nak_retry_err", "Complaints received that the receiver was not ready",
		"rnr_naks_rcvd", "req_rx_rnr_retry_err", "rcvd_rnr_err"),
	COUNTER("rx_write_requests", "RDMA writes received", "rx_write_req", "InRdmaWrites", "iwInRdmaWrites"),
	COUNTER("rx_read_requests", "RDMA reads received", "rx_read_req", "InRdmaReads", "iwInRdmaReads"),
	COUNTER("retransmissions", "Times something was sent again",
		"roce_adp_retrans", "to_retransmits", "RetransSegs", "tcpRetransSegs", "tx_rdma_retx_pkts", "retrans_pkts",
		"completer_retry_err"),
	COUNTER("retries_exceeded", "Times a connection gave up on its peer",
		"req_transport_retries_exceeded", "max_retry_exceeded", "req_tx_retry_excd_err", "retry_exceeded_err"),
	COUNTER("pci_errors", "Times the adapter failed to reach memory over PCIe", "res_tx_pci_err", "res_rx_pci_err"),
	{ { 0 } },
};
/* clang-format on */

const struct counter_names *driver_counter_with_key(const char *key)
{
	for (const struct counter_names *counter = driver_counter_names; counter->names; counter++)
		if (strcmp(counter->row.key, key) == 0)
			return counter;
	return NULL;
}

const struct host_counter_row *host_counter_row(const char *file)
{
	const struct counter_names *common = driver_counter_with_key(file);

	for (size_t at = 0; at < COUNT_OF(counter_rows); at++)
		if (strcmp(counter_rows[at].file, file) == 0)
			return &counter_rows[at];
	return common ? &common->row : NULL;
}

/* Not fnmatch(): mlx5 lists thousands of statistics for each port. */
static bool fits(const char *pattern, const char *name)
{
	for (; *pattern; pattern++, name++)
		if (*pattern == '#' ? !isdigit((unsigned char)*name) : *pattern != *name)
			return false;
	return !*name;
}

bool is_name_of(const struct counter_names *counter, const char *name)
{
	for (const char *const *pattern = counter->names; *pattern; pattern++)
		if (fits(*pattern, name))
			return true;
	return false;
}

void counter_add(struct value *sum, struct value part)
{
	if (state_is_gap(sum->state))
		return;
	if (state_is_gap(part.state) || !value_known(*sum))
		*sum = part;
	else
		sum->number += part.number;
}
