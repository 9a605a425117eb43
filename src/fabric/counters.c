#include "fabric/counters.h"

enum { MOST_LANES = 12 };

static const struct counter_rows {
	const struct field *narrow, *wide, *fec, *lanes;
} rows[COUNTER_COUNT] = {
#define COUNTER(name, ...) [COUNTER_##name] = { __VA_ARGS__ },
#include "fabric/counters.def"
};

struct sample {
	struct value value;
	int64_t time;
	const struct field *field;
};

const struct field *counter_field(enum counter counter)
{
	return rows[counter].narrow ?: rows[counter].wide ?: rows[counter].fec;
}

uint64_t counters_with(unsigned roles)
{
	uint64_t set = 0;

	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		set |= counter_is(counter, roles) ? BIT(counter) : 0;
	return set;
}

const struct record *port_fec_record(const struct port *port)
{
	struct value mode = port_value(port, &port_info_extended.fec_mode);

	if (!(port_value(port, &port_info_extended.capability_mask).number & 1) || mode.number == FEC_NONE)
		return NULL;
	if (!fec_is_reed_solomon(mode.number))
		return &fec_lane_counters.record;
	return port_agent_capabilities(port) & PMA_HAS_RS_FEC ? &rs_fec_counters.record : NULL;
}

/* NULL if the port does not have the counter. */
static const struct field *field_at(const struct counter_rows *row, uint64_t capabilities, const struct record *fec)
{
	if (row->fec)
		return !fec ? NULL : fec == &rs_fec_counters.record ? row->fec : row->lanes;
	if (capabilities & PMA_HAS_EXTENDED && (!row->wide->needs || row->wide->needs & capabilities))
		return row->wide;
	return row->narrow;
}

/* Why a port seems not to have a counter: it may be that we could not find out. */
static enum value_state reason_for_lack(const struct port *port, const struct counter_rows *row)
{
	enum value_state agent = reading_state(port_reading(end_port(port), &class_port_info.record));
	enum value_state mode = reading_state(port_reading(port, &port_info_extended.record));

	if (agent != VALUE_READ)
		return agent;
	return row->fec && mode != VALUE_READ && mode != VALUE_NOT_ASKED ? mode : VALUE_UNSUPPORTED;
}

/* What the counters of one port have in common. Neighbours are mostly in one reading. */
struct sampler {
	const struct port *port;
	struct stored_reading *readings;
	uint64_t capabilities;
	const struct record *fec;
	const struct reading *latest;
};

static struct sampler sampler_of(const struct port *port, struct stored_reading *readings, bool wants_fec)
{
	return (struct sampler){ port, readings, port_agent_capabilities(port),
				 wants_fec ? port_fec_record(port) : NULL };
}

static inline __attribute__((always_inline)) struct sample sample_with(struct sampler *sampler, enum counter counter)
{
	const struct field *field = field_at(&rows[counter], sampler->capabilities, sampler->fec);

	if (!field)
		return (struct sample){ { reason_for_lack(sampler->port, &rows[counter]) } };
	if (!sampler->latest || !record_has(sampler->latest->record, field))
		sampler->latest = readings_find_field(sampler->readings, field);

	const struct reading *reading = sampler->latest;
	struct sample sample = { field_read(field, reading, sampler->capabilities), reading ? reading->time : 0,
				 field };

	for (unsigned lane = 1; field == rows[counter].lanes && lane < MOST_LANES; lane++) {
		struct value more = field_read(field + lane, reading, sampler->capabilities);

		sample.value.number += more.number;
		if (more.state == VALUE_SATURATED)
			sample.value.state = VALUE_SATURATED;
	}
	return sample;
}

static struct sample sample_of(const struct port *port, struct stored_reading *readings, enum counter counter)
{
	struct sampler sampler = sampler_of(port, readings, rows[counter].fec);

	return sample_with(&sampler, counter);
}

void port_all_counters(const struct port *port, struct value values[COUNTER_COUNT])
{
	struct sampler sampler = sampler_of(port, port->readings, true);

	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		values[counter] = sample_with(&sampler, counter).value;
}

struct value port_counter(const struct port *port, enum counter counter)
{
	return sample_of(port, port->readings, counter).value;
}

static struct rise rise_of(struct sample before, struct sample after)
{
	if (!value_known(after.value))
		return (struct rise){ after.value };
	if (!value_known(before.value))
		return (struct rise){ before.value };
	if (before.field != after.field)
		return (struct rise){ { VALUE_UNSUPPORTED } };

	bool was_cleared = after.value.number < before.value.number;

	return (struct rise){ { after.value.state, after.value.number - (was_cleared ? 0 : before.value.number) },
			      after.time - before.time,
			      was_cleared };
}

struct rise port_counter_rise(const struct port *port, enum counter counter)
{
	return rise_of(sample_of(port, port->earlier, counter), sample_of(port, port->readings, counter));
}

void port_all_counter_rises(const struct port *port, struct rise rises[COUNTER_COUNT])
{
	struct sampler before = sampler_of(port, port->earlier, true), after = before;

	after.readings = port->readings;
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		rises[counter] = rise_of(sample_with(&before, counter), sample_with(&after, counter));
}

struct rise counter_rise_between(const struct port *before, const struct port *after, enum counter counter)
{
	struct rise rise =
		rise_of(sample_of(before, before->readings, counter), sample_of(after, after->readings, counter));

	if (before->carried && value_known(rise.gain))
		rise.gain.number += before->carried[counter];
	return rise;
}
