/* The values of --expect as people type them. */
#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "base/file.h"
#include "base/parse.h"
#include "host/settings.h"

int parse_rate_term(const char *given, struct out *wanted, struct error *error)
{
	static const char *const units[] = { "G", "Gb", "Gbps", "Gb/s", "Gb/sec" };
	AUTO(memory) char *number = copy_text(given);
	char *unit = number + strcspn(number, "Gg");
	double gbps;

	for (size_t at = 0; at < COUNT_OF(units); at++)
		if (strcasecmp(unit, units[at]) == 0 && !strchr(unit, 'B'))
			*unit = '\0';
	if (parse_real("the rate in Gb/s", trim(number), 1, 100000, &gbps, error))
		return -1;
	out_printf(wanted, "%g Gb/s", gbps);
	return 0;
}

int parse_firmware_term(const char *given, struct out *wanted, struct error *error)
{
	if (!*given || strchr("+<>=", *given))
		return fail_usage(error,
				  "the firmware is such as 28.39.1002, 28.39.*, or 28.39.1002+ for that or newer");
	out_str(wanted, given);
	return 0;
}

/* "gen5x16", "32x16", "32 GT/s x16", or either half alone. A bare 5 could mean Gen5 or Gen2, so it is refused. */
int parse_pcie_term(const char *given, struct out *wanted, struct error *error)
{
	static const double speeds[] = { 2.5, 5, 8, 16, 32, 64, 128 };
	bool is_generation = strncasecmp(given, "gen", 3) == 0;
	const char *start = is_generation ? given + 3 : given;
	char *rest = (char *)start;
	double number = isdigit((unsigned char)start[strspn(start, " ")]) ? strtod(start, &rest) : 0;
	struct pcie_link link = { 0 };
	char text[PCIE_TEXT_SIZE];
	uint64_t width;

	bool has_speed = is_generation || rest != start;
	bool has_unit = strncasecmp(rest += strspn(rest, " "), "GT/s", 4) == 0;

	for (size_t at = 0; at < COUNT_OF(speeds); at++)
		if (is_generation ? number == (double)(at + 1) : number == speeds[at] && (has_unit || number != 5))
			link.speed_mts = value_of((uint64_t)(speeds[at] * 1000));
	rest += has_unit ? strlen("GT/s") : 0;
	rest += strspn(rest, " ");
	if (tolower((unsigned char)*rest) == 'x' && is_uint(rest + 1, 10, &width) && width && width <= 32)
		link.width = value_of(width);
	if (has_speed != value_known(link.speed_mts) || (*rest ? !value_known(link.width) : !has_speed))
		return fail_usage(error, "'%s' is no PCIe link: write such as gen5x16, 32x16 (in GT/s), gen5 or x16",
				  given);
	out_str(wanted, pcie_link_text(&link, text));
	return 0;
}

static int parse_number(const char *subject, const char *given, uint64_t least, uint64_t most, struct out *wanted,
			struct error *error)
{
	uint64_t number;

	if (!is_uint(given, strncasecmp(given, "0x", 2) == 0 ? 0 : 10, &number) || number < least || number > most)
		return fail_usage(error, "%s is a number from %" PRIu64 " to %" PRIu64 ", and not '%s'", subject, least,
				  most, given);
	out_uint(wanted, number);
	return 0;
}

int parse_mtu_term(const char *given, struct out *wanted, struct error *error)
{
	return parse_number("the MTU", given, SMALLEST_RDMA_MTU, UINT16_MAX, wanted, error);
}

int parse_gid_term(const char *given, struct out *wanted, struct error *error)
{
	return parse_number("the GID index", given, 0, UINT16_MAX, wanted, error);
}

int parse_tos_term(const char *given, struct out *wanted, struct error *error)
{
	return parse_number("the ToS", given, 0, UINT8_MAX, wanted, error);
}

int parse_pfc_term(const char *given, struct out *wanted, struct error *error)
{
	bool is_off = strcasecmp(given, "none") == 0 || strcasecmp(given, "off") == 0;
	char text[PRIORITIES_TEXT_SIZE];
	uint64_t priorities = 0, priority;

	for (const char *rest = given; !is_off && (*rest || !priorities); rest += strspn(rest, ",+ ")) {
		if (!scan_uint(&rest, 10, &priority) || priority >= PRIORITY_COUNT || (priorities & BIT(priority)))
			return fail_usage(error, "'%s' is not the priorities with PFC: write such as 3, 3+4 or none",
					  given);
		priorities |= BIT(priority);
	}
	out_str(wanted, priorities_text(priorities, text));
	return 0;
}

int parse_trust_term(const char *given, struct out *wanted, struct error *error)
{
	for (const struct value_name *trust = host_trust_names; trust->name; trust++) {
		if (strcasecmp(given, trust->name) == 0) {
			out_str(wanted, trust->name);
			return 0;
		}
	}
	return fail_usage(error, "the trust '%s' is neither dscp nor pcp", given);
}
