#include "compat/rdma/printer.h"

#include "base/escape.h"

enum { INDENT = 4, LONGEST_WORD = 64 };

/* For words this short, a loop beats strlen() and memcpy(). */
static inline char *write_word(char *at, const char *word)
{
	for (const char *end = at + LONGEST_WORD; *word && at < end;)
		*at++ = *word++;
	return at;
}

static inline void out_word(struct out *out, char before, const char *word, char after)
{
	char *at = out_reserve(out, LONGEST_WORD + 2), *start = at;

	if (before)
		*at++ = before;
	at = write_word(at, word);
	*at++ = after;
	out->used += at - start;
}

static inline void separate(struct printer *printer)
{
	if (printer->has_sibling)
		out_char(printer->out, ',');
	printer->has_sibling = true;
}

static void break_line(struct printer *printer)
{
	out_char(printer->out, '\n');
	out_repeat(printer->out, ' ', INDENT * printer->depth);
}

static void open_bracket(struct printer *printer, char bracket)
{
	separate(printer);
	out_char(printer->out, bracket);
	if (printer->pretty && bracket == '[')
		out_char(printer->out, ' ');
	printer->depth++;
	printer->has_sibling = false;
}

static void close_bracket(struct printer *printer, char bracket)
{
	printer->depth--;
	if (printer->pretty && printer->has_sibling && bracket == ']')
		out_char(printer->out, ' ');
	else if (printer->pretty && printer->has_sibling)
		break_line(printer);
	out_char(printer->out, bracket);
	printer->has_sibling = true;
}

void printer_begin_rows(struct printer *printer)
{
	printer->has_sibling = false;
	if (printer->json)
		open_bracket(printer, '[');
}

void printer_end_rows(struct printer *printer)
{
	if (!printer->json)
		return;
	close_bracket(printer, ']');
	out_char(printer->out, '\n');
}

void printer_begin_row(struct printer *printer)
{
	if (printer->json)
		open_bracket(printer, '{');
}

void printer_end_row(struct printer *printer)
{
	if (printer->json)
		close_bracket(printer, '}');
	out_char(printer->out, '\n');
}

void printer_end_row_softly(struct printer *printer)
{
	if (printer->json)
		close_bracket(printer, '}');
	else
		out_char(printer->out, printer->oneline ? '\\' : '\n');
}

void printer_indent(struct printer *printer)
{
	if (!printer->json)
		out_str(printer->out, printer->oneline ? "\\    " : "\n    ");
}

static inline void begin_json_key(struct printer *printer)
{
	separate(printer);
	if (printer->pretty)
		break_line(printer);
}

static inline void end_json_key(struct printer *printer)
{
	out_char(printer->out, ':');
	if (printer->pretty)
		out_char(printer->out, ' ');
	printer->has_sibling = false;
}

static inline void put_key(struct printer *printer, const char *key)
{
	if (!printer->json) {
		out_word(printer->out, 0, key, ' ');
		return;
	}
	begin_json_key(printer);
	out_word(printer->out, '"', key, '"');
	end_json_key(printer);
}

void printer_foreign_key(struct printer *printer, const char *key)
{
	if (!printer->json) {
		out_text(printer->out, key);
		out_char(printer->out, ' ');
		return;
	}
	begin_json_key(printer);
	out_json_string(printer->out, key);
	end_json_key(printer);
}

/* What put_key() and separate() would write, in one step: a listing of QPs has a dozen keys for each. */
static inline void put_compact_key(struct printer *printer, const char *key)
{
	char *start = out_reserve(printer->out, LONGEST_WORD + 4), *at = start;

	*at = ',';
	at += printer->has_sibling;
	*at++ = '"';
	at = write_word(at, key);
	*at++ = '"';
	*at++ = ':';
	printer->out->used += at - start;
	printer->has_sibling = true;
}

static inline void begin_value(struct printer *printer, const char *key)
{
	if (key && printer->json && !printer->pretty) {
		put_compact_key(printer, key);
		return;
	}
	if (key)
		put_key(printer, key);
	if (printer->json)
		separate(printer);
}

static inline void end_value(struct printer *printer)
{
	if (!printer->json)
		out_char(printer->out, ' ');
}

void printer_uint(struct printer *printer, const char *key, uint64_t value)
{
	begin_value(printer, key);
	out_uint(printer->out, value);
	end_value(printer);
}

void printer_int(struct printer *printer, const char *key, int64_t value)
{
	begin_value(printer, key);
	out_printf(printer->out, "%lld", (long long)value);
	end_value(printer);
}

void printer_hex(struct printer *printer, const char *key, uint64_t value)
{
	begin_value(printer, key);
	out_str(printer->out, printer->json ? "\"" : "0x");
	out_hex(printer->out, value, 1);
	out_char(printer->out, printer->json ? '"' : ' ');
}

void printer_on_off(struct printer *printer, const char *key, bool value)
{
	begin_value(printer, key);
	if (printer->json)
		out_str(printer->out, value ? "true" : "false");
	else
		out_str(printer->out, value ? "on " : "off ");
}

void printer_word(struct printer *printer, const char *key, const char *word)
{
	begin_value(printer, key);
	out_word(printer->out, printer->json ? '"' : 0, word, printer->json ? '"' : ' ');
}

void printer_text(struct printer *printer, const char *key, const char *text)
{
	begin_value(printer, key);
	(printer->json ? out_json_string : out_text)(printer->out, text);
	end_value(printer);
}

void printer_list_begin(struct printer_list *list)
{
	if (!list->printer->json) {
		out_str(list->printer->out, list->opening);
		return;
	}
	put_key(list->printer, list->key);
	open_bracket(list->printer, '[');
}

static void begin_item(struct printer_list *list)
{
	if (list->count++)
		out_str(list->printer->out, list->printer->json ? "," : list->separator);
	list->printer->has_sibling = true;
}

void printer_list_uint(struct printer_list *list, uint64_t value)
{
	begin_item(list);
	out_uint(list->printer->out, value);
}

void printer_list_text(struct printer_list *list, const char *text)
{
	begin_item(list);
	(list->printer->json ? out_json_string : out_text)(list->printer->out, text);
}

void printer_list_end(struct printer_list *list)
{
	if (list->printer->json)
		close_bracket(list->printer, ']');
	else
		out_str(list->printer->out, list->closing);
}

void printer_numbered_device(struct printer *printer, uint32_t index, const char *name)
{
	if (printer->json) {
		printer_device(printer, index, name);
		return;
	}
	out_printf(printer->out, "%u: ", index);
	out_text(printer->out, name);
	out_str(printer->out, ": ");
}

void printer_device(struct printer *printer, uint32_t index, const char *name)
{
	if (printer->json)
		printer_uint(printer, "ifindex", index);
	printer_text(printer, printer->json ? "ifname" : "dev", name);
}

void printer_unnumbered_link(struct printer *printer, const char *name, uint32_t port)
{
	if (printer->json) {
		printer_text(printer, "ifname", name);
	} else {
		put_key(printer, "link");
		out_text(printer->out, name);
		out_char(printer->out, '/');
	}
	if (port)
		printer_uint(printer, printer->json ? "port" : NULL, port);
	else if (!printer->json)
		out_str(printer->out, "- ");
}

void printer_link(struct printer *printer, uint32_t index, const char *name, uint32_t port)
{
	if (printer->json)
		printer_uint(printer, "ifindex", index);
	printer_unnumbered_link(printer, name, port);
}
