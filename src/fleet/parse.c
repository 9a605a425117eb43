/*
 * Finds the documents in a file, and whose each is. There are three forms:
 *   bare       documents one after another; each names its host, or else the file does
 *   prefixed   "gpu01: LINE", as pdsh and clush print; the lines of several hosts may be mixed
 *   gathered   a list of hosts between two lines of dashes and then their lines, as clush -b and dshbak print
 */
#include <ctype.h>
#include <uthash.h>

#include "base/hostlist.h"
#include "base/parse.h"
#include "fleet/fleet.h"
#include "host/saved.h"

#define BLANKS " \t"

/* A host, or several with the same output. */
struct speaker {
	UT_hash_handle hh;
	const char *hosts; /* NULL in a bare file */
	struct out document;
	unsigned depth; /* of the braces that are open in it */
	bool has_answered;
	const char *remark; /* the first thing that it said besides */
};

struct parser {
	struct fleet *fleet;
	struct file *file;
	struct speaker *speakers, *current, bare;
	size_t first_host;
	bool is_prefixed;
};

static struct speaker *speaker_named(struct parser *parser, const char *hosts)
{
	struct speaker *speaker;

	HASH_FIND_STR(parser->speakers, hosts, speaker);
	if (speaker)
		return speaker;
	speaker = NEW(struct speaker);
	speaker->hosts = fleet_keep(parser->fleet, hosts);
	HASH_ADD_KEYPTR(hh, parser->speakers, speaker->hosts, strlen(hosts), speaker);
	return speaker;
}

static void parser_cleanup(struct parser *parser)
{
	struct speaker *speaker = parser->speakers;

	HASH_CLEAR(hh, parser->speakers);
	for (struct speaker *next; speaker; speaker = next) {
		next = speaker->hh.next;
		out_cleanup(&speaker->document);
		free(speaker);
	}
	out_cleanup(&parser->bare.document);
}

/* "gpu01" for "saved/gpu01.json". */
static const char *name_of_file(struct parser *parser)
{
	static const char *const endings[] = { ".gz", ".json", ".txt", ".out" };
	AUTO(memory) char *name = copy_text(basename(parser->file->path));

	for (size_t at = 0; at < COUNT_OF(endings); at++) {
		char *dot = strrchr(name, '.');

		if (dot && dot > name && strcasecmp(dot, endings[at]) == 0)
			*dot = '\0';
	}
	return fleet_keep(parser->fleet, name);
}

/* srun labels lines by the number of their task, which is no name. */
static int add_for_each_name(struct parser *parser, const struct speaker *speaker, struct fleet_host host,
			     struct error *error)
{
	AUTO(hostlist) struct hostlist list = { 0 };

	if (!speaker->hosts || (host.name && is_uint(speaker->hosts, 10, &(uint64_t){ 0 }))) {
		host.name = host.name ?: name_of_file(parser);
		return fleet_add(parser->fleet, host, error);
	}
	if (hostlist_parse(&list, speaker->hosts, error))
		return -1;
	FOR_EACH(name, &list.names) {
		host.name = fleet_keep(parser->fleet, *name);
		if (fleet_add(parser->fleet, host, error))
			return -1;
	}
	return 0;
}

static void remark(struct parser *parser, struct speaker *speaker, const char *text)
{
	AUTO(memory) char *start = speaker->remark ? NULL : format_text("%.160s", text);

	speaker->remark = speaker->remark ?: fleet_keep(parser->fleet, start);
}

/* A file that holds some other JSON was named by mistake, but one host's bad answer must not stop the rest. */
static int end_document(struct parser *parser, struct speaker *speaker, struct error *error)
{
	struct error cause;
	bool is_json;
	AUTO(host) struct host *host = host_from_json(out_string(&speaker->document), &is_json, &cause);

	out_cleanup(&speaker->document);
	speaker->document = (struct out){ 0 };
	speaker->depth = 0;
	speaker->has_answered |= host != NULL;
	if (host)
		return add_for_each_name(parser, speaker, fleet_describe(parser->fleet, host), error);
	if (!speaker->hosts && (is_json || speaker->has_answered))
		return fail(error, "the document that ends here %s", cause.message);

	AUTO(memory) char *why = format_text("its document %s", cause.message);

	speaker->remark = fleet_keep(parser->fleet, why);
	return 0;
}

/* Gives the end of the document, or of the line. A string never spans lines. */
static const char *follow_braces(const char *text, unsigned *depth)
{
	while (*(text += strcspn(text, "\"{}"))) {
		char mark = *text++;

		if (mark == '"') {
			while (*(text += strcspn(text, "\"\\")) == '\\' && text[1])
				text += 2;
			text += *text != '\0';
		} else if (!(*depth += mark == '{' ? 1 : -1)) {
			break;
		}
	}
	return text;
}

