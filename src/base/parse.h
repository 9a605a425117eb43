/* Numbers as people type them. Nothing is wrapped, cut or half read. */
#pragma once

#include <regex.h>

#include "base/error.h"

/* Reads digits at *cursor and moves past them. Base 0 is C's: 0x for hex, 0 for octal. No sign, no space. */
bool scan_uint(const char **cursor, int base, uint64_t *value);

/* Whether all of text is such a number. */
bool is_uint(const char *text, int base, uint64_t *value);

/* A whole argument, in base 0. The usage error names the subject, the text and the range. */
int parse_uint(const char *subject, const char *text, uint64_t minimum, uint64_t maximum, uint64_t *value,
	       struct error *error);
int parse_real(const char *subject, const char *text, double minimum, double maximum, double *value,
	       struct error *error);

/* An extended regular expression that ignores letter case. The caller calls regfree() unless it fails. */
int parse_regex(const char *text, regex_t *pattern, struct error *error);
