#include "base/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/parse.h"

#define ACCESS_LIST "system.posix_acl_access"

enum { START_SIZE = 2048, MOST_LINKS = 40, NO_DESCRIPTOR = -1 };

/* Where a path leads. AUTO(destination) frees a local one. */
struct destination {
	char *path;
	int descriptor; /* ours, if the path names one: it may be appending, so the file behind it is not opened anew */
	bool exists;
	struct stat old;
};

static void destination_cleanup(struct destination *destination)
{
	free(destination->path);
}

static int folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? (int)(slash + 1 - path) : 0;
}

static int descriptor_named(const char *path)
{
	int length = folder_length(path);
	bool is_in_descriptors = (length == strlen("/dev/fd/") && strncmp(path, "/dev/fd/", length) == 0) ||
				 (length == strlen("/proc/self/fd/") && strncmp(path, "/proc/self/fd/", length) == 0);
	uint64_t number;

	if (strcmp(path, "-") == 0)
		return STDOUT_FILENO;
	return is_in_descriptors && is_uint(path + length, 10, &number) && number < INT_MAX ? (int)number
											    : NO_DESCRIPTOR;
}

/* Link by link, as realpath() cannot follow one to a file that is yet to be made, and goes past /dev/fd. */
static struct destination destination_of(const char *path)
{
	struct destination found = { copy_text(path), descriptor_named(path) };
	char target[PATH_MAX];

	for (unsigned links = 0; links < MOST_LINKS && found.descriptor == NO_DESCRIPTOR; links++) {
		int length = (int)readlink(found.path, target, sizeof(target));

		if (length <= 0)
			break;

		char *next = format_text("%.*s%.*s", *target == '/' ? 0 : folder_length(found.path), found.path, length,
					 target);

		free(found.path);
		found = (struct destination){ next, descriptor_named(next) };
	}
	return found;
}

bool path_is_standard_output(const char *path)
{
	AUTO(destination) struct destination destination = destination_of(path);

	return destination.descriptor == STDOUT_FILENO;
}

static int cannot_write(const char *path, int cause, struct error *error)
{
	return fail(error, "cannot write %s: %s", path, strerror(cause));
}

static int require_kind(const char *path, const struct file_kind *kind, struct error *error)
{
	char start[START_SIZE + 1] = "";
	gzFile file = gzopen(path, "re");
	regex_t pattern;

	if (!file)
		return fail(error, "cannot tell what %s holds, so it stays as it is: %s", path, strerror(errno));
	gzread(file, start, START_SIZE);
	gzclose(file);
	if (parse_regex(kind->start, &pattern, error))
		return -1;

	bool matches = regexec(&pattern, start, 0, NULL, 0) == 0;

	regfree(&pattern);
	return matches ? 0
		       : fail(error, "%s exists and is not %s, so it stays as it is: name another file, or remove it",
			      path, kind->name);
}

/* It asks by the path as given, so that the kernel's rules for links in shared folders hold. */
static int inspect(struct destination *destination, const char *path, const struct file_kind *kind, struct error *error)
{
	const struct stat *old = &destination->old;

	if (destination->descriptor != NO_DESCRIPTOR)
		return 0;
	destination->exists = stat(path, &destination->old) == 0;
	if (!destination->exists)
		return errno == ENOENT ? 0 : cannot_write(path, errno, error);
	if (S_ISDIR(old->st_mode))
		return cannot_write(path, EISDIR, error);
	if (S_ISBLK(old->st_mode))
		return fail(error, "%s is a disk, so it stays as it is: name a file", path);
	if (!S_ISREG(old->st_mode))
		return 0;
	/* Neither rename() nor root would mind. */
	if (!(old->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
		return fail(error, "%s is read-only, so it stays as it is: name another file", path);
	if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS))
		return cannot_write(path, errno, error);
	return kind && old->st_size ? require_kind(path, kind, error) : 0;
}

int file_may_replace(const char *path, const struct file_kind *kind, struct error *error)
{
	AUTO(destination) struct destination destination = destination_of(path);

	return inspect(&destination, path, kind, error);
}

