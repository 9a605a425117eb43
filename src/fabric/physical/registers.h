/* What the decoders and the collector of this folder share. */
#pragma once

#include "fabric/physical/physical.h"
#include "fields/vendor.h"

bool node_takes_vendor_mads(const struct node *node);
bool node_has_registers(const struct node *node);

/* An aggregation node is a part of the switch's chip: no cable leads to it. */
static inline bool port_is_internal(const struct port *port)
{
	return port->peer && port->peer->node->kind == NODE_AGGREGATION;
}

/* The number by which the registers know a port; 0 if it is not known. */
unsigned port_local_number(const struct port *port);

/* Whether the labels follow from the model of the switch. */
bool node_has_known_panel(const struct node *node);

/* A register at its port, whatever its index. If it was not asked for, a reading without bytes says why. */
struct reading register_at(const struct port *port, const struct record *record);

/* Of a field, or of one of its series. */
struct value register_value(const struct reading *reading, const struct field *first, unsigned number);

#define REGISTER_TEXT(text, reading, first, number) register_text(text, sizeof(text), reading, first, number)
void register_text(char *text, size_t size, const struct reading *reading, const struct field *first, unsigned number);

static inline struct measurement measurement_of(struct value value, double step)
{
	return (struct measurement){ value_known(value) ? VALUE_READ : value.state, (double)value.number * step };
}

static inline struct measurement signed_measurement_of(struct value value, double step)
{
	return (struct measurement){ value.state, (int16_t)value.number * step };
}

/* For what a device leaves at 0 if it does not have it. */
static inline struct value unless_zero(struct value value)
{
	return value_is(value, 0) ? (struct value){ VALUE_UNSUPPORTED } : value;
}
