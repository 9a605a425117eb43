/* Hosts that lack an adapter which their like have. It needs no earlier sweep, only the names. */
#include "diagnose/absence/absence.h"
#include "fabric/gaps.h"

enum { ADAPTER_MISSING };

static const struct rule rules[] = {
	[ADAPTER_MISSING] = { "adapter-missing", SEVERITY_WARNING, "A host lacks an adapter that its like have",
			      .is_cabling = true },
};

enum { FEWEST_WHOLE = 2, FEWEST_ON_ABSENT_LEAF = 2, ONE_IN = 8 };

/* A host, with what it is sorted by. Those of one model with the same rails are a class. */
struct member {
	const struct fabric_host *host;
	uint64_t model, rails;
};

struct host_class {
	const struct member *members;
	size_t count;
};

struct host_classes {
	const struct diagnosis *diagnosis;
	VECTOR(struct member) members;
	VECTOR(struct host_class) list;
	const struct member **member_of; /* for each host; NULL if it cannot be judged */
	bool has_silent_peer, may_hide_leaf;
};

/* Two hosts with one name would pass for one, and an adapter without a rail for none. */
static void add_member(struct host_classes *classes, const struct fabric_host *host)
{
	struct member member = { host, 0, host->rails };

	FOR_EACH(adapter, &host->adapters) {
		if (!leaf_port(*adapter))
			return;
		member.model = MAX(member.model, node_value(*adapter, &node_info.device_id).number);
	}
	if ((size_t)__builtin_popcountll(host->rails) == host->adapters.count)
		PUSH(&classes->members, member);
}

static int compare_classes(const struct member *a, const struct member *b)
{
	return COMPARE(a->model, b->model) ?: COMPARE(a->rails, b->rails);
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return compare_classes(a, b) ?: strcmp(a->host->stem, b->host->stem) ?: strverscmp(a->host->name, b->host->name);
}

static void sort_into_classes(struct host_classes *classes)
{
	FOR_EACH(host, &classes->diagnosis->hosts->list)
		add_member(classes, *host);
	SORT(&classes->members, compare_members);
	FOR_EACH(member, &classes->members) {
		classes->member_of[member->host->index] = member;
		if (member == classes->members.items || compare_classes(member - 1, member) != 0)
			PUSH(&classes->list, (struct host_class){ member });
		classes->list.items[classes->list.count - 1].count++;
	}
}

/* The commonest class of the same model that has all these rails and more; NULL if there is none. */
static const struct host_class *fuller_class(const struct host_classes *classes, const struct host_class *class)
{
	const struct member *own = class->members;
	const struct host_class *best = NULL;

	FOR_EACH(other, &classes->list)
		if (other != class && other->members->model == own->model && !(own->rails & ~other->members->rails) &&
		    other->count >= FEWEST_WHOLE && (!best || other->count > best->count))
			best = other;
	return best;
}

static int compare_stems(const void *stem, const void *member)
{
	return strcmp(stem, ((const struct member *)member)->host->stem);
}

/* One namesake is not enough: of two login hosts, one may have been built with more. */
static bool is_named_like(const struct member *member, const struct host_class *class)
{
	const char *stem = member->host->stem;
	const struct member *one = bsearch(stem, class->members, class->count, sizeof(*member), compare_stems);

	return one && ((one > class->members && !compare_stems(stem, one - 1)) ||
		       (one + 1 < class->members + class->count && !compare_stems(stem, one + 1)));
}

static unsigned adapters_on(const struct fabric_host *host, const struct node *leaf)
{
	unsigned count = 0;

	FOR_EACH(adapter, &host->adapters)
		count += leaf_port(*adapter)->node == leaf;
	return count;
}

static bool is_on_all_leaves_of(const struct fabric_host *whole, const struct fabric_host *host)
{
	return EVERY(adapter, &host->adapters,
		     adapters_on(whole, leaf_port(*adapter)->node) >= adapters_on(host, leaf_port(*adapter)->node));
}

