/* Takes samples at a steady pace in a thread of its own, so that a sweep and its readers never wait for each other. */
#pragma once

#include <pthread.h>

#include "base/error.h"

/* The caller sets the first four members and zeroes the rest. */
struct sampler {
	void *(*take)(void *owner);
	void (*discard)(void *sample);
	void *owner;
	int64_t interval; /* from the start of one to the start of the next */

	int ready_fd; /* readable while a sample waits */
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t wake;
	void *newest;
	bool is_hurried, is_stopping;
};

/* The thread takes no signals. */
int sampler_start(struct sampler *sampler, struct error *error);

/* The newest sample, which is then the caller's; NULL if none has come since the last call. */
void *sampler_collect(struct sampler *sampler);

/* Has the next sample taken without waiting for its time. */
void sampler_hurry(struct sampler *sampler);

/* A sweep cannot be cut short. False if one does not end soon: then nothing that it uses may be freed. */
bool sampler_stop(struct sampler *sampler);
