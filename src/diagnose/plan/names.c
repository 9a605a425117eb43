#include "diagnose/plan/names.h"

#include <ctype.h>
#include <strings.h>

#include "fabric/boxes.h"

const char *device_in(const char *name)
{
	const char *interface = strcasestr(name, "-ib");

	if (interface && !interface[strlen("-ib") + strspn(interface + strlen("-ib"), "0123456789")])
		return interface;
	return name + strcspn(name, " /:");
}

const struct fabric_host *host_in(const struct hosts *hosts, const char *name)
{
	AUTO(memory) char *host = format_text("%.*s", (int)(device_in(name) - name), name);

	return host_named(hosts, host);
}

static const node_list *named_with(const struct plan *plan, const char *start, size_t length, const char *rest)
{
	AUTO(memory) char *name = format_text("%.*s%s", (int)length, start, rest);

	return node_index_named(&plan->index, name);
}

bool is_director(const struct plan *plan, const char *name)
{
	return named_with(plan, name, strlen(name), "/S01/U1") || named_with(plan, name, strlen(name), "/L01/U1");
}

/* It may be written with a domain or with its only chip. A sweep of XDR may reach any plane without the first. */
static const node_list *find_switch(const struct plan *plan, const char *name)
{
	const char *chip = strchrnul(name, '/'), *dot = strchrnul(name, '.');
	size_t length = (dot < chip && isalpha((unsigned char)dot[1]) ? dot : chip) - name;
	const node_list *nodes = named_with(plan, name, length, strcasecmp(chip, "/U1") == 0 ? "" : chip);

	for (char plane[] = "/U2"; !nodes && !*chip && plane[2] <= '4'; plane[2]++) {
		nodes = named_with(plan, name, length, plane);
		nodes = nodes && is_chip_of_four(nodes->items[0]) ? nodes : NULL;
	}
	return nodes && node_is_switch(nodes->items[0]) ? nodes : NULL;
}

const node_list *find_named(const struct plan *plan, const struct hosts *hosts, const char *name)
{
	const node_list *nodes = node_index_named(&plan->index, name);

	if (nodes)
		return nodes;

	const struct fabric_host *whole = strpbrk(name, " /:") ? NULL : host_named(hosts, name);
	const struct fabric_host *host = whole ?: host_in(hosts, name);
	const char *device = whole ? "" : device_in(name);
	AUTO(memory) char *rest = format_text("%s%s", *device ? " " : "", device + !!*device);

	return host ? named_with(plan, host->name, strlen(host->name), rest) : find_switch(plan, name);
}
