/* From the names and labels of a plan to the nodes and ports of a fabric. */
#include <ctype.h>
#include <strings.h>

#include "diagnose/plan/names.h"
#include "diagnose/plan/notation.h"

static void set_nodes(struct plan_end *end, const node_list *nodes)
{
	end->nodes = nodes ? nodes->items : NULL;
	end->node_count = nodes ? nodes->count : 0;
}

/* For each node: whether the plan has its GUID. */
static bool *nodes_known_by_guid(const struct plan *plan, const struct fabric *fabric)
{
	bool *is_known = allocate(fabric->nodes.count, sizeof(*is_known));

	FOR_EACH(row, &plan->rows) {
		FOR_EACH_END(end, row) {
			const node_list *nodes = end->guid ? node_index_with_guid(&plan->index, end->guid) : NULL;

			if (nodes)
				is_known[nodes->items[0]->index] = true;
		}
	}
	return is_known;
}

/* A namesake that the plan has too is no replacement. Which of several switches is one, only their cables tell. */
static bool may_replace(const node_list *named, const bool *is_known)
{
	return named->count == 1 ? !is_known[named->items[0]->index] : !node_is_switch(named->items[0]);
}

/* Gives whether its name fits several nodes. */
static bool find_nodes(struct plan *plan, const struct hosts *hosts, const bool *is_known, struct plan_end *end)
{
	const node_list *by_guid = end->guid ? node_index_with_guid(&plan->index, end->guid) : NULL;
	const node_list *named = by_guid ? NULL : find_named(plan, hosts, end->name);
	const struct fabric_host *host =
		!end->guid && !end->host && *device_in(end->name) ? host_in(hosts, end->name) : NULL;

	set_nodes(end, named && (!end->guid || may_replace(named, is_known)) ? named : by_guid);
	end->number = end->label.count == 1 ? end->label.parts[0] : 0;
	if (host && !(named && node_is_switch(named->items[0]))) {
		end->host = arena_copy(&plan->bound, host->name);
		end->may_number_adapter = false;
	}
	return !by_guid && end->node_count > 1;
}

static int find_link(struct plan *plan, const struct hosts *hosts, const bool *is_known, struct plan_link *link,
		     struct error *error)
{
	struct plan_end *ends = link->ends;
	bool first_is_vague = find_nodes(plan, hosts, is_known, &ends[0]);
	bool second_is_vague = find_nodes(plan, hosts, is_known, &ends[1]);

	FOR_EACH_END(end, link)
		if (!end->node_count && !end->guid && is_director(plan, end->host ?: end->name))
			return fail(error, "%s is a director: give its ports by chip, as in L16/U2/P20",
				    end->host ?: end->name);
	if (!first_is_vague || !second_is_vague)
		return 0;
	if (!ends[0].guid && !ends[1].guid)
		return fail(error, "%zu nodes are called '%s' and %zu '%s': give one end's GUID, or a name map",
			    ends[0].node_count, ends[0].name, ends[1].node_count, ends[1].name);
	ends[0].node_count = ends[1].node_count = 0; /* two factory names cannot stand in for GUIDs */
	return 0;
}

static bool is_rail(const struct hosts *hosts, const char *device)
{
	for (unsigned rail = 0; rail < hosts->rail_count; rail++)
		if (strcasecmp(hosts->rail_names[rail], device) == 0)
			return true;
	return false;
}

static bool numbers_an_adapter(const struct plan_end *end)
{
	return end->may_number_adapter && end->node_count && !node_is_switch(end->nodes[0]);
}

/* NVIDIA's sheets count a host's adapters from 1, and by default mean mlx5_0 by it. Other hosts need a map. */
static void find_numbered_adapters(struct plan *plan, const struct hosts *hosts)
{
	bool is_default_map = true;

	FOR_EACH(link, &plan->links) {
		FOR_EACH_END(end, link) {
			AUTO(memory)
			char *device = numbers_an_adapter(end) ? format_text("mlx5_%u", end->number - 1) : NULL;

			is_default_map &= !device || is_rail(hosts, device);
		}
	}
	FOR_EACH(link, &plan->links) {
		FOR_EACH_END(end, link) {
			if (!numbers_an_adapter(end))
				continue;
			if (is_default_map) {
				AUTO(memory) char *name = format_text("%s mlx5_%u", end->name, end->number - 1);

				end->name = arena_copy(&plan->bound, name);
				set_nodes(end, find_named(plan, hosts, name));
			}
			plan->adapters_unmatched += !is_default_map && end->node_count > 1;
			end->number = end->label.count = 0;
		}
	}
}

static size_t count_letters(const char *text)
{
	size_t count = 0;

	while (isalpha((unsigned char)text[count]))
		count++;
	return count;
}

/* Whether the host has a device whose name starts with the same letters, as mlx5_0 and mlx5_4 do. */
static bool has_device_like(const node_list *adapters, const char *device)
{
	size_t length = count_letters(device);

	for (size_t at = 0; at < MIN(adapters->count, MOST_RAILS); at++) {
		const char *own = strchrnul(adapters->items[at]->name, ' ');

		own += strspn(own, " ");
		if (count_letters(own) == length && strncasecmp(own, device, length) == 0)
			return true;
	}
	return false;
}

