#include "fabric/multicast.h"

#include "fabric/ask.h"
#include "fabric/blocks.h"

/* Below the readings that a snapshot may have at one port. It is enough for 5,000 groups on a switch of 64 ports. */
enum { MOST_BLOCKS_KEPT = 896 };

unsigned multicast_last_lid(const uint8_t *info, bool has_all_room)
{
	unsigned room =
		MIN(LID_MULTICAST_BASE + field_get(&switch_info.multicast_capacity, info) - 1, LID_MULTICAST_TOP);
	unsigned top = field_get(&switch_info.multicast_top, info);

	/* A switch that does not keep a top shows 0, and one with no groups the LID below the first. */
	return has_all_room || top < LID_MULTICAST_BASE - 1 ? room : MIN(top, room);
}

/* A run for each group of ports; NULL if the table's size is not known. */
static struct block_run *submit_table(const struct fabric *fabric, struct engine *engine, struct arena *arena,
				      const struct node *node)
{
	if (!node_is_switch(node) || !value_known(node_value(node, &switch_info.multicast_capacity)))
		return NULL;

	const struct record *record = &multicast_forwarding_table.record;
	unsigned last = multicast_last_lid(port_reading(node->ports, &switch_info.record)->bytes, false);
	unsigned groups = multicast_port_groups(node->port_count);
	unsigned blocks = howmany(last + 1 - LID_MULTICAST_BASE, MLIDS_IN_BLOCK);
	struct route route = port_route(fabric, node->ports);
	struct block_run *runs = arena_allocate(arena, groups * sizeof(*runs));

	for (unsigned group = 0; group < groups; group++) {
		runs[group] = (struct block_run){
			record, target_of_route(&route),       multicast_modifier(LID_MULTICAST_BASE, group),
			blocks, arena_allocate(arena, blocks), arena_allocate(arena, (size_t)blocks * record->size)
		};
		block_run_submit(&runs[group], engine);
	}
	return runs;
}

static void keep_table(struct fabric *fabric, struct node *node, const struct block_run *runs)
{
	static const uint8_t empty[MAD_SIZE];
	const struct record *record = runs->record;
	unsigned kept = 0;
	bool is_whole = true;

	for (const struct block_run *run = runs; run < runs + multicast_port_groups(node->port_count); run++) {
		if (is_whole && state_is_gap(run->failure.state))
			port_store(fabric, node->ports, &run->failure); /* among the gaps, it stands for the rest */
		is_whole &= !run->failure.record;
		for (size_t block = 0; block < run->count; block++) {
			const uint8_t *bytes = run->bytes + block * record->size;

			if (memcmp(bytes, empty, record->size) != 0 && kept++ < MOST_BLOCKS_KEPT)
				port_store(fabric, node->ports,
					   &(struct reading){ record, bytes, .modifier = run->first_modifier + block,
							      .state = VALUE_READ });
		}
	}
	if (is_whole && kept <= MOST_BLOCKS_KEPT)
		port_store(fabric, node->ports,
			   &(struct reading){ record, empty, .modifier = MULTICAST_OTHER_BLOCKS, .state = VALUE_READ });
}

int fabric_read_multicast(struct fabric *fabric, struct engine *engine, struct error *error)
{
	AUTO(arena) struct arena arena = { 0 };
	struct block_run **runs = arena_allocate(&arena, fabric->nodes.count * sizeof(struct block_run *));

	FOR_EACH_NODE(node, fabric)
		runs[node->index] = submit_table(fabric, engine, &arena, node);
	if (engine_run(engine, error))
		return -1;
	FOR_EACH_NODE(node, fabric)
		if (runs[node->index])
			keep_table(fabric, node, runs[node->index]);
	return 0;
}
