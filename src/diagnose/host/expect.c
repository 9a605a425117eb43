/* Holds the host against what --expect and --expect-like state. */
#include <inttypes.h>

#include "diagnose/host/purpose.h"
#include "fields/smp.h"

static const struct rule rules[] = {
	{ "expectation-unmet", SEVERITY_ERROR, "The ports are not as --expect or --expect-like states" },
};

static void describe(struct out *text, const struct expectation *expectation)
{
	const char *joint = " with";

	out_printf(text, "Active %s%sports", expectation->link_layer ?: "", expectation->link_layer ? " " : "");
	if (expectation->device)
		out_printf(text, " of %s", expectation->device);
	if (expectation->model)
		out_printf(text, " of model %s", expectation->model);
	if (expectation->like) {
		out_printf(text, " like those of %s", expectation->like);
		return;
	}
	if (expectation->wanted[SETTING_RATE])
		out_printf(text, " at %s", expectation->wanted[SETTING_RATE]);
	for (size_t row = 0; host_settings[row].label; row++) {
		if (row == SETTING_RATE || !expectation->wanted[row])
			continue;
		out_printf(text, "%s %s %s", joint, host_settings[row].label, expectation->wanted[row]);
		joint = ",";
	}
}

struct tally {
	uint64_t active, fulfilled, not_known;
	uint64_t down_or_slow, set_up_otherwise, in_other_layer;
};

static const char *advice_for(const struct tally *tally)
{
	if (tally->down_or_slow)
		return "Look at the cables of these ports.";
	if (tally->set_up_otherwise)
		return "Set these ports up as expected.";
	if (tally->in_other_layer)
		return "If that card is meant for this network, set its link type, as with mlxconfig. If not, one is "
		       "missing.";
	return "A device is missing: look at lspci and the kernel's log.";
}

/* A port that is down falls short of each. */
static bool falls_short(const struct expectation *expectation, size_t row, struct setting_place at)
{
	struct expectation of_row = { 0 };
	AUTO(out) struct out unused = { 0 };

	of_row.wanted[row] = expectation->wanted[row];
	return expectation_judge(&of_row, at, &unused) == UNFULFILLED;
}

bool host_port_is_short_of(const struct host_diagnosis *diagnosis, const struct host_device *device,
			   const struct host_port *port, const char *term)
{
	struct setting_place at = { diagnosis->host, device, port };

	for (size_t row = 0; host_settings[row].label; row++)
		if (strcmp(host_settings[row].term ?: "", term) == 0)
			FOR_EACH(expectation, &diagnosis->expectations->list)
				if (expectation_chooses(expectation, at) && falls_short(expectation, row, at))
					return host_port_has_finding(diagnosis, device, port, "expectation-unmet");
	return false;
}

/* "mtu=9000" is said of the jobs' ports, unless it can only mean the others. */
static bool spares_management(const struct host *host, const struct expectation *expectation)
{
	if (expectation->ports || expectation->device || expectation->wanted[SETTING_RATE])
		return false;
	FOR_EACH_HOST_PORT(device, port, host)
		if (expectation_chooses(expectation, (struct setting_place){ host, device, port }) &&
		    value_is(port->state, PORT_ACTIVE) && !host_port_is_management(host, port))
			return true;
	return false;
}

/* A new card may come set for the other link layer. It then finds no link, and its like are chosen while it is not. */
static bool is_in_other_layer(const struct expectation *expectation, struct setting_place at)
{
	const char *board = at.device->board_id.text, *layer = at.port->link_layer.text;

	if (!board || !layer || !value_is(at.port->state, PORT_DOWN) || !host_port_has_cable(at.device, at.port) ||
	    strcmp(expectation->link_layer ?: layer, layer) == 0)
		return false;
	FOR_EACH_HOST_PORT(device, port, at.host)
		if (value_is(port->state, PORT_ACTIVE) &&
		    pci_same_slot(device->pci_address.text, at.device->pci_address.text))
			return false;
	FOR_EACH_HOST_PORT(device, port, at.host)
		if (strcmp(board, device->board_id.text ?: "") == 0 &&
		    expectation_chooses(expectation, (struct setting_place){ at.host, device, port }))
			return true;
	return false;
}

/* They follow the ports, so that it is enough to accept those. */
static void name_missing_cards(struct findings *findings, struct finding *unmet)
{
	unmet->subjects = unmet->ports.count;
	FOR_EACH(missing, &findings->list)
		if (finding_is(*missing, "device-missing"))
			PUSH(&unmet->ports, *(*missing)->ports.items);
}

static bool is_met(const struct host_diagnosis *diagnosis, const struct expectation *expectation)
{
	AUTO(out) struct out subject = { 0 }, details = { 0 }, why = { 0 };
	struct finding short_ports = { 0 };
	struct tally tally = { 0 };
	bool is_of_jobs = spares_management(diagnosis->host, expectation);

	FOR_EACH_HOST_PORT(device, port, diagnosis->host) {
		struct setting_place at = { diagnosis->host, device, port };

		if (expectation->ports && is_in_other_layer(expectation, at)) {
			tally.in_other_layer++;
			out_printf(&details, "; %s port %u is DOWN, and set to %s", device->name, port->number,
				   port->link_layer.text);
			at_host_port(diagnosis, device, port, &short_ports);
		}
		if (!expectation_chooses(expectation, at) ||
		    (is_of_jobs && host_port_is_management(diagnosis->host, port)))
			continue;
		why.used = 0;

		enum fulfilment fulfilment = expectation_judge(expectation, at, &why);

		tally.active += value_is(port->state, PORT_ACTIVE);
		tally.fulfilled += fulfilment == FULFILLED;
		tally.not_known += fulfilment == NOT_KNOWN;
		if (fulfilment == FULFILLED)
			continue;
		if (falls_short(expectation, SETTING_RATE, at))
			tally.down_or_slow++;
		else
			tally.set_up_otherwise++;
		out_printf(&details, "; %s port %u %s", device->name, port->number, out_string(&why));
		at_host_port(diagnosis, device, port, &short_ports);
	}

	uint64_t wanted = expectation->ports ?: MAX(tally.active, 1);

	if (tally.fulfilled >= wanted) {
		free(short_ports.ports.items);
		return true;
	}
	describe(&subject, expectation);

	struct finding *finding = findings_add(diagnosis->findings, rules, advice_for(&tally),
					       "%s: expected %" PRIu64 ", found %" PRIu64 "%s.", out_string(&subject),
					       wanted, tally.fulfilled, out_string(&details));

	finding->ports = short_ports.ports;
	if (tally.fulfilled + tally.set_up_otherwise < wanted)
		name_missing_cards(diagnosis->findings, finding);
	if (tally.fulfilled + tally.not_known >= wanted) {
		finding->severity = SEVERITY_WARNING;
		finding->advice =
			"This host does not show that, or not to this user: 'rdmascope host --json' has what it does.";
		diagnosis->findings->incomplete = true;
	}
	return false;
}

/* A good host's fast ports are in the count of its slow ones too, and the loss of one is one finding. */
static void run(const struct host_diagnosis *diagnosis)
{
	const struct expectation *unmet = NULL;

	FOR_EACH(expectation, &diagnosis->expectations->list) {
		bool is_explained = unmet && unmet->like && expectations_compare_kinds(unmet, expectation) == 0;

		if (!is_explained && !is_met(diagnosis, expectation))
			unmet = expectation;
	}
}

HOST_RULE_FAMILY(host_expect, rules, run, .reads = HOST_NETDEV | HOST_GID_TO_USE | HOST_ROCE);
