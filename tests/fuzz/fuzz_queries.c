/* The query of the server's /check.json and /events.json. No socket is opened, and no job is looked up. */
#include <event2/http.h>
#include <event2/http_struct.h>
#include <json-c/json.h>

#include "access/fabric.h"
#include "access/sweep.h"
#include "fuzz.h"
#include "libexec/serve/questions.h"

static void answer_of_demo(struct question *question)
{
	AUTO(out) struct out notes = { 0 };
	struct context context = { .out = &notes, .err = &notes, .global.demo = true };
	AUTO(findings) struct findings findings = { 0 };
	struct error error;
	struct fabric *fabric = context_sweep(&context, (struct sweep_options){ 0 }, &error);

	if (!fabric)
		abort();
	diagnose(&(struct diagnosis){ .fabric = fabric, .findings = &findings });

	AUTO(out) struct out report = { 0 };

	out_str(&report, "a page with a report has findings");
	question->page = &(struct page){ .watches_fabric = true,
					 .report = report,
					 .findings = findings,
					 .links = fabric,
					 .acceptance = &(struct acceptance){ 0 } };
	question_answer_from_page(question);
	question->page = NULL;
	fabric_free(fabric);
	context_close(&context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(memory) char *uri = format_text("/check.json?%.*s", (int)size, (const char *)data);
	struct evhttp_request request = { .uri_elems = evhttp_uri_parse_with_flags(uri, EVHTTP_URI_NONCONFORMANT) };

	if (!request.uri_elems)
		return 0;

	struct question *question = question_of(ABOUT_CHECK, &request);

	if (!question->status)
		answer_of_demo(question);
	if (!json_object_put(json_tokener_parse(out_string(&question->answer))))
		abort();
	question_free(question);
	evhttp_uri_free(request.uri_elems);
	return 0;
}
