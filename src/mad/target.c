#include "mad/target.h"

#include <stdio.h>
#include <string.h>

#include "base/parse.h"

bool route_append(struct route *route, uint8_t port)
{
	if (route->hops == MAX_HOPS)
		return false;
	route->ports[route->hops++] = port;
	return true;
}

/* A port, and the comma after it if there is one. Scripts that build routes leave one at the end. */
static bool scan_hop(const char **cursor, uint64_t *port)
{
	if (!scan_uint(cursor, 10, port) || (**cursor && **cursor != ','))
		return false;
	if (**cursor)
		*cursor += 1 + strspn(*cursor + 1, " ");
	return true;
}

int route_parse(const char *text, struct route *route, struct error *error)
{
	const char *at = text;
	uint64_t port;

	*route = (struct route){ 0 };
	if (!scan_hop(&at, &port) || port != 0)
		return fail_usage(error, "'%s' is not a directed route: one starts with 0, as in 0,1,17", text);
	while (*at) {
		if (!scan_hop(&at, &port) || port >= ALL_PORTS)
			return fail_usage(error, "'%s' is not a directed route: each hop is a port from 0 to %d", text,
					  ALL_PORTS - 1);
		if (!route_append(route, port))
			return fail_usage(error, "'%s' is too long: a directed route has at most %d hops", text,
					  MAX_HOPS);
	}
	return 0;
}

struct target_text route_text(const struct route *route)
{
	struct target_text result = { "0" };
	size_t length = 1;

	for (unsigned hop = 0; hop < route->hops; hop++)
		length += snprintf(result.text + length, sizeof(result.text) - length, ",%u", route->ports[hop]);
	return result;
}

struct target_text target_text(const struct mad_target *target)
{
	struct target_text result;

	if (!target->directed)
		snprintf(result.text, sizeof(result.text), "LID %u", target->lid);
	else if (!target->lid)
		snprintf(result.text, sizeof(result.text), "route %s", route_text(&target->route).text);
	else
		snprintf(result.text, sizeof(result.text), "route %s from LID %u", route_text(&target->route).text,
			 target->lid);
	return result;
}
