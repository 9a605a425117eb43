/* How busy a port's link was between the last two reads of its counters. Each gives NAN where it is not known. */
#pragma once

#include "fabric/counters.h"
#include "mad/engine.h"

double port_data_gbps(const struct port *port); /* what the link can carry */
double port_sent_gbps(const struct port *port);

/* The share of the time in which the port had data and no credit to send it. It needs the port's tick. */
double port_wait_share(const struct port *port);
double port_wait_share_at(const struct port *port, unsigned tick);

/* Where the tick is not known, this takes that of current devices: the shortest in use, and so the mildest verdict. */
double port_likely_wait_share(const struct port *port);

/* What it sent, as a share of what the link can carry. */
double port_busy_share(const struct port *port);

#define NEARLY_FULL 0.8

/* Asks for the tick if XmitWait rose; engine_run() brings it. */
void port_ask_tick(struct fabric *fabric, struct engine *engine, struct port *port);

/* Reads the ticks where waiting may reach that share. */
int fabric_read_ticks(struct fabric *fabric, struct engine *engine, double least_wait_share, struct error *error);

/* The same, and the causes of discards where those rose. */
int fabric_read_causes(struct fabric *fabric, struct engine *engine, double least_wait_share, struct error *error);