/* A host of the whole class that is cabled as this one is, so far as this one is. NULL if there is none. */
static const struct fabric_host *whole_neighbour(const struct host_classes *classes, const struct fabric_host *host,
						 const struct host_class *whole)
{
	FOR_EACH_PORT(port, leaf_port(host->adapters.items[0])->node) {
		const struct fabric_host *other =
			port->peer ? host_of(classes->diagnosis->hosts, port->peer->node) : NULL;
		const struct member *member = other ? classes->member_of[other->index] : NULL;

		if (member && compare_classes(member, whole->members) == 0 && is_on_all_leaves_of(other, host))
			return other;
	}
	return NULL;
}

/* The port number that a host has at every leaf; 0 if they differ. */
static unsigned same_port_number(const struct fabric_host *host)
{
	unsigned number = leaf_port(host->adapters.items[0])->number;

	FOR_EACH(adapter, &host->adapters)
		if (leaf_port(*adapter)->number != number)
			return 0;
	return number;
}

/* Whether the adapter may be at this port after all: silent, or not yet named after its host. */
static bool may_hide_adapter(const struct diagnosis *diagnosis, const struct port *port)
{
	if (!port->peer)
		return port_has_silent_peer(port);
	return leads_to_host(port) && !host_of(diagnosis->hosts, port->peer->node);
}

static bool may_hide_on(const struct diagnosis *diagnosis, const struct node *leaf)
{
	return ANY_PORT(port, leaf, may_hide_adapter(diagnosis, port));
}

static bool is_full(const struct node *leaf)
{
	return !ANY_PORT(port, leaf, !port->peer);
}

/* Where the cable should be: a port, or port 0 if only the leaf is known. NULL if it may be there, or has no room. */
static const struct port *empty_place(const struct diagnosis *diagnosis, const struct fabric_host *host,
				      const struct fabric_host *neighbour, const struct node *leaf)
{
	unsigned number = same_port_number(neighbour) ? same_port_number(host) : 0;

	if (number && number <= leaf->port_count && !leaf->ports[number].peer)
		return may_hide_adapter(diagnosis, &leaf->ports[number]) ? NULL : &leaf->ports[number];
	return may_hide_on(diagnosis, leaf) || is_full(leaf) ? NULL : leaf->ports;
}

static const char *name_rails(const struct diagnosis *diagnosis, uint64_t rails)
{
	AUTO(out) struct out text = { 0 };

	for (unsigned rail = 0; rail < MOST_RAILS; rail++)
		if (rails & BIT(rail))
			out_printf(&text, "%s%s", text.used ? ", " : "", diagnosis->hosts->rail_names[rail]);
	return findings_text(diagnosis->findings, "%s", out_string(&text));
}

/* The kernel numbers the devices that it finds, so those after a dead card take other rails' names. */
static bool lacks_only_last_names(const struct hosts *hosts, uint64_t own, uint64_t missing)
{
	for (unsigned rail = 0; rail < hosts->rail_count; rail++)
		if (own & BIT(rail) &&
		    strverscmp(hosts->rail_names[rail], hosts->rail_names[__builtin_ctzll(missing)]) > 0)
			return false;
	return true;
}

/* The rails that the host lacks, going by the leaves on which its neighbour has more. */
static uint64_t rails_lacking(const struct diagnosis *diagnosis, const struct fabric_host *host,
			      const struct fabric_host *neighbour)
{
	uint64_t by_name = neighbour->rails & ~host->rails, by_leaf = 0;

	FOR_EACH(adapter, &neighbour->adapters)
		if (!adapters_on(host, leaf_port(*adapter)->node))
			by_leaf |= BIT(rail_of(diagnosis->hosts, *adapter));
	if (by_leaf == by_name || __builtin_popcountll(by_leaf) != __builtin_popcountll(by_name) ||
	    !lacks_only_last_names(diagnosis->hosts, host->rails, by_name))
		return by_name;
	diagnosis->absence->is_renumbered[host->index] = true;
	return by_leaf;
}

/* A host has no GUID, so one of its adapters lends it. */
static void at_host(const struct diagnosis *diagnosis, const struct fabric_host *host, struct finding *finding)
{
	finding_add_port(diagnosis->findings, finding, host->adapters.items[0]->guid, host->name, 0);
}

