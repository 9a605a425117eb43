/* A view's rows as the user chose to see them: filtered, sorted and written out. */
#pragma once

#include "libexec/top/sample.h"

enum { CELL_TEXT_SIZE = 32, FILTER_SIZE = 128 };

struct choice {
	unsigned sort;
	bool is_reversed; /* else text runs from A and numbers from the largest */
	char filter[FILTER_SIZE];
};

/* AUTO(vector) frees a local one. */
typedef VECTOR(const struct row *) row_list;

row_list listing_rows(const struct sample *sample, enum view view, const struct choice *choice);

/* By its header, key or alias; -1 if the view has none. */
int column_named(enum view view, const char *name);

/* False for an optional column of which no row knows anything. */
bool column_is_of_use(const struct sample *sample, enum view view, unsigned column);

/* "-" for what is unknown. The text is not yet escaped. */
const char *cell_text(enum column_kind kind, union cell cell, char text[CELL_TEXT_SIZE]);

/* With a limit of 0, all rows. */
void listing_print(struct out *out, const struct sample *sample, enum view view, const struct choice *choice,
		   size_t limit);
void listing_put_json(struct json *json, const struct sample *sample, enum view view, const struct choice *choice,
		      size_t limit);
