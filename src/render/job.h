#pragma once

#include "base/json.h"
#include "diagnose/job/job.h"

/* As a hostlist. The names are not yet escaped. */
void describe_host_names(struct out *text, struct host_names hosts);
void json_put_host_names(struct json *json, const char *key, struct host_names hosts);

void job_print_text(struct out *out, const struct job_summary *job);
void job_put_json(struct json *json, const struct job_summary *job);
