/* Metrics in Prometheus's text format, or as JSON. A family's samples come together; one without any is left out. */
#pragma once

#include "base/json.h"
#include "base/memory.h"
#include "fields/field.h"

enum metric_type { METRIC_GAUGE, METRIC_COUNTER };

/* Labels are escaped once and then used for many samples. AUTO(labels) frees a local one. */
struct labels {
	struct out text;
	bool is_json;
};

struct metrics {
	struct out *out;
	bool is_json, has_samples;
	struct json json;
	struct out name, help;
	enum metric_type type;
};

struct metrics metrics_begin(struct out *out, bool is_json);
void metrics_end(struct metrics *metrics);

/* The name of a counter gets its _total here. */
void metrics_family(struct metrics *metrics, enum metric_type type, const char *help, const char *name_format, ...)
	PRINTF(4, 5);

/* Adds to the help of the family that was just begun what each number means. The names may be NULL. */
void metrics_explain_values(struct metrics *metrics, const struct value_name *names);

/* The labels may be NULL. An unknown value and NAN give no sample. */
void metrics_put(struct metrics *metrics, const struct labels *labels, struct value value);
void metrics_put_real(struct metrics *metrics, const struct labels *labels, double value);

/* A family of one sample. */
void metrics_put_gauge(struct metrics *metrics, const char *name, const char *help, double value);

/* A copy of the base, which may be NULL. */
struct labels labels_from(const struct metrics *metrics, const struct labels *base);
void labels_cleanup(struct labels *labels);

void labels_add(struct labels *labels, const char *name, const char *text); /* NULL is empty */
void labels_add_number(struct labels *labels, const char *name, struct value value);
void labels_add_guid(struct labels *labels, const char *name, uint64_t guid);
