#include "history/prune.h"

#define DEFAULT_KEEP (90 * DAY)

/* Old versions do no harm but to the file's size, and finding them takes a look at each fact. */
enum { TIDYINGS_IN_KEEP = 45 };

#define OLD_EVENTS "(SELECT id FROM events INDEXED BY events_by_end WHERE until < ?1 AND sweep <= ?2)"

static void forget_events(struct database *database, struct moment horizon)
{
	static const char *const steps[] = {
		"DELETE FROM event_places WHERE event IN " OLD_EVENTS,
		"DELETE FROM event_gains WHERE event IN " OLD_EVENTS,
		"DELETE FROM events WHERE id IN " OLD_EVENTS,
	};

	for (size_t at = 0; at < COUNT_OF(steps); at++)
		EXECUTE(database, steps[at], SQL_TIME(horizon.time), SQL_NUMBER(horizon.id));
}

/* The version that was in force at the first sweep stays. A node goes if it has been absent since before then. */
static void forget_facts(struct database *database, int64_t first)
{
	EXECUTE(database,
		"DELETE FROM versions WHERE (fact, sweep) IN (SELECT fact, sweep FROM facts CROSS JOIN versions"
		" ON fact = id AND sweep < (SELECT max(sweep) FROM versions WHERE fact = id AND sweep <= ?))",
		SQL_NUMBER(first));
	EXECUTE(database, "DELETE FROM nodes WHERE id IN (SELECT node FROM facts"
			  " WHERE attribute = (SELECT id FROM attributes WHERE key = 'presence')"
			  " AND NOT EXISTS (SELECT 1 FROM versions WHERE fact = facts.id AND length(bytes) > 0))");
	database_script(
		database,
		"DELETE FROM versions WHERE fact IN (SELECT id FROM facts WHERE node NOT IN (SELECT id FROM nodes));"
		"DELETE FROM drafts WHERE fact IN (SELECT id FROM facts WHERE node NOT IN (SELECT id FROM nodes));"
		"DELETE FROM facts WHERE node NOT IN (SELECT id FROM nodes);"
		"DELETE FROM places WHERE id NOT IN (SELECT place FROM event_places);");
	EXECUTE(database, "UPDATE writer SET tidied = ?", SQL_NUMBER(first));
}

/* The file remembers it, so that one `record` by hand does not cut a year to 90 days. */
static int64_t settle_keep(struct database *database, int64_t given)
{
	if (given)
		EXECUTE(database, "UPDATE writer SET keep = ?", SQL_TIME(MAX(given, MILLISECOND)));

	AUTO(rows) struct rows rows = QUERY(database, "SELECT keep FROM writer WHERE keep > 0");

	return rows_next(&rows) ? row_time(&rows, 0) : DEFAULT_KEEP;
}

/* Both clocks must agree that something is old, so that one which leaps ahead costs nothing. */
bool history_prune(struct history *history, struct moment now, int64_t given_keep)
{
	struct database *database = history->database;
	int64_t keep = settle_keep(database, given_keep);
	struct moment horizon = { now.id - keep / MILLISECOND, now.time - keep };
	int64_t first =
		SELECT_NUMBER(database, "SELECT id FROM sweeps WHERE id <= ? AND +time <= ? ORDER BY id DESC LIMIT 1",
			      SQL_NUMBER(horizon.id), SQL_TIME(horizon.time));

	if (!first)
		return false;
	EXECUTE(database, "DELETE FROM sweeps WHERE id < ?", SQL_NUMBER(first));
	forget_events(database, horizon);
	if (first - SELECT_NUMBER(database, "SELECT tidied FROM writer") <= keep / MILLISECOND / TIDYINGS_IN_KEEP)
		return false;
	forget_facts(database, first);
	return true;
}
