#include "fabric/ask.h"
#include "fabric/counters.h"
#include "fabric/multicast.h"
#include "snapshot/snapshot.h"

/* Of all ports if one has counted any, as ibqueryerrors --details also shows a switch's sum. */
static void ask_details(struct fabric *fabric, struct engine *engine, struct port *end, enum counter counter,
			const struct record *details)
{
	bool has_counted = false;

	for (struct port *port = end; port <= last_port_of(end); port++)
		has_counted |= port_counter(port, counter).number > 0;
	for (struct port *port = end; has_counted && port <= last_port_of(end); port++)
		if (value_known(port_counter(port, counter)))
			port_try_asking(fabric, engine, port, details);
}

static void ask_for_old_tools(struct fabric *fabric, struct engine *engine, struct port *end)
{
	for (struct port *port = end; port <= last_port_of(end); port++)
		if (reading_ok(port_reading(port, &port_counters_extended.record)) &&
		    !port_reading(port, &port_counters.record))
			port_ask(fabric, engine, port, &port_counters.record, 0, false);
	ask_details(fabric, engine, end, COUNTER_RCV_ERRORS, &rcv_error_details.record);
	ask_details(fabric, engine, end, COUNTER_RCV_SWITCH_RELAY_ERRORS, &rcv_error_details.record);
	ask_details(fabric, engine, end, COUNTER_XMIT_DISCARDS, &xmit_discard_details.record);
}

int snapshot_collect(struct fabric *fabric, struct engine *engine, struct error *error)
{
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			ask_for_old_tools(fabric, engine, end);
	return engine_run(engine, error);
}

/* A port's levels are saved all or not at all. */
int snapshot_collect_routes(struct route_survey **survey, struct fabric *fabric, struct engine *engine,
			    struct error *error)
{
	*survey = route_survey_new(fabric, engine, error);
	if (!*survey || fabric_read_multicast(fabric, engine, error))
		return -1;

	struct virtual_lanes *lanes = &(*survey)->lanes;

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (lanes->levels && lanes->levels[port->index])
				virtual_lanes_ask_level(lanes, port, EVERY_LID);
	return engine_run(engine, error);
}
