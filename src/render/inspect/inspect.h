/* All that is known of a node, or of both ends of a link. */
#pragma once

#include "base/out.h"
#include "fabric/fabric.h"

struct inspection {
	const struct node *node;
	const struct port *port; /* NULL for the whole node */
	const char *fault;	 /* what the modules of the link show to be wrong; else NULL */
	const char *unread;	 /* what was not read, and why; else NULL */
	bool is_complete;
};

void inspection_print_text(struct out *out, const struct inspection *inspection);
void inspection_print_json(struct out *out, const struct inspection *inspection);
