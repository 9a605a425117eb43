#pragma once

#include "source/file/draft.h"
#include "source/file/load.h"

/* Whether the text is the output of iblinkinfo. */
bool is_link_list(const struct file *file);

/* Reads it from the draft's file. */
void draft_link_list(struct draft *draft);
