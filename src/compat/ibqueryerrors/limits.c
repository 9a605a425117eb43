/* Thresholds and suppressed counters. */
#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "compat/ibqueryerrors/ibqueryerrors.h"

#define SYSTEM_THRESHOLDS "/etc/infiniband-diags/error_thresholds"

/* COUNTER_COUNT if there is none. */
static enum counter counter_labelled(const char *label)
{
	enum counter counter = 0;

	while (counter < COUNTER_COUNT && strcasecmp(counter_field(counter)->label, label) != 0)
		counter++;
	return counter;
}

int limits_suppress(struct limits *limits, const char *names, struct error *error)
{
	AUTO(memory) char *copy = copy_text(names);
	char *rest;

	for (char *name = strtok_r(copy, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
		enum counter counter = counter_labelled(name);

		if (counter == COUNTER_COUNT)
			return fail_usage(error, "--suppress: no counter is called '%s': --help lists them", name);
		limits->suppressed |= BIT(counter);
		out_printf(&limits->suppressed_text, " %s", counter_field(counter)->label);
	}
	return 0;
}

static int read_line(struct limits *limits, struct context *context, const struct file *file, char *line,
		     struct error *error)
{
	char *value = trim(strsep(&line, "#"));

	if (!*value)
		return 0;

	const char *name = trim(strsep(&value, "="));
	enum counter counter = counter_labelled(name);
	uint64_t threshold;

	if (!value)
		return fail_at_line(error, file, "'%s' is not of the form SymbolErrorCounter=10", name);
	if (counter == COUNTER_COUNT)
		return fail_at_line(error, file, "no counter is called '%s': 'ibqueryerrors --help' lists them", name);
	value = trim(value);
	if (!is_uint(value, 0, &threshold))
		return fail_at_line(error, file, "the threshold '%s' is not a whole number", value);
	if (!(ERROR_COUNTERS & BIT(counter))) {
		context_warn(context, "%s line %u has no effect: %s is not checked", file->path, file->line, name);
		return 0;
	}
	limits->thresholds[counter] = threshold;
	limits->has_threshold |= BIT(counter);
	out_printf(&limits->thresholds_text, "[%s = %" PRIu64 "]", counter_field(counter)->label, threshold);
	return 0;
}

int limits_read_thresholds(struct limits *limits, struct context *context, const char *path, struct error *error)
{
	AUTO(file) struct file file = { 0 };

	if (!path && (context->global.demo || access(SYSTEM_THRESHOLDS, F_OK) != 0))
		return 0;
	if (file_read_text(&file, path ?: SYSTEM_THRESHOLDS, error))
		return -1;
	for (char *line; (line = file_next_line(&file));)
		if (read_line(limits, context, &file, line, error))
			return -1;
	return 0;
}

void limits_cleanup(struct limits *limits)
{
	out_cleanup(&limits->thresholds_text);
	out_cleanup(&limits->suppressed_text);
}
