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
	struct client *in_turn; /* whose question is being answered */
	void (*free_question)(void *question);
};

void clients_limit(struct clients *clients, struct event_base *base, struct evhttp *http);

/* The request's client now holds the page of this sweep, and so many bytes of its own. */
void clients_note_answer(struct clients *clients, struct evhttp_request *request, uint64_t sweep, size_t own_bytes);

/* Has the client wait its turn with a question, which it now owns; false if too many wait. */
bool clients_wait(struct clients *clients, struct evhttp_request *request, void *question);

/* The question that has waited longest, which is then the caller's; NULL if there is none. */
void *clients_next_question(struct clients *clients);

/* The request to which that question belongs; NULL if its client has gone. */
struct evhttp_request *clients_end_wait(struct clients *clients);

/* Drops those that hold the oldest page, if too many are held. */
void clients_limit_pages(struct clients *clients);

/* Before evhttp_free(). */
void clients_cleanup(struct clients *clients);
