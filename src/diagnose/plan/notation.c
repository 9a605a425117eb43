#include "diagnose/plan/notation.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "base/parse.h"
#include "fabric/physical/physical.h"

static bool take_word(const char **at, const char *word)
{
	const char *start = *at + strspn(*at, " _");

	if (strncasecmp(start, word, strlen(word)) != 0)
		return false;
	start += strlen(word);
	*at = start + strspn(start, " _");
	return true;
}

static bool take_part(const char **at, uint8_t *part)
{
	uint64_t number;

	if (!scan_uint(at, 10, &number) || !number || number >= ALL_PORTS)
		return false;
	*part = number;
	return true;
}

/* A spreadsheet may write 3 as 3.0. */
static bool is_zero_fraction(const char *text)
{
	return strchr(".,", *text) && !text[1 + strspn(text + 1, "0")];
}

/* 3, P3, Port 17/2, IB1/17/2, and NVOS's sw17p2 */
static bool is_label(const char *text, struct written_port *label)
{
	/* People keep a spreadsheet from seeing a date by '1/17 or ="1/17". */
	text += strspn(text, "'=\"");

	bool has_word = take_word(&text, "swp") || take_word(&text, "port") || take_word(&text, "p");
	bool is_nvos = !has_word && take_word(&text, "sw");

	/* ib1 alone is a host's interface. */
	if (strchr(text, '/'))
		take_word(&text, "ib");
	text += strspn(text, "# ");
	*label = (struct written_port){ { 1 }, is_nvos };
	do {
		if (label->count == COUNT_OF(label->parts) || !take_part(&text, &label->parts[label->count++]))
			return false;
	} while (take_word(&text, "/") || (is_nvos && (take_word(&text, "p") || take_word(&text, "s"))));
	return !*text || strcmp(text, "\"") == 0 || (label->count == 1 && is_zero_fraction(text));
}

/* What a spreadsheet makes of 1/17 or 1/17/2, unless the column is text. */
static bool looks_like_date(const char *text)
{
	static const char *const patterns[] = {
		"[0-9]*-[A-Za-z][a-z][a-z]", "[A-Z][a-z][a-z]-[0-9][0-9]", "[0-9]*-[A-Za-z][a-z][a-z]-[0-9]*",
		"*[/.-]20[0-9][0-9]",	     "20[0-9][0-9][/.-]*",	   "[0-9]*/[0-9]*/0[0-9]",
	};

	for (size_t at = 0; at < COUNT_OF(patterns); at++)
		if (fnmatch(patterns[at], text, 0) == 0)
			return true;
	return false;
}

/* UFM's "Blade 16_Port 2/20" and ibdiagnet's "L16/U2/P20" are port 20 of the second chip on leaf 16. */
static bool is_chip_port(struct plan *plan, const char *node, const char *at, struct plan_end *end)
{
	uint8_t board, chip = 1;
	char kind = 'L';

	if (take_word(&at, "blade")) {
		if (!take_part(&at, &board) || !take_word(&at, "port") ||
		    (strchr(at, '/') && !(take_part(&at, &chip) && take_word(&at, "/"))))
			return false;
	} else {
		kind = take_word(&at, "L") ? 'L' : take_word(&at, "S") ? 'S' : 0;
		if (!kind || !take_part(&at, &board) || !take_word(&at, "/U") || !take_part(&at, &chip) ||
		    !take_word(&at, "/"))
			return false;
	}
	end->name = arena_format(&plan->arena, "%s/%c%02u/U%u", node, kind, board, chip);
	return is_label(at, &end->label);
}

/* "mlx5_0", "mlx5_0/P1" or "mlx5_0:1". UFM puts the host's name in front. */
static void read_adapter(struct plan *plan, const char *host, const char *port, struct plan_end *end)
{
	const char *cut = port + strcspn(port, "/:");
	size_t host_length = strlen(host);
	bool names_host = strncasecmp(port, host, host_length) == 0 && strchr(" .", port[host_length] ?: '-');

	if (!*cut || !is_label(cut + 1, &end->label)) {
		end->label = (struct written_port){ 0 };
		cut += strlen(cut);
	}
	end->host = arena_copy(&plan->arena, host);
	end->name = arena_format(&plan->arena, "%s%s%.*s", names_host ? "" : host, names_host ? "" : " ",
				 (int)(cut - port), port);
}

static bool may_name_adapter(const char *node, const char *port)
{
	const char *at = port;

	if (strncasecmp(port, node, strlen(node)) == 0 && strlen(port) > strlen(node))
		return true;
	return isalpha((unsigned char)*port) && !take_word(&at, "port") && !take_word(&at, "blade");
}

