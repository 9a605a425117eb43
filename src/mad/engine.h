/* The one asynchronous engine that carries every MAD: windows, retries, BUSY and redirects. */
#pragma once

#include "base/out.h"
#include "mad/target.h"
#include "source/source.h"

enum { SMP_WINDOW = 8, SMPS_AT_NODE = 2, GMP_WINDOW = 128, GMPS_AT_NODE = 4 };

/* Zeroed, these are the defaults. */
struct engine_settings {
	unsigned timeout_ms;
	unsigned smp_window;
	uint64_t m_key, sm_key, vs_key;
	uint16_t sm_lid; /* instead of the local port's */
	uint16_t pkey_index;
	bool has_pkey_index;
	struct out *trace; /* gets a line for each try and each outcome */
};

struct mad_reply {
	struct reading reading; /* of a table, its first record */
	size_t count, stride;	/* of a table: its records, and the bytes from one to the next */
	uint8_t port;		/* the request's */
	const uint8_t *refused; /* the data that came with a bad status, during the callback */
	void *storage;		/* what a collected reply owns */
};

struct mad_request {
	const struct record *record;
	struct mad_target target; /* for the SA, a zeroed target is the master subnet manager */
	uint8_t class;		  /* if not the record's */
	uint8_t method;		  /* if not Get */
	uint8_t port;		  /* a PMA attribute's PortSelect */
	bool optional;		  /* silence says nothing about the node */
	bool is_brief;		  /* not worth a long wait: two short tries */
	bool is_single;		  /* one try */
	bool is_recheck;	  /* it is sent even to a node that has fallen silent */
	bool is_dispensable;	  /* one long try, which engine_run() gives up when nothing else is left */
	uint32_t modifier;	  /* or the index, if the record has it in its data */
	uint64_t component_mask;
	const uint8_t *payload; /* record->size bytes, or NULL for zeros */

	/* Called once, from engine_run(). It may submit more. The reply's bytes last until it returns. */
	void (*done)(void *owner, void *subject, const struct mad_reply *reply);
	void *owner, *subject;
};

struct engine;

/* The source stays the caller's, and must outlive the engine. */
struct engine *engine_new(struct source *source, const struct engine_settings *settings);
void engine_free(struct engine *engine);
DEFINE_AUTO(engine)

struct source *engine_source(const struct engine *engine);
uint64_t engine_mads_sent(const struct engine *engine); /* each try counts */
uint64_t engine_losses(const struct engine *engine);	/* requests that only a later try brought an answer to */
int64_t engine_now(const struct engine *engine);
void engine_sleep(struct engine *engine, int64_t duration);

/* Queues a copy of the request. Requests to one node are sent in the order of submission. */
void engine_submit(struct engine *engine, const struct mad_request *request);

/*
 * Carries requests until none is left. A request that goes wrong is a state in its reply. Only a broken source is
 * an error; the requests still queued are then dropped, with no call.
 */
int engine_run(struct engine *engine, struct error *error);

#define NO_MANAGER_CAUSE "no subnet manager runs at the manager's LID any more; start one"

/* Submits a small request to the SA. If that finds it silent or gone, tables are not waited for. */
void engine_ping_sa(struct engine *engine);

/* Gives the nodes that fell silent another chance, as a new sweep should. */
void engine_forget_silence(struct engine *engine);
