/* What a command declares about itself. cli/ parses its options, prints its help and turns its result into a status. */
#pragma once

#include "base/options.h"
#include "context/context.h"

/* Native exit codes follow monitoring plugins. */
enum { EXIT_HEALTHY, EXIT_WARNINGS, EXIT_ERRORS, EXIT_UNKNOWN };

/* Decides the shared options that a command takes, and its status when it fails. */
enum command_family {
	NATIVE_HOST,
	NATIVE_FABRIC,
	REPLACED_DIAG, /* infiniband-diags */
	REPLACED_HOST, /* takes only its own options, and --help, --version and --json if it has none by those names */
};

struct command {
	const char *name;
	enum command_family family;
	const char *operands; /* as the usage line shows them */
	int min_operands, max_operands;
	const char *summary;		   /* one line, lower case, no full stop */
	const char *example;		   /* the arguments of a call that works on the demo */
	void (*describe)(struct out *out); /* more help, such as the columns or queries that it knows */

	const struct option_row *options;
	const struct option_row *more_options; /* for a command that shares the first table with others */
	size_t options_size;
	const void *defaults;			  /* the options before parsing; NULL for zeros */
	const char *without;			  /* letters of the shared options that it does not take */
	const char *(*respell)(const char *word); /* turns an old tool's own spelling of an option into getopt's */

	int failure_status, usage_status; /* if not those of its family */

	/* Returns the exit status, or -1 with an error. */
	int (*run)(struct context *context, const void *options, struct error *error);
};

#define OPTIONS(rows, type) .options = (rows), .options_size = sizeof(type)
#define ANY_NUMBER 1000000
