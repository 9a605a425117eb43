/*
 * Reads the output of iblinkinfo, with or without -l. Without, a line gives its far end by LID, name and port alone,
 * so cables are joined only when all lines are known.
 */
#include "source/file/link_list.h"

#include "base/csv.h"
#include "fields/sa.h"
#include "source/file/scan.h"

struct listed_end {
	uint64_t guid; /* the port's; 0 if the line gives none */
	struct value lid;
	unsigned number;
	const char *name;
};

struct listed_port {
	struct listed_end near, far; /* the second has no number if the port has no peer */
	struct link_facts link;
	enum node_type type; /* 0 under -l, which does not tell */
	uint64_t node_guid;
	unsigned line;
};

struct reader {
	struct draft *draft;
	struct listed_port heading; /* what the lines under it have in common */
	VECTOR(struct listed_port) ports;
	bool lists_adapters;
};

bool is_link_list(const struct file *file)
{
	const char *text = file->data + file->read_to;

	return strstr(text, ")==>") && !strstr(text, "\"S-") && !strstr(text, "\"H-");
}

static bool take_guid(char **at, uint64_t *guid)
{
	return take(at, "0x") && take_whole_guid(at, guid);
}

/* "Switch: 0x0002c903007b78b0 leaf01:" or "CA: gpu01 mlx5_0:" */
static bool read_heading(struct reader *reader, char *at)
{
	struct listed_port heading = { .type = take(&at, "Switch")    ? NODE_TYPE_SWITCH
					       : take(&at, "CA:")     ? NODE_TYPE_ADAPTER
					       : take(&at, "Router:") ? NODE_TYPE_ROUTER
								      : 0 };

	take(&at, ":");
	if (!heading.type || (heading.type == NODE_TYPE_SWITCH && !take_guid(&at, &heading.node_guid)))
		return false;
	at = trim(at);
	if (*at && at[strlen(at) - 1] == ':')
		at[strlen(at) - 1] = '\0';
	unescape_text(at);
	heading.near = (struct listed_end){ heading.node_guid, .name = at };
	reader->heading = heading;
	reader->lists_adapters |= heading.type == NODE_TYPE_ADAPTER;
	return true;
}

/* "12    3[  ]", with a director's external number in the brackets */
static bool take_address(char **at, struct listed_end *end)
{
	if (!take_value(at, "", 10, &port_info.lid, &end->lid) || !take_port_number(at, &end->number) || !take(at, "["))
		return false;
	*at += strspn(*at, " 0123456789");
	return take(at, "]") && end->number < ALL_PORTS;
}

static uint8_t take_lanes(char **at)
{
	char *after = *at;
	uint64_t lanes;

	if (!take_number(&after, 10, 12, &lanes) || !take(&after, "X"))
		return 0;
	*at = after;
	return lanes;
}

/* "53.125 Gbps", the signal rate of one lane */
static uint8_t take_speed(char **at)
{
	if (take(at, "FDR10"))
		return SPEED_FDR10;

	char *after;
	double gbps = strtod(*at, &after);

	if (!take(&after, "Gbps"))
		return SPEED_UNKNOWN;
	*at = after;
	if (take(at, "(FDR10)"))
		return SPEED_FDR10;
	for (enum speed speed = SPEED_SDR; speed < SPEED_COUNT; speed++)
		if (gbps > speeds[speed].signal_gbps - 0.01 && gbps < speeds[speed].signal_gbps + 0.01)
			return speed;
	return SPEED_UNKNOWN;
}

static uint8_t value_named(const struct field *field, const char *word, size_t length)
{
	for (const struct value_name *name = field->names; name->name; name++)
		if (strlen(name->name) == length && strncmp(name->name, word, length) == 0)
			return name->value;
	return 0;
}

