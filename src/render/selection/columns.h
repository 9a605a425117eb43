/* Properties as columns: how the user names one, and how its cells are written. */
#pragma once

#include "base/json.h"
#include "fabric/properties.h"

/* In any letter case. With an error to fill, which may be NULL, it suggests the nearest key. */
const struct property *column_named(const struct properties *columns, const char *key, struct error *error);

/* For --help: each but those of the far end. */
void columns_print_help(struct out *out, const struct properties *columns);

struct cell column_cell(const struct property *column, const void *row);

/* Not yet escaped, and NULL if it is unknown. It lasts until the scratch is used again. */
const char *cell_text(const struct property *column, struct cell cell, struct out *scratch);

void cell_put_json(struct json *json, const char *key, const struct property *column, struct cell cell);
