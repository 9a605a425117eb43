#include "base/out.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/digits.h"
#include "base/memory.h"

enum { FD_BUFFER_SIZE = 64 * 1024, MOST_SPARE = 64 << 20 };

struct out out_to_fd(int fd)
{
	return (struct out){ .fd = fd, .has_fd = true, .is_terminal = isatty(fd) };
}

void out_flush(struct out *out)
{
	if (!out->has_fd)
		return;
	for (size_t sent = 0; sent < out->used && !out->write_errno;) {
		ssize_t written = write(out->fd, out->data + sent, out->used - sent);

		if (written >= 0)
			sent += written;
		else if (errno != EINTR)
			out->write_errno = errno;
	}
	out->used = 0;
}

int out_finish(struct out *out, struct error *error)
{
	out_flush(out);
	return out->write_errno ? fail(error, "cannot write the output: %s", strerror(out->write_errno)) : 0;
}

void out_cleanup(struct out *out)
{
	free(out->data);
	*out = (struct out){ 0 };
}

const char *out_string(struct out *out)
{
	*out_reserve(out, 1) = '\0';
	return out->data;
}

void out_make_room(struct out *out, size_t size)
{
	out_flush(out);
	if (out->capacity - out->used > size)
		return;

	size_t needed = out->used + size;

	out->capacity = MAX(needed + MIN(needed, MOST_SPARE), out->has_fd ? FD_BUFFER_SIZE : 256);
	out->data = reallocate(out->data, out->capacity, 1);
}

void out_vprintf(struct out *out, const char *format, va_list values)
{
	char *at = out_reserve(out, 1);
	size_t room = out->capacity - out->used;
	va_list again;

	va_copy(again, values);
	size_t length = vsnprintf(at, room, format, values);
	if (length >= room)
		vsnprintf(out_reserve(out, length), length + 1, format, again);
	va_end(again);
	out->used += length;
}

void out_printf(struct out *out, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	out_vprintf(out, format, values);
	va_end(values);
}

void out_repeat(struct out *out, char character, ptrdiff_t count)
{
	if (count <= 0)
		return;
	memset(out_reserve(out, count), character, count);
	out->used += count;
}

void out_uint(struct out *out, uint64_t value)
{
	char *end = write_decimal(out_reserve(out, MAX_DIGITS), value);

	out->used = end - out->data;
}

void out_uint_padded(struct out *out, uint64_t value, int width, char padding)
{
	out_repeat(out, padding, width - decimal_digits(value));
	out_uint(out, value);
}

void out_hex(struct out *out, uint64_t value, int digits)
{
	char *end = write_hex(out_reserve(out, MAX(digits, MAX_DIGITS)), value, digits, LOWER_HEX);

	out->used = end - out->data;
}

void out_guid(struct out *out, uint64_t guid)
{
	out_str(out, "0x");
	out_hex(out, guid, 16);
}

void out_gid(struct out *out, const uint8_t *gid)
{
	enum { WORDS = 8 };
	char *at = out_reserve(out, INET6_ADDRSTRLEN);
	unsigned words[WORDS], gap_start = WORDS, gap_length = 1;

	for (unsigned word = 0, zeros = 0; word < WORDS; word++) {
		words[word] = gid[2 * word] << 8 | gid[2 * word + 1];
		zeros = words[word] ? 0 : zeros + 1;
		if (zeros > gap_length) {
			gap_length = zeros;
			gap_start = word + 1 - zeros;
		}
	}
	if (gap_start == 0) { /* it may be an IPv4 address, which has a notation of its own */
		out->used += strlen(inet_ntop(AF_INET6, gid, at, INET6_ADDRSTRLEN));
		return;
	}
	for (unsigned word = 0; word < WORDS; word++) {
		if (word)
			*at++ = ':';
		if (word == gap_start)
			word += gap_length - 1;
		else
			at = write_hex(at, words[word], 1, LOWER_HEX);
	}
	if (gap_start + gap_length == WORDS)
		*at++ = ':';
	out->used = at - out->data;
}
