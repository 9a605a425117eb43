/*
 * What NVIDIA's devices tell of their hardware, decoded from the readings that fabric/physical/read.h collects.
 * Each answer has a state, and is all zeros unless that is VALUE_READ. Texts are as the device gave them, less their
 * padding: they may be empty, and are not yet escaped.
 */
#pragma once

#include "fabric/fabric.h"

enum { MOST_FANS = 16, MOST_SUPPLIES = 2, MOST_MODULE_LANES = 8, MOST_FEC_BINS = 21 };

struct measurement {
	enum value_state state;
	double number;
};

/* A measurement with the device's own alarm limits. A limit that the device leaves at 0 is unsupported. */
struct gauge {
	struct measurement now, low, high;
};

static inline bool measured(struct measurement measurement)
{
	return measurement.state == VALUE_READ;
}

static inline bool gauge_is_low(struct gauge gauge)
{
	return measured(gauge.now) && measured(gauge.low) && gauge.now.number < gauge.low.number;
}

static inline bool gauge_is_high(struct gauge gauge)
{
	return measured(gauge.now) && measured(gauge.high) && gauge.now.number > gauge.high.number;
}

/* Of a node, with READ_FIRMWARE. */

struct firmware {
	enum value_state state;
	uint32_t major, minor, subminor;
	char version[33]; /* 31.2012.1068 */
	char date[11];	  /* 2023-11-30 */
	char psid[17];	  /* the kind of board: firmware is comparable only within one */
	struct value uptime_seconds;
	bool has_registers; /* without them, all that follows is unsupported */
};

struct firmware node_firmware(const struct node *node);

/* Of a node, with READ_CHASSIS. PCIe is an adapter's, and the rest a switch's. */

struct nameplate {
	enum value_state state;
	char serial[25], part[21], revision[5], product[65];
};

struct fans {
	enum value_state state;
	unsigned count; /* 0 if it is cooled by water */
	struct fan {
		unsigned number;
		struct value rpm;
		struct value is_too_slow, is_too_fast; /* the firmware's verdict */
	} fans[MOST_FANS];
};

/* The layout is ibswinfo's guess, and has never been seen with a failed supply. */
struct supplies {
	enum value_state state;
	unsigned count; /* of slots; 0 if a chassis feeds the switch */
	struct supply {
		bool is_present, has_power;
		struct value fan_is_good, watts;
		char serial[13], part[17];
	} supplies[MOST_SUPPLIES];
};

struct pcie_link {
	enum value_state state;
	unsigned generation, lanes;		    /* now */
	unsigned enabled_generation, enabled_lanes; /* the best that the adapter is set to */
	unsigned slot_generation;		    /* the best of the other side; 0 if it is not known */
	bool lacks_power;
	char address[8]; /* 18:00.0 */
};

struct nameplate node_nameplate(const struct node *node);
struct gauge node_temperature(const struct node *node); /* of the chip, in Celsius; it has no low limit */
struct measurement node_highest_temperature(const struct node *node);
struct fans node_fans(const struct node *node);
struct supplies node_supplies(const struct node *node);
struct pcie_link node_pcie_link(const struct node *node);

/* Of a switch's port. Only Quantum-3 must be asked, with READ_LABELS: on others it follows from the model. */

struct panel_label {
	enum value_state state;
	unsigned cage;
	bool is_port_number; /* so it need not be said */
	char text[16];	     /* 39, 20/1 or 20/1/2 */
};

struct panel_label port_label(const struct port *port);

/* Of a port, up or down, with READ_MODULES. */

enum module_kind { MODULE_UNIDENTIFIED, MODULE_ACTIVE_CABLE, MODULE_TRANSCEIVER, MODULE_COPPER, MODULE_ABSENT };

struct module_lane {
	unsigned number;     /* in the module, from 0: a twin-port module's second port has 4 to 7 */
	struct gauge rx, tx; /* in dBm; no light is -40 */
	struct gauge bias;   /* in mA */
};

/* An empty cage is read too, as MODULE_ABSENT. Copper measures nothing: its gauges are unsupported. */
struct module {
	enum value_state state;
	enum module_kind kind; /* a cable has one serial number at both ends; a transceiver takes a separate fibre */
	const char *form;      /* OSFP; NULL if it is not known */
	char vendor[17], part[17], serial[17], revision[5], firmware[16];
	struct measurement length_metres, wavelength_nm;
	struct gauge temperature, voltage; /* in Celsius and volts */
	struct value cage;		   /* ports of one switch that have the same number share the module */
	enum value_state lanes_state;
	unsigned lane_count;
	struct module_lane lanes[MOST_MODULE_LANES]; /* the port's own, in its order */
};

struct module port_module(const struct port *port);

static inline bool module_is_plugged(const struct module *module)
{
	return module->state == VALUE_READ && module->kind != MODULE_ABSENT;
}

const char *module_kind_name(enum module_kind kind);

/* In dBm, of the lane that has least. */
struct measurement module_weakest_rx(const struct module *module);
struct measurement module_weakest_tx(const struct module *module);

/* Of a port that is up, with READ_BIT_ERRORS. All is since the counters were last cleared. */

struct bit_errors {
	enum value_state state;
	uint64_t milliseconds, received_bits;
	uint64_t effective_errors, symbol_errors;	       /* left by FEC; left by retransmission too */
	struct measurement raw_ber, effective_ber, symbol_ber; /* 0 if there was no error */
	uint64_t lane_errors[MOST_MODULE_LANES];	       /* raw, by the port's lanes */
	struct measurement lane_ber[MOST_MODULE_LANES];
};

struct bit_errors port_bit_errors(const struct port *port);

/* Of a port, with READ_LINK_DOWNS. The device does not say when. */

enum down_side { DOWN_SIDE_UNKNOWN, DOWN_SIDE_LOCAL, DOWN_SIDE_REMOTE };

struct last_down {
	enum value_state state;
	unsigned code;			    /* 0 if the link has not fallen */
	const char *reason, *remote_reason; /* in words: "none", "alignment loss" */
	enum down_side side;		    /* whose receiver failed */
	bool was_meant;			    /* by a command, a restart or a pulled cable */
	struct value count;		    /* link-downs since the last clearing; read only where there is a reason */
};

struct last_down port_last_down(const struct port *port);

/* Of a port, with READ_LINK_DETAILS. */

struct fec_histogram {
	enum value_state state;
	unsigned count;
	struct fec_bin {
		unsigned fewest, most; /* corrected symbols in a block */
		uint64_t blocks;
	} bins[MOST_FEC_BINS];
};

/* What the firmware finds wrong now, such as why the link stays down. */
struct link_trouble {
	enum value_state state;
	unsigned code; /* 0 if nothing */
	char text[201];
};

struct fec_histogram port_fec_histogram(const struct port *port);
struct link_trouble port_trouble(const struct port *port);
