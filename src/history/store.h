/* The file of a fabric's history, and its sweeps. docs/history-format.md describes what every release must open. */
#pragma once

#include "history/database.h"

#define HISTORY_FOLDER "/var/lib/rdmascope"
#define DEFAULT_HISTORY HISTORY_FOLDER "/history.db"

enum { HISTORY_VERSION = 1 };

struct history {
	struct database *database;
	char *name; /* for messages */
};

/* Each refuses a file that is damaged, of a later version or no history, and leaves it as it is. */
struct history *history_open(const char *path, struct error *error);
struct history *history_open_to_write(const char *path, struct error *error); /* makes it if there is none */
struct history *history_in_memory(const char *name, struct error *error);
void history_free(struct history *history);
DEFINE_AUTO(history)

/* Begins a writer's transaction. It fails if a later release has upgraded the file since it was opened. */
void history_begin(struct history *history, bool to_write);

/*
 * A recorded sweep. Its id is a steady clock, in milliseconds: it orders the sweeps and measures the time between
 * them, whatever the machine's clock did. Zeroed, there is none.
 */
struct moment {
	int64_t id;
	int64_t time; /* as the machine's clock had it */
};

struct moment history_first(struct history *history);
struct moment history_last(struct history *history);
struct moment history_moment_at(struct history *history, int64_t time);	  /* the last one up to then */
struct moment history_moment_before(struct history *history, int64_t id); /* the same, by the steady clock */
struct moment history_moment_after(struct history *history, int64_t id);
