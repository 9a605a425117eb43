/* What the rules share that compare a link's counters with those of an older fabric. */
#pragma once

#include "diagnose/rules.h"

/* The same port in the older fabric, if the same cable was in it; else NULL. */
const struct port *port_as_it_was(const struct diagnosis *diagnosis, const struct port *port);

/* Whether both ends of the link had counters then, and have now. The old port may be NULL. */
bool link_has_history(const struct port *old, const struct port *port);

/* Notes that the rule could not run, unless so many links with a history are all that there are. */
void needs_history(const struct diagnosis *diagnosis, const struct rule *rule, size_t judged);

const char *duration_text(struct findings *findings, int64_t duration);
