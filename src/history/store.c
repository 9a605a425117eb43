#include "history/store.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"

enum { APPLICATION_ID = 0x52444d48 }; /* "RDMH" */
enum { LARGE_FILE = 8 << 20 };

/* A change to these tables is a new version, with an upgrade from each older one. */
static const char schema[] =
	"CREATE TABLE sweeps (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, node INTEGER NOT NULL,"
	" port INTEGER NOT NULL);"
	"CREATE INDEX sweeps_by_time ON sweeps (time);"
	"CREATE TABLE writer (boot TEXT, uptime INTEGER, pace INTEGER, served INTEGER, tidied INTEGER,"
	" keep INTEGER);"
	"CREATE TABLE managers (guid INTEGER PRIMARY KEY, sweep INTEGER NOT NULL, activity INTEGER NOT NULL);"
	"INSERT INTO writer VALUES (NULL, 0, 0, 0, 0, NULL);"

	"CREATE TABLE nodes (id INTEGER PRIMARY KEY AUTOINCREMENT, guid INTEGER NOT NULL, twin INTEGER NOT NULL,"
	" type INTEGER NOT NULL, ports INTEGER NOT NULL);"
	"CREATE TABLE attributes (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);"
	"CREATE TABLE masks (id INTEGER PRIMARY KEY, bits BLOB NOT NULL UNIQUE);"
	"CREATE TABLE facts (id INTEGER PRIMARY KEY, node INTEGER NOT NULL, port INTEGER NOT NULL,"
	" attribute INTEGER NOT NULL, item INTEGER NOT NULL);"
	"CREATE TABLE versions (fact INTEGER, sweep INTEGER, mask INTEGER, bytes BLOB, failure TEXT, status INTEGER,"
	" PRIMARY KEY (fact, sweep)) WITHOUT ROWID;"
	"CREATE TABLE drafts (fact INTEGER PRIMARY KEY, sweep INTEGER, mask INTEGER, bytes BLOB, failure TEXT,"
	" status INTEGER);"

	"CREATE TABLE places (id INTEGER PRIMARY KEY, guid INTEGER NOT NULL, port INTEGER NOT NULL,"
	" name TEXT NOT NULL, label TEXT NOT NULL, module_serial TEXT NOT NULL,"
	" UNIQUE (guid, port, name, label, module_serial));"
	"CREATE TABLE events (id INTEGER PRIMARY KEY AUTOINCREMENT, sweep INTEGER NOT NULL, time INTEGER NOT NULL,"
	" until INTEGER NOT NULL, event TEXT NOT NULL, rule TEXT, severity TEXT, message TEXT, advice TEXT, old, new, "
	"reason TEXT,"
	" is_link INTEGER NOT NULL, continues INTEGER);"
	"CREATE INDEX events_by_end ON events (until);"
	"CREATE TABLE event_places (event INTEGER, role INTEGER, position INTEGER, place INTEGER NOT NULL,"
	" PRIMARY KEY (event, role, position)) WITHOUT ROWID;"
	"CREATE TABLE event_gains (event INTEGER, position INTEGER, counter TEXT, gain INTEGER NOT NULL,"
	" cleared INTEGER NOT NULL, saturated INTEGER NOT NULL, PRIMARY KEY (event, position, counter)) WITHOUT ROWID;";

/* With a log, readers and the writer never wait for each other, and a writer's death leaves nothing to undo. */
static const char writer_settings[] =
	"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0;";

static struct history *history_of(const char *path, enum database_mode mode, struct error *error)
{
	struct database *database = database_open(path, mode, error);
	struct history *history = database ? NEW(struct history) : NULL;

	if (history)
		*history = (struct history){ database, copy_text(path) };
	return history;
}

void history_free(struct history *history)
{
	database_free(history->database);
	free(history->name);
	free(history);
}

static struct history *kept_unless(bool has_failed, struct history *history)
{
	if (has_failed && history)
		history_free(history);
	return has_failed ? NULL : history;
}

/* As a file is before its first commit. */
static bool is_blank(struct database *database)
{
	return !SELECT_NUMBER(database, "SELECT count(*) FROM sqlite_master") &&
	       !SELECT_NUMBER(database, "PRAGMA application_id");
}

static int check_kind(struct history *history, bool may_be_blank, struct error *error)
{
	struct database *database = history->database;
	bool has_nothing = is_blank(database);
	int64_t application = SELECT_NUMBER(database, "PRAGMA application_id");
	int64_t version = SELECT_NUMBER(database, "PRAGMA user_version");

	if (database_check(database, error))
		return -1;
	if (has_nothing)
		return may_be_blank ? 0 : fail(error, "%s is empty: nothing has been recorded in it", history->name);
	if (application != APPLICATION_ID || version < 1)
		return fail(error, "%s is another program's database, and no history; it was left as it is",
			    history->name);
	if (version > HISTORY_VERSION)
		return fail(error,
			    "%s is a history of version %" PRId64
			    ", and this rdmascope knows up to %d: use a later one. It was left as it is",
			    history->name, version, HISTORY_VERSION);
	return 0;
}

