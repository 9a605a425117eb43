/* Each family judges by itself, so one fault may be found by several. This makes one finding of them. */
#include "diagnose/host/rules.h"
#include "fields/smp.h"

#define UNMET "expectation-unmet"

struct consequence {
	const char *cause, *effect;
	const char *term;     /* of --expect: the port must fall short of it */
	bool needs_port_down; /* the effect is at a port that is not active */
	bool is_restated;     /* the graver finding has the evidence of the other already */
};

/* What a row joins goes on under the graver rule, and in a tie under the cause's or the expectation's. So order
 * matters. */
static const struct consequence consequences[] = {
	{ "port-flapping", "port-went-down", .is_restated = true },
	{ "port-flapping", "port-errors" },
	{ "port-flapping", "port-slow" },
	{ "port-flapping", "port-lost" },
	{ "port-slow", "port-errors" },
	{ "port-lost", "port-errors" },
	{ "optics-weak", "port-flapping" },
	{ "optics-weak", "ethernet-errors" },
	{ "fec-off", "ethernet-errors" },
	{ "pcie-errors", "pcie-degraded" },
	{ "kernel-error", "pcie-errors" },
	{ "kernel-error", "device-missing" },
	{ "kernel-error", "port-lost" },
	{ "kernel-error", "port-unread" },

	{ "port-not-active", UNMET, .is_restated = true },
	{ "no-active-port", UNMET, .is_restated = true },
	{ "device-missing", UNMET },
	{ "kernel-error", UNMET, .needs_port_down = true },
	{ "port-flapping", UNMET, .needs_port_down = true },
	{ "port-errors", UNMET, .needs_port_down = true },
	{ "port-unread", UNMET, .needs_port_down = true },
	{ "bond-member-down", UNMET, "rate" },
	{ "pcie-errors", UNMET, "pcie" },
	{ "pcie-degraded", UNMET, "pcie", .is_restated = true },
	{ "gid-unroutable", UNMET, "gid", .is_restated = true },
	{ "gid-index-moved", UNMET, "gid", .is_restated = true },
	{ "pfc-misses-traffic", UNMET, "pfc" },
	{ "pfc-misses-traffic", UNMET, "tos" },

	{ "kernel-error", "no-active-port" },
	{ "port-flapping", "port-not-active" },
	{ "port-flapping", "no-active-port" },
};

/* A card without a device goes by its address. */
static const char *address_of(const struct host *host, const struct finding_port *place)
{
	const struct host_device *device = host_device_named(host, place->name);

	return device ? device->pci_address.text : place->name;
}

/* A whole device stands for its card, with the other functions of that. */
static bool overlap(const struct host *host, const struct finding_port *a, const struct finding_port *b)
{
	bool is_one_device = strcmp(a->name, b->name) == 0;

	if (a->number && b->number)
		return is_one_device && a->number == b->number;
	return is_one_device || pci_same_slot(address_of(host, a), address_of(host, b));
}

static bool lies_within(const struct host *host, const struct finding *inner, const struct finding *outer)
{
	return inner->ports.count &&
	       EVERY(place, &inner->ports, ANY(other, &outer->ports, overlap(host, place, other)));
}

static bool shows_effect(const struct host_diagnosis *diagnosis, const struct consequence *consequence,
			 const struct finding_port *place)
{
	const struct host_device *device = host_device_named(diagnosis->host, place->name);
	const struct host_port *port = device ? host_port_numbered(device, place->number) : NULL;

	if (!port)
		return !consequence->term;
	if (consequence->term)
		return host_port_is_short_of(diagnosis, device, port, consequence->term);
	if (consequence->needs_port_down)
		return !value_is(port->state, PORT_ACTIVE);

	/* The members of a bond have cables of their own. */
	return !roce_is_bond(&port->roce) || !value_is(port->state, PORT_ACTIVE) ||
	       strcmp(consequence->effect, UNMET) == 0;
}

static bool leads_to(const struct host_diagnosis *diagnosis, const struct consequence *consequence,
		     const struct finding *cause, const struct finding *effect)
{
	return ANY(place, &effect->ports,
		   ANY(origin, &cause->ports, overlap(diagnosis->host, origin, place)) &&
			   shows_effect(diagnosis, consequence, place));
}

/* The cause is told first, as a drain reason has room for one sentence. Its advice is the one that cures. */
static void join(const struct host_diagnosis *diagnosis, const struct consequence *consequence, struct finding *kept,
		 const struct finding *other)
{
	struct findings *findings = diagnosis->findings;
	bool is_about_more = !lies_within(diagnosis->host, kept, other);
	const struct finding_port *place = other->ports.items;
	bool needs_name = is_about_more && !strstr(other->message, place->name);
	const char *evidence =
		needs_name ? findings_text(findings, "%s: %s", place->name, other->message) : other->message;
	bool keeps_cause = finding_is(kept, consequence->cause);

	if (!consequence->is_restated)
		kept->message = findings_text(findings, "%s %s", keeps_cause ? kept->message : evidence,
					      keeps_cause ? evidence : kept->message);
	if (!keeps_cause && !strstr(kept->advice, other->advice))
		kept->advice =
			is_about_more ? findings_text(findings, "%s %s", other->advice, kept->advice) : other->advice;
}

/* Gives the finding that the other has taken in, or NULL. Info explains nothing: it may be days old. */
static struct finding *join_pair(const struct host_diagnosis *diagnosis, const struct consequence *consequence,
				 struct finding *cause, struct finding *effect)
{
	bool keeps_effect = effect->severity > cause->severity ||
			    (effect->severity == cause->severity && finding_is(effect, UNMET));
	struct finding *kept = keeps_effect ? effect : cause, *other = keeps_effect ? cause : effect;
	bool is_plausible = cause->severity > SEVERITY_INFO && (keeps_effect || !finding_is(effect, UNMET));

	if (!is_plausible || !lies_within(diagnosis->host, other, kept) ||
	    !leads_to(diagnosis, consequence, cause, effect))
		return NULL;
	join(diagnosis, consequence, kept, other);
	return other;
}

static struct finding *join_next(const struct host_diagnosis *diagnosis, const struct consequence *consequence)
{
	FOR_EACH(cause, &diagnosis->findings->list) {
		if (!finding_is(*cause, consequence->cause))
			continue;
		FOR_EACH(effect, &diagnosis->findings->list) {
			struct finding *gone = finding_is(*effect, consequence->effect)
						       ? join_pair(diagnosis, consequence, *cause, *effect)
						       : NULL;

			if (gone)
				return gone;
		}
	}
	return NULL;
}

void host_join_by_cause(const struct host_diagnosis *diagnosis)
{
	for (size_t at = 0; at < COUNT_OF(consequences); at++) {
		for (struct finding *gone; (gone = join_next(diagnosis, &consequences[at]));) {
			free(gone->ports.items);
			KEEP_IF(finding, &diagnosis->findings->list, *finding != gone);
		}
	}
}
