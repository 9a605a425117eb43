/* The seam: a source takes the bytes of requests and gives the bytes of replies. It also owns the clock. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* The port through which the fabric is asked. */
struct local_port {
	char device[64];
	uint8_t number;
	uint8_t sm_sl;
	uint16_t lid, sm_lid; /* 0 until a subnet manager has been here */
	uint64_t gid_prefix, guid;
	bool has_others; /* the machine has more ports, which may be on other fabrics */
	bool needs_grh;	 /* the SA can be reached only with a global route header */
};

struct envelope {
	uint16_t lid, pkey_index;
	uint32_t qp, qkey;
	uint8_t sl;
	bool has_grh;
	uint8_t gid[16];
};

enum delivery_kind {
	DELIVERY_NONE, /* nothing came in the time given */
	DELIVERY_REPLY,
	DELIVERY_TIMEOUT,     /* this and the next carry only the request's header */
	DELIVERY_NOT_IN_FILE, /* a file was asked for something that it does not hold */
};

/* Its bytes last until the next receive(). */
struct delivery {
	enum delivery_kind kind;
	const uint8_t *mad;
	size_t size;	     /* an SA table comes whole, however long */
	const uint8_t *held; /* see struct reading; it lasts as long as the source */
	int64_t recorded_at; /* when a file's answer was first read; else 0 */
};

struct source;

struct source_operations {
	/* One try: its reply or its timeout comes through receive(). */
	int (*send)(struct source *source, const struct envelope *to, const uint8_t *mad, int timeout_ms,
		    struct error *error);
	int (*receive)(struct source *source, int64_t longest_wait, struct delivery *delivery, struct error *error);

	/* Since the epoch, and never going back. */
	int64_t (*now)(struct source *source);
	void (*sleep)(struct source *source, int64_t duration);

	/* Where the local port's table has this P_Key; -1 if nowhere. */
	int (*pkey_index)(struct source *source, uint16_t pkey);
	void (*free)(struct source *source);
};

struct source {
	const struct source_operations *operations;
	struct local_port local;
	bool is_file; /* a record of one moment: nothing in it moves, and nothing can be set */

	/* What is wrong in a file, a sentence for each place. */
	const char *const *damage;
	size_t damage_count;

	/* Parts of a file that no route from the local port reaches. The route 255,a,b,c enters number 0xaabbcc,
	 * from 1. */
	size_t island_count;
};

enum { ISLAND_HOPS = 4 };

/* A file has no limit of hops: the route 255,255 and the eight bytes of a GUID leads straight to that switch. */
enum { SHORTCUT_HOPS = 10 };

static inline void source_free(struct source *source)
{
	source->operations->free(source);
}

DEFINE_AUTO(source)
