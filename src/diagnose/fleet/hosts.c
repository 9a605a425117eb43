/* Hosts that did not answer, lack an adapter, or have no like. */
#include "diagnose/fleet/rules.h"

enum { ADAPTER_MISSING, ADAPTER_ODD, HOST_SILENT, HOST_ALONE };

static const struct rule rules[] = {
	[ADAPTER_MISSING] = { "adapter-missing", SEVERITY_ERROR, "A host has fewer adapters than its like" },
	[ADAPTER_ODD] = { "adapter-odd", SEVERITY_WARNING, "A host has an adapter that its like have not" },
	[HOST_SILENT] = { "host-silent", SEVERITY_WARNING, "A host gave no document" },
	[HOST_ALONE] = { "host-alone", SEVERITY_INFO, "No other host is like it, so it was not compared" },
};

/* How many of a host's adapters are of one model. */
struct stock {
	const char *model;
	size_t count;
};

static size_t count_of(const name_list *models, const char *model)
{
	size_t count = 0;

	FOR_EACH(other, models)
		count += *other == model;
	return count;
}

static bool has_in_same_place(const struct fleet_host *host, const struct fleet_place *device)
{
	for (const struct fleet_place *place = host->places; place < host->places + host->place_count; place++)
		if (place->model == device->model &&
		    (device->pci_address ? place->pci_address == device->pci_address : place->name == device->name))
			return true;
	return false;
}

/* Names the adapters of this model that the owner has and the other has not, if their places tell which. */
static void add_surplus(oddity_list *oddities, struct oddity oddity, const struct fleet_host *owner,
			const struct fleet_host *other, struct stock surplus)
{
	size_t before = oddities->count;

	for (const struct fleet_place *place = owner->places; place < owner->places + owner->place_count; place++) {
		if (place->model != surplus.model || has_in_same_place(other, place))
			continue;
		oddity.place = *place;
		oddity.place.guid = owner == oddity.host ? place->guid : 0;
		PUSH(oddities, oddity);
	}
	if (oddities->count - before == surplus.count)
		return;
	oddities->count = before;
	oddity.place = (struct fleet_place){ 0 };
	PUSH(oddities, oddity);
}

/* A card that was replaced by another model is odd, and not missing too. */
static void check_adapters(struct findings *findings, const struct host_kind *kind, const struct fleet_host *host,
			   oddity_list *oddities)
{
	const struct fleet_host *usual = kind->hosts.items[0];
	AUTO(vector) name_list own = models_of(host), wanted = models_of(usual);
	bool is_short = own.count < wanted.count;
	const name_list *more = is_short ? &wanted : &own, *fewer = is_short ? &own : &wanted;

	for (size_t at = 0, count; at < more->count; at += count) {
		const char *model = more->items[at];
		size_t found = count_of(&own, model);
		struct oddity oddity = {
			host,
			.rule = &rules[is_short ? ADAPTER_MISSING : ADAPTER_ODD],
			.message = findings_text(findings, "%zu adapter%s of model %s, where %zu %s %zu", found,
						 plural(found), model, SO_MANY_HAVE(kind->usual_count),
						 count_of(&wanted, model)),
			.advice = is_short ? "Look at lspci and the kernel's log there."
					   : "If that is meant, --accept it.",
		};

		count = count_of(more, model);
		if (count > count_of(fewer, model))
			add_surplus(oddities, oddity, is_short ? usual : host, is_short ? host : usual,
				    (struct stock){ model, count - count_of(fewer, model) });
	}
}

/* So that hosts with the same trouble share a finding. */
static const char *without_name(struct findings *findings, const char *remark, const char *name)
{
	const char *found = strstr(remark, name), *after = found ? found + strlen(name) : NULL;

	if (!found || found == remark || found[-1] != ' ' || !strchr(" :", *after))
		return remark;
	return findings_text(findings, "%.*sHOST%s", (int)(found - remark), remark, after);
}

static void run(const struct fleet_diagnosis *diagnosis)
{
	struct findings *findings = diagnosis->findings;
	AUTO(vector) oddity_list oddities = { 0 };

	findings->summary.is_of_saved_hosts = true;
	FOR_EACH(host, &diagnosis->fleet->hosts) {
		for (size_t at = 0; at < host->place_count; at++)
			findings->summary.adapters += host->places[at].model != NULL;
		if (!host->silence)
			continue;
		PUSH(&oddities, (struct oddity){ host, .rule = &rules[HOST_SILENT],
						 findings_text(findings, "did not answer (%s)",
							       without_name(findings, host->silence, host->name)),
						 "Run 'rdmascope host --json' there by hand." });
		findings->incomplete = true;
	}
	FOR_EACH(kind, &diagnosis->kinds) {
		for (size_t at = kind->usual_count; at < kind->hosts.count; at++)
			check_adapters(findings, kind, kind->hosts.items[at], &oddities);
		if (kind->hosts.count == 1)
			PUSH(&oddities,
			     (struct oddity){ kind->hosts.items[0], .rule = &rules[HOST_ALONE],
					      "no other host has such adapters", "Nothing of it was compared." });
	}
	report_oddities(diagnosis, &oddities);
}

FLEET_RULE_FAMILY(fleet_hosts, rules, run);
