/* What a RoCE port has besides: the Ethernet below it, and its place among the host's interfaces. */
#pragma once

#include "base/bits.h"
#include "base/decibels.h"
#include "base/memory.h"
#include "host/text.h"

enum { PRIORITY_COUNT = 8, DSCP_COUNT = 64, PRIORITIES_TEXT_SIZE = 2 * PRIORITY_COUNT };
enum { SMALLEST_RDMA_MTU = 256, LARGEST_RDMA_MTU = 4096 };

enum trust { TRUST_PCP, TRUST_DSCP };
enum pause { PAUSE_OFF, PAUSE_OBEYED, PAUSE_SENT, PAUSE_BOTH };

struct ethernet_settings {
	struct value pfc, ecn, without_buffer; /* each has a bit for each priority */
	struct value trust, pause, fec;	       /* enum trust, enum pause, and enum ethernet_fec of fields/ethtool.h */
	struct value speed_mbps, lanes;
	struct host_text dscp_map;		/* "0-7:0,26:3" */
	uint8_t priorities_of_dscp[DSCP_COUNT]; /* bits; none where the map does not say */
};

/* host/counter_names.c has their rows. */
enum ethernet_counter {
	RCV_PFC_FRAMES,
	XMIT_PFC_FRAMES,
	RCV_PAUSE_FRAMES,
	XMIT_PAUSE_FRAMES,
	RCV_PAUSE_TIME,
	XMIT_PAUSE_TIME,
	PAUSE_STORM_WARNINGS,
	PAUSE_STORMS,
	RCV_DISCARDS,
	CRC_ERRORS,
	FEC_CORRECTIONS,
	FEC_FAILURES,
	CARRIER_LOSSES,
	ETHERNET_COUNTER_COUNT,
};

/* The rest is zero unless the state is VALUE_READ. A copper cable is unsupported. */
struct optical_module {
	enum value_state state;
	const char *serial;
	double celsius, highest_celsius;
	unsigned weakest_lane;	      /* from 1; 0 if none has light */
	uint16_t light, lowest_light; /* what that lane receives, and the alarm limit, in tenths of a microwatt */
};

static inline double light_in_dbm(uint16_t light)
{
	return dbm_of(light) - 10;
}

/* An interface with a cable: the port's own, or a member of its bond. */
struct ethernet_link {
	const char *name;
	struct value is_up; /* of a member only */
	bool is_left_out;   /* by LACP, though it is up */
	struct ethernet_settings settings;
	struct optical_module module;
	struct value counters[ETHERNET_COUNTER_COUNT];
};

static inline bool ethernet_link_works(const struct ethernet_link *link)
{
	return !value_is(link->is_up, false) && !link->is_left_out;
}

/* The interface that has the IPv4 address of the GID to use. It may be a VLAN on the port's own. */
struct roce_address {
	const char *interface, *vrf; /* NULL if there is none */
	uint32_t ipv4;		     /* in the host's byte order */
	struct value index, prefix_length;
	struct value arp_ignore, arp_announce, arp_filter, rp_filter; /* as they apply, with those of "all" */
	struct value leaves_by; /* the interface by which this address reaches its subnet, if none is asked for */
};

/* Of a known prefix length. */
static inline uint32_t roce_subnet(const struct roce_address *address)
{
	return address->ipv4 & ~bits_maximum(32 - address->prefix_length.number);
}

struct roce_port {
	struct value rdma_mtu, tos;
	struct value has_traffic_class; /* of MLNX_OFED, which then is the ToS */
	unsigned header_bytes;		/* what the driver takes off the interface's MTU */
	struct host_text bond_mode;
	struct value working_members;
	struct ethernet_settings settings; /* those of the first link that is up */
	VECTOR(struct ethernet_link) links;
	struct roce_address address;
	struct value pci_errors;
};

/* "3,4", or "none". */
const char *priorities_text(uint64_t priorities, char text[PRIORITIES_TEXT_SIZE]);

/* The two lowest bits are ECN's. */
static inline unsigned tos_dscp(uint64_t tos)
{
	return (uint8_t)tos >> 2;
}

struct value dscp_priority(const struct ethernet_settings *settings, unsigned dscp);

/* The priority that the port's ToS puts traffic on. It is unknown where jobs choose, or the VLAN's tag does. */
struct value roce_priority(const struct roce_port *roce, const struct ethernet_settings *settings);

static inline bool roce_is_bond(const struct roce_port *roce)
{
	return roce->bond_mode.text || roce->links.count > 1;
}

static inline bool roce_has_member_down(const struct roce_port *roce)
{
	return value_known(roce->working_members) && roce->working_members.number < roce->links.count;
}
