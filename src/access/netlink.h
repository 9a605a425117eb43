#pragma once

#include "context/context.h"
#include "nldev/client.h"

/* A client, for the caller to free, on the host that the options chose. A file or a sysroot has no kernel to ask. */
struct netlink *context_open_nldev(const struct context *context, struct error *error);
