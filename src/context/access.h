/* The way to the fabric that the options chose. It is opened at first use and closed with the context. */
#pragma once

#include "context/context.h"
#include "mad/engine.h"

struct engine *context_engine(struct context *context, struct error *error);

void context_close(struct context *context);
