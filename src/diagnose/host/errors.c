/* Errors of an InfiniBand link that rise from one check to the next. */
#include <inttypes.h>

#include "base/out.h"
#include "diagnose/host/rules.h"

static const struct rule rules[] = { { "port-errors", SEVERITY_WARNING,
				       "With --state: an InfiniBand link's errors rise" } };

static void check_port(const struct host_diagnosis *diagnosis, const struct host_device *device,
		       const struct host_port *port)
{
	struct state_record record = host_state_of(diagnosis->state, device, port);
	AUTO(out) struct out risen = { 0 };
	uint64_t seconds_left = 0;

	for (const struct link_error_limit *limit = link_error_limits; limit->file; limit++) {
		struct value counter = host_port_counter(port, limit->file);
		struct recent_rise rise = state_rise(record, limit->file, counter, limit->allowed_per_hour);

		if (counter.state == VALUE_SATURATED)
			findings_not_run(diagnosis->findings, rules,
					 "an error counter is stuck until 'perfquery -R' clears it");
		if (state_is_gap(counter.state))
			findings_not_run(diagnosis->findings, rules, "an error counter cannot be read");
		if (rise.count)
			out_printf(&risen, "%s%" PRIu64 " %s", risen.used ? ", " : "", rise.count, limit->noun);
		seconds_left = MAX(seconds_left, rise.seconds_left);
	}
	if (!risen.used)
		return;
	at_host_port(diagnosis, device, port,
		     findings_add(diagnosis->findings, rules, "Clean, reseat or replace the cable.",
				  "Recent errors: %s. This clears after %" PRIu64 " s more without a rise.",
				  out_string(&risen), seconds_left));
}

static void run(const struct host_diagnosis *diagnosis)
{
	FOR_EACH_HOST_PORT(device, port, diagnosis->host)
		if (!host_port_is_ethernet(port) && host_port_has_cable(device, port))
			check_port(diagnosis, device, port);
}

HOST_RULE_FAMILY(host_errors, rules, run, .reads = HOST_LINK_ERRORS, .needs_state = true);
