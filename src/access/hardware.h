/* What NVIDIA's devices did not tell is no gap of a sweep, so a command that asked for it says so itself. */
#pragma once

#include "context/context.h"
#include "fabric/fabric.h"

/* Names it on stderr, if the reads (enum sweep_reads) have any of it. Gives whether that makes a result incomplete. */
bool context_warn_of_hardware(struct context *context, const struct fabric *fabric, unsigned reads);
