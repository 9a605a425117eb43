#include "fields/link.h"

/* clang-format off */
#define SPEEDS(ROW) \
	ROW(SDR, 2.5, 2, 2.5) \
	ROW(DDR, 5, 4, 5) \
	ROW(QDR, 10, 8, 10) \
	ROW(FDR10, 10.3125, 10, 10) \
	ROW(FDR, 14.0625, 14.0625 * 64 / 66, 14) \
	ROW(EDR, 25.78125, 25, 25) \
	ROW(HDR, 53.125, 50, 50) \
	ROW(NDR, 106.25, 100, 100) \
	ROW(XDR, 212.5, 200, 200)
#define FACTS(name, ...) [SPEED_##name] = { #name, __VA_ARGS__ },
#define NAME(name, ...) { SPEED_##name, #name },

const struct speed_facts speeds[SPEED_COUNT] = { SPEEDS(FACTS) };
const struct value_name speed_names[] = { SPEEDS(NAME) { 0 } };
/* clang-format on */

/* In LinkSpeedExtEnabled, this is a code and no mask. */
enum { EXTENDED_SPEEDS_DISABLED = 30 };

/* The lanes that each bit of a width field stands for. */
static const uint8_t lanes_of_bit[] = { 1, 4, 8, 12, 2 };

/* Indexed by enum link_aspect. */
static const struct field *const width_fields[] = { &port_info.width_active, &port_info.width_enabled,
						    &port_info.width_supported };
static const struct field *const fdr10_fields[] = { &mlnx_port_info.speed_active, &mlnx_port_info.speed_enabled,
						    &mlnx_port_info.speed_supported };

/* Each generation of fields has one bit for each of a run of speeds. */
static const struct generation {
	enum speed first, last;
	const struct field *fields[3];
} generations[] = {
	{ SPEED_SDR, SPEED_QDR, { &port_info.speed_active, &port_info.speed_enabled, &port_info.speed_supported } },
	{ SPEED_FDR,
	  SPEED_NDR,
	  { &port_info.speed_ext_active, &port_info.speed_ext_enabled, &port_info.speed_ext_supported } },
	{ SPEED_XDR,
	  SPEED_XDR,
	  { &port_info.speed_ext2_active, &port_info.speed_ext2_enabled, &port_info.speed_ext2_supported } },
};

uint64_t port_info_capabilities(const struct reading *info)
{
	if (!reading_ok(info))
		return 0;

	uint64_t mask = field_get(&port_info.capability_mask, info->bytes);

	return CAPABILITIES(mask, mask & PORT_HAS_MASK2 ? field_get(&port_info.capability_mask2, info->bytes) : 0);
}

uint64_t link_widths(const struct reading *info, enum link_aspect aspect)
{
	uint64_t bits = field_read(width_fields[aspect], info, 0).number, widths = 0;

	for (size_t bit = 0; bit < COUNT_OF(lanes_of_bit); bit++)
		if (bits & BIT(bit))
			widths |= BIT(lanes_of_bit[bit]);
	return widths;
}

void link_put_widths(uint8_t *info, enum link_aspect aspect, uint64_t widths)
{
	uint64_t bits = 0;

	for (size_t bit = 0; bit < COUNT_OF(lanes_of_bit); bit++)
		if (widths & BIT(lanes_of_bit[bit]))
			bits |= BIT(bit);
	field_put(width_fields[aspect], info, bits);
}

static uint64_t bits_in_use(const struct generation *generation)
{
	return bits_maximum(generation->last - generation->first + 1);
}

static uint64_t speeds_in(const struct generation *generation, const struct reading *info, uint64_t capabilities,
			  enum link_aspect aspect)
{
	uint64_t bits = field_read(generation->fields[aspect], info, capabilities).number;

	return (bits & bits_in_use(generation)) << generation->first;
}

uint64_t link_speeds(const struct reading *info, const struct reading *mlnx_info, uint64_t capabilities,
		     enum link_aspect aspect)
{
	uint64_t set = mlnx_info && field_read(fdr10_fields[aspect], mlnx_info, 0).number & 1 ? BIT(SPEED_FDR10) : 0;

	for (size_t at = COUNT_OF(generations); at--;) {
		set |= speeds_in(&generations[at], info, capabilities, aspect);
		/* The older fields of a running link keep a value too; the newest one counts. */
		if (aspect == LINK_ACTIVE && set >= BIT(generations[at].first))
			return BIT(best_of(set));
	}
	if (aspect == LINK_ENABLED &&
	    value_is(field_read(&port_info.speed_ext_enabled, info, capabilities), EXTENDED_SPEEDS_DISABLED))
		set &= ~(BIT(SPEED_NDR + 1) - BIT(SPEED_FDR));
	return set;
}

void link_put_speeds(uint8_t *info, enum link_aspect aspect, uint64_t set)
{
	if (set >= BIT(SPEED_FDR10))
		set |= BIT(SPEED_QDR);
	for (const struct generation *at = generations; at < generations + COUNT_OF(generations); at++)
		field_put(at->fields[aspect], info, set >> at->first & bits_in_use(at));
}

uint64_t link_speed_capabilities(uint64_t set)
{
	enum speed best = best_of(set);

	return (best >= SPEED_FDR ? PORT_HAS_EXTENDED_SPEEDS : 0) |
	       (best >= SPEED_HDR ? PORT_HAS_MASK2 | PORT_HAS_HDR | PORT_HAS_2X : 0) |
	       (best >= SPEED_NDR ? PORT_HAS_NDR : 0) |
	       (best >= SPEED_XDR ? PORT_HAS_EXTENDED_SPEEDS2 | PORT_HAS_XDR : 0);
}

bool has_mlnx_port_info(uint32_t vendor_id, uint16_t device_id)
{
	enum { BULL = 0x119f };
	static const struct {
		uint32_t vendor; /* 0 for any: resellers put their own on these chips */
		uint16_t first, last;
	} models[] = {
		{ 0, 0xc738, 0xc73b },	  { 0, 0xc839, 0xc839 },    { 0, 0xcb20, 0xcb20 },    { 0, 0xcf08, 0xcf09 },
		{ 0, 0xd2f0, 0xd2f0 },	  { 0, 0x1003, 0x101b },    { 0, 0xa2d2, 0xa2d2 },    { BULL, 0x1b02, 0x1b02 },
		{ BULL, 0x1b33, 0x1b33 }, { BULL, 0x1b40, 0x1b41 }, { BULL, 0x1b50, 0x1b50 }, { BULL, 0x1b60, 0x1b61 },
		{ BULL, 0x1b73, 0x1b73 }, { BULL, 0x1b83, 0x1b83 }, { BULL, 0x1b93, 0x1b94 }, { BULL, 0x1ba0, 0x1ba0 },
		{ BULL, 0x1bb4, 0x1bb5 }, { BULL, 0x1bc4, 0x1bc6 }, { BULL, 0x1bd0, 0x1bd5 }, { BULL, 0x1bf0, 0x1bf0 },
	};

	for (size_t at = 0; at < COUNT_OF(models); at++)
		if ((!models[at].vendor || models[at].vendor == vendor_id) && device_id >= models[at].first &&
		    device_id <= models[at].last)
			return true;
	return false;
}
