/*
 * Reads the output of ibnetdiscover: its records, or the lines of -p. White space between the parts of a line is
 * optional, as terminals lose tabs. A line that is no part of a dump is passed over.
 */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "source/file/link_list.h"
#include "source/file/scan.h"

struct reader {
	struct draft draft;
	struct draft_identity identity; /* from the lines before a record */
	uint64_t switch_port_guid;
	struct draft_node *node; /* whose ports follow */
	bool is_skipping;	 /* the ports of a record that was named as damaged */
	unsigned unfinished;	 /* the line at which a record began that has not named its node yet */
	bool has_brief_lines;
};

/* The words are those for an adapter, a switch and a router. */
static bool take_type(char **at, const char *const words[3], enum node_type *type)
{
	for (*type = NODE_TYPE_ADAPTER; *type <= NODE_TYPE_ROUTER; ++*type)
		if (take(at, words[*type - NODE_TYPE_ADAPTER]))
			return true;
	return false;
}

/* "S-0002c903007b78b0" */
static bool take_node(char **at, struct draft_end *end)
{
	return take_type(at, (const char *[]){ "\"H-", "\"S-", "\"R-" }, &end->type) &&
	       take_whole_guid(at, &end->node_guid) && take(at, "\"");
}

/* [3], then perhaps [ext 12] and (2c9030004e939) */
static bool take_port(char **at, struct draft_end *end)
{
	unsigned external;

	if (!take(at, "[") || !take_port_number(at, &end->number) || !take(at, "]"))
		return false;
	if (take(at, "[ext") && !(take_port_number(at, &external) && take(at, "]")))
		return false;
	return !take(at, "(") || (take_number(at, 16, UINT64_MAX, &end->port_guid) && take(at, ")"));
}

/* 4xHDR, where either half may be question marks */
static bool take_link(char **at, struct link_facts *link)
{
	uint64_t lanes = 0;
	enum speed speed = SPEED_COUNT - 1;

	if (!take(at, "??") && !(take_number(at, 10, 12, &lanes) &&
				 (BIT(1) | BIT(2) | BIT(4) | BIT(8) | BIT(12)) & BIT(lanes) && take(at, "x")))
		return false;
	link->lanes = lanes;
	while (speed && !take(at, speeds[speed].name))
		speed--;
	link->speed = speed == SPEED_FDR && take(at, "10") ? SPEED_FDR10 : speed;
	return speed || take(at, "???");
}

static bool take_lid_and_lmc(char **at, struct value *lid, struct value *lmc)
{
	return take_value(at, "lid", 10, &port_info.lid, lid) && take_value(at, "lmc", 10, &port_info.lmc, lmc);
}

/*
 * Old versions and simulators leave out the later parts of a comment, or all of it. A last line without its line end
 * may have been cut there, unless others are as brief.
 */
static bool ends_briefly(struct reader *reader, char **at)
{
	const struct file *file = reader->draft.file;

	skip_space(at);
	if (**at || (file->read_to > file->size && !reader->has_brief_lines))
		return false;
	reader->has_brief_lines = true;
	return true;
}

static bool take_port_comment(struct reader *reader, char **at, struct draft_end *near, struct draft_end *far,
			      struct link_facts *link)
{
	struct value width_code;

	if (!take(at, "#"))
		return ends_briefly(reader, at);
	skip_space(at);
	if (near->type != NODE_TYPE_SWITCH && **at != '"' && !take_lid_and_lmc(at, &near->lid, &near->lmc))
		return false;
	if (ends_briefly(reader, at))
		return true;

	struct value lid = { 0 };
	struct link_facts taken = { 0 };

	if (!take_name(at, "\"", &far->name))
		return false;
	if (ends_briefly(reader, at))
		return true;
	/* A LID counts only once the rest is read, as the line may be cut within it. */
	if (!take_value(at, "lid", 10, &port_info.lid, &lid) || !(ends_briefly(reader, at) || take_link(at, &taken)))
		return false;
	far->lid = lid;
	*link = taken;
	return !take_value(at, "s=", 10, &port_info.speed_active, &link->speed_code) ||
	       (take_value(at, "w=", 10, &port_info.width_active, &width_code) &&
		take_value(at, "v=", 10, &port_info.vl_capacity, &link->vl_capacity));
}

static void damage(struct reader *reader, const char *what)
{
	draft_damage(&reader->draft, reader->draft.file->line, "%s", what);
}

static void read_port(struct reader *reader, char *at)
{
	struct draft_end near = { 0 }, far = { 0 };
	struct link_facts link = { 0 };

	if (!reader->node) {
		if (!reader->is_skipping)
			damage(reader, "ports without the line that names their node");
		reader->is_skipping = true;
		return;
	}
	near.type = reader->node->type;
	near.node_guid = reader->node->guid;
	if (!take_port(&at, &near) || !take_node(&at, &far) || !take_port(&at, &far)) {
		damage(reader, "this port's line is cut or damaged");
		return;
	}
	if (!take_port_comment(reader, &at, &near, &far, &link))
		damage(reader, "this port's name, LID, width or speed is cut or damaged");
	draft_cable(&reader->draft, &near, &far, &link);
}

