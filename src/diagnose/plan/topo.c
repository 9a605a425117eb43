/*
 * Plans in the .topo syntax of ibdiagnet and UFM (ibdm-topo-file(1)). A line that names a system is followed by its
 * cables:
 *
 *     MQM9700 leaf01
 *         P1 -4x-100G-> HCA_1 gpu01 mlx5_0/P1
 */
#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "base/csv.h"
#include "base/parse.h"
#include "diagnose/plan/notation.h"

enum { PORT, ARROW, PEER_TYPE, PEER, PEER_PORT, CABLE_WORDS };
enum { GUID_DIGITS = 16 };

struct system {
	const char *type, *name;
};

static bool is_arrow(const char *word)
{
	return fnmatch("-*>", word, 0) == 0;
}

/* Looks for "P1 -4x->" at the start of a line, without changing the text. */
static bool has_cable_line(const char *text)
{
	for (const char *tip = text; (tip = strstr(tip, "->")); tip += strcspn(tip, "\r\n")) {
		const char *at = tip;

		while (at > text && !strchr("\r\n", at[-1]))
			at--;
		at += strspn(at, " \t\xc2\xa0");
		if (!isalnum((unsigned char)*at))
			continue;
		at += strcspn(at, " \t\xc2,;");
		at += strspn(at, " \t\xc2\xa0");
		if (*at == '-' && at + strcspn(at, " \t\xc2>") == tip + 1)
			return true;
	}
	return false;
}

/* What has no name is called by a letter and its GUID: S0002c90300a1b2c0 for a system, and N... for a node of it. */
static uint64_t guid_in(const char *text, char letter)
{
	const char *at = text + 1;
	uint64_t guid;

	return *text == letter && scan_uint(&at, 16, &guid) && at == text + 1 + GUID_DIGITS ? guid : 0;
}

static int read_end(struct plan *plan, struct system system, const char *port, struct plan_end *end,
		    struct error *error)
{
	const char *slash = strchr(port, '/');
	bool is_host = strncasecmp(system.type, "HCA", strlen("HCA")) == 0;
	bool names_unit = slash && fnmatch("U[0-9]*/*", port, FNM_PATHNAME) == 0;
	uint64_t node_guid = slash ? guid_in(port, 'N') : 0;

	/* A host's U2 is the adapter that calls itself HCA-2. A switch's U1 is the switch. */
	if (names_unit && is_host)
		port = arena_format(&plan->arena, "HCA-%s", port + 1);
	else if (names_unit && strncmp(port, "U1/", strlen("U1/")) != 0)
		system.name = arena_format(&plan->arena, "%s/%.*s", system.name, (int)(slash - port), port);
	if (node_guid || (names_unit && !is_host))
		port = slash + 1;
	if (plan_read_end(plan, system.name, port, end, error))
		return -1;
	end->guid = node_guid ?: guid_in(system.name, 'S') ?: end->guid;
	return 0;
}

/* -4x-50G-> gives the width, and the rate of one lane. */
static bool read_arrow(char *arrow, struct planned_rate *rate)
{
	for (char *word; (word = strsep(&arrow, "->"));) {
		char *unit;
		double gbps = strtod(word, &unit);
		enum speed speed = SPEED_SDR;

		while (speed < SPEED_COUNT && speeds[speed].nominal_gbps != gbps)
			speed++;
		if (speed < SPEED_COUNT && (!*unit || strcasecmp(unit, "G") == 0))
			rate->speed = speed;
		else if (!plan_read_rate(word, rate) || rate->gbps)
			return false;
	}
	return true;
}

static int read_cable(struct plan *plan, const struct file *file, struct system system, char **words,
		      struct error *error)
{
	struct plan_link link = { .row = { file->path, file->line } };

	if (!system.type || !system.name)
		return fail(error, "no line above this cable names its system, as in 'MQM9700 leaf01'");
	if (!words[PEER_TYPE] || !words[PEER] || !words[PEER_PORT] || words[CABLE_WORDS])
		return fail(error, "write a cable as 'P1 -4x-100G-> HCA_1 gpu01 mlx5_0/P1'");
	if (read_end(plan, system, words[PORT], &link.ends[0], error) ||
	    read_end(plan, (struct system){ words[PEER_TYPE], words[PEER] }, words[PEER_PORT], &link.ends[1], error))
		return -1;
	link.has_unread_rate = !read_arrow(words[ARROW], &link.rate);
	link.rate = link.has_unread_rate ? (struct planned_rate){ 0 } : link.rate;
	PUSH(&plan->rows, link);
	return 0;
}

static void split_words(char *line, char *words[CABLE_WORDS + 1])
{
	char *rest;

	replace_odd_spaces(line);
	line[strcspn(line, "#")] = '\0';
	for (size_t at = 0; at <= CABLE_WORDS; at++)
		words[at] = strtok_r(at ? NULL : line, " \t", &rest);
}

int plan_add_topo(struct plan *plan, struct file *file, struct error *error)
{
	struct system system = { 0 };
	size_t first = plan->rows.count;

	if (!has_cable_line(file->data + file->read_to))
		return 1;
	for (char *line; (line = file_next_line(file));) {
		char *words[CABLE_WORDS + 1];

		split_words(line, words);
		if (!words[0])
			continue;

		bool is_cable = words[ARROW] && is_arrow(words[ARROW]);
		bool is_system = words[1] && (!words[2] || strncasecmp(words[2], "CFG", strlen("CFG")) == 0);

		if (is_cable && read_cable(plan, file, system, words, error))
			return fail_within(error, "%s line %u", file->path, file->line);
		if (!is_cable && is_system)
			system = (struct system){ words[0], words[1] };
		else if (!is_cable && system.name) /* above the first system, it is a title */
			return fail_at_line(error, file,
					    "this is neither a system ('MQM9700 leaf01') nor a cable "
					    "('P1 -> HCA_1 gpu01 mlx5_0/P1')");
	}
	plan_settle_labels(plan, first);
	return 0;
}
