/*
 * For the single queries. LID 1 is the local adapter, on port 1 of an 8-port switch (LID 2, route 0,1). Port 2 leads
 * to the first port of a two-port adapter (LID 3), and port 3 to an old adapter (LID 4).
 */
#include "fields/pma.h"
#include "support/random.h"
#include "support/scenario.h"

enum { PORTS = 8, UNKNOWN_FEC_MODE = 9 };

static struct image *one_switch(enum speed speed, struct image_port **ports)
{
	struct image *image = image_new();

	image->local = &image_add_adapter(image, 0x100, "local", 1, speed)->ports[1];
	*ports = image_add_switch(image, 0x200, "switch", PORTS, speed)->ports;
	image_cable(image, image->local, &(*ports)[1]);
	image_cable(image, &image_add_adapter(image, 0x300, "caf\xc3\xa9\n", 2, speed)->ports[1], &(*ports)[2]);
	image_cable(image, &image_add_adapter(image, 0x400, "old", 1, SPEED_FDR10)->ports[1], &(*ports)[3]);
	image_start_sm(image, image->local);
	return image;
}

static void scramble(struct image *image, struct image_port *port, const struct record *record, uint32_t index,
		     uint64_t *seed)
{
	uint8_t *bytes = image_bytes(image, port, record, index);

	for (unsigned at = 0; at < record->size; at++)
		bytes[at] = random_next(seed);
}

/* Random counters and tables on the switch. Its ports 4 to 8 are in the FEC modes 0, 1, 2, 3 and 9. */
SCENARIO(scrambled)
{
	static const unsigned modes[PORTS + 1] = { FEC_NONE,   FEC_RS_544,	   FEC_RS_544,
						   FEC_RS_544, FEC_NONE,	   FEC_FIRE_CODE,
						   FEC_RS_528, FEC_RS_LOW_LATENCY, UNKNOWN_FEC_MODE };
	struct image_port *ports;
	struct image *image = one_switch(SPEED_NDR, &ports);
	uint64_t seed = 1;

	for (struct image_port *port = &ports[1]; port <= &ports[PORTS]; port++) {
		unsigned mode = modes[port->number];
		const struct record *other =
			fec_is_reed_solomon(mode) ? &fec_lane_counters.record : &rs_fec_counters.record;

		for (const struct record *const *record = pma_records; *record; record++)
			if (*record != other)
				scramble(image, port, *record, 0, &seed);
		scramble(image, port, &port_info_extended.record, 0, &seed);
		image_put(image, port, &port_info_extended.capability_mask, 1);
		image_put(image, port, &port_info_extended.fec_mode, mode);
		image_put(image, port, &port_info.vl_low_capacity, 40);
		scramble(image, port, &pkey_table.record, 0, &seed);
		for (unsigned index = 0; index <= PORTS; index++) {
			scramble(image, port, &sl_to_vl_table.record, index, &seed);
			scramble(image, port, &vl_arbitration_table.record, index, &seed);
		}
	}
	image_put(image, ports, &port_info.m_key, 0x5ec2e7);
	return image;
}

/* Port 2 runs narrow and slow, and port 5 fails to give several attributes. LID 3 is busy, and LID 4 lacks XmitWait. */
SCENARIO(ailing_ports)
{
	struct image_port *ports;
	struct image *image = one_switch(SPEED_NDR, &ports);

	image_train(image, &ports[2], 2, SPEED_HDR);
	image_put_state(image, &ports[5], &port_info.record, 0, VALUE_TIMED_OUT);
	image_put_state(image, &ports[5], &port_counters.record, 0, VALUE_TIMED_OUT);
	image_put_state(image, &ports[5], &sl_to_vl_table.record, 3, VALUE_TIMED_OUT);
	image_put(image, ports[3].peer, &class_port_info.capability_mask, 0);
	image_count(image, &ports[4], "symbol_errors", 7, 0);
	image_port_of_lid(image, 3)->node->faults.busy_replies = 2;
	return image;
}

SCENARIO(xdr_switch)
{
	struct image_port *ports;

	return one_switch(SPEED_XDR, &ports);
}

SCENARIO(xdr_switch_without_lid_routed_smps)
{
	struct image *image = scenario_xdr_switch();

	image->network.no_lid_routed_smps = true;
	return image;
}
