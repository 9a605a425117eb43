/* What a job has of the fabric, where that is narrowest, and where it is shared. */
#include "diagnose/job/job.h"
#include "diagnose/rules.h"
#include "fabric/boxes.h"
#include "fabric/utilisation.h"
#include "routes/scope.h"

/* Below this share of a link, what a job sends is only its management traffic. */
#define IDLE_SHARE 0.01

static struct finding_port named(struct findings *findings, const struct port *port)
{
	return (struct finding_port){ port->node->guid, findings_text(findings, "%s", port->node->name), port->number };
}

static void count_parts(const struct diagnosis *diagnosis, struct job_summary *job)
{
	const struct scope *scope = diagnosis->scope;
	struct findings *findings = diagnosis->findings;
	uint64_t rails = 0;

	job->hosts.names = arena_allocate(&findings->arena, scope->hosts.count * sizeof(*job->hosts.names));
	FOR_EACH(host, &scope->hosts) {
		job->hosts.names[job->hosts.count++] = findings_text(findings, "%s", host->name);
		job->hosts_found += host->found != NULL;
		rails |= host->found ? host->found->rails : 0;
	}
	job->rails = __builtin_popcountll(rails);
	FOR_EACH(leaf, &scope->leaves) {
		const struct box *box = box_of(diagnosis->boxes, leaf->node);

		job->leaves += !box || box->first == leaf->node;
	}
	FOR_EACH_NODE(node, scope->fabric)
		FOR_EACH_PORT(port, node)
			if (diagnosis->shape->tier_count && scope->is_on_route[port->index])
				job->tiers = MAX(job->tiers, tier_of(diagnosis->shape, node));
}

static void narrow_to(const struct diagnosis *diagnosis, struct job_summary *job, enum narrowest_kind kind, double gbps,
		      const struct port *port)
{
	if (!(gbps < job->narrowest.gbps))
		return;
	job->narrowest.kind = kind;
	job->narrowest.gbps = gbps;
	job->narrowest.ports[0] = named(diagnosis->findings, port);
	if (port->peer)
		job->narrowest.ports[1] = named(diagnosis->findings, port->peer);
}

static bool leads_to_own_host(const struct scope *scope, const struct port *port)
{
	return leads_to_host(port) && scope_has_port(scope, port);
}

/* Each of the job's adapters on a leaf may send through its uplinks at once. */
static void share_uplinks(const struct diagnosis *diagnosis, struct job_summary *job, const struct scope_leaf *leaf)
{
	double gbps = 0;
	bool is_crossed = false;

	FOR_EACH_PORT(port, leaf->node) {
		gbps += leads_to_switch(port) ? port_data_gbps(port) : 0;
		is_crossed |= leads_to_switch(port) && diagnosis->scope->is_on_route[port->index];
	}
	if (is_crossed)
		narrow_to(diagnosis, job, NARROWEST_UPLINKS, gbps / (double)leaf->hosts.count, leaf->node->ports);
}

/* It starts from the fastest of the job's own links, so that a place is named only if it is narrower than that. */
static void find_narrowest(const struct diagnosis *diagnosis, struct job_summary *job)
{
	const struct scope *scope = diagnosis->scope;

	FOR_EACH_LINK(port, scope->fabric)
		if (leads_to_own_host(scope, port) && port_data_gbps(port) > job->narrowest.gbps)
			job->narrowest.gbps = port_data_gbps(port);
	if (job->narrowest.gbps == 0)
		return;
	job->narrowest.kind = NARROWEST_ADAPTERS;
	FOR_EACH_LINK(port, scope->fabric)
		if (leads_to_own_host(scope, port) || scope->is_on_route[port->index] ||
		    scope->is_on_route[port->peer->index])
			narrow_to(diagnosis, job, NARROWEST_LINK, port_data_gbps(port), port);
	FOR_EACH(leaf, &scope->leaves)
		share_uplinks(diagnosis, job, leaf);
}

