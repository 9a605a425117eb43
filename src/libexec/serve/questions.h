/* /check.json and /events.json: what a client asks, and the documents that answer it. */
#pragma once

#include <event2/http.h>

#include "access/job.h"
#include "history/store.h"
#include "libexec/serve/jobs.h"
#include "libexec/serve/page.h"
#include "monitor/monitor.h"

enum subject { ABOUT_CHECK, ABOUT_EVENTS };

struct question {
	enum subject subject;
	struct job job;
	char *job_id; /* to be looked up by the thread that may wait */
	bool has_since;
	int64_t since, until;
	struct page *page; /* of the server's last sweep; NULL if there is none */
	int64_t sweep_finished;

	int status;
	struct out answer;
};

/* One that is wrong has its answer at once. */
struct question *question_of(enum subject subject, struct evhttp_request *request);
void question_free(void *pointer);
bool question_needs_history(const struct question *question);

void question_refuse(struct question *question, int status, const char *message);
void question_take_page(struct question *question, struct page *page);
void question_answer_from_page(struct question *question);

/* What the thread that reads the history has to itself. The monitor's settings, which never change, are shared. */
struct archive {
	struct context context;
	const struct monitor *monitor;
	struct history *demo;
	struct recent_jobs jobs;
};

void question_answer_from(void *owner, void *subject);
void archive_cleanup(struct archive *archive);
