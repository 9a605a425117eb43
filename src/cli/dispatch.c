#include "cli/dispatch.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "access/fabric.h"
#include "cli/help.h"
#include "cli/mistakes.h"

enum { DIAG_FAILURE = 255, DIAG_USAGE = 2 };

static const struct command *command_named(const struct command *const *known, const char *name)
{
	while (*known && strcmp((*known)->name, name) != 0)
		known++;
	return *known;
}

struct option_set command_options(const struct command *command, struct context *context, void *options)
{
	struct option_set set = { 0 };

	if (command) {
		option_set_add(&set, command->options, options, NULL);
		if (command->more_options)
			option_set_add(&set, command->more_options, options, NULL);
		if (command->family == REPLACED_DIAG)
			option_set_add(&set, diag_options, &context->fabric, command->without);
		if (command->family == REPLACED_DIAG || command->family == NATIVE_FABRIC)
			option_set_add(&set, port_options, &context->fabric, command->without);
	}
	if (!command || command_is_native(command))
		option_set_add(&set, source_options, &context->global, NULL);
	option_set_add(&set, json_options, &context->global, NULL);
	option_set_add(&set, help_options, &context->global, NULL);
	return set;
}

static int check_operands(const struct command *command, const struct context *context, struct error *error)
{
	if (context->operand_count < command->min_operands)
		return fail_usage(error, "too few arguments: it takes %s", command->operands);
	if (context->operand_count > command->max_operands)
		return fail_usage(error, "unexpected argument '%s': it takes %s, and what has a space needs quotes",
				  context->operands[command->max_operands], command->operands ?: "only options");
	if (context->global.demo && context->global.from)
		return fail_usage(error, "--demo and --from each name a fabric: give one of them");
	if (context->global.at && context->global.from)
		return fail_usage(error, "--at and --from each name a fabric: give one of them");
	return 0;
}

/* To a command, a moment of the history is a file like any other. */
static void name_moment(struct global_options *global)
{
	if (!global->at)
		return;
	snprintf(global->moment, sizeof(global->moment), "the history at %s", global->at);
	global->from = global->moment;
}

static int print_version(struct context *context)
{
	out_str(context->out, "rdmascope " RDMASCOPE_VERSION "\n");
	return 0;
}

static int run_command(const struct command *command, struct context *context, int argc, char **argv,
		       struct error *error)
{
	AUTO(memory) void *options = allocate(1, command->options_size);
	AUTO(option_set) struct option_set set = command_options(command, context, options);

	if (command->defaults)
		memcpy(options, command->defaults, command->options_size);
	for (int at = 1; command->respell && at < argc; at++)
		argv[at] = (char *)command->respell(argv[at]);

	int first = option_set_parse(&set, argc, argv, false, error);

	if (first < 0)
		return command_is_native(command) ? -1 : explain_tool_options(command, argv + 1, argc - 1, error);
	context->operands = argv + first;
	context->operand_count = argc - first;
	if (context->global.version)
		return print_version(context);
	if (context->global.help) {
		help_command(context->out, command, &set);
		return 0;
	}
	if (check_operands(command, context, error))
		return -1;
	name_moment(&context->global);
	return command->run(context, options, error);
}

/* The parser stopped before the command, to which the option may belong. */
static int refuse_program_options(const struct command *const *known, int argc, char **argv, struct error *error)
{
	for (int at = 1; at < argc; at++) {
		const struct command *command = command_named(known, argv[at]);

		if (command)
			return explain_program_options(command, argv + 1, at - 1, error);
	}
	return -1;
}

/* Reads "rdmascope [OPTIONS] COMMAND ...", and says which command it ran. */
static int run_program(const struct command *const *known, const struct command **command, struct context *context,
		       int argc, char **argv, struct error *error)
{
	AUTO(option_set) struct option_set set = command_options(NULL, context, NULL);
	int first = option_set_parse(&set, argc, argv, true, error);

	if (first < 0)
		return refuse_program_options(known, argc, argv, error);
	if (first < argc && strcmp(argv[first], "help") == 0) {
		context->global.help = true;
		first++;
	}
	if (first == argc && context->global.version)
		return print_version(context);
	if (first == argc) {
		help_program(context->global.help ? context->out : context->err, known, &set);
		return context->global.help ? 0 : EXIT_UNKNOWN;
	}
	*command = command_named(known, argv[first]);
	if (!*command)
		return refuse_unknown_command(known, argv[first], error);
	if (!command_is_native(*command))
		context->name = (*command)->name;
	return run_command(*command, context, argc - first, argv + first, error);
}

static int report(const struct command *command, struct context *context, const struct error *error)
{
	bool is_native = !command || command_is_native(command);

	out_flush(context->out);
	context_warn(context, "%s", error->message);
	if (error->kind == ERROR_USAGE)
		out_printf(context->err, "Try 'rdmascope %s%s--help'.\n", command ? command->name : "",
			   command ? " " : "");
	if (is_native)
		return EXIT_UNKNOWN;
	if (error->kind == ERROR_USAGE)
		return command->usage_status ?: DIAG_USAGE;
	return command->failure_status ?: DIAG_FAILURE;
}

int dispatch(const struct command *const *known, int argc, char **argv)
{
	AUTO(out) struct out out = out_to_fd(STDOUT_FILENO), err = out_to_fd(STDERR_FILENO);
	AUTO(memory) char **words = copy_bytes(argv, (argc + 1) * sizeof(*argv)); /* getopt reorders them */
	struct context context = { .name = "rdmascope", .out = &out, .err = &err, .argv = argv };
	const struct command *command = argc ? command_named(known, basename(argv[0])) : NULL;
	struct error error;
	int status;

	signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a failed write, like a full disk */
	if (command && !command_is_native(command)) {
		context.name = command->name;
		status = run_command(command, &context, argc, words, &error);
	} else {
		command = NULL;
		status = run_program(known, &command, &context, argc, words, &error);
	}
	if (status < 0 || out_finish(&out, &error))
		status = report(command, &context, &error);
	else if (out.local_port && err.is_terminal && !context.global.json && command && command_is_native(command))
		context_warn(&context, "seen from %s; -C and -P choose another port", out.local_port);
	out_flush(&err);
	context_close(&context);
	return status;
}

void end_at_once(int status)
{
	_exit(status);
}
