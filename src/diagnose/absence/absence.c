#include "diagnose/absence/absence.h"

#include "base/hostlist.h"
#include "diagnose/absence/remember.h"

enum { MOST_HOSTS_SPELT_OUT = 20, LONGEST_HOSTLIST = 1000 };

/* One baseline for all that is known of the past, so that what both of them had is lost only once. */
static const struct fabric *baseline_of(const struct diagnosis *diagnosis, struct absence *absence)
{
	const struct fabric *older = diagnosis->remembered ?: diagnosis->since;

	if (!older || !diagnosis->opening)
		return older ?: diagnosis->opening;
	absence->remembered = remember_cabling(older, diagnosis->opening);
	return absence->remembered;
}

struct absence absence_of(const struct diagnosis *diagnosis)
{
	struct absence absence = {
		.links = allocate(diagnosis->fabric->port_count, sizeof(*absence.links)),
		.is_host_short = allocate(diagnosis->by_box->hosts->list.count, sizeof(bool)),
		.is_renumbered = allocate(diagnosis->by_box->hosts->list.count, sizeof(bool)),
	};
	const struct fabric *baseline = baseline_of(diagnosis, &absence);

	if (!baseline)
		return absence;
	absence.old_boxes = boxes_of(baseline);

	/* A box that is down to one chip is none any more, and only the chips can be compared. */
	const struct fabric *old = diagnosis->boxes->list.count ? absence.old_boxes.folded : baseline;

	absence.losses = losses_between(old, diagnosis->by_box->fabric);
	if (absence.losses.list.count)
		absence.old = node_index_of(old);
	return absence;
}

void describe_hosts(struct out *text, const char **names, size_t count)
{
	AUTO(out) struct out list = { 0 };
	size_t distinct = 0;

	qsort(names, count, sizeof(*names), compare_naturally);
	for (size_t at = 0; at < count; at++)
		if (!distinct || strcmp(names[at], names[distinct - 1]) != 0)
			names[distinct++] = names[at];
	if (distinct > MOST_HOSTS_SPELT_OUT)
		hostlist_print(&list, names, distinct);
	else
		for (size_t at = 0; at < distinct; at++)
			out_printf(&list, "%s%s", at ? ", " : "", names[at]);
	out_printf(text, "%.*s%s", LONGEST_HOSTLIST, out_string(&list),
		   list.used > LONGEST_HOSTLIST ? " and more" : "");
}

bool link_is_told_absent(const struct diagnosis *diagnosis, const struct port *port)
{
	const uint8_t *links = diagnosis->absence->links;

	return port && !port->peer && (links[port->index] || links[first_plane(diagnosis->boxes, port)->index]);
}

bool node_is_told_lost(const struct diagnosis *diagnosis, uint64_t guid, const char *name)
{
	const struct absence *absence = diagnosis->absence;
	const node_list *nodes = node_index_with_guid(&absence->old, guid) ?: node_index_named(&absence->old, name);

	return nodes && ANY(node, nodes, loss_of_node(&absence->losses, *node));
}

void absence_cleanup(struct absence *absence)
{
	node_index_cleanup(&absence->old);
	losses_cleanup(&absence->losses);
	boxes_cleanup(&absence->old_boxes);
	fabric_cleanup(&absence->remembered);
	free(absence->links);
	free(absence->is_host_short);
	free(absence->is_renumbered);
}
