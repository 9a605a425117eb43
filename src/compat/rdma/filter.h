/* The NAME VALUE pairs after a kind of resource. A filter either filters or is refused. */
#pragma once

#include "compat/rdma/rdma.h"
#include "compat/rdma/row.h"

struct row_filter {
	const struct nldev_field *field;
	struct ranges numbers;
	VECTOR(struct socket_address) addresses;
};

/* AUTO(row_filters) frees a local one. */
struct row_filters {
	struct row_filter *items;
	size_t count, capacity;
	const char *scope; /* the value of link or dev; NULL if there is none */
};

/* Takes all the words that are left. */
int row_filters_take(struct row_filters *filters, struct rdma *rdma, enum resource_kind kind, struct error *error);
void row_filters_cleanup(struct row_filters *filters);

/* The numbers that the filter on this attribute allows; NULL if there is none. */
const struct ranges *row_filters_numbers(const struct row_filters *filters, unsigned attribute);

/* 1 if the row passes them all, 0 if not, and -1 if the kernel withheld what one of them needs. */
int row_filters_pass(const struct row_filters *filters, const struct nldev_row *row, struct owners *owners,
		     struct error *error);

/* The names of a kind's filters, with a space between them. */
const char *row_filter_names(enum resource_kind kind);
