/* The lines of ibv_devinfo, as rows over struct verbs_device and struct verbs_port. */
#pragma once

#include "base/json.h"
#include "fields/field.h"

enum devinfo_type {
	DEVINFO_NUMBER,
	DEVINFO_HEX,
	DEVINFO_UPPER_HEX,
	DEVINFO_TENTHS,
	DEVINFO_GUID,
	DEVINFO_TEXT,
	DEVINFO_NAME,
	DEVINFO_ENUM,  /* a name, then its number */
	DEVINFO_FLAGS, /* a line for each */
};

struct devinfo_member {
	uint16_t offset, size;
	bool is_signed;
};

/* A table ends with a zeroed row. */
struct devinfo_row {
	const char *key, *label;
	struct devinfo_member member;
	enum devinfo_type type;
	const char *group; /* the object that holds it in JSON; its rows are neighbours */
	int digits;
	const char *suffix;
	const struct value_name *names;
	const char *unnamed;	       /* for a value without a name, or for no flags */
	uint64_t shown_elsewhere;      /* flags that another row names */
	struct devinfo_member when[2]; /* it has a value only if these are not 0 */
	const char *otherwise;	       /* the line if it has none */
};

extern const struct devinfo_row device_rows[], verbose_device_rows[], port_rows[], verbose_port_rows[];

void devinfo_print_rows(struct out *out, const struct devinfo_row *rows, const void *owner);
void devinfo_put_rows(struct json *json, const struct devinfo_row *rows, const void *owner);
