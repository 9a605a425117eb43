#include <inttypes.h>
#include <libgen.h>
#include <locale.h>

#include "base/clock.h"
#include "libexec/top/screen.h"
#include "libexec/top/terminal.h"

enum { TABS_LINE, SUMMARY_LINE, HEADER_LINE, FIRST_ROW_LINE };
enum { GAP = 2, NUMBER_WIDTH = 5, SHORTEST_NAME = 6, ESCAPE_WAIT_MS = 25 };

/* The portable archive brings its own terminal descriptions, as its ncurses cannot read the system's. */
static void add_own_terminal_descriptions(void)
{
	AUTO(memory) char *self = realpath("/proc/self/exe", NULL);
	AUTO(memory) char *folders = NULL;

	if (!self)
		return;
	folders = format_text("%s:%s/terminfo", getenv("TERMINFO_DIRS") ?: "", dirname(self));
	setenv("TERMINFO_DIRS", folders, true);
}

bool screen_open(void)
{
	add_own_terminal_descriptions();
	setlocale(LC_CTYPE, "");
	if (strcmp(getenv("TERM") ?: "dumb", "dumb") == 0 || !newterm(NULL, stdout, stdin))
		return false;
	cbreak();
	noecho();
	nodelay(stdscr, true);
	keypad(stdscr, true);
	set_escdelay(ESCAPE_WAIT_MS);
	curs_set(0);
	terminal_choose_colours();
	return true;
}

void screen_close(void)
{
	endwin();
}

int screen_page_size(void)
{
	return MAX(LINES - FIRST_ROW_LINE - 1, 1);
}

static void draw_tabs(const struct screen *screen)
{
	time_t seconds = screen->sample->time / SECOND;
	struct tm local;
	char text[64];
	int column = terminal_write(TABS_LINE, 0, A_BOLD, "rdmascope ");

	for (enum view view = 0; view < VIEW_COUNT; view++) {
		snprintf(text, sizeof(text), " %u %s ", view + 1, views[view]->title);
		column = terminal_write(TABS_LINE, column, view == screen->view ? A_REVERSE : A_NORMAL, text);
	}

	size_t length = strftime(text, sizeof(text), "%T", localtime_r(&seconds, &local));

	if (screen->is_paused)
		snprintf(text + length, sizeof(text) - length, " PAUSED");
	else
		snprintf(text + length, sizeof(text) - length, " in %.2f s",
			 in_seconds(screen->sample->sweep_duration));
	terminal_write(TABS_LINE, MAX(COLS - terminal_width(text), column + 1), screen->is_paused ? A_BOLD : A_NORMAL,
		       text);
}

static int natural_width(const struct screen *screen, const struct property *column)
{
	bool has_any_length =
		column->notation == TEXT || column->notation == REAL_PLAIN || column->notation == REAL_BYTES;
	int width = MAX(terminal_width(column->header), NUMBER_WIDTH);
	AUTO(out) struct out scratch = { 0 };

	for (size_t at = 0; has_any_length && screen_row(screen, at); at++) {
		int needed =
			terminal_width(cell_text(column, column_cell(column, screen_row(screen, at)), &scratch) ?: "");

		width = MAX(width, needed);
	}
	return width;
}

/* Drops the column that matters least, or else narrows the widest; false if neither can be done. */
static bool squeeze(const struct screen *screen, int widths[MOST_COLUMNS])
{
	const struct property *columns = screen->selection.columns.items;
	unsigned least = 0, widest = 0;

	for (unsigned at = 0; at < screen->selection.columns.count; at++) {
		if (widths[at] && &columns[at] != screen->choices[screen->view].sort &&
		    columns[at].rank >= columns[least].rank)
			least = at;
		if (property_is_text(&columns[at]) && widths[at] > widths[widest])
			widest = at;
	}
	if (columns[least].rank && widths[widest] <= COLS / 4)
		widths[least] = 0;
	else if (widths[widest] > SHORTEST_NAME)
		widths[widest]--;
	else
		return false;
	return true;
}

/* A column of width 0 is not shown. */
static void lay_out(const struct screen *screen, int widths[MOST_COLUMNS])
{
	int total;

	FOR_EACH(column, &screen->selection.columns)
		if (column == screen->choices[screen->view].sort ||
		    column_is_of_use(screen->sample, screen->view, column))
			widths[column->index] = natural_width(screen, column);
	do {
		total = -GAP;
		for (unsigned at = 0; at < MOST_COLUMNS; at++)
			total += widths[at] ? widths[at] + GAP : 0;
	} while (total > COLS && squeeze(screen, widths));
}

