#include <curses.h>
#include <stdio.h>

#include "libexec/top/screen.h"

enum { ESCAPE = 27, DELETE = 127, ERASE_LINE = 'U' - '@', REDRAW = 'L' - '@', FAR = 1000000 };

void screen_arrange(struct screen *screen)
{
	selection_cleanup(&screen->selection);
	screen->selection = chosen_rows(screen->sample, screen->view, &screen->choices[screen->view]);
	screen->cursor = 0;
	for (size_t at = screen->selection.rows.count; at--;)
		if (strcmp(screen_row(screen, at)->id, screen->chosen_id) == 0)
			screen->cursor = at;
}

static void choose_row(struct screen *screen, ptrdiff_t index)
{
	if (!screen->selection.rows.count)
		return;
	screen->cursor = MIN((size_t)MAX(index, 0), screen->selection.rows.count - 1);
	snprintf(screen->chosen_id, sizeof(screen->chosen_id), "%s", screen_row(screen, screen->cursor)->id);
}

static void start_at_top(struct screen *screen)
{
	*screen->chosen_id = '\0';
	screen_arrange(screen);
}

static int lines_to_move(int key)
{
	switch (key) {
	case KEY_DOWN:
	case 'j':
		return 1;
	case KEY_UP:
	case 'k':
		return -1;
	case KEY_NPAGE:
		return screen_page_size();
	case KEY_PPAGE:
		return -screen_page_size();
	case KEY_END:
	case 'G':
		return FAR;
	case KEY_HOME:
	case 'g':
		return -FAR;
	default:
		return 0;
	}
}

static void move_by(struct screen *screen, int lines)
{
	if (screen->mode != SHOWING_LIST)
		screen->first_line = MAX(screen->first_line + lines, 0);
	else if ((ptrdiff_t)screen->cursor + lines <= 0)
		start_at_top(screen);
	else
		choose_row(screen, (ptrdiff_t)screen->cursor + lines);
}

static void show(struct screen *screen, enum screen_mode mode)
{
	screen->mode = mode;
	screen->first_line = 0;
}

static void show_view(struct screen *screen, unsigned view)
{
	screen->view = view % VIEW_COUNT;
	screen->is_paused = false;
	show(screen, SHOWING_LIST);
	start_at_top(screen);
}

static void sort_by(struct screen *screen, const struct property *column, bool is_reversed)
{
	if (!column)
		return;
	screen->choices[screen->view].sort = column;
	screen->choices[screen->view].is_reversed = is_reversed;
	start_at_top(screen);
}

static void sort_by_neighbour(struct screen *screen, bool to_the_right)
{
	const struct properties *columns = &screen->selection.columns;
	size_t at = screen->choices[screen->view].sort->index;

	do
		at = (at + (to_the_right ? 1 : columns->count - 1)) % columns->count;
	while (!column_is_of_use(screen->sample, screen->view, &columns->items[at]));
	sort_by(screen, &columns->items[at], false);
}

static bool is_enter(int key)
{
	return key == '\n' || key == '\r' || key == KEY_ENTER;
}

static void type_filter(struct screen *screen, int key)
{
	char *filter = screen->choices[screen->view].filter;
	size_t length = strlen(filter);

	if (key == ESCAPE || key == ERASE_LINE)
		length = 0;
	else if (key == KEY_BACKSPACE || key == DELETE || key == '\b')
		while (length && (filter[--length] & 0xc0) == 0x80)
			continue;
	else if (key >= ' ' && key <= UINT8_MAX && length < FILTER_SIZE - 1)
		filter[length++] = (char)key;
	filter[length] = '\0';
	if (key == ESCAPE || is_enter(key))
		screen->mode = SHOWING_LIST;
	start_at_top(screen);
}

static void press_in_list(struct screen *screen, int key)
{
	const struct choice *choice = &screen->choices[screen->view];

	if (is_enter(key) && screen->selection.rows.count) {
		choose_row(screen, (ptrdiff_t)screen->cursor);
		show(screen, SHOWING_DETAILS);
	} else if (key == '/') {
		screen->mode = TYPING_FILTER;
	} else if (key == ESCAPE) {
		type_filter(screen, key);
	} else if (key == 't' || key == 'w' || key == 'e' || key == 'f') {
		static const char *const names[] = {
			['t'] = "traffic", ['w'] = "waiting", ['e'] = "errors", ['f'] = "finding"
		};

		sort_by(screen, column_named(&screen->selection.columns, names[key], NULL), false);
	} else if (key == 'r') {
		sort_by(screen, choice->sort, !choice->is_reversed);
	} else if (key == KEY_LEFT || key == '<' || key == KEY_RIGHT || key == '>') {
		sort_by_neighbour(screen, key == KEY_RIGHT || key == '>');
	}
}

static void press(struct screen *screen, int key)
{
	if (lines_to_move(key))
		move_by(screen, lines_to_move(key));
	else if (key >= '1' && key < '1' + VIEW_COUNT)
		show_view(screen, key - '1');
	else if (key == '\t' || key == KEY_BTAB)
		show_view(screen, screen->view + (key == '\t' ? 1 : VIEW_COUNT - 1));
	else if (key == ' ' || key == 'p')
		screen->is_paused = !screen->is_paused;
	else if (key == '?' || key == 'h' || key == KEY_F(1))
		show(screen, screen->mode == SHOWING_HELP ? SHOWING_LIST : SHOWING_HELP);
	else if (key == REDRAW)
		clearok(curscr, true);
	else if (screen->mode == SHOWING_LIST)
		press_in_list(screen, key);
	else if (key == ESCAPE || key == KEY_LEFT || is_enter(key))
		show(screen, SHOWING_LIST);
}

bool screen_read_keys(struct screen *screen)
{
	for (int key; (key = getch()) != ERR;) {
		if (screen->mode == TYPING_FILTER)
			type_filter(screen, key);
		else if (key == 'q')
			return false;
		else
			press(screen, key);
	}
	return true;
}
