/* libibverbs is loaded at need, so that no other command pays for it. It is never unloaded: providers hook into it. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/out.h"
#include "source/verbs/verbs.h"

struct live_verbs {
	struct verbs verbs;
	struct ibv_device **list;

	typeof(ibv_get_device_list) *get_device_list;
	typeof(ibv_free_device_list) *free_device_list;
	typeof(ibv_open_device) *open_device;
	typeof(ibv_close_device) *close_device;
	typeof(_ibv_query_gid_table) *query_gid_table;
	int (*read_sysfs_file)(const char *folder, const char *file, char *text, size_t size);

	/* NULL in older libraries. */
	int (*query_port_speed)(struct ibv_context *context, uint32_t port, uint64_t *speed);
	int (*query_comp_cntr_caps)(struct ibv_context *context, struct verbs_completion_counters *caps, size_t size);
};

static void query_port(const struct live_verbs *live, struct ibv_context *context, unsigned details,
		       struct verbs_port *port)
{
	size_t size = MAX(sizeof(port->attr), sizeof(port->older_members) + sizeof(port->active_speed_ex));

	port->cause = verbs_get_ctx(context)->query_port(context, port->number, &port->attr, size);
	port->active_speed = port->active_speed_ex ?: port->attr.active_speed;
	port->has_physical_state = context->device->transport_type == IBV_TRANSPORT_IB;
	port->has_effective_speed = details & VERBS_SPEEDS && live->query_port_speed &&
				    live->query_port_speed(context, port->number, &port->effective_speed) == 0;
}

/* One call gives the entries in use; asking slot by slot takes a thousand. */
static void query_gids(const struct live_verbs *live, struct ibv_context *context, struct verbs_device *device)
{
	FOR_EACH(port, &device->ports)
		device->gids.capacity += port->cause ? 0 : port->attr.gid_tbl_len;
	if (!device->gids.capacity)
		return;
	device->gids.items = allocate(device->gids.capacity, sizeof(struct ibv_gid_entry));

	ssize_t count = live->query_gid_table(context, device->gids.items, device->gids.capacity, 0,
					      sizeof(struct ibv_gid_entry));

	device->gids.count = MAX(count, 0);
	device->gids_cause = MAX(-count, 0);
}

static int query_device(const struct live_verbs *live, struct ibv_context *context, unsigned details,
			struct verbs_device *device)
{
	struct verbs_context *extended = verbs_get_ctx(context);
	int cause = extended->query_device_ex(context, NULL, &device->attr, sizeof(device->attr));

	if (cause)
		return cause;
	device->transport = context->device->transport_type;
	device->completion_vectors = context->num_comp_vectors;
	if (live->read_sysfs_file(context->device->ibdev_path, "board_id", device->board_id,
				  sizeof(device->board_id)) <= 0)
		device->board_id[0] = '\0';
	for (unsigned number = 1; number <= device->attr.orig_attr.phys_port_cnt; number++) {
		struct verbs_port port = { .number = number };

		query_port(live, context, details, &port);
		PUSH(&device->ports, port);
	}
	if (details != VERBS_EVERYTHING)
		return 0;
	device->has_completion_counters =
		live->query_comp_cntr_caps && live->query_comp_cntr_caps(context, &device->completion_counters,
									 sizeof(device->completion_counters)) == 0;
	query_gids(live, context, device);
	return 0;
}

/* When it is refused, libibverbs tries /dev/char, and leaves the errno of that. */
static void explain_not_opened(const struct ibv_device *listed, int cause, struct error *error)
{
	AUTO(memory) char *path = format_text("/dev/infiniband/%s", listed->dev_name);

	if (cause == ENOENT && access(path, R_OK | W_OK))
		cause = errno;
	error_set(error, ERROR_FAILURE, "%s: cannot open %s: %s", listed->name, path, strerror(cause));
}

static enum verbs_outcome live_query(struct verbs *verbs, size_t index, unsigned details, struct verbs_device *device,
				     struct error *error)
{
	const struct live_verbs *live = (struct live_verbs *)verbs;
	struct ibv_device *listed = live->list[index];
	struct ibv_context *context = live->open_device(listed);