/* For each leaf: all that the job's adapters there send. The caller frees it. */
static double *measure_senders(const struct scope *scope)
{
	double *gbps = allocate(scope->leaves.count, sizeof(*gbps));

	FOR_EACH(leaf, &scope->leaves)
		FOR_EACH_PORT(port, leaf->node)
			if (leads_to_own_host(scope, port))
				gbps[leaf - scope->leaves.items] += port_sent_gbps(port->peer);
	return gbps;
}

static double most_own_gbps(const struct scope *scope, const double *senders, const struct port *port)
{
	double gbps = 0;

	FOR_EACH(leaf, &scope->leaves)
		if (leads_to_host(port) || scope_leaf_uses(scope, leaf, port))
			gbps += senders[leaf - scope->leaves.items];
	return gbps;
}

/* Whether the next switch waits for others' sake, and not for the job's. */
static bool is_held_up_outside(const struct diagnosis *diagnosis, const struct port *port)
{
	bool waits_outside = false;

	if (leads_to_switch(port)) {
		FOR_EACH_PORT(next, port->peer->node) {
			if (!(port_likely_wait_share(next) >= diagnosis->thresholds->congestion))
				continue;
			if (diagnosis->scope->is_on_route[next->index])
				return false;
			waits_outside = true;
		}
	}
	return waits_outside;
}

static bool is_fed_by_waiting_port(const struct diagnosis *diagnosis, const struct port *port)
{
	return ANY_PORT(entrance, port->node,
			entrance->peer && port_likely_wait_share(entrance->peer) >= diagnosis->thresholds->congestion);
}

static bool is_congested(const struct diagnosis *diagnosis, const struct port *port)
{
	return port_likely_wait_share(port) >= diagnosis->thresholds->congestion ||
	       (port_busy_share(port) >= NEARLY_FULL && is_fed_by_waiting_port(diagnosis, port));
}

static int compare_shared(const void *left, const void *right)
{
	const struct shared_link *a = left, *b = right;

	return COMPARE(b->wait_share, a->wait_share) ?: strverscmp(a->from.name, b->from.name) ?: COMPARE(a->from.number, b->from.number);
}

/* Counters do not say whose packets they count. But a link cannot carry more of a job's than the job sends. */
static void find_shared_links(const struct diagnosis *diagnosis, struct job_summary *job)
{
	const struct scope *scope = diagnosis->scope;
	struct findings *findings = diagnosis->findings;
	AUTO(memory) double *senders = measure_senders(scope);
	AUTO(vector) VECTOR(struct shared_link) links = { 0 };

	FOR_EACH_NODE(node, scope->fabric) {
		FOR_EACH_PORT(port, node) {
			if (!scope->is_on_route[port->index] || !port->peer || !is_congested(diagnosis, port))
				continue;

			double own = most_own_gbps(scope, senders, port), sent = port_sent_gbps(port);
			bool is_mostly_others =
				own <= sent / 2 || (leads_to_switch(port) && own <= IDLE_SHARE * port_data_gbps(port));

			if (is_mostly_others || is_held_up_outside(diagnosis, port))
				PUSH(&links, (struct shared_link){ named(findings, port), named(findings, port->peer),
								   port_likely_wait_share(port), sent,
								   own < sent ? own : sent });
		}
	}
	SORT(&links, compare_shared);
	job->shared = arena_allocate(&findings->arena, links.count * sizeof(*job->shared));
	FOR_EACH(link, &links)
		job->shared[job->shared_count++] = *link;
}

void summarise_job(const struct diagnosis *diagnosis)
{
	struct job_summary *job = arena_allocate(&diagnosis->findings->arena, sizeof(*job));

	diagnosis->findings->job = job;
	job->has_guessed_routes = diagnosis->scope->has_guessed_routes;
	count_parts(diagnosis, job);
	find_narrowest(diagnosis, job);
	find_odd_hosts(diagnosis, job);
	if (diagnosis->has_window)
		find_shared_links(diagnosis, job);
}
