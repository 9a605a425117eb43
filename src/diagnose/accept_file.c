/* The lines of an accept file, as people type them or paste them from a check. */
#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <strings.h>

#include "base/parse.h"
#include "diagnose/accept.h"

#define BLANKS " \t"
#define FORM "a line is RULE [NODE [port N]], with NODE in quotes if need be"

enum { LAST_PORT = 65535 }; /* a device in switchdev mode has a port for each of its functions */

static char *skip_blanks(char *text)
{
	return text + strspn(text, BLANKS);
}

static char *take_word(char **line)
{
	char *word = strsep(line, BLANKS);

	*line = *line ? skip_blanks(*line) : strchr(word, '\0');
	return word;
}

static bool is_severity(const char *word)
{
	return !strcasecmp(word, "ERROR") || !strcasecmp(word, "WARN") || !strcasecmp(word, "WARNING") ||
	       !strcasecmp(word, "INFO");
}

static bool starts_with_port(const char *text)
{
	return strncasecmp(text, "port", 4) == 0 && !isalpha((unsigned char)text[4]);
}

/* "port 7" does, and "port switch" within a name does not. */
static bool starts_port_number(char *text)
{
	return starts_with_port(text) && (isdigit((unsigned char)*skip_blanks(text + 4)) || !text[4]);
}

/* A name may hold "#3", as in "rack #3 port 1". */
static bool starts_comment(char *text)
{
	return *text == '#' &&
	       !(isdigit((unsigned char)text[1]) && starts_port_number(skip_blanks(text + strcspn(text, BLANKS))));
}

/* One end names a cable well enough, so the other counts as a comment. */
static bool is_end(char *text)
{
	return !*text || starts_comment(text) || strncmp(text, "<->", 3) == 0;
}

/* A heading gives the GUID after a name that many nodes have. */
static bool starts_guid(const char *text, uint64_t *guid)
{
	return strncmp(text++, "(0x", 3) == 0 && scan_uint(&text, 0, guid) && *text == ')';
}

static const char *keep_node(struct acceptance *acceptance, const char *name, uint64_t guid)
{
	bool is_guid = guid || (is_uint(name, 0, &guid) && (guid > UINT32_MAX || strncasecmp(name, "0x", 2) == 0));
	AUTO(memory) char *node = is_guid ? format_text(GUID_AS_NODE, guid) : copy_text(name);

	return arena_copy(&acceptance->arena, node);
}

/* NULL if there is none. */
static const char *take_node(struct acceptance *acceptance, char **cursor)
{
	char *start = *cursor, *end = start;
	char *closing = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;
	uint64_t guid = 0, found;

	if (closing) {
		start++;
		end = closing;
		*cursor = skip_blanks(closing + 1);
	}
	while (!closing && !is_end(*cursor) && !starts_port_number(*cursor) && !starts_guid(*cursor, &found)) {
		end = *cursor + strcspn(*cursor, BLANKS);
		*cursor = skip_blanks(end);
	}
	if (starts_guid(*cursor, &found)) {
		guid = found;
		*cursor = skip_blanks(strchr(*cursor, ')') + 1);
	}

	AUTO(memory) char *name = strndup(start, end - start);

	return guid || *trim(name) ? keep_node(acceptance, trim(name), guid) : NULL;
}

/* What follows in brackets is the port's label on the panel. */
static bool take_port(char **cursor, int *port)
{
	const char *digits = skip_blanks(*cursor + strlen("port"));
	uint64_t number;

	if (!scan_uint(&digits, 10, &number) || number > LAST_PORT)
		return false;
	*port = (int)number;
	*cursor = skip_blanks(*cursor + (digits - *cursor));
	if (**cursor == '(' && strchr(*cursor, ')'))
		*cursor = skip_blanks(strchr(*cursor, ')') + 1);
	return true;
}

/* The heading of a finding about several ports parts them with commas. */
static int parse_places(struct acceptance *acceptance, struct accepted_place place, char *text, struct error *error)
{
	for (bool has_more = true; has_more;) {
		char *start = text;

		place.port = ANY_PORT;
		place.node = take_node(acceptance, &text);
		if (!place.node || (starts_with_port(text) && !take_port(&text, &place.port)))
			return fail(error, "'%.80s' is not a node, or a node and a port: " FORM, start);
		has_more = *text == ',' && !is_uint(skip_blanks(text + 1), 10, &(uint64_t){ 0 });
		if (!has_more && *text != '#' && !is_end(text))
			return fail(error, "'%.80s' is not one port: give each port a line of its own", start);
		PUSH(&acceptance->places, place);
		text = skip_blanks(text + has_more);
	}
	return 0;
}

static int parse_line(struct acceptance *acceptance, struct accepted_place place, char *line, struct error *error)
{
	char *name = take_word(&line);

	if (*line && is_severity(name))
		name = take_word(&line);

	const struct rule *rule = rule_named(name, acceptance->scopes);

	if (!rule)
		return fail(error, "'%.80s' is not a rule of this check: --help lists them", name);
	if (fnmatch("[0-9]* finding*", line, 0) == 0)
		return fail(error, "this is the heading of a group: name its places, or write '%s' alone for all",
			    name);
	place.rule = rule->name;
	if (*line && *line != '#')
		return parse_places(acceptance, place, line, error);
	PUSH(&acceptance->places, place);
	return 0;
}

int acceptance_parse(struct acceptance *acceptance, struct file *file, struct error *error)
{
	for (char *line; (line = file_next_line(file));) {
		struct accepted_place anywhere = { "", ANY_PORT, .path = file->path, .line = file->line };

		/* A no-break space comes with text that was copied from a page. */
		for (char *space = line; (space = strstr(space, "\xc2\xa0"));)
			space[0] = space[1] = ' ';
		line = trim(line);
		if (*line && *line != '#' && parse_line(acceptance, anywhere, line, error))
			return fail_within(error, "%s line %u", file->path, file->line);
	}
	acceptance_sort(acceptance);
	return 0;
}
