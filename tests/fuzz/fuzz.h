/*
 * A target runs whole command lines, so that what a parser lets through reaches the sweep, the rules and the printers.
 * Their --demo is a fabric of seven nodes, and they write no file. Besides what the sanitizers find, a run fails if
 * it prints a control character, invalid UTF-8, or after --json something other than JSON.
 */
#pragma once

#include "base/macros.h"

/* The file that holds the input. As a word of a command line, TEXT stands for the input itself. */
#define INPUT "/dev/fd/100"
#define TEXT "@"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/*
 * A line is what follows "rdmascope", with single spaces between its words; NULL ends the list. Fuzzing runs the one
 * that the size of the input picks. A replay runs each, so lines may come and go.
 */
int fuzz_commands(const char *const *lines, const uint8_t *data, size_t size);

/* The same, with the input as a list of edits to the demo's MADs and netlink datagrams: see corrupt.c. */
int fuzz_replies(const char *const *lines, const uint8_t *data, size_t size);

/* The linker's --wrap sends the product's calls of a function to WRAPPED(function). */
#define WRAPPED(function) __wrap_##function
#define REAL(function) __real_##function
#define DECLARE_WRAPPED(function) typeof(function) WRAPPED(function), REAL(function)

/* What any file that holds a fabric goes through. */
#define FABRIC_FILE_LINES \
	"--from " INPUT " check --all", "--from " INPUT " check --routes --json", "--from " INPUT " ports --json", \
		"--from " INPUT " snapshot /dev/null", "--from " INPUT " topology --format slurm", \
		"--from " INPUT " ibnetdiscover -g -f", "--from " INPUT " iblinkinfo", "--demo diff " INPUT