/* "==( 4X 53.125 Gbps Active/  LinkUp)==>" */
static bool take_link_state(char **at, struct link_facts *link)
{
	char *slash = strchr(*at, '/'), *arrow = strstr(*at, ")==>"), *word = slash;

	if (!take(at, "==(") || !slash || !arrow || arrow < slash)
		return false;
	link->lanes = take_lanes(at);
	link->speed = take_speed(at);
	while (isalpha((unsigned char)word[-1]))
		word--;
	link->state = value_named(&port_info.state, word, slash - word);
	word = slash + 1 + strspn(slash + 1, " ");
	link->physical_state = value_named(&port_info.physical_state, word, strcspn(word, ")"));
	*at = arrow + strlen(")==>");
	return true;
}

static void take_advice(char *at, struct link_facts *link)
{
	while ((at = strstr(at, "Could be"))) {
		at += strlen("Could be");
		link->better_lanes = take_lanes(&at) ?: link->better_lanes;
		link->better_speed = take_speed(&at) ?: link->better_speed;
	}
	/* The old iblinkinfo advises 12X to ports of four lanes too. */
	if (link->lanes <= 4 && link->better_lanes > 4)
		link->better_lanes = link->lanes < 4 ? 4 : 0;
}

/* Under -l, the name is padded within its quotes, and the far end's follows. */
static bool take_own_name(char **at, const char **name)
{
	char *state = strstr(*at, "==("), *end = state ? memrchr(*at, '"', state - *at) : NULL;

	if (!take(at, "\"") || !end || end < *at)
		return false;
	*end = '\0';
	unescape_text(*at);
	*name = trim(*at);
	*at = end + 1;
	return true;
}

static bool read_port(struct reader *reader, char *at)
{
	struct listed_port port = reader->heading;

	port.line = reader->draft->file->line;
	if (take_guid(&at, &port.near.guid) && take_own_name(&at, &port.near.name)) {
		port.type = 0;
		port.node_guid = port.near.guid;
	}
	if (!port.near.guid || !port.near.name || !take_address(&at, &port.near) || !take_link_state(&at, &port.link))
		return false;
	port.node_guid = reader->heading.node_guid = port.node_guid ?: port.near.guid;
	port.link.is_without_peer = take(&at, "[") || take(&at, "\"Port not available\"");
	if (!port.link.is_without_peer) {
		take_guid(&at, &port.far.guid);
		if (!take_address(&at, &port.far) || !take_name(&at, "\"", &port.far.name))
			return false;
		port.far.name = trim((char *)port.far.name);
		take_advice(at, &port.link);
	}
	PUSH(&reader->ports, port);
	return true;
}

/* Under -l, a switch is what has several lines, but for the four planes of an XDR adapter. */
static void tell_types(struct reader *reader)
{
	FOR_EACH_RUN(ports, end, &reader->ports, end->node_guid == ports->node_guid) {
		size_t count = end - ports;
		bool are_planes = count <= 4 && ports->link.speed >= SPEED_XDR;

		for (size_t at = 0; at < count && !ports[at].type; at++) {
			ports[at].type = count > 1 && !are_planes ? NODE_TYPE_SWITCH : NODE_TYPE_ADAPTER;
			reader->lists_adapters |= ports[at].type == NODE_TYPE_ADAPTER;
		}
	}
}

static int compare_ends(const struct listed_end *a, const struct listed_end *b)
{
	return COMPARE(a->lid.number, b->lid.number) ?: COMPARE(a->number, b->number) ?: strcmp(a->name ?: "", b->name ?: "");
}

static int compare_ports(const void *left, const void *right)
{
	const struct listed_port *a = *(struct listed_port *const *)left, *b = *(struct listed_port *const *)right;

	return compare_ends(&a->near, &b->near) ?: compare_ends(&a->far, &b->far);
}

static struct draft_end end_of(const struct listed_port *port)
{
	return (struct draft_end){ port->type,	      port->node_guid, port->near.guid,
				   port->near.number, port->near.lid,  .name = port->near.name };
}

