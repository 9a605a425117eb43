#include "access/sweep.h"

#include <stdio.h>

#include "access/fabric.h"
#include "base/clock.h"
#include "fabric/gaps.h"
#include "mad/query.h"
#include "routes/scope_sweep.h"

#define PROGRESS_INTERVAL (200 * MILLISECOND)

enum { MOST_NAMED_WITHOUT_LID = 3 };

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

struct fabric *context_sweep_job(struct context *context, struct sweep_options options, const struct job *job,
				 struct error *error)
{
	struct engine *engine = context_engine(context, error);
	struct fabric *sketch = NULL;

	if (!engine || context_configure_sweep(context, &options, error) ||
	    (job_is_given(job) && scope_sketch(&sketch, engine, &options, &job->hosts, error)))
		return NULL;
	return sketch ?: context_sweep(context, options, error);
}

struct scope *context_scope(struct context *context, struct fabric *fabric, const struct job *job, struct error *error)
{
	struct scope *scope = scope_new(fabric, &job->hosts);

	if (scope_read_routes(scope, context_engine(context, error), error)) {
		scope_free(scope);
		return NULL;
	}
	scope_leave_out_rest(scope);
	return scope;
}

void context_warn_of_absent_hosts(struct context *context, const struct scope *scope)
{
	AUTO(vector) name_list names = { 0 };
	AUTO(out) struct out list = { 0 };

	FOR_EACH(host, &scope->hosts)
		if (!host->found)
			PUSH(&names, host->name);
	if (!names.count)
		return;
	hostlist_print(&list, names.items, names.count);
	context_warn(context, "no adapter on the fabric is named after %s", out_string(&list));
}

/* The node has no LID, or we have none. Without a subnet manager that is so for every node. */
static bool lacks_lid(const struct gap *gap)
{
	return gap->reading && gap->reading->status == STATUS_NO_LID &&
	       strcmp(gap->cause, mad_cause(gap->reading)) == 0;
}

static size_t count_nodes_without_lid(const gap_list *gaps)
{
	const struct node *last = NULL;
	size_t count = 0;

	FOR_EACH(gap, gaps) {
		if (!lacks_lid(gap) || gap->node == last)
			continue;
		last = gap->node;
		count++;
	}
	return count;
}

size_t context_warn_gaps_as(struct context *context, const char *prefix, const struct fabric *fabric)
{
	AUTO(vector) gap_list gaps = fabric_gaps(fabric);
	size_t without_lid = count_nodes_without_lid(&gaps);
	const char *example = NULL;

	FOR_EACH(gap, &gaps) {
		AUTO(out) struct out text = { 0 };

		if (lacks_lid(gap) && without_lid > MOST_NAMED_WITHOUT_LID) {
			example = example ?: gap->node->name;
			continue;
		}
		gap_describe(&text, gap);
		context_warn(context, "%s%s", prefix, out_string(&text));
	}
	if (example)
		context_warn(context,
			     "%sno counters of %s and %zu more nodes: no subnet manager has given them a LID; is one "
			     "running?",
			     prefix, example, without_lid - 1);
	return gaps.count;
}
