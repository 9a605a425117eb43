#include "libexec/serve/questions.h"

#include <event2/keyvalq_struct.h>
#include <math.h>

#include "access/fabric.h"
#include "access/history.h"
#include "base/times.h"
#include "diagnose/job/job.h"
#include "history/job_events.h"
#include "history/verdict.h"
#include "render/events.h"
#include "render/findings.h"
#include "routes/scope.h"

/* The newest are kept. It bounds what the clients can make the server hold. */
enum { MOST_EVENTS = 10000 };

/* Each that is not found has its place in the answer. */
enum { MOST_HOSTS = 16384 };

void question_refuse(struct question *question, int status, const char *message)
{
	struct json json = json_begin_document(&question->answer);

	question->status = status;
	json_put_string(&json, "error", message);
	json_end_document(&json);
}

/* A query turns the plus of a zone, as `date -Is` prints it, into a space. */
static int read_time(const struct evkeyval *parameter, int64_t *time, struct error *error)
{
	AUTO(memory) char *text = copy_text(parameter->value);
	char *space = strrchr(text, ' ');

	if (space && !is_time(text) && strchr(text, 'T'))
		*space = '+';
	if (strcmp(parameter->key, "since") == 0)
		return parse_start(parameter->key, text, time, error);
	return parse_time(parameter->key, text, clock_read(CLOCK_REALTIME), time, error);
}

static int read_parameter(struct question *question, const struct evkeyval *parameter, struct error *error)
{
	if (strcmp(parameter->key, "hosts") == 0)
		return hostlist_parse(&question->job.hosts, parameter->value, error) ? fail_within(error, "hosts") : 0;
	if (strcmp(parameter->key, "job") == 0) {
		free(question->job_id);
		question->job_id = copy_text(parameter->value);
		return is_job_id(question->job_id) ? 0
						   : fail(error, "job: that is no job's ID, such as 1234 or 1234_7");
	}
	if (strcmp(parameter->key, "until") == 0)
		return read_time(parameter, &question->until, error);
	if (strcmp(parameter->key, "since") != 0)
		return fail(error, "unknown parameter '%s': there are hosts, job, since and until", parameter->key);
	question->has_since = true;
	return read_time(parameter, &question->since, error);
}

static int read_parameters(struct question *question, struct evhttp_request *request, struct error *error)
{
	struct evkeyvalq parameters;
	int result = 0;

	if (evhttp_parse_query_str(evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request)) ?: "", &parameters))
		return fail(error, "the query is not of the form ?hosts=gpu01&since=8h");
	for (struct evkeyval *parameter = parameters.tqh_first; parameter && !result;
	     parameter = parameter->next.tqe_next)
		result = read_parameter(question, parameter, error);
	evhttp_clear_headers(&parameters);
	if (!result && question->job_id && job_is_given(&question->job))
		return fail(error, "hosts and job each name the hosts: give one of them");
	if (!result && question->job.hosts.names.count > MOST_HOSTS)
		return fail(error, "hosts: the server takes at most %d", MOST_HOSTS);
	if (!question->has_since)
		question->since = MIN(question->until, clock_read(CLOCK_REALTIME)) - DEFAULT_SPAN;
	return result ?: question->since > question->until ? fail(error, "since is later than until") : 0;
}

struct question *question_of(enum subject subject, struct evhttp_request *request)
{
	struct question *question = NEW(struct question);
	struct error error;

	question->subject = subject;
	question->until = STILL_OPEN;
	if (read_parameters(question, request, &error))
		question_refuse(question, HTTP_BADREQUEST, error.message);
	return question;
}

bool question_needs_history(const struct question *question)
{
	return question->subject == ABOUT_EVENTS || question->has_since || question->until != STILL_OPEN;
}

void question_free(void *pointer)
{
	struct question *question = pointer;

	page_release(question->page);
	job_cleanup(&question->job);
	free(question->job_id);
	out_cleanup(&question->answer);
	free(question);
}

static struct json begin_answer(struct question *question)
{
	struct json json = json_begin_document(&question->answer);
	int64_t finished = question->sweep_finished;

	question->status = HTTP_OK;
	json_put_time_if_known(&json, "sweep_time", finished);
	json_put_real(&json, "sweep_age_seconds",
		      finished ? in_seconds(MAX(clock_read(CLOCK_REALTIME) - finished, 0)) : NAN);
	return json;
}

