#pragma once

#include "compat/routes/owners.h"

/* In text or JSON. A routed LID without an owner is described by the words given. */
void print_tables(struct context *context, const struct switch_table *tables, size_t count,
		  const struct lid_owners *owners, const char *ownerless);
