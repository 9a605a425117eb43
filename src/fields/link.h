/* Widths and speeds of links, which PortInfo spreads over several fields. */
#pragma once

#include "fields/smp.h"

/* From the slowest. A set of speeds has BIT(speed) for each; a set of widths has BIT(lanes). */
enum speed {
	SPEED_UNKNOWN,
	SPEED_SDR,
	SPEED_DDR,
	SPEED_QDR,
	SPEED_FDR10,
	SPEED_FDR,
	SPEED_EDR,
	SPEED_HDR,
	SPEED_NDR,
	SPEED_XDR,
	SPEED_COUNT,
};

enum link_aspect { LINK_ACTIVE, LINK_ENABLED, LINK_SUPPORTED };

struct speed_facts {
	const char *name;
	double signal_gbps;  /* of one lane, on the wire */
	double data_gbps;    /* of one lane, without line coding and FEC */
	double nominal_gbps; /* of one lane, as sold: 4x HDR is 200 */
};

extern const struct speed_facts speeds[SPEED_COUNT]; /* the name of SPEED_UNKNOWN is NULL */
extern const struct value_name speed_names[];

/* The widest or fastest of a set; 0 if it is empty. */
static inline unsigned best_of(uint64_t set)
{
	return set ? 63 - __builtin_clzll(set) : 0;
}

/* From the PortInfo of an adapter's port or a switch's port 0; 0 if it was not read. */
uint64_t port_info_capabilities(const struct reading *info);

/* Each gives an empty set where it is not known. The vendor's attribute may be NULL. */
uint64_t link_widths(const struct reading *info, enum link_aspect aspect);
uint64_t link_speeds(const struct reading *info, const struct reading *mlnx_info, uint64_t capabilities,
		     enum link_aspect aspect);

/* The reverse, into PortInfo's bytes. FDR10 goes in as QDR. */
void link_put_widths(uint8_t *info, enum link_aspect aspect, uint64_t widths);
void link_put_speeds(uint8_t *info, enum link_aspect aspect, uint64_t set);

/* The capabilities that a port needs to show these speeds. */
uint64_t link_speed_capabilities(uint64_t set);

/* Whether this model is known to answer the vendor's attribute. */
bool has_mlnx_port_info(uint32_t vendor_id, uint16_t device_id);

static inline bool fec_is_reed_solomon(unsigned mode)
{
	return mode >= FEC_RS_528;
}
