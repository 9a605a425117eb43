/* Hosts that their partitions keep apart. */
#include "base/out.h"
#include "diagnose/rules.h"

enum { NO_COMMON_PARTITION };

static const struct rule rules[] = {
	[NO_COMMON_PARTITION] = { "no-common-partition", SEVERITY_INFO, "Some adapters have no partition in common" },
};

enum { FULL_MEMBER = 0x8000, GROUPS_NAMED = 4 };

/* A forest: hosts that can talk, directly or through others' partitions, come to have one root. */
struct member {
	const struct port *port;
	struct member *parent;
	size_t size;
};

typedef VECTOR(struct member) member_list;

static struct member *root_of(struct member *member)
{
	while (member->parent)
		member = member->parent;
	return member;
}

static void join(struct member *a, struct member *b)
{
	struct member *larger = root_of(a), *smaller = root_of(b);

	if (larger == smaller)
		return;
	if (larger->size < smaller->size) {
		struct member *swapped = larger;

		larger = smaller;
		smaller = swapped;
	}
	smaller->parent = larger;
	larger->size += smaller->size;
}

/* First notes a full member of each partition; then joins each member to it, as two limited ones cannot talk. */
static void visit_keys(struct member *member, struct member **full_members, bool joining)
{
	const struct reading *block;

	for (uint32_t index = 0; reading_ok(block = readings_find(member->port->readings, &pkey_table.record, index));
	     index++) {
		for (unsigned at = 0; at < PKEYS_IN_BLOCK; at++) {
			uint16_t key = field_get(&pkey_table.pkey, block->bytes + at * sizeof(key));
			struct member **full = &full_members[key % FULL_MEMBER];

			if (joining && *full)
				join(member, *full);
			else if (!joining && key > FULL_MEMBER)
				*full = member;
		}
	}
}

static int compare_sizes(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return COMPARE(b->size, a->size) ?: COMPARE(a->port->node->index, b->port->node->index);
}

static void report(const struct diagnosis *diagnosis, member_list *groups)
{
	AUTO(out) struct out text = { 0 };

	SORT(groups, compare_sizes);
	for (size_t at = 0; at < MIN(groups->count, GROUPS_NAMED); at++)
		out_printf(&text, "%s%zu with %s", at ? ", " : "", groups->items[at].size,
			   groups->items[at].port->node->name);

	struct finding *finding =
		findings_add(diagnosis->findings, &rules[NO_COMMON_PARTITION],
			     "Unless they are meant to be apart, mend the subnet manager's partitions.",
			     "The adapters fall into %zu groups that cannot talk to each other: %s%s.", groups->count,
			     out_string(&text), groups->count > GROUPS_NAMED ? ", ..." : "");

	for (size_t at = 1; at < groups->count; at++)
		at_port(diagnosis, groups->items[at].port, finding);
}

/* A subnet manager is a full member of the default partition, which says nothing of what hosts can do. */
static bool takes_part(const struct port *port)
{
	return port->node->kind == NODE_ADAPTER && !port->is_left_out &&
	       reading_ok(port_reading(port, &pkey_table.record)) &&
	       value_is(port_value(port, &port_info.state), PORT_ACTIVE) && !(port_capabilities(port) & PORT_IS_SM);
}

static void run(const struct diagnosis *diagnosis)
{
	AUTO(vector) member_list members = { 0 }, groups = { 0 };
	AUTO(memory) struct member **full_members = allocate(FULL_MEMBER, sizeof(*full_members));

	if (!diagnosis->has_window && !diagnosis->fabric->is_file) {
		findings_not_run(diagnosis->findings, &rules[NO_COMMON_PARTITION], NO_WINDOW);
		return;
	}
	FOR_EACH_NODE(node, diagnosis->fabric)
		FOR_EACH_END_PORT(port, node)
			if (takes_part(port))
				PUSH(&members, (struct member){ port, .size = 1 });
	if (!members.count && diagnosis->fabric->is_file)
		findings_not_run(diagnosis->findings, &rules[NO_COMMON_PARTITION], NOT_IN_FILE);
	FOR_EACH(member, &members)
		visit_keys(member, full_members, false);
	FOR_EACH(member, &members)
		visit_keys(member, full_members, true);
	FOR_EACH(member, &members)
		if (!member->parent)
			PUSH(&groups, *member);
	if (groups.count > 1)
		report(diagnosis, &groups);
}

RULE_FAMILY(partitions, rules, run);
