#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../support/strict_json.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/replace.h"
#include "cli/commands.h"
#include "cli/dispatch.h"
#include "fuzz.h"

enum { INPUT_FD = 100, MOST_WORDS = 32 };

DECLARE_WRAPPED(out_to_fd);
DECLARE_WRAPPED(file_replace);

struct out WRAPPED(out_to_fd)(int fd)
{
	return REAL(out_to_fd)(INPUT_FD + fd);
}

int WRAPPED(file_replace)(UNUSED const char *path, UNUSED const struct file_kind *kind, UNUSED const void *data,
			  UNUSED size_t size, UNUSED struct error *error)
{
	return 0;
}

static void require(bool holds, const char *line, const char *fault, const char *text)
{
	if (holds)
		return;
	fprintf(stderr, "rdmascope %s: %s\n%s\n", line, fault, text);
	abort();
}

static void fill(int fd, const void *data, size_t size)
{
	int made = memfd_create("fuzz", 0);

	if (dup2(made, fd) < 0 || close(made) || write(fd, data, size) != (ssize_t)size)
		abort();
}

static bool is_harmless(const struct file *output)
{
	uint32_t code;

	for (size_t at = 0, length; at < output->size; at += length) {
		length = output->data[at] ? utf8_decode(output->data + at, &code) : 0;
		if (!length || (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0))
			return false;
	}
	return true;
}

static void check_output(const char *line, int fd)
{
	AUTO(memory) char *path = format_text("/dev/fd/%d", INPUT_FD + fd);
	AUTO(file) struct file output;
	struct error error;

	require(!file_read(&output, path, &error), line, "its output is lost", error.message);
	require(is_harmless(&output), line, "it printed what is not text", output.data);
	if (fd == STDOUT_FILENO && output.size && strstr(line, "--json"))
		require(json_object_put(parse_strict_json(output.data)), line, "it printed what is not JSON",
			output.data);
}

static void run_line(const char *line, const uint8_t *data, size_t size)
{
	AUTO(memory) char *words = format_text("rdmascope %s", line);
	AUTO(memory) char *text = format_text("%.*s", (int)size, (const char *)data);
	char *argv[MOST_WORDS] = { 0 };
	int argc = 0;

	for (char *rest = words, *word; (word = strsep(&rest, " "));)
		argv[argc++] = strcmp(word, TEXT) == 0 ? text : word;
	fill(INPUT_FD + STDOUT_FILENO, "", 0);
	fill(INPUT_FD + STDERR_FILENO, "", 0);
	dispatch(commands, argc, argv);
	check_output(line, STDOUT_FILENO);
	check_output(line, STDERR_FILENO);
}

int fuzz_commands(const char *const *lines, const uint8_t *data, size_t size)
{
	size_t count = 0;

	while (lines[count])
		count++;
	fill(INPUT_FD, data, size);
	for (size_t at = 0; at < count; at++)
		if (IS_REPLAY || at == size % count)
			run_line(lines[at], data, size);
	return 0;
}
