#include "base/escape.h"

#include <stdlib.h>

size_t utf8_decode(const char *text, uint32_t *code_point)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const uint8_t *bytes = (const uint8_t *)text;

	*code_point = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;

	size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
	uint32_t point = bytes[0] & 0x7f >> length;

	for (size_t at = 1; at < length; at++) {
		if ((bytes[at] & 0xc0) != 0x80)
			return 0;
		point = point << 6 | (bytes[at] & 0x3f);
	}
	*code_point = point;
	return point < smallest[length] || point > 0x10ffff || (point >= 0xd800 && point < 0xe000) ? 0 : length;
}

/* C0 and C1 controls, and the marks that break a line or reverse the text after them. */
static bool is_control(uint32_t point)
{
	return point < 0x20 || (point >= 0x7f && point < 0xa0) || (point >= 0x2028 && point <= 0x202e) ||
	       (point >= 0x2066 && point <= 0x2069);
}

/* The length of the harmless character that text starts with, or 0. */
static inline size_t printable_length(const char *text)
{
	uint32_t point;

	if (*text >= ' ' && *text <= '~')
		return 1;

	size_t length = utf8_decode(text, &point);
	return is_control(point) ? 0 : length;
}

static void out_text_without(struct out *out, const char *text, char quote)
{
	for (;;) {
		const char *start = text;

		for (size_t length; *text != quote && (length = printable_length(text));)
			text += length;
		out_bytes(out, start, text - start);
		if (!*text)
			return;
		out_str(out, "\\x");
		out_hex(out, (uint8_t)*text++, 2);
	}
}

void out_text(struct out *out, const char *text)
{
	out_text_without(out, text, '\0');
}

void out_quoted(struct out *out, const char *text, char quote)
{
	out_char(out, quote);
	out_text_without(out, text, quote);
	out_char(out, quote);
}

/* 0 unless the text starts with \xNN for a byte that we would write so. */
static char escaped_byte(const char *text)
{
	if (text[0] != '\\' || text[1] != 'x' || strspn(text + 2, "0123456789abcdef") < 2)
		return 0;

	char byte[] = { (char)strtoul((char[]){ text[2], text[3], 0 }, NULL, 16), 0 };

	return strchr("\"'", *byte) || !printable_length(byte) ? *byte : (char)0;
}

void unescape_text(char *text)
{
	char *to = text;

	while (*text) {
		char byte = escaped_byte(text);

		*to++ = (char)(byte ?: *text);
		text += byte ? 4 : 1;
	}
	*to = '\0';
}

size_t text_width(const char *text)
{
	size_t width = 0;

	while (*text) {
		size_t length = printable_length(text);

		width += length ? 1 : strlen("\\xNN");
		text += MAX(length, 1);
	}
	return width;
}

/* Writes what needs no backslash within double quotes, and gives what follows. */
static inline const char *out_plain_part(struct out *out, const char *text)
{
	const char *start = text;

	for (size_t length; *text != '"' && *text != '\\' && (length = printable_length(text));)
		text += length;
	out_bytes(out, start, text - start);
	return text;
}

void out_label_value(struct out *out, const char *text)
{
	out_char(out, '"');
	for (; *(text = out_plain_part(out, text)); text++) {
		out_char(out, '\\');
		if (printable_length(text)) {
			out_char(out, *text);
		} else {
			out_str(out, "\\x");
			out_hex(out, (uint8_t)*text, 2);
		}
	}
	out_char(out, '"');
}

static size_t out_json_escape(struct out *out, const char *text)
{
	static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
	const char *found = strchr(special, *text);
	uint32_t point;
	size_t length = utf8_decode(text, &point);

	out_char(out, '\\');
	if (found) {
		out_char(out, letters[found - special]);
	} else {
		out_char(out, 'u');
		out_hex(out, length ? point : 0xfffd, 4);
	}
	return MAX(length, 1);
}

void out_json_string(struct out *out, const char *text)
{
	out_char(out, '"');
	while (*(text = out_plain_part(out, text)))
		text += out_json_escape(out, text);
	out_char(out, '"');
}
