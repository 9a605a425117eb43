/* Counters as after days of work, which differ at each port. They are made up for each reply, and take no memory. */
#include "fields/pma.h"
#include "rig.h"

enum { PORTS_FOR_EACH_WITH_ERRORS = 16, FEC_LANES = 4 };

#define WORDS_IN_DAY UINT64_C(1000000000000000)

static uint64_t mixed(uint64_t number)
{
	number = (number ^ number >> 31) * UINT64_C(0x9e3779b97f4a7c15);
	return number ^ number >> 29;
}

static void add_work(const struct field *field, uint8_t *data, uint64_t port, unsigned days, uint64_t most_in_day)
{
	pma_add(field, data, days * (mixed(port + field->offset) % most_in_day));
}

void traffic_add(uint16_t lid, uint8_t *mad, unsigned days)
{
	uint8_t *data = mad + MAD_DATA_AT;
	uint64_t port = mixed(lid << 8 | field_get(&pma_selector.port, data));
	uint16_t id = field_get(&mad_header.attribute, mad);

	if (id == rs_fec_counters.record.id) {
		for (unsigned lane = 0; lane < FEC_LANES; lane++)
			add_work(&rs_fec_counters.fec_corrected_symbols_lane0 + lane, data, port, days, 25000000);
		add_work(&rs_fec_counters.fec_correctable_blocks, data, port, days, 100000000);
		add_work(&rs_fec_counters.fec_corrected_symbols, data, port, days, 100000000);
		return;
	}
	if (id != port_counters_extended.record.id && id != port_counters.record.id)
		return;

	bool is_wide = id == port_counters_extended.record.id;

	FOR_EACH_FIELD(field, is_wide ? &port_counters_extended.record : &port_counters.record) {
		bool is_multicast = field == &port_counters_extended.multicast_xmit_packets ||
				    field == &port_counters_extended.multicast_rcv_packets;

		if (field->role == ROLE_TRAFFIC)
			add_work(field, data, port, days,
				 is_multicast ? 100000 : WORDS_IN_DAY / (field->scale ? 1 : 1000));
	}
	add_work(is_wide ? &port_counters_extended.xmit_wait : &port_counters.xmit_wait, data, port, days, 3000000000);
	if (port % PORTS_FOR_EACH_WITH_ERRORS == 0)
		pma_add(is_wide ? &port_counters_extended.link_downed : &port_counters.link_downed, data,
			1 + (port >> 32) % 3);
}
