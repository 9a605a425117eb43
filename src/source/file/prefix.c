/* What pdsh, a log or a mail has put before each line of a tool's output. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "source/file/load.h"

enum { LINES_SEARCHED = 1000, LONGEST_PREFIX = 160, LONGEST_START = 160 };

/* Times differ from line to line, so a prefix is known by its form: so many words, and the mark that ends the last. */
struct prefix {
	const char *text;
	size_t length;
	unsigned words;
	char mark;	/* 0 if only a space ends it */
	unsigned marks; /* in the last word */
};

static bool starts_a_listing(const char *text)
{
	static const char *const patterns[] = {
		"vendid=0x*",	"Switch*\"S-*", "Ca[ \t#]*\"H-*",	"Switch: 0x*",
		"Switch 0x*:*", "CA: *:*",	"[CS][AW]  *[0-9] 0x*", "0x???????????????? \"*",
	};
	char start[LONGEST_START];
	size_t length = 0;

	for (; length < sizeof(start) - 1 && !strchr("\r\n", text[length]); length++)
		start[length] = text[length];
	start[length] = '\0';
	for (size_t at = 0; at < COUNT_OF(patterns); at++)
		if (fnmatch(patterns[at], start, 0) == 0)
			return true;
	return false;
}

static char *next_line(char *line)
{
	line += strcspn(line, "\r\n");
	return line + strspn(line, "\r\n");
}

static struct prefix prefix_of(const char *text, size_t length)
{
	while (length && isspace((unsigned char)text[length - 1]))
		length--;

	struct prefix prefix = { text, length,
				 .mark = length && ispunct((unsigned char)text[length - 1]) ? text[length - 1] : '\0' };

	for (size_t at = 0; at < length; at++) {
		bool starts_word = !isspace((unsigned char)text[at]) && (!at || isspace((unsigned char)text[at - 1]));

		prefix.words += starts_word;
		prefix.marks = (starts_word ? 0 : prefix.marks) + (text[at] == prefix.mark);
	}
	return prefix;
}

/* That of the first line that belongs to a listing. */
static struct prefix find_prefix(char *line)
{
	for (unsigned lines = 0; *line && lines < LINES_SEARCHED; lines++, line = next_line(line))
		for (size_t at = 0; at < LONGEST_PREFIX && !strchr("\r\n", line[at]); at++)
			if ((!at || !isalnum((unsigned char)line[at - 1])) && strchr("vSC0", line[at]) &&
			    starts_a_listing(line + at))
				return prefix_of(line, at);
	return (struct prefix){ 0 };
}

/* 0 if the line has none of that form. */
static size_t prefix_length(const struct prefix *prefix, const char *line)
{
	const char *at = line + strspn(line, " \t");

	for (unsigned words = 1; words < prefix->words; words++) {
		at += strcspn(at, " \t\r\n");
		at += strspn(at, " \t");
	}

	size_t length = strcspn(at, " \t\r\n");

	if (!prefix->mark)
		return at + length - line;
	for (size_t taken = 0, marks = 0; taken < length; taken++)
		if (at[taken] == prefix->mark && ++marks == prefix->marks)
			return at + taken + 1 - line;
	return 0;
}

int file_blank_prefixes(struct file *file, struct error *error)
{
	struct prefix prefix = find_prefix(file->data + file->read_to);

	if (!prefix.words)
		return 0;

	AUTO(memory) char *host = format_text("%.*s", (int)prefix.length, prefix.text);
	bool names_host = prefix.words == 1 && prefix.mark == ':' && isalpha((unsigned char)*host);

	for (char *line = file->data + file->read_to; *line; line = next_line(line)) {
		size_t length = prefix_length(&prefix, line);
		bool is_of_other_host = names_host && (length != prefix.length || memcmp(line, host, length) != 0);

		if (is_of_other_host && length && starts_a_listing(line + length + strspn(line + length, " ")))
			return fail(error, "%s has the output of several hosts: keep that of one, as with grep '^%s'",
				    file->path, host);
		if (!is_of_other_host)
			memset(line, ' ', length);
	}

	/* This is how syslog writes a tab. */
	for (char *tab = file->data; (tab = strstr(tab, "#011"));)
		memset(tab, ' ', strlen("#011"));
	return 0;
}
