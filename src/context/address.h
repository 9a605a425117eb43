/* Operands that say where a request goes. */
#pragma once

#include "context/access.h"

/*
 * Reads an operand as -L, -D or -G say. The SA is asked for the path to a port GUID, which gives its LID and SL.
 * A malformed operand is a usage error, found before any device is opened.
 */
int context_target(struct context *context, const char *operand, struct mad_target *target, struct error *error);

/* Reads a unicast LID. */
int lid_parse(const char *text, uint16_t *lid, struct error *error);
