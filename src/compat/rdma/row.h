/* Prints what the kernel said, field by field. */
#pragma once

#include "compat/rdma/printer.h"
#include "nldev/owners.h"
#include "nldev/ranges.h"

struct nldev_row {
	struct attributes attributes;
	struct owner owner;
	const struct ranges *wanted_qps; /* the part of an SRQ's QPs to print; NULL for all */
};

void print_nldev_fields(struct printer *printer, const struct nldev_field *fields, const struct nldev_row *row);
void print_hardware_counters(struct printer *printer, struct attribute_span table);
void print_raw_data(struct printer *printer, struct attribute_span data);
