/* Which part of a link is at fault, going by what the modules at both its ends measure. */
#pragma once

#include "diagnose/physical/physical.h"

enum faulty_part { PART_UNKNOWN, PART_RECEIVER, PART_HEAT, PART_FIBRE, PART_SENDER }; /* the surest last */

struct cable_fault {
	enum faulty_part part;
	const struct port *port; /* where it shows */
	const char *evidence, *advice;
};

/* What is beyond a module's own limits, in either direction. Only so many lanes are judged. */
struct cable_fault measured_fault(struct findings *findings, const struct port *port, unsigned lanes);

/* For a port that receives errors though no limit is passed. */
struct cable_fault likely_fault(struct findings *findings, const struct port *receiver);

struct cable_fault heat_fault(struct findings *findings, const struct port *port, const struct module *module);
