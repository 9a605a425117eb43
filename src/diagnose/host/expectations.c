#include "diagnose/host/expect.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "base/file.h"
#include "base/parse.h"
#include "fields/smp.h"

static int refuse_twice(const char *key, struct error *error)
{
	return fail_usage(error, "'%s' is given twice: use --expect once for each kind of port", key);
}

static int parse_count(const char *text, struct expectation *expectation, struct error *error)
{
	if (expectation->ports)
		return refuse_twice("ports", error);
	if (!is_uint(text, 10, &expectation->ports) || !expectation->ports)
		return fail_usage(error, "'%s' is not a count of ports", text);
	return 0;
}

static int parse_link_layer(const char *text, struct expectation *expectation, struct error *error)
{
	if (expectation->link_layer)
		return refuse_twice("link-layer", error);
	if (strcasecmp(text, "infiniband") == 0 || strcasecmp(text, "ib") == 0)
		expectation->link_layer = "InfiniBand";
	else if (strcasecmp(text, "ethernet") == 0 || strcasecmp(text, "roce") == 0)
		expectation->link_layer = "Ethernet";
	else
		return fail_usage(error, "the link layer '%s' is neither infiniband nor ethernet", text);
	return 0;
}

static int parse_device(const char *text, struct expectation *expectation, struct error *error)
{
	if (expectation->device)
		return refuse_twice("device", error);
	expectation->device = text;
	return *text ? 0 : fail_usage(error, "the pattern of devices is empty");
}

static int parse_setting(struct expectations *expectations, const char *key, const char *text,
			 struct expectation *expectation, struct error *error)
{
	AUTO(out) struct out terms = { 0 }, wanted = { 0 };

	for (size_t at = 0; host_settings[at].label; at++) {
		const struct host_setting *setting = &host_settings[at];

		if (!setting->term)
			continue;
		out_printf(&terms, ", %s", setting->term);
		if (strcasecmp(setting->term, key) != 0)
			continue;
		if (expectation->wanted[at])
			return refuse_twice(key, error);
		if (setting->parse(text, &wanted, error))
			return -1;
		expectation->wanted[at] = arena_copy(&expectations->arena, out_string(&wanted));
		return 0;
	}
	return fail_usage(error, "'%s' is none of ports, link-layer, device%s", key, out_string(&terms));
}

static int parse_term(struct expectations *expectations, char *term, struct expectation *expectation,
		      struct error *error)
{
	bool has_key = strchr(term, '=');
	char *head = trim(strsep(&term, has_key ? "=" : "xX"));
	const char *value = term ? trim(term) : "";

	if (!has_key && parse_count(head, expectation, error))
		return -1;
	if (!has_key)
		return term ? parse_setting(expectations, "rate", value, expectation, error) : 0;
	if (strcasecmp(head, "ports") == 0)
		return parse_count(value, expectation, error);
	if (strcasecmp(head, "link-layer") == 0)
		return parse_link_layer(value, expectation, error);
	if (strcasecmp(head, "device") == 0)
		return parse_device(value, expectation, error);
	return parse_setting(expectations, head, value, expectation, error);
}

/* The commas of "pfc=3,4" do not end its term. */
static void join_priorities(char *text)
{
	char *list = strcasestr(text, "pfc=");

	for (char *comma = list; comma && (comma = strchr(comma, ',')); *comma = '+')
		if (!isdigit((unsigned char)comma[1]) || (comma[2] && comma[2] != ','))
			break;
}

int expectations_parse(struct expectations *expectations, const struct option_list *texts, struct error *error)
{
	FOR_EACH(text, texts) {
		char *rest = arena_copy(&expectations->arena, *text);
		struct expectation expectation = { 0 };

		join_priorities(rest);
		for (char *term; (term = strsep(&rest, ","));)
			if (parse_term(expectations, term, &expectation, error))
				return fail_within(error, "--expect %s (the form is such as 8x400 or ports=8,rate=400)",
						   *text);
		PUSH(&expectations->list, expectation);
	}
	return 0;
}

static bool is_named(const struct expectation *expectation, const struct host_device *device)
{
	char text[SETTING_TEXT_SIZE];

	return (!expectation->device || fnmatch(expectation->device, device->name, 0) == 0) &&
	       (!expectation->model || strcmp(expectation->model, setting_model(device, text) ?: "") == 0);
}

/* A virtual function shares the cable of its physical one, and must not make up for another that is lost. */
static bool is_counted_already(const struct expectation *expectation, struct setting_place at)
{
	const char *address = at.device->physical_function.text;
	const struct host_device *physical = address ? host_device_at(at.host, address) : NULL;

	return physical && (!expectation->device || is_named(expectation, physical));
}

/* A setting that only RoCE has chooses the RoCE ports, so that an InfiniBand one cannot make up for them. */
bool expectation_chooses(const struct expectation *expectation, struct setting_place at)
{
	if (!host_port_has_cable(at.device, at.port) || !is_named(expectation, at.device) ||
	    is_counted_already(expectation, at))
		return false;
	for (size_t row = 0; host_settings[row].label; row++)
		if (expectation->wanted[row] && host_settings[row].owner == OF_A_ROCE_PORT &&
		    !host_port_is_roce(at.device, at.port))
			return false;
	return !expectation->link_layer || strcmp(expectation->link_layer, at.port->link_layer.text ?: "") == 0;
}

