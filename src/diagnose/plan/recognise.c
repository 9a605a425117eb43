/*
 * Finds the nodes that the plan's names do not, by their cables: a new pod has factory names.
 *
 * A planned cable with one end that is known casts a vote: the node at its other end is the planned one. A name is
 * given when it has most of the votes for a node, and that node most of the votes for the name, so a few wrong cables
 * mislead nothing and a tie gives no name. Leaves are known by their hosts, and vote for spines in the next round.
 *
 * A switch that has none of the cables of its name stands for election too: two may have got each other's names.
 */
#include <strings.h>

#include "diagnose/plan/notation.h"
#include "fabric/hosts.h"
#include "fabric/naming.h"

enum { MOST_ROUNDS = 16, FEWEST_WRONG_CABLES = 4 };

/* An end whose node was not found. Those with one name are a stranger. */
struct open_end {
	struct plan_link *link;
	struct plan_end *end;
	size_t stranger;
	struct node **namesake; /* the switch that has the name, if that is in doubt; else NULL */
};

struct vote {
	size_t stranger;
	struct node *node;
};

struct election {
	const struct fabric *fabric;
	VECTOR(struct open_end) ends;
	size_t stranger_count;
	bool *is_planned;    /* for each node: the plan finds it by its name or GUID */
	struct node **found; /* for each stranger */
	size_t *support;     /* likewise: the votes for that node */
};

static int compare_names(const void *left, const void *right)
{
	const struct plan_end *a = ((const struct open_end *)left)->end, *b = ((const struct open_end *)right)->end;

	return COMPARE(a->guid, b->guid) ?: strcasecmp(a->name, b->name);
}

static int compare_votes(const void *left, const void *right)
{
	const struct vote *a = left, *b = right;

	return COMPARE(a->stranger, b->stranger) ?: COMPARE(a->node->index, b->node->index);
}

struct tally {
	size_t right, wrong;
};

static struct tally *tally_cables(const struct plan *plan, const struct fabric *fabric)
{
	struct tally *tallies = allocate(fabric->nodes.count, sizeof(*tallies));

	FOR_EACH(link, &plan->links) {
		if (!link->ends[0].node_count || !link->ends[1].node_count)
			continue;

		bool is_right = planned_cable(link);

		FOR_EACH_END(end, link) {
			const struct port *port = planned_port(end);

			if (port && port->peer)
				(*(is_right ? &tallies[port->node->index].right : &tallies[port->node->index].wrong))++;
		}
	}
	return tallies;
}

static bool is_in_doubt(const struct plan_end *end, const struct tally *tallies)
{
	const struct tally *tally = &tallies[end->nodes[0]->index];

	return !end->guid && node_is_switch(end->nodes[0]) && !tally->right && tally->wrong >= FEWEST_WRONG_CABLES;
}

static void gather_ends(struct election *election, struct plan *plan)
{
	AUTO(memory) struct tally *tallies = tally_cables(plan, election->fabric);

	FOR_EACH(link, &plan->links) {
		FOR_EACH_END(end, link) {
			if (end->node_count == 1 && !is_in_doubt(end, tallies)) {
				election->is_planned[end->nodes[0]->index] = true;
			} else if (end->node_count <= 1) {
				PUSH(&election->ends,
				     (struct open_end){ link, end, .namesake = end->node_count ? end->nodes : NULL });
				end->node_count = 0;
			}
		}
	}
	SORT(&election->ends, compare_names);
	FOR_EACH(open, &election->ends) {
		election->stranger_count += open == election->ends.items || compare_names(open, open - 1);
		open->stranger = election->stranger_count - 1;
	}
}

static unsigned number_on(const struct open_end *open, const struct node *node)
{
	return open->end->label.count ? written_port_number(open->end->label, open->link->counts_cages, node) : 0;
}

/* The node that is where the stranger should be. An adapter with a name of its own is another host's. */
static struct node *candidate(const struct election *election, const struct open_end *open)
{
	const struct plan_end *known = &open->link->ends[open->end == open->link->ends];
	const struct port *port = planned_port(known), *far = port ? port->peer : NULL;

