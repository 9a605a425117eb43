/*
 * Modules, firmware and the reasons for link-downs. None of them changes unless a link falls, so they are read once
 * everywhere, and from then on where a link has changed.
 */
#pragma once

#include "history/event.h"
#include "history/state.h"
#include "mad/engine.h"

enum { HARDWARE_READS = READ_FIRMWARE | READ_LABELS | READ_MODULES | READ_LINK_DOWNS };

int hardware_read_where_changed(const struct state *state, struct fabric *fabric, struct engine *engine,
				struct error *error);

/* Gives the event's ports the labels and serial numbers that the state knows of. */
void hardware_describe(const struct state *state, struct events *events, struct event *event);

/* Why the port's link last fell, if that was read and there is a reason; else NULL. */
const char *hardware_down_reason(const struct port *port);
