#pragma once

#include "base/out.h"
#include "routes/path.h"

void path_print_text(struct out *out, const struct path *paths, const struct path_ends *ends);
void path_print_json(struct out *out, const struct path *paths, const struct path_ends *ends);
