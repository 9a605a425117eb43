/* Text on the terminal: escaped, and cut at the edge of its place. */
#pragma once

#define NCURSES_WIDECHAR 1
#include <curses.h>

#include "diagnose/findings.h"

/* The columns that it takes. */
int terminal_width(const char *text);

/* In a place of that width, at its right end if the width is negative. Too long, it loses its middle. */
void terminal_put(int line, int column, int width, attr_t style, const char *text);

/* Up to the screen's edge; gives the column after it. */
int terminal_write(int line, int column, attr_t style, const char *text);

void terminal_fill(int line, attr_t style);

void terminal_choose_colours(void);
attr_t terminal_style_of(enum severity severity);
