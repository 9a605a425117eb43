#include "render/events.h"

#include "access/fabric.h"
#include "access/history.h"
#include "access/job.h"
#include "base/times.h"
#include "context/command.h"
#include "history/job_events.h"

struct events_options {
	const char *since, *until, *serial;
	struct job_options job;
	struct option_list where;
	bool rank, csv;
};

#define OPTION(member) INTO(struct events_options, member)

static const struct option_row events_options[] = {
	{ "since", 0, "TIME", OPTION(since), .help = "Start here, and not where the history does" },
	{ "until", 0, "TIME", OPTION(until), .help = "End here" },
	JOB_ROWS(struct events_options, job),
	{ "where", 0, "EXPR", OPTION(where), .help = "Keep events such as 'name == leaf07 and port == 39'" },
	{ "serial", 0, "SERIAL", OPTION(serial),
	  .help = "Follow the module with this serial number from port to port" },
	{ "rank", OPTION(rank), .help = "List the links that gave most trouble instead" },
	{ "csv", OPTION(csv), .help = "Print CSV" },
	{ 0 },
};

struct question {
	int64_t since, until;
	struct job job;
	struct selection selection;
};

static void question_cleanup(struct question *question)
{
	job_cleanup(&question->job);
	selection_cleanup(&question->selection);
}

static int read_question(struct question *question, const struct context *context, const struct events_options *options,
			 struct error *error)
{
	int64_t now = clock_read(CLOCK_REALTIME);

	if (context->global.from)
		return fail_usage(
			error,
			"events come from a history: name it with --history, and a span with --since and --until");
	if (options->csv && context->global.json)
		return fail_usage(error, "--csv and --json each name a format: give one of them");
	if ((options->since && parse_time("--since", options->since, now, &question->since, error)) ||
	    (options->until && parse_time("--until", options->until, now, &question->until, error)))
		return -1;
	if (question->since > question->until)
		return fail_usage(error, "--since %s is later than --until %s", options->since, options->until);
	if (job_read(&question->job, &options->job, error))
		return -1;
	FOR_EACH(expression, &options->where)
		if (selection_filter(&question->selection, *expression, error))
			return fail_within(error, "--where");
	return 0;
}

/* Silence means nothing where nobody has looked. */
static void say_what_is_covered(struct context *context, struct history *history, bool is_empty)
{
	struct moment first = history_first(history), last = history_last(history);
	AUTO(out) struct out text = { 0 };

	if (!is_empty && clock_read(CLOCK_REALTIME) - last.time < HOUR)
		return;
	out_local_time(&text, first.time);
	out_str(&text, " to ");
	out_local_time(&text, last.time);
	context_warn(context, "%s%s reaches from %s", is_empty ? "no such events; " : "", history->name,
		     out_string(&text));
}

static void print_events(struct context *context, struct history *history, const struct events *events,
			 const struct events_options *options)
{
	AUTO(vector) trouble_list troubles = options->rank ? events_rank_links(events) : (trouble_list){ 0 };

	if (context->global.json) {
		struct json json = json_begin_document(context->out);

		coverage_put_json(&json, history_first(history), history_last(history));
		if (options->rank)
			troubles_put_json(&json, &troubles);
		else
			events_put_json(&json, events);
		json_end_document(&json);
		return;
	}
	if (options->rank)
		troubles_print(context->out, &troubles, options->csv);
	else
		(options->csv ? events_print_csv : events_print_text)(context->out, events);
	say_what_is_covered(context, history, !events->list.count);
}

static int read_events(struct events *events, struct context *context, struct history *history,
		       struct question *question, const struct events_options *options, struct error *error)
{
	const struct job *job = &question->job;
	const struct name_map *names = job_is_given(job) ? context_name_map(context, error) : NULL;
	AUTO(vector) struct host_set absent = { 0 };
	AUTO(out) struct out list = { 0 };

	if (job->start && !options->since)
		question->since = job->start;
	if (job->end && !options->until)
		question->until = history_time_after(history, job->end);
	if ((job_is_given(job) && !names) || events_read(events, history, question->since, question->until, error) ||
	    events_keep_in_scope(events, history, &job->hosts, question->until, names, &absent, error))
		return -1;
	if (absent.count) {
		hostlist_print(&list, absent.items, absent.count);
		context_warn(context, "at the end of that time, no adapter was named after %s", out_string(&list));
	}
	return 0;
}

static int run_events(struct context *context, const void *given, struct error *error)
{
	const struct events_options *options = given;
	AUTO(question) struct question question = { .until = STILL_OPEN, .selection.columns = event_columns };
	AUTO(events) struct events events = { 0 };

	if (read_question(&question, context, options, error))
		return -1;

	AUTO(history) struct history *history = context_open_history(context, error);

	if (!history || read_events(&events, context, history, &question, options, error))
		return -1;
	if (options->serial)
		events_keep_of_module(&events, options->serial);
	events_filter(&events, &question.selection);
	print_events(context, history, &events, options);
	return 0;
}

static void describe_events(struct out *out)
{
	out_str(out,
		"It reads the history that 'record' or 'serve --history' writes, and sends nothing to the fabric.\n"
		"TIME is " TIME_FORMS ".\n"
		"A filter may hold at any port of an event, from either end of a link.\n"
		"\nColumns (those of a port also with peer_ in front):\n");
	columns_print_help(out, &event_columns);
}

const struct command events_command = {
	.name = "events",
	.family = NATIVE_FABRIC,
	.summary = "list what happened to the fabric",
	.example = "--since 12h",
	.describe = describe_events,
	OPTIONS(events_options, struct events_options),
	.without = "CPtyYz",
	.run = run_events,
};
