/* Firmware is comparable only among boards of one kind, which the PSID names. */
#include "base/out.h"
#include "diagnose/physical/physical.h"

enum { FIRMWARE_MIXED };

static const struct rule rules[] = {
	[FIRMWARE_MIXED] = { "firmware-mixed", SEVERITY_INFO, "Boards of one kind run different firmware" },
};

enum { MOST_VERSIONS_TOLD = 4 };

struct board {
	const struct node *node;
	struct firmware firmware;
};

static int compare_versions(const struct firmware *a, const struct firmware *b)
{
	return COMPARE(a->major, b->major) ?: COMPARE(a->minor, b->minor) ?: COMPARE(a->subminor, b->subminor);
}

static int compare_boards(const void *left, const void *right)
{
	const struct board *a = left, *b = right;

	return strcmp(a->firmware.psid, b->firmware.psid) ?: compare_versions(&a->firmware, &b->firmware) ?: COMPARE(a->node->index, b->node->index);
}

/* The usual version is the commonest, and of two such the newer. */
static void check_kind(const struct diagnosis *diagnosis, const struct board *first, const struct board *end)
{
	const struct board *usual = first;
	ptrdiff_t most = 0, versions = 0;
	AUTO(out) struct out others = { 0 };

	FOR_EACH_RUN_IN(board, next, first, end - first, compare_versions(&next->firmware, &board->firmware) == 0) {
		if (next - board >= most) {
			most = next - board;
			usual = board;
		}
	}
	FOR_EACH_RUN_IN(board, next, first, end - first, compare_versions(&next->firmware, &board->firmware) == 0)
		if (board != usual && versions++ < MOST_VERSIONS_TOLD)
			out_printf(&others, "%s%s on %td", others.used ? ", " : "", board->firmware.version,
				   next - board);
	if (!versions)
		return;

	struct finding *finding = findings_add(
		diagnosis->findings, &rules[FIRMWARE_MIXED], "Bring them to one version at the next maintenance.",
		"%td of the %td %s with PSID %s run%s %s. The rest: %s%s.", most, end - first,
		node_is_switch(first->node) ? "switches" : "adapters", first->firmware.psid, most == 1 ? "s" : "",
		usual->firmware.version, out_string(&others), versions > MOST_VERSIONS_TOLD ? ", and more" : "");

	for (const struct board *board = first; board < end; board++)
		if (board < usual || board >= usual + most)
			at_node(diagnosis, board->node, finding);
}

static void run(const struct diagnosis *diagnosis)
{
	AUTO(vector) VECTOR(struct board) boards = { 0 };
	size_t unjudged = 0;

	FOR_EACH_NODE(node, diagnosis->fabric) {
		struct board board = { node, node_firmware(node) };

		if (node->kind != NODE_AGGREGATION && *board.firmware.psid)
			PUSH(&boards, board);
		else
			unjudged += node->kind != NODE_AGGREGATION && !node->ports[0].is_left_out;
	}
	SORT(&boards, compare_boards);
	FOR_EACH_RUN(first, end, &boards, strcmp(first->firmware.psid, end->firmware.psid) == 0)
		check_kind(diagnosis, first, end);
	note_unjudged(diagnosis, &rules[FIRMWARE_MIXED], unjudged);
}

RULE_FAMILY(firmware, rules, run);
