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
	struct event_choice choice;
	struct job job;
	struct selection selection;
	struct past_scope scope;
};

static void question_cleanup(struct question *question)
{
	past_scope_cleanup(&question->scope);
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
	if ((options->since && parse_start("--since", options->since, &question->choice.since, error)) ||
	    (options->until && parse_time("--until", options->until, now, &question->choice.until, error)))
		return -1;
	if (question->choice.since > question->choice.until)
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

static int narrow_to_job(struct question *question, struct context *context, struct history *history,
			 const struct events_options *options, struct error *error)
{
	const struct job *job = &question->job;
	const struct name_map *names = context_name_map(context, error);
	AUTO(vector) name_list absent = { 0 };
	AUTO(out) struct out list = { 0 };

	if (job->start && !options->since)
		question->choice.since = job->start;
	if (job->end && !options->until)
		question->choice.until = history_time_after(history, job->end);
	if (!names || past_scope_open(&question->scope, &question->choice, history, &job->hosts, names, error))
		return -1;
	if (!question->scope.scope)
		return 0;
	FOR_EACH(host, &question->scope.scope->hosts)
		if (!host->found)
			PUSH(&absent, host->name);
	if (absent.count) {
		hostlist_print(&list, absent.items, absent.count);
		context_warn(context, "at the end of that time, no adapter was named after %s", out_string(&list));
	}
	return 0;
}

/* The answer is printed as it is read. AUTO(answer) frees a local one. */
struct answer {
	const struct events_options *options;
	struct out *out;
	struct json json; /* zeroed unless it is wanted */
	struct arena names;
	struct event_list list;
	struct events batch;
	struct ranking ranking;
	size_t count;
};

static void answer_cleanup(struct answer *answer)
{
	ranking_cleanup(&answer->ranking);
	events_cleanup(&answer->batch);
	event_list_cleanup(&answer->list);
	arena_cleanup(&answer->names);
}

static void begin_answer(struct answer *answer, struct history *history, bool as_json)
{
	if (as_json) {
		answer->json = json_begin_document(answer->out);
		coverage_put_json(&answer->json, history_first(history), history_last(history));
	}
	if (as_json && !answer->options->rank)
		json_begin_array(&answer->json, "events");
	else if (answer->options->csv && !answer->options->rank)
		events_print_csv(answer->out, &(struct events){ 0 }, false);
}

static void add_batch(struct answer *answer, const struct selection *selection)
{
	struct events *events = &answer->batch;

	if (answer->options->serial)
		events_keep_of_module(events, answer->options->serial);
	events_filter(events, selection);
	answer->count += events->list.count;
	if (answer->options->rank)
		ranking_add(&answer->ranking, events);
	else if (answer->json.out)
		events_put_json(&answer->json, events);
	else if (answer->options->csv)
		events_print_csv(answer->out, events, true);
	else
		events_print_text(answer->out, events);
}

static void end_answer(struct answer *answer)
{
	AUTO(vector) trouble_list troubles = ranking_list(&answer->ranking);

	if (!answer->json.out) {
		if (answer->options->rank)
			troubles_print(answer->out, &troubles, answer->options->csv);
		return;
	}
	if (answer->options->rank)
		troubles_put_json(&answer->json, &troubles);
	else
		json_end_array(&answer->json);
	json_end_document(&answer->json);
}

/* No transaction is open while it prints: a pager that is left open would make the writer's log grow for ever. */
static int print_answer(struct context *context, struct history *history, const struct question *question,
			const struct events_options *options, struct error *error)
{
	AUTO(answer) struct answer answer = { options, context->out };

	database_begin(history->database, false);
	history_require_sweep(history);
	event_list_open(&answer.list, history, question->choice, &answer.names);

	bool has_batch = event_list_next(&answer.list, &answer.batch);

	if (database_end(history->database, error))
		return -1;
	begin_answer(&answer, history, context->global.json);
	while (has_batch && !context->out->write_errno) {
		add_batch(&answer, &question->selection);
		database_begin(history->database, false);
		has_batch = event_list_next(&answer.list, &answer.batch);
		if (database_end(history->database, error))
			return -1;
	}
	end_answer(&answer);
	if (!context->global.json)
		say_what_is_covered(context, history, !answer.count);
	return 0;
}

static int run_events(struct context *context, const void *given, struct error *error)
{
	const struct events_options *options = given;
	AUTO(question)
	struct question question = { { .until = STILL_OPEN, .joins_runs = true }, .selection.columns = event_columns };

	if (read_question(&question, context, options, error))
		return -1;

	AUTO(history) struct history *history = context_open_history(context, error);

	if (!history || (job_is_given(&question.job) && narrow_to_job(&question, context, history, options, error)))
		return -1;
	return print_answer(context, history, &question, options, error);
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
