/* A moment of the history is an image, so every command runs on it. */
#pragma once

#include "fabric/name_map.h"
#include "history/state.h"
#include "source/image/image.h"

struct image_choice {
	int64_t time;	   /* of the image and all its readings */
	bool bridges_gaps; /* an attribute that the last sweep missed has the answer from before */
	const bool *only;  /* for each node: these alone, with no cables. NULL for all that are present */
};

/* At least one node must be chosen. */
struct image *state_image(const struct state *state, struct image_choice choice);

/* Sweeps it for these parts (enum sweep_reads), and frees it. */
struct fabric *image_fabric(struct image *image, unsigned reads, const struct name_map *names, struct error *error);

/* As the last sweep up to that time saw it; the error says when the history starts. */
struct image *history_image_at(struct history *history, int64_t time, struct error *error);

/* Within a transaction. */
int history_find_moment(struct history *history, int64_t time, struct moment *moment, struct error *error);
