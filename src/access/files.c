#include "access/files.h"

#include <malloc.h>
#include <unistd.h>

#include "access/fabric.h"
#include "access/history.h"
#include "base/times.h"
#include "fabric/sweep.h"
#include "snapshot/snapshot.h"
#include "source/file/cache.h"
#include "source/file/load.h"

enum { MOST_DAMAGE_SHOWN = 20 };

/* A snapshot's reader takes it piece by piece, unless it must first be converted from UTF-16. */
static int read_unless_snapshot(struct stream *stream, struct error *error)
{
	if (file_is_snapshot(&stream->file))
		return 0;
	if (strcmp(stream->file.data, "SQLite format 3") == 0)
		return fail(error, "%s looks like a history: name it with --history, and give a time",
			    stream->file.path);
	if (stream_read_rest(stream, error))
		return -1;
	return file_is_cache(&stream->file) ? 0 : file_decode_text(&stream->file, error);
}

static struct source *source_of(struct context *context, struct stream *stream, unsigned reads, struct error *error)
{
	struct file *file = &stream->file;
	struct image *image = file_is_cache(file)      ? image_of_cache(file, error)
			      : file_is_snapshot(file) ? image_of_snapshot(stream, reads, error)
						       : image_of_dump(file, error);

	if (!image)
		return NULL;
	for (size_t at = 0; at < MIN(image->damage.count, MOST_DAMAGE_SHOWN); at++)
		context_warn(context, "%s", image->damage.items[at]);
	if (image->damage.count > MOST_DAMAGE_SHOWN)
		context_warn(context, "%s has more damage than this", file->path);
	if (image->passed_over)
		context_warn(context, "%s: passing over attributes that this version does not know, such as '%s'",
			     file->path, image->passed_over);
	return image_source(image, false);
}

static struct source *source_for(struct context *context, const char *path, unsigned reads, struct error *error)
{
	AUTO(stream) struct stream stream;

	if (stream_open(&stream, path, error) || read_unless_snapshot(&stream, error))
		return NULL;
	return source_of(context, &stream, reads, error);
}

struct source *context_file_source(struct context *context, const char *path, struct error *error)
{
	return source_for(context, path, ANY_READS, error);
}

/* Frees the source, which takes more memory than the fabric does. */
static struct fabric *sweep_file(struct context *context, struct source *given, const char *path, unsigned reads,
				 struct error *error)
{
	AUTO(source) struct source *source = given;
	struct sweep_options options = { .reads = reads, .names = context_name_map(context, error) };
	AUTO(engine) struct engine *engine = engine_new(source, &(struct engine_settings){ 0 });
	struct fabric *fabric = options.names ? fabric_discover(engine, &options, error) : NULL;

	if (fabric)
		fabric_detach(fabric);
	else if (options.names)
		error_prefix(error, "%s", path);
	return fabric;
}

struct fabric *context_open_fabric(struct context *context, const char *path, unsigned reads, struct error *error)
{
	bool is_bare_word = !strpbrk(path, "./") && strcmp(path, "-") != 0;

	if (is_bare_word && !is_time(path) && access(path, F_OK) != 0) {
		error_set(error, ERROR_USAGE, "'%s' is no file and no time: give a snapshot, " TIME_FORMS, path);
		return NULL;
	}

	struct source *source = names_a_time(path) ? context_history_source(context, "the time", path, error)
						   : source_for(context, path, reads, error);
	struct fabric *fabric = source ? sweep_file(context, source, path, reads, error) : NULL;

	/* Another file comes next, whose large arenas cannot use the room that this one has left on the heap. */
	malloc_trim(0);
	return fabric;
}

int context_open_cabling(struct context *context, const char *path, struct fabric **fabric, struct error *error)
{
	struct source *source = path ? source_for(context, path, 0, error) : NULL;

	*fabric = source ? sweep_file(context, source, path, 0, error) : NULL;
	return path && !*fabric ? -1 : 0;
}

/* .xlsx and .ods are ZIP archives, and .xls is a compound file. */
static bool is_workbook(const struct file *file)
{
	return strncmp(file->data, "PK\3\4", 4) == 0 || strncmp(file->data, "\xd0\xcf\x11\xe0", 4) == 0;
}

int context_read_plan(struct context *context, struct plan *plan, const char *path, struct error *error)
{
	AUTO(stream) struct stream stream;
	struct file *file = &stream.file;

	if (stream_open(&stream, path, error))
		return -1;
	if (is_workbook(file))
		return fail(error, "%s is a workbook: save its sheet as CSV, and give that", path);
	if (read_unless_snapshot(&stream, error))
		return -1;

	bool is_sweep = file_is_snapshot(file) || file_is_cache(file);
	int result = is_sweep ? 1 : plan_add_topo(plan, file, error);

	if (result > 0 && !is_sweep)
		result = plan_add_csv(plan, file, error);
	if (result <= 0)
		return result;

	struct source *source = source_of(context, &stream, 0, error);

	if (!source && !is_sweep)
		return fail(error,
			    "%s is no plan: a CSV needs the header node,port,peer,peer_port, or another that names a "
			    "node and a port for each end; "
			    "a .topo file, a snapshot or the output of ibnetdiscover will do too",
			    path);

	AUTO(fabric) struct fabric *fabric = source ? sweep_file(context, source, path, 0, error) : NULL;

	if (!fabric)
		return -1;
	plan_add_fabric(plan, fabric, path);
	return 0;
}
