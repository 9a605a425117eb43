#include "history/database.h"

#include <dlfcn.h>
#include <errno.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/out.h"

enum { PATIENCE_MS = 10000 };

/* clang-format off */
#define FUNCTIONS(F) \
	F(open_v2) F(close) F(exec) F(busy_timeout) F(file_control) F(errmsg) F(system_errno) F(get_autocommit) \
	F(prepare_v2) F(step) F(reset) F(finalize) F(last_insert_rowid) F(bind_int64) F(bind_text) F(bind_blob) \
	F(bind_null) F(column_type) F(column_int64) F(column_text) F(column_blob) F(column_bytes)
/* clang-format on */

struct prepared {
	const char *sql;
	sqlite3_stmt *statement;
};

struct database {
#define DECLARE(name) typeof(sqlite3_##name) *(name);
	FUNCTIONS(DECLARE)

	sqlite3 *handle;
	char *path;
	bool writes, has_failed;
	struct error failure;
	VECTOR(struct prepared) prepared;
};

static int load_library(struct database *database, struct error *error)
{
	void *library = dlopen("libsqlite3.so.0", RTLD_LAZY);

	if (!library)
		return fail(error, "%s: the history needs SQLite's library", dlerror());
#define LOAD(name) database->name = dlsym(library, "sqlite3_" #name);
	FUNCTIONS(LOAD)
	return 0;
}

void database_fail(struct database *database, const struct error *error)
{
	if (!database->has_failed)
		database->failure = *error;
	database->has_failed = true;
}

void database_damaged(struct database *database, const char *what)
{
	if (!database->has_failed)
		error_set(&database->failure, ERROR_FAILURE,
			  "%s is damaged (%s), and was left as it is: move it away to start a new history",
			  database->path, what);
	database->has_failed = true;
}

static const char *cause_of(const struct database *database, int result)
{
	int cause = database->system_errno(database->handle);
	bool is_of_system = result == SQLITE_CANTOPEN || result == SQLITE_IOERR;

	if (result == SQLITE_BUSY)
		return "another program has held it for 10 s";
	if (result == SQLITE_READONLY && database->writes)
		return "it or its folder is read-only";
	return is_of_system && cause ? strerror(cause) : database->errmsg(database->handle);
}

/* Gives whether all is still well. */
static bool note_result(struct database *database, int result)
{
	if (database->has_failed || result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
		return !database->has_failed;
	/* Our own SQL is an error only where the tables are not as we made them. */
	if (result == SQLITE_CORRUPT || result == SQLITE_ERROR)
		database_damaged(database, database->errmsg(database->handle));
	else if (result == SQLITE_NOTADB)
		error_set(&database->failure, ERROR_FAILURE, "%s is no history, or is damaged; it was left as it is",
			  database->path);
	else
		error_set(&database->failure, ERROR_FAILURE, "cannot %s %s: %s", database->writes ? "write" : "read",
			  database->path, cause_of(database, result));
	database->has_failed = true;
	return false;
}

int database_check(struct database *database, struct error *error)
{
	if (!database->has_failed)
		return 0;
	database->has_failed = false;
	*error = database->failure;
	return -1;
}

/*
 * Writers leave their log and its index in place, as a reader may have no right to make them. So a file that lacks
 * either is a copy that nobody writes, and is read without them unless the log holds something.
 */
static bool is_bare_copy(const char *path)
{
	AUTO(memory) char *real = realpath(path, NULL);
	AUTO(memory) char *log = format_text("%s-wal", real ?: path), *index = format_text("%s-shm", real ?: path);
	struct stat status;

	if (stat(log, &status))
		return errno == ENOENT;
	return !status.st_size && access(index, F_OK) && errno == ENOENT;
}

static void out_uri(struct out *uri, const char *path, enum database_mode mode)
{
	out_str(uri, *path == '/' ? "file:" : "file:./");
	for (const char *at = path; *at; at++)
		out_printf(uri, "%%%02x", (unsigned char)*at);
	if (mode == DATABASE_READ && is_bare_copy(path))
		out_str(uri, "?immutable=1");
}

struct database *database_open(const char *path, enum database_mode mode, struct error *error)
{
	struct database *database = NEW(struct database);
	int flags = mode == DATABASE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
	AUTO(out) struct out uri = { 0 };

	if (load_library(database, error)) {
		free(database);
		return NULL;
	}
	database->path = copy_text(path);
	database->writes = mode != DATABASE_READ;
	if (mode == DATABASE_IN_MEMORY)
		out_str(&uri, ":memory:");
	else
		out_uri(&uri, path, mode);
	if (note_result(database, database->open_v2(out_string(&uri), &database->handle,
						    flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL))) {
		database->busy_timeout(database->handle, PATIENCE_MS);
		database->file_control(database->handle, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){ 1 });
	}
	if (!database_check(database, error))
		return database;
	database_free(database);
	return NULL;
}