	if (!context) {
		explain_not_opened(listed, errno, error);
		return VERBS_NOT_OPENED;
	}

	int cause = query_device(live, context, details, device);
	bool closed = live->close_device(context) == 0;

	if (cause)
		error_set(error, ERROR_FAILURE, "%s: cannot query the device: %s", listed->name, strerror(cause));
	else if (!closed)
		error_set(error, ERROR_FAILURE, "%s: cannot close the device: %s", listed->name, strerror(errno));
	return cause ? VERBS_NOT_QUERIED : closed ? VERBS_OK : VERBS_NOT_CLOSED;
}

static void live_free(struct verbs *verbs)
{
	struct live_verbs *live = (struct live_verbs *)verbs;

	if (live->list)
		live->free_device_list(live->list);
	free(live);
}

static void list_kernel_modules(struct out *names)
{
	DIR *folder = opendir("/sys/module");

	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));)
		out_printf(names, "%s ", entry->d_name);
	closedir(folder);
}

/*
 * Most of the library's start goes on loading every provider, which it does only if those already loaded leave a
 * device unclaimed. So load the ones whose kernel module is there: the start of mlx5, rxe or hfi1verbs is in its name.
 */
static void load_likely_providers(const void *address_in_library)
{
	AUTO(out) struct out modules = { 0 };
	Dl_info library;
	glob_t providers;

	if (!dladdr(address_in_library, &library))
		return;

	int folder_length = basename(library.dli_fname) - library.dli_fname;
	AUTO(memory) char *pattern = format_text("%.*slibibverbs/lib*-rdmav*.so", folder_length, library.dli_fname);

	if (glob(pattern, 0, NULL, &providers))
		return;
	list_kernel_modules(&modules);
	for (size_t at = 0; at < providers.gl_pathc; at++) {
		const char *name = basename(providers.gl_pathv[at]) + strlen("lib");

		if (memmem(out_string(&modules), modules.used, name, MIN(strcspn(name, "-"), 4)))
			dlopen(providers.gl_pathv[at], RTLD_NOW);
	}
	globfree(&providers);
}

static int load_library(struct live_verbs *live, struct error *error)
{
	void *library = dlopen("libibverbs.so.1", RTLD_NOW | RTLD_GLOBAL);

	if (!library)
		return fail(error, "%s: install libibverbs and its providers", dlerror());
	live->get_device_list = dlsym(library, "ibv_get_device_list");
	live->free_device_list = dlsym(library, "ibv_free_device_list");
	live->open_device = dlsym(library, "ibv_open_device");
	live->close_device = dlsym(library, "ibv_close_device");
	live->read_sysfs_file = dlsym(library, "ibv_read_sysfs_file");
	live->query_gid_table = dlsym(library, "_ibv_query_gid_table");
	live->query_port_speed = dlsym(library, "ibv_query_port_speed");
	live->query_comp_cntr_caps = dlsym(library, "_ibv_query_comp_cntr_caps");
	if (!dlsym(library, "ibv_query_qp_data_in_order")) /* the mark of that release */
		return fail(error, "libibverbs is too old: rdma-core 36 or later is needed");
	return 0;
}

static int list_devices(struct live_verbs *live, struct error *error)
{
	load_likely_providers(live->open_device);
	live->list = live->get_device_list(NULL);
	if (!live->list && errno == ENOSYS)
		return fail(error, "this kernel offers no verbs devices: is the module ib_uverbs loaded?");
	if (!live->list)
		return fail(error, "cannot list the devices: %s", strerror(errno));
	for (struct ibv_device **device = live->list; *device; device++)
		PUSH(&live->verbs.names, (*device)->name);
	return 0;
}

struct verbs *verbs_open_live(bool only_for_speeds, struct error *error)
{
	struct live_verbs *live = NEW(struct live_verbs);

	live->verbs = (struct verbs){ .query = live_query, .free = live_free };
	if (load_library(live, error) || ((!only_for_speeds || live->query_port_speed) && list_devices(live, error))) {
		verbs_free(&live->verbs);
		return NULL;
	}
	return &live->verbs;
}
