/*
 * The host's files. The input is laid over the demo's: a line "@PATH" starts a file, whose bytes follow. The file of
 * "@PATH>" holds the target of a link, and that of "@PATH>>" the real path.
 */
#include <errno.h>

#include "fuzz.h"
#include "source/sysfs/sysfs.h"

enum { MOST_FILES = 256 };

static const char *const lines[] = {
	"--demo host",
	"--demo host --json --counters",
	"--demo host --gids",
	"--demo host --check",
	"--demo host --brief --expect 2x200,mtu=4096,pcie=gen5x16,firmware=28+",
	"--demo host --json --state /nonexistent/state",
	"--demo metrics --host",
	"--demo ibstat",
	NULL,
};

static struct file_of_input {
	char path[SYSFS_TEXT_SIZE / 8];
	const char *bytes;
	size_t size;
} files[MOST_FILES];

static size_t file_count;
static struct sysfs demo; /* its own calls */

static const struct file_of_input *file_at(const char *path, const char *suffix)
{
	for (size_t at = 0, length = strlen(path); at < file_count; at++)
		if (strncmp(files[at].path, path, length) == 0 && strcmp(files[at].path + length, suffix) == 0)
			return &files[at];
	return NULL;
}

static int copy_out(const struct file_of_input *file, char text[SYSFS_TEXT_SIZE])
{
	if (file)
		*(char *)mempcpy(text, file->bytes, MIN(file->size, SYSFS_TEXT_SIZE - 1)) = '\0';
	return file ? 0 : EINVAL;
}

static int laid_read(struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE])
{
	return copy_out(file_at(path, ""), text) ? demo.read(sysfs, path, text) : 0;
}

static int laid_read_link(UNUSED struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE])
{
	return copy_out(file_at(path, ">"), text);
}

static int laid_resolve(UNUSED struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE])
{
	return copy_out(file_at(path, ">>"), text);
}

static int laid_read_bytes(struct sysfs *sysfs, const char *path, unsigned offset, size_t limit, struct out *bytes)
{
	const struct file_of_input *file = file_at(path, "");

	if (file && offset < file->size)
		out_bytes(bytes, file->bytes + offset, MIN(file->size - offset, limit));
	return file ? 0 : demo.read_bytes(sysfs, path, offset, limit, bytes);
}

static int laid_list(struct sysfs *sysfs, const char *path, struct arena *arena, name_list *names)
{
	demo.list(sysfs, path, arena, names);
	for (size_t at = 0, length = strlen(path); at < file_count; at++) {
		if (strncmp(files[at].path, path, length) != 0 || files[at].path[length] != '/')
			continue;

		const char *rest = files[at].path + length + 1, *name = arena_text(arena, rest, strcspn(rest, "/>"));
		bool is_new = *name && *name != '.' && strlen(name) <= NAME_MAX;

		FOR_EACH(listed, names)
			is_new &= strcmp(*listed, name) != 0;
		if (is_new)
			PUSH(names, name);
	}
	return names->count ? 0 : ENOENT;
}

DECLARE_WRAPPED(sysfs_open_demo);

struct sysfs *WRAPPED(sysfs_open_demo)(void)
{
	struct sysfs *sysfs = REAL(sysfs_open_demo)();

	demo = *sysfs;
	sysfs->read = laid_read;
	sysfs->read_link = laid_read_link;
	sysfs->resolve = laid_resolve;
	sysfs->read_bytes = laid_read_bytes;
	sysfs->list = laid_list;
	return sysfs;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *at = (const char *)data, *end = at + size;

	for (file_count = 0; file_count < MOST_FILES && at < end && *at == '@'; file_count++) {
		const char *next = memmem(at, end - at, "\n@", 2) ?: end, *bytes = memchr(at, '\n', next - at) ?: next;
		struct file_of_input *file = &files[file_count];

		*(char *)mempcpy(file->path, at + 1, MIN((size_t)(bytes - at - 1), sizeof(file->path) - 1)) = '\0';
		file->bytes = bytes + (bytes < next);
		file->size = next - file->bytes;
		at = next + (next < end);
	}
	return fuzz_commands(lines, data, size);
}
