#include "libexec/serve/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

int worker_open(struct worker *worker, struct error *error)
{
	worker->done_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	return worker->done_fd < 0 ? fail(error, "cannot make an eventfd: %s", strerror(errno)) : 0;
}

static void *run(void *argument)
{
	struct worker *worker = argument;

	worker->work(worker->owner, worker->job);
	eventfd_write(worker->done_fd, 1);
	return NULL;
}

void worker_give(struct worker *worker, void *job)
{
	sigset_t all, before;

	worker->job = job;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	if (pthread_create(&worker->thread, NULL, run, worker))
		abort(); /* out of memory, as in base/memory.h */
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void *worker_collect(struct worker *worker)
{
	void *job = worker->job;

	if (job) {
		pthread_join(worker->thread, NULL);
		eventfd_read(worker->done_fd, &(eventfd_t){ 0 });
	}
	worker->job = NULL;
	return job;
}

void worker_close(struct worker *worker)
{
	close(worker->done_fd);
}
