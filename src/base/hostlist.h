/* Slurm's lists of names: gpu[001-016,020],login1 */
#pragma once

#include "base/names.h"
#include "base/out.h"

/* The first is Slurm's own limit. */
enum { HOSTLIST_RANGE_LIMIT = 65536, HOSTLIST_LIMIT = 262144, HOST_NAME_LIMIT = 255 };

/* Zeroed, it is empty. AUTO(hostlist) frees a local one. */
struct hostlist {
	struct arena arena;
	name_list names; /* in the order of the text, with its repeats */
};

/* Adds the names of a text. One that is wrong, too large or without a name is a usage error, and adds none. */
int hostlist_parse(struct hostlist *list, const char *text, struct error *error);
void hostlist_cleanup(struct hostlist *list);

/* Sorts the names, and prints each once, in a form that every Slurm reads. */
void hostlist_print(struct out *out, const char **names, size_t count);
