/* A fabric's file, which may be gzipped, as it is read. A large snapshot is never held whole. */
#pragma once

#include <pthread.h>
#include <zlib.h>

#include "base/file.h"

/* Of what is read whole: a dump, a cache or a plan. */
enum { DUMP_SIZE_LIMIT = 128 << 20 };
enum { PACKED_SIZE_LIMIT = 256 << 20 };

/* AUTO(stream) frees a local one. It must not be copied. */
struct stream {
	struct file file; /* the unpacked bytes that are at hand */
	size_t capacity;
	int fd;
	uint8_t *input;
	size_t input_total, output_total;
	z_stream zlib; /* its next_in and avail_in serve a plain file too */
	bool is_packed, is_within_member, has_ended;

	/* The next part. While a thread makes it, all but file and capacity are that thread's. */
	struct {
		bool is_begun, has_thread;
		pthread_t thread;
		struct out bytes;
		int result;
		struct error error;
	} next;
};

/* Reads the first few MiB, which is enough to tell what kind of file it is. The path "-" is standard input. */
int stream_open(struct stream *stream, const char *path, struct error *error);

/* Makes sure that more than LINE_LENGTH_LIMIT bytes follow file.read_to, if there are so many. What is before may go.
 */
int stream_look_ahead(struct stream *stream, struct error *error);

/* Not after stream_look_ahead(). */
int stream_read_rest(struct stream *stream, struct error *error);

void stream_cleanup(struct stream *stream);
