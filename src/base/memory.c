#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { SMALL_BLOCK = 60 * 1024, LARGE_ARENA = 8 << 20, LARGE_BLOCK = 32 << 20 };

struct arena_block {
	struct arena_block *older;
	size_t size, older_size; /* with this head; and of all older ones together */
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

/* With small pages, half the time of a large fabric goes to page faults and to misses in the TLB. */
static void *map_huge_pages(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(checked(memory == MAP_FAILED ? NULL : memory), size, MADV_HUGEPAGE);
	return memory;
}

static void add_block(struct arena *arena, size_t room)
{
	size_t so_far = arena->newest ? arena->newest->size + arena->newest->older_size : 0;
	bool is_large = so_far >= LARGE_ARENA;
	size_t size = MAX(sizeof(struct arena_block) + room, is_large ? LARGE_BLOCK : SMALL_BLOCK);
	struct arena_block *block = is_large ? map_huge_pages(size) : reallocate(NULL, size, 1);

	*block = (struct arena_block){ arena->newest, size, so_far };
	*arena = (struct arena){ block, size - sizeof(*block) };
}

void *arena_allocate(struct arena *arena, size_t size)
{
	size = roundup(MAX(size, 1), sizeof(uint64_t));
	if (size > arena->free_bytes)
		add_block(arena, size);

	uint8_t *memory = (uint8_t *)arena->newest + arena->newest->size - arena->free_bytes;

	arena->free_bytes -= size;
	return memset(memory, 0, size);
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
		if (block->older_size >= LARGE_ARENA)
			munmap(block, block->size);
		else
			free(block);
	}
	arena->free_bytes = 0;
}
