/* A command prints its columns, rules and queries from their rows, so its help is where they are read from. */
#include <ctype.h>

#include "base/file.h"
#include "generate.h"

#define PEER_PREFIX "peer_"

static const struct {
	const char *placeholder;
	int kind;
	const char *heading; /* a word in the heading of the list that has its values */
	const char *suffix;
} placeholders[] = {
	{ "COLUMNS", OFFER_LIST, "columns" },
	{ "EXPR", OFFER_WORDS, "columns" },
	{ "RULE", OFFER_WORDS, "rules" },
	{ "RULE[,RULE]", OFFER_LIST, "rules" },
	{ "NAME=VALUE", OFFER_WORDS, "thresholds", "=" },
	{ "NAMES", OFFER_LIST, "counters" },
	{ "QUERY", OFFER_WORDS, "queries" },
	{ "OPERATION", OFFER_WORDS, "operations" },
	{ "OBJECT", OFFER_WORDS, "objects" },
	{ "SNAPSHOT", OFFER_FILES },
	{ "OLD", OFFER_FILES },
	{ "NEW", OFFER_FILES },
	{ "DIR", OFFER_FOLDERS },
	{ "DEVICE", OFFER_DEVICES },
};

/* Two spaces or more part the cells. */
static struct help_line read_entry(struct arena *arena, const char *heading, char *line)
{
	AUTO(out) struct out rest = { 0 };

	for (char *gap = strstr(line, "  "); gap;) {
		char *cell = gap + strspn(gap, " ");

		*gap = '\0';
		gap = strstr(cell, "  ");
		out_str(&rest, rest.used ? ": " : "");
		out_bytes(&rest, cell, gap ? (size_t)(gap - cell) : strlen(cell));
	}
	return (struct help_line){ heading, line, arena_text(arena, out_string(&rest), rest.used) };
}

static void read_help(struct subject *subject)
{
	AUTO(out) struct out help = { 0 };
	const char *heading = "";

	subject->command->describe(&help);
	for (char *rest = arena_text(&subject->arena, out_string(&help), help.used); rest && *rest;) {
		char *line = strsep(&rest, "\n");

		if (*line == ' ') {
			PUSH(&subject->help, read_entry(&subject->arena, heading, trim(line)));
		} else {
			PUSH(&subject->help, (struct help_line){ .text = line });
			heading = line;
		}
	}
}

static void read_operands(struct subject *subject, const char *usage)
{
	for (char *rest = arena_text(&subject->arena, usage, strlen(usage)); rest;) {
		char *word = strsep(&rest, " []");

		if (isupper((unsigned char)*word))
			PUSH(&subject->operands, word);
	}
}

struct subject subject_of(const struct command *command)
{
	struct subject subject = { command, command ? command->name : "rdmascope" };
	struct context *context = arena_allocate(&subject.arena, sizeof(*context));
	void *options = command ? arena_allocate(&subject.arena, command->options_size + 1) : NULL;

	subject.options = command_options(command, context, options);
	if (command && command->describe)
		read_help(&subject);
	if (command && command->operands)
		read_operands(&subject, command->operands);
	return subject;
}

void subject_cleanup(struct subject *subject)
{
	option_set_cleanup(&subject->options);
	free(subject->help.items);
	free(subject->operands.items);
	arena_cleanup(&subject->arena);
}

static void add_word(struct out *words, const char *prefix, const char *word, int length, const char *suffix)
{
	out_printf(words, "%s%s%.*s%s", words->used ? " " : "", prefix, length, word, suffix ?: "");
}

static void add_entries(struct out *words, const struct subject *subject, const char *heading, const char *suffix)
{
	FOR_EACH(line, &subject->help) {
		if (!line->heading || !strcasestr(line->heading, heading))
			continue;
		add_word(words, "", line->term, (int)strlen(line->term), suffix);
		if (strstr(line->heading, PEER_PREFIX))
			add_word(words, PEER_PREFIX, line->term, (int)strlen(line->term), suffix);
	}
}

static void add_choices(struct out *words, const char *choices)
{
	while (*choices) {
		size_t length = strcspn(choices, "|");

		add_word(words, "", choices, (int)length, NULL);
		choices += length + (choices[length] == '|');
	}
}

struct offer offer_for(const struct subject *subject, const char *placeholder)
{
	struct offer offer = { strstr(placeholder, "FILE") ? OFFER_FILES : OFFER_WORDS };

	if (strchr(placeholder, '|') && !isupper((unsigned char)*placeholder))
		add_choices(&offer.words, placeholder);
	for (size_t at = 0; at < COUNT_OF(placeholders); at++) {
		if (strcmp(placeholders[at].placeholder, placeholder) != 0)
			continue;
		offer.kind = placeholders[at].kind;
		if (placeholders[at].heading)
			add_entries(&offer.words, subject, placeholders[at].heading, placeholders[at].suffix);
	}
	return offer;
}

void offer_cleanup(struct offer *offer)
{
	out_cleanup(&offer->words);
}
