/* Text from users or the fabric stays text: each output format has its one escaper here. */
#pragma once

#include "base/out.h"

/* The length of the UTF-8 sequence that text starts with, and its code point; 0 if it is not valid. */
size_t utf8_decode(const char *text, uint32_t *code_point);

/* For terminals and plain text: control characters and invalid UTF-8 become \xNN. */
void out_text(struct out *out, const char *text);

/* The same between quotes, with any such quote in the text as \xNN too. */
void out_quoted(struct out *out, const char *text, char quote);

/* The reverse of both, in place. */
void unescape_text(char *text);

/* The columns that out_text() takes. */
size_t text_width(const char *text);

/* The value of a Prometheus label, with its quotes: the text as out_text() shows it. */
void out_label_value(struct out *out, const char *text);

/* A JSON string with its quotes. Invalid UTF-8 becomes U+FFFD. */
void out_json_string(struct out *out, const char *text);
