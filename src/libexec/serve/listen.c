#include "libexec/serve/listen.h"

#include <errno.h>
#include <netdb.h>

#include "base/parse.h"

static struct addrinfo *resolve(const char *text, struct error *error)
{
	const struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
	const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : text;
	bool is_bracketed = colon && *text == '[' && colon[-1] == ']';
	AUTO(memory)
	char *host = colon ? format_text("%.*s", (int)(colon - text) - 2 * is_bracketed, text + is_bracketed)
			   : copy_text("127.0.0.1");
	struct addrinfo *found;
	uint64_t number;

	if (!is_uint(port, 10, &number) || number > UINT16_MAX || (!is_bracketed && strchr(host, ':'))) {
		error_set(error, ERROR_USAGE, "--listen: '%s' is not like 127.0.0.1:9315, [::1]:9315 or :9315", text);
		return NULL;
	}

	int cause = getaddrinfo(*host ? host : "0.0.0.0", port, &hints, &found);

	if (cause)
		error_set(error, ERROR_FAILURE, "cannot listen on %s: %s", text, gai_strerror(cause));
	return cause ? NULL : found;
}

/* With port 0, only the socket knows. */
static void announce(struct context *context, struct evconnlistener *listener)
{
	struct sockaddr_storage address = { 0 };
	socklen_t size = sizeof(address);
	char host[NI_MAXHOST], port[NI_MAXSERV];

	if (getsockname(evconnlistener_get_fd(listener), (struct sockaddr *)&address, &size) ||
	    getnameinfo((struct sockaddr *)&address, size, host, sizeof(host), port, sizeof(port),
			NI_NUMERICHOST | NI_NUMERICSERV))
		return;
	context_warn(context,
		     address.ss_family == AF_INET6 ? "serving http://[%s]:%s/metrics" : "serving http://%s:%s/metrics",
		     host, port);
}

struct evconnlistener *listen_at(struct context *context, struct event_base *base, const char *text,
				 struct error *error)
{
	const unsigned flags = LEV_OPT_REUSEABLE | LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC;
	struct addrinfo *address = resolve(text, error);

	if (!address)
		return NULL;

	struct evconnlistener *listener =
		evconnlistener_new_bind(base, NULL, NULL, flags, SOMAXCONN, address->ai_addr, address->ai_addrlen);

	if (listener)
		announce(context, listener);
	else
		error_set(error, ERROR_FAILURE, "cannot listen on %s: %s", text, strerror(errno));
	freeaddrinfo(address);
	return listener;
}
