#include "context/command.h"
#include "compat/rdma/rdma.h"

struct rdma_options {
	bool json, pretty, raw, oneline, force;
	unsigned details;
	const char *batch;
};

#define OPTION(member) INTO(struct rdma_options, member)

static const struct option_row options[] = {
	{ "json", 'j', OPTION(json), .help = "Print JSON" },
	{ "pretty", 'p', OPTION(pretty), .help = "Indent the JSON" },
	{ "details", 'd', OPTION(details), .help = "Show more; twice, also the driver's own attributes and QPs" },
	{ "raw", 'r', OPTION(raw), .help = "Show the driver's raw data for each qp, cq, mr or srq" },
	{ "oneline", 'o', OPTION(oneline), .help = "Keep each row on one line" },
	{ "batch", 'b', "FILE", OPTION(batch), .help = "Run the commands in FILE, or - for standard input" },
	{ "force", 'f', OPTION(force), .help = "Go on with a batch after a command fails" },
	{ 0 },
};

static void describe(struct out *out)
{
	out_str(out, "Objects:\n"
		     "  dev        devices\n"
		     "  link       their ports, and software devices\n"
		     "  resource   QPs, CQs, memory regions and the rest, with their owners\n"
		     "  system     the settings of the RDMA subsystem\n"
		     "  statistic  hardware counters of ports, QPs and memory regions\n"
		     "  monitor    events, as they happen\n"
		     "'rdma OBJECT help' lists an object's commands. Words may be cut short.\n");
}

static int help(struct rdma *rdma, UNUSED struct error *error)
{
	rdma_usage(rdma, "[-j] [-p] [-d] [-dd] [-r] [-o] OBJECT [COMMAND | help]\n"
			 "[-f] -b FILE\n");
	describe(rdma->printer.out);
	return 0;
}

int rdma_execute(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma,
			   VERBS({ "help", help }, { "dev", rdma_dev }, { "link", rdma_link },
				 { "resource", rdma_resource }, { "system", rdma_system },
				 { "statistic", rdma_statistic }, { "monitor", rdma_monitor }),
			   true, error);
}

static int run(struct context *context, const void *given, struct error *error)
{
	const struct rdma_options *chosen = given;
	struct rdma rdma = {
		.context = context,
		.printer = { context->out, chosen->json || context->global.json, chosen->pretty, chosen->oneline,
			     chosen->details },
		.raw = chosen->raw,
		.words = context->operands,
	};
	int status = chosen->batch
			     ? rdma_expect_end(&rdma, error) ?: rdma_batch(&rdma, chosen->batch, chosen->force, error)
			     : rdma_execute(&rdma, error);

	nldev_devices_cleanup(&rdma.devices);
	netlink_cleanup(&rdma.nldev);
	return status;
}

/* iproute2's manuals spell options as -json. A word that is also a run of short flags, such as -pr, stays one. */
static const char *respell(const char *word)
{
	static const char *const names[] = { "--json",	"--pretty", "--details", "--raw",    "--oneline",
					     "--batch", "--force",  "--help",	 "--version" };

	if (word[0] != '-' || word[1] == '-' || !word[1 + strspn(word + 1, "jpdrofhVb")])
		return word;
	for (size_t at = 0; at < COUNT_OF(names); at++)
		if (strlen(word) > 2 && strncasecmp(word, names[at] + 1, strlen(word)) == 0)
			return names[at];
	return word;
}

const struct command rdma_command = {
	.name = "rdma",
	.family = REPLACED_HOST,
	.operands = "OBJECT [COMMAND | help]",
	.max_operands = ANY_NUMBER,
	.summary = "show and set this host's RDMA devices, resources and counters",
	.example = "resource show qp",
	.describe = describe,
	OPTIONS(options, struct rdma_options),
	.respell = respell,
	.failure_status = RDMA_FAILED,
	.usage_status = RDMA_FAILED,
	.run = run,
};
