#include "history/recorder.h"

#include "history/changes.h"
#include "history/hardware.h"
#include "history/prune.h"

/* The time from the last sweep in the file to this one. */
struct pause {
	struct moment last;
	int64_t length;
	bool is_certain; /* it was not measured across a boot */
	int64_t pace;	 /* at which sweeps came before it */
	int64_t served;	 /* the last sweep that a server added */
};

int refuse_other_fabric(const char *name, struct error *error)
{
	return fail(error,
		    "%s is the history of another fabric, and was left as it is: give this one its own with --history",
		    name);
}

static struct pause pause_before(struct history *history, const struct clocks *clocks)
{
	struct pause pause = { .last = history_last(history),
			       .pace = SELECT_NUMBER(history->database, "SELECT pace FROM writer") * MILLISECOND,
			       .served = SELECT_NUMBER(history->database, "SELECT served FROM writer") };

	pause.length = pause.last.id ? clocks->time - pause.last.time : 0;
	pause.is_certain = clocks_since_last_sweep(clocks, history, &pause.length) || !*clocks->boot;
	return pause;
}

/* After a boot the clock may be anywhere, and must not age the history by years. */
static struct moment moment_after(const struct pause *pause, const struct clocks *clocks)
{
	int64_t length = pause->is_certain ? pause->length : MIN(pause->length, DAY);

	return (struct moment){ pause->last.id + MAX(length / MILLISECOND, 1),
				clocks->time / MILLISECOND * MILLISECOND };
}

/* A server that stops leaves a gap at once. The pace of `record` is only guessed, from the pause before. */
static bool was_unwatched(const struct recorder *recorder, const struct pause *pause)
{
	bool was_served = pause->last.id && pause->served == pause->last.id;
	bool is_restart = recorder->interval && (!recorder->last_own || recorder->was_interrupted);

	if (was_served)
		return pause->length > (is_restart ? 2 * pause->pace : MAX(3 * pause->pace, MINUTE));
	return pause->length > (pause->pace ? MIN(MAX(3 * pause->pace, 10 * MINUTE), 2 * HOUR) : 2 * HOUR);
}

static void leave_word(const struct recorder *recorder, const struct recording *recording, const struct pause *pause)
{
	int64_t pace = recorder->interval ?: recording->other_goes_on ? pause->pace : MAX(pause->length, 0);

	EXECUTE(recorder->history->database, "UPDATE writer SET boot = ?, uptime = ?, pace = ?, served = ?",
		SQL_TEXT(recording->clocks.boot), SQL_TIME(recording->clocks.uptime), SQL_TIME(pace),
		SQL_NUMBER(recorder->interval ? recording->moment.id : pause->served));
}

static void store_events(struct recorder *recorder, const struct events *events, struct moment before,
			 struct moment now)
{
	FOR_EACH(at, &events->list) {
		struct event *event = *at;

		event->sweep = now.id;
		event->time = event->until = now.time;
		if (event->id)
			event_store_more_links(recorder->history, event);
		else if (event_is(event, EVENT_ERRORS))
			episodes_add_errors(&recorder->episodes, recorder->history, event, before);
		else
			event_store(recorder->history, event);
	}
}

static bool has_lost_sight(const struct events *events)
{
	return ANY(event, &events->list, event_is(*event, "node-unseen"));
}

static int add_changes(struct recorder *recorder, struct recording *recording, const struct pause *pause,
		       struct error *error)
{
	struct history *history = recorder->history;
	AUTO(update) struct update update = update_of(&recorder->state, history, recording->fabric);
	AUTO(events) struct events events = { 0 };
	struct moment now = recording->moment;
	bool has_gap = was_unwatched(recorder, pause);

