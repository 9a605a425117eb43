/* What `top` shows of one moment: a table for each view. It refers to nothing that the next sweep changes. */
#pragma once

#include "monitor/monitor.h"
#include "render/selection/columns.h"
#include "routes/scope.h"

enum view { VIEW_LINKS, VIEW_PORTS, VIEW_PROCESSES, VIEW_QPS, VIEW_COUNT };
enum { MOST_COLUMNS = 20, ID_CELL = MOST_COLUMNS - 1 };

/* clang-format off */
#define COLUMN(at, title, name, kind, text, ...) \
	[at] = { { .key = (name), .type = (kind) ? FIELD_UINT : FIELD_TEXT, .help = (text) }, get_stored, (kind), \
		 .header = (title), .index = (at), __VA_ARGS__ }
#define TEXT NOT_REAL

/* A column without a header is not drawn, but a filter finds its words. Each view ends with this one. */
#define ID_COLUMN { { .key = "row", .type = FIELD_TEXT }, get_stored, .index = ID_CELL }
/* clang-format on */

struct cell get_stored(const struct property *column, const void *row);

struct row;
struct sample;
struct carryover;

struct view_facts {
	const char *name, *title;
	struct properties columns; /* those with a rank are left out if nothing is known */
	unsigned first_sort;
	void (*fill)(struct sample *sample, const struct monitor *monitor, const struct carryover *carryover);
};

extern const struct view_facts links_view, ports_view, processes_view, qps_view;
extern const struct view_facts *const views[VIEW_COUNT];

/* What is unknown is NULL or NAN. */
union stored_cell {
	const char *text;
	double number;
};

/* One counter of a row, at each of its ends. */
struct detail {
	const char *name, *unit; /* the second may be NULL */
	struct value totals[2];
	double rates[2];
};

/* One property of a link's ends. */
struct fact {
	const char *heading, *texts[2];
	struct fact *next;
};

struct row {
	const char *id; /* the same in each sample */
	union stored_cell cells[MOST_COLUMNS];
	const struct rule *rule; /* of its worst finding, if it has one */
	enum severity severity;
	const char *message, *advice;

	const char *ends[2], *addresses[2]; /* the second of each is NULL but for a link */
	struct detail *details;
	size_t detail_count;
	struct fact *facts;
};

struct view_rows {
	VECTOR(struct row *) rows;
	const char *summary; /* or why there are no rows */
};

struct sample {
	struct arena arena;
	struct view_rows views[VIEW_COUNT];
	int64_t time, sweep_duration;
	bool has_devices;
	bool has_details; /* of its links: they take most of its memory, and only the screen shows them */
};

/* What one sample leaves for the next: the host as it was, and the job. */
struct carryover {
	struct host *host;
	struct host_resources *resources;
	uint64_t ticks_failed_at; /* until the discovery after this one, no more timeouts are spent on ticks */

	struct job job;
	struct scope *scope; /* of the job, if one is given, in the monitor's fabric */
	uint64_t scope_made_at;
};

/* After a read of the monitor. */
void carryover_follow_job(struct carryover *carryover, const struct monitor *monitor);

/* Reads the monitor again. */
void carryover_advance(struct carryover *carryover, struct monitor *monitor);
void carryover_cleanup(struct carryover *carryover);

struct sample *sample_new(const struct monitor *monitor, const struct carryover *carryover, bool has_details);
void sample_free(struct sample *sample);
DEFINE_AUTO(sample)

/* For the views. A new row has room for so many details, and nothing in it is known. */
struct row *sample_add_row(struct sample *sample, enum view view, const char *id, size_t most_details);
void row_add_finding(struct sample *sample, struct row *row, const struct finding *finding);
const char *why_no_host(struct sample *sample, const struct monitor *monitor); /* NULL if it has devices */

/* A second's gain of a counter; NAN unless both values are exact and it was not cleared between them. */
double rate_between(struct value before, struct value after, int64_t interval);

/* Of those that are known. */
static inline double sum_of(double a, double b)
{
	return isnan(a) ? b : isnan(b) ? a : a + b;
}

/* Part of a sum can show that something happened, but not that nothing did. */
static inline double only_if_positive(double partial_sum)
{
	return partial_sum > 0 ? partial_sum : NAN;
}

static inline double larger_of(double a, double b)
{
	return isnan(a) || b > a ? b : a;
}
