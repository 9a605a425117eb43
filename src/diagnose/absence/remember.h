/* Keeps what was lost in mind from sweep to sweep. */
#pragma once

#include "fabric/fabric.h"

/*
 * An outline (fabric/outline.h) of the newer fabric, with all that the older one had and the newer has lost or cannot
 * see. So a loss is forgotten when the thing is back or replaced, or its ports have other cables. The older may be
 * NULL.
 */
struct fabric *remember_cabling(const struct fabric *older, const struct fabric *newer);
