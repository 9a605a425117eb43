/* What a finding has for the machine room: the plan's row for its cable, and what to do with the plugs. */
#pragma once

#include "diagnose/findings.h"

struct plan_column {
	const char *name, *text;
};

struct plan_row {
	const char *path;
	unsigned line;			   /* 0 if the plan has no lines */
	const struct plan_column *columns; /* the sheet's own, such as the rack and the cable's label */
	size_t column_count;
};

/* Findings that one repair cures point to the same one. */
struct repair {
	const char *action; /* swap, move or connect */
	const char *instruction;

	/* For a swap, the two sockets. Else the ends that the cable should have; in a move, it stays in the first. */
	struct finding_port ends[2];
	struct finding_port plug; /* in a move, where the other plug is now */
	const char *rack;
};
