#include "render/metrics/writer.h"

#include <math.h>
#include <stdio.h>

#include "base/digits.h"
#include "base/escape.h"

struct metrics metrics_begin(struct out *out, bool is_json)
{
	struct metrics metrics = { .out = out, .is_json = is_json };

	if (is_json) {
		metrics.json = json_begin_document(out);
		json_begin_array(&metrics.json, "metrics");
	}
	return metrics;
}

static void end_family(struct metrics *metrics)
{
	if (metrics->is_json && metrics->has_samples) {
		json_end_array(&metrics->json);
		json_end_object(&metrics->json);
	}
	metrics->has_samples = false;
	metrics->name.used = metrics->help.used = 0;
}

void metrics_end(struct metrics *metrics)
{
	end_family(metrics);
	if (metrics->is_json) {
		json_end_array(&metrics->json);
		json_end_document(&metrics->json);
	}
	out_cleanup(&metrics->name);
	out_cleanup(&metrics->help);
}

void metrics_family(struct metrics *metrics, enum metric_type type, const char *help, const char *name_format, ...)
{
	va_list values;

	end_family(metrics);
	va_start(values, name_format);
	out_vprintf(&metrics->name, name_format, values);
	va_end(values);
	if (type == METRIC_COUNTER)
		out_str(&metrics->name, "_total");
	out_str(&metrics->help, help);
	metrics->type = type;
}

void metrics_explain_values(struct metrics *metrics, const struct value_name *names)
{
	for (const struct value_name *name = names; name && name->name; name++)
		out_printf(&metrics->help, "%c %u %s", name == names ? ':' : ',', (unsigned)name->value, name->name);
}

static void put_header(struct metrics *metrics)
{
	const char *name = out_string(&metrics->name), *help = out_string(&metrics->help);
	const char *type = metrics->type == METRIC_COUNTER ? "counter" : "gauge";

	metrics->has_samples = true;
	if (!metrics->is_json) {
		out_printf(metrics->out, "# HELP %s %s.\n# TYPE %s %s\n", name, help, name, type);
		return;
	}
	json_begin_object(&metrics->json, NULL);
	json_put_string(&metrics->json, "name", name);
	json_put_string(&metrics->json, "help", help);
	json_put_string(&metrics->json, "type", type);
	json_begin_array(&metrics->json, "samples");
}

static char *write_part(char *at, const struct out *part)
{
	return mempcpy(at, part->data, part->used);
}

/* All but the value, for which it leaves room. A large fabric has millions, so each is put together in place. */
static inline char *begin_sample(struct metrics *metrics, const struct labels *labels)
{
	enum { MOST_OTHER_BYTES = 64 };

	if (!metrics->has_samples)
		put_header(metrics);
	if (metrics->is_json)
		json_begin_value(&metrics->json, NULL);

	char *at = out_reserve(metrics->out, metrics->name.used + (labels ? labels->text.used : 0) + MOST_OTHER_BYTES);

	at = metrics->is_json ? stpcpy(at, "{\"labels\":") : write_part(at, &metrics->name);
	if (labels || metrics->is_json) {
		*at++ = '{';
		at = labels && labels->text.used ? write_part(at, &labels->text) : at;
		*at++ = '}';
	}
	return metrics->is_json ? stpcpy(at, ",\"value\":") : stpcpy(at, " ");
}

static void end_sample(struct metrics *metrics, char *at)
{
	*at++ = metrics->is_json ? '}' : '\n';
	metrics->out->used = at - metrics->out->data;
}

void metrics_put(struct metrics *metrics, const struct labels *labels, struct value value)
{
	if (value_known(value))
		end_sample(metrics, write_decimal(begin_sample(metrics, labels), value.number));
}

void metrics_put_real(struct metrics *metrics, const struct labels *labels, double value)
{
	if (isnan(value))
		return;

	char *at = begin_sample(metrics, labels);

	end_sample(metrics, at + snprintf(at, sizeof("-1.23456789012345e-308"), "%.15g", value));
}

void metrics_put_gauge(struct metrics *metrics, const char *name, const char *help, double value)
{
	metrics_family(metrics, METRIC_GAUGE, help, "%s", name);
	metrics_put_real(metrics, NULL, value);
}

struct labels labels_from(const struct metrics *metrics, const struct labels *base)
{
	struct labels labels = { .is_json = metrics->is_json };

	if (base && base->text.used)
		out_bytes(&labels.text, base->text.data, base->text.used);
	return labels;
}

void labels_cleanup(struct labels *labels)
{
	out_cleanup(&labels->text);
}

void labels_add(struct labels *labels, const char *name, const char *text)
{
	struct out *out = &labels->text;

	if (out->used)
		out_char(out, ',');
	if (labels->is_json) {
		out_json_string(out, name);
		out_char(out, ':');
		out_json_string(out, text ?: "");
	} else {
		out_str(out, name);
		out_char(out, '=');
		out_label_value(out, text ?: "");
	}
}

void labels_add_number(struct labels *labels, const char *name, struct value value)
{
	char text[MAX_DIGITS + 1] = "";

	if (value_known(value))
		write_decimal(text, value.number);
	labels_add(labels, name, text);
}

void labels_add_guid(struct labels *labels, const char *name, uint64_t guid)
{
	char text[sizeof("0x") + 16] = "0x";

	write_hex(text + 2, guid, 16, LOWER_HEX);
	labels_add(labels, name, text);
}
