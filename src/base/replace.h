/* The one way in which files are written: only over a file of the same kind, and whole or not at all. */
#pragma once

#include "base/out.h"

struct file_kind {
	const char *name;  /* as in "it is not NAME" */
	const char *start; /* an extended regular expression that matches in the first 2 KiB of each, once unpacked */
};

/*
 * Fails if path is read-only, or holds something else. It may be missing, empty, a device, a pipe, or "-" for standard
 * output. The kind is NULL if the caller has read the file and knows it. Writing asks again: ask before long work.
 */
int file_may_replace(const char *path, const struct file_kind *kind, struct error *error);

/* Follows symbolic links, and keeps the old file's owner and permissions. */
int file_replace(const char *path, const struct file_kind *kind, const void *data, size_t size, struct error *error);

/* The same, for what need not be held in memory first. */
struct file_content {
	void (*write)(struct out *out, const void *owner);
	const void *owner;
};

int file_replace_with(const char *path, const struct file_kind *kind, const struct file_content *content,
		      struct error *error);

/* "-", /dev/stdout and their like. */
bool path_is_standard_output(const char *path);
