/* The events of a history, and its most troubled links. */
#pragma once

#include "history/query.h"
#include "render/selection/selection.h"

/* A row is an event as seen from one of its ports. */
extern const struct properties event_columns;

/* Keeps those for which the filters hold at any port, from either end of any link. */
void events_filter(struct events *events, const struct selection *selection);

void events_print_text(struct out *out, const struct events *events);
void events_print_csv(struct out *out, const struct events *events, bool hide_headers);
void events_put_json(struct json *json, const struct events *events);	     /* into the open array */
void events_put_newest_json(struct json *json, const struct events *events); /* the members "left_out" and "events" */

/* The members that say what a history covers. */
void coverage_put_json(struct json *json, struct moment first, struct moment last);

void troubles_print(struct out *out, const trouble_list *troubles, bool as_csv);
void troubles_put_json(struct json *json, const trouble_list *troubles); /* the member "links" */

/* The event in words, not yet escaped: where it was, and the rest. */
void event_describe_place(struct out *text, const struct event *event);
void event_describe(struct out *text, const struct event *event);
