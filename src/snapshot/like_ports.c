#include "snapshot/like_ports.h"

#include <string.h>

#include "base/clock.h"
#include "fields/mad.h"

static size_t length_of(const struct stored_reading *list)
{
	size_t length = 0;

	for (; list; list = list->next)
		length++;
	return length;
}

/* The time of a register counts too. That of an SMP's attribute is of no use to anyone. */
static bool can_stand_for(const struct reading *a, const struct reading *b)
{
	bool is_same_request = a->record == b->record && a->modifier == b->modifier;
	bool is_same_outcome = a->state == b->state && a->status == b->status && a->held == b->held;

	return is_same_request && is_same_outcome && a->record->class != CLASS_VENDOR &&
	       memcmp(a->bytes, b->bytes, a->record->size) == 0;
}

/* Where two lists start to be alike up to their ends; NULL if their last readings differ. */
struct common_end {
	const struct stored_reading *own;
	struct stored_reading *shared;
};

static struct common_end common_end_of(const struct stored_reading *own, struct stored_reading *other)
{
	size_t own_length = length_of(own), other_length = length_of(other);
	struct common_end end = { 0 };

	for (; own && own_length > other_length; own_length--)
		own = own->next;
	for (; other && other_length > own_length; other_length--)
		other = other->next;
	for (; own && other; own = own->next, other = other->next) {
		if (!can_stand_for(&own->reading, &other->reading))
			end = (struct common_end){ 0 };
		else if (!end.own)
			end = (struct common_end){ own, other };
	}
	return end;
}

/* By the first counters among them, which are those with the port's errors. The others were read along with them. */
static int64_t microseconds_later(struct common_end end)
{
	for (; end.own; end.own = end.own->next, end.shared = end.shared->next)
		if (end.own->reading.record->class == CLASS_PMA && end.own->reading.record != &class_port_info.record)
			return (end.own->reading.time - end.shared->reading.time) / MICROSECOND;
	return 0;
}

void like_ports_store(struct like_ports *like, struct image *image, struct image_port *port,
		      const struct stored_reading *readings)
{
	struct common_end end = common_end_of(readings, port->number && !like->keeps_times ? like->before : NULL);
	int64_t later = microseconds_later(end);
	struct stored_reading **last = &port->readings;

	if (later < INT32_MIN || later > INT32_MAX)
		end = (struct common_end){ 0 };
	port->counters_later_us = end.own ? (int32_t)later : 0;
	for (; readings != end.own; readings = readings->next, last = &(*last)->next) {
		struct reading reading = readings->reading;

		if (reading.record->class == CLASS_PMA)
			reading.time -= port->counters_later_us * MICROSECOND;
		readings_share(last, &image->arena, &like->pool, &reading);
	}
	*last = end.shared;
	if (port->number)
		like->before = port->readings;
}
