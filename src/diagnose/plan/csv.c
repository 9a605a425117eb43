/* Plans in CSV. The header names the columns and shows the separator, wherever in the file it is. */
#include <ctype.h>
#include <strings.h>

#include "base/parse.h"
#include "diagnose/plan/header.h"
#include "diagnose/plan/notation.h"

enum { MOST_HEADER_LINES = 32, MOST_TITLE_ROWS = 3 };

struct named_column {
	size_t place;
	enum column_role role;
	const char *name;
};

struct reader {
	struct plan *plan;
	const char *path;
	char separator;
	struct end_columns ends[2];
	VECTOR(struct named_column) others; /* all that do not say where the cable is */
	struct csv_row row;

	size_t first_of_section; /* in the plan's rows */
	struct error doubt;	 /* about a row that may yet turn out to be the title of a header */
};

static void reader_cleanup(struct reader *reader)
{
	free(reader->others.items);
	csv_row_cleanup(&reader->row);
}

static bool has_open_quote(const char *text, size_t length)
{
	bool is_open = false;

	for (size_t at = 0; at < length; at++)
		is_open ^= text[at] == '"';
	return is_open;
}

/* A name may be wrapped within its cell. */
static size_t header_length(const char *text)
{
	size_t first = strcspn(text, "\r\n"), length = first;
	bool is_open = has_open_quote(text, length);

	for (unsigned lines = 1; is_open && text[length] && lines < MOST_HEADER_LINES; lines++) {
		size_t more = 1 + strcspn(text + length + 1, "\r\n");

		is_open ^= has_open_quote(text + length, more);
		length += more;
	}
	return is_open ? first : length;
}

/* Where the first header starts, or NULL. It is left in the reader's row. */
static const char *find_header(struct reader *reader, const char *text)
{
	AUTO(out) struct out line = { 0 };

	for (; *text; text += strcspn(text, "\r\n"), text += strspn(text, "\r\n")) {
		line.used = 0;
		out_bytes(&line, text, header_length(text));
		if (!strcasestr(out_string(&line), "port") && !strcasestr(line.data, "interface") &&
		    !strcasestr(line.data, "termination"))
			continue;
		for (const char *separator = ",;\t|"; *separator; separator++) {
			const char *cursor = line.data;

			reader->separator = *separator;
			if (strchr(cursor, *separator) && csv_read_row(&reader->row, &cursor, *separator) &&
			    header_read(&reader->row, reader->ends))
				return text;
		}
	}
	return NULL;
}

static bool tells_of_end(const struct end_columns *end, size_t place)
{
	return place == end->node || place == end->port || place == end->adapter || place == end->guid;
}

/* NVIDIA's sheets have "Rack" twice: the second becomes "Rack 2". */
static void name_other_columns(struct reader *reader)
{
	enum { MOST_OTHER_COLUMNS = 64 };

	reader->others.count = 0;
	for (size_t place = 0; place < reader->row.starts.count && reader->others.count < MOST_OTHER_COLUMNS; place++) {
		const char *name = csv_cell(&reader->row, place);
		unsigned uses = 1;

		if (!*name || tells_of_end(&reader->ends[0], place) || tells_of_end(&reader->ends[1], place))
			continue;
		FOR_EACH(earlier, &reader->others)
			uses += strcasecmp(csv_cell(&reader->row, earlier->place), name) == 0;
		PUSH(&reader->others,
		     (struct named_column){ place, column_role(name),
					    uses > 1 ? arena_format(&reader->plan->arena, "%s %u", name, uses)
						     : arena_copy(&reader->plan->arena, name) });
	}
}

static const char *cell(const struct reader *reader, size_t place)
{
	return csv_cell(&reader->row, place);
}

static bool is_one_of(const char *text, const char *const *words)
{
	while (*words && strcasecmp(*words, text) != 0)
		words++;
	return *words;
}

static bool says_nothing(const char *text)
{
	return is_one_of(text, (const char *[]){ "", "-", "--", "?", "n/a", "#n/a", "na", "none", "tbd", "nc", "n/c",
						 "spare", "unused", "empty", "free", "reserved", NULL });
}

static const char *port_cell(const struct reader *reader, size_t side)
{
	const struct end_columns *end = &reader->ends[side];

	return says_nothing(cell(reader, end->port)) ? cell(reader, end->adapter) : cell(reader, end->port);
}

