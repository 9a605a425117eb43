/* Hosts of a job that are not on the fabric, beside the findings that tell what became of them. */
#include <ctype.h>
#include <strings.h>

#include "diagnose/absence/absence.h"
#include "diagnose/job/job.h"
#include "fabric/naming.h"
#include "routes/scope.h"

enum { HOST_NOT_FOUND };

static const struct rule rules[] = {
	[HOST_NOT_FOUND] = { "host-not-found", SEVERITY_ERROR, "A host of --hosts or --job is not on the fabric" },
};

struct absent_host {
	const char *name;
	struct finding *cause; /* an error that takes it in, such as the loss of its leaf; else NULL */
	bool was_here;
};

static bool tells_of_absence(const struct finding *finding)
{
	return IS_ONE_OF(finding->rule->name, "node-lost", "unresponsive", "plan-missing");
}

/* NULL unless the port is of one of the absent hosts, which come last in the scope. */
static struct absent_host *absent_at(const struct scope *scope, struct absent_host *hosts,
				     const struct finding_port *port)
{
	const struct scope_host *host = port->is_switch ? NULL : scope_host_named(scope, port->name);

	return host && !host->found ? &hosts[host - scope->hosts.items - scope->hosts_found] : NULL;
}

static void learn_from(const struct scope *scope, struct finding *finding, struct absent_host *hosts)
{
	FOR_EACH(port, &finding->ports) {
		struct absent_host *host = absent_at(scope, hosts, port);

		if (host && finding->severity == SEVERITY_ERROR)
			host->cause = finding;
		else if (host)
			host->was_here |= finding_is(finding, "node-lost");
	}
}

/* Whether all that it says is that one of these hosts is absent. */
static bool is_of_absent_host(const struct scope *scope, struct absent_host *hosts, const struct finding *finding)
{
	for (size_t at = 0; at < (finding->is_link ? 2 : MIN(finding->ports.count, 1)); at++) {
		const struct absent_host *host = absent_at(scope, hosts, &finding->ports.items[at]);

		if (host && !host->cause)
			return true;
	}
	return false;
}

static bool differ_only_in_padding(const char *a, const char *b)
{
	for (bool is_in_number = false; *a && *b; is_in_number = isdigit((unsigned char)*a), a++, b++) {
		while (!is_in_number && *a == '0' && isdigit((unsigned char)a[1]))
			a++;
		while (!is_in_number && *b == '0' && isdigit((unsigned char)b[1]))
			b++;
		if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
			return false;
	}
	return *a == *b;
}

/* The name may be a slip of the hand. */
static const char *advice_on(const struct diagnosis *diagnosis, const char *name)
{
	FOR_EACH_NODE(node, diagnosis->fabric) {
		struct short_name own = node_short_name(node);

		if (node_is_switch(node) && own.length == strlen(name) && strncasecmp(own.text, name, own.length) == 0)
			return findings_text(diagnosis->findings, "%s is a switch: 'rdmascope inspect' shows it.",
					     name);
	}
	FOR_EACH(host, &diagnosis->scope->all_hosts.list)
		if (differ_only_in_padding((*host)->name, name))
			return findings_text(diagnosis->findings, "There is a %s: leading zeros count in a hostlist.",
					     (*host)->name);
	return "A host that is off or has no link is not seen, and one without rdma-ndd has a factory name. "
	       "'rdmascope nodes' lists the names.";
}

/* A host has no GUID, so it is named as a port without one. NULL if no host has this cause. */
static struct finding *report(const struct diagnosis *diagnosis, const struct absent_host *hosts, size_t count,
			      struct finding *cause)
{
	struct findings *findings = diagnosis->findings;
	AUTO(vector) name_list names = { 0 }, gone = { 0 };
	AUTO(out) struct out text = { 0 };

	for (const struct absent_host *host = hosts; host < hosts + count; host++) {
		if (host->cause == cause)
			PUSH(&names, host->name);
		if (host->cause == cause && host->was_here)
			PUSH(&gone, host->name);
	}
	if (!names.count)
		return NULL;
	describe_hosts(&text, names.items, names.count);
	if (gone.count) {
		out_str(&text, ". An earlier sweep had ");
		describe_hosts(&text, gone.items, gone.count);
	}

	struct finding *finding = findings_add(
		findings, &rules[HOST_NOT_FOUND],
		gone.count == names.count
			? "A host that has gone is off or rebooting. If it should be up, look at its console."
			: advice_on(diagnosis, names.items[0]),
		"No adapter on the fabric is named after %s.", out_string(&text));

	finding->told_by = cause;
	FOR_EACH(name, &names)
		finding_add_port(findings, finding, 0, *name, 0);
	return finding;
}

void report_hosts_not_found(const struct diagnosis *diagnosis)
{
	const struct scope *scope = diagnosis->scope;
	size_t count = scope ? scope->hosts.count - scope->hosts_found : 0;

	if (!count)
		return;

	AUTO(memory) struct absent_host *hosts = allocate(count, sizeof(*hosts));
	AUTO(vector) VECTOR(struct finding *) absences = { 0 };

	for (size_t at = 0; at < count; at++)
		hosts[at].name = scope->hosts.items[scope->hosts_found + at].name;
	FOR_EACH(finding, &diagnosis->findings->list)
		if (tells_of_absence(*finding))
			PUSH(&absences, *finding);
	FOR_EACH(absence, &absences)
		learn_from(scope, *absence, hosts);

	struct finding *unexplained = report(diagnosis, hosts, count, NULL);

	FOR_EACH(absence, &absences) {
		if ((*absence)->severity == SEVERITY_ERROR)
			report(diagnosis, hosts, count, *absence);
		else if (!(*absence)->told_by && is_of_absent_host(scope, hosts, *absence))
			(*absence)->told_by = unexplained;
	}
}

RULE_FAMILY(job_hosts, rules, report_hosts_not_found);
