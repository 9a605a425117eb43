/* NVIDIA's vendor class: GeneralInfo, and the registers that its attribute 0x51 reads by Get. */
#pragma once

#include "fields/mad.h"

enum { GENERAL_INFO_ID = 0x17, REGISTER_ACCESS_ID = 0x51, ADAPTER_LOCAL_PORT = 1, DEVICE_INFINISCALE3 = 47396 };
enum {
	CHIP_SWITCH_IB = 0x247,
	CHIP_SWITCH_IB2 = 0x24b,
	CHIP_QUANTUM = 0x24d,
	CHIP_QUANTUM2 = 0x257,
	CHIP_QUANTUM3 = 0x25b,
	CHIP_CONNECTX7 = 0x218
};
enum { SUPPLY_PRESENT = 5, SUPPLY_GIVES_POWER = 1, SUPPLY_FAN_GOOD = 2, SUPPLY_FAN_UNKNOWN = 3 };
enum cable_type { CABLE_ACTIVE = 1, CABLE_SEPARABLE, CABLE_COPPER, CABLE_UNPLUGGED };

#define ROWS "fields/vendor/all.def"
#include "fields/declare.h"

extern const struct record *const vendor_records[];

/* Mellanox's, Voltaire's and Bull's: in another vendor's device, the class means something else. */
static inline bool has_vendor_class(uint32_t vendor_id)
{
	return vendor_id == 0x2c9 || vendor_id == 0x8f1 || vendor_id == 0x119f;
}

/* A row that is the first of a series, as of lanes or supplies, stands for the others too. */
static inline struct field nth_field(const struct field *first, unsigned number)
{
	struct field field = *first;

	field.offset += number * first->stride * 8;
	return field;
}

struct version {
	uint32_t major, minor, subminor;
};

/* From a GeneralInfo that was read, in whichever place the device has them. */
struct version firmware_version(const uint8_t *info);
struct version software_version(const uint8_t *info);
