#include "context/context.h"

#include "base/escape.h"
#include "fields/mad.h"

#define GLOBAL(member) INTO(struct global_options, member)
#define FABRIC(member) INTO(struct fabric_options, member)

const struct option_row help_options[] = {
	{ "help", 'h', GLOBAL(help), .help = "Show this help" },
	{ "version", 'V', GLOBAL(version), .help = "Show the version" },
	{ 0 },
};

const struct option_row json_options[] = {
	{ "json", GLOBAL(json), .help = "Print JSON" },
	{ 0 },
};

const struct option_row source_options[] = {
	{ "demo", GLOBAL(demo), .help = "Use a made-up cluster instead of this machine's" },
	{ "from", 0, "FILE", GLOBAL(from),
	  .help = "Use a snapshot, or the output of ibnetdiscover or iblinkinfo, as the fabric" },
	{ "at", 0, "TIME", GLOBAL(at),
	  .help = "Use the fabric as the history has it: 8h (ago), 03:00, '2027-01-05 03:00'" },
	{ "history", 0, "FILE", GLOBAL(history), .help = "The history, if it is not /var/lib/rdmascope/history.db" },
	{ "sysroot", 0, "DIR", GLOBAL(sysroot), .help = "Read the host's /sys, /proc and /dev below DIR" },
	{ 0 },
};

const struct option_row port_options[] = {
	{ "Ca", 'C', "DEVICE", FABRIC(device), .help = "Ask through this device" },
	{ "Port", 'P', "PORT", FABRIC(port), .maximum = ALL_PORTS - 1, .help = "Ask through this port" },
	{ "timeout", 't', "MS", FABRIC(timeout_ms), .minimum = 1, .maximum = LONGEST_TIMEOUT_MS,
	  .help = "Wait this long for each of three tries (default 500)" },
	{ "m_key", 'y', "KEY", FABRIC(m_key), .help = "The fabric's M_Key; anything but a number prompts for it" },
	{ "vs_key", 0, "KEY", FABRIC(vs_key), .help = "The key to NVIDIA's vendor MADs; a word prompts for it" },
	{ "pkey-idx", 'Y', "INDEX", FABRIC(pkey_index), .maximum = UINT16_MAX, .help = "Send with this P_Key index" },
	{ "node-name-map", 0, "FILE", FABRIC(node_name_map), .help = "Name nodes by this file's GUID \"name\" lines" },
	{ "config", 'z', "FILE", FABRIC(config), .help = "Read this instead of /etc/infiniband-diags/ibdiag.conf" },
	{ 0 },
};

const struct option_row diag_options[] = {
	{ "Direct", 'D', FABRIC(address_kind), .choice = ADDRESS_ROUTE, .help = "The address is a directed route" },
	{ "Lid", 'L', FABRIC(address_kind), .choice = ADDRESS_LID, .help = "The address is a LID (default)" },
	{ "Guid", 'G', FABRIC(address_kind), .choice = ADDRESS_GUID, .help = "The address is a port GUID" },
	{ "sm_port", 's', "LID", FABRIC(sm_lid), .minimum = 1, .maximum = LID_UNICAST_TOP,
	  .help = "Ask the subnet manager at this LID" },
	{ "show_keys", 'K', FABRIC(show_keys), .help = "Print keys instead of hiding them" },
	{ "errors", 'e', FABRIC(show_errors), .help = "Accepted for old scripts: errors are always shown" },
	{ "verbose", 'v', FABRIC(verbose), .help = "Say more" },
	{ "debug", 'd', FABRIC(debug), .help = "Trace each request on stderr" },
	{ 0 },
};

void context_warn(struct context *context, const char *format, ...)
{
	AUTO(out) struct out message = { 0 };
	va_list values;

	va_start(values, format);
	out_vprintf(&message, format, values);
	va_end(values);
	if (context->out->is_terminal)
		out_flush(context->out);
	out_printf(context->err, "%s: ", context->name);
	out_text(context->err, out_string(&message));
	out_char(context->err, '\n');
	out_flush(context->err);
}
