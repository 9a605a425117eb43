/* Rules about change. They remember, in a file, what the last check saw. */
#pragma once

#include "base/error.h"
#include "diagnose/findings.h"
#include "host/host.h"

/* Makes the file if there is none. What changed is reported until nothing has for quiet_seconds. */
int host_check_history(const struct host *host, const char *path, uint64_t quiet_seconds, struct findings *findings,
		       struct error *error);