/* A plan may call an adapter ib0 or OSFP1, as no node does. Then any adapter of the host will do. */
static int find_foreign_adapters(struct plan *plan, const struct hosts *hosts, struct error *error)
{
	bool shares_a_name = false;

	FOR_EACH(link, &plan->links)
		FOR_EACH_END(end, link)
			shares_a_name |= end->host && end->node_count;
	FOR_EACH(link, &plan->links) {
		FOR_EACH_END(end, link) {
			if (!end->host || end->node_count)
				continue;

			const char *device = device_in(end->name);
			const node_list *nodes = find_named(plan, hosts, end->host);

			device += *device != '\0';
			if (nodes && node_is_switch(nodes->items[0]))
				return fail(error,
					    "%s line %u: '%.64s' is not a port of the switch %s: write 3, P3 or 1/17/2",
					    link->row.path, link->row.line, device, end->host);
			if (nodes && ((!shares_a_name && !is_rail(hosts, device)) || !has_device_like(nodes, device)))
				set_nodes(end, nodes);
			plan->adapters_unmatched += end->node_count > 1;
		}
	}
	return 0;
}

static int number_ports(struct plan_link *link, struct error *error)
{
	FOR_EACH_END(end, link) {
		if (end->label.count < 2 || !end->node_count)
			continue;
		end->number = written_port_number(end->label, link->counts_cages, end->nodes[0]);
		if (end->number)
			continue;

		AUTO(out) struct out label = { 0 };

		out_written_port(&label, end->label);
		return fail(error,
			    "%s has no port with the label %s. Is it in split mode? Its ports count from 1 to %u",
			    end->name, out_string(&label), end->nodes[0]->port_count);
	}
	return 0;
}

/* A node may be named in several ways. */
static int compare_ends(const struct plan_end *a, const struct plan_end *b)
{
	int order = COMPARE(a->node_count, b->node_count) ?: COMPARE(a->number, b->number);

	if (order || a->node_count == 1)
		return order ?: COMPARE(a->nodes[0]->index, b->nodes[0]->index);
	return COMPARE(a->guid, b->guid) ?: strcasecmp(a->name, b->name) ?: memcmp(&a->label, &b->label, sizeof(a->label));
}

static int compare_cables(const struct plan_link *a, const struct plan_link *b)
{
	bool a_turned = compare_ends(&a->ends[0], &a->ends[1]) > 0,
	     b_turned = compare_ends(&b->ends[0], &b->ends[1]) > 0;

	return compare_ends(&a->ends[a_turned], &b->ends[b_turned])
		       ?: compare_ends(&a->ends[!a_turned], &b->ends[!b_turned]);
}

static int compare_order(const void *a, const void *b)
{
	return COMPARE(((const struct plan_link *)a)->order, ((const struct plan_link *)b)->order);
}

static int compare_links(const void *a, const void *b)
{
	return compare_cables(a, b) ?: compare_order(a, b);
}

/* UFM lists a cable between switches from both ends. */
static void drop_repeats(struct plan *plan)
{
	SORT(&plan->links, compare_links);
	KEEP_IF(link, &plan->links, link == plan->links.items || compare_cables(link, link - 1));
	SORT(&plan->links, compare_order);
}

static bool is_named_elsewhere(const struct plan *plan, const struct plan_link *row)
{
	enum { ROWS_AROUND = 8 };
	size_t place = row - plan->rows.items, last = MIN(place + ROWS_AROUND, plan->rows.count - 1);

	for (size_t at = place - MIN(place, ROWS_AROUND); at <= last; at++)
		FOR_EACH_END(other, &plan->rows.items[at])
			if (at != place && (!strcasecmp(other->name, row->ends[0].name) ||
					    !strcasecmp(other->name, row->ends[1].name)))
				return true;
	return false;
}

/* "Site,Hall 2,Revision,3" has the form of a cable. Only the names show that it is none. */
static bool is_cable(const struct plan *plan, const struct plan_link *row, const struct plan_link *link)
{
	if (link->may_be_comment) {
		FOR_EACH_END(end, link)
			if (*end->name == '#' && node_index_named(&plan->index, end->name))
				return true;
		return false;
	}
	return !link->may_be_title || link->ends[0].node_count || link->ends[1].node_count ||
	       is_named_elsewhere(plan, row);
}

static void forget_binding(struct plan *plan)
{
	node_index_cleanup(&plan->index);
	arena_cleanup(&plan->bound);
	plan->bound = (struct arena){ 0 };
	plan->links.count = plan->recognised.count = plan->adapters_unmatched = 0;
}

int plan_bind(struct plan *plan, const struct fabric *fabric, struct error *error)
{
	AUTO(hosts) struct hosts hosts = hosts_of(fabric);

	forget_binding(plan);
	plan->index = node_index_of(fabric);

	AUTO(memory) bool *is_known = nodes_known_by_guid(plan, fabric);

	FOR_EACH(row, &plan->rows) {
		struct plan_link link = *row;

		link.order = plan->links.count;
		if (find_link(plan, &hosts, is_known, &link, error) && !link.may_be_comment)
			return fail_within(error, "%s line %u", link.row.path, link.row.line);
		if (!is_cable(plan, row, &link))
			continue;
		if (number_ports(&link, error))
			return fail_within(error, "%s line %u", link.row.path, link.row.line);
		PUSH(&plan->links, link);
	}
	find_numbered_adapters(plan, &hosts);
	if (find_foreign_adapters(plan, &hosts, error))
		return -1;
	drop_repeats(plan);
	plan_recognise_nodes(plan, fabric);
	plan_tie_loose_ends(plan, fabric);
	return 0;
}
