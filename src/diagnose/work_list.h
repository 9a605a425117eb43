/* The findings as a technician needs them: one task for each thing to do, in the order of a walk through the room. */
#pragma once

#include "diagnose/repair.h"

struct task {
	const char *action; /* a repair's, or "check" */
	const char *instruction;
	const char *rack;		    /* NULL if no plan gives it */
	const struct finding_port *ends[2]; /* either may be NULL */
	enum severity severity;

	/* What it cures. The first so many are its reason, and say what is and what should be. */
	VECTOR(const struct finding *) findings;
	size_t reasons;
};

/* AUTO(work_list) frees a local one. It points into the findings. */
struct work_list {
	VECTOR(struct task) tasks;
};

/* Info is no work. */
struct work_list work_list_of(const struct findings *findings);
void work_list_cleanup(struct work_list *list);
