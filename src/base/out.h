/* Buffered output to a descriptor, or into memory. A failed write is remembered and reported by out_finish(). */
#pragma once

#include <stdarg.h>
#include <string.h>

#include "base/error.h"

/* Zeroed, it collects in memory. AUTO(out) frees a local one. */
struct out {
	char *data;
	size_t used, capacity;
	int fd, write_errno;
	bool has_fd, is_terminal;
	const char *local_port; /* where this result was seen from, if that is still to be said */
};

struct out out_to_fd(int fd);
void out_flush(struct out *out);
int out_finish(struct out *out, struct error *error);
void out_cleanup(struct out *out);

/* What was collected in memory, as a string that lasts until the next write. */
const char *out_string(struct out *out);

void out_make_room(struct out *out, size_t size);

static inline char *out_reserve(struct out *out, size_t size)
{
	if (out->capacity - out->used <= size)
		out_make_room(out, size);
	return out->data + out->used;
}

static inline void out_bytes(struct out *out, const void *bytes, size_t size)
{
	memcpy(out_reserve(out, size), bytes, size);
	out->used += size;
}

static inline void out_char(struct out *out, char character)
{
	*out_reserve(out, 1) = character;
	out->used++;
}

/* Our own words only: text from a user or the fabric goes through base/escape.h. */
static inline void out_str(struct out *out, const char *text)
{
	out_bytes(out, text, strlen(text));
}

static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

void out_printf(struct out *out, const char *format, ...) PRINTF(2, 3);
void out_vprintf(struct out *out, const char *format, va_list values) PRINTF(2, 0);
void out_repeat(struct out *out, char character, ptrdiff_t count); /* nothing if count is negative */

/* Several times as fast as printf, for long listings. */
void out_uint(struct out *out, uint64_t value);
void out_uint_padded(struct out *out, uint64_t value, int width, char padding);
void out_hex(struct out *out, uint64_t value, int digits); /* lower case, no 0x, at least that many digits */
void out_guid(struct out *out, uint64_t guid);		   /* 0x and 16 digits */
void out_gid(struct out *out, const uint8_t *gid);	   /* 16 bytes, as inet_ntop() writes them */
