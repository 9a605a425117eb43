/*
 * The fabric as a history has it at one moment. All that is known is facts: an attribute of a port, its cable, or
 * whether its node is there. A node that is gone keeps the facts that it last had.
 */
#pragma once

#include <limits.h>

#include "fabric/fabric.h"
#include "history/layout.h"
#include "history/store.h"

/* The history's own attributes. The first is of a node's port 0; the second is zero where there is no cable. */
extern const struct record presence_record, cable_record;

struct mask {
	int64_t id;
	uint8_t bits[LARGEST_RECORD];
};

struct attribute {
	int64_t id;
	const struct record *record; /* NULL if only a later release knows it, or it was not loaded */
	struct layout layout;
	struct fact *latest; /* that was given its first bytes */
};

struct fact {
	struct stored_reading stored; /* the last answer that was no gap, in the list of its port */
	struct attribute *attribute;
	const struct mask *mask;
	int64_t id;
	int64_t sweep; /* at which it last changed */
	uint16_t status;
	uint8_t state; /* enum value_state: what the last sweep that asked got */
};

struct known_port {
	struct known_node *node;
	struct stored_reading *facts;
	struct known_port *peer; /* as its own cable has it: the far end may know better */
	uint64_t guid;
	uint8_t number;
};

struct known_node {
	struct known_key {
		uint64_t guid;
		uint32_t twin; /* 0, but for further nodes with one GUID */
		uint16_t type, port_count;
	} key;
	int64_t id;
	uint32_t index; /* in the state's nodes */
	bool is_present;
	struct known_port *ports; /* from 0 */
	UT_hash_handle hh, by_guid;
};

/* Zeroed, it is empty. AUTO(state) frees a local one. */
struct state {
	struct arena arena, fact_arena;
	struct moment moment;
	struct known_port *origin;
	VECTOR(struct known_node *) nodes; /* in the order of their ids, as the next two */
	VECTOR(struct attribute *) attributes;
	VECTOR(struct mask *) masks;
	struct known_node *by_key, *by_guid; /* the second has no twins */
};

#define FOR_EACH_FACT(fact_, port) \
	for (struct fact *fact_ = (struct fact *)(port)->facts; fact_; fact_ = (struct fact *)fact_->stored.next)

#define ALL_PARTS UINT_MAX

/*
 * Within a transaction, as all that follows. A failure is the database's. Of what a sweep reads only if it is told to,
 * it loads these parts (enum sweep_reads); a writer needs all.
 */
void state_load(struct state *state, struct history *history, struct moment moment, unsigned parts);
void state_forget_facts(struct state *state); /* they are nearly all of its memory */
void state_cleanup(struct state *state);

/* Takes one fact back to an earlier sweep, if it was known then. */
void state_roll_back(struct state *state, struct history *history, struct known_port *port, struct fact *fact,
		     int64_t sweep);

struct known_key known_key_of(const struct fabric *fabric, const struct node *node);
struct known_node *state_node(const struct state *state, struct known_key key); /* NULL if it is not known */
struct fact *fact_of(const struct known_port *port, const struct record *record, uint32_t item);

/* Both ends are there, and agree. */
bool known_port_has_link(const struct known_port *port);

/* Whether most of the sweep's nodes are known, or most of those that were there are in the sweep. */
bool state_is_of(const struct state *state, const struct fabric *fabric);

/* For the writer. */
struct known_node *state_add_node(struct state *state, int64_t id, struct known_key key);
struct attribute *state_add_attribute(struct state *state, int64_t id, const struct record *record);
struct fact *state_add_fact(struct state *state, struct known_port *port, struct attribute *attribute, uint32_t item);
void state_set_bytes(struct state *state, struct fact *fact, const uint8_t *bytes);
const struct mask *state_add_mask(struct state *state, int64_t id, const uint8_t *bits);
void state_interpret(const struct state *state, struct known_port *port,
		     const struct fact *fact); /* if it is our own */
void cable_encode(uint8_t *bytes, uint64_t guid, const struct known_port *peer);
