/*
 * Settings that differ among like hosts. Names and addresses of devices vary, so ports are not paired. Instead each
 * host has a bag of values for a topic, such as the MTUs of its InfiniBand ports of one model. The most common bag is
 * the usual one. A host is odd if it has a value too many and another too few: one that only lacks a value has a port
 * down or could not read it.
 */
#include "diagnose/fleet/rules.h"

enum { PORT_DOWN, FIRMWARE_MIXED, SETTING_DIFFERS, PORT_EXTRA };

static const struct rule rules[] = {
	[PORT_DOWN] = { "port-down", SEVERITY_ERROR, "A port is not active, and is on like hosts" },
	[FIRMWARE_MIXED] = { "firmware-mixed", SEVERITY_WARNING, "Cards of one model differ in firmware" },
	[SETTING_DIFFERS] = { "setting-differs", SEVERITY_WARNING,
			      "A rate, a PCIe link or a setting is unlike that of like hosts" },
	[PORT_EXTRA] = { "port-extra", SEVERITY_INFO, "A port is active, and is not on like hosts" },
};

struct bag {
	const struct fleet_host *host;
	const struct fleet_fact *facts;
	size_t count;
};

typedef VECTOR(struct bag) bag_list;

static int compare_contents(const struct bag *a, const struct bag *b)
{
	int order = COMPARE(a->facts->value->topic_order, b->facts->value->topic_order) ?: COMPARE(a->count, b->count);

	for (size_t at = 0; !order && at < a->count; at++)
		order = COMPARE(a->facts[at].value->order, b->facts[at].value->order);
	return order;
}

static int compare_bags(const void *left, const void *right)
{
	const struct bag *a = left, *b = right;

	return compare_contents(a, b) ?: COMPARE(a->host, b->host);
}

/* Where a card is missing the others are often named anew, which is no news. */
static void add_bags(bag_list *bags, const struct fleet_host *host, bool has_usual_adapters)
{
	FOR_EACH_RUN_IN(first, end, host->facts, host->fact_count, end->value->topic == first->value->topic)
		if (has_usual_adapters || !first->value->setting->may_vary)
			PUSH(bags, (struct bag){ host, first, end - first });
}

/* The first value from *at on that is in the bag more often than in the other, or NULL. *at passes all of it. */
static const struct fleet_fact *next_surplus(const struct bag *bag, const struct bag *other, size_t *at,
					     size_t *other_at)
{
	while (*at < bag->count) {
		const struct fleet_fact *first = &bag->facts[*at];
		ptrdiff_t surplus = 0;

		for (; *at < bag->count && bag->facts[*at].value == first->value; ++*at)
			surplus++;
		for (; *other_at < other->count && other->facts[*other_at].value->order <= first->value->order;
		     ++*other_at)
			surplus -= other->facts[*other_at].value == first->value;
		if (surplus > 0)
			return first;
	}
	return NULL;
}

static const struct fleet_fact *first_surplus(const struct bag *bag, const struct bag *other)
{
	return next_surplus(bag, other, &(size_t){ 0 }, &(size_t){ 0 });
}

static bool is_active(const struct fleet_value *value)
{
	return value->setting == &host_settings[SETTING_STATE] && strcmp(value->text, "ACTIVE") == 0;
}

/* Between two bags that are as common: the fuller, one with active ports, one that was read, or the higher. */
static bool is_better(const struct bag *a, const struct bag *b)
{
	const struct fleet_fact *own = first_surplus(a, b), *other = first_surplus(b, a);

	if (!own || !other || is_active(own->value) || is_active(other->value))
		return own && (!other || is_active(own->value));
	if (strcmp(other->value->text, FLEET_UNKNOWN) == 0)
		return true;
	return strcmp(own->value->text, FLEET_UNKNOWN) != 0 && strverscmp(own->value->text, other->value->text) > 0;
}

static const struct bag *usual_bag(const struct bag *bags, size_t count)
{
	const struct bag *usual = bags;
	ptrdiff_t most = 0;

	FOR_EACH_RUN_IN(first, end, bags, count, compare_contents(first, end) == 0) {
		if (end - first > most || (end - first == most && is_better(first, usual))) {
			most = end - first;
			usual = first;
		}
	}
	return usual;
}

static struct oddity describe(struct findings *findings, const struct fleet_value *found,
			      const struct fleet_value *usual, size_t agreeing)
{
	struct oddity oddity = {
		.rule = &rules[SETTING_DIFFERS],
		.message = findings_text(findings, "%s %s, where %zu %s %s", found->setting->label, found->text,
					 SO_MANY_HAVE(agreeing), usual->text),
		.advice = "'rdmascope host --check' there may say why.",
	};

	if (found->setting == &host_settings[SETTING_FIRMWARE]) {
		oddity.rule = &rules[FIRMWARE_MIXED];
		oddity.advice = "Give all cards of one model the same firmware.";
	} else if (is_active(usual)) {
		oddity.rule = &rules[PORT_DOWN];
		oddity.advice = "Look at the cables of these ports, and at the switch.";
	} else if (is_active(found)) {
		oddity.rule = &rules[PORT_EXTRA];
		oddity.advice = "It may have a cable that the others lack.";
	}
	return oddity;
}

