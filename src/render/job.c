#include "render/job.h"

#include <math.h>

#include "base/escape.h"
#include "base/hostlist.h"
#include "base/times.h"
#include "render/findings.h"

enum { MOST_ODD_SHOWN = 6, MOST_SHARED_SHOWN = 3, LONGEST_HOSTLIST = 400 };

void describe_host_names(struct out *text, struct host_names hosts)
{
	AUTO(memory) const char **names = copy_bytes(hosts.names, hosts.count * sizeof(*names));
	AUTO(out) struct out list = { 0 };

	hostlist_print(&list, names, hosts.count);
	if (list.used > LONGEST_HOSTLIST)
		out_printf(text, "%zu hosts", hosts.count);
	else
		out_str(text, out_string(&list));
}

void json_put_host_names(struct json *json, const char *key, struct host_names hosts)
{
	json_begin_array(json, key);
	for (size_t at = 0; at < hosts.count; at++)
		json_put_string(json, NULL, hosts.names[at]);
	json_end_array(json);
}

/* Prints what was collected, and empties it. */
static void print_line(struct out *out, struct out *line)
{
	out_text(out, out_string(line));
	out_char(out, '\n');
	line->used = 0;
}

static void describe_run(struct out *line, const struct job_summary *job)
{
	out_printf(line, "Job %s", job->id);
	if (job->start) {
		out_str(line, job->end ? " ran from " : " has run since ");
		out_local_time(line, job->start);
	}
	if (job->start && job->end) {
		out_str(line, " to ");
		out_local_time(line, job->end);
	}
	out_str(line, " on ");
}

static void describe_parts(struct out *line, const struct job_summary *job)
{
	describe_host_names(line, job->hosts);
	out_printf(line, ": %zu", job->hosts_found);
	if (job->hosts_found < job->hosts.count)
		out_printf(line, " of %zu", job->hosts.count);
	out_printf(line, " host%s, %zu rail%s, %zu %s", plural(job->hosts.count), job->rails, plural(job->rails),
		   job->leaves, job->leaves == 1 ? "leaf" : "leaves");
	if (job->tiers)
		out_printf(line, "; the routes cross %u tier%s", job->tiers, plural(job->tiers));
	out_char(line, '.');
}

static void describe_narrowest(struct out *line, const struct job_summary *job)
{
	const struct finding_port *ports = job->narrowest.ports;

	if (job->narrowest.kind == NARROWEST_ADAPTERS)
		out_printf(line, "Nothing is narrower than the adapters' own links, at %.0f Gb/s.",
			   job->narrowest.gbps);
	else if (job->narrowest.kind == NARROWEST_LINK)
		out_printf(line, "The narrowest point is %s port %u <-> %s port %u, at %.0f Gb/s.", ports[0].name,
			   ports[0].number, ports[1].name, ports[1].number, job->narrowest.gbps);
	else
		out_printf(line, "The narrowest point is the uplinks of %s, with %.0f Gb/s for each adapter.",
			   ports[0].name, job->narrowest.gbps);
}

static void describe_odd(struct out *line, const struct odd_hosts *odd)
{
	describe_host_names(line, odd->hosts);
	out_printf(line, " differ%s in %s: %s, where %zu other%s %s.", odd->hosts.count == 1 ? "s" : "", odd->aspect,
		   odd->has, odd->with_usual, odd->with_usual == 1 ? " has" : "s have", odd->usual);
}

static void describe_shared(struct out *line, const struct shared_link *link)
{
	out_printf(line, "Other hosts' traffic congests %s port %u -> %s port %u", link->from.name, link->from.number,
		   link->to.name, link->to.number);
	if (link->wait_share >= 0.01)
		out_printf(line, ", which waits %.0f%% of the time", 100 * link->wait_share);
	if (link->own_gbps <= link->sent_gbps - 1)
		out_printf(line, ": at most %.0f of its %.0f Gb/s are from these hosts", link->own_gbps,
			   link->sent_gbps);
	out_char(line, '.');
}

