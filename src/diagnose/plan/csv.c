/* Plans in CSV. The header names the columns and shows the separator, wherever in the file it is. */
#include "base/csv.h"

#include <ctype.h>
#include <strings.h>

#include "base/parse.h"
#include "diagnose/plan/plan.h"

enum { NODE, PORT, PEER, PEER_PORT, COLUMN_COUNT };

struct layout {
	char separator;
	size_t columns[COLUMN_COUNT];
};

/* As their letters alone: ours, UFM's, and those of 'rdmascope links --csv'. */
static const char *const headers[][COLUMN_COUNT] = {
	{ "node", "port", "peer", "peerport" },
	{ "startdevice", "startport", "enddevice", "endport" },
	{ "name", "port", "peername", "peerport" },
};

static bool has_letters(const char *cell, const char *letters)
{
	for (; *cell; cell++)
		if (isalnum((unsigned char)*cell) && tolower((unsigned char)*cell) != *letters++)
			return false;
	return !*letters;
}

static bool is_header(const struct csv_row *row, size_t columns[COLUMN_COUNT])
{
	for (size_t style = 0; style < COUNT_OF(headers); style++) {
		size_t found = 0;

		for (; found < COLUMN_COUNT; found++) {
			columns[found] = 0;
			while (columns[found] < row->starts.count &&
			       !has_letters(csv_cell(row, columns[found]), headers[style][found]))
				columns[found]++;
			if (columns[found] == row->starts.count)
				break;
		}
		if (found == COLUMN_COUNT)
			return true;
	}
	return false;
}

/* Where the header starts, or NULL. */
static const char *find_header(const char *text, struct layout *layout)
{
	AUTO(csv_row) struct csv_row row = { 0 };
	AUTO(out) struct out line = { 0 };

	for (; *text; text += line.used, text += strspn(text, "\r\n")) {
		line.used = 0;
		out_bytes(&line, text, strcspn(text, "\r\n"));
		if (!strcasestr(out_string(&line), "port"))
			continue;
		for (const char *separator = ",;\t|"; *separator; separator++) {
			const char *cursor = line.data;

			layout->separator = *separator;
			if (csv_read_row(&row, &cursor, *separator) && is_header(&row, layout->columns))
				return text;
		}
	}
	return NULL;
}

static bool take_word(const char **at, const char *word)
{
	*at += strspn(*at, " _");
	if (strncasecmp(*at, word, strlen(word)) != 0)
		return false;
	*at += strlen(word);
	*at += strspn(*at, " _");
	return true;
}

/* A spreadsheet may write 3 as 3.0. */
static bool is_port_number(const char *text, unsigned *number)
{
	uint64_t wide;

	if (!scan_uint(&text, 10, &wide) || !wide || wide >= ALL_PORTS)
		return false;
	*number = wide;
	return !*text || (strchr(".,", *text) && !text[1 + strspn(text + 1, "0")]);
}

static const char *keep(struct plan *plan, char *text)
{
	const char *kept = arena_text(&plan->arena, text, strlen(text));

	free(text);
	return kept;
}

/* "Blade 16_Port 2/20" is port 20 of the second chip on leaf 16. */
static bool read_blade(struct plan *plan, const char *device, const char *at, struct plan_end *end)
{
	uint64_t blade, chip = 1;

	if (!scan_uint(&at, 10, &blade) || !take_word(&at, "port") || blade > UINT8_MAX)
		return false;
	if (strchr(at, '/') && (!scan_uint(&at, 10, &chip) || !take_word(&at, "/") || chip > UINT8_MAX))
		return false;
	end->name = keep(plan, format_text("%s/L%02u/U%u", device, (unsigned)blade, (unsigned)chip));
	return is_port_number(at, &end->number);
}

/* In place of a host's port, UFM has the name of its adapter. */
static bool read_end(struct plan *plan, const char *device, const char *port, struct plan_end *end)
{
	const char *at = port;

	if (!*device || !*port)
		return false;
	if (strncasecmp(device, "0x", 2) == 0 && !is_uint(device, 16, &end->guid))
		end->guid = 0;
	if (strncasecmp(port, device, strlen(device)) == 0 && strchr(" .", port[strlen(device)] ?: '-')) {
		end->name = keep(plan, copy_text(port));
		return true;
	}
	if (take_word(&at, "blade"))
		return read_blade(plan, device, at, end);
	if (take_word(&at, "port") || !isalpha((unsigned char)*at)) {
		end->name = keep(plan, copy_text(device));
		return is_port_number(at, &end->number);
	}
	end->name = keep(plan, format_text("%s %s", device, port));
	return true;
}

static bool is_empty(const struct csv_row *row, const struct layout *layout)
{
	for (size_t column = 0; column < COLUMN_COUNT; column++)
		if (*csv_cell(row, layout->columns[column]))
			return false;
	return true;
}

static int read_link(struct plan *plan, const struct csv_row *row, const struct layout *layout, struct plan_link *link,
		     struct error *error)
{
	for (size_t side = 0; side < 2; side++) {
		const char *device = csv_cell(row, layout->columns[side ? PEER : NODE]);
		const char *port = csv_cell(row, layout->columns[side ? PEER_PORT : PORT]);

		if (read_end(plan, device, port, &link->ends[side]))
			continue;
		if (!*device || !*port)
			return fail(error, "a row needs a node and a port for each end; a comment starts with #");
		return fail(error,
			    "'%.64s' is not a port: write 3, 'Port 3', 'Blade 16_Port 2/20' or an adapter's name",
			    port);
	}
	if (!link->ends[0].number && !link->ends[1].number)
		return fail(error, "neither end has a port number");
	PUSH(&plan->links, *link);
	return 0;
}

int plan_add_csv(struct plan *plan, const struct file *file, struct error *error)
{
	AUTO(csv_row) struct csv_row row = { 0 };
	struct layout layout, repeated;
	const char *cursor = file->data + file->read_to, *header = find_header(cursor, &layout);
	size_t before = plan->links.count;

	if (!header)
		return 1;
	for (unsigned line = 1; *cursor; line += row.line_count) {
		struct plan_link link = { .path = file->path, .line = line };
		/* Above the header are titles, but also links if the rows were sorted with it. */
		bool may_be_title = cursor < header;

		if (cursor[strspn(cursor, " ")] == '#') {
			cursor += strcspn(cursor, "\r\n");
			csv_read_row(&row, &cursor, layout.separator);
		} else if (!csv_read_row(&row, &cursor, layout.separator) || (may_be_title && cursor > header)) {
			return fail(error, "%s line %u: a quote is never closed", file->path, line);
		} else if (!is_empty(&row, &layout) && *csv_cell(&row, 0) != '#' &&
			   !is_header(&row, repeated.columns) && read_link(plan, &row, &layout, &link, error) &&
			   !may_be_title) {
			return fail_within(error, "%s line %u", file->path, line);
		}
	}
	return plan->links.count > before ? 0 : fail(error, "%s has a header, but plans no link", file->path);
}