static bool has_node(const struct reader *reader, size_t side)
{
	return *cell(reader, reader->ends[side].node) || *cell(reader, reader->ends[side].guid);
}

static bool has_port_number(const struct reader *reader, size_t side)
{
	return strpbrk(port_cell(reader, side), "0123456789");
}

static bool looks_like_link(const struct reader *reader)
{
	return has_node(reader, 0) && has_node(reader, 1) && has_port_number(reader, 0) && has_port_number(reader, 1);
}

/* An empty row, a heading of one cell, or a port that is meant to stay free. Not a row that was cut short. */
static bool plans_nothing(const struct reader *reader)
{
	for (size_t side = 0; side < 2; side++) {
		const struct end_columns *end = &reader->ends[side];
		bool is_blank = says_nothing(cell(reader, end->node)) && says_nothing(port_cell(reader, side)) &&
				!*cell(reader, end->guid);

		if (is_blank && (end->node < reader->row.starts.count || !*port_cell(reader, !side)))
			return true;
	}
	return false;
}

/* In any column but the protocol's, "management" may be what a host on InfiniBand is for. */
static bool is_of_other_network(const struct reader *reader)
{
	static const char *const networks[] = { "ethernet", "nvlink", "oob", NULL };
	static const char *const kinds[] = { "eth", "mgmt", "management", "power", NULL };

	FOR_EACH(column, &reader->others) {
		const char *text = cell(reader, column->place);

		if (is_one_of(text, networks) || (column->role == COLUMN_KIND && is_one_of(text, kinds)))
			return true;
	}
	return false;
}

static int read_end(const struct reader *reader, size_t side, struct plan_end *end, struct error *error)
{
	const struct end_columns *columns = &reader->ends[side];
	const char *node = cell(reader, columns->node), *guid = cell(reader, columns->guid);
	const char *port = port_cell(reader, side), *adapter = cell(reader, columns->adapter);
	const char *rack = cell(reader, columns->rack);

	if (!has_node(reader, side) || !*port)
		return fail(error, "a row needs a node and a port for each end, also where cells were merged; "
				   "a comment starts with #");
	if (port != adapter && !says_nothing(adapter))
		port = arena_format(&reader->plan->arena, "%s/%s", adapter, port);
	if (plan_read_end(reader->plan, *node ? node : guid, port, end, error))
		return -1;
	if (strncasecmp(guid, "0x", 2) == 0 && !is_uint(guid, 16, &end->guid))
		end->guid = 0;
	end->may_number_adapter = (columns->numbers_adapters || port == adapter) && end->label.count == 1 && !end->host;
	end->rack = says_nothing(rack) ? NULL : arena_copy(&reader->plan->arena, rack);
	return 0;
}

static void read_other_columns(const struct reader *reader, struct plan_link *link)
{
	struct plan_column *kept = arena_allocate(&reader->plan->arena, reader->others.count * sizeof(*kept));

	link->row.columns = kept;
	FOR_EACH(column, &reader->others) {
		const char *text = cell(reader, column->place);

		if (says_nothing(text) || column->role == COLUMN_KIND || column->role == COLUMN_STATE)
			continue;
		if (column->role == COLUMN_RATE && plan_read_rate(text, &link->rate))
			continue;
		link->has_unread_rate |= column->role == COLUMN_RATE;
		kept[link->row.column_count++] =
			(struct plan_column){ column->name, arena_copy(&reader->plan->arena, text) };
	}
}

static int read_link(const struct reader *reader, struct plan_link *link, struct error *error)
{
	if (read_end(reader, 0, &link->ends[0], error) || read_end(reader, 1, &link->ends[1], error))
		return -1;
	if (!link->ends[0].label.count && !link->ends[1].label.count)
		return fail(error, "neither end has a port number");
	read_other_columns(reader, link);
	PUSH(&reader->plan->rows, *link);
	return 0;
}

/* Two stray quotes make one cell of all the rows between them. */
static bool swallows_rows(struct reader *reader, const char *start, const char *end)
{
	struct csv_row whole = reader->row;
	AUTO(out) struct out line = { 0 };
	unsigned links = 0;

	reader->row = (struct csv_row){ 0 };
	for (const char *at = start; at < end; at++) {
		if (*at != '\n' && *at != '\r' && *at != '"')
			out_char(&line, *at);
		if (*at != '\n' && *at != '\r' && at + 1 < end)
			continue;

		const char *cursor = out_string(&line);

		links += csv_read_row(&reader->row, &cursor, reader->separator) && looks_like_link(reader);
		line.used = 0;
	}
	csv_row_cleanup(&reader->row);
	reader->row = whole;
	return links > 1;
}

