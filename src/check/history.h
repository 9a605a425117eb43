/* The span of the history against which a check judges the fabric. */
#pragma once

#include "context/context.h"
#include "diagnose/findings.h"
#include "history/span.h"

/*
 * Before the sweep, as a later one in the history would make its counters seem cleared. The TIME may be NULL. Where
 * nothing asks for a history, the default one is taken if it is there and sound; else the span stays empty.
 */
int check_load_span(struct span *span, struct context *context, const char *since, struct error *error);

/* After it. The history of another fabric is an error if it was asked for, and is else dropped. */
int check_match_span(struct span *span, const struct context *context, const char *since, const struct fabric *fabric,
		     struct error *error);

/* The last day, for the findings that are recorded. No loss grows old in it, so its traces start no second event. */
int check_span_of_writer(struct span *span, struct context *context, struct recorder *writer, struct error *error);

/* After the rules. With --at, what was found then counts too: at that moment, or with --since over the whole span. */
void check_finish_span(const struct span *span, const struct context *context, bool has_since,
		       struct findings *findings);
