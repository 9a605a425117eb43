#include "libexec/serve/answers.h"

#include "base/file.h"

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"
#define TEXT_TYPE "text/plain; charset=utf-8"

static bool accepts_gzip(struct evhttp_request *request)
{
	const char *header = evhttp_find_header(evhttp_request_get_input_headers(request), "Accept-Encoding");
	AUTO(memory) char *copy = copy_text(header ?: "");

	for (char *rest = copy, *item; (item = strsep(&rest, ","));) {
		const char *name = trim(strsep(&item, ";")), *weight = item ? strchr(item, '=') : NULL;

		if (strcasecmp(name, "gzip") == 0)
			return !weight || strtod(weight + 1, NULL) > 0;
	}
	return false;
}

/* A connection carries one request, so that no client can queue up answers. */
static void reply(struct evhttp_request *request, int status, const char *type, const char *text)
{
	struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
	struct evbuffer *body = evhttp_request_get_output_buffer(request);

	evhttp_add_header(headers, "Content-Type", type);
	evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
	evhttp_add_header(headers, "Cache-Control", "no-store");
	evhttp_add_header(headers, "Connection", "close");
	evbuffer_add(body, text, strlen(text));
	if (evhttp_request_get_command(request) == EVHTTP_REQ_HEAD)
		evbuffer_drain(body, evbuffer_get_length(body));
	evhttp_send_reply(request, status, NULL, NULL);
}

static void answer_scrape(struct evhttp_request *request, void *owner)
{
	struct answers *answers = owner;
	bool is_packed = accepts_gzip(request);

	if (is_packed)
		answers->wants_gzip = true;
	if (!answers->page) {
		reply(request, HTTP_SERVUNAVAIL, TEXT_TYPE, NO_SWEEP_YET "\n");
		return;
	}
	is_packed &= answers->page->packed.used > 0;
	if (is_packed)
		evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Encoding", "gzip");
	page_add_metrics(answers->page, evhttp_request_get_output_buffer(request), is_packed);
	clients_note_answer(&answers->clients, request, answers->sweep, 0);
	reply(request, HTTP_OK, METRICS_TYPE, "");
}

static void answer_report(struct evhttp_request *request, void *owner)
{
	struct answers *answers = owner;
	int status;
	const char *why_not = page_why_no_check(answers->page, &status);

	if (why_not) {
		AUTO(memory)
		char *text = format_text("This is rdmascope " RDMASCOPE_VERSION ". The metrics are at /metrics.\n%s\n",
					 why_not);

		/* A browser comes back by itself for the report. */
		if (status == HTTP_SERVUNAVAIL)
			evhttp_add_header(evhttp_request_get_output_headers(request), "Refresh", "3");
		reply(request, status == HTTP_NOTFOUND ? HTTP_OK : status, TEXT_TYPE, text);
		return;
	}
	page_add_report(answers->page, evhttp_request_get_output_buffer(request));
	clients_note_answer(&answers->clients, request, answers->sweep, 0);
	reply(request, HTTP_OK, "text/html; charset=utf-8", "");
}

static void send_answer(struct answers *answers, struct evhttp_request *request, struct question *question)
{
	clients_note_answer(&answers->clients, request, answers->sweep, question->answer.used);
	reply(request, question->status, "application/json", out_string(&question->answer));
	question_free(question);
}

static void work_on_next(struct answers *answers)
{
	struct question *question = answers->worker.job ? NULL : clients_next_question(&answers->clients);

	if (!question)
		return;
	question_take_page(question, answers->page);
	worker_give(&answers->worker, question);
}

void answers_collect(struct answers *answers)
{
	struct question *question = worker_collect(&answers->worker);
	struct evhttp_request *request = question ? clients_end_wait(&answers->clients) : NULL;

	if (request)
		send_answer(answers, request, question);
	else if (question)
		question_free(question);
	work_on_next(answers);
}

static void answer_question(struct answers *answers, struct evhttp_request *request, enum subject subject)
{
	struct question *question = question_of(subject, request);
	/* The scope of many hosts takes a while to find. */
	bool may_wait = question_needs_history(question) || question->job_id || job_is_given(&question->job);

	if (!question->status && !may_wait) {
		question_take_page(question, answers->page);
		question_answer_from_page(question);
	} else if (!question->status && !clients_wait(&answers->clients, request, question)) {
		question_refuse(question, HTTP_SERVUNAVAIL, "too many questions are waiting: try again");
	}
	if (question->status)
		send_answer(answers, request, question);
	else
		work_on_next(answers);
}

static void answer_check(struct evhttp_request *request, void *answers)
{
	answer_question(answers, request, ABOUT_CHECK);
}

static void answer_events(struct evhttp_request *request, void *answers)
{
	answer_question(answers, request, ABOUT_EVENTS);
}

static void answer_other(struct evhttp_request *request, UNUSED void *owner)
{
	reply(request, HTTP_NOTFOUND, TEXT_TYPE,
	      "This is rdmascope " RDMASCOPE_VERSION ". It has /, /metrics, /check.json and /events.json.\n");
}

void answers_route(struct answers *answers, struct evhttp *http)
{
	answers->clients.free_question = question_free;
	evhttp_set_allowed_methods(http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
	evhttp_set_cb(http, "/", answer_report, answers);
	evhttp_set_cb(http, "/metrics", answer_scrape, answers);
	evhttp_set_cb(http, "/check.json", answer_check, answers);
	evhttp_set_cb(http, "/events.json", answer_events, answers);
	evhttp_set_gencb(http, answer_other, NULL);
}

void answers_publish(struct answers *answers, struct page *page)
{
	if (!page->report.used && answers->page)
		page->last_success = answers->page->last_success;
	page_release(answers->page);
	answers->page = page;
	answers->sweep++;
	clients_limit_pages(&answers->clients);
}
