/* A job runs at the pace of its slowest host, so the one that is unlike the rest is worth a line even if it is sound.
 */
#include "diagnose/job/job.h"
#include "diagnose/rules.h"
#include "fabric/physical/physical.h"
#include "routes/scope.h"

/* Adds what one adapter has. Gives false if that is not known. */
typedef bool describer(const struct diagnosis *diagnosis, const struct node *adapter, name_list *texts);

static bool add_rail(const struct diagnosis *diagnosis, const struct node *adapter, name_list *texts)
{
	const struct hosts *hosts = &diagnosis->scope->all_hosts;
	unsigned rail = rail_of(hosts, adapter);

	if (rail != NO_RAIL)
		PUSH(texts, hosts->rail_names[rail]);
	return rail != NO_RAIL;
}

static bool add_rates(const struct diagnosis *diagnosis, const struct node *adapter, name_list *texts)
{
	FOR_EACH_PORT(port, adapter) {
		if (!port->peer)
			continue;
		if (!port_lanes(port) || !port_speed(port))
			return false;
		PUSH(texts,
		     findings_text(diagnosis->findings, "%ux%s", port_lanes(port), speeds[port_speed(port)].name));
	}
	return true;
}

static bool add_firmware(const struct diagnosis *diagnosis, const struct node *adapter, name_list *texts)
{
	struct firmware firmware = node_firmware(adapter);

	if (firmware.state == VALUE_READ)
		PUSH(texts, findings_text(diagnosis->findings, "%s", firmware.version));
	return firmware.state == VALUE_READ;
}

static const struct aspect {
	const char *name;
	describer *add;
} aspects[] = { { "rails", add_rail }, { "rate", add_rates }, { "firmware", add_firmware } };

struct trait {
	const char *text, *host;
	size_t adapters;
};

/* What its adapters have, each once; NULL if that is not known of all. */
static const char *trait_of(const struct diagnosis *diagnosis, const struct aspect *aspect,
			    const struct fabric_host *host)
{
	AUTO(vector) name_list texts = { 0 };
	AUTO(out) struct out joined = { 0 };

	FOR_EACH(adapter, &host->adapters)
		if (!aspect->add(diagnosis, *adapter, &texts))
			return NULL;
	SORT(&texts, compare_naturally);
	if (aspect->add == add_rail)
		hostlist_print(&joined, texts.items, texts.count);
	else
		FOR_EACH(text, &texts)
			if (text == texts.items || compare_naturally(text - 1, text) != 0)
				out_printf(&joined, "%s%s", joined.used ? " and " : "", *text);
	return joined.used ? findings_text(diagnosis->findings, "%s", out_string(&joined)) : NULL;
}

static bool is_uniform(const struct trait *trait)
{
	return !strstr(trait->text, " and ");
}

/* Of two that are as common: the uniform one, then the one of more adapters, then the higher. */
static const struct trait *usual_trait(const struct trait *traits, size_t total, size_t *most)
{
	const struct trait *usual = traits;

	FOR_EACH_RUN_IN(trait, end, traits, total, strcmp(end->text, trait->text) == 0) {
		size_t count = end - trait;
		int order = COMPARE(count, *most) ?: COMPARE(is_uniform(trait), is_uniform(usual));

		if ((order ?: COMPARE(trait->adapters, usual->adapters)) >= 0) {
			usual = trait;
			*most = count;
		}
	}
	return usual;
}

static void compare_hosts(const struct diagnosis *diagnosis, const struct aspect *aspect, struct job_summary *job)
{
	const struct scope *scope = diagnosis->scope;
	AUTO(vector) VECTOR(struct trait) traits = { 0 };

	FOR_EACH(host, &scope->hosts) {
		const char *text = host->found ? trait_of(diagnosis, aspect, host->found) : NULL;

		if (text)
			PUSH(&traits, (struct trait){ text, job->hosts.names[host - scope->hosts.items],
						      host->found->adapters.count });
	}
	if (!traits.count)
		return;
	SORT(&traits, compare_naturally);

	size_t most = 0;
	const struct trait *usual = usual_trait(traits.items, traits.count, &most);

	FOR_EACH_RUN(first, end, &traits, strcmp(end->text, first->text) == 0) {
		struct host_names hosts = { .count = end - first };

		if (first == usual)
			continue;
		hosts.names = arena_allocate(&diagnosis->findings->arena, hosts.count * sizeof(*hosts.names));
		for (size_t at = 0; at < hosts.count; at++)
			hosts.names[at] = first[at].host;
		job->odd[job->odd_count++] = (struct odd_hosts){ aspect->name, hosts, first->text, usual->text, most };
	}
}

void find_odd_hosts(const struct diagnosis *diagnosis, struct job_summary *job)
{
	job->odd =
		arena_allocate(&diagnosis->findings->arena, COUNT_OF(aspects) * job->hosts_found * sizeof(*job->odd));
	for (size_t at = 0; at < COUNT_OF(aspects); at++)
		compare_hosts(diagnosis, &aspects[at], job);
}
