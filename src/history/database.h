/*
 * SQLite, loaded at need so that no other command pays for it. The first failure is remembered, and all that follows
 * does nothing: so a caller asks once, with database_check(), and a transaction with a failure in it never commits.
 */
#pragma once

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"

enum database_mode { DATABASE_READ, DATABASE_WRITE, DATABASE_IN_MEMORY };

struct database;

/* To write, the file is made if it is not there. To read needs no right to write, to the file or to its folder. */
struct database *database_open(const char *path, enum database_mode mode, struct error *error);
void database_free(struct database *database);
DEFINE_AUTO(database)

/* Reports the first failure since the last call, with the file's name. */
int database_check(struct database *database, struct error *error);

/* Failures like any other: one of the caller's own, and rows that make no sense. */
void database_fail(struct database *database, const struct error *error);
void database_damaged(struct database *database, const char *what);

/* Any number of statements. */
void database_script(struct database *database, const char *sql);

/* What is read within one transaction is of one moment. To write, it waits a while for another writer. */
void database_begin(struct database *database, bool to_write);
int database_end(struct database *database, struct error *error); /* commits, or after a failure rolls back */

/* Moves the log into the file and onto the disk, as far as readers allow. What it cannot move stays in the log. */
void database_checkpoint(struct database *database);

/* A value for a "?". Zeroed, it is NULL. */
struct parameter {
	enum { PARAMETER_NULL, PARAMETER_NUMBER, PARAMETER_TEXT, PARAMETER_BYTES } kind;
	int64_t number; /* or the size of the bytes */
	const void *data;
};

#define SQL_NULL ((struct parameter){ PARAMETER_NULL })
#define SQL_NUMBER(number) ((struct parameter){ PARAMETER_NUMBER, (int64_t)(number) })
#define SQL_TIME(time) SQL_NUMBER((time) / MILLISECOND)
#define SQL_TEXT(text) ((struct parameter){ PARAMETER_TEXT, 0, (text) })
#define SQL_BYTES(bytes, size) ((struct parameter){ PARAMETER_BYTES, (int64_t)(size), (bytes) })

/* A statement's rows. AUTO(rows) ends a local one; until then its SQL cannot be run again. */
struct rows {
	struct database *database;
	struct sqlite3_stmt *statement;
};

/* The SQL must be a literal: it is prepared once, and known by its address. */
struct rows database_query(struct database *database, const char *sql, const struct parameter *parameters,
			   size_t count);
#define QUERY(database, sql, ...) \
	database_query(database, sql, (const struct parameter[]){ SQL_NULL, __VA_ARGS__ } + 1, \
		       sizeof((const struct parameter[]){ SQL_NULL, __VA_ARGS__ }) / sizeof(struct parameter) - 1)

bool rows_next(struct rows *rows);
void rows_cleanup(struct rows *rows);

/* Of the present row. Text and bytes last until the next, and are NULL for NULL. */
bool row_is_number(const struct rows *rows, int column);
int64_t row_number(const struct rows *rows, int column);
int64_t row_time(const struct rows *rows, int column); /* stored in milliseconds */
const char *row_text(const struct rows *rows, int column);
const uint8_t *row_bytes(const struct rows *rows, int column, size_t *size);

/* Each of these ends the rows. */
int64_t rows_first_number(struct rows rows); /* 0 if there is none */
int64_t rows_run(struct rows rows);	     /* gives the id of the row that was inserted last */

#define SELECT_NUMBER(...) rows_first_number(QUERY(__VA_ARGS__))
#define EXECUTE(...) rows_run(QUERY(__VA_ARGS__))
