#include "fabric/hosts.h"

#include <ctype.h>

#include "fabric/naming.h"

struct host_membership {
	struct fabric_host *host;
	unsigned rail;
};

struct host_key {
	UT_hash_handle hh;
	struct fabric_host *host; /* NULL for a short name that several have */
};

static char *lower_case(char *text)
{
	for (char *at = text; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return text;
}

static const char *stem_of(struct arena *arena, const char *name)
{
	char *stem = arena_copy(arena, name), *end = stem;

	for (; *name; name++)
		if (!isdigit((unsigned char)*name))
			*end++ = (char)tolower((unsigned char)*name);
	*end = '\0';
	return stem;
}

static struct host_key *find_key(struct host_key *table, const char *name, size_t length)
{
	struct host_key *key;

	HASH_FIND(hh, table, name, length, key);
	return key;
}

static void add_key(struct hosts *hosts, struct host_key **table, const char *name, size_t length,
		    struct fabric_host *host)
{
	struct host_key *key = arena_allocate(&hosts->arena, sizeof(*key));

	key->host = host;
	HASH_ADD_KEYPTR(hh, *table, name, length, key);
}

static struct fabric_host *find_or_add_host(struct hosts *hosts, struct short_name name)
{
	const char *lower = lower_case(arena_text(&hosts->arena, name.text, name.length));
	struct host_key *known = find_key(hosts->by_name, lower, name.length);
	size_t short_length = strcspn(lower, ".");

	if (known)
		return known->host;

	struct fabric_host *host = arena_allocate(&hosts->arena, sizeof(*host));

	host->name = arena_text(&hosts->arena, name.text, name.length);
	host->stem = stem_of(&hosts->arena, host->name);
	host->index = hosts->list.count;
	PUSH(&hosts->list, host);
	add_key(hosts, &hosts->by_name, lower, name.length, host);
	known = find_key(hosts->by_short_name, lower, short_length);
	if (known)
		known->host = NULL;
	else
		add_key(hosts, &hosts->by_short_name, lower, short_length, host);
	return host;
}

static unsigned find_or_add_rail(struct hosts *hosts, const char *device)
{
	size_t length = strcspn(device, " ");

	for (unsigned rail = 0; rail < hosts->rail_count; rail++)
		if (strncmp(hosts->rail_names[rail], device, length) == 0 && !hosts->rail_names[rail][length])
			return rail;
	if (!length || hosts->rail_count == MOST_RAILS)
		return NO_RAIL;
	hosts->rail_names[hosts->rail_count] = arena_text(&hosts->arena, device, length);
	return hosts->rail_count++;
}

struct hosts hosts_of(const struct fabric *fabric)
{
	struct hosts hosts = { .members = allocate(fabric->nodes.count, sizeof(*hosts.members)) };

	FOR_EACH_NODE(node, fabric) {
		if (node->kind != NODE_ADAPTER || node_is_unnamed(node))
			continue;

		struct short_name name = node_short_name(node);
		const char *after = name.text + name.length;
		struct fabric_host *host = find_or_add_host(&hosts, name);
		unsigned rail = find_or_add_rail(&hosts, after + strspn(after, " "));

		PUSH(&host->adapters, node);
		host->rails |= rail == NO_RAIL ? 0 : BIT(rail);
		hosts.members[node->index] = (struct host_membership){ host, rail };
	}
	return hosts;
}

const struct fabric_host *host_of(const struct hosts *hosts, const struct node *node)
{
	return hosts->members[node->index].host;
}

unsigned rail_of(const struct hosts *hosts, const struct node *node)
{
	return host_of(hosts, node) ? hosts->members[node->index].rail : NO_RAIL;
}

const struct fabric_host *host_named(const struct hosts *hosts, const char *name)
{
	AUTO(memory) char *lower = lower_case(copy_text(name));
	size_t short_length = strcspn(lower, ".");
	const struct host_key *key = find_key(hosts->by_name, lower, strlen(lower));

	if (!key)
		key = find_key(lower[short_length] ? hosts->by_name : hosts->by_short_name, lower, short_length);
	return key ? key->host : NULL;
}

void hosts_cleanup(struct hosts *hosts)
{
	FOR_EACH(host, &hosts->list)
		free((*host)->adapters.items);
	HASH_CLEAR(hh, hosts->by_name);
	HASH_CLEAR(hh, hosts->by_short_name);
	free(hosts->list.items);
	free(hosts->members);
	arena_cleanup(&hosts->arena);
}
