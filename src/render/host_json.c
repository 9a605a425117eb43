#include "render/host_json.h"

#include "render/host_roce.h"

static void put_number(struct json *json, const struct host_field *field, struct value value)
{
	char text[PRIORITIES_TEXT_SIZE];

	if (!value_known(value))
		json_put_null(json, field->key);
	else if (field->type == HOST_GUID)
		json_put_guid(json, field->key, value.number);
	else if (field->type == HOST_HEX)
		json_put_hex(json, field->key, value.number, 4);
	else if (field->type == HOST_BOOL)
		json_put_bool(json, field->key, value.number);
	else if (field->type == HOST_PRIORITIES)
		json_put_string(json, field->key, priorities_text(value.number, text));
	else if (field->type == HOST_ENUM)
		json_put_string(json, field->key, value_name(field->names, value.number));
	else
		json_put_uint(json, field->key, value.number);
}

void render_host_fields_json(struct json *json, const struct host_field *fields, unsigned parts, const void *owner)
{
	for (const struct host_field *field = fields; field->key; field++) {
		if (!(field->part & parts))
			continue;
		if (field->type == HOST_TEXT)
			json_put_string(json, field->key, host_field_text(field, owner)->text);
		else
			put_number(json, field, *host_field_value(field, owner));
	}
}

void render_gid_json(struct json *json, const struct host_gid *gid)
{
	char text[GID_TEXT_SIZE];

	json_begin_object(json, NULL);
	json_put_uint(json, "index", gid->index);
	json_put_string(json, "gid", gid_in_full(gid->bytes, text));
	json_put_string(json, "address", gid_address(gid->bytes, text));
	json_put_string(json, "type", gid_type_name(gid->type));
	if (gid->netdev)
		json_put_string(json, "netdev", gid->netdev);
	json_end_object(json);
}

static void put_gids(struct json *json, const struct host_port *port)
{
	if (port->gids_state != VALUE_READ && !port->gids.count) {
		json_put_null(json, "gids");
		return;
	}
	json_begin_array(json, "gids");
	FOR_EACH(gid, &port->gids)
		render_gid_json(json, gid);
	json_end_array(json);
}

static void put_counters(struct json *json, const char *key, const struct host_port *port, bool of_driver)
{
	json_begin_object(json, key);
	FOR_EACH(counter, &port->counters)
		if (counter->is_driver_counter == of_driver)
			put_number(json, &(struct host_field){ host_counter_key(counter), .type = HOST_UINT },
				   counter->value);
	json_end_object(json);
}

static void put_saturated(struct json *json, const struct host_port *port)
{
	json_begin_array(json, "saturated");
	FOR_EACH(counter, &port->counters)
		if (counter->value.state == VALUE_SATURATED)
			json_put_string(json, NULL, host_counter_key(counter));
	json_end_array(json);
}

void render_host_device_json(struct json *json, const struct host_device *device, unsigned parts)
{
	json_put_string(json, "name", device->name);
	render_host_fields_json(json, host_device_fields, parts, device);
	json_begin_array(json, "ports");
	FOR_EACH(port, &device->ports) {
		json_begin_object(json, NULL);
		json_put_uint(json, "port", port->number);
		render_host_fields_json(json, host_port_fields, parts, port);
		if (parts & HOST_ROCE)
			render_bond_members_json(json, port);
		if (parts & HOST_ALL_GIDS)
			put_gids(json, port);
		if (parts & HOST_COUNTERS) {
			put_counters(json, "counters", port, false);
			put_counters(json, "hw_counters", port, true);
			put_saturated(json, port);
		}
		json_end_object(json);
	}
	json_end_array(json);
}

void render_host_gaps_json(struct json *json, const struct host *host)
{
	json_begin_array(json, "gaps");
	FOR_EACH(gap, &host->gaps) {
		json_begin_object(json, NULL);
		json_put_string(json, "device", gap->device);
		json_put_string(json, "path", gap->path);
		json_put_string(json, "cause", gap->cause);
		json_end_object(json);
	}
	json_end_array(json);
}
