#include "diagnose/accept.h"

#include <strings.h>

#include "base/file.h"
#include "base/parse.h"

static char *take_word(char **line)
{
	char *word = strsep(line, " \t");

	*line = *line ? trim(*line) : NULL;
	return word;
}

static bool is_severity(const char *word)
{
	return !strcasecmp(word, "ERROR") || !strcasecmp(word, "WARN") || !strcasecmp(word, "WARNING") ||
	       !strcasecmp(word, "INFO");
}

static void add_place(struct acceptance *acceptance, const struct rule *rule, char *text)
{
	struct accepted_place place = { rule, .port = -1 };
	char *last = text + strlen(text);
	uint64_t number;

	while (last > text && !strchr(" \t", last[-1]))
		last--;
	if (last > text && is_uint(last, 10, &number) && number < UINT8_MAX) {
		AUTO(memory) char *before = format_text("%.*s", (int)(last - text), text);
		size_t length = strlen(trim(before));

		if (length > strlen("port") && strcasecmp(before + length - strlen("port"), "port") == 0) {
			text[length - strlen("port")] = '\0';
			place.port = number;
		}
	}
	text = trim(text);

	size_t length = strlen(text);
	bool is_quoted = length > 1 && text[0] == '"' && text[length - 1] == '"';

	place.node = arena_text(&acceptance->arena, text + is_quoted, length - 2 * is_quoted);
	PUSH(&acceptance->places, place);
}

static int parse_file(struct acceptance *acceptance, struct file *file, struct error *error)
{
	for (char *line; (line = file_next_line(file));) {
		line = trim(line);
		if (!*line || *line == '#')
			continue;

		const char *name = take_word(&line);

		if (line && is_severity(name))
			name = take_word(&line);

		const struct rule *rule = rule_named(name, acceptance->scopes);

		if (!rule)
			return fail_at_line(error, file, "'%s' is not a rule: --help lists them", name);
		if (!line) {
			PUSH(&acceptance->places, (struct accepted_place){ rule });
			continue;
		}
		/* One end names a cable well enough. */
		*(strstr(line, "<->") ?: strchr(line, '\0')) = '\0';
		add_place(acceptance, rule, trim(line));
	}
	return 0;
}

int acceptance_skip(struct acceptance *acceptance, const char *names, struct error *error)
{
	char *rest = arena_text(&acceptance->arena, names, strlen(names));

	for (char *name; (name = strsep(&rest, ","));) {
		const struct rule *rule = rule_named(trim(name), acceptance->scopes);

		if (!rule)
			return fail_usage(error, "--skip: '%s' is not a rule", name);
		PUSH(&acceptance->skipped, rule);
	}
	return 0;
}

int acceptance_read(struct acceptance *acceptance, const struct option_list *skip, const struct option_list *paths,
		    struct error *error)
{
	FOR_EACH(names, skip)
		if (acceptance_skip(acceptance, *names, error))
			return -1;
	FOR_EACH(path, paths) {
		AUTO(file) struct file file = { 0 };

		if (file_read_text(&file, *path, error) || parse_file(acceptance, &file, error))
			return -1;
	}
	return 0;
}

static bool names_node(const char *text, const struct finding_port *port)
{
	size_t length = strlen(text);
	uint64_t guid;

	if (strncmp(text, port->name, length) == 0 && !port->name[length + strspn(port->name + length, " ")])
		return true;
	return is_uint(text, 0, &guid) && guid == port->guid;
}

/* A NULL port is the place of a finding that has none. */
static bool accepts_port(const struct acceptance *acceptance, const struct rule *rule, const struct finding_port *port)
{
	FOR_EACH(place, &acceptance->places) {
		if (strcmp(place->rule->name, rule->name) != 0 || !place->node != !port)
			continue;
		if (!port || !place->node ||
		    (names_node(place->node, port) && (place->port < 0 || (unsigned)place->port == port->number)))
			return true;
	}
	return false;
}

/* One port of a dead switch does not excuse the others. */
static bool is_accepted(const struct acceptance *acceptance, const struct finding *finding)
{
	size_t accepted = 0;

	if (!finding->ports.count)
		return accepts_port(acceptance, finding->rule, NULL);
	FOR_EACH(port, &finding->ports)
		accepted += accepts_port(acceptance, finding->rule, port);
	return accepted >= (finding->is_link ? 1 : finding->ports.count);
}

static bool is_skipped(const struct acceptance *acceptance, const struct rule *rule)
{
	FOR_EACH(skipped, &acceptance->skipped)
		if (strcmp((*skipped)->name, rule->name) == 0)
			return true;
	return false;
}

void acceptance_apply(const struct acceptance *acceptance, enum rule_scope scope, struct findings *findings)
{
	size_t kept = 0;

	FOR_EACH(skipped, &acceptance->skipped)
		if (rule_named((*skipped)->name, scope))
			findings_not_run(findings, rule_named((*skipped)->name, scope), "skipped");
	FOR_EACH(finding, &findings->list) {
		bool skipped = is_skipped(acceptance, (*finding)->rule);

		if (skipped || is_accepted(acceptance, *finding)) {
			findings->summary.accepted += !skipped;
			free((*finding)->ports.items);
		} else {
			findings->list.items[kept++] = *finding;
		}
	}
	findings->list.count = kept;
}

void acceptance_cleanup(struct acceptance *acceptance)
{
	arena_cleanup(&acceptance->arena);
	free(acceptance->places.items);
	free(acceptance->skipped.items);
}
