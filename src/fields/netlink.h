/* The attributes of any netlink message or nest. A missing or malformed one reads as unknown. */
#pragma once

#include <libmnl/libmnl.h>
#include <string.h>

#include "base/value.h"

/* A run of attributes in someone else's memory. */
struct attribute_span {
	const uint8_t *bytes;
	size_t size;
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

/* What follows a header of this size; empty if the span is too short for one. */
static inline struct attribute_span span_after(struct attribute_span span, size_t size)
{
	return span.size < size ? span_of(NULL) : (struct attribute_span){ span.bytes + size, span.size - size };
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

/* NULL if there is none. */
static inline const struct nlattr *span_find(struct attribute_span span, unsigned type)
{
	const struct nlattr *attribute;

	while ((attribute = span_next(&span)) && attribute_type(attribute) != type)
		continue;
	return attribute;
}

/* NULL if it is no string. */
static inline const char *attribute_text(const struct nlattr *attribute)
{
	struct attribute_span payload = span_of(attribute);

	return payload.size && !payload.bytes[payload.size - 1] ? (const char *)payload.bytes : NULL;
}
