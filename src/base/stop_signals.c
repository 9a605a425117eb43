#include "base/stop_signals.h"

#include <errno.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

int stop_signals_open(struct stop_signals *signals, struct error *error)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
	sigset_t taken;

	sigemptyset(&taken);
	for (size_t at = 0; at < COUNT_OF(numbers); at++) {
		struct sigaction action;

		if (!sigaction(numbers[at], NULL, &action) && action.sa_handler != SIG_IGN) /* as under nohup */
			sigaddset(&taken, numbers[at]);
	}
	signals->fd = signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK);
	if (signals->fd < 0)
		return fail(error, "cannot wait for signals: %s", strerror(errno));
	sigprocmask(SIG_BLOCK, &taken, &signals->blocked_before);
	return 0;
}

void stop_signals_close(struct stop_signals *signals)
{
	struct signalfd_siginfo signal;

	while (read(signals->fd, &signal, sizeof(signal)) > 0)
		continue;
	close(signals->fd);
	sigprocmask(SIG_SETMASK, &signals->blocked_before, NULL);
}
