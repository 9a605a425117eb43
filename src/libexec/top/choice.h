/* A view's rows as the user chose to see them. */
#pragma once

#include "libexec/top/sample.h"
#include "render/selection/selection.h"

enum { FILTER_SIZE = 128 };

struct choice {
	const struct property *sort;
	bool is_reversed; /* else text runs from A and numbers from the largest */
	char filter[FILTER_SIZE];
};

/* Its rows are `struct row`s, and it shows no columns yet. */
struct selection chosen_rows(const struct sample *sample, enum view view, const struct choice *choice);

/* False for an optional column of which no row knows anything. */
bool column_is_of_use(const struct sample *sample, enum view view, const struct property *column);

/* With a limit of 0, all rows. */
void view_print(struct out *out, const struct sample *sample, enum view view, const struct choice *choice,
		size_t limit);
void view_put_json(struct json *json, const struct sample *sample, enum view view, const struct choice *choice,
		   size_t limit);
