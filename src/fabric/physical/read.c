/*
 * Each node is first asked for its GeneralInfo, which says whether it has registers. A node that does not take vendor
 * MADs may drop them, and then each costs a timeout. So a few nodes of each model go first, and each answer lets
 * two more go: a model that is silent costs one timeout in all, however many nodes it has.
 */
#include "fabric/physical/read.h"

#include <utlist.h>

#include "fabric/counter_reader.h"
#include "fabric/physical/reader.h"
#include "fabric/physical/registers.h"
#include "fabric/physical/visit.h"

#define READ_REGISTERS ((READ_PHYSICAL | READ_LINK_DETAILS) & ~READ_FIRMWARE)

struct model {
	struct model *next;
	uint16_t device_id;
	unsigned answered, unanswered, scouts;
	struct turn *waiting;
	struct kin kin;
};

/* The ports of an adapter have a LID each. They take turns, so that the node still gets one request at a time. */
struct turn {
	struct visit visit;
	struct physical_reader *reader;
	struct node *node;
	struct turn *following;
	bool is_over, was_first, was_lost;
	struct model *model;
	struct turn *prev, *next; /* among those that wait at the model */
	UT_hash_handle hh;
};

static void begin(struct turn *turn);

static void end_turn(struct visit *visit)
{
	struct turn *turn = (struct turn *)visit;

	turn->is_over = true;
	if (turn->following)
		begin(turn->following);
}

static void send_waiting(struct model *model);

/* A plain check should not wait twice for a model that drops vendor MADs, so the engine tries only once for it. */
static bool is_brief(const struct turn *turn)
{
	return !(turn->visit.reads & READ_REGISTERS);
}

/* In a job's check a second try would outlast all the rest. */
static bool deserves_second_try(const struct turn *turn)
{
	const struct fabric *fabric = turn->visit.fabric;

	return is_brief(turn) && turn->model->answered && !turn->was_lost && !fabric->is_sketch && !fabric->is_file;
}

static void ask_general_info(struct turn *turn);

static void general_info_answered(void *owner, UNUSED void *subject, const struct mad_reply *reply)
{
	struct turn *turn = owner;
	struct fabric *fabric = turn->visit.fabric;
	struct reading info = reply->reading;

	if (info.state == VALUE_TIMED_OUT && deserves_second_try(turn)) {
		turn->was_lost = true;
		ask_general_info(turn);
		return;
	}
	/* A dump has no port states, and no firmware to miss. */
	if (info.status == STATUS_NO_LID && port_value(turn->visit.end, &port_info.state).state == VALUE_NOT_IN_FILE)
		info = (struct reading){ info.record, .state = VALUE_NOT_IN_FILE };
	readings_share(&turn->node->ports->readings, &fabric->arena, &fabric->pool, &info);
	if (info.state != VALUE_TIMED_OUT || fabric->is_file) {
		turn->model->unanswered--;
		turn->model->answered += info.status != STATUS_NO_LID;
		send_waiting(turn->model);
	}
	visit_start(&turn->visit);
}

static void ask_general_info(struct turn *turn)
{
	struct mad_request request = visit_request(&turn->visit, turn->node->ports, &general_info.record, 0);

	request.is_single = request.is_brief = is_brief(turn);
	request.done = general_info_answered;
	engine_submit(turn->visit.engine, &request);
}

static void send_waiting(struct model *model)
{
	while (model->waiting && model->unanswered < SCOUTS + model->answered) {
		struct turn *turn = model->waiting;

		DL_DELETE(model->waiting, turn);
		model->unanswered++;
		ask_general_info(turn);
	}
}

static struct model *model_of(struct physical_reader *reader, const struct node *node)
{
	/* A file answers at once, and may name any number of models. */
	uint16_t device_id = reader->fabric->is_file ? 0 : node_value(node, &node_info.device_id).number;
	struct model *model;

	LL_SEARCH_SCALAR(reader->models, model, device_id, device_id);
	if (!model) {
		model = arena_allocate(&reader->arena, sizeof(*model));
		model->device_id = device_id;
		LL_PREPEND(reader->models, model);
	}
	return model;
}

static bool needs_general_info(const struct turn *turn)
{
	const struct reading *info = port_reading(turn->node->ports, &general_info.record);

	return !info || info->status == STATUS_NO_LID || (turn->was_first && turn->visit.reads & READ_FIRMWARE);
}