static void report_host(const struct diagnosis *diagnosis, const struct fabric_host *host,
			const struct host_class *whole, const struct fabric_host *neighbour)
{
	uint64_t missing = neighbour ? rails_lacking(diagnosis, host, neighbour) : whole->members->rails & ~host->rails;
	AUTO(vector) const_port_list places = { 0 };
	AUTO(out) struct out where = { 0 };

	for (size_t at = 0; neighbour && at < neighbour->adapters.count; at++) {
		const struct node *adapter = neighbour->adapters.items[at];
		uint64_t rail = BIT(rail_of(diagnosis->hosts, adapter));
		const struct port *place = empty_place(diagnosis, host, neighbour, leaf_port(adapter)->node);

		if (!place)
			missing &= ~rail;
		else if (missing & rail && !(places.count && places.items[places.count - 1] == place))
			PUSH(&places, place);
	}
	if (!missing || diagnosis->absence->is_host_short[host->index])
		return;
	FOR_EACH(place, &places) {
		out_printf(&where, "%s%s", where.used ? ", " : ", which belongs at ",
			   label_of(diagnosis, (*place)->node));
		if ((*place)->number)
			out_printf(&where, " port %u", (*place)->number);
	}

	struct finding *finding = findings_add(
		diagnosis->findings, &rules[ADAPTER_MISSING],
		"Run 'rdmascope host --check' there: a port that is down points at the cable, and a missing device at "
		"the card.",
		"It has %zu of the %zu adapters that %zu like hosts have, and lacks %s%s.%s", host->adapters.count,
		whole->members->host->adapters.count, whole->count, name_rails(diagnosis, missing), out_string(&where),
		diagnosis->absence->is_renumbered[host->index] ? " Its later devices have moved up by that name." : "");

	at_host(diagnosis, host, finding);
	finding->subjects = 1;
	finding->should_be = findings_text(diagnosis->findings, "%zu adapters.", whole->members->host->adapters.count);
	FOR_EACH(place, &places)
		if ((*place)->number)
			at_port(diagnosis, *place, finding);
}

typedef VECTOR(const struct fabric_host *) host_list;

static struct finding *report_leaf(const struct diagnosis *diagnosis, const struct fabric_host *const *hosts,
				   size_t count, const struct host_class *whole)
{
	AUTO(memory) const char **names = allocate(count, sizeof(*names));
	uint64_t missing = whole->members->rails & ~hosts[0]->rails;
	AUTO(out) struct out list = { 0 };

	for (size_t at = 0; at < count; at++)
		names[at] = hosts[at]->name;
	describe_hosts(&list, names, count);

	struct finding *finding = findings_add(
		diagnosis->findings, &rules[ADAPTER_MISSING],
		"Look for a switch without power beside their other leaves.",
		"%s absent: %zu hosts on the same leaves all lack %s, which %zu like hosts have. They are %s.",
		__builtin_popcountll(missing) == 1 ? "A leaf is" : "Leaves are", count, name_rails(diagnosis, missing),
		whole->count, out_string(&list));

	for (size_t at = 0; at < count; at++)
		at_host(diagnosis, hosts[at], finding);
	finding->weight = (double)count;
	finding->should_be = findings_text(diagnosis->findings, "Each has %s.", name_rails(diagnosis, missing));
	return finding;
}

static uint32_t first_leaf(const struct fabric_host *host)
{
	uint32_t first = UINT32_MAX;

	FOR_EACH(adapter, &host->adapters)
		first = MIN(first, leaf_port(*adapter)->node->index);
	return first;
}

static int compare_leaves(const void *left, const void *right)
{
	const struct fabric_host *a = *(const struct fabric_host *const *)left;
	const struct fabric_host *b = *(const struct fabric_host *const *)right;

	return COMPARE(first_leaf(a), first_leaf(b)) ?: strverscmp(a->name, b->name);
}

static bool spans_leaves(const struct fabric_host *host)
{
	return adapters_on(host, leaf_port(host->adapters.items[0])->node) < host->adapters.count;
}

