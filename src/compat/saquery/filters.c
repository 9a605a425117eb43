#include "compat/saquery/filters.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "compat/saquery/nodes.h"

int set_number(UNUSED struct context *context, struct sa_query *query, const struct field *field, const char *subject,
	       const char *text, struct error *error)
{
	uint64_t number;

	if (parse_uint(subject, text, 0, field_maximum(field), &number, error))
		return -1;
	sa_query_set(query, field, number);
	return 0;
}

int set_proxy_join(UNUSED struct context *context, struct sa_query *query, const struct field *field,
		   const char *subject, const char *text, struct error *error)
{
	uint64_t number;

	if (parse_uint(subject, text, 0, 1, &number, error))
		return -1;
	sa_query_set(query, field, number ? PROXY_JOIN_TRUE : 0);
	return 0;
}

int set_key(struct context *context, struct sa_query *query, const struct field *field, const char *subject,
	    const char *text, struct error *error)
{
	if (isalpha((unsigned char)*text) && !isxdigit((unsigned char)*text)) {
		char *typed = getpass(field == &member_record.qkey ? "Q_Key: " : "P_Key: ");

		text = typed ? trim(typed) : "";
	}
	return set_number(context, query, field, subject, text, error);
}

int set_gid(UNUSED struct context *context, struct sa_query *query, const struct field *field, const char *subject,
	    const char *text, struct error *error)
{
	uint8_t gid[GID_SIZE];

	if (inet_pton(AF_INET6, text, gid) != 1)
		return fail_usage(error, "%s: '%s' is not a GID, such as fe80::2:c903:0:1491", subject, text);
	sa_query_set_bytes(query, field, gid, sizeof(gid));
	return 0;
}

int set_gid_pair(struct context *context, struct sa_query *query, UNUSED const struct field *field, const char *subject,
		 const char *text, struct error *error)
{
	AUTO(memory) char *source = copy_text(text);
	char *destination = source;

	strsep(&destination, "-");
	if (!destination)
		return fail_usage(error, "%s: '%s' is not two GIDs with a '-' between them", subject, text);
	sa_query_set(query, &path_record.path_count, field_maximum(&path_record.path_count));
	if (set_gid(context, query, &path_record.sgid, subject, source, error))
		return -1;
	return set_gid(context, query, &path_record.dgid, subject, destination, error);
}

static int set_end(struct context *context, struct sa_query *query, const struct field *field, const char *subject,
		   const char *text, struct error *error)
{
	return *text ? set_lid(context, query, field, subject, text, error) : 0;
}

int set_lid_pair(struct context *context, struct sa_query *query, UNUSED const struct field *field, const char *subject,
		 const char *text, struct error *error)
{
	const char *colon = strchr(text, ':');

	if (!colon)
		return fail_usage(error, "%s: '%s' is not two LIDs or names with a ':' between them", subject, text);
	sa_query_set(query, &path_record.path_count, field_maximum(&path_record.path_count));

	/* A name may hold a colon itself, as "MF0;leaf01:MQM8700/U1" does: the first split that names both ends counts.
	 */
	for (; colon; colon = strchr(colon + 1, ':')) {
		AUTO(memory) char *source = format_text("%.*s", (int)(colon - text), text);

		if (!set_end(context, query, &path_record.slid, subject, source, error))
			return set_end(context, query, &path_record.dlid, subject, colon + 1, error);
	}
	return -1;
}

int set_filters(struct context *context, struct sa_query *query, const struct option_row *rows, const void *options,
		struct error *error)
{
	for (const struct option_row *row = rows; row->name; row++) {
		const struct filter *filter = row->data;
		const char *text = filter ? *(const char *const *)((const char *)options + row->offset) : NULL;

		if (!text)
			continue;

		const struct field *field = query->record == &path_record.record ? filter->of_path : filter->of_member;
		AUTO(memory) char *subject = format_text("--%s", row->name);

		if (!field || !record_has(query->record, field))
			return fail_usage(error, "%s does not filter a %s: it is for %s%s%s", subject,
					  query->record->name, filter->of_path ? "PR" : "",
					  filter->of_path && filter->of_member ? ", " : "",
					  filter->of_member ? "MCMR, -g and -m" : "");
		if (filter->set(context, query, field, subject, text, error))
			return -1;
	}
	return 0;
}

/* A name may hold a slash itself, but not one before a number. */
static size_t first_part_length(const char *text)
{
	size_t length = strcspn(text, "/");

	while (length && is_node_name(text) && text[length] && isalpha((unsigned char)text[length + 1]))
		length += 1 + strcspn(text + length + 1, "/");
	return length;
}

int set_operand(struct context *context, struct sa_query *query, const struct field *const *fields, const char *text,
		struct error *error)
{
	AUTO(memory) char *first = copy_text(text);
	char *rest = first + first_part_length(first);
	const struct field *const *field = fields;

	if (fields[0]->type == FIELD_GID)
		return set_gid(context, query, fields[0], fields[0]->key, text, error);
	strsep(&rest, "/");
	for (const char *part; (part = strsep(&rest, "/"));) {
		if (!*++field)
			return fail_usage(error, "'%s' has too many parts for a %s", text, query->record->name);
		if (*part && set_number(context, query, *field, (*field)->key, part, error))
			return -1;
	}
	return set_end(context, query, fields[0], fields[0]->key, first, error);
}
