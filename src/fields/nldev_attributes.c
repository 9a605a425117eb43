#include "fields/nldev_attributes.h"

static inline void add_to_index(struct attributes *attributes, struct attribute_span span)
{
	for (const struct nlattr *attribute; (attribute = span_next(&span));) {
		size_t at = (const uint8_t *)attribute - attributes->bytes;
		unsigned type = attribute_type(attribute);

		if (type < RDMA_NLDEV_ATTR_MAX && at <= UINT16_MAX) {
			attributes->present[type / 64] |= BIT(type % 64);
			attributes->at[type] = at;
		}
	}
}

void attributes_index(struct attributes *attributes, struct attribute_span span)
{
	attributes->bytes = span.bytes;
	for (size_t word = 0; word < COUNT_OF(attributes->present); word++)
		attributes->present[word] = 0;
	add_to_index(attributes, span);
	/* The parts of a pool's key are fields of the pool. */
	add_to_index(attributes, attributes_nest(attributes, ATTR(FRMR_POOL_KEY)));
}

bool attributes_next_entry(struct attribute_span *table, struct attributes *entry)
{
	const struct nlattr *nest = span_next(table);

	if (nest)
		attributes_index(entry, span_of(nest));
	return nest;
}

bool named_number_next(struct attribute_span *table, struct named_number *entry)
{
	for (struct attributes line; attributes_next_entry(table, &line);) {
		bool is_summary = attributes_get(&line, ATTR(RES_SUMMARY_ENTRY_NAME));
		struct value value = attributes_number(&line, is_summary ? ATTR(RES_SUMMARY_ENTRY_CURR)
									 : ATTR(STAT_HWCOUNTER_ENTRY_VALUE));

		entry->name = attributes_text(&line, is_summary ? ATTR(RES_SUMMARY_ENTRY_NAME)
								: ATTR(STAT_HWCOUNTER_ENTRY_NAME));
		entry->number = value.number;
		if (entry->name && value_known(value))
			return true;
	}
	return false;
}

bool qp_range_next(struct attribute_span *table, struct number_range *range)
{
	for (struct attributes line; attributes_next_entry(table, &line);) {
		bool is_single = attributes_get(&line, ATTR(RES_LQPN));
		struct value first = attributes_number(&line, is_single ? ATTR(RES_LQPN) : ATTR(MIN_RANGE));
		struct value last = attributes_number(&line, is_single ? ATTR(RES_LQPN) : ATTR(MAX_RANGE));

		*range = (struct number_range){ first.number, last.number };
		if (value_known(first) && value_known(last))
			return true;
	}
	return false;
}
