/* Files are reached by open() and opendir() on whole paths, as ibsim's preload redirects nothing else. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "source/sysfs/sysfs.h"

struct live_sysfs {
	struct sysfs sysfs;
	const char *root;
	char path[2 * PATH_MAX]; /* what does not fit here is too long for the kernel as well */
};

static const char *below_root(struct sysfs *sysfs, const char *path)
{
	struct live_sysfs *live = (struct live_sysfs *)sysfs;

	if (!live->root)
		return path;
	snprintf(live->path, sizeof(live->path), "%s%s", live->root, path);
	return live->path;
}

static int end_text(char *text, ssize_t length)
{
	if (length < 0)
		return errno;
	text[length] = '\0';
	return 0;
}

static int live_read(struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE])
{
	int fd = open(below_root(sysfs, path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0)
		return errno;

	int cause = end_text(text, read(fd, text, SYSFS_TEXT_SIZE - 1));

	close(fd);
	return cause;
}

static int live_read_link(struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE])
{
	return end_text(text, readlink(below_root(sysfs, path), text, SYSFS_TEXT_SIZE - 1));
}

static int live_list(struct sysfs *sysfs, const char *path, struct arena *arena, name_list *names)
{
	DIR *folder = opendir(below_root(sysfs, path));

	if (!folder)
		return errno;
	for (const struct dirent *entry; errno = 0, entry = readdir(folder);)
		if (entry->d_name[0] != '.')
			PUSH(names, arena_copy(arena, entry->d_name));

	int cause = errno;

	closedir(folder);
	return cause;
}

static int live_may_use(struct sysfs *sysfs, const char *path)
{
	return access(below_root(sysfs, path), R_OK | W_OK) ? errno : 0;
}

static int live_resolve(struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE])
{
	_Static_assert(SYSFS_TEXT_SIZE >= PATH_MAX, "realpath() needs the room");
	return realpath(below_root(sysfs, path), text) ? 0 : errno;
}

/* The kernel's log gives one record a read, EPIPE where some were overwritten, and EAGAIN at its end. */
static int live_read_bytes(struct sysfs *sysfs, const char *path, unsigned offset, size_t limit, struct out *bytes)
{
	enum { CHUNK = 16384 };
	int fd = open(below_root(sysfs, path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	int cause = fd < 0 || (offset && lseek(fd, offset, SEEK_SET) < 0) ? errno : 0;

	for (ssize_t got = 1; got && limit && (!cause || cause == EPIPE);) {
		got = read(fd, out_reserve(bytes, MIN(limit, CHUNK)), MIN(limit, CHUNK));
		cause = got < 0 ? errno : 0;
		bytes->used += MAX(got, 0);
		limit -= MAX(got, 0);
	}
	if (fd >= 0)
		close(fd);
	return cause == EAGAIN ? 0 : cause;
}

static int live_user_name(uint32_t uid, char name[SYSFS_TEXT_SIZE])
{
	struct passwd user, *found;
	char room[4 * SYSFS_TEXT_SIZE];
	int cause = getpwuid_r(uid, &user, room, sizeof(room), &found);

	if (!found)
		return cause ?: ENOENT;
	snprintf(name, SYSFS_TEXT_SIZE, "%s", user.pw_name);
	return 0;
}

static void live_free(struct sysfs *sysfs)
{
	free(sysfs);
}

struct sysfs *sysfs_open_live(const char *root, struct error *error)
{
	AUTO(memory) char *sys = format_text("%s/sys/.", root ?: "");

	if (root && access(sys, F_OK)) {
		error_set(error, ERROR_FAILURE, "--sysroot: cannot read %s/sys: %s", root, strerror(errno));
		return NULL;
	}

	struct live_sysfs *live = NEW(struct live_sysfs);

	live->sysfs = (struct sysfs){ live_read,    live_read_link,  live_list,	     live_may_use,    live_free,
				      live_resolve, live_read_bytes, live_user_name, .has_root = root };
	live->sysfs.network = root ? NULL : network_live_source();
	live->root = root;
	return &live->sysfs;
}