static void explain(struct out *why, const struct expectation *expectation, size_t row, const char *found)
{
	const char *label = host_settings[row].label;

	if (row == SETTING_RATE)
		out_printf(why, "is %s", found ?: "of unknown rate");
	else
		out_printf(why, "has %s %s", label, found ?: "(not known)");
	if (expectation->like)
		out_printf(why, ", not %s", expectation->wanted[row]);
}

enum fulfilment expectation_judge(const struct expectation *expectation, struct setting_place at, struct out *why)
{
	enum fulfilment worst = FULFILLED;

	if (!value_is(at.port->state, PORT_ACTIVE)) {
		const char *state = value_name(host_state_names, at.port->state.number) ?: "not active";

		out_printf(why, "is %s", value_known(at.port->state) ? state : "in an unknown state");
		return UNFULFILLED;
	}
	for (size_t row = 0; host_settings[row].label; row++) {
		const struct host_setting *setting = &host_settings[row];
		const char *wanted = expectation->wanted[row];
		char text[SETTING_TEXT_SIZE];
		const char *found = wanted ? setting_text(setting, at, text) : NULL;

		if (!wanted ||
		    (found && (setting->meets ? setting->meets(found, wanted, at) : strcmp(found, wanted) == 0)))
			continue;
		out_str(why, worst == FULFILLED ? "" : " and ");
		explain(why, expectation, row, found);
		worst = found || row == SETTING_RATE ? UNFULFILLED : MAX(worst, NOT_KNOWN);
	}
	return worst;
}

int expectations_compare_kinds(const struct expectation *a, const struct expectation *b)
{
	return strcmp(a->model ?: "", b->model ?: "") ?: strcmp(a->link_layer ?: "", b->link_layer ?: "");
}

static bool is_same(const struct expectation *a, const struct expectation *b)
{
	for (size_t row = 0; host_settings[row].label; row++)
		if (strcmp(a->wanted[row] ?: "", b->wanted[row] ?: "") != 0)
			return false;
	return !expectations_compare_kinds(a, b);
}

static int least_demanding_first(const void *left, const void *right)
{
	const struct expectation *a = left, *b = right;

	return expectations_compare_kinds(a, b) ?: COMPARE(b->ports, a->ports);
}

static struct expectation expectation_of_port(struct expectations *expectations, struct setting_place at)
{
	char text[SETTING_TEXT_SIZE];
	struct expectation expectation = { .link_layer = arena_copy(&expectations->arena, at.port->link_layer.text),
					   .model = arena_copy(&expectations->arena, setting_model(at.device, text)) };

	for (size_t row = 0; host_settings[row].label; row++)
		if (host_settings[row].term && setting_applies(&host_settings[row], at))
			expectation.wanted[row] =
				arena_copy(&expectations->arena, setting_text(&host_settings[row], at, text));
	return expectation;
}

/* Fast ports meet the expectation of slow ones too, and so are in its count: else they could stand in for them. */
static uint64_t count_fulfilling(const struct expectation *expectation, const struct host *host)
{
	AUTO(out) struct out unused = { 0 };
	uint64_t count = 0;

	FOR_EACH_HOST_PORT(device, port, host) {
		struct setting_place at = { host, device, port };

		count += expectation_chooses(expectation, at) &&
			 expectation_judge(expectation, at, &unused) == FULFILLED;
	}
	return count;
}

int expectations_take(struct expectations *expectations, const struct host *good, const char *name, struct error *error)
{
	enum { MOST_KINDS = 64 };
	size_t first = expectations->list.count;

	FOR_EACH_HOST_PORT(device, port, good) {
		struct setting_place at = { good, device, port };

		if (!value_is(port->state, PORT_ACTIVE) || !expectation_chooses(&(struct expectation){ 0 }, at))
			continue;

		struct expectation expectation = expectation_of_port(expectations, at);
		bool is_new = true;

		for (size_t known = first; known < expectations->list.count; known++)
			is_new &= !is_same(&expectations->list.items[known], &expectation);
		if (!is_new)
			continue;
		if (expectations->list.count - first == MOST_KINDS)
			return fail(error, "%s has more than %d kinds of port", name, MOST_KINDS);
		expectation.ports = count_fulfilling(&expectation, good);
		expectation.like = arena_copy(&expectations->arena, good->platform.hostname.text ?: name);
		PUSH(&expectations->list, expectation);
	}
	if (expectations->list.count == first)
		return fail(error, "%s has no active port, so it is no host to be like", name);
	qsort(expectations->list.items + first, expectations->list.count - first, sizeof(struct expectation),
	      least_demanding_first);
	return 0;
}

void expectations_cleanup(struct expectations *expectations)
{
	arena_cleanup(&expectations->arena);
	free(expectations->list.items);
}
