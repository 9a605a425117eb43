#include "fields/vendor.h"

#define ROWS "fields/vendor/all.def"
#define LIST vendor_records
#include "fields/define.h"

static struct version version_at(const struct field *major, const uint8_t *info)
{
	return (struct version){ field_get(major, info), field_get(major + 1, info), field_get(major + 2, info) };
}

static bool is_infiniscale3(const uint8_t *info)
{
	return field_get(&general_info.device_id, info) == DEVICE_INFINISCALE3;
}

struct version firmware_version(const uint8_t *info)
{
	struct version version = version_at(&general_info.major, info);
	bool is_there = !is_infiniscale3(info) && (version.major || version.minor || version.subminor);

	return is_there ? version : version_at(&general_info.short_major, info);
}

/* InfiniScale III has it where its successors have their firmware's. */
struct version software_version(const uint8_t *info)
{
	const uint8_t *early = field_bytes(&general_info.major, info);

	if (is_infiniscale3(info))
		return (struct version){ early[1], early[2], early[3] };
	return version_at(&general_info.software_major, info);
}