	if (!update.is_of_counters_only && !state_is_of(&recorder->state, recording->fabric))
		return refuse_other_fabric(history->name, error);
	if (changes_find(&events, &(struct comparison){ history, &recorder->state, &update, recording->names, now },
			 error))
		return -1;
	recording->is_in_doubt = recorder->interval && !recorder->has_doubted && has_lost_sight(&events);
	recorder->has_doubted = recording->is_in_doubt;
	if (recording->is_in_doubt)
		return 0;
	if (has_gap)
		event_store(history, &(struct event){ .sweep = now.id,
						      .time = now.time - pause->length,
						      .until = now.time,
						      .name = EVENT_UNWATCHED });
	/* A port that has lost its module is named with the one that it had. */
	FOR_EACH(event, &events.list)
		hardware_describe(&recorder->state, &events, *event);
	update_store(&update, &recorder->state, history, now);
	FOR_EACH(event, &events.list)
		if (!update.is_of_counters_only && !event_is(*event, "link-removed"))
			hardware_describe(&recorder->state, &events, *event);
	store_events(recorder, &events, has_gap ? (struct moment){ 0 } : pause->last, now);
	recording->events = events.list.count;
	recording->is_in_flux = routes_were_in_flux(history, now);
	return 0;
}

static void catch_up(struct recorder *recorder, struct moment last)
{
	if (recorder->is_in_step && recorder->state.moment.id == last.id)
		return;
	state_load(&recorder->state, recorder->history, last, ALL_PARTS);
	episodes_load(&recorder->episodes, recorder->history, last);
	recorder->is_in_step = true;
}

static int add_sweep(struct recorder *recorder, struct recording *recording, struct error *error)
{
	struct history *history = recorder->history;
	struct pause pause = pause_before(history, &recording->clocks);
	struct moment now = recording->moment = moment_after(&pause, &recording->clocks);
	int64_t step = pause.last.id ? now.time - pause.last.time - pause.length : 0;

	recording->is_first = !pause.last.id;
	recording->clock_step = llabs(step) > 2 * SECOND + pause.length / 1000 ? step : 0;
	recording->other_goes_on = pause.served && pause.served != recorder->last_own &&
				   (now.id - pause.served) * MILLISECOND <= 3 * pause.pace;
	/* Against newer values, older ones would pass for cleared counters and for changes that were undone. */
	recording->is_overtaken =
		pause.last.id != recorder->last_own && pause.is_certain && pause.length <= recording->age;
	if (recording->is_overtaken)
		return 0;
	catch_up(recorder, pause.last);
	if (database_check(history->database, error) || add_changes(recorder, recording, &pause, error))
		return -1;
	if (recording->is_in_doubt)
		return 0;
	leave_word(recorder, recording, &pause);
	recorder->is_in_step = !history_prune(history, now, recorder->keep);
	return 0;
}

/* What was rolled back must be forgotten too. People copy the file without its log, so that is kept empty. */
static int commit(struct recorder *recorder, struct error *error)
{
	if (database_end(recorder->history->database, error)) {
		recorder->is_in_step = false;
		return -1;
	}
	database_checkpoint(recorder->history->database);
	return 0;
}

int recorder_read_hardware(struct recorder *recorder, struct fabric *fabric, struct engine *engine, struct error *error)
{
	history_begin(recorder->history, false);
	catch_up(recorder, history_last(recorder->history));
	if (commit(recorder, error))
		return -1;
	return state_is_of(&recorder->state, fabric)
		       ? hardware_read_where_changed(&recorder->state, fabric, engine, error)
		       : 0;
}

int recorder_add_sweep(struct recorder *recorder, struct recording *recording, struct error *error)
{
	struct database *database = recorder->history->database;

	history_begin(recorder->history, true);
	if (database_check(database, error) || add_sweep(recorder, recording, error))
		database_fail(database, error);
	if (commit(recorder, error))
		return -1;
	if (!recording->is_overtaken && !recording->is_in_doubt) {
		recorder->last_own = recording->moment.id;
		recorder->fabric = recording->fabric;
		recorder->was_interrupted = false;
	}
	return 0;
}

int recorder_add_findings(struct recorder *recorder, const struct findings *findings, bool has_window,
			  struct error *error)
{
	struct history *history = recorder->history;

	history_begin(history, true);
	if (history_last(history).id == recorder->last_own)
		episodes_add_findings(&recorder->episodes, history,
				      &(struct verdict){ &recorder->state, recorder->fabric, findings, has_window });
	return commit(recorder, error);
}

void recorder_cleanup(struct recorder *recorder)
{
	episodes_cleanup(&recorder->episodes);
	state_cleanup(&recorder->state);
	history_cleanup(&recorder->history);
	recorder->history = NULL;
	recorder->is_in_step = false;
}
