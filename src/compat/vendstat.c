/* vendstat: one NVIDIA device's firmware, and the counters and configuration space of InfiniScale switches. */
#include <inttypes.h>

#include "base/escape.h"
#include "base/parse.h"
#include "compat/target_node.h"
#include "context/command.h"
#include "fields/vendor.h"
#include "mad/query.h"

enum { ADDRESS_AT, PORT_AT };
enum { MOST_WORDS = 18, COUNTER_GROUPS = 2, WAIT_COUNTERS = 24, WAIT_COUNTERS_AT_ONCE = 16 };

#define WAIT_COUNTER_ADDRESS(number) (0x10013c + ((number) << 12))
#define WORDS_MODIFIER(count) (2 << 22 | (count) << 16)

struct words {
	unsigned count;
	uint8_t bytes[MAD_SIZE]; /* of config_space */
};

struct options {
	bool general, waits, groups, sets_groups;
	uint8_t choices[MAD_SIZE]; /* of counter_groups */
	struct words to_read, to_write;
};

struct session {
	struct target_node node;
	struct out *out;
	struct json *json; /* NULL for text */
	uint8_t port;
};

static uint64_t get_nth(const struct field *first, const uint8_t *bytes, unsigned number)
{
	struct field field = nth_field(first, number);

	return field_get(&field, bytes);
}

static void put_nth(const struct field *first, uint8_t *bytes, unsigned number, uint64_t value)
{
	struct field field = nth_field(first, number);

	field_put(&field, bytes, value);
}

/* The reply replaces the request's bytes. */
static int exchange(struct session *session, const struct record *record, uint8_t method, uint32_t modifier,
		    uint8_t *bytes, struct error *error)
{
	const struct mad_request request = { record, session->node.address, .method = method, .modifier = modifier,
					     .payload = bytes };
	AUTO(mad_reply) struct mad_reply reply;

	if (mad_query(session->node.engine, &request, &reply, error))
		return -1;
	memcpy(bytes, reply.reading.bytes, record->size);
	return 0;
}

static void print_version(struct out *out, const char *label, struct version version)
{
	out_printf(out, "%s:  %02u.%02u.%02u\n", label, version.major, version.minor, version.subminor);
}

static void print_general_info(struct out *out, const uint8_t *info)
{
	char psid[sizeof("MT_0000000000000")] = "";

	memcpy(psid, field_bytes(&general_info.psid, info), sizeof(psid) - 1);
	out_printf(out, "hw_dev_rev:  0x%04" PRIx64 "\n", field_get(&general_info.hardware_revision, info));
	out_printf(out, "hw_dev_id:   0x%04" PRIx64 "\n", field_get(&general_info.device_id, info));
	out_printf(out, "hw_uptime:   0x%08" PRIx64 "\n", field_get(&general_info.uptime, info));
	print_version(out, "fw_version", firmware_version(info));
	out_printf(out, "fw_build_id: 0x%04" PRIx64 "\n", field_get(&general_info.build_id, info));
	out_printf(out, "fw_date:     %02" PRIx64 "/%02" PRIx64 "/%04" PRIx64 "\n",
		   field_get(&general_info.month, info), field_get(&general_info.day, info),
		   field_get(&general_info.year, info));
	out_str(out, "fw_psid:     '");
	out_text(out, psid);
	out_printf(out, "'\nfw_ini_ver:  %" PRIu64 "\n", field_get(&general_info.ini_version, info));
	print_version(out, "sw_version", software_version(info));
}

/* The old tool's numbering, which nothing else documents. */
static unsigned port_of_wait_counter(unsigned number)
{
	return number <= 16 ? number + 3 : number <= 20 ? number + 4 : number - 20;
}

static void show_wait(struct session *session, unsigned port, uint64_t ticks)
{
	if (session->json) {
		json_begin_object(session->json, NULL);
		json_put_uint(session->json, "port", port);
		json_put_uint(session->json, "xmit_wait", ticks);
		json_end_object(session->json);
	} else if (ticks) {
		out_printf(session->out, "Port %u: PortXmitWait 0x%" PRIx64 "\n", port, ticks);
	}
}

static int read_waits(struct session *session, uint64_t *ticks, struct error *error)
{
	for (unsigned first = 0; first < WAIT_COUNTERS; first += WAIT_COUNTERS_AT_ONCE) {
		unsigned count = MIN(WAIT_COUNTERS - first, WAIT_COUNTERS_AT_ONCE);
		uint8_t bytes[MAD_SIZE] = { 0 };

		for (unsigned at = 0; at < count; at++)
			put_nth(&config_space.address, bytes, at, WAIT_COUNTER_ADDRESS(first + at + 1));
		if (exchange(session, &config_space.record, METHOD_GET, WORDS_MODIFIER(count), bytes, error))
			return -1;
		for (unsigned at = 0; at < count; at++)
			ticks[first + at] = get_nth(&config_space.data, bytes, at);
	}
	return 0;
}