/* Without a row, the headers. */
static void draw_row(const struct screen *screen, const int widths[MOST_COLUMNS], int line, const struct row *row,
		     attr_t style)
{
	const struct choice *choice = &screen->choices[screen->view];
	AUTO(out) struct out scratch = { 0 };
	int left = 0;

	terminal_fill(line, style);
	for (unsigned at = 0; at < screen->selection.columns.count; at++) {
		const struct property *column = &screen->selection.columns.items[at];
		bool is_text = property_is_text(column), is_key = !row && column == choice->sort;
		const char *shown = row ? cell_text(column, column_cell(column, row), &scratch) : column->header;

		if (!widths[at])
			continue;
		terminal_put(line, left, is_text ? widths[at] : -widths[at], is_key ? style | A_REVERSE : style,
			     shown
				     ?: is_text && column->rank ? ""
								: "-");
		if (is_key)
			mvaddch(line, left + (is_text ? terminal_width(shown) : widths[at]),
				(is_text != choice->is_reversed ? ACS_UARROW : ACS_DARROW) | style | A_REVERSE);
		left += widths[at] + GAP;
	}
}

static void draw_list(struct screen *screen)
{
	size_t page = screen_page_size(), count = screen->selection.rows.count;
	int widths[MOST_COLUMNS] = { 0 };

	terminal_write(SUMMARY_LINE, 0, A_NORMAL, screen->sample->views[screen->view].summary);
	if (!screen->sample->views[screen->view].rows.count)
		return;
	screen->first_shown = MIN(screen->first_shown, MIN(screen->cursor, count - MIN(page, count)));
	if (screen->cursor >= screen->first_shown + page)
		screen->first_shown = screen->cursor - page + 1;
	lay_out(screen, widths);
	draw_row(screen, widths, HEADER_LINE, NULL, A_BOLD);
	for (size_t at = screen->first_shown; at < MIN(screen->first_shown + page, count); at++)
		draw_row(screen, widths, FIRST_ROW_LINE + (int)(at - screen->first_shown), screen_row(screen, at),
			 terminal_style_of(screen_row(screen, at)->severity) | (at == screen->cursor ? A_REVERSE : 0));
	if (!count)
		terminal_write(FIRST_ROW_LINE, 0, A_NORMAL, "No row has these words.");
}

/* A page that scrolls gives each of its lines a place; those above it get one outside the screen. */
struct scroll {
	int skipped, used;
};

static int next_line(struct scroll *scroll)
{
	int line = SUMMARY_LINE + scroll->used++ - scroll->skipped;

	return line < SUMMARY_LINE ? LINES : line;
}

static void write_wrapped(struct scroll *scroll, attr_t style, const char *text)
{
	while (*text) {
		size_t length = strlen(text);
		const char *space = length > (size_t)COLS ? memrchr(text, ' ', COLS + 1) : NULL;
		AUTO(memory) char *part = format_text("%.*s", (int)(space ? (size_t)(space - text) : length), text);

		terminal_write(next_line(scroll), 0, style, part);
		text += strlen(part) + (space != NULL);
	}
}

enum { NAME_WIDTH = 28, TOTAL_WIDTH = 18, RATE_WIDTH = 7, END_WIDTH = TOTAL_WIDTH + 1 + RATE_WIDTH };

static void draw_detail(struct scroll *scroll, const struct detail *detail, int ends)
{
	static const struct property rate = { .notation = REAL_RATE };
	AUTO(out) struct out scratch = { 0 };
	char text[32];

	if (!value_known(detail->totals[0]) && !value_known(detail->totals[1]) &&
	    !state_is_gap(detail->totals[0].state))
		return;

	int line = next_line(scroll);

	terminal_put(line, 0, NAME_WIDTH - 1, A_NORMAL, detail->name);
	if (detail->unit)
		terminal_write(line, terminal_width(detail->name) + 1, A_DIM, detail->unit);
	for (int end = 0, left = NAME_WIDTH; end < ends; end++, left += END_WIDTH) {
		struct value total = detail->totals[end];
		attr_t style = detail->rates[end] > 0 ? A_BOLD : A_NORMAL;

		snprintf(text, sizeof(text), "%s%" PRIu64, total.state == VALUE_SATURATED ? ">=" : "", total.number);
		terminal_put(line, left, -(TOTAL_WIDTH + 1), style,
			     value_known(total) ? text : state_name(total.state));
		terminal_put(line, left + TOTAL_WIDTH + 1, -RATE_WIDTH, style,
			     cell_text(&rate, real_cell(detail->rates[end]), &scratch) ?: "-");
	}
}

