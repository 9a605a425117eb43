/* How plans write a port and a rate, whatever the kind of file. */
#pragma once

#include "diagnose/plan/plan.h"

/* Fills in the name and the label, and the GUID if the node is given by one. */
int plan_read_end(struct plan *plan, const char *node, const char *port, struct plan_end *end, struct error *error);

/* Adds what "NDR", "HDR100", "4x", "4xNDR" or "400 Gb/s" says; false if it is none of them. */
bool plan_read_rate(const char *text, struct planned_rate *rate);

/* Decides what 1/2 means, from all the labels of one file: its rows are those from the first on. */
void plan_settle_labels(struct plan *plan, size_t first);

/* The number of the port on that node; 0 if its panel has no such label. */
unsigned written_port_number(struct written_port written, bool counts_cages, const struct node *node);

void out_written_port(struct out *out, struct written_port label);
