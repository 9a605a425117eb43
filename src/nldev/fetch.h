/* The two ways in which a listing gets rows: a dump, and requests by id. nldev/listing.c decides between them. */
#pragma once

#include "nldev/listing.h"
#include "nldev/ranges.h"

struct fetch {
	struct netlink *nldev;
	const struct nldev_query *query;
	struct nldev_listing *listing;
	bool raw;
	struct ranges covered; /* the ids of which it is known whether they exist */
};

struct nlmsghdr *fetch_request(const struct fetch *fetch, void *room, uint32_t port, struct value id);

struct dump_result {
	size_t rows;
	uint32_t last_id;
	bool lacks_ids;	 /* so its rows cannot be checked */
	bool stuck;	 /* on a row that fits in no part */
	bool ended_free; /* its last part had room for more */
};

/* Gives 0 or an errno. It gives up the dump after that many parts, or at the row that the query wants. */
int fetch_dump(struct fetch *fetch, size_t most_parts, struct dump_result *result);

struct scan_result {
	size_t existing; /* with the too large and the portless */
	size_t portless; /* these can be had only from a dump */
};

/* Gives 0 or an errno, and adds to the result. */
int fetch_ids(struct fetch *fetch, struct number_range ids, struct scan_result *result);
