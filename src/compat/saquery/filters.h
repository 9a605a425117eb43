/* From the text of an option or an operand to fields of a query. A value that does not fit is a usage error. */
#pragma once

#include "context/context.h"
#include "mad/sa.h"

/* The subject names the option in messages. */
typedef int filter_setter(struct context *context, struct sa_query *query, const struct field *field,
			  const char *subject, const char *text, struct error *error);

filter_setter set_number, set_gid, set_proxy_join;
filter_setter set_key;	    /* a word in its place prompts for it */
filter_setter set_selected; /* an MTU, a rate or a lifetime: 0x84, 2048, >=400G */
filter_setter set_lid_pair; /* SOURCE:DESTINATION, into a path */
filter_setter set_gid_pair; /* SOURCE-DESTINATION, into a path */

/* The data of a filter's option row: its field in each of the two records that take filters, or NULL. */
struct filter {
	filter_setter *set;
	const struct field *of_path, *of_member;
};

/* Applies each filter that was given. One that the query's record does not have is a usage error. */
int set_filters(struct context *context, struct sa_query *query, const struct option_row *rows, const void *options,
		struct error *error);

/* An operand such as LID/PORT/BLOCK, for a NULL-terminated list of fields. An empty part sets nothing. */
int set_operand(struct context *context, struct sa_query *query, const struct field *const *fields, const char *text,
		struct error *error);
