/* The words that change a port, and the writes that they make. */
#include "base/parse.h"
#include "compat/ibportstate/ibportstate.h"

enum { ALL_WIDTHS = 255, WIDTH_BITS = 31, SMP_DATA_SIZE = 64, FDR10_BIT = 1 };

static const struct action actions[] = {
	{ "query" },
	{ "enable", .physical_state = PHYSICAL_POLLING },
	{ "reset", .physical_state = PHYSICAL_POLLING },
	{ "on", .physical_state = PHYSICAL_POLLING, .only_if_disabled = true },
	{ "disable", .physical_state = PHYSICAL_DISABLED },
	{ "off", .physical_state = PHYSICAL_DISABLED },
	{ "down", .state = PORT_DOWN },
	{ "arm", .state = PORT_ARMED },
	{ "active", .state = PORT_ACTIVE },
};

static const struct setting_row {
	const char *name;
	const struct field *field;
	uint64_t minimum, maximum;
	const char *help;
	bool needs_end_port;
} settings[SETTING_COUNT] = {
	[SET_SPEED] = { "speed", &port_info.speed_enabled, 0, 15, "A sum of 1 SDR, 2 DDR, 4 QDR; 15 is all" },
	[SET_ESPEED] = { "espeed", &port_info.speed_ext_enabled, 0, 63,
			 "A sum of 1 FDR, 2 EDR, 4 HDR, 8 NDR, 32 XDR; 30 is none and 31 all up to NDR" },
	[SET_FDR10] = { "fdr10", &mlnx_port_info.speed_enabled, 0, 1, "1 allows FDR10" },
	[SET_WIDTH] = { "width", &port_info.width_enabled, 0, ALL_WIDTHS,
			"A sum of 1 1X, 2 4X, 4 8X, 8 12X, 16 2X; 255 is all" },
	[SET_VLS] = { "vls", &port_info.operational_vls, 1, 5, "1 to 5, for 1, 2, 4, 8 or 15 data lanes" },
	[SET_MTU] = { "mtu", &port_info.mtu, 1, 5, "1 to 5, for 256 to 4096 bytes" },
	[SET_LID] = { "lid", &port_info.lid, 1, LID_UNICAST_TOP, "The base LID", true },
	[SET_SM_LID] = { "smlid", &port_info.sm_lid, 1, LID_UNICAST_TOP, "The subnet manager's LID", true },
	[SET_LMC] = { "lmc", &port_info.lmc, 0, 7, "The port has 2^n LIDs", true },
	[SET_M_KEY] = { "mkey", &port_info.m_key, 0, UINT64_MAX, "The M_Key; anything but a number prompts", true },
	[SET_M_KEY_LEASE] = { "mkeylease", &port_info.m_key_lease_seconds, 0, UINT16_MAX, "In seconds", true },
	[SET_M_KEY_PROTECTION] = { "mkeyprot", &port_info.m_key_protection, 0, 3, "The protection level", true },
};

void change_describe(struct out *out)
{
	out_str(out, "At most one of these operations:\n ");
	for (size_t at = 0; at < COUNT_OF(actions); at++)
		out_printf(out, " %s", actions[at].name);
	out_str(out, "\nand any of these, each with a value:\n");
	for (size_t at = 0; at < COUNT_OF(settings); at++)
		out_printf(out, "  %-10s %s\n", settings[at].name, settings[at].help);
}

static int parse_setting(struct change *change, enum setting setting, const char *text, struct error *error)
{
	const struct setting_row *row = &settings[setting];
	struct option_number *number = &change->settings[setting];

	if (!text)
		return fail_usage(error, "%s needs a value", row->name);
	if (number->given)
		return fail_usage(error, "%s is given twice", row->name);
	number->given = change->has_settings = true;
	if (setting == SET_M_KEY)
		return config_take_key(row->name, "New M_Key: ", text, &number->value, error);
	if (setting == SET_WIDTH &&
	    (!is_uint(text, 0, &number->value) || (number->value > WIDTH_BITS && number->value != ALL_WIDTHS)))
		return fail_usage(error, "width takes a number from 0 to %d, or %d, not '%s'", WIDTH_BITS, ALL_WIDTHS,
				  text);
	return parse_uint(row->name, text, row->minimum, row->maximum, &number->value, error);
}

static int parse_action(struct change *change, const char *word, struct error *error)
{
	for (const struct action *action = actions; action < actions + COUNT_OF(actions); action++) {
		if (strcmp(action->name, word) != 0)
			continue;
		if (change->action)
			return fail_usage(error, "%s and %s do not go together", change->action->name, word);
		change->action = action;
		return 0;
	}
	return fail_usage(error, "unknown operation '%s'", word);
}