void database_free(struct database *database)
{
	FOR_EACH(prepared, &database->prepared)
		database->finalize(prepared->statement);
	database->close(database->handle);
	free(database->prepared.items);
	free(database->path);
	free(database);
}

void database_script(struct database *database, const char *sql)
{
	if (!database->has_failed)
		note_result(database, database->exec(database->handle, sql, NULL, NULL, NULL));
}

void database_begin(struct database *database, bool to_write)
{
	database_script(database, to_write ? "BEGIN IMMEDIATE" : "BEGIN");
}

int database_end(struct database *database, struct error *error)
{
	database_script(database, "COMMIT");
	if (!database->get_autocommit(database->handle))
		database->exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
	return database_check(database, error);
}

void database_checkpoint(struct database *database)
{
	database->exec(database->handle, "PRAGMA wal_checkpoint(PASSIVE)", NULL, NULL, NULL);
}

static sqlite3_stmt *statement_of(struct database *database, const char *sql)
{
	sqlite3_stmt *statement = NULL;

	FOR_EACH(prepared, &database->prepared)
		if (prepared->sql == sql)
			return prepared->statement;
	if (note_result(database, database->prepare_v2(database->handle, sql, -1, &statement, NULL)))
		PUSH(&database->prepared, (struct prepared){ sql, statement });
	return statement;
}

static int bind(const struct database *database, sqlite3_stmt *statement, int number, const struct parameter *parameter)
{
	sqlite3_destructor_type copy = SQLITE_TRANSIENT; // NOLINT(performance-no-int-to-ptr): SQLite's own constant

	switch (parameter->kind) {
	case PARAMETER_NUMBER:
		return database->bind_int64(statement, number, parameter->number);
	case PARAMETER_TEXT:
		return database->bind_text(statement, number, parameter->data, -1, copy);
	case PARAMETER_BYTES:
		return database->bind_blob(statement, number, parameter->data ?: "", (int)parameter->number, copy);
	default:
		return database->bind_null(statement, number);
	}
}

struct rows database_query(struct database *database, const char *sql, const struct parameter *parameters, size_t count)
{
	struct rows rows = { database, database->has_failed ? NULL : statement_of(database, sql) };

	for (size_t at = 0; rows.statement && at < count; at++)
		note_result(database, bind(database, rows.statement, (int)at + 1, &parameters[at]));
	return rows;
}

bool rows_next(struct rows *rows)
{
	struct database *database = rows->database;
	int result = rows->statement && !database->has_failed ? database->step(rows->statement) : SQLITE_DONE;

	if (result != SQLITE_ROW) {
		note_result(database, result);
		rows_cleanup(rows);
	}
	return result == SQLITE_ROW;
}

void rows_cleanup(struct rows *rows)
{
	if (rows->statement)
		rows->database->reset(rows->statement);
	rows->statement = NULL;
}

bool row_is_number(const struct rows *rows, int column)
{
	return rows->database->column_type(rows->statement, column) == SQLITE_INTEGER;
}

int64_t row_number(const struct rows *rows, int column)
{
	return rows->database->column_int64(rows->statement, column);
}

int64_t row_time(const struct rows *rows, int column)
{
	return MIN(MAX(row_number(rows, column), 0), INT64_MAX / MILLISECOND) * MILLISECOND;
}

const char *row_text(const struct rows *rows, int column)
{
	return (const char *)rows->database->column_text(rows->statement, column);
}

const uint8_t *row_bytes(const struct rows *rows, int column, size_t *size)
{
	const uint8_t *bytes = rows->database->column_blob(rows->statement, column);

	*size = rows->database->column_bytes(rows->statement, column);
	return bytes;
}

int64_t rows_first_number(struct rows rows)
{
	int64_t number = rows_next(&rows) ? row_number(&rows, 0) : 0;

	rows_cleanup(&rows);
	return number;
}

int64_t rows_run(struct rows rows)
{
	while (rows_next(&rows))
		continue;
	return rows.database->last_insert_rowid(rows.database->handle);
}
