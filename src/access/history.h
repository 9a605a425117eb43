/* The history that the options name: --history, else the demo's or the default file. */
#pragma once

#include "context/context.h"
#include "history/recorder.h"

/* The caller frees it. The default is below --sysroot, if that is given. */
char *context_history_path(const struct context *context);

struct history *context_open_history(struct context *context, struct error *error);
struct history *context_open_history_to_write(struct context *context, struct error *error);

/* The TIME at which a span starts. One in the future, as when last night is given today's date, would show no change.
 */
int parse_start(const char *subject, const char *text, int64_t *start, struct error *error);

/* The fabric as it was at a TIME. The subject is the option or the operand, for messages. */
struct source *context_history_source(struct context *context, const char *subject, const char *text,
				      struct error *error);

/* Of an argument that is a file or a TIME. A file of that name comes first. */
bool names_a_time(const char *text);

/* A sweep of the context's fabric that has just ended. */
int context_record(struct context *context, struct recorder *recorder, struct fabric *fabric, bool is_discovery,
		   struct recording *recording, struct error *error);

/* For --keep, which gives 0 if it was left out. */
int parse_keep(const char *text, int64_t *keep, struct error *error);
