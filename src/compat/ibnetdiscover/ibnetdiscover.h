/* The layouts of ibnetdiscover, and its cache. */
#pragma once

#include "base/replace.h"
#include "compat/listed_nodes/diff.h"

struct topology_printer {
	struct out *out;
	bool full;		 /* each link's raw speed, width and VL capacity too */
	const unsigned *chassis; /* with -g, the number of each node's, or 0 */
};

/* How the layouts spell a type of node. */
struct type_words {
	const char *in_id, *in_guid_line, *in_record, *in_list, *in_report;
};

const struct type_words *words_for(const struct node *node);

/* "4xHDR", with the gap between the two. */
void out_width_and_speed(struct out *out, const struct port *port, const char *gap);

/* " enhanced port 0 lid 4 lmc 0" */
void out_port0(struct out *out, const struct node *node);

/* The topology file, and the same records for --diff. */
void print_topology_heading(struct out *out, const struct fabric *fabric, const uint64_t *mads_used);
void print_topology(const struct topology_printer *printer, const struct fabric *fabric);
void print_record(const void *printer, const struct node *node, const char *prefix);
extern const struct diff_layout topology_diff_layout;

void print_grouped_topology(struct topology_printer printer, const struct fabric *fabric); /* -g */
void print_listed_nodes(struct out *out, const struct listed_nodes *list);		   /* -l, -H, -S and -R */
void print_port_report(struct out *out, const struct fabric *fabric);			   /* -p */
void print_discovery_steps(struct out *out, const struct fabric *fabric);		   /* -s */

int cache_save(struct context *context, const struct fabric *fabric, const char *path, struct error *error);

extern const struct file_kind cache_file;