int plan_read_end(struct plan *plan, const char *node, const char *port, struct plan_end *end, struct error *error)
{
	if (strncasecmp(node, "0x", 2) == 0 && !is_uint(node, 16, &end->guid))
		end->guid = 0;
	if (looks_like_date(port))
		return fail(error,
			    "'%.64s' is not a port. A spreadsheet may have taken a label such as 1/17/2 for a date: "
			    "make the column text, and enter it again",
			    port);
	if (is_label(port, &end->label)) {
		end->name = arena_copy(&plan->arena, node);
		return 0;
	}
	if (is_chip_port(plan, node, port, end))
		return 0;
	if (!may_name_adapter(node, port))
		return fail(error,
			    "'%.64s' is not a port: write 3, P3, 1/17/2, 'Blade 16_Port 2/20' or an adapter's name",
			    port);
	read_adapter(plan, node, port, end);
	return 0;
}

static enum speed take_speed(const char **at)
{
	const char *after = *at;

	/* HDR100 and FDR10 both go on with digits, but only the second is a speed of its own. */
	if (take_word(&after, "FDR10")) {
		*at = after;
		return SPEED_FDR10;
	}
	for (enum speed speed = SPEED_SDR; speed < SPEED_COUNT; speed++)
		if (take_word(at, speeds[speed].name))
			return speed;
	return SPEED_UNKNOWN;
}

/* A bare number up to 12 is a width, and a large one is in Mb/s, as ethtool and SNMP give it. */
static bool take_number(const char **at, struct planned_rate *rate)
{
	enum { LEAST_MBPS = 2500 };
	bool is_width = take_word(at, "x");
	uint64_t number;

	if (!scan_uint(at, 10, &number))
		return false;
	*at += **at && is_zero_fraction(*at) ? strlen(*at) : 0;

	bool has_unit = take_word(at, "gbps") || take_word(at, "gb/sec") || take_word(at, "gb/s") ||
			take_word(at, "gbit/s") || take_word(at, "gb") || take_word(at, "g");

	if (has_unit || (number > 12 && !is_width)) {
		rate->gbps = (double)number / (!has_unit && number >= LEAST_MBPS ? 1000 : 1);
		return true;
	}
	/* The x of 4XDR is the speed's. */
	if (strncasecmp(*at, "xdr", 3) != 0)
		take_word(at, "x");
	rate->lanes = number;
	return number == 1 || number == 2 || number == 4 || number == 8 || number == 12;
}

bool plan_read_rate(const char *text, struct planned_rate *rate)
{
	struct planned_rate read = *rate;

	while (*(text += strspn(text, " -()"))) {
		enum speed speed = take_speed(&text);

		if (speed)
			read.speed = speed;
		else if (!take_word(&text, "ib") && !take_number(&text, &read))
			return false;
	}
	*rate = read;
	return true;
}

void plan_settle_labels(struct plan *plan, size_t first)
{
	bool counts_cages = false;

	for (size_t at = first; at < plan->rows.count; at++)
		FOR_EACH_END(end, &plan->rows.items[at])
			counts_cages |= end->label.count == 2 && end->label.parts[0] > 1;
	for (size_t at = first; at < plan->rows.count; at++)
		plan->rows.items[at].counts_cages = counts_cages;
}

/* A port that is not split has its first half's label, where the switch is in split mode. */
static bool has_label(const struct port *port, const char *wanted)
{
	struct panel_label label = port_label(port);
	size_t length = strlen(wanted);

	return strncmp(label.text, wanted, length) == 0 && (!label.text[length] || !strcmp(label.text + length, "/1"));
}

/* A cage has one, two or four numbers. Where the model is not known, it is taken to have two. */
static unsigned number_in_cage(struct written_port written, const struct node *node)
{
	unsigned cage = written.parts[0];
	AUTO(out) struct out wanted = { 0 };

	if (port_label(&node->ports[1]).state != VALUE_READ)
		return written.count == 2 && written.parts[1] <= 2 ? 2 * (cage - 1) + written.parts[1] : 0;
	out_written_port(&wanted, written);
	for (unsigned in_cage = 1; in_cage <= 4; in_cage *= 2)
		for (unsigned number = (cage - 1) * in_cage + 1; number <= MIN(cage * in_cage, node->port_count);
		     number++)
			if (has_label(&node->ports[number], out_string(&wanted)))
				return number;
	return 0;
}

unsigned written_port_number(struct written_port written, bool counts_cages, const struct node *node)
{
	enum { SPLIT_QUANTUM = 80 };
	const uint8_t *part = written.parts;

	if (written.count == 1)
		return part[0];
	if (!node_is_switch(node))
		return written.count == 2 && part[0] == 1 ? part[1] : 0;
	if (written.count > 2)
		return part[0] == 1 ? number_in_cage(
					      (struct written_port){ { part[1], part[2], part[3] }, written.count - 1 },
					      node)
				    : 0;

	unsigned in_cage = part[0] > 1 || counts_cages ? number_in_cage(written, node) : 0;
	bool is_split = node->port_count == SPLIT_QUANTUM || node->port_count == SPLIT_QUANTUM + 1;

	if (in_cage || part[0] > 1)
		return in_cage;
	return is_split ? 2U * part[1] - 1 : part[1];
}

void out_written_port(struct out *out, struct written_port label)
{
	for (unsigned at = 0; at < label.count; at++)
		out_printf(out, "%s%u", at ? "/" : "", label.parts[at]);
}
