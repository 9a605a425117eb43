#include "access/fabric.h"

#include <stdio.h>
#include <unistd.h>

#include "access/files.h"
#include "access/history.h"
#include "source/image/demo.h"
#include "source/live.h"

#define SYSTEM_NAME_MAP "/etc/rdma/ib-node-name-map"

struct fabric_access {
	struct config config;
	bool has_config;
	struct name_map *names;
	struct source *source;
	struct engine *engine;
};

static struct fabric_access *access_of(struct context *context)
{
	if (!context->access)
		context->access = NEW(struct fabric_access);
	return context->access;
}

const struct config *context_config(struct context *context, struct error *error)
{
	struct fabric_access *opened = access_of(context);

	if (!opened->has_config && config_load(context, &opened->config, error))
		return NULL;
	opened->has_config = true;
	return &opened->config;
}

static void note_local_port(struct context *context, const struct local_port *local)
{
	snprintf(context->local_port, sizeof(context->local_port), "%s/%u", local->device, local->number);
	if (local->has_others && !context->watching)
		context->out->local_port = context->local_port;
}

static struct source *open_live(struct context *context, const struct config *config, struct error *error)
{
	struct source *source = live_source(*config->device ? config->device : NULL,
					    config->port ? (int)config->port : ANY_PORT, error);

	/* A directed route may end in this node, which needs no link. */
	if (source && context->fabric.address_kind != ADDRESS_ROUTE && live_require_link(source, error)) {
		source_free(source);
		return NULL;
	}
	if (source)
		note_local_port(context, &source->local);
	return source;
}

static struct source *open_source(struct context *context, const struct config *config, struct error *error)
{
	if (context->global.at)
		return context_history_source(context, "--at", context->global.at, error);
	if (context->global.demo)
		return image_source(demo_image(), context->watching);
	if (context->global.from)
		return context_file_source(context, context->global.from, error);
	return open_live(context, config, error);
}

static struct engine_settings settings_of(const struct context *context, const struct config *config)
{
	const struct fabric_options *options = &context->fabric;

	return (struct engine_settings){
		.timeout_ms = config->timeout_ms,
		.smp_window = options->smp_window.value,
		.m_key = config->m_key,
		.sm_key = config->sa_key,
		.vs_key = config->vs_key,
		.sm_lid = options->sm_lid.value,
		.pkey_index = options->pkey_index.value,
		.has_pkey_index = options->pkey_index.given,
		.trace = options->debug ? context->err : NULL,
	};
}

struct engine *context_engine(struct context *context, struct error *error)
{
	struct fabric_access *opened = access_of(context);

	if (opened->engine)
		return opened->engine;

	const struct config *config = context_config(context, error);

	opened->source = config ? open_source(context, config, error) : NULL;
	if (!opened->source)
		return NULL;

	struct engine_settings settings = settings_of(context, config);

	opened->engine = engine_new(opened->source, &settings);
	return opened->engine;
}

const struct name_map *context_name_map(struct context *context, struct error *error)
{
	struct fabric_access *opened = access_of(context);
	const char *path = context->fabric.node_name_map;

	if (opened->names)
		return opened->names;
	if (!path && !context->global.demo && access(SYSTEM_NAME_MAP, F_OK) == 0)
		path = SYSTEM_NAME_MAP;
	opened->names = name_map_new();
	if (path && name_map_read(opened->names, path, error)) {
		name_map_free(opened->names);
		opened->names = NULL;
	}
	return opened->names;
}

char *context_fabric_title(const struct context *context, const struct fabric *fabric)
{
	const char *from = context->global.from;

	if (from)
		return format_text("%s", strcmp(from, "-") == 0 ? "Standard input" : basename(from));
	return context->global.demo ? format_text("Demo fabric")
				    : format_text("Fabric of %s", fabric->origin->node->name);
}

void context_close(struct context *context)
{
	struct fabric_access *opened = context->access;

	if (!opened)
		return;
	engine_cleanup(&opened->engine);
	source_cleanup(&opened->source);
	name_map_cleanup(&opened->names);
	free(opened);
	context->access = NULL;
}