static void draw_details(const struct screen *screen, struct scroll *scroll)
{
	const struct row *row = screen_row(screen, screen->cursor);

	if (!row || strcmp(row->id, screen->chosen_id) != 0) {
		terminal_write(next_line(scroll), 0, A_NORMAL, "It is gone.");
		return;
	}

	int ends = row->ends[1] ? 2 : 1, line;

	for (int end = 0; end < ends; end++) {
		line = next_line(scroll);
		terminal_write(line, terminal_write(line, 0, A_BOLD, row->ends[end]) + GAP, A_NORMAL,
			       row->addresses[end] ?: "");
	}
	if (row->rule) {
		AUTO(memory)
		char *text = format_text("%s, %s: %s", severity_name(row->severity), row->rule->name, row->message);

		write_wrapped(scroll, terminal_style_of(row->severity), text);
		write_wrapped(scroll, A_NORMAL, row->advice);
	}
	next_line(scroll);
	line = next_line(scroll);
	for (int end = 0, left = NAME_WIDTH; end < ends; end++, left += END_WIDTH) {
		terminal_put(line, left + 1, -TOTAL_WIDTH, A_BOLD, ends == 2 ? row->ends[end] : "TOTAL");
		terminal_put(line, left + TOTAL_WIDTH + 1, -RATE_WIDTH, A_BOLD, "/s");
	}
	for (size_t at = 0; at < row->detail_count; at++)
		draw_detail(scroll, &row->details[at], ends);
	for (const struct fact *fact = row->facts; fact; fact = fact->next) {
		terminal_put(line = next_line(scroll), 0, NAME_WIDTH - 1, A_NORMAL, fact->heading);
		for (int end = 0, left = NAME_WIDTH; end < ends; end++, left += END_WIDTH)
			terminal_put(line, left + 1, -TOTAL_WIDTH, A_NORMAL, fact->texts[end] ?: "-");
	}
}

static void draw_term(struct scroll *scroll, const char *term, const char *meaning)
{
	enum { MEANING_COLUMN = 16 };
	int line = next_line(scroll);

	terminal_write(line, GAP, A_BOLD, term);
	terminal_write(line, MEANING_COLUMN, A_NORMAL, meaning);
}

static void draw_help(const struct screen *screen, struct scroll *scroll)
{
	static const char *const keys[][2] = {
		{ "1-4, Tab", "Choose a view" },
		{ "Up, Down", "Move; so do PgUp, PgDn, Home, End, j, k, g and G" },
		{ "Enter, Esc", "Show all counters of a row, and go back" },
		{ "t, w, e, f", "Sort by traffic, waiting, errors or finding" },
		{ "Left, Right", "Sort by the next column; r reverses the order" },
		{ "/", "Show only the rows that have all the words that you type" },
		{ "Space, q", "Pause, and quit" },
	};

	terminal_write(next_line(scroll), 0, A_NORMAL, "Keys");
	for (size_t at = 0; at < COUNT_OF(keys); at++)
		draw_term(scroll, keys[at][0], keys[at][1]);
	next_line(scroll);
	terminal_write(next_line(scroll), 0, A_NORMAL, "Columns (a dash is unknown; a narrow screen leaves some out)");
	FOR_EACH(column, &screen->selection.columns)
		if (column->header)
			draw_term(scroll, column->header, column->field.help);
}

/* Gives whether there is more below. */
static bool draw_page(struct screen *screen, void (*draw)(const struct screen *screen, struct scroll *scroll))
{
	struct scroll trial = { .skipped = INT32_MAX / 2 };

	draw(screen, &trial);

	int last_start = MAX(trial.used - (LINES - SUMMARY_LINE - 1), 0);

	screen->first_line = MIN(screen->first_line, last_start);
	draw(screen, &(struct scroll){ .skipped = screen->first_line });
	return screen->first_line < last_start;
}

static void draw_footer(const struct screen *screen, bool has_more)
{
	const char *filter = screen->choices[screen->view].filter;
	AUTO(out) struct out text = { 0 };

	if (screen->mode == TYPING_FILTER)
		out_printf(&text, "Filter: %s_", filter);
	else if (screen->mode != SHOWING_LIST)
		out_printf(&text, "Esc back  q quit%s", has_more ? "  Down more" : "");
	else if (*filter)
		out_printf(&text, "Filter: %s  Esc clear  ? help  q quit", filter);
	else
		out_str(&text, "Enter details  / filter  t/w/e/f sort  Space pause  ? help  q quit");
	terminal_fill(LINES - 1, A_REVERSE);

	int column = terminal_write(LINES - 1, 0, A_REVERSE, out_string(&text));

	text.used = 0;
	if (screen->selection.rows.count && screen->mode != SHOWING_HELP)
		out_printf(&text, "%zu/%zu", screen->cursor + 1, screen->selection.rows.count);
	terminal_write(LINES - 1, MAX(COLS - (int)text.used - 1, column + GAP), A_REVERSE, out_string(&text));
}

void screen_draw(struct screen *screen)
{
	bool has_more = false;

	erase();
	draw_tabs(screen);
	if (screen->mode == SHOWING_DETAILS || screen->mode == SHOWING_HELP)
		has_more = draw_page(screen, screen->mode == SHOWING_HELP ? draw_help : draw_details);
	else
		draw_list(screen);
	draw_footer(screen, has_more);
	refresh();
}
