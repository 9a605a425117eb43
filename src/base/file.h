/* Reads whole files. */
#pragma once

#include "base/out.h"

/* Above the largest real files, and low enough to be reached in a few seconds. docs/files.md lists them. */
enum { FILE_SIZE_LIMIT = 768 << 20, TEXT_SIZE_LIMIT = 32 << 20, LINE_LENGTH_LIMIT = 1 << 20, LINE_LIMIT = 1 << 21 };

/* AUTO(file) frees a local one. */
struct file {
	const char *path;
	char *data; /* followed by a NUL */
	size_t size;
	size_t read_to; /* where the next line starts */
	unsigned line;	/* the number of the line last given out */
};

/* The path "-" is standard input. The first gives a descriptor, or -1. */
int file_open(const char *path, struct error *error);
int file_read(struct file *file, const char *path, struct error *error);

/* That of UTF-8. */
void file_skip_byte_order_mark(struct file *file);

/* Turns the bytes into UTF-8 as their byte order mark says. Refuses binary data and lines that are too long or too
 * many. */
int file_decode_text(struct file *file, struct error *error);

/* Both of the above, for what people write: up to TEXT_SIZE_LIMIT. */
int file_read_text(struct file *file, const char *path, struct error *error);

/* The same with a limit in whole MiB, as for JSON that is parsed whole and takes 300 times its size at worst. */
int file_read_text_within(struct file *file, const char *path, size_t limit, struct error *error);

/* The next line, cut in place at its LF, CRLF or CR; NULL at the end. */
char *file_next_line(struct file *file);

void file_cleanup(struct file *file);

/* An error at the line last given out. */
#define fail_at_line(error, file, ...) \
	(fail(error, __VA_ARGS__), fail_within(error, "%s line %u", (file)->path, (file)->line))

/* Cuts white space from both ends, in place. */
char *trim(char *text);
