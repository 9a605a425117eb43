/* What the operations of smpquery share. Each reads all that it needs before it prints. */
#pragma once

#include "compat/target_node.h"

struct smp_job {
	struct target_node node;
	uint8_t port;
	bool extended_speeds;
};

int show_pkey_table(struct smp_job *job, struct error *error);
int show_guid_table(struct smp_job *job, struct error *error);
int show_sl_to_vl_table(struct smp_job *job, struct error *error);
int show_vl_arbitration(struct smp_job *job, struct error *error);
