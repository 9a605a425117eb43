#include "source/file/stream.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum { GZIP_ONLY = 16 + MAX_WBITS, CHUNK = 256 * 1024, WINDOW = 4 * LINE_LENGTH_LIMIT };

static int too_large(const struct stream *stream, const char *verb, size_t limit, struct error *error)
{
	return fail(error, "%s %s than the limit of %zu MiB", stream->file.path, verb, limit >> 20);
}

static int read_input(struct stream *stream, struct error *error)
{
	size_t size = 0;

	for (ssize_t got = 1; got && size < CHUNK; size += got) {
		got = read(stream->fd, stream->input + size, CHUNK - size);
		if (got < 0)
			return fail(error, "cannot read %s: %s", stream->file.path, strerror(errno));
	}
	stream->zlib.next_in = stream->input;
	stream->zlib.avail_in = size;
	stream->input_total += size;
	if (stream->is_packed && stream->input_total > PACKED_SIZE_LIMIT)
		return too_large(stream, "is larger, while packed,", PACKED_SIZE_LIMIT, error);
	return 0;
}

/* A gzip file may have several members, one after the other. */
static int unpack(struct stream *stream, struct out *bytes, struct error *error)
{
	z_stream *zlib = &stream->zlib;

	if (!stream->is_within_member)
		inflateReset(zlib);
	zlib->next_out = (Bytef *)out_reserve(bytes, CHUNK);
	zlib->avail_out = CHUNK;

	int result = inflate(zlib, Z_NO_FLUSH);

	bytes->used += CHUNK - zlib->avail_out;
	stream->is_within_member = result != Z_STREAM_END;
	if (result == Z_BUF_ERROR)
		return fail(error, "%s is cut short: copy it again", stream->file.path);
	if (result != Z_OK && result != Z_STREAM_END)
		return fail(error, "%s is damaged (%s): copy it again", stream->file.path, zlib->msg ?: zError(result));
	return 0;
}

static int add_bytes(struct stream *stream, struct out *bytes, struct error *error)
{
	z_stream *zlib = &stream->zlib;
	bool may_have_more = stream->input_total % CHUNK == 0; /* only the last read is short */

	if (!zlib->avail_in && may_have_more && read_input(stream, error))
		return -1;
	stream->has_ended = !zlib->avail_in && !stream->is_within_member;
	if (stream->is_packed && !stream->has_ended)
		return unpack(stream, bytes, error);
	out_bytes(bytes, zlib->next_in, zlib->avail_in);
	zlib->avail_in = 0;
	return 0;
}

/* Until more than so much is at hand. The limit is of the whole file. */
static int fill(struct stream *stream, size_t wanted, size_t limit, struct error *error)
{
	struct out bytes = { stream->file.data, stream->file.size, stream->capacity };
	int result = 0;

	while (!result && !stream->has_ended && bytes.used <= wanted)
		result = add_bytes(stream, &bytes, error);
	stream->file.data = (char *)out_string(&bytes);
	stream->file.size = bytes.used;
	stream->capacity = bytes.capacity;
	if (!result && stream->dropped + bytes.used > limit)
		return too_large(stream, stream->is_packed ? "unpacks to more" : "is larger", limit, error);
	return result;
}

int stream_open(struct stream *stream, const char *path, struct error *error)
{
	struct stat status;

	*stream = (struct stream){ { path }, .fd = file_open(path, error), .input = reallocate(NULL, CHUNK, 1) };
	if (stream->fd < 0 || read_input(stream, error))
		return -1;
	if (fstat(stream->fd, &status) == 0 && status.st_size > FILE_SIZE_LIMIT)
		return too_large(stream, "is larger", FILE_SIZE_LIMIT, error);
	stream->is_packed = stream->input_total >= 2 && memcmp(stream->input, "\x1f\x8b", 2) == 0;
	if (stream->is_packed && inflateInit2(&stream->zlib, GZIP_ONLY) != Z_OK)
		return fail(error, "cannot start zlib to read %s", path);
	return fill(stream, WINDOW, FILE_SIZE_LIMIT, error);
}

int stream_look_ahead(struct stream *stream, struct error *error)
{
	struct file *file = &stream->file;

	if (stream->has_ended || file->size - file->read_to > LINE_LENGTH_LIMIT)
		return 0;
	file->size -= file->read_to;
	memmove(file->data, file->data + file->read_to, file->size);
	stream->dropped += file->read_to;
	file->read_to = 0;
	return fill(stream, WINDOW, FILE_SIZE_LIMIT, error);
}

int stream_read_rest(struct stream *stream, struct error *error)
{
	return fill(stream, DUMP_SIZE_LIMIT, DUMP_SIZE_LIMIT, error);
}

void stream_cleanup(struct stream *stream)
{
	if (stream->is_packed)
		inflateEnd(&stream->zlib);
	if (stream->fd >= 0)
		close(stream->fd);
	free(stream->input);
	file_cleanup(&stream->file);
}
