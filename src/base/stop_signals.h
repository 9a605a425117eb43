/* For a command that runs until it is told to stop, and then has something to finish. */
#pragma once

#include <signal.h>

#include "base/error.h"

/* While it is open, SIGINT, SIGTERM and SIGHUP make the descriptor readable instead of ending the program. */
struct stop_signals {
	int fd;
	sigset_t blocked_before;
};

int stop_signals_open(struct stop_signals *signals, struct error *error);

/* Those that came are dropped. */
void stop_signals_close(struct stop_signals *signals);
