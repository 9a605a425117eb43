#include "fabric/utilisation.h"

#include <limits.h>
#include <math.h>

#include "fabric/ask.h"

/* A gain in a nanosecond: bits so counted are Gb/s. */
static double rate_of(const struct port *port, enum counter counter)
{
	struct rise rise = port->earlier ? port_counter_rise(port, counter) : (struct rise){ 0 };

	return rise.gain.state == VALUE_READ && rise.interval > 0 ? (double)rise.gain.number / (double)rise.interval
								  : NAN;
}

double port_data_gbps(const struct port *port)
{
	return port_lanes(port) && port_speed(port) ? port_lanes(port) * speeds[port_speed(port)].data_gbps : NAN;
}

double port_sent_gbps(const struct port *port)
{
	return rate_of(port, COUNTER_XMIT_DATA) * counter_field(COUNTER_XMIT_DATA)->scale * CHAR_BIT;
}

/* A tick is the time in which the link would carry one byte more than the field says. */
double port_wait_share_at(const struct port *port, unsigned tick)
{
	double ticks = rate_of(port, COUNTER_XMIT_WAIT);
	double share = ticks > 0 ? ticks * (tick + 1) * CHAR_BIT / port_data_gbps(port) : ticks;

	return share > 1 ? 1 : share;
}

double port_wait_share(const struct port *port)
{
	struct value tick = port_value(port, &samples_control.tick);
	double share = port_wait_share_at(port, tick.number);

	return share > 0 && !value_known(tick) ? NAN : share;
}

double port_likely_wait_share(const struct port *port)
{
	enum { USUAL_TICK = 7 };
	struct value tick = port_value(port, &samples_control.tick);

	return port_wait_share_at(port, value_known(tick) ? tick.number : USUAL_TICK);
}

double port_busy_share(const struct port *port)
{
	return port_sent_gbps(port) / port_data_gbps(port);
}

void port_ask_tick(struct fabric *fabric, struct engine *engine, struct port *port)
{
	if (rate_of(port, COUNTER_XMIT_WAIT) > 0 && !port_reading(port, &samples_control.record))
		port_try_asking(fabric, engine, port, &samples_control.record);
}

int fabric_read_ticks(struct fabric *fabric, struct engine *engine, double least_wait_share, struct error *error)
{
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port_wait_share_at(port, field_maximum(&samples_control.tick)) >= least_wait_share)
				port_ask_tick(fabric, engine, port);
	return engine_run(engine, error);
}

int fabric_read_causes(struct fabric *fabric, struct engine *engine, double least_wait_share, struct error *error)
{
	FOR_EACH_NODE(node, fabric) {
		FOR_EACH_PORT(port, node) {
			if (port_counter_rise(port, COUNTER_XMIT_DISCARDS).gain.number)
				port_try_asking(fabric, engine, port, &xmit_discard_details.record);
			if (port_counter_rise(port, COUNTER_RCV_SWITCH_RELAY_ERRORS).gain.number)
				port_try_asking(fabric, engine, port, &rcv_error_details.record);
		}
	}
	return fabric_read_ticks(fabric, engine, least_wait_share, error);
}
