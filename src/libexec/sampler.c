#include "libexec/sampler.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"

#define LONGEST_STOP SECOND

static struct timespec timespec_of(int64_t time)
{
	return (struct timespec){ time / SECOND, time % SECOND };
}

/* Hands a sample over and waits for the time of the next; false if there is to be none. */
static bool offer_and_rest(struct sampler *sampler, void *sample, int64_t until)
{
	struct timespec deadline = timespec_of(until);

	pthread_mutex_lock(&sampler->lock);
	if (sampler->newest)
		sampler->discard(sampler->newest);
	sampler->newest = sample;
	eventfd_write(sampler->ready_fd, 1);
	while (!sampler->is_hurried && !sampler->is_stopping &&
	       pthread_cond_timedwait(&sampler->wake, &sampler->lock, &deadline) == 0)
		continue;
	sampler->is_hurried = false;

	bool goes_on = !sampler->is_stopping;

	pthread_mutex_unlock(&sampler->lock);
	return goes_on;
}

static void *run(void *argument)
{
	struct sampler *sampler = argument;
	int64_t next;

	do
		next = clock_read(CLOCK_MONOTONIC) + sampler->interval;
	while (offer_and_rest(sampler, sampler->take(sampler->owner), next));
	return NULL;
}

int sampler_start(struct sampler *sampler, struct error *error)
{
	pthread_condattr_t monotonic;
	sigset_t all, before;

	sampler->ready_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (sampler->ready_fd < 0)
		return fail(error, "cannot make an eventfd: %s", strerror(errno));
	pthread_mutex_init(&sampler->lock, NULL);
	pthread_condattr_init(&monotonic);
	pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
	pthread_cond_init(&sampler->wake, &monotonic);

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	int cause = pthread_create(&sampler->thread, NULL, run, sampler);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return cause ? fail(error, "cannot start a thread: %s", strerror(cause)) : 0;
}

void *sampler_collect(struct sampler *sampler)
{
	eventfd_t count;

	pthread_mutex_lock(&sampler->lock);
	void *sample = sampler->newest;

	sampler->newest = NULL;
	eventfd_read(sampler->ready_fd, &count);
	pthread_mutex_unlock(&sampler->lock);
	return sample;
}

static void raise_flag(struct sampler *sampler, bool *flag)
{
	pthread_mutex_lock(&sampler->lock);
	*flag = true;
	pthread_cond_signal(&sampler->wake);
	pthread_mutex_unlock(&sampler->lock);
}

void sampler_hurry(struct sampler *sampler)
{
	raise_flag(sampler, &sampler->is_hurried);
}

bool sampler_stop(struct sampler *sampler)
{
	struct timespec deadline = timespec_of(clock_read(CLOCK_REALTIME) + LONGEST_STOP);

	raise_flag(sampler, &sampler->is_stopping);
	if (pthread_timedjoin_np(sampler->thread, NULL, &deadline))
		return false;
	if (sampler->newest)
		sampler->discard(sampler->newest);
	close(sampler->ready_fd);
	return true;
}
