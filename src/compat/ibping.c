/* ibping: a Get of a vendor class, which a server on the other host answers with its name. */
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "access/address.h"
#include "base/clock.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/stop_signals.h"
#include "context/command.h"
#include "mad/query.h"
#include "source/live.h"

enum { OPENIB_OUI = 0x001405, INTERVAL_MS = 1000, HOST_SIZE = MAD_SIZE - PING_DATA_AT - 4 };

struct options {
	struct option_number count, oui;
	bool floods, serves;
};

struct session {
	struct context *context;
	const struct options *options;
	struct engine *engine;
	struct mad_target target;
	struct stop_signals signals;
	char host[HOST_SIZE + 1]; /* of the last answer */
	uint64_t sent, received;
	int64_t fastest, slowest, total, elapsed;
};

static void put_own_name(uint8_t *data)
{
	char *name = (char *)field_bytes(&ping.host, data);
	struct utsname own = { 0 };

	uname(&own);
	memset(name, 0, HOST_SIZE);
	snprintf(name, HOST_SIZE, "%s%s%s", own.nodename, *own.domainname ? "." : "", own.domainname);
}

static int serve(struct context *context, const struct options *options, struct error *error)
{
	if (context->global.demo || context->global.from)
		return fail_usage(error, "a server needs a port of this host, and so neither --demo nor --from");

	struct engine *engine = context_engine(context, error);
	struct source *source = engine ? engine_source(engine) : NULL;

	if (!source || live_listen_for_pings(source, options->oui.value, error))
		return -1;
	for (;;) {
		struct delivery request;
		uint8_t mad[MAD_SIZE];

		if (source->operations->receive(source, 3600 * SECOND, &request, error))
			return -1;
		if (request.kind != DELIVERY_REPLY || field_get(&mad_header.method, request.mad) != METHOD_GET)
			continue;
		memcpy(mad, request.mad, MAD_SIZE);
		field_put(&mad_header.method, mad, METHOD_RESPONSE | METHOD_GET);
		put_own_name(mad + PING_DATA_AT);
		if (live_answer(source, mad, error))
			return -1;
	}
}

static bool is_stopped_within(const struct session *session, int milliseconds)
{
	return poll(&(struct pollfd){ session->signals.fd, POLLIN }, 1, milliseconds) > 0;
}

/* The round trip stays negative if no answer came. */
static int ping_once(struct session *session, int64_t *round_trip, struct error *error)
{
	uint8_t payload[MAD_SIZE] = { 0 };
	AUTO(mad_reply) struct mad_reply reply = { 0 };
	int64_t start = engine_now(session->engine);

	field_put(&ping.oui, payload, session->options->oui.value);
	mad_collect(session->engine,
		    &(struct mad_request){ &ping.record, session->target, .optional = true, .is_single = true,
					   .payload = payload },
		    &reply);
	if (engine_run(session->engine, error))
		return -1;
	if (reply.reading.state == VALUE_NOT_IN_FILE)
		return fail(error, "a file answers no pings: leave out --from");
	session->sent++;
	if (!reading_ok(&reply.reading))
		return 0;
	*round_trip = reply.reading.time - start;
	session->fastest = session->received++ ? MIN(session->fastest, *round_trip) : *round_trip;
	session->slowest = MAX(session->slowest, *round_trip);
	session->total += *round_trip;
	memcpy(session->host, field_bytes(&ping.host, reply.reading.bytes), HOST_SIZE);
	return 0;
}

static double in_milliseconds(int64_t duration)
{
	return (double)duration / MILLISECOND;
}

/* Ctrl-C must end a write to a reader that is stuck, so signals are let through meanwhile. */
static int print_pong(struct session *session, int64_t round_trip, struct error *error)
{
	struct out *out = session->context->out;

	out_str(out, "Pong from ");
	out_text(out, session->host);
	out_printf(out, " (Lid %u): time %.3f ms\n", session->target.lid, in_milliseconds(round_trip));
	if (is_stopped_within(session, 0))
		return 0;
	stop_signals_close(&session->signals);
	out_flush(out);
	return stop_signals_open(&session->signals, error);
}

