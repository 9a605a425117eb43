/* Lists of names. */
#pragma once

#include <string.h>

#include "base/memory.h"

typedef VECTOR(const char *) name_list;

static inline bool names_have(const name_list *names, const char *name)
{
	return ANY(listed, names, strcmp(*listed, name) == 0);
}

#define IS_ONE_OF(name, ...) \
	names_have(&(name_list){ (const char *[]){ __VA_ARGS__ }, COUNT_OF(((const char *[]){ __VA_ARGS__ })) }, name)

/* For qsort: gpu9 comes before gpu10. */
static inline int compare_naturally(const void *left, const void *right)
{
	return strverscmp(*(const char *const *)left, *(const char *const *)right);
}
