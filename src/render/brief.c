#include "render/brief.h"

#include "base/escape.h"

/* Slurm's accounting keeps 255 bytes of a reason, and a script puts its name in front. */
enum { LONGEST_LINE = 230, LONGEST_MESSAGE = 140, MOST_NAMED = 8 };

static void cut(struct out *text, size_t longest)
{
	if (text->used <= longest)
		return;
	text->used = longest - strlen("...");
	while ((text->data[text->used] & 0xc0) == 0x80) /* within a character */
		text->used--;
	out_str(text, "...");
}

/* Prints the rule and the devices of the findings that are like the first, and gives their count. */
static size_t print_group(struct out *line, struct finding *const *group, size_t left)
{
	const char *last = "";
	size_t count = 0, devices = 0;

	out_str(line, group[0]->rule->name);
	for (; count < left && group[count]->rule == group[0]->rule && group[count]->severity == group[0]->severity;
	     count++) {
		FOR_EACH(port, &group[count]->ports) {
			if (strcmp(port->name, last) != 0 && devices++ < MOST_NAMED) {
				out_char(line, devices == 1 ? ' ' : ',');
				out_text(line, port->name);
			}
			last = port->name;
		}
	}
	if (devices > MOST_NAMED)
		out_printf(line, "+%zu", devices - MOST_NAMED);
	return count;
}

/* What follows the first sentence may change with each check, and a reason should not. */
static void print_first_sentence(struct out *line, const char *message)
{
	const char *end = strstr(message, ". ") ?: strrchr(message, '.') ?: strchr(message, '\0');
	AUTO(memory) char *sentence = strndup(message, end - message);

	out_str(line, ": ");

	size_t start = line->used;

	out_text(line, sentence);
	cut(line, start + LONGEST_MESSAGE);
}

void findings_print_brief(struct out *out, const struct findings *findings)
{
	size_t faults = findings_count(findings, SEVERITY_ERROR) + findings_count(findings, SEVERITY_WARNING);
	AUTO(out) struct out line = { 0 };

	for (size_t at = 0; at < faults;) {
		bool is_first = !at;

		out_str(&line, is_first ? "" : "; ");
		at += print_group(&line, findings->list.items + at, faults - at);
		if (is_first)
			print_first_sentence(&line, findings->list.items[0]->message);
	}
	if (!faults)
		out_str(&line, findings->incomplete ? "incomplete: not everything could be read" : "ok");
	cut(&line, LONGEST_LINE);
	out_bytes(out, line.data, line.used);
	out_char(out, '\n');
}
