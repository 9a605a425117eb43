/* What is wrong with this machine's devices. A warning or an error is reason to keep jobs off the node. */
#pragma once

#include "diagnose/host/expect.h"
#include "diagnose/registry.h"
#include "host/fields.h"
#include "host/state.h"

struct host_diagnosis {
	const struct host *host; /* read with host_parts_to_check() */
	struct findings *findings;
	const expectation_list *expectations;
	struct host_state *state; /* what earlier checks saw, which the rules bring up to date; or NULL */
};

unsigned host_parts_to_check(bool has_state);

/* Runs every family of the host and sorts what they found. */
void diagnose_host(const struct host_diagnosis *diagnosis);

/* Adds to a finding's ports, and gives the finding back. A NULL port stands for the whole device. */
struct finding *at_host_port(const struct host_diagnosis *diagnosis, const struct host_device *device,
			     const struct host_port *port, struct finding *finding);

/* Reports value-unread. */
void host_value_unread(const struct host_diagnosis *diagnosis, const struct host_device *device,
		       const struct host_port *port, const char *what);
