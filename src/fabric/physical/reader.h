/* Reads each node's hardware as soon as its LID is known. For the sweeps alone. */
#pragma once

#include "fabric/sweep.h"

/* Zeroed but for the first three, it is ready. */
struct physical_reader {
	struct fabric *fabric;
	struct engine *engine;
	unsigned reads;
	bool is_hurried;

	struct arena arena;
	struct turn *latest_turns; /* by node */
	struct model *models;
};

/* All that an end port speaks for, once it is described. */
void physical_reader_add(struct physical_reader *reader, struct port *end);

/* Once the engine has run, or failed. */
void physical_reader_finish(struct physical_reader *reader);
