/* Adapters on another rail's leaf, as their names tell. */
#include "diagnose/absence/absence.h"

enum { RAIL_MISMATCH };

static const struct rule rules[] = {
	[RAIL_MISMATCH] = { "rail-mismatch", SEVERITY_WARNING, "An adapter is on another rail's leaf",
			    .is_cabling = true },
};

enum { FEWEST_ON_LEAF = 4, FEWEST_NAMESAKES = 2 };

struct leaf {
	unsigned rail; /* NO_RAIL unless three quarters of its named adapters agree */
	uint64_t rails_of_its_hosts;
};

struct rails {
	const struct diagnosis *diagnosis;
	struct leaf *leaves; /* for each node */
	uint64_t with_leaf;
};

static unsigned rail_behind(const struct hosts *hosts, const struct port *port)
{
	return port->peer ? rail_of(hosts, port->peer->node) : NO_RAIL;
}

static struct leaf survey_leaf(const struct hosts *hosts, const struct node *node)
{
	unsigned votes[MOST_RAILS] = { 0 }, named = 0;
	struct leaf leaf = { 0 };

	FOR_EACH_PORT(port, node) {
		unsigned rail = rail_behind(hosts, port);

		named += rail != NO_RAIL;
		if (rail != NO_RAIL && ++votes[rail] > votes[leaf.rail])
			leaf.rail = rail;
	}
	if (named < FEWEST_ON_LEAF || 4 * votes[leaf.rail] < 3 * named)
		return (struct leaf){ NO_RAIL };
	FOR_EACH_PORT(port, node)
		if (rail_behind(hosts, port) == leaf.rail)
			leaf.rails_of_its_hosts |= host_of(hosts, port->peer->node)->rails;
	return leaf;
}

/* Of the hosts that are rightly on the leaf. */
static bool is_named_like_hosts_of(const struct rails *rails, const struct node *leaf, const struct fabric_host *host)
{
	const struct hosts *hosts = rails->diagnosis->hosts;
	size_t alike = 0;

	FOR_EACH_PORT(port, leaf) {
		if (rail_behind(hosts, port) != rails->leaves[leaf->index].rail)
			continue;

		const struct fabric_host *other = host_of(hosts, port->peer->node);

		alike += other != host && strcmp(other->stem, host->stem) == 0;
	}
	return alike >= FEWEST_NAMESAKES;
}

/* A service host, or one of another model, names its devices in its own way and belongs to no rail. */
static bool has_stray(const struct rails *rails, const struct port *port)
{
	const struct diagnosis *diagnosis = rails->diagnosis;
	const struct leaf *leaf = &rails->leaves[port->node->index];
	unsigned rail = rail_behind(diagnosis->hosts, port);

	if (leaf->rail == NO_RAIL || rail == NO_RAIL || rail == leaf->rail || !(rails->with_leaf & BIT(rail)))
		return false;

	const struct fabric_host *host = host_of(diagnosis->hosts, port->peer->node);

	/* Any host with two ports has mlx5_0 and mlx5_1, so then only its name shows that it was meant for the rails.
	 */
	if (host->adapters.count <= 2 && !is_named_like_hosts_of(rails, port->node, host))
		return false;
	return !diagnosis->absence->is_renumbered[host->index] && !(host->rails & ~leaf->rails_of_its_hosts) &&
	       2 * __builtin_popcountll(host->rails) >
		       __builtin_popcountll(leaf->rails_of_its_hosts & rails->with_leaf);
}

/* A leaf on which a host has the adapter of that leaf's rail, or NULL. */
static const struct node *proper_leaf(const struct rails *rails, const struct fabric_host *host)
{
	FOR_EACH(adapter, &host->adapters) {
		unsigned rail = rail_of(rails->diagnosis->hosts, *adapter);
		const struct port *port = leaf_port(*adapter);

		if (port && rail != NO_RAIL && rails->leaves[port->node->index].rail == rail)
			return port->node;
	}
	return NULL;
}

