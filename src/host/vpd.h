/* A card's Vital Product Data, which only root may read. It takes the firmware some milliseconds. */
#pragma once

#include "host/folder.h"

struct vpd {
	enum value_state state;
	char name[256], part_number[256]; /* empty if they are not known */
};

void vpd_read(const struct folder *device_folder, struct vpd *vpd);
void vpd_parse(const uint8_t *bytes, size_t size, struct vpd *vpd);
