/* The full-screen interface: what the user is looking at, how it is drawn, and the keys that change it. */
#pragma once

#include "libexec/top/choice.h"

enum screen_mode { SHOWING_LIST, SHOWING_DETAILS, SHOWING_HELP, TYPING_FILTER };
enum { ROW_ID_SIZE = 160 };

struct screen {
	struct sample *sample;
	enum view view;
	enum screen_mode mode;
	struct choice choices[VIEW_COUNT];
	bool is_paused;

	struct selection selection;
	size_t cursor, first_shown;  /* among its rows */
	char chosen_id[ROW_ID_SIZE]; /* the cursor follows this row; if it is empty, it stays at the top */
	int first_line;		     /* of the details or the help */
};

static inline const struct row *screen_row(const struct screen *screen, size_t at)
{
	return at < screen->selection.rows.count ? screen->selection.rows.items[at] : NULL;
}

/* False if the terminal cannot do it. */
bool screen_open(void);
void screen_close(void);

/* Lists the rows anew, after the sample or a choice has changed. */
void screen_arrange(struct screen *screen);
void screen_draw(struct screen *screen);

/* How many rows fit. */
int screen_page_size(void);

/* Handles all that has been typed; false to quit. */
bool screen_read_keys(struct screen *screen);
