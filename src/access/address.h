/* Operands that say where a request goes. */
#pragma once

#include "access/fabric.h"

/*
 * Reads an operand as -L, -D or -G say. The SA is asked for the path to a port GUID, which gives its LID and SL.
 * A malformed operand is a usage error, found before any device is opened.
 */
int context_target(struct context *context, const char *operand, struct mad_target *target, struct error *error);

/* These read a unicast LID and a port GUID. */
int lid_parse(const char *text, uint16_t *lid, struct error *error);
int guid_parse(const char *text, uint64_t *guid, struct error *error);
