#include "libexec/serve/questions.h"

#include <event2/keyvalq_struct.h>
#include <math.h>

#include "access/fabric.h"
#include "access/history.h"
#include "base/times.h"
#include "history/verdict.h"
#include "render/events.h"
#include "render/findings.h"

/* The newest are kept. It bounds what the clients can make the server hold. */
enum { MOST_EVENTS = 10000 };

void question_refuse(struct question *question, int status, const char *message)
{
	struct json json = json_begin_document(&question->answer);

	question->status = status;
	json_put_string(&json, "error", message);
	json_end_document(&json);
}

static int read_parameter(struct question *question, const struct evkeyval *parameter, struct error *error)
{
	int64_t now = clock_read(CLOCK_REALTIME);

	if (strcmp(parameter->key, "hosts") == 0)
		return hostlist_parse(&question->hosts, parameter->value, error) ? fail_within(error, "hosts") : 0;
	if (strcmp(parameter->key, "until") == 0)
		return parse_time("until", parameter->value, now, &question->until, error);
	if (strcmp(parameter->key, "since") != 0)
		return fail(error, "unknown parameter '%s': there are hosts, since and until", parameter->key);
	question->has_since = true;
	return parse_time("since", parameter->value, now, &question->since, error);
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

void question_free(void *pointer)
{
	struct question *question = pointer;

	hostlist_cleanup(&question->hosts);
	out_cleanup(&question->answer);
	free(question);
}

static struct json begin_answer(struct question *question)
{
	struct json json = json_begin_document(&question->answer);
	int64_t finished = question->sweep_finished;

	question->status = HTTP_OK;
	if (finished)
		json_put_time(&json, "sweep_time", finished);
	else
		json_put_null(&json, "sweep_time");
	json_put_real(&json, "sweep_age_seconds",
		      finished ? in_seconds(MAX(clock_read(CLOCK_REALTIME) - finished, 0)) : NAN);
	return json;
}

/* One with no ports is of the whole fabric. */
static bool concerns(const struct finding *finding, const struct host_set *hosts)
{
	FOR_EACH(port, &finding->ports)
		if (host_set_has(hosts, port->name))
			return true;
	return !finding->ports.count || !hosts->count;
}

void question_answer_check(struct question *question, const struct findings *findings)
{
	AUTO(vector) struct host_set hosts = host_set_of(&question->hosts);
	struct json json = begin_answer(question);
	struct findings chosen = *findings;

	chosen.list = (typeof(chosen.list)){ 0 };
	FOR_EACH(finding, &findings->list)
		if (concerns(*finding, &hosts))
			PUSH(&chosen.list, *finding);
	findings_put_json(&json, &chosen);
	json_end_document(&json);
	free(chosen.list.items);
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
	question_answer_check(question, &findings);
	return 0;
}

static int answer_events(struct history *history, struct question *question, struct error *error)
{
	AUTO(events) struct events events = { 0 };

	if (events_read(&events, history, question->since, question->until, error))
		return -1;
	events_keep_of_hosts(&events, &question->hosts);

	struct json json = begin_answer(question);

	coverage_put_json(&json, history_first(history), history_last(history));
	events_put_newest_json(&json, &events, MOST_EVENTS);
	json_end_document(&json);
	return 0;
}

/* A file is opened for each question, as it may have been replaced. The demo's past is made once. */
void question_answer_from(void *owner, void *subject)
{
	struct archive *archive = owner;
	struct question *question = subject;
	const struct global_options *global = &archive->context.global;
	struct error error;

	if (!global->history && !global->demo) {
		question_refuse(question, HTTP_NOTFOUND, "this server keeps no history: start it with --history FILE");
		return;
	}

	AUTO(history) struct history *file = global->history ? history_open(global->history, &error) : NULL;

	if (!global->history && !archive->demo)
		archive->demo = context_open_history(&archive->context, &error);

	struct history *history = file ?: archive->demo;

	if (!history || (question->subject == ABOUT_EVENTS ? answer_events(history, question, &error)
							   : answer_past_check(archive, history, question, &error)))
		question_refuse(question, HTTP_SERVUNAVAIL, error.message);
}

void archive_cleanup(struct archive *archive)
{
	history_cleanup(&archive->demo);
	context_close(&archive->context);
}
