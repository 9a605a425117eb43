/* PCI Local Bus Specification 3.0, appendix I. */
#include "host/vpd.h"

/* A resource has a tag and two bytes of length. A keyword has two letters and one byte of length. */
enum { NAME_TAG = 0x82, READ_ONLY_TAG = 0x90, HEADER_SIZE = 3 };

static void find_part_number(const uint8_t *keywords, size_t size, struct vpd *vpd)
{
	for (size_t at = 0; at + HEADER_SIZE <= size; at += HEADER_SIZE + keywords[at + 2]) {
		int length = MIN(keywords[at + 2], size - at - HEADER_SIZE);

		if (memcmp(keywords + at, "PN", 2) == 0)
			memcpy(vpd->part_number, keywords + at + HEADER_SIZE, length);
	}
	vpd->part_number[strcspn(vpd->part_number, " ")] = '\0';
}

void vpd_parse(const uint8_t *bytes, size_t size, struct vpd *vpd)
{
	*vpd = (struct vpd){ VALUE_READ };
	for (size_t at = 0, length; at + HEADER_SIZE <= size; at += HEADER_SIZE + length) {
		const uint8_t *content = bytes + at + HEADER_SIZE;

		length = MIN((size_t)(bytes[at + 1] | bytes[at + 2] << 8), size - at - HEADER_SIZE);
		if (bytes[at] == NAME_TAG)
			memcpy(vpd->name, content, MIN(length, sizeof(vpd->name) - 1));
		else if (bytes[at] == READ_ONLY_TAG)
			find_part_number(content, length, vpd);
		else
			break;
	}
}

void vpd_read(const struct folder *device_folder, struct vpd *vpd)
{
	struct folder place = folder_enter(device_folder, "device/vpd");
	AUTO(out) struct out bytes = { 0 };
	int cause = place.sysfs->read_bytes(place.sysfs, place.path, 0, SYSFS_TEXT_SIZE, &bytes);

	vpd_parse((const uint8_t *)bytes.data, cause ? 0 : bytes.used, vpd);
	vpd->state = folder_state_after(&place, cause);
}
