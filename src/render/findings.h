/* Sorted findings as text, which groups them, and as JSON, which does not. */
#pragma once

#include "base/json.h"
#include "diagnose/registry.h"
#include "fabric/fabric.h"

/* The findings, the rules that could not run, and the verdict. Unless all are wanted, long groups are cut. */
void findings_print_text(struct out *out, const struct findings *findings, bool all);

/* Only the last two of those. */
void findings_print_verdict(struct out *out, const struct findings *findings);

/* The members of a check's document. */
void findings_put_json(struct json *json, const struct findings *findings);

/* The PORT of all native JSON. */
void json_put_finding_port(struct json *json, const char *key, const struct finding_port *port);
void json_put_port(struct json *json, const char *key, uint64_t guid, unsigned number, const char *name);
void json_put_fabric_port(struct json *json, const char *key, const struct port *port); /* NULL is null */

/* A line for each rule of the scope, for --help. */
void rules_print_text(struct out *out, enum rule_scope scope);
