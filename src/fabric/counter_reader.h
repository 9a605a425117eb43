/* Reads each port's counters as soon as its agent's capabilities are known. */
#pragma once

#include "fabric/sweep.h"

struct counter_reader {
	struct fabric *fabric;
	struct engine *engine;
	unsigned reads;
	void (*all_read)(struct counter_reader *reader, struct port *end); /* if set: its ports' counters are in */
};

/* All the ports that an end port speaks for, once they are described. */
void counter_reader_add(struct counter_reader *reader, struct port *end);

/* Once all is in and the fabric is arranged. */
void counter_reader_finish(struct counter_reader *reader);

/* Forgets what was read at an end port's LID, as another port may have answered. */
void disown_counters(struct port *end);
