/* The machine's clock may step. Within one boot, its uptime tells how much time has really passed. */
#pragma once

#include "history/store.h"

struct clocks {
	int64_t time;
	char boot[40]; /* empty for a file or the demo: then only the time counts */
	int64_t uptime;
};

struct clocks clocks_now(void);

/* Within a transaction. Whether the last sweep was recorded in this boot, and if so how long ago. */
bool clocks_since_last_sweep(const struct clocks *clocks, struct history *history, int64_t *elapsed);
