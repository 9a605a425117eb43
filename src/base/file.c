#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/out.h"

enum { READ_SIZE = 64 * 1024 };
enum { MOST_RETURNS = 8 }; /* before one LF: each terminal on the way to a log may add one */

static int read_all(int fd, struct out *bytes, size_t limit)
{
	struct stat status;

	if (fstat(fd, &status))
		return errno;
	if ((size_t)status.st_size > limit)
		return EFBIG;
	for (;;) {
		ssize_t got = read(fd, out_reserve(bytes, READ_SIZE), READ_SIZE);

		if (got <= 0)
			return got ? errno : 0;
		bytes->used += got;
		if (bytes->used > limit)
			return EFBIG;
	}
}

int file_open(const char *path, struct error *error)
{
	int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? fail(error, "cannot open %s: %s", path, strerror(errno)) : fd;
}

static int read_within(struct file *file, const char *path, size_t limit, struct error *error)
{
	int fd = file_open(path, error);
	struct out bytes = { 0 };

	*file = (struct file){ .path = path };
	if (fd < 0)
		return -1;

	int cause = read_all(fd, &bytes, limit);

	close(fd);
	out_string(&bytes);
	file->data = bytes.data;
	file->size = bytes.used;
	if (cause == EFBIG)
		return fail(error, "%s is larger than the limit of %zu MiB", path, limit >> 20);
	return cause ? fail(error, "cannot read %s: %s", path, strerror(cause)) : 0;
}

int file_read(struct file *file, const char *path, struct error *error)
{
	return read_within(file, path, FILE_SIZE_LIMIT, error);
}

static int convert_utf16(struct file *file, struct error *error)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");

	if (converter == (iconv_t)-1)
		return fail(error, "%s: cannot convert UTF-16 on this system: save it as UTF-8", file->path);

	size_t left = file->size, room = 2 * file->size;
	char *converted = allocate(room + 1, 1), *from = file->data, *to = converted;
	bool failed = iconv(converter, &from, &left, &to, &room) == (size_t)-1;

	iconv_close(converter);
	free(file->data);
	file->data = converted;
	file->size = to - converted;
	return failed ? fail(error, "%s is damaged UTF-16", file->path) : 0;
}

static bool starts_with(const struct file *file, const char *mark)
{
	return strncmp(file->data, mark, strlen(mark)) == 0;
}

void file_skip_byte_order_mark(struct file *file)
{
	if (starts_with(file, "\xef\xbb\xbf"))
		file->read_to = 3;
}

int file_decode_text(struct file *file, struct error *error)
{
	if ((starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff")) && convert_utf16(file, error))
		return -1;
	file_skip_byte_order_mark(file);

	unsigned line = 1, line_ends = 0; /* a lone CR ends a line too */

	for (size_t at = 0; at < file->size; at++) {
		size_t length = strcspn(file->data + at, "\r\n");

		at += length;
		if (line_ends >= LINE_LIMIT)
			return fail(error, "%s has more than the limit of %d lines", file->path, LINE_LIMIT);
		if (length > LINE_LENGTH_LIMIT)
			return fail(error, "%s line %u is longer than the limit of %d MiB", file->path, line,
				    LINE_LENGTH_LIMIT >> 20);
		if (at < file->size && !file->data[at])
			return fail(error, "%s line %u has a NUL byte: this is not a text file", file->path, line);
		line += file->data[at] == '\n';
		line_ends += file->data[at] != '\r' || file->data[at + 1] != '\n';
	}
	return 0;
}

int file_read_text_within(struct file *file, const char *path, size_t limit, struct error *error)
{
	return read_within(file, path, limit, error) ? -1 : file_decode_text(file, error);
}

int file_read_text(struct file *file, const char *path, struct error *error)
{
	return file_read_text_within(file, path, TEXT_SIZE_LIMIT, error);
}

char *file_next_line(struct file *file)
{
	if (file->read_to >= file->size)
		return NULL;

	char *line = file->data + file->read_to, *end = line + strcspn(line, "\r\n");
	size_t returns = 0;

	while (returns < MOST_RETURNS && end[returns] == '\r')
		returns++;

	file->read_to = end - file->data + (end[returns] == '\n' ? returns + 1 : 1);
	file->line++;
	*end = '\0';
	return line;
}

void file_cleanup(struct file *file)
{
	free(file->data);
	file->data = NULL;
}

char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}
