/* Slurm's lists of names: gpu[001-016,020],login1 */
#pragma once

#include "base/out.h"

/* Sorts the names, and prints each once. */
void hostlist_print(struct out *out, const char **names, size_t count);