/* A header may come again, as on each sheet of a workbook, with a title above it and its columns in another order. */
static bool take_header(struct reader *reader)
{
	struct end_columns ends[2];
	struct plan *plan = reader->plan;

	if ((has_port_number(reader, 0) && has_port_number(reader, 1) &&
	     isdigit((unsigned char)*port_cell(reader, 0))) ||
	    !header_read(&reader->row, ends))
		return false;
	memcpy(reader->ends, ends, sizeof(ends));
	name_other_columns(reader);
	for (size_t at = plan->rows.count; at > reader->first_of_section && at + MOST_TITLE_ROWS > plan->rows.count;
	     at--)
		plan->rows.items[at - 1].may_be_title = true;
	reader->first_of_section = plan->rows.count;
	*reader->doubt.message = '\0';
	return true;
}

/* Not "#N/A" or "#3" in a column of its own, nor a node that is really called "#top": plan_bind() decides that. */
static bool is_comment(const struct reader *reader, struct plan_link *link)
{
	const char *first = cell(reader, 0);
	bool is_sentence = first[0] == '#' && first[1] == ' ' && !isdigit((unsigned char)first[2]);

	link->may_be_comment =
		*first == '#' && (tells_of_end(&reader->ends[0], 0) || tells_of_end(&reader->ends[1], 0));
	return *first == '#' && (is_sentence || !looks_like_link(reader));
}

/* "Total cables, 96, Spare, 4" or "Approved by:" */
static bool is_footer(const struct reader *reader)
{
	const char *first = cell(reader, 0);

	return strncasecmp(first, "total", strlen("total")) == 0 || (*first && first[strlen(first) - 1] == ':');
}

static int read_row(struct reader *reader, struct plan_link *link, struct error *error)
{
	bool follows_header = reader->plan->rows.count == reader->first_of_section;
	bool explains_header = follows_header && !has_port_number(reader, 0) && !has_port_number(reader, 1);
	struct error fault;

	link->may_be_title |= is_footer(reader);
	if (take_header(reader) || is_comment(reader, link) || plans_nothing(reader) || explains_header ||
	    is_of_other_network(reader))
		return 0;
	if (!read_link(reader, link, &fault)) {
		*error = reader->doubt;
		return *error->message ? -1 : 0;
	}
	if (link->may_be_title || link->may_be_comment)
		return 0;
	if (!*reader->doubt.message) {
		reader->doubt = fault;
		error_prefix(&reader->doubt, "%s line %u", reader->path, link->row.line);
	}
	*error = reader->doubt;
	return looks_like_link(reader) ? -1 : 0;
}

int plan_add_csv(struct plan *plan, const struct file *file, struct error *error)
{
	AUTO(reader) struct reader reader = { plan, file->path, .first_of_section = plan->rows.count };
	const char *cursor = file->data + file->read_to, *header = find_header(&reader, cursor);
	size_t first = plan->rows.count;

	if (!header)
		return 1;
	name_other_columns(&reader);
	for (unsigned line = 1; *cursor; line += reader.row.line_count) {
		/* Above the header are titles, but also links if the rows were sorted with it. */
		struct plan_link link = { .row = { file->path, line }, .may_be_title = cursor < header };
		const char *start = cursor;
		bool is_closed = csv_read_row(&reader.row, &cursor, reader.separator);
		bool is_runaway = !is_closed || (start < header && cursor > header) ||
				  (reader.row.line_count > 1 && swallows_rows(&reader, start, cursor));

		if (is_runaway && start[strspn(start, " ")] == '#' && (start[1] == ' ' || start < header)) {
			cursor = start + strcspn(start, "\r\n");
			csv_read_row(&reader.row, &cursor, reader.separator);
		} else if (is_runaway) {
			return fail(error, "%s line %u: a quote is never closed, or only in a later row", file->path,
				    line);
		} else if (read_row(&reader, &link, error)) {
			return -1;
		}
	}
	if (*reader.doubt.message)
		return fail(error, "%s", reader.doubt.message);
	plan_settle_labels(plan, first);
	return plan->rows.count > first ? 0 : fail(error, "%s has a header, but plans no link", file->path);
}
