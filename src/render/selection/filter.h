/* --where: comparisons of columns, joined by and, or, not and parentheses. */
#pragma once

#include "render/selection/columns.h"

/* In this order, "and" is the least of two and "or" the greatest. */
enum truth { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES };

struct filter;

/* The columns must outlive it. */
struct filter *filter_parse(const struct properties *columns, const char *text, struct error *error);

/* Keeps the rows that have each of the words, in any letter case, somewhere in a column of text. */
struct filter *filter_of_words(const struct properties *columns, const char *words);

void filter_free(struct filter *filter);
DEFINE_AUTO(filter)

unsigned filter_reads(const struct filter *filter); /* enum sweep_reads */

/* Notes in *states a BIT() for the state of each value that it met. */
enum truth filter_test(const struct filter *filter, const void *row, unsigned *states);
