/* What a check does otherwise for a job. */
#pragma once

#include "access/job.h"
#include "context/context.h"

/*
 * Before the fabric is opened. With a history, *since gets the job's start as a TIME, which the caller frees, and a job
 * that is over turns the context to the first sweep after its end. Else *since stays NULL.
 */
void check_turn_to_job(struct context *context, const struct job *job, char **since);
