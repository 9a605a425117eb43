/* A check as one web page. The page itself is in report/; this fills it with a fabric. */
#pragma once

#include "base/out.h"
#include "diagnose/findings.h"
#include "routes/survey.h"

struct report {
	const char *title;
	const struct fabric *fabric;
	const struct findings *findings;
	const struct route_survey *routes; /* may be NULL */
	bool all;			   /* long groups of findings start unfolded */
};

void report_print_html(struct out *out, const struct report *report);
