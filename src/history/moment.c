#include "history/moment.h"

#include "base/times.h"
#include "fabric/sweep.h"

struct imaging {
	struct image *image;
	struct image_choice choice;
	VECTOR(struct copied_mask {
		const struct mask *mask;
		const uint8_t *bits;
	})
	masks;
	struct reading_pool pool;
};

/* The image may outlive the state. */
static const uint8_t *copy_of_mask(struct imaging *imaging, const struct mask *mask)
{
	FOR_EACH(copied, &imaging->masks)
		if (copied->mask == mask)
			return copied->bits;

	const uint8_t *bits =
		memcpy(arena_allocate(&imaging->image->arena, sizeof(mask->bits)), mask->bits, sizeof(mask->bits));

	PUSH(&imaging->masks, (struct copied_mask){ mask, bits });
	return bits;
}

static void copy_port(struct imaging *imaging, struct image_port *made, const struct known_port *port)
{
	made->guid = port->guid;
	FOR_EACH_FACT(fact, port)
	{
		struct reading reading = fact->stored.reading;

		if (reading.record == &presence_record || reading.record == &cable_record)
			continue;
		if (!imaging->choice.bridges_gaps) {
			reading.state = fact->state;
			reading.status = fact->status;
		}
		reading.time = imaging->choice.time;
		reading.held = fact->mask ? copy_of_mask(imaging, fact->mask) : NULL;
		readings_share(&made->readings, &imaging->image->arena, &imaging->pool, &reading);
	}
}

static bool is_chosen(const struct known_node *node, const bool *only)
{
	return only ? only[node->index] : node->is_present;
}

struct image *state_image(const struct state *state, struct image_choice choice)
{
	struct image *image = image_new();
	struct imaging imaging = { image, choice };
	AUTO(memory) struct image_node **made = allocate(state->nodes.count, sizeof(*made));

	image->is_file = true;
	image->start_time = choice.time;
	FOR_EACH(at, &state->nodes) {
		const struct known_node *node = *at;

		if (!is_chosen(node, choice.only))
			continue;
		made[node->index] = image_add_node(image, node->key.type, node->key.port_count);
		for (const struct known_port *port = node->ports; port <= node->ports + node->key.port_count; port++) {
			struct image_port *copy = &made[node->index]->ports[port->number];

			copy_port(&imaging, copy, port);
			if (!choice.only && known_port_has_link(port) && made[port->peer->node->index])
				image_join(copy, &made[port->peer->node->index]->ports[port->peer->number]);
		}
	}

	struct image_node *first = image->nodes.items[0];

	image->local = choice.only ? &first->ports[first->type != NODE_TYPE_SWITCH]
				   : &made[state->origin->node->index]->ports[state->origin->number];
	free(imaging.masks.items);
	return image;
}

struct fabric *image_fabric(struct image *image, unsigned reads, const struct name_map *names, struct error *error)
{
	AUTO(source) struct source *source = image_source(image, false);
	AUTO(engine) struct engine *engine = engine_new(source, &(struct engine_settings){ 0 });
	struct fabric *fabric =
		fabric_discover(engine, &(struct sweep_options){ .reads = reads, .names = names }, error);

	if (fabric)
		fabric_detach(fabric);
	return fabric;
}

int history_find_moment(struct history *history, int64_t time, struct moment *moment, struct error *error)
{
	AUTO(out) struct out start = { 0 };
	struct moment first = history_first(history);

	*moment = history_moment_at(history, time);
	if (database_check(history->database, error))
		return -1;
	if (moment->id)
		return 0;
	if (!first.id)
		return fail(error, "%s is empty: nothing has been recorded in it", history->name);
	out_local_time(&start, first.time + SECOND - 1);
	return fail(error, "%s does not reach back so far: it starts at %s", history->name, out_string(&start));
}

struct image *history_image_at(struct history *history, int64_t time, struct error *error)
{
	AUTO(state) struct state state = { 0 };
	struct moment moment;

	database_begin(history->database, false);

	int result = history_find_moment(history, time, &moment, error);

	if (!result)
		state_load(&state, history, moment, ALL_PARTS);
	if (database_end(history->database, error) || result)
		return NULL;
	return state_image(&state, (struct image_choice){ .time = moment.time });
}
