/* The demo's past, recorded as any other: a night with a flapping link, a swapped module and a spine's reboot. */
#pragma once

#include "history/store.h"

struct history *demo_history(struct error *error);
