#pragma once

#include <event2/listener.h>

#include "context/context.h"

/* At "PORT" of loopback, "HOST:PORT", "[IPV6]:PORT" or ":PORT" of every address. It says where on stderr. */
struct evconnlistener *listen_at(struct context *context, struct event_base *base, const char *text,
				 struct error *error);
