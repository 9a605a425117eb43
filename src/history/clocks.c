#include "history/clocks.h"

#include <stdio.h>

struct clocks clocks_now(void)
{
	struct clocks clocks = { clock_read(CLOCK_REALTIME), "unknown", clock_read(CLOCK_BOOTTIME) };
	FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");

	if (file) {
		clocks.boot[fread(clocks.boot, 1, sizeof(clocks.boot) - 1, file)] = '\0';
		fclose(file);
	}
	return clocks;
}

bool clocks_since_last_sweep(const struct clocks *clocks, struct history *history, int64_t *elapsed)
{
	AUTO(rows)
	struct rows rows = QUERY(history->database, "SELECT uptime FROM writer WHERE boot = ?", SQL_TEXT(clocks->boot));

	/* A container may have an uptime of its own. */
	if (!*clocks->boot || !rows_next(&rows) || clocks->uptime < row_time(&rows, 0) - MINUTE)
		return false;
	*elapsed = clocks->uptime - row_time(&rows, 0);
	return true;
}
