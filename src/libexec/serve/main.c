/* The exporter. The sampler's thread sweeps and writes pages; this one only hands them out. */
#include <event2/event.h>
#include <signal.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "base/file.h"
#include "cli/dispatch.h"
#include "commands/monitor_options.h"
#include "libexec/sampler.h"
#include "libexec/serve/clients.h"
#include "libexec/serve/listen.h"
#include "libexec/serve/page.h"

struct server {
	struct monitor monitor; /* this and the next two are the sampler's thread's */
	struct error host_trouble, fabric_trouble;
	struct sampler sampler;
	atomic_bool wants_gzip; /* pages are packed once any client has asked for it */

	struct clients clients;
	struct page *page;
	uint64_t sweep;
};

/* Logs a failure when it starts and when it ends, not at each sweep. */
static void log_trouble(struct context *context, const char *subject, const struct monitor_part *part,
			struct error *last)
{
	if (part->has_failed && strcmp(part->error.message, last->message) != 0)
		context_warn(context, "no metrics of the %s: %s", subject, part->error.message);
	else if (!part->has_failed && *last->message)
		context_warn(context, "the %s can be read again", subject);
	*last = part->has_failed ? part->error : (struct error){ 0 };
}

static void *sweep(void *owner)
{
	struct server *server = owner;
	struct monitor *monitor = &server->monitor;

	monitor_read(monitor);
	log_trouble(monitor->context, "host", &monitor->host_part, &server->host_trouble);
	log_trouble(monitor->context, "fabric", &monitor->fabric_part, &server->fabric_trouble);
	return page_new(monitor, server->wants_gzip);
}

static void publish(UNUSED evutil_socket_t fd, UNUSED short events, void *owner)
{
	struct server *server = owner;
	struct page *page = sampler_collect(&server->sampler);

	if (!page)
		return;
	page_release(server->page);
	server->page = page;
	server->sweep++;
	clients_limit_pages(&server->clients);
}

static bool accepts_gzip(struct evhttp_request *request)
{
	const char *header = evhttp_find_header(evhttp_request_get_input_headers(request), "Accept-Encoding");
	AUTO(memory) char *copy = copy_text(header ?: "");

	for (char *rest = copy, *item; (item = strsep(&rest, ","));) {
		const char *name = trim(strsep(&item, ";")), *weight = item ? strchr(item, '=') : NULL;

		if (strcasecmp(name, "gzip") == 0)
			return !weight || strtod(weight + 1, NULL) > 0;
	}
	return false;
}

/* A connection carries one request, so that no client can queue up answers. */
static void reply(struct evhttp_request *request, int status, const char *text)
{
	struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
	struct evbuffer *body = evhttp_request_get_output_buffer(request);

	evhttp_add_header(headers, "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
	evhttp_add_header(headers, "Connection", "close");
	evbuffer_add(body, text, strlen(text));
	if (evhttp_request_get_command(request) == EVHTTP_REQ_HEAD)
		evbuffer_drain(body, evbuffer_get_length(body));
	evhttp_send_reply(request, status, NULL, NULL);
}

static void answer_scrape(struct evhttp_request *request, void *owner)
{
	struct server *server = owner;
	bool is_packed = accepts_gzip(request);

	if (is_packed)
		server->wants_gzip = true;
	if (!server->page) {
		reply(request, HTTP_SERVUNAVAIL, "The first sweep has not ended yet.\n");
		return;
	}
	is_packed &= server->page->packed.used > 0;
	if (is_packed)
		evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Encoding", "gzip");
	page_add_to(server->page, evhttp_request_get_output_buffer(request), is_packed);
	clients_note_answer(&server->clients, request, server->sweep);
	reply(request, HTTP_OK, "");
}

static void answer_other(struct evhttp_request *request, UNUSED void *owner)
{
	reply(request, strcmp(evhttp_request_get_uri(request), "/") == 0 ? HTTP_OK : HTTP_NOTFOUND,
	      "This is rdmascope " RDMASCOPE_VERSION ". The metrics are at /metrics.\n");
}

static void stop(UNUSED evutil_socket_t number, UNUSED short events, void *base)
{
	event_base_loopbreak(base);
}

static void run_until_stopped(struct server *server, struct event_base *base)
{
	struct event *events[] = { event_new(base, server->sampler.ready_fd, EV_READ | EV_PERSIST, publish, server),
				   evsignal_new(base, SIGTERM, stop, base), evsignal_new(base, SIGINT, stop, base) };

	for (size_t at = 0; at < COUNT_OF(events); at++)
		event_add(events[at], NULL);
	event_base_dispatch(base);
	for (size_t at = 0; at < COUNT_OF(events); at++)
		event_free(events[at]);
	sampler_stop(&server->sampler, EXIT_HEALTHY);
}

static int serve_on(struct server *server, struct event_base *base, const char *address, struct error *error)
{
	struct evconnlistener *listener = listen_at(server->monitor.context, base, address, error);

	if (!listener)
		return -1;

	struct evhttp *http = evhttp_new(base);
	int result = sampler_start(&server->sampler, error);

	evhttp_bind_listener(http, listener);
	evhttp_set_allowed_methods(http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
	evhttp_set_cb(http, "/metrics", answer_scrape, server);
	evhttp_set_gencb(http, answer_other, NULL);
	clients_limit(&server->clients, base, http);
	if (!result)
		run_until_stopped(server, base);
	clients_cleanup(&server->clients);
	evhttp_free(http);
	return result;
}

static int serve(struct server *server, const char *address, struct error *error)
{
	struct event_base *base = event_base_new();

	if (!base)
		return fail(error, "cannot start libevent");
	signal(SIGPIPE, SIG_IGN);

	int result = serve_on(server, base, address, error);

	event_base_free(base);
	page_release(server->page);
	return result;
}

static int run_serve(struct context *context, const void *given, struct error *error)
{
	const struct watching_options *options = given;
	struct server server = { .sampler = { sweep, page_release, &server,
					      (int64_t)(options->interval_seconds * SECOND) } };

	if (context->global.json)
		return fail_usage(error, "serve speaks Prometheus's format: for JSON, run 'rdmascope metrics --json'");

	int result = monitor_open(&server.monitor, context, &options->monitor, error)
			     ?: serve(&server, options->listen, error);

	monitor_cleanup(&server.monitor);
	return result;
}

int main(int argc, char **argv)
{
	struct command command = serve_command;

	command.run = run_serve;
	return dispatch((const struct command *const[]){ &command, NULL }, argc, argv);
}
