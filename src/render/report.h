/* A check as one web page. The page itself is in report/; this fills it with a fabric. */
#pragma once

#include "base/out.h"
#include "diagnose/findings.h"
#include "history/event.h"
#include "routes/survey.h"

struct report_history {
	struct events events;
	int64_t since;
	struct moment first, last; /* the history's first sweep, and the last that the report knows of */
};

struct report {
	const char *title;
	const struct fabric *fabric;
	const struct findings *findings;
	const struct route_survey *routes;    /* may be NULL */
	bool all;			      /* long groups of findings start unfolded */
	const struct report_history *history; /* may be NULL */

	/* Of a server's page, which asks for newer sweeps and for the events. Else the interval is 0. */
	int64_t interval, finished;
	bool serves_history;
};

void report_print_html(struct out *out, const struct report *report);
