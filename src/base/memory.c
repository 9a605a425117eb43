#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { ARENA_BLOCK_SIZE = 60 * 1024 };

struct arena_block {
	struct arena_block *older;
	uint8_t bytes[];
};

static void *checked(void *memory)
{
	if (!memory) {
		fputs("rdmascope: out of memory\n", stderr);
		abort();
	}
	return memory;
}

void *allocate(size_t count, size_t size)
{
	return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *reallocate(void *memory, size_t count, size_t size)
{
	return checked(reallocarray(memory, MAX(count, 1), MAX(size, 1)));
}

void *copy_bytes(const void *bytes, size_t size)
{
	return memcpy(reallocate(NULL, size, 1), bytes, size);
}

char *copy_text(const char *text)
{
	return checked(strdup(text));
}

char *format_text(const char *format, ...)
{
	va_list values;
	char *text;

	va_start(values, format);
	int length = vasprintf(&text, format, values);
	va_end(values);
	return checked(length < 0 ? NULL : text);
}

void *vector_grow(void *items, size_t *capacity, size_t size)
{
	*capacity = MAX(*capacity * 2, 8);
	return reallocate(items, *capacity, size);
}

void *arena_allocate(struct arena *arena, size_t size)
{
	size = roundup(MAX(size, 1), sizeof(uint64_t));
	if (size > arena->free_bytes) {
		size_t room = MAX(size, ARENA_BLOCK_SIZE);
		struct arena_block *block = reallocate(NULL, sizeof(*block) + room, 1);

		block->older = arena->newest;
		*arena = (struct arena){ block, room };
	}
	arena->free_bytes -= size;
	return memset(arena->newest->bytes + arena->free_bytes, 0, size);
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
	return memcpy(arena_allocate(arena, length + 1), text, length);
}

char *arena_copy(struct arena *arena, const char *text)
{
	return text ? arena_text(arena, text, strlen(text)) : NULL;
}

char *arena_vformat(struct arena *arena, const char *format, va_list values)
{
	char *made;
	int length = vasprintf(&made, format, values);
	AUTO(memory) char *text = checked(length < 0 ? NULL : made);

	return arena_text(arena, text, length);
}

char *arena_format(struct arena *arena, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	char *text = arena_vformat(arena, format, values);
	va_end(values);
	return text;
}

void arena_cleanup(struct arena *arena)
{
	while (arena->newest) {
		struct arena_block *block = arena->newest;

		arena->newest = block->older;
		free(block);
	}
	arena->free_bytes = 0;
}
