/* Forgets what is older than the history is to keep. */
#pragma once

#include "history/store.h"

/*
 * Within a transaction. To keep 0 is to keep what the file was last told to, or else 90 days. Gives whether facts were
 * forgotten too, so that a state must be loaded anew.
 */
bool history_prune(struct history *history, struct moment now, int64_t keep);
