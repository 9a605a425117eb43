/* How saquery prints each kind of record. The labels and number formats are the old tool's own, not smpquery's. */
#pragma once

#include "fields/sa.h"
#include "render/fields.h"

/* Those up to AS_TRUTH are numbers. */
enum line_style {
	AS_DECIMAL,
	AS_HEX,	      /* 0xAB */
	AS_LOWER_HEX, /* 0xab */
	AS_TRUTH,     /* 0x0 or 0x1 */
	AS_ROW,	      /* as render_value() has it: a GID, a text or a long key */
	AS_NODE_TYPE,
	AS_NAME, /* the name that comes with the record */
};

/* One record, as it is to be shown. */
struct entry {
	struct reading reading;
	const char *name; /* of its node, if it has one and that is known */
	uint64_t sa_capabilities;
	bool show_keys;
};

/* "label....value", or with no field a heading. A list ends with a NULL label. */
struct line {
	const char *label;
	const struct field *field;
	enum line_style style;
	int digits;
	int shift, bits; /* where the old tool prints other bits than the field's: from its first, and how many */
	bool shows_zero; /* a key that the SA has blanked is no secret */
	bool (*applies)(const struct entry *entry); /* if not to every record */
};

struct layout {
	const char *title;
	int column; /* the width of a label with its dots */
	const struct line *lines;
	void (*print_rest)(struct out *out, const struct entry *entry);
};

extern const struct layout class_info_layout, node_layout, port_info_layout, sm_port_layout, switch_info_layout,
	sm_info_layout, link_layout, path_layout, member_layout, group_layout, group_member_layout, service_layout,
	inform_layout;

extern const struct layout sl_to_vl_layout, pkey_layout, vl_arbitration_layout, guid_layout, linear_forwarding_layout,
	multicast_forwarding_layout;

/* One line for each record. */
extern const struct layout lid_layout, port_guid_layout, name_layout, lid_and_name_layout, member_gid_layout;

#define LINES(...) .lines = ((const struct line[]){ __VA_ARGS__, { NULL } })

/* The attribute that a row of the entry's record holds. */
struct reading embedded_reading(const struct entry *entry, const struct field *holder);

void print_name(struct out *out, const struct entry *entry);
