#include "diagnose/host/expect.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/file.h"
#include "base/out.h"
#include "base/parse.h"
#include "diagnose/host/rules.h"
#include "fields/smp.h"
#include "source/sysfs/sysfs.h"

static const struct rule rules[] = { { "expectation-unmet", SEVERITY_ERROR,
				       "Fewer or slower ports than --expect states" } };

static int parse_count(const char *text, struct expectation *expectation, struct error *error)
{
	if (!is_uint(text, 10, &expectation->ports) || !expectation->ports)
		return fail_usage(error, "'%s' is not a count of ports", text);
	return 0;
}

static int parse_rate(const char *text, struct expectation *expectation, struct error *error)
{
	static const char *const units[] = { "G", "Gb", "Gbps", "Gb/s", "Gb/sec" };
	AUTO(memory) char *number = copy_text(text);
	char *unit = number + strcspn(number, "Gg");
	double gbps;

	for (size_t at = 0; at < COUNT_OF(units); at++)
		if (strcasecmp(unit, units[at]) == 0 && !strchr(unit, 'B'))
			*unit = '\0';
	if (parse_real("the rate in Gb/s", trim(number), 1, 100000, &gbps, error))
		return -1;
	expectation->rate_mbps = (uint64_t)(gbps * 1000);
	return 0;
}

static int parse_link_layer(const char *text, struct expectation *expectation, struct error *error)
{
	if (strcasecmp(text, "infiniband") == 0 || strcasecmp(text, "ib") == 0)
		snprintf(expectation->link_layer, sizeof(expectation->link_layer), "InfiniBand");
	else if (strcasecmp(text, "ethernet") == 0 || strcasecmp(text, "roce") == 0)
		snprintf(expectation->link_layer, sizeof(expectation->link_layer), "Ethernet");
	else
		return fail_usage(error, "the link layer '%s' is neither infiniband nor ethernet", text);
	return 0;
}

static int parse_device(const char *text, struct expectation *expectation, struct error *error)
{
	if (!*text || strlen(text) >= sizeof(expectation->device))
		return fail_usage(error, "a pattern of devices has 1 to %zu characters",
				  sizeof(expectation->device) - 1);
	snprintf(expectation->device, sizeof(expectation->device), "%s", text);
	return 0;
}

static const struct {
	const char *key;
	int (*parse)(const char *text, struct expectation *expectation, struct error *error);
} terms[] = {
	{ "ports", parse_count },
	{ "rate", parse_rate },
	{ "link-layer", parse_link_layer },
	{ "device", parse_device },
};

/* Each term may come once: *seen has a bit for each. */
static int parse_term(const char *key, char *value, unsigned *seen, struct expectation *expectation,
		      struct error *error)
{
	for (size_t at = 0; at < COUNT_OF(terms); at++) {
		if (strcmp(terms[at].key, key) != 0)
			continue;
		if (*seen & BIT(at))
			return fail_usage(error, "'%s' is given twice: use --expect once for each kind of port", key);
		*seen |= BIT(at);
		return terms[at].parse(trim(value), expectation, error);
	}
	return fail_usage(error, "'%s' is none of ports, rate, link-layer and device", key);
}

static int parse_terms(char *rest, struct expectation *expectation, struct error *error)
{
	unsigned seen = 0;

	for (char *term; (term = strsep(&rest, ","));) {
		bool has_key = strchr(term, '=');
		char *head = strsep(&term, has_key ? "=" : "xX");

		if (!has_key && parse_term("ports", head, &seen, expectation, error))
			return -1;
		if (term && parse_term(has_key ? trim(head) : "rate", term, &seen, expectation, error))
			return -1;
	}
	return 0;
}

