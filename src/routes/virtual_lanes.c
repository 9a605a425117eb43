#include "routes/virtual_lanes.h"

#include "fabric/explore.h"
#include "mad/sa.h"

void virtual_lanes_cleanup(struct virtual_lanes *lanes)
{
	for (size_t at = 0; lanes->levels && at < lanes->fabric->port_count; at++)
		free(lanes->levels[at]);
	free(lanes->levels);
}

static void paths_answered(void *owner, void *subject, const struct mad_reply *reply)
{
	struct virtual_lanes *lanes = owner;
	uint8_t **levels = &lanes->levels[((struct port *)subject)->index];

	*levels = *levels ?: allocate(LID_UNICAST_TOP + 1, sizeof(**levels));
	for (size_t at = 0; reading_ok(&reply->reading) && at < reply->count; at++) {
		unsigned lid = field_get(&path_record.dlid, sa_record_at(reply, at));

		if (lid_is_unicast(lid) && value_known(field_read(&path_record.sl, &reply->reading, 0)))
			(*levels)[lid] = field_get(&path_record.sl, sa_record_at(reply, at)) + 1;
	}
}

void virtual_lanes_ask_level(struct virtual_lanes *lanes, struct port *source, unsigned lid)
{
	struct sa_query query = { &path_record.record };

	lanes->levels = lanes->levels ?: allocate(lanes->fabric->port_count, sizeof(*lanes->levels));
	sa_query_set(&query, &path_record.slid, port_lid(source).number);
	if (lid != EVERY_LID)
		sa_query_set(&query, &path_record.dlid, lid);

	struct mad_request request = sa_request(&query);

	request.done = paths_answered;
	request.owner = lanes;
	request.subject = source;
	engine_submit(lanes->engine, &request);
}

void virtual_lanes_ask_lane(struct virtual_lanes *lanes, const struct port *entrance, struct port *exit)
{
	explore_attribute(&(struct explorer){ lanes->fabric, lanes->engine }, exit, &sl_to_vl_table.record,
			  entrance->number);
}

struct value virtual_lanes_level(const struct virtual_lanes *lanes, const struct port *source, unsigned lid)
{
	const uint8_t *levels = lanes->levels ? lanes->levels[source->index] : NULL;

	return levels && levels[lid] ? value_of(levels[lid] - 1) : (struct value){ VALUE_NOT_ASKED };
}

struct value virtual_lanes_lane(const struct port *entrance, const struct port *exit, unsigned level)
{
	const struct reading *table = readings_find(exit->readings, &sl_to_vl_table.record, entrance->number);

	if (!reading_ok(table))
		return (struct value){ reading_state(table) };
	return value_of(table_get(&sl_to_vl_table.record, &sl_to_vl_table.vl, table->bytes, level));
}
