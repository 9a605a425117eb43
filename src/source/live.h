/* The source that asks a real fabric, through libibumad. */
#pragma once

#include "source/source.h"

enum { ANY_PORT = -1 };

/*
 * Opens the best InfiniBand port among those meant; a NULL device is any. A port without a link is opened too, as
 * its own node still answers directed SMPs: any other request then fails as live_require_link() does.
 */
struct source *live_source(const char *device, int port, struct error *error);

int live_require_link(const struct source *source, struct error *error);

/* From now on receive() also gives the pings of others, and live_answer() answers the one that it gave last. */
int live_listen_for_pings(struct source *source, uint32_t oui, struct error *error);
int live_answer(struct source *source, const uint8_t *mad, struct error *error);