int expectations_parse(const struct option_list *texts, expectation_list *expectations, struct error *error)
{
	FOR_EACH(text, texts) {
		AUTO(memory) char *copy = copy_text(*text);
		struct expectation expectation = { 0 };

		if (parse_terms(copy, &expectation, error))
			return fail_within(error, "--expect %s (the form is such as 8x400 or ports=8,rate=400)", *text);
		PUSH(expectations, expectation);
	}
	return 0;
}

static bool is_chosen(const struct expectation *expectation, const struct host_device *device)
{
	return host_device_is_network(device) &&
	       (!*expectation->device || fnmatch(expectation->device, device->name, 0) == 0);
}

static bool has_link_layer(const struct expectation *expectation, const struct host_port *port)
{
	return !*expectation->link_layer || strcmp(expectation->link_layer, port->link_layer.text ?: "") == 0;
}

/* A virtual function shares the cable of its physical one, and must not make up for another that is lost. */
static bool is_counted_already(const name_list *physical_functions, const struct host_device *device)
{
	FOR_EACH(address, physical_functions)
		if (strcmp(*address, device->physical_function.text ?: "") == 0)
			return true;
	return false;
}

/* What a port has in place of what is expected; NULL if it has that. */
static const char *shortfall(const struct expectation *expectation, const struct host_port *port,
			     char text[RATE_TEXT_SIZE])
{
	if (!value_known(port->state))
		return "in an unknown state";
	if (port->state.number != PORT_ACTIVE)
		return value_name(host_state_names, port->state.number) ?: "not active";
	if (port->rate_mbps.number >= expectation->rate_mbps)
		return NULL;
	return value_known(port->rate_mbps) ? host_port_rate_text(port, text) : "of unknown rate";
}

static void describe(struct out *text, const struct expectation *expectation)
{
	out_printf(text, "Active %s%sports", expectation->link_layer, *expectation->link_layer ? " " : "");
	if (*expectation->device)
		out_printf(text, " of %s", expectation->device);
	if (expectation->rate_mbps)
		out_printf(text, " at %g Gb/s", (double)expectation->rate_mbps / 1000);
}

static void check(const struct host_diagnosis *diagnosis, const struct expectation *expectation)
{
	const struct host *host = diagnosis->host;
	struct finding short_ports = { 0 };
	AUTO(out) struct out subject = { 0 }, details = { 0 };
	AUTO(vector) name_list physical_functions = { 0 };
	uint64_t good = 0, active = 0;

	FOR_EACH(device, &host->devices)
		if (value_is(device->is_virtual_function, false) && is_chosen(expectation, device))
			PUSH(&physical_functions, device->pci_address.text);
	FOR_EACH(device, &host->devices) {
		if (!is_chosen(expectation, device) || is_counted_already(&physical_functions, device))
			continue;
		FOR_EACH(port, &device->ports) {
			char text[RATE_TEXT_SIZE];
			const char *instead = shortfall(expectation, port, text);

			if (!has_link_layer(expectation, port) || !host_port_has_cable(device, port))
				continue;
			active += value_is(port->state, PORT_ACTIVE);
			good += !instead;
			if (instead) {
				out_printf(&details, "; %s port %u is %s", device->name, port->number, instead);
				at_host_port(diagnosis, device, port, &short_ports);
			}
		}
	}

	uint64_t wanted = expectation->ports ?: MAX(active, 1);

	if (good >= wanted) {
		free(short_ports.ports.items);
		return;
	}
	describe(&subject, expectation);
	findings_add(diagnosis->findings, rules,
		     short_ports.ports.count ? "Look at the cables of these ports."
					     : "A device is missing: look at lspci and the kernel's log.",
		     "%s: expected %" PRIu64 ", found %" PRIu64 "%s.", out_string(&subject), wanted, good,
		     out_string(&details))
		->ports = short_ports.ports;
}

static void run(const struct host_diagnosis *diagnosis)
{
	FOR_EACH(expectation, diagnosis->expectations)
		check(diagnosis, expectation);
}

HOST_RULE_FAMILY(host_expect, rules, run, .reads = 0);
