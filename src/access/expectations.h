/* What --expect and --expect-like state. */
#pragma once

#include "diagnose/host/expect.h"

/* The path may be NULL. */
int expectations_read(struct expectations *expectations, const struct option_list *texts, const char *like_path,
		      struct error *error);
