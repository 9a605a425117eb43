#include "fields/field.h"

#include <string.h>

const struct field *record_field(const struct record *record, const char *key)
{
	FOR_EACH_FIELD(field, record)
		if (strcmp(field->key, key) == 0)
			return field;
	return NULL;
}

const struct record *record_with_id(const struct record *const *records, uint16_t id)
{
	while (*records && (*records)->id != id)
		records++;
	return *records;
}

const char *value_name(const struct value_name *names, uint64_t value)
{
	if (!names)
		return NULL;
	while (names->name && names->value != value)
		names++;
	return names->name;
}