static bool take_node_comment(struct reader *reader, char **at, struct draft_node *node)
{
	if (!take(at, "#"))
		return ends_briefly(reader, at);
	if (!take_name(at, "\"", &node->name))
		return false;
	if (node->type != NODE_TYPE_SWITCH || ends_briefly(reader, at))
		return true;

	bool is_enhanced = take(at, "enhanced"), is_base = take(at, "base");
	struct value lid = { 0 }, lmc = { 0 };

	if (!(is_enhanced || is_base || take_unknown(at)) || !take(at, "port") || !take(at, "0") ||
	    !take_lid_and_lmc(at, &lid, &lmc))
		return false;
	if (is_enhanced || is_base)
		node->enhanced_port0 = value_of(is_enhanced);
	node->ports[0].lid = lid;
	node->ports[0].lmc = lmc;
	return true;
}

static void start_record(struct reader *reader, struct draft_node *node, unsigned port_count, char *comment)
{
	if (node->record_line) {
		draft_damage(&reader->draft, reader->draft.file->line,
			     "a second record of 0x%016" PRIx64 " is left out; the first is in line %u", node->guid,
			     node->record_line);
		return;
	}
	if (node->top_port > port_count)
		draft_damage(&reader->draft, reader->draft.file->line, "%u ports, but an earlier line names port %u",
			     port_count, node->top_port);
	node->record_line = reader->draft.file->line;
	node->identity = reader->identity;
	node->port_count = value_of(port_count);
	draft_port(&reader->draft, node, port_count);
	node->ports[0].guid = reader->switch_port_guid;
	if (!take_node_comment(reader, &comment, node))
		damage(reader, "this node's name or LID is cut or damaged");
	reader->node = node;
}

static bool read_node(struct reader *reader, char *at)
{
	struct draft_end end;
	enum node_type type;
	unsigned port_count;

	if (!take_type(&at, (const char *[]){ "Ca", "Switch", "Rt" }, &type) || !take_port_number(&at, &port_count) ||
	    !take_node(&at, &end) || end.type != type || port_count >= ALL_PORTS)
		return false;

	struct draft_node *node = draft_node(&reader->draft, type, end.node_guid);

	reader->node = NULL;
	if (node)
		start_record(reader, node, port_count, at);
	reader->is_skipping = !reader->node;
	reader->identity = (struct draft_identity){ 0 };
	reader->switch_port_guid = reader->unfinished = 0;
	return true;
}

static bool read_identity(struct reader *reader, char *at)
{
	struct draft_identity *identity = &reader->identity;
	uint64_t guid;
	bool is_whole;

	if (take(&at, "vendid=")) {
		*identity = (struct draft_identity){ 0 };
		is_whole = take_value(&at, "0x", 16, &node_info.vendor_id, &identity->vendor_id);
	} else if (take(&at, "devid=")) {
		is_whole = take_value(&at, "0x", 16, &node_info.device_id, &identity->device_id);
	} else if (take(&at, "sysimgguid=")) {
		is_whole = take_value(&at, "0x", 16, &node_info.system_guid, &identity->system_guid);
	} else if (take(&at, "switchguid=")) {
		is_whole = take(&at, "0x") && take_number(&at, 16, UINT64_MAX, &guid) &&
			   (!take(&at, "(") || take_number(&at, 16, UINT64_MAX, &reader->switch_port_guid));
	} else if (take(&at, "caguid=") || take(&at, "rtguid=")) {
		is_whole = take(&at, "0x") && take_number(&at, 16, UINT64_MAX, &guid);
	} else {
		return false;
	}
	skip_space(&at);
	if (!is_whole || (*at && !strchr("#)", *at)))
		damage(reader, "this number is cut or damaged");
	reader->node = NULL;
	reader->is_skipping = false;
	reader->unfinished = reader->unfinished ?: reader->draft.file->line;
	return true;
}

/* SW     2  6 0x000b8cffff004939 */
static bool take_listed_end(char **at, struct draft_end *end)
{
	if (!take_type(at, (const char *[]){ "CA", "SW", "RT" }, &end->type) ||
	    !take_value(at, "", 10, &port_info.lid, &end->lid) || !take_port_number(at, &end->number) ||
	    !take(at, "0x") || !take_whole_guid(at, &end->port_guid))
		return false;
	end->node_guid = end->port_guid;
	return true;
}

/* ( 'near' - 'far' ) */
static bool take_listed_names(char **at, struct draft_end *near, struct draft_end *far)
{
	static const char between[] = "' - '";
	const char *both;
	char *middle = take(at, "(") && take_name(at, "'", &both) && take(at, ")") ? strstr(both, between) : NULL;

	if (!middle)
		return false;
	*middle = '\0';
	near->name = both;
	far->name = middle + strlen(between);
	return true;
}

