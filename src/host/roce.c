#include "host/roce.h"

#include <stdio.h>

const char *priorities_text(uint64_t priorities, char text[PRIORITIES_TEXT_SIZE])
{
	int used = 0;

	for (int priority = 0; priority < PRIORITY_COUNT; priority++)
		if (priorities & BIT(priority))
			used += sprintf(text + used, used ? ",%d" : "%d", priority);
	return used ? text : "none";
}

struct value dscp_priority(const struct ethernet_settings *settings, unsigned dscp)
{
	unsigned priorities = settings->priorities_of_dscp[dscp];

	/* Of several entries the kernel takes the highest. */
	return priorities ? value_of(31 - __builtin_clz(priorities)) : (struct value){ VALUE_UNSUPPORTED };
}

struct value roce_priority(const struct roce_port *roce, const struct ethernet_settings *settings)
{
	bool has_own_tos = value_known(roce->tos) && tos_dscp(roce->tos.number) != 0;

	if (!has_own_tos || !value_is(settings->trust, TRUST_DSCP))
		return (struct value){ VALUE_UNSUPPORTED };
	return dscp_priority(settings, tos_dscp(roce->tos.number));
}
