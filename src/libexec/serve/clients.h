/* Limits the number of clients, their time and the memory that they hold, which evhttp 2.1 does not. */
#pragma once

#include <event2/http.h>

#include "base/macros.h"

/* Zeroed, there are none. */
struct clients {
	struct client *oldest;
	size_t count;
	struct bufferevent *arrival; /* evhttp has yet to make a connection of it */
	struct event *adoption;
};

void clients_limit(struct clients *clients, struct event_base *base, struct evhttp *http);

/* The request's client now holds the page of this sweep. */
void clients_note_answer(struct clients *clients, struct evhttp_request *request, uint64_t sweep);

/* Drops those that hold the oldest page, if too many are held. */
void clients_limit_pages(struct clients *clients);

/* Before evhttp_free(). */
void clients_cleanup(struct clients *clients);