static void begin(struct turn *turn)
{
	if (!needs_general_info(turn)) {
		visit_start(&turn->visit);
		return;
	}
	/* This LID may be the first by which the node can be reached. */
	setbit(turn->visit.ports, 0);
	DL_APPEND(turn->model->waiting, turn);
	send_waiting(turn->model);
}

/* The ports are a bit for each of the node's; NULL for all. */
static void add_turn(struct physical_reader *reader, struct port *end, const uint8_t *ports)
{
	if (!node_takes_vendor_mads(end->node) || !port_reading(end, &port_info.record))
		return;

	struct turn *turn = arena_allocate(&reader->arena, sizeof(*turn)), *before;

	*turn = (struct turn){ { reader->fabric, reader->engine, end, reader->reads, .done = end_turn },
			       reader,
			       end->node };
	turn->model = model_of(reader, end->node);
	turn->visit.kin = &turn->model->kin;
	turn->visit.is_hurried = reader->is_hurried;
	for (const struct port *port = end; port <= last_port_of(end); port++)
		if (ports ? isset(ports, port->number) : !port->is_left_out)
			setbit(turn->visit.ports, port->number);
	HASH_REPLACE_PTR(reader->latest_turns, node, turn, before);
	turn->was_first = !before;
	if (turn->was_first)
		setbit(turn->visit.ports, 0);
	if (before && !before->is_over)
		before->following = turn;
	else
		begin(turn);
}

void physical_reader_add(struct physical_reader *reader, struct port *end)
{
	if (reader->reads & (READ_FIRMWARE | READ_REGISTERS))
		add_turn(reader, end, NULL);
}

void physical_reader_finish(struct physical_reader *reader)
{
	const struct reading unasked = { &general_info.record, .state = VALUE_TIMED_OUT, .status = STATUS_LIKE_OTHERS };

	for (const struct model *model = reader->models; model; model = model->next)
		for (const struct turn *turn = model->waiting; turn; turn = turn->next)
			readings_store(&turn->node->ports->readings, &reader->fabric->arena, &unasked);
	HASH_CLEAR(hh, reader->latest_turns);
	arena_cleanup(&reader->arena);
}

static int run(struct physical_reader *reader, struct error *error)
{
	int result = engine_run(reader->engine, error);

	physical_reader_finish(reader);
	counter_reader_finish(&(struct counter_reader){ reader->fabric });
	return result;
}

int fabric_read_physical(struct fabric *fabric, struct engine *engine, unsigned reads, struct error *error)
{
	struct physical_reader reader = { fabric, engine, reads };

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_END_PORT(end, node)
			physical_reader_add(&reader, end);
	return run(&reader, error);
}

/* The ports that get a turn are taken out of those chosen. */
static void add_chosen(struct physical_reader *reader, bool *is_chosen, bool only_scouts)
{
	FOR_EACH_NODE(node, reader->fabric) {
		FOR_EACH_END_PORT(end, node) {
			uint8_t chosen[(ALL_PORTS + 1) / 8] = { 0 };
			bool has_any = is_chosen[node->ports->index];

			for (const struct port *port = end; port <= last_port_of(end); port++) {
				has_any |= is_chosen[port->index];
				if (is_chosen[port->index])
					setbit(chosen, port->number);
			}
			if (!has_any ||
			    (only_scouts && (!node_has_registers(node) || model_of(reader, node)->scouts++ >= SCOUTS)))
				continue;
			add_turn(reader, end, chosen);
			for (const struct port *port = end; port <= last_port_of(end); port++)
				is_chosen[port->index] = false;
			is_chosen[node->ports->index] &= !only_scouts;
		}
	}
}

int fabric_read_physical_at(struct fabric *fabric, struct engine *engine, unsigned reads,
			    const struct port *const *ports, size_t count, struct error *error)
{
	/* What the sweep learned of the firmware stands: a node that was silent then is not waited for again. */
	struct physical_reader reader = { fabric, engine, reads & ~READ_FIRMWARE, !(reads & READ_FIRMWARE) };
	AUTO(memory) bool *is_chosen = allocate(fabric->port_count, sizeof(bool));

	for (size_t at = 0; at < count; at++)
		is_chosen[ports[at]->index] = true;
	if (reader.is_hurried) {
		add_chosen(&reader, is_chosen, true);
		if (engine_run(engine, error)) {
			physical_reader_finish(&reader);
			return -1;
		}
	}
	add_chosen(&reader, is_chosen, false);
	return run(&reader, error);
}
