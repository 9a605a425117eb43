#include "history/episodes.h"

#include <stdio.h>

#include "history/allowance.h"
#include "history/hardware.h"
#include "history/load.h"
#include "history/pasts.h"

/* A finding of the whole fabric may name every port. */
enum { MOST_PORTS = 256 };

/* A finding is known by its rule and by its link, or else its first port: the ports that suffer from it may vary. */
struct episode_key {
	char rule[48]; /* empty for errors */
	struct end {
		uint64_t guid, number;
	} ends[2];
};

struct episode {
	struct episode_key key;
	struct end first_end; /* of its last event, as the next three */
	int64_t id, run, until;
	int64_t seen; /* the last sweep that had the finding */
	bool is_error;
	struct allowance allowance;
	UT_hash_handle hh;
};

static struct end end_of(const struct event *event, size_t at)
{
	return at < event->ports.count ? (struct end){ event->ports.items[at].guid, event->ports.items[at].number }
				       : (struct end){ 0 };
}

static struct episode *episode_of(struct episodes *episodes, const struct event *event)
{
	bool is_of_the_subnet = event->rule && strcmp(event->rule, "no-sm") == 0;
	struct end first = is_of_the_subnet ? (struct end){ 0 } : end_of(event, 0);
	struct end second = event->is_link ? end_of(event, 1) : (struct end){ 0 };
	bool is_in_order = (COMPARE(first.guid, second.guid) ?: COMPARE(first.number, second.number)) < 0;
	struct episode_key key = { .ends = { is_in_order ? first : second, is_in_order ? second : first } };
	struct episode *episode;

	snprintf(key.rule, sizeof(key.rule), "%s", event->rule ?: "");
	HASH_FIND(hh, episodes->by_key, &key, sizeof(key), episode);
	if (!episode) {
		episode = NEW(struct episode);
		episode->key = key;
		HASH_ADD(hh, episodes->by_key, key, sizeof(key), episode);
	}
	return episode;
}

static bool is_error(const struct event *event)
{
	return event->severity && strcmp(event->severity, severity_name(SEVERITY_ERROR)) == 0;
}

static void note_event(struct episode *episode, const struct event *event)
{
	episode->first_end = end_of(event, 0);
	episode->id = event->id;
	episode->run = event->continues ?: event->id;
	episode->until = event->until;
	episode->is_error = is_error(event);
}

void episodes_load(struct episodes *episodes, struct history *history, struct moment last)
{
	AUTO(events) struct events events = { 0 };

	episodes_cleanup(episodes);
	events_load(&events, history, EVENT_ERRORS, last.time - ALLOWANCE_SPAN, STILL_OPEN);
	events_load(&events, history, EVENT_FINDING, last.time - ALLOWANCE_SPAN, STILL_OPEN);
	FOR_EACH(event, &events.list) {
		struct episode *episode = episode_of(episodes, *event);

		allowance_take(&episode->allowance, (*event)->sweep);
		note_event(episode, *event);
	}
}

void episodes_cleanup(struct episodes *episodes)
{
	struct episode *episode = episodes->by_key;

	HASH_CLEAR(hh, episodes->by_key);
	for (struct episode *next; episode; episode = next) {
		next = episode->hh.next;
		free(episode);
	}
}

static void turn_like(struct event *event, const struct episode *episode)
{
	struct event_port first = event->ports.items[0];

	if (!event->is_link || event_port_is(&first, episode->first_end.guid, episode->first_end.number))
		return;
	event->ports.items[0] = event->ports.items[1];
	event->ports.items[1] = first;
	FOR_EACH(gain, &event->gains)
		gain->end = !gain->end;
}

void episodes_add_errors(struct episodes *episodes, struct history *history, struct event *errors, struct moment before)
{
	struct episode *episode = episode_of(episodes, errors);
	bool is_unbroken = episode->id && before.id && episode->until == before.time;
	bool is_allowed = allowance_take(&episode->allowance, errors->sweep);

	if (is_unbroken || !is_allowed)
		turn_like(errors, episode);
	if (is_allowed) {
		errors->continues = is_unbroken ? episode->run : 0;
		event_store(history, errors);
		note_event(episode, errors);
	} else {
		errors->id = episode->id;
		episode->until = errors->until;
		event_store_more_gains(history, errors);
	}
}

