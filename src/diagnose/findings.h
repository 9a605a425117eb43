/* What a check found, of a fabric or of a host. */
#pragma once

#include "base/names.h"

enum severity { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_ERROR };

const char *severity_name(enum severity severity);

struct rule {
	const char *name;
	enum severity severity;
	const char *summary;
	bool is_cabling;  /* putting cables where they belong cures it */
	bool is_physical; /* it runs only with --physical */
};

struct finding_port {
	uint64_t guid; /* the node's */
	const char *name;
	unsigned number;    /* 0 is the whole node */
	bool is_name_vague; /* so that text shows the GUID too */
	bool is_switch;
	const char *host;		   /* among many hosts; the message then names them */
	const char *label, *module_serial; /* NULL unless they are known; the label is as on the panel */
};

struct host_names {
	const char **names;
	size_t count;
};

struct finding {
	const struct rule *rule;
	enum severity severity; /* starts as the rule's */
	const char *message;	/* the evidence, in whole sentences */
	const char *advice;
	VECTOR(struct finding_port) ports;
	size_t subjects; /* if not 0, it is about so many of its ports, and only touches the rest */
	bool is_link;	 /* its two ports are the ends of one cable */
	double weight;	 /* among those of its rule, the heaviest come first */
	size_t order;
	struct host_names hosts; /* in a check of some hosts: those that it touches */

	/* For diagnose/accept.h. It is left out if that other one is shown, and not if that is skipped or accepted. */
	struct finding *told_by;
	bool excuses_teller; /* to accept it is to accept both */
	bool is_excused, is_shown;

	/* For the work list (diagnose/repair.h). Each may be NULL. */
	const char *action, *is, *should_be, *rack;
	const struct plan_row *plan_row;
	struct repair *repair;
	bool is_work_at_each; /* each of its ports lacks a cable of its own */
};

struct rule_not_run {
	const char *rule, *reason;
	bool is_physical;
};

/* Zeroed, there are none. AUTO(findings) frees a local one. */
struct findings {
	struct arena arena;
	VECTOR(struct finding *) list;
	VECTOR(struct rule_not_run) not_run;
	struct job_summary *job; /* NULL unless the check is of some hosts: see diagnose/job/job.h */
	bool incomplete;	 /* a read that should have worked failed */
	struct {
		size_t switches, adapters, links, ports_read, ports_unread, accepted;
		size_t switches_recognised; /* that have factory names, and were found in the plan by their cables */
		size_t chips;		    /* of those switches that have one for each plane */
		unsigned tiers;		    /* 0 if the fabric is no tree */
		const char
			*history; /* its name, if the check looked back through one; then its first and last sweeps */
		int64_t history_since, history_until;
		bool is_of_saved_hosts;	 /* then only the adapters are counted */
		double oversubscription; /* of the leaves, if there are several tiers */
	} summary;
};

/* The advice must outlive the findings; findings_text() makes one that does. */
struct finding *findings_add(struct findings *findings, const struct rule *rule, const char *advice, const char *format,
			     ...) PRINTF(4, 5);
void finding_add_port(struct findings *findings, struct finding *finding, uint64_t guid, const char *name,
		      unsigned number);
const char *findings_text(struct findings *findings, const char *format, ...) PRINTF(2, 3);

static inline bool finding_is(const struct finding *finding, const char *rule)
{
	return strcmp(finding->rule->name, rule) == 0;
}

static inline size_t finding_subjects(const struct finding *finding)
{
	return finding->subjects ?: finding->ports.count;
}

/* The reason completes "... could not run:". */
void findings_not_run(struct findings *findings, const struct rule *rule, const char *reason);

/* For a rule that has found another way to run. Gives whether it had such a note. */
bool findings_take_back_not_run(struct findings *findings, const struct rule *rule);

/* Worst first, and each rule's together. */
void findings_sort(struct findings *findings);

bool findings_have(const struct findings *findings, const char *rule);
size_t findings_count(const struct findings *findings, enum severity severity);

/* The exit status too: 0 healthy, 1 warnings, 2 errors. What is incomplete is at least a warning. */
enum severity findings_verdict(const struct findings *findings);

void findings_cleanup(struct findings *findings);
