/* The warnings and errors of a watch's last minutes: a burst shows in one sweep, and a scraper sees few of those. */
#pragma once

#include "base/clock.h"
#include "diagnose/findings.h"

#define RECENT_FOR (SECOND * 10 * 60)

/* Zeroed, there are none. */
struct recent_findings {
	struct findings findings; /* each has only its rule, its severity and its place: a link, or its first port */
	VECTOR(int64_t) last_seen;
};

/* A link keeps the order of ends that it was first seen with, whichever is the worse one later. */
void recent_findings_add(struct recent_findings *recent, const struct findings *findings, int64_t now);
void recent_findings_cleanup(struct recent_findings *recent);