static struct history *open_existing(const char *path, bool may_be_blank, struct error *error)
{
	struct stat status;

	if (stat(path, &status)) {
		error_set(error, ERROR_FAILURE, "cannot read %s: %s%s", path, strerror(errno),
			  errno == ENOENT ? ". 'rdmascope record' or 'serve --history' starts a history" : "");
		return NULL;
	}
	if (!S_ISREG(status.st_mode)) {
		error_set(error, ERROR_FAILURE, "%s is no plain file, so it cannot be a history", path);
		return NULL;
	}

	struct history *history = history_of(path, DATABASE_READ, error);

	/* SQLite takes a file of one byte for an empty one. */
	if (history && status.st_size == 1)
		database_damaged(history->database, "it has one byte");
	return kept_unless(!history || check_kind(history, may_be_blank, error), history);
}

void history_begin(struct history *history, bool to_write)
{
	struct error error;

	database_begin(history->database, to_write);
	if (check_kind(history, false, &error))
		database_fail(history->database, &error);
}

struct history *history_open(const char *path, struct error *error)
{
	return open_existing(path, false, error);
}

/*
 * To check a large file takes seconds, so cron's writer does it with each day's first sweep. If it fails, no sweep is
 * added, and it stays due. Damage in the pages that a sweep uses is noticed at once all the same.
 */
static bool is_check_due(struct history *history)
{
	struct database *database = history->database;
	int64_t size = SELECT_NUMBER(database, "PRAGMA page_count") * SELECT_NUMBER(database, "PRAGMA page_size");

	return size < LARGE_FILE || history_last(history).time / DAY != clock_read(CLOCK_REALTIME) / DAY;
}

/* With no right to write, so that nothing can happen to a file that is refused. */
static int examine(const char *path, struct error *error)
{
	AUTO(history) struct history *history = open_existing(path, true, error);

	if (!history)
		return -1;
	if (!is_check_due(history))
		return database_check(history->database, error);

	AUTO(rows) struct rows rows = QUERY(history->database, "PRAGMA quick_check(1)");

	if (rows_next(&rows) && strcmp(row_text(&rows, 0) ?: "", "ok") != 0)
		database_damaged(history->database, "SQLite's check of its pages fails");
	return database_check(history->database, error);
}

static int make_tables(struct history *history, struct error *error)
{
	AUTO(memory)
	char *marks =
		format_text("PRAGMA application_id = %d; PRAGMA user_version = %d;", APPLICATION_ID, HISTORY_VERSION);

	database_script(history->database, writer_settings);
	database_begin(history->database, true);
	if (is_blank(history->database)) {
		database_script(history->database, schema);
		database_script(history->database, marks);
	}
	return database_end(history->database, error);
}

struct history *history_open_to_write(const char *path, struct error *error)
{
	bool exists = !stat(path, &(struct stat){ 0 });
	struct history *history = exists && examine(path, error) ? NULL : history_of(path, DATABASE_WRITE, error);

	return kept_unless(!history || make_tables(history, error), history);
}

struct history *history_in_memory(const char *name, struct error *error)
{
	struct history *history = history_of(name, DATABASE_IN_MEMORY, error);

	return kept_unless(!history || make_tables(history, error), history);
}

static struct moment first_moment_of(struct rows rows)
{
	struct moment moment = { 0 };

	if (rows_next(&rows))
		moment = (struct moment){ row_number(&rows, 0), row_time(&rows, 1) };
	rows_cleanup(&rows);
	return moment;
}

struct moment history_first(struct history *history)
{
	return first_moment_of(QUERY(history->database, "SELECT id, time FROM sweeps ORDER BY id LIMIT 1"));
}

struct moment history_last(struct history *history)
{
	return first_moment_of(QUERY(history->database, "SELECT id, time FROM sweeps ORDER BY id DESC LIMIT 1"));
}

/* A clock that was set back passes some times twice. Of the sweeps just before such a time, the later pass counts. */
struct moment history_moment_at(struct history *history, int64_t time)
{
	return first_moment_of(QUERY(history->database,
				     "SELECT id, time FROM sweeps INDEXED BY sweeps_by_time WHERE time <= ?1"
				     " AND time >= (SELECT max(time) FROM sweeps WHERE time <= ?1) - ?2"
				     " ORDER BY id DESC LIMIT 1",
				     SQL_TIME(time), SQL_TIME(10 * MINUTE)));
}

struct moment history_moment_before(struct history *history, int64_t id)
{
	return first_moment_of(QUERY(history->database,
				     "SELECT id, time FROM sweeps WHERE id <= ? ORDER BY id DESC LIMIT 1",
				     SQL_NUMBER(id)));
}

struct moment history_moment_after(struct history *history, int64_t id)
{
	return first_moment_of(QUERY(history->database, "SELECT id, time FROM sweeps WHERE id > ? ORDER BY id LIMIT 1",
				     SQL_NUMBER(id)));
}