static void answer_check(struct question *question, const struct findings *findings, struct fabric *fabric,
			 const struct acceptance *acceptance)
{
	AUTO(scope) struct scope *scope = job_is_given(&question->job) ? scope_new(fabric, &question->job.hosts) : NULL;
	AUTO(findings) struct findings chosen = { 0 };
	struct json json = begin_answer(question);

	if (scope) {
		scope_add_routes(scope);
		findings_of_scope(&chosen, findings, scope, acceptance);
		chosen.job->id = question->job.id;
		chosen.job->start = question->job.start;
		chosen.job->end = question->job.end;
	}
	findings_put_json(&json, scope ? &chosen : findings);
	json_end_document(&json);
}

void question_take_page(struct question *question, struct page *page)
{
	if (!page)
		return;
	page->references++;
	question->page = page;
	question->sweep_finished = page->last_success;
}

void question_answer_from_page(struct question *question)
{
	int status;
	const char *why_not = page_why_no_check(question->page, &status);

	if (why_not)
		question_refuse(question, status, why_not);
	else
		answer_check(question, &question->page->findings, question->page->links, question->page->acceptance);
}

static int answer_past_check(struct archive *archive, struct history *history, struct question *question,
			     struct error *error)
{
	struct span_request request = { question->since, question->until,
					.names = context_name_map(&archive->context, error) };
	AUTO(findings) struct findings findings = { 0 };
	AUTO(fabric)
	struct fabric *fabric =
		request.names ? history_judge(history, &request, &archive->monitor->thresholds, &findings, error)
			      : NULL;

	if (!fabric)
		return -1;
	acceptance_apply(&archive->monitor->acceptance, OF_FABRIC, &findings);
	question->sweep_finished = fabric->started;
	answer_check(question, &findings, fabric, &archive->monitor->acceptance);
	return 0;
}

static int answer_events(struct archive *archive, struct history *history, struct question *question,
			 struct error *error)
{
	AUTO(events) struct events events = { 0 };
	AUTO(past_scope) struct past_scope scope = { 0 };
	struct event_choice choice = { question->since, question->until };
	const struct name_map *names = context_name_map(&archive->context, error);

	if (!names || past_scope_open(&scope, &choice, history, &question->job.hosts, names, error) ||
	    events_read(&events, history, choice, MOST_EVENTS, error))
		return -1;

	struct json json = begin_answer(question);

	coverage_put_json(&json, history_first(history), history_last(history));
	events_put_newest_json(&json, &events);
	json_end_document(&json);
	return 0;
}

static void take_time_of_job(struct question *question, struct history *history)
{
	const struct job *job = &question->job;

	if (job->start && !question->has_since)
		question->since = job->start;
	if (job->end && question->until == STILL_OPEN)
		question->until = history_time_after(history, job->end);
}

/* A file is opened for each question, as it may have been replaced. The demo's past is made once. */
void question_answer_from(void *owner, void *subject)
{
	struct archive *archive = owner;
	struct question *question = subject;
	const struct global_options *global = &archive->context.global;
	struct error error;
	int status =
		question->job_id ? recent_jobs_read(&archive->jobs, &question->job, question->job_id, &error) : HTTP_OK;

	if (status != HTTP_OK) {
		question_refuse(question, status, error.message);
		return;
	}
	if (!question_needs_history(question) && !(global->history && question->job.start)) {
		question_answer_from_page(question);
		return;
	}
	if (!global->history && !global->demo) {
		question_refuse(question, HTTP_NOTFOUND, "this server keeps no history: start it with --history FILE");
		return;
	}

	AUTO(history) struct history *file = global->history ? history_open(global->history, &error) : NULL;

	if (!global->history && !archive->demo)
		archive->demo = context_open_history(&archive->context, &error);

	struct history *history = file ?: archive->demo;

	if (history)
		take_time_of_job(question, history);
	if (!history || (question->subject == ABOUT_EVENTS ? answer_events(archive, history, question, &error)
							   : answer_past_check(archive, history, question, &error)))
		question_refuse(question, HTTP_SERVUNAVAIL, error.message);
}

void archive_cleanup(struct archive *archive)
{
	recent_jobs_cleanup(&archive->jobs);
	history_cleanup(&archive->demo);
	context_close(&archive->context);
}