void job_print_text(struct out *out, const struct job_summary *job)
{
	AUTO(out) struct out line = { 0 };

	if (job->id)
		describe_run(&line, job);
	describe_parts(&line, job);
	print_line(out, &line);
	if (job->narrowest.kind) {
		describe_narrowest(&line, job);
		print_line(out, &line);
	}
	for (size_t at = 0; at < MIN(job->odd_count, MOST_ODD_SHOWN); at++) {
		describe_odd(&line, &job->odd[at]);
		print_line(out, &line);
	}
	if (job->odd_count > MOST_ODD_SHOWN)
		out_printf(out, "%zu more differences are in --json.\n", job->odd_count - MOST_ODD_SHOWN);
	for (size_t at = 0; at < MIN(job->shared_count, MOST_SHARED_SHOWN); at++) {
		describe_shared(&line, &job->shared[at]);
		print_line(out, &line);
	}
	if (job->shared_count > MOST_SHARED_SHOWN)
		out_printf(out, "%zu more such links are in --json.\n", job->shared_count - MOST_SHARED_SHOWN);
	if (job->has_guessed_routes)
		out_str(out, "The forwarding tables are not known, so every shortest way counts as a route.\n");
}

static void put_ports(struct json *json, const struct finding_port *ports, size_t count)
{
	json_begin_array(json, "ports");
	for (const struct finding_port *port = ports; port < ports + count; port++)
		json_put_port(json, NULL, port->guid, port->number, port->name);
	json_end_array(json);
}

static void put_narrowest(struct json *json, const struct job_summary *job)
{
	static const struct {
		const char *name;
		size_t ports;
	} kinds[] = { [NARROWEST_ADAPTERS] = { "adapters", 0 },
		      [NARROWEST_LINK] = { "link", 2 },
		      [NARROWEST_UPLINKS] = { "uplinks", 1 } };

	if (!job->narrowest.kind) {
		json_put_null(json, "narrowest");
		return;
	}
	json_begin_object(json, "narrowest");
	json_put_string(json, "kind", kinds[job->narrowest.kind].name);
	json_put_real(json, "gbps", job->narrowest.gbps);
	put_ports(json, job->narrowest.ports, kinds[job->narrowest.kind].ports);
	json_end_object(json);
}

static void put_odd(struct json *json, const struct odd_hosts *odd)
{
	json_begin_object(json, NULL);
	json_put_host_names(json, "hosts", odd->hosts);
	json_put_string(json, "aspect", odd->aspect);
	json_put_string(json, "has", odd->has);
	json_put_string(json, "usual", odd->usual);
	json_end_object(json);
}

static void put_shared(struct json *json, const struct shared_link *link)
{
	json_begin_object(json, NULL);
	put_ports(json, (struct finding_port[]){ link->from, link->to }, 2);
	json_put_real(json, "wait_share", link->wait_share);
	json_put_real(json, "sent_gbps", link->sent_gbps);
	json_put_real(json, "most_own_gbps", link->own_gbps);
	json_end_object(json);
}

void job_put_json(struct json *json, const struct job_summary *job)
{
	json_begin_object(json, "job");
	json_put_string(json, "id", job->id);
	json_put_time_if_known(json, "start", job->start);
	json_put_time_if_known(json, "end", job->end);
	json_put_host_names(json, "hosts", job->hosts);
	json_put_uint(json, "hosts_found", job->hosts_found);
	json_put_uint(json, "rails", job->rails);
	json_put_uint(json, "leaves", job->leaves);
	json_put_real(json, "tiers", job->tiers ? (double)job->tiers : NAN);
	json_put_string(json, "routes", job->has_guessed_routes ? "shortest" : "tables");
	put_narrowest(json, job);
	json_begin_array(json, "odd_hosts");
	for (size_t at = 0; at < job->odd_count; at++)
		put_odd(json, &job->odd[at]);
	json_end_array(json);
	if (job->shared) {
		json_begin_array(json, "congested_by_others");
		for (size_t at = 0; at < job->shared_count; at++)
			put_shared(json, &job->shared[at]);
		json_end_array(json);
	} else {
		json_put_null(json, "congested_by_others");
	}
	json_end_object(json);
}
