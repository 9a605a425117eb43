/* The layout of `rdma`: each call writes "key value " as text, or the same as JSON with that tool's spacing. */
#pragma once

#include "base/out.h"

struct printer {
	struct out *out;
	bool json, pretty, oneline;
	unsigned details;
	unsigned depth;
	bool has_sibling;
};

/* A command's rows are one JSON array. */
void printer_begin_rows(struct printer *printer);
void printer_end_rows(struct printer *printer);
void printer_begin_row(struct printer *printer);
void printer_end_row(struct printer *printer);

/* For the two kinds of row that end like a continued line: with a backslash under -o, and with nothing in JSON. */
void printer_end_row_softly(struct printer *printer);

/* Text only: a continuation line. */
void printer_indent(struct printer *printer);

/* Keys are our own words, except for printer_foreign_key(). The value for that one has a NULL key. */
void printer_foreign_key(struct printer *printer, const char *key);
void printer_uint(struct printer *printer, const char *key, uint64_t value);
void printer_int(struct printer *printer, const char *key, int64_t value);
void printer_hex(struct printer *printer, const char *key, uint64_t value);
void printer_on_off(struct printer *printer, const char *key, bool value);
void printer_word(struct printer *printer, const char *key, const char *word); /* one of ours */
void printer_text(struct printer *printer, const char *key, const char *text); /* anyone's */

/* An array in JSON. As text, it is its items between these strings. */
struct printer_list {
	struct printer *printer;
	const char *key, *opening, *separator, *closing;
	size_t count;
};

void printer_list_begin(struct printer_list *list);
void printer_list_uint(struct printer_list *list, uint64_t value);
void printer_list_text(struct printer_list *list, const char *text);
void printer_list_end(struct printer_list *list);

/* How rows start: "3: NAME: ", "dev NAME " and "link NAME/PORT ", where port 0 is "-". */
void printer_numbered_device(struct printer *printer, uint32_t index, const char *name);
void printer_device(struct printer *printer, uint32_t index, const char *name);
void printer_link(struct printer *printer, uint32_t index, const char *name, uint32_t port);
void printer_unnumbered_link(struct printer *printer, const char *name, uint32_t port);
