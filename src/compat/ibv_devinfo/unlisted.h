/* libibverbs leaves out, without a word, a device that has no device file or no provider. */
#pragma once

#include "context/context.h"
#include "source/verbs/verbs.h"

bool verbs_has_device(const struct verbs *verbs, const char *wanted);

/* Of one device, or of all if that is NULL. */
void warn_of_unlisted(struct context *context, const struct verbs *verbs, const char *only);
