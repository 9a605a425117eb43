/* The attributes of an RDMA netlink message or nest, indexed by type. */
#pragma once

#include <rdma/rdma_netlink.h>

#include "fields/netlink.h"

#define ATTR(name) RDMA_NLDEV_ATTR_##name
#define CMD(name) RDMA_NLDEV_CMD_##name

/* An index of a span by attribute type. Of repeats, the last wins. */
struct attributes {
	const uint8_t *bytes;
	uint64_t present[howmany(RDMA_NLDEV_ATTR_MAX, 64)]; /* so that the rest need not be cleared for each row */
	uint16_t at[RDMA_NLDEV_ATTR_MAX];
};

void attributes_index(struct attributes *attributes, struct attribute_span span);

/* Takes the next nest off a table and indexes it. */
bool attributes_next_entry(struct attribute_span *table, struct attributes *entry);

static inline const struct nlattr *attributes_get(const struct attributes *attributes, unsigned type)
{
	if (!(attributes->present[type / 64] & BIT(type % 64)))
		return NULL;
	return (const struct nlattr *)(attributes->bytes + attributes->at[type]);
}

static inline struct value attributes_number(const struct attributes *attributes, unsigned type)
{
	return attribute_number(attributes_get(attributes, type));
}

static inline const char *attributes_text(const struct attributes *attributes, unsigned type)
{
	return attribute_text(attributes_get(attributes, type));
}

static inline struct attribute_span attributes_nest(const struct attributes *attributes, unsigned type)
{
	return span_of(attributes_get(attributes, type));
}

/* The tables whose entries are a name and a number: hardware counters, and the summary of resources. */
struct named_number {
	const char *name;
	uint64_t number;
};

bool named_number_next(struct attribute_span *table, struct named_number *entry);

/* The tables of QPs that an SRQ or a counter has. */
struct number_range {
	uint64_t first, last;
};

bool qp_range_next(struct attribute_span *table, struct number_range *range);
