/* Snapshots that are written and read in memory. */
#pragma once

#include "support/unit.h"

#include <sys/mman.h>
#include <unistd.h>

#include "snapshot/snapshot.h"

static inline void open_saved(struct stream *stream, const struct fabric *fabric)
{
	int fd = memfd_create("saved", 0);
	AUTO(memory) char *path = format_text("/proc/self/fd/%d", fd);
	AUTO(out) struct out packed = { 0 };
	struct error error;

	snapshot_write(&packed, fabric, NULL);
	assert_int_equal(write(fd, packed.data, packed.used), packed.used);
	assert_int_equal(stream_open(stream, path, &error), 0);
	stream->file.path = "saved";
	close(fd);
}

static inline struct image *saved_image(const struct fabric *fabric, unsigned reads)
{
	AUTO(stream) struct stream stream;
	struct error error;

	open_saved(&stream, fabric);

	struct image *image = image_of_snapshot(&stream, reads, &error);

	if (!image) {
		fail_msg("%s\n", error.message);
		abort();
	}
	return image;
}
