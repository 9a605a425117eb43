/* The image behind the umad files. */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "rig.h"
#include "source/image/image.h"

struct recorded_set {
	struct envelope to;
	uint8_t mad[MAD_SIZE];
};

static struct source *source;
static unsigned days_of_traffic;

static struct image *load_scenario(void)
{
	AUTO(memory) char *symbol = format_text("scenario_%s", getenv("IMAGE_SCENARIO") ?: "demo");
	struct image *(*scenario)(void) = dlsym(RTLD_DEFAULT, symbol);

	if (!scenario)
		errx(EXIT_FAILURE, "IMAGE_SCENARIO: there is no %s in tests/support/scenarios", symbol);
	return scenario();
}

static void stop_counters(struct image *image)
{
	FOR_EACH(node, &image->nodes)
		for (unsigned port = 0; port <= (*node)->port_count; port++)
			for (struct image_counter *counter = (*node)->ports[port].counters; counter;
			     counter = counter->next)
				counter->per_second = 0;
}

static struct delivery exchange(const struct envelope *to, const uint8_t *mad, int timeout_ms)
{
	struct delivery delivery;
	struct error error;

	if (source->operations->send(source, to, mad, timeout_ms, &error) ||
	    source->operations->receive(source, timeout_ms * MILLISECOND + SECOND, &delivery, &error))
		errx(EXIT_FAILURE, "image-umad: %s", error.message);
	return delivery;
}

static FILE *open_sets(const char *mode)
{
	AUTO(memory) char *path = rig_path("sets");

	return fopen(path, mode);
}

static void replay_sets(void)
{
	FILE *sets = open_sets("r");
	struct recorded_set set;

	if (!sets)
		return;
	while (fread(&set, sizeof(set), 1, sets) == 1)
		exchange(&set.to, set.mad, 1);
	fclose(sets);
}

static void record_set(const struct envelope *to, const uint8_t *mad)
{
	FILE *sets = open_sets("a");
	struct recorded_set set = { *to };

	memcpy(set.mad, mad, MAD_SIZE);
	if (!sets || fwrite(&set, sizeof(set), 1, sets) != 1 || fclose(sets))
		err(EXIT_FAILURE, "image-umad: cannot record a Set");
}

void fabric_start(void)
{
	if (source)
		return;

	AUTO(memory) char *sysfs = rig_path("sys");
	struct image *image = load_scenario();

	stop_counters(image);
	days_of_traffic = strtoul(getenv("IMAGE_DAYS") ?: "0", NULL, 10);
	source = image_source(image, false);
	if (mkdir(sysfs, 0777) == 0)
		host_write_sysfs(&source->local);
	replay_sets();
}

struct delivery fabric_ask(const struct envelope *to, const uint8_t *mad, int timeout_ms)
{
	if (field_get(&mad_header.method, mad) == METHOD_SET)
		record_set(to, mad);

	struct delivery reply = exchange(to, mad, timeout_ms);

	if (days_of_traffic && reply.kind == DELIVERY_REPLY && field_get(&mad_header.class, mad) == CLASS_PMA)
		traffic_add(to->lid, (uint8_t *)reply.mad, days_of_traffic);
	return reply;
}
