/* The way to the fabric that the options chose. It is opened at first use and closed with the context. */
#pragma once

#include "context/config.h"
#include "fabric/fabric.h"
#include "fabric/name_map.h"
#include "mad/engine.h"

/* Each of these gives NULL only with an error. */
struct engine *context_engine(struct context *context, struct error *error);
const struct config *context_config(struct context *context, struct error *error);

/* From --node-name-map, or else the system's map; empty if there is neither. */
const struct name_map *context_name_map(struct context *context, struct error *error);

void context_close(struct context *context);

/* For a report. The caller frees it. */
char *context_fabric_title(const struct context *context, const struct fabric *fabric);
