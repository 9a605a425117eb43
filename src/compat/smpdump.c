/* smpdump: the bytes of any subnet management attribute. */
#include "base/escape.h"
#include "base/parse.h"
#include "compat/target_node.h"
#include "context/command.h"
#include "mad/query.h"

enum { ADDRESS_AT, ATTRIBUTE_AT, MODIFIER_AT };
enum { DATA_SIZE = SMP_ROUTE_AT - MAD_DATA_AT, BYTES_IN_LINE = 16 };

struct options {
	bool as_text;
};

struct answer {
	const struct record *known; /* NULL if we have no rows for the attribute */
	struct reading outcome;
	bool has_data;
	uint8_t data[DATA_SIZE + 1]; /* and a NUL, for -s */
	uint8_t held[DATA_SIZE];
};

static void take_answer(void *owner, UNUSED void *subject, const struct mad_reply *reply)
{
	struct answer *answer = owner;
	const struct reading *reading = &reply->reading;
	const uint8_t *data = reading_ok(reading) ? reading->bytes : reply->refused;

	answer->outcome = (struct reading){ reading->record, .state = reading->state, .status = reading->status };
	answer->has_data = data;
	memset(answer->held, UINT8_MAX, DATA_SIZE);
	if (data)
		memcpy(answer->data, data, DATA_SIZE);
	if (reading->held && answer->known)
		memcpy(answer->held, reading->held, answer->known->size);
}

static void hide_keys(struct context *context, struct answer *answer)
{
	if (!answer->known || context->fabric.show_keys)
		return;
	FOR_EACH_FIELD(field, answer->known) {
		if (field->type != FIELD_KEY || !field_get(field, answer->data))
			continue;
		field_put(field, answer->data, 0);
		context_warn(context, "the key in %s is shown as zeros: -K shows it", answer->known->name);
	}
}

static void out_byte(struct out *out, const struct answer *answer, unsigned at)
{
	if (answer->held[at] == UINT8_MAX)
		out_hex(out, answer->data[at], 2);
	else
		out_str(out, "??");
}

static void print_text(struct out *out, const struct options *options, const struct answer *answer, unsigned status)
{
	if (options->as_text) {
		out_text(out, (const char *)answer->data);
		out_char(out, '\n');
	}
	for (unsigned at = 0; !options->as_text && at < DATA_SIZE; at += 2) {
		out_byte(out, answer, at);
		out_byte(out, answer, at + 1);
		out_char(out, (at + 2) % BYTES_IN_LINE ? ' ' : '\n');
	}
	if (status)
		out_printf(out, "SMP status: 0x%x\n", status);
}

static void print_json(const struct target_node *node, const struct options *options, const struct mad_request *request,
		       const struct answer *answer)
{
	struct json json = target_node_begin_json(node, NO_PORT);
	AUTO(out) struct out data = { 0 };

	for (unsigned at = 0; at < DATA_SIZE; at++)
		out_byte(&data, answer, at);
	json_put_hex(&json, "attribute", request->record->id, 4);
	json_put_uint(&json, "modifier", request->modifier);
	json_put_hex(&json, "status", answer->outcome.status, 4);
	json_put_string(&json, "data", out_string(&data));
	if (options->as_text)
		json_put_string(&json, "text", (const char *)answer->data);
	json_end_document(&json);
}

static int run_smpdump(struct context *context, const void *options, struct error *error)
{
	AUTO(target_node) struct target_node node = { 0 };
	struct mad_target target;
	uint64_t id, modifier = 0;

	if (parse_uint("the attribute", context->operands[ATTRIBUTE_AT], 0, UINT16_MAX, &id, error) ||
	    (context->operand_count > MODIFIER_AT &&
	     parse_uint("the modifier", context->operands[MODIFIER_AT], 0, UINT32_MAX, &modifier, error)))
		return -1;
	if (context_target(context, context->operands[ADDRESS_AT], &target, error) ||
	    target_node_open(&node, context, &target, error))
		return -1;

	struct answer answer = { record_with_id(smp_records, id) };
	struct record raw = { .name = answer.known ? answer.known->name : "that attribute",
			      .class = CLASS_SMP,
			      .id = id,
			      .size = DATA_SIZE };
	struct mad_request request = { &raw, target, .modifier = modifier, .done = take_answer, .owner = &answer };

	engine_submit(node.engine, &request);
	if (engine_run(node.engine, error))
		return -1;
	hide_keys(context, &answer);
	if (answer.has_data && context->global.json)
		print_json(&node, options, &request, &answer);
	else if (answer.has_data)
		print_text(context->out, options, &answer,
			   answer.outcome.status | (target.directed ? STATUS_RETURNING : 0));
	return mad_require(&(struct mad_reply){ answer.outcome }, &target, error);
}

static const struct option_row rows[] = {
	{ "string", 's', INTO(struct options, as_text), .help = "Print the data as text" },
	{ 0 },
};

const struct command smpdump_command = {
	.name = "smpdump",
	.family = REPLACED_DIAG,
	.operands = "ADDRESS ATTRIBUTE [MODIFIER]",
	.min_operands = 2,
	.max_operands = 3,
	.summary = "print the bytes of a subnet management attribute",
	.example = "-D 0,1 0x15 2",
	OPTIONS(rows, struct options),
	.without = "Gs",
	.run = run_smpdump,
};
