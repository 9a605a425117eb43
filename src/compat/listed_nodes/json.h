/* The listings as JSON. */
#pragma once

#include "base/json.h"
#include "compat/listed_nodes/listed_nodes.h"

typedef bool port_filter(const void *owner, const struct port *port);

/* Opens a document with "origin", "complete" and "gaps". */
struct json listed_nodes_begin_json(struct out *out, const struct listed_nodes *list);

/* These put members into the object that is open: who the node is; the port's state and what is behind it. */
void json_put_identity(struct json *json, const struct node *node);
void json_put_link(struct json *json, const struct port *port);

/* An object with all that is known of a node, and the ports that the filter passes; without one, all. */
void json_put_node(struct json *json, const char *key, const struct node *node, port_filter *passes, const void *owner);

/* A whole document with "nodes". With a filter, a node of which no port passes is left out. */
void listed_nodes_print_json(struct out *out, const struct listed_nodes *list, port_filter *passes, const void *owner);
