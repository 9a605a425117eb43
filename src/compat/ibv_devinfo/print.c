#include <endian.h>
#include <inttypes.h>

#include "base/escape.h"
#include "base/parse.h"
#include "compat/ibv_devinfo/rows.h"
#include "render/fields.h"

static uint64_t number_at(struct devinfo_member member, const void *owner)
{
	const void *place = (const char *)owner + member.offset;

	switch (member.size) {
	case 1:
		return *(const uint8_t *)place;
	case 2:
		return *(const uint16_t *)place;
	case 4:
		return member.is_signed ? (uint64_t) * (const int32_t *)place : *(const uint32_t *)place;
	case 8:
		return *(const uint64_t *)place;
	default:
		return 0;
	}
}

static const char *text_at(struct devinfo_member member, const void *owner)
{
	return (const char *)owner + member.offset;
}

static bool has_value(const struct devinfo_row *row, const void *owner)
{
	for (size_t at = 0; at < COUNT_OF(row->when); at++)
		if (row->when[at].size && !number_at(row->when[at], owner))
			return false;
	return true;
}

static uint64_t unnamed_flags(const struct devinfo_row *row, uint64_t flags)
{
	return unnamed_bits(row->names, flags) & ~row->shown_elsewhere;
}

static void print_flags(struct out *out, const struct devinfo_row *row, uint64_t flags)
{
	static const char indent[] = "\t\t\t\t\t";

	if (!flags && row->unnamed)
		out_printf(out, "%s%s\n", indent, row->unnamed);
	for (const struct value_name *flag = row->names; flag->name; flag++)
		if (flags & flag->value)
			out_printf(out, "%s%s\n", indent, flag->name);
	if (unnamed_flags(row, flags))
		out_printf(out, "%sUnknown flags: 0x%" PRIX64 "\n", indent, unnamed_flags(row, flags));
}

static void print_value(struct out *out, const struct devinfo_row *row, const void *owner)
{
	uint64_t number = number_at(row->member, owner);

	switch (row->type) {
	case DEVINFO_NUMBER:
		out_printf(out, row->member.is_signed ? "%" PRId64 : "%" PRIu64, number);
		break;
	case DEVINFO_HEX:
	case DEVINFO_UPPER_HEX:
		out_printf(out, row->type == DEVINFO_HEX ? "0x%0*" PRIx64 : "0x%0*" PRIX64, row->digits, number);
		break;
	case DEVINFO_TENTHS:
		out_printf(out, "%.1f", (double)number / 10);
		break;
	case DEVINFO_GUID:
		for (int shift = 48; shift >= 0; shift -= 16)
			out_printf(out, "%04x%s", (uint16_t)(be64toh(number) >> shift), shift ? ":" : "");
		break;
	case DEVINFO_TEXT:
		out_text(out, text_at(row->member, owner));
		break;
	case DEVINFO_NAME:
	case DEVINFO_ENUM:
		out_str(out, value_name(row->names, number) ?: row->unnamed);
		if (row->type == DEVINFO_ENUM)
			out_printf(out, " (%d)", (int)number);
		break;
	case DEVINFO_FLAGS:
		print_flags(out, row, number);
		return;
	}
	out_printf(out, "%s\n", row->suffix ?: "");
}

void devinfo_print_rows(struct out *out, const struct devinfo_row *rows, const void *owner)
{
	for (const struct devinfo_row *row = rows; row->key; row++) {
		if (has_value(row, owner)) {
			out_str(out, row->label);
			print_value(out, row, owner);
		} else if (row->otherwise) {
			out_str(out, row->otherwise);
		}
	}
}

/* The name of an MTU or of a count of lanes is itself a number. */
static void put_name(struct json *json, const char *key, const char *name)
{
	uint64_t number;

	if (name && is_uint(name, 10, &number))
		json_put_uint(json, key, number);
	else
		json_put_string(json, key, name);
}

static void put_value(struct json *json, const struct devinfo_row *row, const void *owner)
{
	uint64_t number = number_at(row->member, owner);

	switch (row->type) {
	case DEVINFO_NUMBER:
		if (row->member.is_signed)
			json_put_int(json, row->key, (int64_t)number);
		else
			json_put_uint(json, row->key, number);
		break;
	case DEVINFO_HEX:
	case DEVINFO_UPPER_HEX:
		json_put_hex(json, row->key, number, row->digits);
		break;
	case DEVINFO_TENTHS:
		json_put_real(json, row->key, (double)number / 10);
		break;
	case DEVINFO_GUID:
		json_put_guid(json, row->key, be64toh(number));
		break;
	case DEVINFO_TEXT:
		json_put_string(json, row->key, text_at(row->member, owner));
		break;
	case DEVINFO_NAME:
	case DEVINFO_ENUM:
		put_name(json, row->key, value_name(row->names, number));
		break;
	case DEVINFO_FLAGS:
		render_flags_json(json, row->key, row->names, number & ~row->shown_elsewhere);
		break;
	}
}

static bool are_grouped(const struct devinfo_row *row, const struct devinfo_row *next)
{
	return row->group && next->group && strcmp(row->group, next->group) == 0;
}

void devinfo_put_rows(struct json *json, const struct devinfo_row *rows, const void *owner)
{
	for (const struct devinfo_row *row = rows; row->key; row++) {
		if (row->group && (row == rows || !are_grouped(row - 1, row)))
			json_begin_object(json, row->group);
		if (has_value(row, owner))
			put_value(json, row, owner);
		else
			json_put_null(json, row->key);
		if (row->group && !are_grouped(row, row + 1))
			json_end_object(json);
	}
}