/* The functions that write give an errno, or 0. */
static int write_all(int fd, const struct file_content *content)
{
	AUTO(out) struct out out = { .fd = fd, .has_fd = true };

	content->write(&out, content->owner);
	out_flush(&out);
	return out.write_errno;
}

static int close_after(int cause, int fd)
{
	return close(fd) && !cause ? errno : cause;
}

static int write_to_device(const char *path, const struct file_content *content)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);

	return fd < 0 ? errno : close_after(write_all(fd, content), fd);
}

static void write_bytes(struct out *out, const void *bytes)
{
	struct out whole = *(const struct out *)bytes;

	if (!out->has_fd) {
		out_bytes(out, whole.data, whole.used);
		return;
	}
	whole.fd = out->fd;
	whole.has_fd = true;
	out_flush(&whole);
	out->write_errno = whole.write_errno;
}

/* The room is taken first, so that a full disk leaves the old content. */
static int overwrite(const struct destination *destination, const struct file_content *content)
{
	AUTO(out) struct out bytes = { 0 };
	int fd = open(destination->path, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		return errno;
	content->write(&bytes, content->owner);

	off_t size = (off_t)bytes.used;
	int lacks_room = size ? posix_fallocate(fd, 0, size) : 0;
	int cause = lacks_room ?: write_all(fd, &(struct file_content){ write_bytes, &bytes });

	if (ftruncate(fd, lacks_room ? destination->old.st_size : size) || fsync(fd))
		cause = cause ?: errno;
	return close_after(cause, fd);
}

static mode_t mode_of_new_files(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static int set_permissions(int fd, const struct destination *destination)
{
	const struct stat *old = &destination->old;

	if (!destination->exists)
		return fchmod(fd, mode_of_new_files()) ? errno : 0;

	AUTO(memory) char *list = allocate(XATTR_SIZE_MAX, 1);
	ssize_t size = getxattr(destination->path, ACCESS_LIST, list, XATTR_SIZE_MAX);

	if (fchown(fd, old->st_uid, old->st_gid) || fchmod(fd, old->st_mode & ACCESSPERMS))
		return errno;
	return size > 0 && fsetxattr(fd, ACCESS_LIST, list, size, 0) ? errno : 0;
}

static int write_and_rename(const struct destination *destination, const struct file_content *content)
{
	const char *path = destination->path;
	AUTO(memory) char *temporary = format_text("%.*s.rdmascope-XXXXXX", folder_length(path), path);
	int fd = mkostemp(temporary, O_CLOEXEC);

	if (fd < 0)
		return errno;

	int cause = set_permissions(fd, destination) ?: write_all(fd, content);

	if (!cause && fsync(fd))
		cause = errno;
	cause = close_after(cause, fd);
	if (!cause && rename(temporary, path))
		cause = errno;
	if (cause)
		unlink(temporary);
	return cause;
}

/* We may write the file, but not put a like one in its place: it or its folder is another's, or it is a mount. */
static bool cannot_be_swapped(int cause)
{
	return cause == EPERM || cause == EACCES || cause == EROFS || cause == EBUSY || cause == EINVAL;
}

static int write_regular(const struct destination *destination, const struct file_content *content)
{
	sigset_t all, before;

	/* A signal waits until the file is whole, and no temporary one is left. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);

	int cause = write_and_rename(destination, content);

	if (destination->exists && cannot_be_swapped(cause))
		cause = overwrite(destination, content);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return cause;
}

int file_replace_with(const char *path, const struct file_kind *kind, const struct file_content *content,
		      struct error *error)
{
	AUTO(destination) struct destination destination = destination_of(path);
	int cause;

	if (inspect(&destination, path, kind, error))
		return -1;
	if (destination.descriptor != NO_DESCRIPTOR)
		cause = write_all(destination.descriptor, content);
	else if (destination.exists && !S_ISREG(destination.old.st_mode))
		cause = write_to_device(path, content);
	else
		cause = write_regular(&destination, content);
	return cause ? cannot_write(path, cause, error) : 0;
}

int file_replace(const char *path, const struct file_kind *kind, const void *data, size_t size, struct error *error)
{
	struct out bytes = { .data = (char *)data, .used = size };

	return file_replace_with(path, kind, &(struct file_content){ write_bytes, &bytes }, error);
}
