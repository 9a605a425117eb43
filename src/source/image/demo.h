#pragma once

#include "source/image/image.h"

/* A small GPU cluster, busy with a job, that has a handful of faults. */
struct image *demo_image(void);
