#include <inttypes.h>

#include "base/parse.h"
#include "compat/target_node.h"
#include "context/command.h"
#include "render/fields.h"

enum { ADDRESS_AT, MODIFIER_AT };
enum { LAST_CONTROL = 5, TOP_PRIORITY = 15 };

struct options {
	struct option_number state, priority, activity;
};

static int find_manager(struct context *context, struct mad_target *target, struct error *error)
{
	if (context->operand_count > ADDRESS_AT)
		return context_target(context, context->operands[ADDRESS_AT], target, error);

	struct engine *engine = context_engine(context, error);

	if (!engine)
		return -1;

	const struct local_port *local = &engine_source(engine)->local;

	*target = target_of_lid(local->sm_lid);
	if (!local->sm_lid && engine_source(engine)->is_file)
		return fail(error, "the file does not say where the subnet manager is");
	if (!local->sm_lid)
		return fail(error, "%s port %u knows no subnet manager: is one running?", local->device, local->number);
	return 0;
}

static const struct reading *send_control(struct target_node *manager, const struct options *options, uint32_t control,
					  struct error *error)
{
	uint8_t bytes[MAD_SIZE] = { 0 };

	field_put(&sm_info.activity_count, bytes, options->activity.value);
	field_put(&sm_info.priority, bytes, options->priority.value);
	field_put(&sm_info.state, bytes, options->state.given ? options->state.value : SM_STANDBY);
	return target_node_set(manager, &sm_info.record, control, bytes, error);
}

static void print_line(const struct target_node *manager, const struct reading *reading)
{
	static const char *const states[] = { "SMINFO_NOTACT", "SMINFO_DISCOVER", "SMINFO_STANDBY", "SMINFO_MASTER" };
	uint64_t state = field_get(&sm_info.state, reading->bytes);

	out_printf(manager->context->out,
		   "sminfo: sm lid %u sm guid 0x%" PRIx64 ", activity count %" PRIu64 " priority %" PRIu64
		   " state %" PRIu64 " %s\n",
		   manager->address.lid, field_get(&sm_info.guid, reading->bytes),
		   field_get(&sm_info.activity_count, reading->bytes), field_get(&sm_info.priority, reading->bytes),
		   state, state < COUNT_OF(states) ? states[state] : "???");
}

static int run_sminfo(struct context *context, const void *given, struct error *error)
{
	const struct options *options = given;
	AUTO(target_node) struct target_node manager = { 0 };
	struct mad_target target;
	uint64_t control = 0;

	if (context->operand_count > MODIFIER_AT &&
	    parse_uint("the modifier", context->operands[MODIFIER_AT], 0, LAST_CONTROL, &control, error))
		return -1;
	if (!control && (options->state.given || options->priority.given || options->activity.given))
		return fail_usage(error, "--state, --priority and --activity are sent only with a MODIFIER");
	if (find_manager(context, &target, error) || target_node_open(&manager, context, &target, error))
		return -1;

	const struct reading *reading = target_node_get(&manager, &sm_info.record, 0, error);
	const struct reading *answer = readings_find(manager.readings, &sm_info.record, 0);

	if (reading_state(answer) == VALUE_UNSUPPORTED)
		return fail(error, "no subnet manager runs at %s", target_text(&target).text);
	if (reading && control)
		reading = send_control(&manager, options, control, error);
	if (!reading)
		return -1;
	if (context->global.json)
		target_node_document(&manager, NO_PORT, &(struct field_view){ reading });
	else
		print_line(&manager, reading);
	return 0;
}

static const struct option_row rows[] = {
	{ "state", 's', "STATE", INTO(struct options, state), .maximum = SM_MASTER,
	  .help = "The sender's state in a control message (default 2, standby)" },
	{ "priority", 'p', "PRIORITY", INTO(struct options, priority), .maximum = TOP_PRIORITY,
	  .help = "The sender's priority in it" },
	{ "activity", 'a', "COUNT", INTO(struct options, activity), .maximum = UINT32_MAX,
	  .help = "The sender's activity count in it" },
	{ 0 },
};

static void describe(struct out *out)
{
	out_str(out, "Without an ADDRESS it asks the master. A MODIFIER sends a control message:\n"
		     "1 handover, 2 acknowledge, 3 disable, 4 standby, 5 discover.\n");
}

const struct command sminfo_command = {
	.name = "sminfo",
	.family = REPLACED_DIAG,
	.operands = "[ADDRESS [MODIFIER]]",
	.max_operands = 2,
	.summary = "show the state of a subnet manager",
	.example = "1",
	.describe = describe,
	OPTIONS(rows, struct options),
	.without = "sK",
	.run = run_sminfo,
};
