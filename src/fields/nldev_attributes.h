/* The attributes of an RDMA netlink message or nest. A missing or malformed one reads as unknown. */
#pragma once

#include <libmnl/libmnl.h>
#include <rdma/rdma_netlink.h>
#include <string.h>

#include "base/value.h"

#define ATTR(name) RDMA_NLDEV_ATTR_##name
#define CMD(name) RDMA_NLDEV_CMD_##name

/* A run of attributes in someone else's memory. */
struct attribute_span {
	const uint8_t *bytes;
	size_t size;
};

/* An index of a span by attribute type. Of repeats, the last wins. */
struct attributes {
	const uint8_t *bytes;
	uint64_t present[howmany(RDMA_NLDEV_ATTR_MAX, 64)]; /* so that the rest need not be cleared for each row */
	uint16_t at[RDMA_NLDEV_ATTR_MAX];
};

static inline struct attribute_span span_of_message(const struct nlmsghdr *message)
{
	return (struct attribute_span){ (const uint8_t *)message + NLMSG_HDRLEN, message->nlmsg_len - NLMSG_HDRLEN };
}

/* The payload; empty for NULL. */
static inline struct attribute_span span_of(const struct nlattr *attribute)
{
	if (!attribute)
		return (struct attribute_span){ 0 };
	return (struct attribute_span){ (const uint8_t *)attribute + NLA_HDRLEN, attribute->nla_len - NLA_HDRLEN };
}

/* Takes the first attribute off the span; NULL at its end. Inline, since a listing does this a million times. */
static inline const struct nlattr *span_next(struct attribute_span *span)
{
	const struct nlattr *first = (const struct nlattr *)span->bytes;

	if (span->size < NLA_HDRLEN || first->nla_len < NLA_HDRLEN || first->nla_len > span->size)
		return NULL;

	size_t step = MIN((size_t)NLA_ALIGN(first->nla_len), span->size);

	span->bytes += step;
	span->size -= step;
	return first;
}

static inline unsigned attribute_type(const struct nlattr *attribute)
{
	return attribute->nla_type & NLA_TYPE_MASK;
}

/* Of any width. */
static inline struct value attribute_number(const struct nlattr *attribute)
{
	struct attribute_span payload = span_of(attribute);
	uint64_t wide;

	switch (payload.size) {
	case sizeof(uint8_t):
		return value_of(*payload.bytes);
	case sizeof(uint32_t):
		return value_of(*(const uint32_t *)payload.bytes);
	case sizeof(uint64_t):
		memcpy(&wide, payload.bytes, sizeof(wide)); /* aligned to 4 only */
		return value_of(wide);
	default:
		return (struct value){ attribute ? VALUE_FAILED : VALUE_UNSUPPORTED };
	}
}

const char *attribute_text(const struct nlattr *attribute); /* NULL if it is no string */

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
