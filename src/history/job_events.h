/* The events of some hosts' scope (routes/scope.h). */
#pragma once

#include "fabric/host_set.h"
#include "fabric/name_map.h"
#include "history/query.h"
#include "routes/scope.h"

/* Zeroed, it is the whole fabric. AUTO(past_scope) frees a local one. */
struct past_scope {
	struct fabric *fabric;
	struct scope *scope;
	struct host_set hosts;
};

/*
 * The scope in the fabric as it was at the end of the choice's span, or at the history's start if that is later. The
 * choice is narrowed to it, unless the list is empty.
 */
int past_scope_open(struct past_scope *past, struct event_choice *choice, struct history *history,
		    const struct hostlist *hosts, const struct name_map *names, struct error *error);
void past_scope_cleanup(struct past_scope *past);

/* What happened up to a time shows only in the next sweep. This gives that sweep's time, or STILL_OPEN. */
int64_t history_time_after(struct history *history, int64_t time);
