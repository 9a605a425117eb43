/* The file that a command is to write. */
#pragma once

#include "base/replace.h"
#include "context/context.h"

/* For before the sweep: file_may_replace(), and the path is not the command's input. It may be NULL. */
int context_may_write(const struct context *context, const char *path, const struct file_kind *kind,
		      struct error *error);

/* The same for what is not text for a terminal, and cannot share standard output with --json. */
int context_may_save(const struct context *context, const char *path, const struct file_kind *kind,
		     struct error *error);
