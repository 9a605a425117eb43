/* Times as people type and read them. All are nanoseconds, since the epoch unless they are spans. */
#pragma once

#include "base/clock.h"
#include "base/json.h"

#define TIME_FORMS "a span back from now (90s, 8h, 2d) or a local time (2027-01-05 03:00, 03:00)"

/* "90s", "8h", "1d12h". The usage errors of both name the subject. */
int parse_span(const char *subject, const char *text, int64_t *span, struct error *error);

/* A span back from now; a local date, time of day or both; RFC 3339; or "now". A time of day is the last such one. */
int parse_time(const char *subject, const char *text, int64_t now, int64_t *time, struct error *error);
bool is_time(const char *text);

void out_local_time(struct out *out, int64_t time); /* 2027-01-05 03:00:00 */
void out_rfc3339(struct out *out, int64_t time);    /* 2027-01-05T02:00:00.000Z */
void out_span(struct out *out, int64_t span);	    /* 40 s, 12 min, 8.0 h, 3.5 days */

void json_put_time(struct json *json, const char *key, int64_t time);
void json_put_time_if_known(struct json *json, const char *key, int64_t time); /* 0 is null */
