#include "render/summary.h"

#include <inttypes.h>

#include "base/escape.h"
#include "base/times.h"
#include "render/job.h"

static void print_shape(struct out *out, const struct findings *findings)
{
	double ratio = findings->summary.oversubscription;

	if (findings->summary.tiers < 2 || findings->job)
		return;
	out_printf(out, ", in %u tiers", findings->summary.tiers);
	if (ratio >= 1.05)
		out_printf(out, ", oversubscribed %.1f:1 at the leaves", ratio);
	else if (ratio > 0)
		out_str(out, ", not oversubscribed at the leaves");
}

static void print_history(struct out *out, const struct findings *findings)
{
	if (!findings->summary.history)
		return;
	out_str(out, "Looked back through ");
	out_text(out, findings->summary.history);
	out_str(out, ", from ");
	out_local_time(out, findings->summary.history_since);
	out_str(out, " to ");
	out_local_time(out, findings->summary.history_until);
	out_str(out, ".\n");
}

void summary_print_text(struct out *out, const struct findings *findings, const struct route_survey *routes)
{
	size_t switches = findings->summary.switches, adapters = findings->summary.adapters,
	       links = findings->summary.links;

	if (findings->job) {
		job_print_text(out, findings->job);
		out_str(out, "In the scope: ");
	}
	out_printf(out, "%zu switch%s, %zu adapter%s, %zu link%s", switches, switches == 1 ? "" : "es", adapters,
		   plural(adapters), links, plural(links));
	print_shape(out, findings);
	out_str(out, ".\n");
	if (findings->summary.chips)
		out_printf(out, "The XDR switches hold %zu chips, and each plane of a cable counts as a link.\n",
			   findings->summary.chips);
	if (findings->summary.switches_recognised)
		out_printf(
			out,
			"Switches with factory names that the plan knows by their cables: %zu. To keep those names:\n"
			"  rdmascope topology --format name-map --plan FILE\n",
			findings->summary.switches_recognised);
	if (findings->summary.ports_unread)
		out_printf(out, "Read the counters of %zu ports, but not those of %zu.\n", findings->summary.ports_read,
			   findings->summary.ports_unread);
	else if (findings->summary.ports_read)
		out_printf(out, "Read the counters of %zu ports.\n", findings->summary.ports_read);
	print_history(out, findings);
	if (routes && routes->routes > routes->routes_unknown)
		out_printf(out,
			   "Followed %" PRIu64 " routes between hosts. Adaptive routing may take others, unseen.\n",
			   routes->routes - routes->routes_unknown);
}