static int show_general(struct session *session, const struct options *options, struct error *error)
{
	uint8_t info[MAD_SIZE] = { 0 };
	uint64_t ticks[WAIT_COUNTERS];

	if (exchange(session, &general_info.record, METHOD_GET, 0, info, error))
		return -1;
	if (options->general && session->json)
		render_object_json(session->json, &(struct field_view){ &(struct reading){ &general_info.record, info,
											   .state = VALUE_READ } });
	else if (options->general)
		print_general_info(session->out, info);
	if (!options->waits)
		return 0;
	if (field_get(&general_info.device_id, info) != DEVICE_INFINISCALE3)
		return fail(error,
			    "-w is for InfiniScale III, and this is device 0x%" PRIx64 ": perfquery shows PortXmitWait",
			    field_get(&general_info.device_id, info));
	if (read_waits(session, ticks, error))
		return -1;
	if (session->json)
		json_begin_array(session->json, "waits");
	for (unsigned at = 0; at < WAIT_COUNTERS; at++)
		show_wait(session, port_of_wait_counter(at + 1), ticks[at]);
	if (session->json)
		json_end_array(session->json);
	return 0;
}

static int show_groups(struct session *session, struct error *error)
{
	uint8_t bytes[MAD_SIZE] = { 0 };

	if (exchange(session, &counter_group_info.record, METHOD_GET, session->port, bytes, error))
		return -1;

	unsigned count = field_get(&counter_group_info.groups, bytes);

	if (session->json)
		json_begin_array(session->json, "counter_group_masks");
	else
		out_printf(session->out, "counter_group_info:\n%u counter groups\n", count);
	for (unsigned group = 0; group < MIN(count, COUNTER_GROUPS); group++) {
		uint64_t mask = get_nth(&counter_group_info.mask, bytes, group);

		if (session->json)
			json_put_uint(session->json, NULL, mask);
		else
			out_printf(session->out, "group%u mask %#" PRIx64 "\n", group, mask);
	}
	if (session->json)
		json_end_array(session->json);
	return 0;
}

static int set_groups(struct session *session, const uint8_t *choices, struct error *error)
{
	uint8_t bytes[MAD_SIZE];

	memcpy(bytes, choices, sizeof(bytes));
	if (exchange(session, &counter_groups.record, METHOD_SET, session->port, bytes, error))
		return -1;
	if (!session->json)
		out_printf(session->out, "counter_groups_config: configuring group0 %" PRIu64 " group1 %" PRIu64 "\n",
			   get_nth(&counter_groups.choice, choices, 0), get_nth(&counter_groups.choice, choices, 1));
	return 0;
}

static int access_words(struct session *session, struct words words, uint8_t method, struct error *error)
{
	if (exchange(session, &config_space.record, method, WORDS_MODIFIER(words.count), words.bytes, error))
		return -1;
	if (session->json)
		json_begin_array(session->json, method == METHOD_SET ? "written" : "read");
	for (unsigned at = 0; at < words.count; at++) {
		uint64_t address = get_nth(&config_space.address, words.bytes, at);
		uint64_t data =
			get_nth(&config_space.data, words.bytes, at) & get_nth(&config_space.mask, words.bytes, at);

		if (!session->json) {
			out_printf(session->out, "Config space record at 0x%" PRIx64 ": 0x%" PRIx64 "\n", address,
				   data);
			continue;
		}
		json_begin_object(session->json, NULL);
		json_put_uint(session->json, "address", address);
		json_put_uint(session->json, "data", data);
		json_end_object(session->json);
	}
	if (session->json)
		json_end_array(session->json);
	return 0;
}

static int carry_out(struct session *session, const struct options *options, struct error *error)
{
	if (options->groups)
		return show_groups(session, error);
	if (options->sets_groups)
		return set_groups(session, options->choices, error);
	if (options->general || options->waits)
		return show_general(session, options, error);
	if (options->to_read.count && access_words(session, options->to_read, METHOD_GET, error))
		return -1;
	return options->to_write.count ? access_words(session, options->to_write, METHOD_SET, error) : 0;
}

