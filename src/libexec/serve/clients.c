#include "libexec/serve/clients.h"

#include <assert.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <utlist.h>

#include "base/memory.h"

enum { MOST_CLIENTS = 128, MOST_PAGES = 4, LONGEST_REQUEST = 8192, LARGEST_WRITE = 1 << 20 };
enum { MOST_WAITING = 32, MOST_OWN_BYTES = 64 << 20 };
enum { SECONDS_TO_ASK = 10, SECONDS_TO_READ = 60 };

struct client {
	struct client *prev, *next;
	struct clients *clients;
	struct evhttp_connection *connection;
	struct event *deadline;
	uint64_t sweep; /* 0 until it is answered */
	size_t own_bytes;
	struct evhttp_request *request; /* while it waits for the history */
	void *question;
};

static void forget(UNUSED struct evhttp_connection *connection, void *argument)
{
	struct client *client = argument;

	/* evhttp leaves us an unanswered request whose client has hung up. */
	if (client->request && !evhttp_request_get_connection(client->request))
		evhttp_request_free(client->request);
	if (client->question)
		client->clients->free_question(client->question);
	if (client->clients->in_turn == client)
		client->clients->in_turn = NULL;
	DL_DELETE(client->clients->oldest, client);
	client->clients->count--;
	event_free(client->deadline);
	free(client);
}

static void drop(struct client *client)
{
	struct evhttp_connection *connection = client->connection;

	evhttp_connection_set_closecb(connection, NULL, NULL);
	forget(connection, client);
	evhttp_connection_free(connection);
}

static void time_is_up(UNUSED evutil_socket_t fd, UNUSED short events, void *client)
{
	drop(client);
}

/* Refusing the newcomer instead would let idle connections lock Prometheus out. */
static void make_room(struct clients *clients)
{
	struct client *silent;

	assert(clients->oldest);
	DL_SEARCH_SCALAR(clients->oldest, silent, sweep, 0);
	drop(silent ?: clients->oldest);
}

static void add_client(struct clients *clients, struct evhttp_connection *connection)
{
	struct client *client = NEW(struct client);

	if (clients->count == MOST_CLIENTS)
		make_room(clients);
	*client =
		(struct client){ .clients = clients,
				 .connection = connection,
				 .deadline = evtimer_new(evhttp_connection_get_base(connection), time_is_up, client) };
	evtimer_add(client->deadline, &(struct timeval){ SECONDS_TO_ASK });
	evhttp_connection_set_closecb(connection, forget, client);
	DL_APPEND(clients->oldest, client);
	clients->count++;
}

/* evhttp shows a connection only with its first whole request; before that, it is the argument of its callbacks. */
static void adopt_arrival(UNUSED evutil_socket_t fd, UNUSED short events, void *argument)
{
	struct clients *clients = argument;
	void *connection;

	if (!clients->arrival)
		return;
	bufferevent_getcb(clients->arrival, NULL, NULL, NULL, &connection);
	if (connection)
		add_client(clients, connection);
	bufferevent_decref(clients->arrival);
	clients->arrival = NULL;
}

static struct bufferevent *greet(struct event_base *base, void *argument)
{
	struct clients *clients = argument;
	struct bufferevent *stream = bufferevent_socket_new(base, -1, 0);

	adopt_arrival(-1, 0, clients);
	if (!stream)
		return NULL;
	bufferevent_setwatermark(stream, EV_READ, 0, 2 * LONGEST_REQUEST);
	bufferevent_set_max_single_write(stream, LARGEST_WRITE);
	bufferevent_incref(stream);
	clients->arrival = stream;
	event_active(clients->adoption, 0, 0);
	return stream;
}

void clients_limit(struct clients *clients, struct event_base *base, struct evhttp *http)
{
	clients->adoption = event_new(base, -1, 0, adopt_arrival, clients);
	evhttp_set_bevcb(http, greet, clients);
	evhttp_set_max_headers_size(http, LONGEST_REQUEST);
	evhttp_set_max_body_size(http, 0);
}

static struct client *client_of(const struct clients *clients, struct evhttp_request *request)
{
	struct client *client;

	DL_SEARCH_SCALAR(clients->oldest, client, connection, evhttp_request_get_connection(request));
	return client;
}

/* Those that have been slowest to take their answers give way. */
static void limit_own_bytes(struct clients *clients, size_t wanted)
{
	struct client *client, *next;

	DL_FOREACH(clients->oldest, client)
		wanted += client->own_bytes;
	DL_FOREACH_SAFE(clients->oldest, client, next) {
		if (wanted <= MOST_OWN_BYTES || !client->own_bytes)
			continue;
		wanted -= client->own_bytes;
		drop(client);
	}
}

bool clients_wait(struct clients *clients, struct evhttp_request *request, void *question)
{
	struct client *client = client_of(clients, request), *other;
	size_t waiting = 0;

	DL_FOREACH(clients->oldest, other)
		waiting += other->request != NULL;
	if (!client || waiting == MOST_WAITING)
		return false;
	client->request = request;
	client->question = question;
	evtimer_add(client->deadline, &(struct timeval){ SECONDS_TO_READ });
	return true;
}

void *clients_next_question(struct clients *clients)
{
	struct client *client = clients->oldest;

	while (client && !client->question)
		client = client->next;
	if (!client)
		return NULL;

	void *question = client->question;

	client->question = NULL;
	clients->in_turn = client;
	return question;
}

struct evhttp_request *clients_end_wait(struct clients *clients)
{
	struct evhttp_request *request = clients->in_turn ? clients->in_turn->request : NULL;

	if (request)
		clients->in_turn->request = NULL;
	clients->in_turn = NULL;
	return request;
}

void clients_note_answer(struct clients *clients, struct evhttp_request *request, uint64_t sweep, size_t own_bytes)
{
	struct client *client = client_of(clients, request);

	if (!client)
		return;
	limit_own_bytes(clients, own_bytes);
	client->own_bytes = own_bytes;
	client->sweep = sweep;
	evtimer_add(client->deadline, &(struct timeval){ SECONDS_TO_READ });
	DL_DELETE(clients->oldest, client);
	DL_APPEND(clients->oldest, client);
}

/* Those that were answered are in the order of their sweeps. */
void clients_limit_pages(struct clients *clients)
{
	struct client *client, *next;
	uint64_t first = 0, last = 0;
	unsigned pages = 0;

	DL_FOREACH(clients->oldest, client) {
		pages += client->sweep > last;
		last = MAX(last, client->sweep);
		first = first ?: last;
	}
	DL_FOREACH_SAFE(clients->oldest, client, next)
		if (pages >= MOST_PAGES && client->sweep == first)
			drop(client);
}

void clients_cleanup(struct clients *clients)
{
	struct client *client, *next;

	adopt_arrival(-1, 0, clients);
	DL_FOREACH_SAFE(clients->oldest, client, next)
		drop(client);
	event_free(clients->adoption);
}