/* Brackets and commas are those of an array of documents. A warning may have come between a document's lines. */
static int take_line(struct parser *parser, struct speaker *speaker, const char *line, struct error *error)
{
	if (speaker->depth && strncmp(line, "{\"schema\"", strlen("{\"schema\"")) == 0 &&
	    end_document(parser, speaker, error))
		return -1;
	while (*(line += strspn(line, speaker->depth ? BLANKS : BLANKS "[],"))) {
		if (speaker->depth ? strncmp(line, "rdmascope:", strlen("rdmascope:")) == 0 : *line != '{') {
			remark(parser, speaker, line);
			break;
		}

		const char *end = follow_braces(line, &speaker->depth);

		if (speaker->document.used <= SAVED_HOST_SIZE_LIMIT)
			out_bytes(&speaker->document, line, end - line);
		if (!speaker->depth && end_document(parser, speaker, error))
			return -1;
		line = end;
	}
	return 0;
}

/* The length of the list of hosts that starts a line such as "gpu[01-03] (3): text"; 0 if there is none. */
static size_t prefix_length(const char *line, const char **rest)
{
	size_t length = 0;

	while (isalnum((unsigned char)line[length]) || (length && line[length] && strchr("-_.@[],", line[length])))
		length++;
	*rest = line + length;
	if (strncmp(*rest, " (", 2) == 0 && (*rest)[2 + strspn(*rest + 2, "0123456789")] == ')')
		*rest = strchr(*rest, ')') + 1;
	if (**rest != ':' || !strchr(BLANKS, (*rest)[1]))
		return 0;
	*rest += 1 + strspn(*rest + 1, BLANKS);
	return length;
}

static bool is_of_the_tool(const char *line)
{
	return strncmp(line, "clush: ", strlen("clush: ")) == 0 || strncmp(line, "pdsh@", strlen("pdsh@")) == 0;
}

static bool is_dashes(const char *line)
{
	enum { FEWEST = 8 };
	size_t count = strspn(line, "-");

	return count >= FEWEST && strchr("\r\n", line[count + strspn(line + count, BLANKS)]);
}

/* "ssh: connect to host" looks like a host's line too, so the form needs a surer sign. */
static bool names_its_hosts(const char *text)
{
	for (const char *rest; *(text += strspn(text, BLANKS "\r\n")); text += strcspn(text, "\r\n"))
		if (is_of_the_tool(text) || (prefix_length(text, &rest) && *rest == '{'))
			return true;
	return false;
}

/* The tools say "pdsh@login: gpu07: ssh exited with exit code 255" and "clush: gpu[07,09] (2): command timeout". */
static int take_prefixed(struct parser *parser, char *line, struct error *error)
{
	const char *rest;

	if (is_of_the_tool(line) && prefix_length(line, &rest))
		line += rest - line;

	size_t length = prefix_length(line, &rest);

	if (!length)
		return 0;
	line[length] = '\0';
	return take_line(parser, speaker_named(parser, line), rest, error);
}

/* Of the line just given out, which with the next two may be the heading of a block. */
static bool starts_heading(const struct file *file, const char *line)
{
	const char *hosts = file->data + file->read_to, *end = hosts + strcspn(hosts, "\r\n");

	return is_dashes(line) && isalnum((unsigned char)*hosts) && is_dashes(end + strspn(end, "\r\n"));
}

/* dshbak takes pdsh itself for a host, whose lines then start with those of the hosts that failed. */
static void take_heading(struct parser *parser)
{
	char *line = file_next_line(parser->file);
	bool is_pdsh = is_of_the_tool(line);

	parser->current = is_pdsh ? &parser->bare : speaker_named(parser, strsep(&line, BLANKS));
	parser->is_prefixed |= is_pdsh;
	file_next_line(parser->file);
}

/* The errors of other hosts come before and after the blocks, with their prefixes. */
static int take_lines(struct parser *parser, struct error *error)
{
	const char *rest;

	parser->is_prefixed = names_its_hosts(parser->file->data + parser->file->read_to);
	for (char *line; (line = file_next_line(parser->file));) {
		line = trim(line);

		bool is_in_a_block = parser->current != &parser->bare && !is_of_the_tool(line);
		int failed = 0;

		if (starts_heading(parser->file, line))
			take_heading(parser);
		else if (parser->is_prefixed && !is_in_a_block && prefix_length(line, &rest))
			failed = take_prefixed(parser, line, error);
		else
			failed = take_line(parser, parser->current, line, error);
		if (failed)
			return fail_within(error, "%s line %u", parser->file->path, parser->file->line);
	}
	return 0;
}

static int finish(struct parser *parser, struct speaker *speaker, struct error *error)
{
	if (speaker->depth && end_document(parser, speaker, error))
		return -1;
	if (speaker->has_answered)
		return 0;
	return add_for_each_name(parser, speaker, (struct fleet_host){ .silence = speaker->remark ?: "nothing came" },
				 error);
}

int fleet_parse(struct fleet *fleet, struct file *file, struct error *error)
{
	AUTO(parser) struct parser parser = { fleet, file, .current = &parser.bare, .first_host = fleet->hosts.count };

	if (take_lines(&parser, error))
		return -1;
	for (struct speaker *speaker = parser.speakers; speaker; speaker = speaker->hh.next)
		if (finish(&parser, speaker, error))
			return fail_within(error, "%s", file->path);
	if ((!parser.speakers || parser.bare.depth) && finish(&parser, &parser.bare, error))
		return fail_within(error, "%s", file->path);
	if (!parser.speakers && fleet->hosts.count == parser.first_host + 1)
		fleet->hosts.items[parser.first_host].file_name = name_of_file(&parser);
	return 0;
}