/* For a host with no whole neighbour to show where its adapter belongs. */
static bool surely_lacks_adapter(const struct host_classes *classes, const struct fabric_host *host,
				 const struct host_class *whole)
{
	bool has_room = false;

	if (spans_leaves(whole->members->host) && classes->has_silent_peer)
		return false;
	FOR_EACH(adapter, &host->adapters) {
		if (may_hide_on(classes->diagnosis, leaf_port(*adapter)->node))
			return false;
		has_room |= !is_full(leaf_port(*adapter)->node);
	}
	return has_room;
}

/*
 * Sites have smaller hosts too, so the fewer adapters a host has, the more it takes to call them missing. With over
 * half, it must be named like the whole hosts or have three quarters, and they must outnumber its class. With half or
 * less, it must be named like them and be as rare as one in eight. A leaf may be absent for twice as many hosts as
 * are whole; if it takes half their adapters, that may as well be a design.
 */
static void check_class(const struct host_classes *classes, const struct host_class *class,
			const struct host_class *whole)
{
	const struct diagnosis *diagnosis = classes->diagnosis;
	size_t own = class->members->host->adapters.count, usual = whole->members->host->adapters.count, alike = 0;
	bool has_most = 2 * own > usual;
	AUTO(vector) host_list apart = { 0 };

	for (const struct member *member = class->members; member < class->members + class->count; member++)
		alike += is_named_like(member, whole);

	bool is_rare =
		has_most ? class->count < whole->count : whole->count > 2 && alike <= MAX(whole->count / ONE_IN, 1);
	bool may_lack_leaf = spans_leaves(whole->members->host) && (has_most || own + 1 == usual) &&
			     (has_most ? class->count <= 2 * whole->count : alike <= whole->count);

	for (const struct member *member = class->members; member < class->members + class->count; member++) {
		if (4 * own < 3 * usual && !is_named_like(member, whole))
			continue;

		const struct fabric_host *neighbour = whole_neighbour(classes, member->host, whole);

		if (neighbour && is_rare)
			report_host(diagnosis, member->host, whole, neighbour);
		else if (!neighbour && !diagnosis->absence->is_host_short[member->host->index])
			PUSH(&apart, member->host);
	}
	if (apart.count && classes->may_hide_leaf) {
		findings_not_run(diagnosis->findings, &rules[ADAPTER_MISSING], "for hosts whose leaf may be silent");
		return;
	}
	SORT(&apart, compare_leaves);
	FOR_EACH_RUN(first, end, &apart, first_leaf(*end) == first_leaf(*first)) {
		if (may_lack_leaf && end - first >= FEWEST_ON_ABSENT_LEAF)
			report_leaf(diagnosis, first, end - first, whole)->severity =
				has_most ? SEVERITY_WARNING : SEVERITY_INFO;
		else if (is_rare && has_most)
			for (const struct fabric_host **host = first; host < end; host++)
				if (surely_lacks_adapter(classes, *host, whole))
					report_host(diagnosis, *host, whole, NULL);
	}
}

/* A silent host can hide only itself, but a silent leaf hides its hosts. */
static bool may_have_silent_leaf(const struct diagnosis *diagnosis)
{
	FOR_EACH_NODE(node, diagnosis->fabric)
		if (ANY_PORT(port, node, tier_of(diagnosis->shape, node) != 1 && port_has_silent_peer(port)))
			return true;
	return false;
}

static void run(const struct diagnosis *whole)
{
	const struct diagnosis *diagnosis = whole->by_box;
	AUTO(memory) const struct member **member_of = allocate(diagnosis->hosts->list.count, sizeof(*member_of));
	struct host_classes classes = { diagnosis, .member_of = member_of,
					.may_hide_leaf = may_have_silent_leaf(diagnosis) };

	if (diagnosis->fabric->damage_count) {
		findings_not_run(diagnosis->findings, &rules[ADAPTER_MISSING], "the file is damaged");
		return;
	}
	classes.has_silent_peer = fabric_has_silent_peer(diagnosis->fabric);
	sort_into_classes(&classes);
	FOR_EACH(class, &classes.list) {
		const struct host_class *fuller = fuller_class(&classes, class);

		if (fuller)
			check_class(&classes, class, fuller);
	}
	free(classes.members.items);
	free(classes.list.items);
}

RULE_FAMILY(adapters, rules, run);
