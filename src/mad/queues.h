/*
 * Whose turn it is. For the engine alone. Each node has a queue. A node answers one request at a time, so the window is
 * filled with idle nodes first. One that has just answered goes on until its queue is empty, which keeps the memory in
 * use within the processor's cache.
 */
#pragma once

#include <uthash.h>

#include "mad/pace.h"
#include "mad/wire.h"

struct job {
	struct job *next;
	struct question question;
	void (*done)(void *owner, void *subject, const struct mad_reply *reply);
	void *owner, *subject;
	enum pace pace;
	bool optional, is_recheck;
};

struct agent {
	int64_t last_answer;
	struct envelope *redirect;
	bool silent;
	bool is_gone; /* silent, and its host has said that nobody is there */
};

struct destination {
	UT_hash_handle hh;
	struct destination *prev, *next, **line; /* the line in which it waits, if any */
	struct job *first, *last;
	struct agent agents[AGENT_COUNT];
	uint8_t flying;
	bool is_in_use; /* by the engine, across a callback */
	struct destination_key {
		uint16_t is_smp;
		struct mad_target target;
	} key;
};

/* SMPs and GMPs each have one. */
struct lane {
	struct destination *idle, *busy; /* those that can take a request: with none in flight, and with some */
	unsigned window, at_node;
	unsigned fresh, overdue;
};

struct queues {
	struct destination *destinations;
	struct lane lanes[2]; /* by is_smp */
};

/* Takes the job. */
void queues_add(struct queues *queues, struct job *job, const struct mad_target *target);

/* Puts the destination in the line that it belongs in, and forgets it if there is nothing to remember. */
void queues_reconsider(struct queues *queues, struct destination *destination, bool goes_first);

void queues_forget_silence(struct queues *queues);

/* Frees the jobs that wait, unanswered. */
void queues_empty(struct queues *queues);

static inline struct lane *lane_of(struct queues *queues, const struct destination *destination)
{
	return &queues->lanes[destination->key.is_smp];
}

static inline struct agent *agent_of(struct destination *destination, const struct job *job)
{
	return &destination->agents[class_row(job->question.class)->agent];
}
