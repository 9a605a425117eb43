/* Reads consecutive blocks of a switch's table. */
#pragma once

#include "mad/engine.h"

/* The caller provides the room, and keeps it and the run in place until engine_run() returns. */
struct block_run {
	const struct record *record;
	struct mad_target target;
	uint32_t first_modifier;
	unsigned count;
	uint8_t *states;	/* enum value_state, for each block */
	uint8_t *bytes;		/* record->size for each block */
	struct reading failure; /* the first block that was not read; without a record if there is none */

	struct engine *engine;
	unsigned asked;
};

void block_run_submit(struct block_run *run, struct engine *engine);
