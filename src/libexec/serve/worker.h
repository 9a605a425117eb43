/* A thread for the answers that take long, so that no scrape waits for them. It has one job at a time. */
#pragma once

#include <pthread.h>

#include "base/error.h"

/* The caller sets the first two members and zeroes the rest. */
struct worker {
	void (*work)(void *owner, void *job);
	void *owner;

	int done_fd; /* readable once the job is done */
	pthread_t thread;
	void *job; /* NULL while it is idle */
};

int worker_open(struct worker *worker, struct error *error);

/* It must be idle. The job is the worker's until it is collected. */
void worker_give(struct worker *worker, void *job);

/* Waits for the job to be done; NULL if there is none. */
void *worker_collect(struct worker *worker);

void worker_close(struct worker *worker);