int change_parse(struct change *change, char **words, int count, struct error *error)
{
	for (int at = 0; at < count; at++) {
		enum setting setting = 0;

		while (setting < SETTING_COUNT && strcmp(settings[setting].name, words[at]) != 0)
			setting++;
		if (setting == SETTING_COUNT) {
			if (parse_action(change, words[at], error))
				return -1;
			continue;
		}
		at++;
		if (parse_setting(change, setting, at < count ? words[at] : NULL, error))
			return -1;
	}
	return 0;
}

bool change_finds_port_on(const struct change *change, const struct port_end *end)
{
	return change->action && change->action->only_if_disabled &&
	       field_get(&port_info.physical_state, end->info->bytes) != PHYSICAL_DISABLED;
}

static int check_port(const struct change *change, const struct port_end *end, struct error *error)
{
	uint64_t extended_speeds = change->settings[SET_ESPEED].value;

	for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
		if (change->settings[setting].given && settings[setting].needs_end_port && is_outer_switch_port(end))
			return fail(error, "on a switch, only port 0 has a %s", settings[setting].name);
	if (extended_speeds && !(end->capabilities & PORT_HAS_EXTENDED_SPEEDS))
		return fail(error, "port %u has no extended speeds", end->number);
	if (extended_speeds >> port_info.speed_ext_enabled.width && !(end->capabilities & PORT_HAS_EXTENDED_SPEEDS2))
		return fail(error, "port %u has no XDR", end->number);
	return 0;
}

/* A Set carries the whole attribute: what was not asked for goes back as it was read, or as "no change". */
static void fill_port_info(const struct change *change, const struct port_end *end, uint8_t *bytes)
{
	static const struct field *const idle_at_zero[] = {
		&port_info.state,	  &port_info.physical_state,	&port_info.width_enabled,
		&port_info.speed_enabled, &port_info.speed_ext_enabled, &port_info.client_reregister,
	};

	memcpy(bytes, end->info->bytes, port_info.record.size);
	for (size_t at = 0; at < COUNT_OF(idle_at_zero); at++)
		field_put(idle_at_zero[at], bytes, 0);
	if (change->action && !change_finds_port_on(change, end)) {
		field_put(&port_info.state, bytes, change->action->state);
		field_put(&port_info.physical_state, bytes, change->action->physical_state);
	}
	for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
		if (change->settings[setting].given && record_has(&port_info.record, settings[setting].field))
			field_put(settings[setting].field, bytes, change->settings[setting].value);
	field_put(&port_info.speed_ext2_enabled, bytes,
		  change->settings[SET_ESPEED].value >> port_info.speed_ext_enabled.width);
}

static const struct reading *set_fdr10(const struct port_end *end, uint64_t enabled, struct error *error)
{
	const struct reading *before = target_node_get(end->node, &mlnx_port_info.record, end->number, error);
	uint8_t bytes[SMP_DATA_SIZE];

	if (!before)
		return NULL;
	memcpy(bytes, before->bytes, mlnx_port_info.record.size);
	field_put(&mlnx_port_info.state_change_enable, bytes, FDR10_BIT);
	field_put(&mlnx_port_info.speed_enabled, bytes, enabled);
	return target_node_set(end->node, &mlnx_port_info.record, end->number, bytes, error);
}

int change_apply(const struct change *change, const struct port_end *end, struct port_end *after, struct error *error)
{
	uint32_t modifier =
		end->number | (end->capabilities & PORT_HAS_EXTENDED_SPEEDS ? PORT_INFO_EXTENDED_SPEEDS : 0);
	uint8_t bytes[SMP_DATA_SIZE];

	*after = (struct port_end){ end->node, end->number, end->is_switch, end->capabilities };
	if (check_port(change, end, error))
		return -1;
	if (!change->has_settings && change_finds_port_on(change, end))
		return 0;
	if (change->settings[SET_FDR10].given) {
		after->mlnx_info = set_fdr10(end, change->settings[SET_FDR10].value, error);
		if (!after->mlnx_info)
			return -1;
	}
	fill_port_info(change, end, bytes);
	after->info = target_node_set(end->node, &port_info.record, modifier, bytes, error);
	if (after->info)
		return 0;
	if (!is_outer_switch_port(end) && !(field_get(&port_info.lid, bytes) && field_get(&port_info.sm_lid, bytes)))
		return fail_within(error,
				   "port %u has no LID or SM LID, and may take changes only with 'lid N smlid N'",
				   end->number);
	return -1;
}
