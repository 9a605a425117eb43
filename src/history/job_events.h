/* The events of some hosts' scope (routes/scope.h). */
#pragma once

#include "fabric/host_set.h"
#include "fabric/name_map.h"
#include "history/query.h"

/*
 * The scope is that in the fabric as it was at a time, or at the history's start if that is later. An empty list keeps
 * all. Adds to the absent those of the hosts that were not on the fabric then.
 */
int events_keep_in_scope(struct events *events, struct history *history, const struct hostlist *hosts, int64_t time,
			 const struct name_map *names, struct host_set *absent, struct error *error);

/* What happened up to a time shows only in the next sweep. This gives that sweep's time, or STILL_OPEN. */
int64_t history_time_after(struct history *history, int64_t time);
