/* Options as rows. Parsing, help, manuals and completion all come from them. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct option_number {
	bool given;
	uint64_t value;
};

struct option_list {
	const char **items;
	size_t count, capacity;
};

enum option_kind {
	OPTION_FLAG,   /* bool */
	OPTION_COUNT,  /* unsigned: the times it was given */
	OPTION_CHOICE, /* int, set to the row's choice */
	OPTION_TEXT,   /* const char * */
	OPTION_NUMBER, /* struct option_number, from minimum to maximum */
	OPTION_REAL,   /* double, from minimum to maximum */
	OPTION_LIST,   /* struct option_list: each use adds an item */
	OPTION_CUSTOM, /* the row's parse() */
};

/* A table ends with a zeroed row. */
struct option_row {
	const char *name;
	char letter;
	const char *value; /* its placeholder in the help, such as FILE; NULL if it takes none */
	enum option_kind kind;
	size_t offset;
	uint64_t minimum, maximum;
	int choice;
	int (*parse)(void *options, const struct option_row *row, const char *text, struct error *error);
	const void *data; /* for parse() */
	const char *help;
};

/* Where a row stores its value; the member's type decides the kind. */
/* clang-format off */
#define INTO(type, member) \
	.offset = offsetof(type, member), \
	.kind = _Generic(((type *)0)->member, bool: OPTION_FLAG, unsigned: OPTION_COUNT, int: OPTION_CHOICE, \
			 const char *: OPTION_TEXT, struct option_number: OPTION_NUMBER, double: OPTION_REAL, \
			 struct option_list: OPTION_LIST)
/* clang-format on */
#define PARSED_BY(function) .kind = OPTION_CUSTOM, .parse = function

/* A row with the structure that it fills. */
struct option_binding {
	const struct option_row *row;
	void *options;
	char letter; /* the row's, or 0 if an earlier row has it */
};

struct option_set {
	struct option_binding *items;
	size_t count, capacity;
};

/* Adds rows, but not those whose letter is in without, nor those whose name is taken. */
void option_set_add(struct option_set *set, const struct option_row *rows, void *options, const char *without);

/*
 * Parses argv from 1, and returns the index of the first operand. Operands are moved behind the options, unless
 * the first is to end the parsing.
 */
int option_set_parse(const struct option_set *set, int argc, char **argv, bool stop_at_operand, struct error *error);

/* Frees the set and the lists that parsing filled. */
void option_set_cleanup(struct option_set *set);
