#include "fields/mad.h"

#include <string.h>

#include "fields/pma.h"
#include "fields/sa.h"
#include "fields/smp.h"
#include "fields/vendor.h"

#define ROWS "fields/mad/all.def"
#include "fields/define.h"

static const struct record *const no_records[] = { NULL };

static const struct class_row classes[] = {
	{ CLASS_SMP, 1, AGENT_SUBNET, MAD_DATA_AT, &smp_header.m_key, .records = smp_records },
	{ CLASS_PMA, 1, AGENT_PERFORMANCE, MAD_DATA_AT, .port_select = &pma_selector.port, .records = pma_records },
	{ CLASS_VENDOR, 1, AGENT_VENDOR, VENDOR_DATA_AT, &vendor_header.vs_key, .records = vendor_records },
	{ CLASS_SA, 2, AGENT_ADMINISTRATION, SA_DATA_AT, &sa_header.sm_key, .records = sa_records },
	{ CLASS_PING, 1, AGENT_VENDOR, PING_DATA_AT, .records = no_records },
};

const struct class_row *class_row(uint8_t class)
{
	for (const struct class_row *row = classes; row < classes + COUNT_OF(classes); row++)
		if (row->class == (class_is_smp(class) ? CLASS_SMP : class))
			return row;
	return NULL;
}

static bool is_meant(const struct record *record, const char *key, const struct field *field)
{
	return record->class != CLASS_SA && (key ? strcmp(record->key, key) == 0 : record_has(record, field));
}

static const struct record *find_record(const char *key, const struct field *field)
{
	for (size_t at = 0; at < COUNT_OF(classes); at++)
		for (const struct record *const *record = classes[at].records; *record; record++)
			if (is_meant(*record, key, field))
				return *record;
	return is_meant(&class_port_info.record, key, field) ? &class_port_info.record : NULL;
}

const struct record *record_with_key(const char *key)
{
	return find_record(key, NULL);
}

const struct record *record_of_field(const struct field *field)
{
	return find_record(NULL, field);
}

static bool asks_for(const uint8_t *mad, const struct record *record)
{
	if (record->id != field_get(&mad_header.attribute, mad))
		return false;
	if (record->modifier && record->modifier != field_get(&mad_header.modifier, mad))
		return false;
	return !record->selector || record->selection == field_get(record->selector, mad + mad_data_at(record->class));
}

const struct record *record_asked_for(const uint8_t *mad)
{
	const struct record *const *record = class_row(field_get(&mad_header.class, mad))->records;

	while (*record && !asks_for(mad, *record))
		record++;
	return *record;
}

uint64_t class_capabilities(const struct reading *class_info)
{
	if (!reading_ok(class_info))
		return 0;
	return CAPABILITIES(field_get(&class_port_info.capability_mask, class_info->bytes),
			    field_get(&class_port_info.capability_mask2, class_info->bytes));
}