static bool has_there(const struct bag *bag, const struct fleet_value *value, const struct fleet_place *place)
{
	for (const struct fleet_fact *fact = bag->facts; fact < bag->facts + bag->count; fact++) {
		const struct fleet_place *other = &bag->host->places[fact->place];

		if (fact->value == value && other->name == place->name && other->port == place->port)
			return true;
	}
	return false;
}

static void check_bag(struct findings *findings, const struct bag *bag, const struct bag *usual, size_t agreeing,
		      oddity_list *oddities)
{
	const struct fleet_fact *lacking = first_surplus(usual, bag), *odd;
	size_t at = 0, usual_at = 0;

	while (lacking && (odd = next_surplus(bag, usual, &at, &usual_at))) {
		struct oddity oddity = describe(findings, odd->value, lacking->value, agreeing);

		oddity.host = bag->host;
		for (; odd < bag->facts + at; odd++) {
			oddity.place = bag->host->places[odd->place];
			if (!has_there(usual, odd->value, &oddity.place)) /* as a storage port has its own MTU */
				PUSH(oddities, oddity);
		}
		if (bag->facts->value->setting->may_vary) /* one example will do */
			break;
	}
}

static size_t count_active(const struct bag *bag)
{
	size_t count = 0;

	for (size_t at = 0; at < bag->count; at++)
		count += is_active(bag->facts[at].value);
	return count;
}

/* Most hosts may have a port down, each another. The fullest is then the usual one: each of its ports is mostly active.
 */
static const struct bag *usual_states(const struct bag *bags, size_t count)
{
	const struct bag *commonest = usual_bag(bags, count), *fullest = commonest;

	for (const struct bag *bag = bags; bag < bags + count; bag++)
		fullest = count_active(bag) > count_active(fullest) ? bag : fullest;
	for (size_t at = 0; fullest != commonest && at < fullest->count; at++) {
		const struct fleet_fact *fact = &fullest->facts[at];
		size_t alike = 0;

		for (const struct bag *bag = bags; bag < bags + count; bag++)
			alike += has_there(bag, fact->value, &fullest->host->places[fact->place]);
		if (is_active(fact->value) && alike * 2 <= count)
			return commonest;
	}
	return fullest;
}

/* A port with a link should be active, even if few of its like are. */
static void check_waiting_ports(const struct bag *bag, const struct bag *usual, oddity_list *oddities)
{
	for (const struct fleet_fact *fact = bag->facts; fact < bag->facts + bag->count; fact++) {
		const struct fleet_place *place = &bag->host->places[fact->place];

		if (strcmp(fact->value->text, "INIT") == 0 && has_there(usual, fact->value, place))
			PUSH(oddities, (struct oddity){ bag->host, *place, &rules[PORT_DOWN], "port state INIT",
							"See whether a subnet manager runs, and what its log says." });
	}
}

static void check_topic(struct findings *findings, const struct bag *bags, size_t count, oddity_list *oddities)
{
	bool is_of_states = bags->facts->value->setting == &host_settings[SETTING_STATE];
	const struct bag *usual = is_of_states ? usual_states(bags, count) : usual_bag(bags, count);
	bool may_vary = usual->facts->value->setting->may_vary;
	size_t agreeing = 0;

	for (size_t at = 0; at < count; at++)
		agreeing += !first_surplus(&bags[at], usual);
	if (may_vary && agreeing * 2 <= count)
		return;
	for (size_t at = 0; at < count; at++) {
		check_bag(findings, &bags[at], usual, agreeing, oddities);
		if (is_of_states)
			check_waiting_ports(&bags[at], usual, oddities);
	}
}

static void check_kind(const struct fleet_diagnosis *diagnosis, const struct host_kind *kind)
{
	AUTO(vector) bag_list bags = { 0 };
	AUTO(vector) oddity_list oddities = { 0 };

	for (size_t at = 0; at < kind->hosts.count; at++)
		add_bags(&bags, kind->hosts.items[at], at < kind->usual_count);
	SORT(&bags, compare_bags);
	FOR_EACH_RUN(first, end, &bags, end->facts->value->topic == first->facts->value->topic)
		check_topic(diagnosis->findings, first, end - first, &oddities);
	report_oddities(diagnosis, &oddities);
}

static void run(const struct fleet_diagnosis *diagnosis)
{
	FOR_EACH(kind, &diagnosis->kinds)
		check_kind(diagnosis, kind);
}

FLEET_RULE_FAMILY(fleet_settings, rules, run);
