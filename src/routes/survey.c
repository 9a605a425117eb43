#include "routes/survey.h"

#include "fabric/forwarding.h"

static void add_loss(struct loss *loss, unsigned lid, const struct port *host, unsigned sources)
{
	if (loss->last_lid != lid) {
		if (!loss->example_lid || (host && !loss->host_lids))
			loss->example_lid = lid;
		*(host ? &loss->host_lids : &loss->other_lids) += 1;
		loss->last_lid = lid;
	}
	loss->routes += host ? sources : 0;
}

static struct loss *loss_of(struct route_survey *survey, const struct visit *visit)
{
	const struct port *place = visit->fate == FATE_UNREACHABLE ? visit->culprit->node->ports : visit->culprit;

	return &survey->ports[place->index].losses[visit->fate];
}

/* Then the cause lies with the host, not with any one of the switches. Its own leaf may still know it. */
static bool is_stranded(const struct walker *walker, const struct port *host)
{
	const struct node *first_culprit = NULL;
	bool has_several = false;

	FOR_EACH(leaf, &walker->leaves) {
		const struct visit *visit = walker_visit(walker, leaf->entrance->node);

		if (!leaf_sources(leaf, host) ||
		    (leaf->entrance->node == host->peer->node && visit->fate == FATE_DELIVERED))
			continue;
		if (visit->fate != FATE_UNREACHABLE)
			return false;
		first_culprit = first_culprit ?: visit->culprit->node;
		has_several |= visit->culprit->node != first_culprit;
	}
	return has_several;
}

static void survey_host_lid(struct route_survey *survey, const struct port *host, unsigned lid)
{
	struct walker *walker = &survey->walker;
	bool stranded = is_stranded(walker, host);

	if (stranded && (!survey->stranded.count || survey->stranded.items[survey->stranded.count - 1] != host))
		PUSH(&survey->stranded, host);
	FOR_EACH(node, &walker->passed)
		survey->ports[walker_visit(walker, *node)->exit->index].host_lids++;
	FOR_EACH(leaf, &walker->leaves) {
		const struct visit *visit = walker_visit(walker, leaf->entrance->node);
		unsigned sources = leaf_sources(leaf, host);

		survey->routes += sources;
		if (visit->fate == FATE_UNKNOWN) {
			survey->routes_unknown += sources;
		} else if (sources && visit->fate != FATE_DELIVERED) {
			survey->routes_lost += sources;
			add_loss(stranded ? &survey->stranded_loss : loss_of(survey, visit), lid, host, sources);
		}
	}
}

/* Not every routing serves the switches' own LIDs, but none should point at a dead port. */
static void survey_other_lid(struct route_survey *survey, unsigned lid)
{
	struct walker *walker = &survey->walker;
	const struct port *owner = fabric_port_of_lid(walker->fabric, lid);

	FOR_EACH(leaf, &walker->leaves) {
		const struct visit *visit = walker_visit(walker, leaf->entrance->node);

		if (visit->fate == FATE_DEAD_PORT && !(owner && visit->culprit->peer == owner))
			add_loss(loss_of(survey, visit), lid, NULL, 0);
	}
}

/* With no table, as in a dump, there is nothing to follow. */
static void count_unknown_routes(struct route_survey *survey)
{
	uint64_t hosts = 0;

	FOR_EACH(leaf, &survey->walker.leaves)
		hosts += leaf->hosts;
	for (unsigned lid = 1; lid <= survey->walker.top_lid; lid++)
		survey->routes += walker_host(&survey->walker, lid) ? hosts - 1 : 0;
	survey->routes_unknown = survey->routes;
}

static bool has_any_table(const struct fabric *fabric)
{
	FOR_EACH_NODE(node, fabric)
		for (size_t block = 0; node->forwarding && block < node->forwarding->blocks; block++)
			if (node->forwarding->states[block] == VALUE_READ)
				return true;
	return false;
}

struct route_survey *route_survey_new(struct fabric *fabric, struct engine *engine, struct error *error)
{
	if (fabric_read_forwarding(fabric, engine, error))
		return NULL;

	struct route_survey *survey = NEW(struct route_survey);

	survey->walker = walker_new(fabric);
	survey->lanes = (struct virtual_lanes){ fabric, engine };
	survey->ports = allocate(fabric->port_count, sizeof(*survey->ports));
	if (!has_any_table(fabric)) {
		count_unknown_routes(survey);
		return survey;
	}
	for (unsigned lid = 1; lid <= survey->walker.top_lid; lid++) {
		const struct port *host = walker_host(&survey->walker, lid);

		walker_walk(&survey->walker, lid);
		if (host)
			survey_host_lid(survey, host, lid);
		else
			survey_other_lid(survey, lid);
	}
	if (!credit_loop_find(&survey->credit_loop, &survey->walker, &survey->lanes, error))
		return survey;
	route_survey_free(survey);
	return NULL;
}

void route_survey_free(struct route_survey *survey)
{
	walker_cleanup(&survey->walker);
	virtual_lanes_cleanup(&survey->lanes);
	free(survey->ports);
	free(survey->stranded.items);
	free(survey->credit_loop.cycle.items);
	free(survey);
}