static struct draft_node *listed_node(struct reader *reader, const struct draft_end *end)
{
	struct draft_node *node = draft_node(&reader->draft, end->type, end->node_guid);

	if (node)
		node->guid_is_of_port = end->type != NODE_TYPE_SWITCH;
	return node;
}

/* A line of -p. A port without a peer shows a width and a speed that mean nothing. */
static bool read_listed_port(struct reader *reader, char *at)
{
	struct draft_end near = { 0 }, far = { 0 };
	struct link_facts link = { 0 };

	if (!take_listed_end(&at, &near) || !take_link(&at, &link) || near.number >= ALL_PORTS)
		return false;

	bool has_peer = take(&at, "-");

	if (has_peer ? !take_listed_end(&at, &far) || !take_listed_names(&at, &near, &far)
		     : !take_name(&at, "'", &near.name))
		return false;

	struct draft_node *node = listed_node(reader, &near);

	if (!node || (has_peer && !listed_node(reader, &far)))
		return true;
	node->record_line = node->record_line ?: reader->draft.file->line;
	reader->draft.origin_guid = node->guid; /* it is listed last */
	if (has_peer) {
		draft_cable(&reader->draft, &near, &far, &link);
		return true;
	}

	struct draft_port *port = draft_port(&reader->draft, node, near.number);

	port = node->type == NODE_TYPE_SWITCH ? node->ports : port;
	port->guid = near.port_guid;
	port->lid = near.lid;
	node->name = near.name;
	return true;
}

static void read_comment(struct reader *reader, char *at)
{
	struct draft *draft = &reader->draft;
	struct tm time = { .tm_isdst = -1 };

	if (draft->nodes)
		return;
	if (take(&at, "Topology file: generated on") && strptime(at, " %a %b %d %T %Y", &time) &&
	    time.tm_year + 1900 > 1970 && time.tm_year + 1900 < 2200)
		draft->image->start_time = mktime(&time) * SECOND;
	else if (take(&at, "Initiated from node") && take_number(&at, 16, UINT64_MAX, &draft->origin_guid) &&
		 take(&at, "port") && take_number(&at, 16, UINT64_MAX, &draft->origin_port_guid))
		draft->origin_line = draft->file->line;
}

/* Not a shell's "[1]+ Done", nor "[10:42 root@login]#". */
static bool starts_like_port(const char *line)
{
	const char *after = line + 1 + strspn(line + 1, "0123456789");

	return *line == '[' &&
	       (!*after || (after > line + 1 && *after == ']' && !(after[1] && strchr("+-", after[1]))));
}

static bool is_remnant(char *line)
{
	struct draft_end end;
	enum node_type type;
	char *at = line;

	if (take_type(&at, (const char *[]){ "CA ", "SW ", "RT " }, &type) && take_port_number(&at, &end.number))
		return true;
	for (char *quote = strchr(line, '"'); quote; quote = strchr(quote + 1, '"'))
		if (quote[1] && quote[2] == '-' && strchr("HSR", quote[1]) && isxdigit((unsigned char)quote[3]))
			return true;
	return false;
}

static void read_line(struct reader *reader, char *line)
{
	if (!*line)
		return;
	if (starts_like_port(line))
		read_port(reader, line);
	else if (*line == '#')
		read_comment(reader, line + 1);
	else if (!read_identity(reader, line) && !read_node(reader, line) && !read_listed_port(reader, line) &&
		 is_remnant(line))
		damage(reader, "this line is cut or damaged");
}

struct image *image_of_dump(struct file *file, struct error *error)
{
	if (file_blank_prefixes(file, error))
		return NULL;

	struct reader reader = { .draft = { .file = file, .image = image_new() } };
	struct image *image = NULL;

	reader.draft.image->is_file = true;
	if (is_link_list(file))
		draft_link_list(&reader.draft);
	for (char *line; reader.draft.port_total <= FILE_PORT_LIMIT && (line = file_next_line(file));) {
		skip_space(&line);
		read_line(&reader, line);
	}
	if (reader.unfinished)
		draft_damage(&reader.draft, reader.unfinished, "the file ends within this record");
	if (reader.draft.port_total > FILE_PORT_LIMIT)
		error_set(error, ERROR_FAILURE, "%s has more than the limit of %d ports", file->path, FILE_PORT_LIMIT);
	else if (reader.draft.nodes)
		image = draft_finish(&reader.draft);
	else if (reader.draft.image->damage.count)
		error_set(error, ERROR_FAILURE, "%s, and no node could be read", reader.draft.image->damage.items[0]);
	else
		error_set(error, ERROR_FAILURE, "%s %s", file->path,
			  file->size ? "holds no fabric: it is neither a snapshot nor the output of ibnetdiscover or "
				       "iblinkinfo"
				     : "is empty");
	draft_cleanup(&reader.draft);
	return image;
}
