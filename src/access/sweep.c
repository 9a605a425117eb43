#include "access/sweep.h"

#include <stdio.h>

#include "access/fabric.h"
#include "base/clock.h"
#include "fabric/gaps.h"

#define PROGRESS_INTERVAL (200 * MILLISECOND)

struct progress {
	struct context *context;
	int64_t next;
	bool is_shown;
};

void context_progress(struct context *context, const char *text)
{
	if (!context->err->is_terminal || context->watching)
		return;
	out_printf(context->err, "\r%s\033[K", text ?: "");
	out_flush(context->err);
}

static void show_progress(void *watcher, const struct fabric *so_far)
{
	struct progress *progress = watcher;
	int64_t now = clock_read(CLOCK_MONOTONIC);
	char text[64];

	if (now < progress->next)
		return;
	progress->next = now + PROGRESS_INTERVAL;
	progress->is_shown = true;
	snprintf(text, sizeof(text), "Sweeping: %zu nodes so far", so_far->nodes.count);
	context_progress(progress->context, text);
}

int context_configure_sweep(struct context *context, struct sweep_options *options, struct error *error)
{
	const struct config *config = context_config(context, error);

	options->names = config ? context_name_map(context, error) : NULL;
	if (!options->names)
		return -1;
	options->no_mlnx_port_info = config->no_mlnx_port_info;
	return 0;
}

struct fabric *context_sweep(struct context *context, struct sweep_options options, struct error *error)
{
	struct progress progress = { context, clock_read(CLOCK_MONOTONIC) + PROGRESS_INTERVAL };
	struct engine *engine = context_engine(context, error);

	if (!engine || context_configure_sweep(context, &options, error))
		return NULL;
	if (context->err->is_terminal && !options.progress) {
		options.progress = show_progress;
		options.watcher = &progress;
	}

	struct fabric *fabric = fabric_discover(engine, &options, error);

	if (progress.is_shown)
		context_progress(context, NULL);
	return fabric;
}

size_t context_warn_gaps(struct context *context, const struct fabric *fabric)
{
	AUTO(vector) gap_list gaps = fabric_gaps(fabric);

	FOR_EACH(gap, &gaps) {
		AUTO(out) struct out text = { 0 };

		gap_describe(&text, gap);
		context_warn(context, "%s", out_string(&text));
	}
	return gaps.count;
}
