#include "source/file/load.h"

#include <zlib.h>

#include "base/out.h"

enum { GZIP_ONLY = 16 + MAX_WBITS, CHUNK = 256 * 1024, JSON_VALUE_LIMIT = 1 << 25 };

/* As a snapshot is. The brace may follow the byte order mark of UTF-8. */
static bool is_json(const char *text, size_t size)
{
	return size > 4 && (text[0] == '{' || (text[0] == '\xef' && text[3] == '{'));
}

static size_t size_limit(const char *text, size_t size)
{
	return is_json(text, size) ? FILE_SIZE_LIMIT : DUMP_SIZE_LIMIT;
}

static inline uint8_t count_values_in(const char *text, size_t size)
{
	uint8_t count = 0;

	for (size_t at = 0; at < size; at++)
		count += (text[at] == ',') + (text[at] == '[') + (text[at] == '{');
	return count;
}

/* The time that parsing takes goes by this, and not by the size. Compilers vectorise a block of fixed size. */
static size_t count_json_values(const struct file *file)
{
	enum { BLOCK = 128 };
	size_t rest = file->size % BLOCK, count = count_values_in(file->data, rest);

	for (size_t at = rest; at < file->size; at += BLOCK)
		count += count_values_in(file->data + at, BLOCK);
	return count;
}

static int inflate_all(z_stream *stream, struct out *text, const char *path, struct error *error)
{
	for (size_t line_start = 0;;) {
		stream->next_out = (Bytef *)out_reserve(text, CHUNK);
		stream->avail_out = CHUNK;

		int result = inflate(stream, Z_NO_FLUSH);
		size_t size = CHUNK - stream->avail_out;
		const char *line_end = memrchr(text->data + text->used, '\n', size);

		text->used += size;
		line_start = line_end ? (size_t)(line_end - text->data) : line_start;

		size_t limit = size_limit(text->data, text->used);

		if (text->used > limit)
			return fail(error, "%s unpacks to more than the limit of %zu MiB", path, limit >> 20);
		if (text->used - line_start > LINE_LENGTH_LIMIT + 1)
			return fail(error, "%s has a line longer than the limit of %d MiB", path,
				    LINE_LENGTH_LIMIT >> 20);
		if (result == Z_STREAM_END && !stream->avail_in)
			return 0;
		if (result == Z_STREAM_END)
			inflateReset(stream);
		else if (result == Z_BUF_ERROR)
			return fail(error, "%s is cut short: copy it again", path);
		else if (result != Z_OK)
			return fail(error, "%s is damaged (%s): copy it again", path, stream->msg ?: zError(result));
	}
}

static int gunzip(struct file *file, struct error *error)
{
	z_stream stream = { .next_in = (Bytef *)file->data, .avail_in = file->size };
	struct out text = { 0 };

	if (inflateInit2(&stream, GZIP_ONLY) != Z_OK)
		return fail(error, "cannot start zlib to read %s", file->path);

	int result = inflate_all(&stream, &text, file->path, error);

	inflateEnd(&stream);
	free(file->data);
	file->data = (char *)out_string(&text);
	file->size = text.used;
	return result;
}

int file_unpack_text(struct file *file, struct error *error)
{
	size_t limit = size_limit(file->data, file->size);

	if (file->size > limit)
		return fail(error, "%s is larger than the limit of %zu MiB", file->path, limit >> 20);
	if (strncmp(file->data, "\x1f\x8b", 2) == 0 && gunzip(file, error))
		return -1;
	if (file->size > JSON_VALUE_LIMIT && is_json(file->data, file->size) &&
	    count_json_values(file) > JSON_VALUE_LIMIT)
		return fail(error, "%s has more than the limit of %d values", file->path, JSON_VALUE_LIMIT);
	return file_decode_text(file, error);
}
