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

/* Until there are more than so many. The limit is of the whole file. */
static int gather(struct stream *stream, struct out *bytes, size_t wanted, size_t limit, struct error *error)
{
	size_t before = bytes->used;
	int result = 0;

	while (!result && !stream->has_ended && bytes->used <= wanted)
		result = add_bytes(stream, bytes, error);
	stream->output_total += bytes->used - before;
	if (!result && stream->output_total > limit)
		return too_large(stream, stream->is_packed ? "unpacks to more" : "is larger", limit, error);
	return result;
}

static struct out bytes_at_hand(const struct stream *stream)
{
	return (struct out){ stream->file.data, stream->file.size, stream->capacity };
}

static void put_at_hand(struct stream *stream, struct out bytes)
{
	stream->file.data = (char *)out_string(&bytes);
	stream->file.size = bytes.used;
	stream->capacity = bytes.capacity;
}

static int fill(struct stream *stream, size_t wanted, size_t limit, struct error *error)
{
	struct out bytes = bytes_at_hand(stream);
	int result = gather(stream, &bytes, wanted, limit, error);

	put_at_hand(stream, bytes);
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

static void *make_next(void *given)
{
	struct stream *stream = given;

	stream->next.result = gather(stream, &stream->next.bytes, WINDOW, FILE_SIZE_LIMIT, &stream->next.error);
	return NULL;
}

/* Unpacking takes as long as parsing, so the two go side by side. Room is left in front for the end of this part. */
static void begin_next(struct stream *stream)
{
	stream->next.bytes.used = 0;
	out_reserve(&stream->next.bytes, WINDOW + CHUNK);
	stream->next.bytes.used = LINE_LENGTH_LIMIT;
	stream->next.is_begun = true;
	stream->next.has_thread = pthread_create(&stream->next.thread, NULL, make_next, stream) == 0;
	if (!stream->next.has_thread)
		make_next(stream);
}

static void await_next(struct stream *stream)
{
	if (stream->next.has_thread)
		pthread_join(stream->next.thread, NULL);
	stream->next.is_begun = stream->next.has_thread = false;
}

int stream_look_ahead(struct stream *stream, struct error *error)
{
	struct file *file = &stream->file;
	size_t left = file->size - file->read_to;

	if (!stream->next.is_begun && !stream->has_ended)
		begin_next(stream);
	if (!stream->next.is_begun || left > LINE_LENGTH_LIMIT)
		return 0;
	await_next(stream);
	if (stream->next.result) {
		*error = stream->next.error;
		return -1;
	}

	struct out used_up = bytes_at_hand(stream);

	memcpy(stream->next.bytes.data + LINE_LENGTH_LIMIT - left, file->data + file->read_to, left);
	file->read_to = LINE_LENGTH_LIMIT - left;
	put_at_hand(stream, stream->next.bytes);
	stream->next.bytes = used_up;
	return 0;
}

int stream_read_rest(struct stream *stream, struct error *error)
{
	return fill(stream, DUMP_SIZE_LIMIT, DUMP_SIZE_LIMIT, error);
}

void stream_cleanup(struct stream *stream)
{
	await_next(stream);
	out_cleanup(&stream->next.bytes);
	if (stream->is_packed)
		inflateEnd(&stream->zlib);
	if (stream->fd >= 0)
		close(stream->fd);
	free(stream->input);
	file_cleanup(&stream->file);
}
