/*
 * A named image for the preload in tests/rigs/image-umad, which Python's harness.ImageHost(scenario="NAME") serves.
 * To add one, put a file with SCENARIO(NAME) { ...; return image; } into tests/support/scenarios.
 */
#pragma once

#include "source/image/builder.h"

#define SCENARIO(name) \
	struct image *scenario_##name(void); \
	struct image *scenario_##name(void)
