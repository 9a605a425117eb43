#include "access/history.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "access/fabric.h"
#include "base/times.h"
#include "history/demo.h"
#include "history/moment.h"

/* A moment that is older than the time asked for by more than this is said to be. */
#define LONGEST_UNSAID (10 * MINUTE)

char *context_history_path(const struct context *context)
{
	const struct global_options *global = &context->global;

	return global->history ? copy_text(global->history) : format_text("%s" DEFAULT_HISTORY, global->sysroot ?: "");
}

static bool has_demo_history(const struct context *context)
{
	return context->global.demo && !context->global.history;
}

struct history *context_open_history(struct context *context, struct error *error)
{
	AUTO(memory) char *path = context_history_path(context);

	return has_demo_history(context) ? demo_history(error) : history_open(path, error);
}

struct history *context_open_history_to_write(struct context *context, struct error *error)
{
	AUTO(memory) char *path = context_history_path(context);
	AUTO(memory) char *folder = format_text("%s" HISTORY_FOLDER, context->global.sysroot ?: "");

	if (!context->global.history && mkdir(folder, 0755) && errno != EEXIST) {
		error_set(error, ERROR_FAILURE, "cannot make %s: %s. Run as root, or name a file with --history",
			  folder, strerror(errno));
		return NULL;
	}
	return history_open_to_write(path, error);
}

int parse_start(const char *subject, const char *text, int64_t *start, struct error *error)
{
	int64_t now = clock_read(CLOCK_REALTIME);
	AUTO(out) struct out when = { 0 };

	if (parse_time(subject, text, now, start, error))
		return -1;
	if (*start <= now + MINUTE) /* the writer's clock may be ahead of ours */
		return 0;
	out_local_time(&when, now);
	return fail_usage(error, "%s %s is in the future: it is now %s", subject, text, out_string(&when));
}

struct source *context_history_source(struct context *context, const char *subject, const char *text,
				      struct error *error)
{
	int64_t now = clock_read(CLOCK_REALTIME), time;

	if (parse_time(subject, text, now, &time, error))
		return NULL;

	AUTO(history) struct history *history = context_open_history(context, error);
	struct image *image = history ? history_image_at(history, time, error) : NULL;
	AUTO(out) struct out when = { 0 };

	if (!image)
		return NULL;
	out_local_time(&when, image->start_time);
	if (time - image->start_time > LONGEST_UNSAID && (time > now || !has_demo_history(context)))
		context_warn(context, "%s has no sweep near %s: this is the fabric at %s", history->name, text,
			     out_string(&when));
	return image_source(image, false);
}

bool names_a_time(const char *text)
{
	return is_time(text) && access(text, F_OK) != 0;
}

int context_record(struct context *context, struct recorder *recorder, struct fabric *fabric, bool is_discovery,
		   struct recording *recording, struct error *error)
{
	struct engine *engine = context_engine(context, error);

	if (!engine || (is_discovery && recorder_read_hardware(recorder, fabric, engine, error)))
		return -1;
	*recording = (struct recording){ fabric, context_name_map(context, error), clocks_now() };
	if (!recording->names)
		return -1;
	/* A dump may not say when it was made. The demo's clock runs ahead. */
	if (fabric->is_file && fabric->started)
		recording->clocks = (struct clocks){ fabric->started };
	else if (!fabric->is_file && !context->global.demo)
		recording->age = engine_now(engine) - fabric->started;
	if (recorder_add_sweep(recorder, recording, error))
		return -1;
	if (recording->clock_step && !recording->is_overtaken) {
		AUTO(out) struct out step = { 0 };

		out_span(&step, llabs(recording->clock_step));
		context_warn(context,
			     "the clock has stepped %s by %s: events keep their order, and the times that it showed",
			     recording->clock_step > 0 ? "ahead" : "back", out_string(&step));
	}
	return 0;
}

int parse_keep(const char *text, int64_t *keep, struct error *error)
{
	*keep = 0;
	if (text && parse_span("--keep", text, keep, error))
		return -1;
	return *keep || !text ? 0 : fail_usage(error, "--keep %s would keep nothing", text);
}
