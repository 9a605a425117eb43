/* Requests without callbacks: submit some, run the engine, then look at the replies. */
#pragma once

#include "mad/engine.h"

/* Submits the request; engine_run() fills the reply, which then owns its bytes. AUTO(mad_reply) frees a local one. */
void mad_collect(struct engine *engine, const struct mad_request *request, struct mad_reply *reply);
void mad_reply_cleanup(struct mad_reply *reply);

/* 0 if the reply was read; else an error that names the attribute, the target and the cause. */
int mad_require(const struct mad_reply *reply, const struct mad_target *target, struct error *error);

/* Collect, run and require. The reply's state tells a failed request from a broken source. */
int mad_query(struct engine *engine, const struct mad_request *request, struct mad_reply *reply, struct error *error);

/* Why a reading was not read: "no answer", "the request is invalid", ... */
const char *mad_cause(const struct reading *reading);
