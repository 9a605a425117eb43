/* The server. The sampler's thread sweeps, records and writes pages; this one hands them out. */
#include <event2/event.h>
#include <signal.h>

#include "access/history.h"
#include "cli/dispatch.h"
#include "commands/monitor_options.h"
#include "libexec/sampler.h"
#include "libexec/serve/answers.h"
#include "libexec/serve/keeper.h"
#include "libexec/serve/listen.h"

struct server {
	struct monitor monitor; /* this and the next three are the sampler's thread's */
	struct keeper keeper;
	struct error host_trouble, fabric_trouble, history_trouble;
	struct sampler sampler;

	struct answers answers;
};

/* Logs a failure when it starts and when it ends, not at each sweep. */
static void log_trouble(struct context *context, const char *start, const char *end, const struct monitor_part *part,
			struct error *last)
{
	if (part->has_failed && strcmp(part->error.message, last->message) != 0)
		context_warn(context, "%s: %s", start, part->error.message);
	else if (!part->has_failed && *last->message)
		context_warn(context, "%s", end);
	*last = part->has_failed ? part->error : (struct error){ 0 };
}

static void *sweep(void *owner)
{
	struct server *server = owner;
	struct monitor *monitor = &server->monitor;
	struct context *context = monitor->context;

	monitor_read(monitor);
	keeper_add_sweep(&server->keeper);

	struct page *page = page_new(monitor, &server->keeper, server->answers.wants_gzip);

	log_trouble(context, "no metrics of the host", "the host can be read again", &monitor->host_part,
		    &server->host_trouble);
	log_trouble(context, "no metrics of the fabric", "the fabric can be read again", &monitor->fabric_part,
		    &server->fabric_trouble);
	log_trouble(context, "nothing is recorded", "the history is written again", &server->keeper.part,
		    &server->history_trouble);
	return page;
}

static void publish(UNUSED evutil_socket_t fd, UNUSED short events, void *owner)
{
	struct server *server = owner;
	struct page *page = sampler_collect(&server->sampler);

	if (page)
		answers_publish(&server->answers, page);
}

static void collect_answer(UNUSED evutil_socket_t fd, UNUSED short events, void *answers)
{
	answers_collect(answers);
}

static void stop(UNUSED evutil_socket_t number, UNUSED short events, void *base)
{
	event_base_loopbreak(base);
}

static void run_until_stopped(struct server *server, struct event_base *base)
{
	struct event *events[] = { event_new(base, server->sampler.ready_fd, EV_READ | EV_PERSIST, publish, server),
				   event_new(base, server->answers.worker.done_fd, EV_READ | EV_PERSIST, collect_answer,
					     &server->answers),
				   evsignal_new(base, SIGTERM, stop, base), evsignal_new(base, SIGINT, stop, base) };

	for (size_t at = 0; at < COUNT_OF(events); at++)
		event_add(events[at], NULL);
	event_base_dispatch(base);
	for (size_t at = 0; at < COUNT_OF(events); at++)
		event_free(events[at]);
	if (!sampler_stop(&server->sampler))
		end_at_once(EXIT_HEALTHY);
}

static int serve_on(struct server *server, struct event_base *base, const char *address, struct error *error)
{
	struct evconnlistener *listener = listen_at(server->monitor.context, base, address, error);

	if (!listener)
		return -1;

	struct evhttp *http = evhttp_new(base);
	int result = sampler_start(&server->sampler, error);

	evhttp_bind_listener(http, listener);
	answers_route(&server->answers, http);
	clients_limit(&server->answers.clients, base, http);
	if (!result)
		run_until_stopped(server, base);
	clients_cleanup(&server->answers.clients);
	answers_collect(&server->answers);
	evhttp_free(http);
	return result;
}

static int serve(struct server *server, const char *address, struct error *error)
{
	struct event_base *base = event_base_new();

	if (!base)
		return fail(error, "cannot start libevent");
	signal(SIGPIPE, SIG_IGN);

	int result = worker_open(&server->answers.worker, error) ?: serve_on(server, base, address, error);

	worker_close(&server->answers.worker);
	event_base_free(base);
	page_release(server->answers.page);
	return result;
}

static int open_history(struct server *server, const struct watching_options *options, struct error *error)
{
	struct context *context = server->monitor.context;
	struct keeper *keeper = &server->keeper;

	if (options->keep && !context->global.history)
		return fail_usage(error, "--keep is the age of the history: give --history FILE too");
	if (context->global.history && !server->monitor.fabric_part.is_watched)
		return fail_usage(error, "a history is of the fabric: give --fabric too");
	keeper->monitor = &server->monitor;
	keeper->part.is_watched = context->global.history && !context->global.at;
	keeper->recorder.interval = MAX(server->sampler.interval, MILLISECOND);
	server->answers.archive = (struct archive){ *context, &server->monitor };
	server->answers.archive.context.access = NULL;
	server->answers.worker = (struct worker){ question_answer_from, &server->answers.archive };
	return parse_keep(options->keep, &keeper->recorder.keep, error);
}

static int run_serve(struct context *context, const void *given, struct error *error)
{
	const struct watching_options *options = given;
	struct server server = { .sampler = { sweep, page_release, &server,
					      (int64_t)(options->interval_seconds * SECOND) } };

	if (context->global.json)
		return fail_usage(error, "serve speaks Prometheus's format: for JSON, run 'rdmascope metrics --json'");

	bool has_failed = monitor_open(&server.monitor, context, &options->monitor, error) ||
			  open_history(&server, options, error) || serve(&server, options->listen, error);

	archive_cleanup(&server.answers.archive);
	keeper_cleanup(&server.keeper);
	monitor_cleanup(&server.monitor);
	return has_failed ? -1 : 0;
}

int main(int argc, char **argv)
{
	struct command command = serve_command;

	command.run = run_serve;
	return dispatch((const struct command *const[]){ &command, NULL }, argc, argv);
}
