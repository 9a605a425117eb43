/* Which hosts should be alike. Those with the same adapters are, and so is a rare one that has lost some of them. */
#include "diagnose/fleet/rules.h"

struct member {
	const struct fleet_host *host;
	name_list models;
};

/* The hosts that have exactly the same adapters. */
struct build {
	const struct member *members;
	size_t count;
	const char *usual_name; /* one that is like the names of most of them, or NULL */
	bool is_scattered;
};

static int compare_addresses(const void *left, const void *right)
{
	return COMPARE(*(const uintptr_t *)left, *(const uintptr_t *)right);
}

name_list models_of(const struct fleet_host *host)
{
	name_list models = { 0 };

	for (size_t at = 0; at < host->place_count; at++)
		if (host->places[at].model)
			PUSH(&models, host->places[at].model);
	SORT(&models, compare_addresses);
	return models;
}

static int compare_models(const name_list *a, const name_list *b)
{
	return COMPARE(b->count, a->count) ?: a->count ? memcmp(a->items, b->items, a->count * sizeof(*a->items)) : 0;
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return compare_models(&a->models, &b->models) ?: COMPARE(a->host, b->host);
}

/* The same but for their digits and their domain, as gpu017 and gpu203 are. */
static bool are_named_alike(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, "0123456789");
		b += strspn(b, "0123456789");
		if (strchr(".", *a) || *a != *b)
			return strchr(".", *a) && strchr(".", *b);
	}
}

/* The members are in the order of their names, so a majority has the middle. */
static const char *usual_name_of(const struct member *members, size_t count)
{
	const char *middle = members[count / 2].host->name;
	size_t alike = 0;

	for (size_t at = 0; at < count; at++)
		alike += are_named_alike(members[at].host->name, middle);
	return alike > 1 && alike * 2 > count ? middle : NULL;
}

/* Hosts that were bought together have names in a row, or one place in each rack. Faults strike here and there. */
static bool are_scattered(const struct member *members, size_t count)
{
	size_t in_step = 0;

	for (size_t at = 1; at < count; at++) {
		ptrdiff_t step = members[at].host - members[at - 1].host;

		in_step += step == 1 || (at > 1 && step == members[at - 1].host - members[at - 2].host);
	}
	return in_step * 2 < count;
}

static int largest_first(const void *left, const void *right)
{
	const struct build *a = left, *b = right;

	return COMPARE(b->count, a->count) ?: COMPARE(b->members->models.count, a->members->models.count) ?: COMPARE(a->members->host, b->members->host);
}

static size_t count_shared(const name_list *a, const name_list *b)
{
	size_t shared = 0;

	for (size_t left = 0, right = 0; left < a->count && right < b->count;) {
		int order = compare_addresses(&a->items[left], &b->items[right]);

		shared += !order;
		left += order <= 0;
		right += order >= 0;
	}
	return shared;
}

/*
 * A build is near another if they share half of the larger one's adapters. It then is a damaged form of it if it has
 * at most half as many hosts. Among hosts with like names, a very rare build is one too, unless it has only other
 * models; and so is a scattered one that only lacks adapters. A host that is named otherwise, such as login1 among
 * gpu001 to gpu500, is of another kind.
 */
static bool belongs_to(const struct member *member, const struct build *own, const struct build *usual)
{
	enum { VERY_RARE = 50 };
	const name_list *models = &member->models, *usual_models = &usual->members->models;
	size_t shared = count_shared(models, usual_models);
	bool is_near = shared * 2 >= MAX(models->count, usual_models->count);

	if (usual->usual_name && !are_named_alike(member->host->name, usual->usual_name))
		return false;
	if (usual->usual_name && own->is_scattered && shared == models->count && own->count < usual->count)
		return true;
	if (is_near)
		return own->count == 1 || own->count * 2 <= usual->count;
	return (!models->count || (usual->usual_name && shared)) && own->count <= MAX(usual->count / VERY_RARE, 1);
}

/* leaders[N] is the build that began kind N. Only the largest are tried, so that many builds cost no more than hosts.
 */
static void place_build(host_kinds *kinds, const struct build **leaders, const struct build *build)
{
	enum { MOST_TRIED = 32 };
	size_t tried = MIN(kinds->count, MOST_TRIED);
	struct host_kind own = { 0 };

	for (const struct member *member = build->members; member < build->members + build->count; member++) {
		size_t at = 0;

		while (at < tried && !belongs_to(member, build, leaders[at]))
			at++;
		PUSH(at < tried ? &kinds->items[at].hosts : &own.hosts, member->host);
	}
	own.usual_count = own.hosts.count;
	leaders[kinds->count] = build;
	if (own.usual_count)
		PUSH(kinds, own);
}

host_kinds fleet_kinds(const struct fleet *fleet)
{
	AUTO(vector) VECTOR(struct member) members = { 0 };
	AUTO(vector) VECTOR(struct build) builds = { 0 };
	AUTO(memory) const struct build **leaders = allocate(fleet->hosts.count + 1, sizeof(*leaders));
	host_kinds kinds = { 0 };

	FOR_EACH(host, &fleet->hosts)
		if (!host->silence)
			PUSH(&members, (struct member){ host, models_of(host) });
	SORT(&members, compare_members);
	FOR_EACH_RUN(first, end, &members, compare_models(&first->models, &end->models) == 0)
		PUSH(&builds, (struct build){ first, end - first, usual_name_of(first, end - first),
					      are_scattered(first, end - first) });
	SORT(&builds, largest_first);
	FOR_EACH(build, &builds)
		place_build(&kinds, leaders, build);
	FOR_EACH(member, &members)
		free(member->models.items);
	return kinds;
}
