#include "diagnose/physical/cable_fault.h"

/* A module's monitors may be 3 dB off, but all alike: so only a lane that loses this much more than the rest stands
 * out. */
#define ODD_LOSS_DB 3.0

/* One direction of a link. */
struct way {
	const struct port *from, *to;
	struct module sender, receiver;
};

static struct way way_to(const struct port *port)
{
	return (struct way){ port->peer, port, port_module(port->peer), port_module(port) };
}

static const char *serial_or_place(struct findings *findings, const struct port *port, const struct module *module)
{
	return *module->serial ? findings_text(findings, "%s", module->serial)
			       : findings_text(findings, "%s port %u", port->node->name, port->number);
}

/* The fibre of an active cable cannot be cleaned, or parted from its modules. */
static const char *advice_on_fibre(struct findings *findings, const struct way *way)
{
	if (way->receiver.kind == MODULE_ACTIVE_CABLE)
		return findings_text(findings, "Replace the %s.", module_text(findings, &way->receiver));
	return findings_text(findings, "Clean or replace the fibre between %s and %s.",
			     serial_or_place(findings, way->to, &way->receiver),
			     serial_or_place(findings, way->from, &way->sender));
}

static struct measurement sent_on(const struct way *way, unsigned lane)
{
	return lane < way->sender.lane_count ? way->sender.lanes[lane].tx.now : (struct measurement){ 0 };
}

/* The weakest of the lanes that are under their limit; else NULL. */
static const struct module_lane *dimmest(const struct module *module, unsigned lanes, bool of_sender)
{
	const struct module_lane *found = NULL;
	double least = 0;

	for (const struct module_lane *lane = module->lanes; lane < module->lanes + MIN(lanes, module->lane_count);
	     lane++) {
		struct gauge power = of_sender ? lane->tx : lane->rx;

		if (gauge_is_low(power) && (!found || power.now.number < least)) {
			found = lane;
			least = power.now.number;
		}
	}
	return found;
}

static struct cable_fault sender_fault(struct findings *findings, const struct way *way, const struct module_lane *lane)
{
	return (struct cable_fault){
		PART_SENDER, way->from,
		findings_text(findings, "Lane %td at %s sends only %.1f dBm, where the module's limit is %.1f.",
			      lane - way->sender.lanes + 1, way->from->node->name, lane->tx.now.number,
			      lane->tx.low.number),
		findings_text(findings, "Replace the sending %s, at %s port %u.", module_text(findings, &way->sender),
			      way->from->node->name, way->from->number)
	};
}

static struct cable_fault fibre_fault(struct findings *findings, const struct way *way, const struct module_lane *lane)
{
	unsigned number = lane - way->receiver.lanes;
	struct measurement sent = sent_on(way, number);
	const char *advice = advice_on_fibre(findings, way);

	if (!measured(sent) && way->receiver.kind != MODULE_ACTIVE_CABLE)
		advice = findings_text(findings, "%s If that does not help, replace the module at %s.", advice,
				       way->from->node->name);
	return (struct cable_fault){
		PART_FIBRE, way->to,
		findings_text(findings, "Lane %u at %s receives %.1f dBm, where the module's limit is %.1f; %s %s.",
			      number + 1, way->to->node->name, lane->rx.now.number, lane->rx.low.number,
			      way->from->node->name,
			      measured(sent) ? findings_text(findings, "sends %.1f dBm", sent.number)
					     : "does not tell what it sends"),
		advice
	};
}

struct cable_fault heat_fault(struct findings *findings, const struct port *port, const struct module *module)
{
	return (struct cable_fault){
		PART_HEAT, port,
		findings_text(findings, "The %s at %s is at %.0f C, where its limit is %.0f.",
			      module_text(findings, module), port->node->name, module->temperature.now.number,
			      module->temperature.high.number),
		findings_text(findings, "Free the air flow at %s port %u, and replace the %s if it stays hot.",
			      port->node->name, port->number, module_text(findings, module))
	};
}

static struct cable_fault fault_of_way(struct findings *findings, const struct way *way, unsigned lanes)
{
	const struct module_lane *weak = dimmest(&way->sender, lanes, true),
				 *dim = dimmest(&way->receiver, lanes, false);

	if (weak)
		return sender_fault(findings, way, weak);
	if (dim)
		return fibre_fault(findings, way, dim);
	if (gauge_is_high(way->receiver.temperature))
		return heat_fault(findings, way->to, &way->receiver);
	return (struct cable_fault){ PART_UNKNOWN };
}

struct cable_fault measured_fault(struct findings *findings, const struct port *port, unsigned lanes)
{
	struct way in = way_to(port), out = { port, port->peer, in.receiver, in.sender };
	struct cable_fault near = fault_of_way(findings, &in, lanes), far = fault_of_way(findings, &out, lanes);

	return far.part > near.part ? far : near;
}

struct cable_fault likely_fault(struct findings *findings, const struct port *receiver)
{
	struct way way = way_to(receiver);
	unsigned lanes = MIN(port_lanes(receiver), way.receiver.lane_count), worst = 0, best = 0;
	double losses[MOST_MODULE_LANES];

	for (unsigned lane = 0; lane < lanes; lane++) {
		struct measurement sent = sent_on(&way, lane);
		struct gauge received = way.receiver.lanes[lane].rx;

		if (!measured(sent) || !measured(received.now) || !measured(received.low))
			return (struct cable_fault){ PART_UNKNOWN };
		losses[lane] = sent.number - received.now.number;
		worst = losses[lane] > losses[worst] ? lane : worst;
		best = losses[lane] < losses[best] ? lane : best;
	}
	if (!lanes)
		return (struct cable_fault){ PART_UNKNOWN };
	if (losses[worst] - losses[best] >= ODD_LOSS_DB)
		return (struct cable_fault){
			PART_FIBRE, receiver,
			findings_text(findings, "Lane %u loses %.1f dB on its way to %s, and lane %u only %.1f.",
				      worst + 1, losses[worst], receiver->node->name, best + 1, losses[best]),
			advice_on_fibre(findings, &way)
		};
	return (struct cable_fault){
		PART_RECEIVER, receiver,
		findings_text(findings, "The light arrives well: the weakest lane at %s receives %.1f dBm.",
			      receiver->node->name, module_weakest_rx(&way.receiver).number),
		findings_text(findings, "Reseat the receiving %s, at %s port %u, and replace it if the errors go on.",
			      module_text(findings, &way.receiver), receiver->node->name, receiver->number)
	};
}
