/* Allocation that cannot fail, scope-bound cleanup, growing arrays and arenas. */
#pragma once

#include <stdarg.h>
#include <stdlib.h>

#include "base/macros.h"

#define NEVER_NULL __attribute__((returns_nonnull))

/* These abort when memory is exhausted. New memory from allocate() is zeroed. */
NEVER_NULL void *allocate(size_t count, size_t size);
NEVER_NULL void *reallocate(void *memory, size_t count, size_t size);
NEVER_NULL void *copy_bytes(const void *bytes, size_t size);
NEVER_NULL char *copy_text(const char *text);
NEVER_NULL char *format_text(const char *format, ...) PRINTF(1, 2);

#define NEW(type) ((type *)allocate(1, sizeof(type)))

/* AUTO(fabric) struct fabric *fabric = ...; calls fabric_free() on leaving the scope. */
#define AUTO(name) __attribute__((cleanup(name##_cleanup)))
#define DEFINE_AUTO(name) \
	static inline void name##_cleanup(struct name **pointer) \
	{ \
		if (*pointer) \
			name##_free(*pointer); \
	}

/* AUTO(memory) for any pointer to the heap. */
static inline void memory_cleanup(void *pointer)
{
	free(*(void **)pointer);
}

/* A growing array; zeroed, it is empty. AUTO(vector) frees a local one. */
#define VECTOR(type) \
	struct { \
		type *items; \
		size_t count, capacity; \
	}
#define vector_cleanup memory_cleanup

NEVER_NULL void *vector_grow(void *items, size_t *capacity, size_t size);

#define PUSH(vector, ...) \
	do { \
		typeof(vector) pushed_to = (vector); \
		typeof(*pushed_to->items) pushed = (__VA_ARGS__); \
		if (pushed_to->count == pushed_to->capacity) \
			pushed_to->items = vector_grow(pushed_to->items, &pushed_to->capacity, sizeof(pushed)); \
		pushed_to->items[pushed_to->count++] = pushed; \
	} while (0)

/* Declares item as a pointer to each element in turn. */
#define FOR_EACH(item, vector) \
	for (typeof(*(vector)->items) *item = (vector)->items; item && item < (vector)->items + (vector)->count; item++)

/* The first element for which the condition on item holds, or NULL. */
#define FIND(item, vector, condition) \
	({ \
		typeof(*(vector)->items) *item##_found = NULL; \
		FOR_EACH(item, vector) \
			if (condition) { \
				item##_found = item; \
				break; \
			} \
		item##_found; \
	})
#define ANY(item, vector, condition) (FIND(item, vector, condition) != NULL)
#define EVERY(item, vector, condition) (FIND(item, vector, !(condition)) == NULL)

/* Takes out the elements for which it does not hold. The rest keep their order. */
#define KEEP_IF(item, vector, condition) \
	do { \
		size_t item##_kept = 0; \
		FOR_EACH(item, vector) \
			if (condition) \
				(vector)->items[item##_kept++] = *item; \
		(vector)->count = item##_kept; \
	} while (0)

/* Each run of like neighbours, from first up to end. The condition says whether *end is like *first. */
#define FOR_EACH_RUN(first, end, vector, is_like) FOR_EACH_RUN_IN(first, end, (vector)->items, (vector)->count, is_like)
#define FOR_EACH_RUN_IN(first, end, array, count, is_like) \
	for (typeof(*(array)) *first = (array), *end = first; \
	     first && first < (array) + (count) && RUN_ON(end, (array) + (count), is_like); first = end)
#define RUN_ON(end, limit, is_like) \
	({ \
		while (++end < (limit) && (is_like)) \
			continue; \
		true; \
	})

#define SORT(vector, compare) \
	do { \
		if ((vector)->count > 1) \
			qsort((vector)->items, (vector)->count, sizeof(*(vector)->items), compare); \
	} while (0)

/* Many small things that are freed together; zeroed, it is empty. */
struct arena {
	struct arena_block *newest;
	size_t free_bytes;
};

NEVER_NULL void *arena_allocate(struct arena *arena, size_t size); /* zeroed */
NEVER_NULL char *arena_text(struct arena *arena, const char *text, size_t length);
char *arena_copy(struct arena *arena, const char *text); /* NULL stays NULL */
NEVER_NULL char *arena_format(struct arena *arena, const char *format, ...) PRINTF(2, 3);
NEVER_NULL char *arena_vformat(struct arena *arena, const char *format, va_list values) PRINTF(2, 0);
void arena_cleanup(struct arena *arena);
