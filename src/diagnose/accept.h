/* The rules that a site skips, and the findings that it knows of and accepts. */
#pragma once

#include "base/file.h"
#include "base/options.h"
#include "diagnose/registry.h"

enum { ANY_PORT = -1 };

struct accepted_place {
	const char *node; /* a name, a name's first word or a GUID in 16 digits; "" for anywhere */
	int port;
	const char *rule;
	const char *path;
	unsigned line;
};

/* With only its scopes set, it accepts nothing. AUTO(acceptance) frees a local one. */
struct acceptance {
	unsigned scopes; /* of the rules that it may name */
	struct arena arena;
	VECTOR(struct accepted_place) places; /* sorted */
	VECTOR(const struct rule *) skipped;
};

/* Adds lines of "RULE [NODE [port N]]", such as the headings of findings. */
int acceptance_parse(struct acceptance *acceptance, struct file *file, struct error *error);

/* Adds rules, given by name with commas between. */
int acceptance_skip(struct acceptance *acceptance, const char *names, struct error *error);

bool acceptance_skips(const struct acceptance *acceptance, const struct rule *rule);

/* Takes out what is skipped or accepted. What makes the findings incomplete stays so. */
void acceptance_apply(const struct acceptance *acceptance, enum rule_scope scope, struct findings *findings);

/* A node or a device that a line could name. */
struct acceptable_node {
	uint64_t guid;
	const char *name;
	unsigned last_port;
};

typedef VECTOR(struct acceptable_node) acceptable_nodes;

/*
 * Fails for a line that names one of these nodes and can never match. A node that is not there may only be switched
 * off, so the first such line is just described in *note, which is otherwise left empty.
 */
int acceptance_verify(const struct acceptance *acceptance, const acceptable_nodes *nodes,
		      const struct findings *findings, struct out *note, struct error *error);

void acceptance_cleanup(struct acceptance *acceptance);

/* For the files of this folder. */
void acceptance_sort(struct acceptance *acceptance);
#define GUID_AS_NODE "0x%016" PRIx64
