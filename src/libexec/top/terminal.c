#include "libexec/top/terminal.h"

#include <wchar.h>

#include "base/escape.h"

struct glyphs {
	wchar_t *items;
	size_t count, capacity;
	int width;
};

/* A character that the locale lacks becomes a question mark. */
static struct glyphs glyphs_of(const char *text)
{
	AUTO(out) struct out safe = { 0 };
	struct glyphs glyphs = { 0 };

	out_text(&safe, text);
	for (const char *at = out_string(&safe); *at;) {
		uint32_t point;

		at += utf8_decode(at, &point);
		PUSH(&glyphs, wcwidth((wchar_t)point) < 0 ? L'?' : (wchar_t)point);
		glyphs.width += wcwidth(glyphs.items[glyphs.count - 1]);
	}
	return glyphs;
}

int terminal_width(const char *text)
{
	const char *at = text;

	while (*at >= ' ' && *at <= '~')
		at++;
	if (!*at)
		return (int)(at - text);

	AUTO(vector) struct glyphs glyphs = glyphs_of(text);

	return glyphs.width;
}

/* Both ends of "pod1-leaf07/23" tell more than its middle. */
static void shorten(struct glyphs *glyphs, int width)
{
	while (glyphs->width > width && glyphs->count > 1) {
		wchar_t *middle = glyphs->items + (glyphs->count - 1) / 2;

		glyphs->width -= wcwidth(middle[0]) + wcwidth(middle[1]) - 1;
		memmove(middle, middle + 1, (glyphs->items + --glyphs->count - middle) * sizeof(*middle));
		*middle = L'~';
	}
}

static int draw(int line, int column, attr_t style, const struct glyphs *glyphs)
{
	attrset(style);
	FOR_EACH(glyph, glyphs) {
		if (column + wcwidth(*glyph) > COLS)
			break;
		mvaddnwstr(line, column, glyph, 1);
		column += wcwidth(*glyph);
	}
	return column;
}

void terminal_put(int line, int column, int width, attr_t style, const char *text)
{
	AUTO(vector) struct glyphs glyphs = glyphs_of(text);

	shorten(&glyphs, abs(width));
	draw(line, width < 0 ? column - width - glyphs.width : column, style, &glyphs);
}

int terminal_write(int line, int column, attr_t style, const char *text)
{
	AUTO(vector) struct glyphs glyphs = glyphs_of(text);

	return draw(line, column, style, &glyphs);
}

void terminal_fill(int line, attr_t style)
{
	mvhline(line, 0, ' ' | style, COLS);
}

void terminal_choose_colours(void)
{
	const char *refusal = getenv("NO_COLOR");

	if (!has_colors() || (refusal && *refusal))
		return;
	start_color();
	use_default_colors();
	init_pair(SEVERITY_WARNING, COLOR_YELLOW, -1);
	init_pair(SEVERITY_ERROR, COLOR_RED, -1);
}

attr_t terminal_style_of(enum severity severity)
{
	return severity == SEVERITY_INFO ? A_NORMAL : A_BOLD | (COLOR_PAIRS ? COLOR_PAIR(severity) : 0);
}