	/* A host's name stands for all its adapters: the one meant is on the planned port of the switch. */
	for (size_t at = 0; known->node_count > 1 && at < MIN(known->node_count, MOST_RAILS); at++) {
		const struct port *peer = known->nodes[at]->entrance->peer;

		if (!peer || election->is_planned[peer->node->index] || number_on(open, peer->node) != peer->number)
			continue;
		if (far)
			return NULL;
		far = peer;
	}
	if (!far || election->is_planned[far->node->index])
		return NULL;
	if (!node_is_switch(far->node))
		return node_is_unnamed(far->node) ? far->node : NULL;
	return number_on(open, far->node) == far->number && !open->end->host ? far->node : NULL;
}

static bool count_votes(struct election *election)
{
	AUTO(vector) VECTOR(struct vote) votes = { 0 };
	AUTO(memory) size_t *for_name = allocate(election->stranger_count, sizeof(*for_name));
	AUTO(memory) size_t *for_node = allocate(election->fabric->nodes.count, sizeof(*for_node));
	bool has_changed = false;

	FOR_EACH(open, &election->ends) {
		struct node *node = candidate(election, open);

		if (!node)
			continue;
		PUSH(&votes, (struct vote){ open->stranger, node });
		for_name[open->stranger]++;
		for_node[node->index]++;
	}
	SORT(&votes, compare_votes);
	memset(election->support, 0, election->stranger_count * sizeof(*election->support));
	FOR_EACH_RUN(vote, end, &votes, compare_votes(vote, end) == 0) {
		size_t count = end - vote;

		/* One cable may lead to another switch by mistake, and that has a name to prove it. */
		bool is_enough = count > 1 || node_is_unnamed(vote->node);

		if (!is_enough || 2 * count <= for_name[vote->stranger] || 2 * count <= for_node[vote->node->index])
			continue;
		has_changed |= election->found[vote->stranger] != vote->node;
		election->found[vote->stranger] = vote->node;
		election->support[vote->stranger] = count;
	}
	return has_changed;
}

static void apply_result(struct election *election)
{
	FOR_EACH(open, &election->ends) {
		struct node **found = &election->found[open->stranger];

		*found = election->support[open->stranger] ? *found : NULL;
		open->end->nodes = found;
		open->end->node_count = *found != NULL;
		open->end->number = *found ? number_on(open, *found) : open->end->number;
	}
}

/* A name that the cables give to no other switch stays with the one that has it. */
static void keep_namesakes(struct election *election)
{
	for (size_t stranger = 0; stranger < election->stranger_count; stranger++)
		if (election->found[stranger])
			election->is_planned[election->found[stranger]->index] = true;
	FOR_EACH(open, &election->ends) {
		if (!open->namesake || open->end->node_count || election->is_planned[(*open->namesake)->index])
			continue;
		open->end->nodes = open->namesake;
		open->end->node_count = 1;
		open->end->number = number_on(open, *open->namesake);
	}
}

void plan_recognise_nodes(struct plan *plan, const struct fabric *fabric)
{
	AUTO(memory) bool *is_planned = allocate(fabric->nodes.count, sizeof(*is_planned));
	struct election election = { fabric, .is_planned = is_planned };

	gather_ends(&election, plan);

	AUTO(memory) size_t *support = allocate(election.stranger_count, sizeof(*support));
	bool has_changed = true;

	election.support = support;
	election.found = arena_allocate(&plan->bound, election.stranger_count * sizeof(*election.found));
	for (unsigned round = 0; has_changed && round < MOST_ROUNDS; round++) {
		has_changed = count_votes(&election);
		apply_result(&election);
	}
	keep_namesakes(&election);
	FOR_EACH(open, &election.ends) {
		struct node *node = election.found[open->stranger];
		bool is_first = open == election.ends.items || open->stranger != open[-1].stranger;
		bool has_that_name = node && !node_is_unnamed(node) &&
				     (open->namesake ? node == *open->namesake : !strcmp(node->name, open->end->name));

		if (node && is_first && !has_that_name)
			PUSH(&plan->recognised,
			     (struct recognised_node){ node, open->end->name, support[open->stranger],
						       node_is_unnamed(node) });
	}
	free(election.ends.items);
}
