#include "base/csv.h"

#include "base/escape.h"
#include "base/file.h"

static bool starts_formula(const char *text)
{
	text += strspn(text, " ");
	return *text && strchr("=+-@", *text);
}

static bool read_quoted(struct csv_row *row, const char **cursor)
{
	for (const char *at = *cursor + 1; *at; at++) {
		if (*at == '"' && *++at != '"') {
			*cursor = at;
			return true;
		}
		row->line_count += *at == '\n';
		out_char(&row->text, *at);
	}
	return false;
}

void replace_odd_spaces(char *to)
{
	for (const char *from = to; *from;) {
		uint32_t code = (unsigned char)*from;
		size_t length = code < 0x80 ? 1 : utf8_decode(from, &code);

		/* In Windows-1252, a no-break space is one byte. */
		code = length ? code : (unsigned char)*from;
		length = length ?: 1;

		bool is_space = code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000;
		bool is_invisible = (code >= 0x200b && code <= 0x200f) || code == 0x2060 || code == 0xfeff;

		if (is_space)
			*to++ = ' ';
		else if (!is_invisible)
			to = (char *)memmove(to, from, length) + length;
		from += length;
	}
	*to = '\0';
}

static void end_cell(struct csv_row *row, size_t start)
{
	out_char(&row->text, '\0');
	replace_odd_spaces(row->text.data + start);

	const char *cell = trim(row->text.data + start);

	cell += *cell == '\'' && starts_formula(cell + 1);
	PUSH(&row->starts, cell - row->text.data);
}

bool csv_read_row(struct csv_row *row, const char **cursor, char separator)
{
	const char ends[] = { '\r', '\n', separator, '\0' };
	const char *at = *cursor;

	row->text.used = row->starts.count = 0;
	row->line_count = 1;
	for (;; at++) {
		size_t start = row->text.used;

		at += strspn(at, " ");
		if (*at == '"' && !read_quoted(row, &at))
			return false;

		size_t length = strcspn(at, ends);

		out_bytes(&row->text, at, length);
		end_cell(row, start);
		at += length;
		if (*at != separator)
			break;
	}
	at += *at == '\r';
	*cursor = at + (*at == '\n');
	return true;
}

const char *csv_cell(const struct csv_row *row, size_t index)
{
	return index < row->starts.count ? row->text.data + row->starts.items[index] : "";
}

void csv_row_cleanup(struct csv_row *row)
{
	out_cleanup(&row->text);
	free(row->starts.items);
}

void out_csv_text(struct out *out, const char *text)
{
	/* Some spreadsheets split at semicolons, which would start a new cell within the text. */
	bool needs_quotes = strpbrk(text, "\",;") || *text == ' ' || (*text && text[strlen(text) - 1] == ' ');
	AUTO(out) struct out safe = { 0 };

	out_str(out, needs_quotes ? "\"" : "");
	out_str(out, starts_formula(text) ? "'" : "");
	out_text(needs_quotes ? &safe : out, text);
	for (size_t at = 0; at < safe.used; at++)
		out_repeat(out, safe.data[at], safe.data[at] == '"' ? 2 : 1);
	out_str(out, needs_quotes ? "\"" : "");
}