/* Where the host's neighbours have that rail, unless they are astray too. NULL if none of them tells. */
static const struct node *home_of_stray(const struct rails *rails, const struct port *stray)
{
	const struct hosts *hosts = rails->diagnosis->hosts;
	const struct node *shared = proper_leaf(rails, host_of(hosts, stray->peer->node)) ?: stray->node;

	FOR_EACH_PORT(port, shared) {
		if (rail_behind(hosts, port) != rails->leaves[shared->index].rail)
			continue;
		FOR_EACH(adapter, &host_of(hosts, port->peer->node)->adapters) {
			const struct port *there = leaf_port(*adapter);

			if (there && rail_of(hosts, *adapter) == rail_behind(hosts, stray) &&
			    !has_stray(rails, there) && there->node != stray->node)
				return there->node;
		}
	}
	return NULL;
}

/* A stray at that leaf which belongs where this one is; best one of the same host. NULL if there is none. */
static const struct port *find_counterpart(const struct rails *rails, const struct port *stray, const struct node *home,
					   const bool *is_reported)
{
	const struct hosts *hosts = rails->diagnosis->hosts;
	const struct port *found = NULL;

	FOR_EACH_PORT(port, home)
		if (!is_reported[port->index] && has_stray(rails, port) && home_of_stray(rails, port) == stray->node &&
		    (!found || host_of(hosts, port->peer->node) == host_of(hosts, stray->peer->node)))
			found = port;
	return found;
}

static void report_swap(const struct diagnosis *diagnosis, const struct port *one, const struct port *other)
{
	const char *advice = findings_text(
		diagnosis->findings, "Two cables are swapped: exchange the plugs in %s port %u and %s port %u.",
		label_of(diagnosis, one->node), one->number, label_of(diagnosis, other->node), other->number);
	struct finding *finding =
		findings_add(diagnosis->findings, &rules[RAIL_MISMATCH], advice,
			     "%s and %s are each on the other's leaf, so their traffic has to cross the spines.",
			     label_of(diagnosis, one->peer->node), label_of(diagnosis, other->peer->node));

	at_port(diagnosis, other, at_port(diagnosis, one, finding))->subjects = 2;
	at_port(diagnosis, other->peer, at_port(diagnosis, one->peer, finding));
	finding->action = "swap";
	finding->should_be = findings_text(diagnosis->findings, "%s is on %s, and %s on %s.",
					   label_of(diagnosis, one->peer->node), label_of(diagnosis, other->node),
					   label_of(diagnosis, other->peer->node), label_of(diagnosis, one->node));
}

static void report_stray(const struct rails *rails, const struct port *stray, const struct node *home)
{
	const struct diagnosis *diagnosis = rails->diagnosis;
	const char *leaf = home ? label_of(diagnosis, home) : "its own rail's leaf";
	const char *advice =
		findings_text(diagnosis->findings, "Its traffic has to cross the spines. Move the cable to %s.", leaf);
	struct finding *finding = findings_add(diagnosis->findings, &rules[RAIL_MISMATCH], advice,
					       "The other adapters here are mostly %s.",
					       diagnosis->hosts->rail_names[rails->leaves[stray->node->index].rail]);

	at_link(diagnosis, stray, finding)->should_be =
		findings_text(diagnosis->findings, "%s is on %s.", label_of(diagnosis, stray->peer->node), leaf);
}

static void run(const struct diagnosis *whole)
{
	const struct diagnosis *diagnosis = whole->by_box;
	AUTO(memory) struct leaf *leaves = allocate(diagnosis->fabric->nodes.count, sizeof(*leaves));
	AUTO(memory) bool *is_reported = allocate(diagnosis->fabric->port_count, sizeof(*is_reported));
	struct rails rails = { diagnosis, leaves };

	FOR_EACH_NODE(node, diagnosis->fabric) {
		leaves[node->index] =
			node_is_switch(node) ? survey_leaf(diagnosis->hosts, node) : (struct leaf){ NO_RAIL };
		rails.with_leaf |= leaves[node->index].rail == NO_RAIL ? 0 : BIT(leaves[node->index].rail);
	}
	FOR_EACH_LINK(port, diagnosis->fabric) {
		if (is_reported[port->index] || !has_stray(&rails, port))
			continue;

		const struct node *home = home_of_stray(&rails, port);
		const struct port *other = home ? find_counterpart(&rails, port, home, is_reported) : NULL;

		is_reported[port->index] = is_reported[(other ?: port)->index] = true;
		if (other)
			report_swap(diagnosis, port, other);
		else
			report_stray(&rails, port, home);
	}
}

RULE_FAMILY(rails, rules, run);