static int find_device(struct session *session, struct context *context, struct error *error)
{
	struct mad_target target = { 0 };
	uint64_t port = 0;

	if (context->operand_count > PORT_AT &&
	    parse_uint("the port", context->operands[PORT_AT], 0, ALL_PORTS - 1, &port, error))
		return -1;
	if (context->operand_count > ADDRESS_AT &&
	    context_target(context, context->operands[ADDRESS_AT], &target, error))
		return -1;

	struct engine *engine = context_engine(context, error);

	if (!engine)
		return -1;
	if (!context->operand_count) {
		target.lid = engine_source(engine)->local.lid;
		port = engine_source(engine)->local.number;
	}
	session->port = port;
	return target_node_open(&session->node, context, &target, error);
}

static int run_vendstat(struct context *context, const void *given, struct error *error)
{
	const struct options *options = given;
	unsigned jobs = (options->general || options->waits) + options->groups + options->sets_groups +
			(options->to_read.count || options->to_write.count);
	AUTO(out) struct out document = { 0 };
	struct json json = json_begin_document(&document);
	struct session session = { .out = context->out, .json = context->global.json ? &json : NULL };

	if (jobs != 1)
		return fail_usage(error, "give -N or -w; or -i; or -c; or -R or -W");

	int result = find_device(&session, context, error);

	json_put_uint(&json, "lid", session.node.address.lid);
	result = result ?: carry_out(&session, options, error);
	if (!result && session.json) {
		json_end_document(&json);
		out_bytes(context->out, document.data, document.used);
	}
	target_node_cleanup(&session.node);
	return result;
}

/* Numbers with commas between them. Gives their count, or 0 if the text is anything else. */
static unsigned scan_numbers(const char *text, int base, uint64_t maximum, uint64_t *numbers, unsigned most)
{
	for (unsigned count = 0; count < most; text++) {
		if (!scan_uint(&text, base, &numbers[count]) || numbers[count++] > maximum)
			return 0;
		if (*text != ',')
			return *text ? 0 : count;
	}
	return 0;
}

static int parse_groups(void *given, UNUSED const struct option_row *row, const char *text, struct error *error)
{
	struct options *options = given;
	uint64_t choices[COUNTER_GROUPS];

	if (scan_numbers(text, 10, UINT8_MAX, choices, COUNTER_GROUPS) != COUNTER_GROUPS)
		return fail_usage(error, "-c: '%s' is not two numbers up to 255, such as 2,8", text);
	for (unsigned group = 0; group < COUNTER_GROUPS; group++)
		put_nth(&counter_groups.choice, options->choices, group, choices[group]);
	options->sets_groups = true;
	return 0;
}

static int parse_word(void *given, const struct option_row *row, const char *text, struct error *error)
{
	struct options *options = given;
	bool writes = row->letter == 'W';
	struct words *words = writes ? &options->to_write : &options->to_read;
	uint64_t numbers[3] = { 0 };
	unsigned needed = 1 + writes, count = scan_numbers(text, 16, UINT32_MAX, numbers, needed + 1);

	if (count < needed)
		return fail_usage(error, "-%c: '%s' is not %s, each of 32 bits in hex", row->letter, text, row->value);
	if (words->count == MOST_WORDS)
		return fail_usage(error, "-%c can be given at most %d times", row->letter, MOST_WORDS);
	put_nth(&config_space.address, words->bytes, words->count, numbers[0]);
	put_nth(&config_space.data, words->bytes, words->count, writes ? numbers[1] : 0);
	put_nth(&config_space.mask, words->bytes, words->count++, count > needed ? numbers[needed] : UINT32_MAX);
	return 0;
}

static const struct option_row rows[] = {
	{ "N", 'N', INTO(struct options, general), .help = "Show the device, its firmware and its uptime" },
	{ "w", 'w', INTO(struct options, waits), .help = "Show the wait counters of an InfiniScale III" },
	{ "i", 'i', INTO(struct options, groups), .help = "Show the counter groups of an InfiniScale IV's port" },
	{ "c", 'c', "GROUP0,GROUP1", PARSED_BY(parse_groups), .help = "Set what those groups count" },
	{ "Read", 'R', "ADDRESS[,MASK]", PARSED_BY(parse_word), .help = "Read a word of the configuration space" },
	{ "Write", 'W', "ADDRESS,VALUE[,MASK]", PARSED_BY(parse_word),
	  .help = "Write a word of the configuration space" },
	{ 0 },
};

const struct command vendstat_command = {
	.name = "vendstat",
	.family = REPLACED_DIAG,
	.operands = "[ADDRESS [PORT]]",
	.max_operands = 2,
	.summary = "show an NVIDIA device's firmware",
	.example = "-N 18",
	OPTIONS(rows, struct options),
	.without = "DKy",
	.run = run_vendstat,
};
