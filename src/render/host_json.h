/* The host's model as JSON, from its rows. */
#pragma once

#include "base/json.h"
#include "host/fields.h"

/* The rows of these parts, as members of the object that is open. */
void render_host_fields_json(struct json *json, const struct host_field *fields, unsigned parts, const void *owner);

/* The device's name, fields and ports, as members of the object that is open. */
void render_host_device_json(struct json *json, const struct host_device *device, unsigned parts);

/* One element of an array. */
void render_gid_json(struct json *json, const struct host_gid *gid);

/* The member "gaps". */
void render_host_gaps_json(struct json *json, const struct host *host);
