/* What a sweep may read besides the cabling, descriptions, SwitchInfo and PortInfo. A record's .when names its part. */
#pragma once

enum sweep_reads {
	READ_ERRORS = 1 << 0,
	READ_TRAFFIC = 1 << 1,
	READ_FEC = 1 << 2,	     /* the mode and the counters, where a port has them */
	READ_IDLE_PORTS = 1 << 3,    /* counters of a switch's down ports and of an enhanced port 0 too */
	READ_MANAGERS = 1 << 4,	     /* SMInfo of each port that says it has a subnet manager */
	READ_PARTITIONS = 1 << 5,    /* of the hosts' adapters */
	READ_ERROR_DETAILS = 1 << 6, /* PortRcvErrorDetails, which no rule needs */

	/* From NVIDIA's devices (fabric/physical/physical.h). Each of the others includes the first. */
	READ_FIRMWARE = 1 << 7,
	READ_CHASSIS = 1 << 8,
	READ_LABELS = 1 << 9,
	READ_MODULES = 1 << 10,
	READ_BIT_ERRORS = 1 << 11,
	READ_LINK_DOWNS = 1 << 12,
	READ_LINK_DETAILS = 1 << 13, /* for a few links: three more requests at each port */
	READ_PHYSICAL = READ_FIRMWARE | READ_CHASSIS | READ_LABELS | READ_MODULES | READ_BIT_ERRORS | READ_LINK_DOWNS,

	/* What every snapshot holds, and what one may hold. */
	READ_EVERYTHING = READ_ERRORS | READ_TRAFFIC | READ_FEC | READ_IDLE_PORTS | READ_MANAGERS | READ_PARTITIONS |
			  READ_FIRMWARE,
	READ_EVERYTHING_PHYSICAL = READ_EVERYTHING | READ_PHYSICAL | READ_LINK_DETAILS,
};
