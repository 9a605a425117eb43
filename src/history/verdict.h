/* Findings of the past: what the rules make of a span of the history, with no fabric at hand. */
#pragma once

#include "diagnose/findings.h"
#include "diagnose/thresholds.h"
#include "history/span.h"

/*
 * Adds what was found while the history was recorded, from that time to the span's end, and cannot be told from its
 * last moment: congestion, say, or a link that was slow for an hour. Those that the findings have already are left out.
 */
void span_add_recorded_findings(const struct span *span, int64_t since, struct findings *findings);

/* Says in the summary that the span was used, if it was. */
void span_note(const struct span *span, struct findings *findings);

/* All of that, for the fabric as it was at the request's end, which is returned. Nothing is accepted yet. */
struct fabric *history_judge(struct history *history, const struct span_request *request,
			     const struct thresholds *thresholds, struct findings *findings, struct error *error);
