#include "source/file/load.h"

#include <zlib.h>

#include "base/out.h"

enum { GZIP_ONLY = 16 + MAX_WBITS, CHUNK = 256 * 1024 };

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
		if (text->used > FILE_SIZE_LIMIT)
			return fail(error, "%s unpacks to more than the limit of %d MiB", path, FILE_SIZE_LIMIT >> 20);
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
	if (strncmp(file->data, "\x1f\x8b", 2) == 0 && gunzip(file, error))
		return -1;
	return file_decode_text(file, error);
}
