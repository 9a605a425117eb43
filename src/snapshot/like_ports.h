/*
 * Without their traffic, most ports of a snapshot differ from the one before only in when they were read. So in an
 * image that nobody changes, they share the end of their lists of readings, and each keeps how much later it was read.
 */
#pragma once

#include "source/image/image.h"

/* Zeroed, it has seen no port. */
struct like_ports {
	struct reading_pool pool;
	struct stored_reading *before; /* the list of the last physical port */
	bool keeps_times;	       /* of every reading: then only bytes are shared */
};

/* Gives the port readings that equal these, in the image's arena. */
void like_ports_store(struct like_ports *like, struct image *image, struct image_port *port,
		      const struct stored_reading *readings);