static void add_node(struct reader *reader, const struct listed_port *port)
{
	struct draft_node *node = draft_node(reader->draft, port->type, port->node_guid);

	if (!node)
		return;

	struct draft_port *own = draft_port(reader->draft, node, port->near.number);
	struct draft_port *end = port->type == NODE_TYPE_SWITCH ? node->ports : own;

	own->link = port->link;
	end->guid = port->near.guid;
	end->lid = port->near.lid;
	node->name = port->near.name;
	node->guid_is_of_port = port->type != NODE_TYPE_SWITCH;
	node->record_line = node->record_line ?: port->line;
	reader->draft->origin_guid = node->guid; /* it is listed last */
}

/* The far end has no line, as with --switches-only. Its LID stands in for a GUID that is not known. */
static void add_unlisted_peer(struct reader *reader, const struct listed_port *port)
{
	struct listed_port peer = {
		port->far, port->near, port->link, NODE_TYPE_ADAPTER, port->far.guid ?: port->far.lid.number, port->line
	};
	bool has_lid = port->far.lid.number && port->far.lid.number < LID_MULTICAST_BASE;
	bool may_be_adapter = !reader->lists_adapters && port->far.number <= 4;

	if (!may_be_adapter || !(port->far.guid || has_lid)) {
		draft_damage(reader->draft, port->line,
			     "the far end, \"%.64s\", has no line of its own: the file is cut or damaged",
			     port->far.name);
		return;
	}

	struct draft_end near = end_of(port), far = end_of(&peer);

	add_node(reader, &peer);
	draft_cable(reader->draft, &near, &far, &port->link);
	draft_cable(reader->draft, &far, &near, &port->link);
	reader->draft->origin_guid = port->node_guid;
}

static void join_cables(struct reader *reader)
{
	AUTO(vector) VECTOR(struct listed_port *) sorted = { 0 };

	FOR_EACH(port, &reader->ports)
		if (port->far.number)
			PUSH(&sorted, port);
	SORT(&sorted, compare_ports);
	FOR_EACH(each, &sorted) {
		const struct listed_port *port = *each, *wanted = &(struct listed_port){ port->far, port->near };
		struct listed_port **found =
			bsearch(&wanted, sorted.items, sorted.count, sizeof(*found), compare_ports);

		if (!found) {
			add_unlisted_peer(reader, port);
			continue;
		}

		bool has_double = (found > sorted.items && !compare_ports(found, found - 1)) ||
				  (found + 1 < sorted.items + sorted.count && !compare_ports(found, found + 1));
		struct draft_end near = end_of(port), far = end_of(*found);

		if (has_double && !port->far.guid) {
			draft_damage(reader->draft, port->line,
				     "several nodes have the far end's name and LID: use iblinkinfo -l");
			continue;
		}
		far.node_guid = has_double ? port->far.guid : far.node_guid;
		far.port_guid = has_double ? port->far.guid : far.port_guid;
		draft_cable(reader->draft, &near, &far, &port->link);
	}
}

void draft_link_list(struct draft *draft)
{
	struct reader reader = { draft };

	for (char *line; reader.ports.count <= FILE_PORT_LIMIT && (line = file_next_line(draft->file));) {
		replace_odd_spaces(line); /* as a ticket or a mail leaves them */

		bool is_port = strstr(line, "==(") || strstr(line, ")==>");

		if (!read_heading(&reader, line) && is_port && !read_port(&reader, line))
			draft_damage(draft, draft->file->line,
				     "this port's line is cut or damaged, or lacks its heading");
	}
	tell_types(&reader);
	FOR_EACH(port, &reader.ports)
		if (draft->port_total <= FILE_PORT_LIMIT)
			add_node(&reader, port);
	if (draft->port_total <= FILE_PORT_LIMIT)
		join_cables(&reader);
	free(reader.ports.items);
}
