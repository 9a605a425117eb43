/* `top`: on a terminal, the sampler's thread sweeps while this one draws; elsewhere, one sample follows another. */
#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "access/sweep.h"
#include "base/clock.h"
#include "base/stop_signals.h"
#include "cli/dispatch.h"
#include "commands/monitor_options.h"
#include "libexec/sampler.h"
#include "libexec/top/screen.h"

struct top {
	struct monitor monitor; /* this and the next two are the sampler's thread's */
	struct carryover carryover;
	bool is_fresh; /* the monitor's last read has not been made a sample yet */
	bool wants_screen;
	struct sampler sampler;
	atomic_int view; /* what only one view shows is read only for that view */
};

static enum resource_parts parts_of(enum view view)
{
	if (view == VIEW_PROCESSES)
		return READ_HOLDERS | READ_QP_COUNTERS;
	return view == VIEW_QPS ? READ_QP_COUNTERS : 0;
}

static void *take_sample(void *owner)
{
	struct top *top = owner;
	bool is_first = top->is_fresh;

	top->is_fresh = false;
	if (!is_first) {
		top->monitor.resource_parts = parts_of(top->view);
		carryover_advance(&top->carryover, &top->monitor);
	} else if (!top->wants_screen && !top->monitor.context->global.from) {
		return NEW(struct sample); /* print_samples() passes it over */
	}
	return sample_new(&top->monitor, &top->carryover, top->wants_screen);
}

static void discard_sample(void *sample)
{
	sample_free(sample);
}

static void take_newest(struct top *top, struct screen *screen)
{
	struct sample *sample = sampler_collect(&top->sampler);

	if (!sample)
		return;
	sample_cleanup(&screen->sample);
	screen->sample = sample;
	screen_arrange(screen);
}

static void wait_for_sample(struct top *top, struct screen *screen)
{
	while (poll(&(struct pollfd){ top->sampler.ready_fd, POLLIN }, 1, -1) < 0 && errno == EINTR)
		continue;
	take_newest(top, screen);
}

static void follow_keys(struct top *top, struct screen *screen, int stop_fd)
{
	wait_for_sample(top, screen);
	while (screen_read_keys(screen)) {
		struct pollfd waiting[] = { { STDIN_FILENO, POLLIN },
					    { screen->is_paused ? -1 : top->sampler.ready_fd, POLLIN },
					    { stop_fd, POLLIN } };

		if (atomic_exchange(&top->view, screen->view) != (int)screen->view && parts_of(screen->view))
			sampler_hurry(&top->sampler);
		screen_draw(screen);
		if (poll(waiting, COUNT_OF(waiting), -1) > 0 && (waiting[0].revents & ~POLLIN || waiting[2].revents))
			break;
		if (waiting[1].revents)
			take_newest(top, screen);
	}
}

/* Left to ncurses, Ctrl-C would exit 1, which means warnings. */
static int run_screen(struct top *top, struct screen *screen, struct error *error)
{
	struct stop_signals signals;

	if (stop_signals_open(&signals, error)) {
		screen_close();
		return -1;
	}
	follow_keys(top, screen, signals.fd);
	screen_close();
	stop_signals_close(&signals);
	return 0;
}

static bool is_printed(const struct watching_options *options, const struct screen *screen, enum view view)
{
	if (view == screen->view || options->view)
		return view == screen->view;
	return view == VIEW_PORTS && screen->sample->has_devices;
}

static void print_sample(struct context *context, const struct watching_options *options, const struct screen *screen)
{
	time_t seconds = screen->sample->time / SECOND;
	struct tm local;
	char text[64];

	strftime(text, sizeof(text), "%F %T\n", localtime_r(&seconds, &local));
	out_str(context->out, text);
	for (enum view view = 0; view < VIEW_COUNT; view++)
		if (is_printed(options, screen, view))
			view_print(context->out, screen->sample, view, &screen->choices[view], options->limit.value);
}

static void put_sample(struct context *context, const struct watching_options *options, const struct screen *screen)
{
	struct json json = json_begin_document(context->out);

	json_put_uint(&json, "time_ms", screen->sample->time / MILLISECOND);
	for (enum view view = 0; view < VIEW_COUNT; view++)
		if (is_printed(options, screen, view))
			view_put_json(&json, screen->sample, view, &screen->choices[view],
				      options->limit.given ? options->limit.value : 0);
	json_end_document(&json);
}

