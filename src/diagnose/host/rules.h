/* What is wrong with this machine's devices. A warning or an error is reason to keep jobs off the node. */
#pragma once

#include "diagnose/accept.h"
#include "diagnose/host/expect.h"
#include "diagnose/registry.h"
#include "host/fields.h"
#include "host/state.h"

struct host_diagnosis {
	const struct host *host; /* read with host_parts_to_check() */
	struct findings *findings;
	const struct expectations *expectations;
	const struct acceptance *acceptance; /* no rule keeps silent for one that is skipped */
	struct host_state *state;	     /* what earlier checks saw, which the rules bring up to date; or NULL */
	uint64_t quiet_seconds;		     /* what happened longer ago than this is no reason to drain */
};

enum { DEFAULT_QUIET_SECONDS = 3600 };

#define NEEDS_ROOT "only root may read it"

/* It always has HOST_IDENTITY, HOST_LINK, HOST_PCI and HOST_ROLES. */
unsigned host_parts_to_check(bool has_state);

/* Runs every family of the host and sorts what they found. */
void diagnose_host(const struct host_diagnosis *diagnosis);

/* Makes one finding of those that have one cause. Call it after what is skipped or accepted is gone. */
void host_join_by_cause(const struct host_diagnosis *diagnosis);

/* Adds to a finding's ports, and gives the finding back. A NULL port stands for the whole device. */
struct finding *at_host_port(const struct host_diagnosis *diagnosis, const struct host_device *device,
			     const struct host_port *port, struct finding *finding);

/* Whether an earlier family has reported this rule at the port, and the rule is not skipped. */
bool host_port_has_finding(const struct host_diagnosis *diagnosis, const struct host_device *device,
			   const struct host_port *port, const char *rule);

/* Whether expectation-unmet has said that this port falls short of a term, such as "mtu". */
bool host_port_is_short_of(const struct host_diagnosis *diagnosis, const struct host_device *device,
			   const struct host_port *port, const char *term);

/* Reports value-unread. */
void host_value_unread(const struct host_diagnosis *diagnosis, const struct host_device *device,
		       const struct host_port *port, const char *what);
