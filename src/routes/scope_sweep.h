/* Reading what a scope's verdict needs, and no more. */
#pragma once

#include "fabric/sweep.h"
#include "routes/scope.h"

/*
 * A sketch (fabric/sketch.h) in which the scope of these hosts is read. Leaves *sketch NULL where only a sweep can
 * tell: there is no SA, the wire contradicts it, or a route is broken.
 */
int scope_sketch(struct fabric **sketch, struct engine *engine, const struct sweep_options *options,
		 const struct hostlist *names, struct error *error);

/* After a window: whether the scope may be part of a congestion tree, which only the ports around it can show. */
bool scope_may_be_congested(const struct scope *scope, double least_wait_share);