/* The first sample has no rates. A file never has any, and nothing in it changes. */
static void print_samples(struct context *context, const struct watching_options *options, struct top *top,
			  struct screen *screen)
{
	uint64_t count = options->count.given ? options->count.value : context->global.from ? 1 : UINT64_MAX;

	wait_for_sample(top, screen);
	for (uint64_t printed = 0; printed < count && !context->out->write_errno; printed++) {
		if (printed || !context->global.from)
			wait_for_sample(top, screen);
		(context->global.json ? put_sample : print_sample)(context, options, screen);
		out_flush(context->out);
	}
}

static int choose_view(const char *name, enum view *view, struct error *error)
{
	for (*view = 0; *view < VIEW_COUNT; ++*view)
		if (strcmp(views[*view]->name, name) == 0)
			return 0;
	return fail_usage(error, "--view: '%s' is none of links, ports, processes and qps", name);
}

static int choose_order(const struct watching_options *options, struct screen *screen, struct error *error)
{
	bool is_known = !options->sort;

	if (options->filter && strlen(options->filter) >= FILTER_SIZE)
		return fail_usage(error, "--filter takes at most %d bytes", FILTER_SIZE - 1);
	for (enum view view = 0; view < VIEW_COUNT; view++) {
		const struct property *column = column_named(&views[view]->columns, options->sort ?: "", NULL);
		bool is_shown = column && column->header;

		is_known |= is_shown && (!options->view || view == screen->view);
		screen->choices[view].sort = is_shown ? column : &views[view]->columns.items[views[view]->first_sort];
		snprintf(screen->choices[view].filter, FILTER_SIZE, "%s", options->filter ?: "");
	}
	return is_known ? 0 : fail_usage(error, "--sort: no column is named '%s'", options->sort);
}

static int start(struct context *context, const struct watching_options *options, struct top *top,
		 struct screen *screen, struct error *error)
{
	if ((options->view && choose_view(options->view, &screen->view, error)) ||
	    choose_order(options, screen, error) || job_read(&top->carryover.job, &options->monitor.check.job, error) ||
	    monitor_open(&top->monitor, context, &options->monitor, error))
		return -1;
	top->monitor.resource_parts = parts_of(screen->view);
	monitor_read(&top->monitor);
	if (monitor_require_anything(&top->monitor, error))
		return -1;
	if (job_is_given(&top->carryover.job) && !top->monitor.watch.fabric)
		return fail(error, "--hosts and --job choose links of the fabric: %s",
			    top->monitor.fabric_part.has_failed ? top->monitor.fabric_part.error.message
								: "give --fabric too");
	carryover_follow_job(&top->carryover, &top->monitor);
	if (top->carryover.scope)
		context_warn_of_absent_hosts(context, top->carryover.scope);
	if (top->monitor.fabric_part.has_failed)
		context_warn(context, "cannot watch the fabric: %s", top->monitor.fabric_part.error.message);
	if (!options->view && !top->monitor.watch.fabric)
		screen->view = VIEW_PORTS;
	top->view = screen->view;
	top->is_fresh = true;
	top->sampler =
		(struct sampler){ take_sample, discard_sample, top, (int64_t)(options->interval_seconds * SECOND) };
	return sampler_start(&top->sampler, error);
}

static int run_top(struct context *context, const void *given, struct error *error)
{
	const struct watching_options *options = given;
	bool is_interactive = context->out->is_terminal && isatty(STDIN_FILENO);
	struct top top = { .wants_screen = is_interactive && !context->global.json && !options->count.given };
	struct screen screen = { 0 };
	int result = start(context, options, &top, &screen, error);

	if (!result) {
		if (top.wants_screen && screen_open())
			result = run_screen(&top, &screen, error);
		else
			print_samples(context, options, &top, &screen);
		if (!sampler_stop(&top.sampler))
			end_at_once(context->out->write_errno ? EXIT_UNKNOWN : EXIT_HEALTHY);
	}
	selection_cleanup(&screen.selection);
	sample_cleanup(&screen.sample);
	scope_cleanup(&top.carryover.scope);
	job_cleanup(&top.carryover.job);
	carryover_cleanup(&top.carryover);
	monitor_cleanup(&top.monitor);
	return result;
}

int main(int argc, char **argv)
{
	struct command command = top_command;

	command.run = run_top;
	return dispatch((const struct command *const[]){ &command, NULL }, argc, argv);
}
