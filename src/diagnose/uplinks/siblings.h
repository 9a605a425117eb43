/* Siblings are switches of one model and tier that are joined through the switches above them. */
#pragma once

#include "diagnose/rules.h"

struct sibling {
	const struct node *node;
	uint32_t sort, family; /* its tier and model; then its part of the fabric */
	unsigned uplinks, downlinks, unknown_links;
	unsigned lost_links; /* to switches, which another finding tells of */
	double gbps_down, gbps_up;
};

struct family {
	const struct sibling *members;
	size_t count;
	const struct sibling *model; /* the fullest of those with the usual number of uplinks */
};

typedef VECTOR(const struct sibling *) sibling_refs;

/* Reports these members, which have fewer uplinks than the model. */
void report_missing_uplinks(const struct diagnosis *diagnosis, const struct rule *rule, const struct family *family,
			    const sibling_refs *short_members);

/* Reports a family that has one switch fewer above it than the usual sibling of its tier has. */
void report_missing_parent(const struct diagnosis *diagnosis, const struct rule *rule, const struct family *family,
			   const struct sibling *usual, unsigned usual_parents);
