/* One command a line, with comments after '#', quoted words, and lines continued by a backslash. */
#include <stdio.h>

#include "base/file.h"
#include "compat/rdma/rdma.h"

#define SPACES " \t\r\n"

struct words {
	char **items;
	size_t count, capacity;
};

/* Standard input is read a line at a time, so that a program can hold a conversation. */
struct batch {
	struct file file;
	bool is_stdin, is_too_long;
	char *typed;
};

static void batch_cleanup(struct batch *batch)
{
	file_cleanup(&batch->file);
	free(batch->typed);
}

static char *next_line(struct batch *batch)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";

	if (!batch->is_stdin)
		return file_next_line(&batch->file);
	batch->typed = batch->typed ?: allocate(LINE_LENGTH_LIMIT + 2, 1);
	if (!fgets(batch->typed, LINE_LENGTH_LIMIT + 2, stdin))
		return NULL;
	batch->file.line++;
	return batch->typed + (rdma_abbreviates(byte_order_mark, batch->typed) ? strlen(byte_order_mark) : 0);
}

static bool next_command(struct batch *batch, struct out *command)
{
	command->used = 0;
	for (char *line; (line = next_line(batch));) {
		size_t length = strcspn(line, "#\r\n");
		bool is_cut = batch->is_stdin && !strchr(line, '\n') && !feof(stdin);
		bool goes_on = length && line[length - 1] == '\\';

		out_bytes(command, line, length - goes_on);
		if (is_cut || command->used > LINE_LENGTH_LIMIT) {
			batch->is_too_long = true;
			return false;
		}
		if (!goes_on)
			return true;
	}
	return command->used;
}

static int split(char *text, struct words *words, struct error *error)
{
	for (char *end; *(text += strspn(text, SPACES)); text = end) {
		if (*text == '\'' || *text == '"') {
			end = strchr(text + 1, *text);
			if (!end)
				return fail(error, "a quote is not closed");
			text++;
		} else {
			end = text + strcspn(text, SPACES);
		}
		PUSH(words, text);
		if (*end)
			*end++ = '\0';
	}
	PUSH(words, NULL);
	return 0;
}

static int run_line(struct rdma *rdma, const char *line, struct error *error)
{
	AUTO(memory) char *text = copy_text(line);
	AUTO(vector) struct words words = { 0 };

	if (split(text, &words, error))
		return -1;
	rdma->words = words.items;
	return *rdma->words ? rdma_execute(rdma, error) : 0;
}

int rdma_batch(struct rdma *rdma, const char *path, bool force, struct error *error)
{
	AUTO(batch) struct batch batch = { .is_stdin = strcmp(path, "-") == 0 };
	AUTO(out) struct out command = { 0 };
	const char *name = batch.is_stdin ? "standard input" : path;
	int result = 0;

	if (!batch.is_stdin && file_read_text(&batch.file, path, error))
		return -1;
	while ((force || !result) && !rdma->printer.out->write_errno && next_command(&batch, &command)) {
		int status = run_line(rdma, out_string(&command), error);

		if (status || batch.is_stdin)
			out_flush(rdma->printer.out);
		if (batch.is_stdin)
			rdma->has_devices = false; /* the next line may be long in coming */
		if (status) {
			context_warn(rdma->context, "%s line %u: %s", name, batch.file.line,
				     status < 0 ? error->message : "the command failed");
			result = RDMA_FAILED;
		}
	}
	if (batch.is_too_long)
		return fail(error, "%s line %u: a command has a NUL byte, or is longer than the limit of %d MiB", name,
			    batch.file.line, LINE_LENGTH_LIMIT >> 20);
	return result;
}