static int ping_until_done(struct session *session, struct error *error)
{
	const struct options *options = session->options;
	bool shows_each = !options->floods && !session->context->global.json;
	int64_t start = engine_now(session->engine);

	do {
		int64_t round_trip = -1;

		if (ping_once(session, &round_trip, error) ||
		    (shows_each && round_trip >= 0 && print_pong(session, round_trip, error)))
			return -1;
	} while (session->sent != options->count.value && !session->context->out->write_errno &&
		 !is_stopped_within(session, options->floods ? 0 : INTERVAL_MS));
	session->elapsed = engine_now(session->engine) - start;
	return 0;
}

static int64_t mean_of(const struct session *session)
{
	return session->received ? session->total / (int64_t)session->received : 0;
}

static void print_statistics(struct out *out, const struct session *session)
{
	out_str(out, "\n--- ");
	out_text(out, session->host);
	out_printf(out, " (Lid %u) ibping statistics ---\n", session->target.lid);
	out_printf(out,
		   "%" PRIu64 " packets transmitted, %" PRIu64 " received, %" PRIu64 "%% packet loss, time %" PRId64
		   " ms\n",
		   session->sent, session->received, (session->sent - session->received) * 100 / MAX(session->sent, 1),
		   session->elapsed / MILLISECOND);
	out_printf(out, "rtt min/avg/max = %.3f/%.3f/%.3f ms\n", in_milliseconds(session->fastest),
		   in_milliseconds(mean_of(session)), in_milliseconds(session->slowest));
}

static void print_json(struct out *out, const struct session *session)
{
	struct json json = json_begin_document(out);

	json_put_uint(&json, "lid", session->target.lid);
	json_put_string(&json, "host", session->received ? session->host : NULL);
	json_put_uint(&json, "sent", session->sent);
	json_put_uint(&json, "received", session->received);
	json_put_real(&json, "elapsed_seconds", (double)session->elapsed / SECOND);
	if (session->received) {
		json_begin_object(&json, "round_trip");
		json_put_real(&json, "min_seconds", (double)session->fastest / SECOND);
		json_put_real(&json, "mean_seconds", (double)mean_of(session) / SECOND);
		json_put_real(&json, "max_seconds", (double)session->slowest / SECOND);
		json_end_object(&json);
	} else {
		json_put_null(&json, "round_trip");
	}
	json_end_document(&json);
}

static int run_ibping(struct context *context, const void *given, struct error *error)
{
	struct session session = { context, given };

	if (session.options->serves)
		return serve(context, session.options, error);
	if (!context->operand_count)
		return fail_usage(error, "it takes an ADDRESS, or --Server");
	if (context_target(context, context->operands[0], &session.target, error))
		return -1;
	session.engine = context_engine(context, error);
	if (!session.engine || stop_signals_open(&session.signals, error))
		return -1;

	int result = ping_until_done(&session, error);

	stop_signals_close(&session.signals);
	if (result)
		return -1;
	(context->global.json ? print_json : print_statistics)(context->out, &session);
	if (!session.received)
		return fail(error, "no answer from LID %u: does 'ibping -S' run on that port?", session.target.lid);
	return 0;
}

static const struct option_row rows[] = {
	{ "count", 'c', "COUNT", INTO(struct options, count), .minimum = 1, .maximum = UINT32_MAX,
	  .help = "Stop after so many (default: at Ctrl-C)" },
	{ "flood", 'f', INTO(struct options, floods), .help = "Send each as soon as the last is answered" },
	{ "oui", 'o', "OUI", INTO(struct options, oui), .minimum = 1, .maximum = 0xffffff,
	  .help = "Use this OUI, which the server must share (default 0x001405)" },
	{ "Server", 'S', INTO(struct options, serves), .help = "Answer the pings of other hosts, until stopped" },
	{ 0 },
};

static void describe(struct out *out)
{
	out_str(out, "The port at ADDRESS must have a server: run 'ibping -S' there. Each ping is tried once.\n");
}

const struct command ibping_command = {
	.name = "ibping",
	.family = REPLACED_DIAG,
	.operands = "[ADDRESS]",
	.max_operands = 1,
	.summary = "ping a port that runs an ibping server, or be that server",
	.example = "-c 1 20",
	.describe = describe,
	OPTIONS(rows, struct options),
	.defaults = &(const struct options){ .oui.value = OPENIB_OUI },
	.without = "DKy",
	.run = run_ibping,
};
