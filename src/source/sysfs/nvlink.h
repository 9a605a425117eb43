/* On an HGX B200 or B300, some active InfiniBand functions lead only to the NVLink switches of the same board. */
#pragma once

#include "source/sysfs/sysfs.h"

bool sysfs_manages_nvlink(struct sysfs *sysfs, const char *device);