/* These only say again what other events have said. */
static bool is_retold(const struct finding *finding)
{
	return IS_ONE_OF(finding->rule->name, "errors-in-history", "node-lost", "link-lost", "link-restarted") ||
	       (finding_is(finding, "discards") && finding->severity == SEVERITY_INFO);
}

/* These pass by themselves while routes are mended or a node boots. They start if they outlast that. */
static bool may_pass(const struct finding *finding)
{
	return IS_ONE_OF(finding->rule->name, "counters-unread", "attribute-unread", "link-not-active", "unresponsive",
			 "no-lid", "discards");
}

static bool is_of_booting_node(struct pasts *pasts, struct history *history, const struct verdict *verdict,
			       const struct event *event)
{
	const struct port *port = event->ports.count ? fabric_port_of_event(verdict->fabric, event->ports.items) : NULL;

	if (!port || !port->number || port->peer)
		return false;
	pasts_load(pasts, history, verdict->fabric, verdict->state->moment);
	return port_is_waiting(pasts, port);
}

static struct event *event_of_finding(struct events *events, const struct finding *finding, struct moment now)
{
	struct event *event = events_add(events, EVENT_FINDING);

	event->sweep = now.id;
	event->time = now.time;
	event->until = STILL_OPEN;
	event->rule = finding->rule->name;
	event->severity = severity_name(finding->severity);
	event->message = finding->message;
	event->advice = finding->advice;
	event->is_link = finding->is_link && finding->ports.count == 2;
	for (const struct finding_port *port = finding->ports.items;
	     event->ports.count < MIN(finding->ports.count, MOST_PORTS); port++)
		PUSH(&event->ports, (struct event_port){ port->guid, port->number, port->name });
	return event;
}

static void set_end(struct history *history, struct episode *episode, int64_t until)
{
	episode->until = until;
	EXECUTE(history->database, "UPDATE events SET until = max(time, ?) WHERE id = ?", SQL_TIME(until),
		SQL_NUMBER(episode->id));
}

static void go_on(struct history *history, const struct state *state, struct episode *episode, struct events *events,
		  struct event *event)
{
	episode->seen = event->sweep;
	if (episode->until != STILL_OPEN && allowance_take(&episode->allowance, event->sweep)) {
		hardware_describe(state, events, event);
		event_store(history, event);
		note_event(episode, event);
	}
	if (episode->until != STILL_OPEN)
		set_end(history, episode, STILL_OPEN);
	if (is_error(event) && !episode->is_error)
		EXECUTE(history->database, "UPDATE events SET severity = ?, message = ? WHERE id = ?",
			SQL_TEXT(event->severity), SQL_TEXT(event->message), SQL_NUMBER(episode->id));
	episode->is_error |= is_error(event);
}

static bool is_not_run(const struct findings *findings, const char *rule)
{
	return ANY(entry, &findings->not_run, strcmp(entry->rule, rule) == 0);
}

void episodes_add_findings(struct episodes *episodes, struct history *history, const struct verdict *verdict)
{
	const struct findings *findings = verdict->findings;
	struct moment now = verdict->state->moment;
	bool is_in_flux = routes_were_in_flux(history, now);
	AUTO(events) struct events events = { 0 };
	AUTO(pasts) struct pasts pasts = { 0 };

	FOR_EACH(finding, &findings->list) {
		if (is_retold(*finding))
			continue;

		struct event *event = event_of_finding(&events, *finding, now);
		struct episode *episode = episode_of(episodes, event);
		bool must_wait = episode->until != STILL_OPEN && may_pass(*finding) &&
				 (is_in_flux || is_of_booting_node(&pasts, history, verdict, event));

		if (!must_wait)
			go_on(history, verdict->state, episode, &events, event);
	}

	/* A rule that could not look has not seen its findings end. */
	bool is_half_blind = !findings->summary.ports_read || !verdict->has_window || is_in_flux;

	for (struct episode *episode = episodes->by_key; episode; episode = episode->hh.next)
		if (episode->until == STILL_OPEN && episode->seen != now.id &&
		    !(is_half_blind && is_not_run(findings, episode->key.rule)))
			set_end(history, episode, now.time);
}
