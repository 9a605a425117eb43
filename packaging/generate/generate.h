/* Writes the manuals and the completions from the rows of the commands. It runs in the build and is not installed. */
#pragma once

#include "cli/dispatch.h"

/* A line of a command's help. An indented one is an entry of the list that the line before it heads. */
struct help_line {
	const char *heading; /* NULL for prose */
	const char *term;
	const char *text; /* the prose, or the entry's other cells; may be empty */
};

/* All that is known of a command, or of the program if that is NULL. AUTO(subject) frees a local one. */
struct subject {
	const struct command *command;
	const char *name;
	struct option_set options;
	VECTOR(struct help_line) help;
	VECTOR(const char *) operands; /* their placeholders, in order */
	struct arena arena;
};

struct subject subject_of(const struct command *command);
void subject_cleanup(struct subject *subject);

/* What to offer for a placeholder. AUTO(offer) frees a local one. */
struct offer {
	enum { OFFER_WORDS, OFFER_LIST, OFFER_FILES, OFFER_FOLDERS, OFFER_DEVICES } kind;
	struct out words; /* parted by spaces; those of a list are typed with commas between them */
};

struct offer offer_for(const struct subject *subject, const char *placeholder);
void offer_cleanup(struct offer *offer);

/* In scdoc's markup. */
void put_program_page(struct out *out, const char *outline);
void put_command_page(struct out *out, const struct command *command);

/* The tables that the scripts in packaging/completion read. */
void put_bash_table(struct out *out);
void put_zsh_table(struct out *out);
