#include "nldev/owners.h"

#include <uthash.h>

struct known_thread {
	uint32_t thread, process; /* the process is 0 until it is needed */
	bool has_name;
	char name[PROCESS_NAME_SIZE];
	UT_hash_handle hh;
};

static struct known_thread *look_up(struct owners *owners, uint32_t thread)
{
	struct netlink_source *source = netlink_source_of(owners->nldev);
	struct known_thread *known = owners->latest;

	if (known && known->thread == thread)
		return known;
	HASH_FIND(hh, owners->threads, &thread, sizeof(thread), known);
	if (!known) {
		known = arena_allocate(&owners->arena, sizeof(*known));
		known->thread = thread;
		known->has_name = source->operations->thread_name(source, thread, known->name);
		HASH_ADD(hh, owners->threads, thread, sizeof(thread), known);
	}
	return owners->latest = known;
}

static struct owner thread_owner(struct owners *owners, uint32_t thread)
{
	const struct known_thread *known = thread ? look_up(owners, thread) : NULL;

	return (struct owner){ thread, known && known->has_name ? known->name : NULL };
}

static struct value number_in(const struct nldev_listing *listing, struct value id, unsigned attribute)
{
	const struct listed *row = value_known(id) ? nldev_listing_find(listing, id.number) : NULL;
	struct attributes attributes;

	attributes_index(&attributes, row ? row->attributes : span_of(NULL));
	return attributes_number(&attributes, attribute);
}

static uint32_t thread_of_context(struct owners *owners, const struct attributes *row)
{
	struct value context = attributes_number(row, ATTR(RES_CTXN)), pd = attributes_number(row, ATTR(RES_PDN));

	if (!value_known(context) && !value_known(pd))
		return 0;
	if (!owners->has_parents) {
		/* If these fail, the owner stays unknown. */
		nldev_list(owners->nldev, &(struct nldev_query){ owners->device, RESOURCE_PD }, &owners->pds);
		nldev_list(owners->nldev, &(struct nldev_query){ owners->device, RESOURCE_CTX }, &owners->contexts);
		owners->has_parents = true;
	}
	if (!value_known(context))
		context = number_in(&owners->pds, pd, ATTR(RES_CTXN));
	return number_in(&owners->contexts, context, ATTR(RES_PID)).number;
}

struct owner owner_of(struct owners *owners, const struct attributes *row)
{
	uint32_t thread = attributes_number(row, ATTR(RES_PID)).number;
	const char *module = thread ? NULL : attributes_text(row, ATTR(RES_KERN_NAME));

	if (module)
		return (struct owner){ .name = module, .in_kernel = true };
	return thread_owner(owners, thread ?: thread_of_context(owners, row));
}

struct owner owner_process(struct owners *owners, struct owner owner)
{
	struct netlink_source *source = netlink_source_of(owners->nldev);

	if (!owner.thread)
		return owner;

	struct known_thread *known = look_up(owners, owner.thread);

	if (!known->process)
		known->process = source->operations->thread_process(source, owner.thread) ?: owner.thread;
	return thread_owner(owners, known->process);
}

void owners_cleanup(struct owners *owners)
{
	HASH_CLEAR(hh, owners->threads);
	nldev_listing_cleanup(&owners->pds);
	nldev_listing_cleanup(&owners->contexts);
	arena_cleanup(&owners->arena);
}
