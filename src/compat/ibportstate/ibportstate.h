#pragma once

#include "compat/target_node.h"

/* One end of a link, as it was read. */
struct port_end {
	struct target_node *node;
	uint8_t number;
	bool is_switch;
	uint64_t capabilities;
	const struct reading *info, *mlnx_info; /* either may be NULL in what a change gives back */
};

static inline bool is_outer_switch_port(const struct port_end *end)
{
	return end->is_switch && end->number;
}

enum setting {
	SET_SPEED,
	SET_ESPEED,
	SET_FDR10,
	SET_WIDTH,
	SET_VLS,
	SET_MTU,
	SET_LID,
	SET_SM_LID,
	SET_LMC,
	SET_M_KEY,
	SET_M_KEY_LEASE,
	SET_M_KEY_PROTECTION,
	SETTING_COUNT,
};

/* A word that changes one of the port's two states. */
struct action {
	const char *name;
	enum port_state state;
	enum physical_state physical_state;
	bool only_if_disabled;
};

struct change {
	const struct action *action; /* NULL for none */
	struct option_number settings[SETTING_COUNT];
	bool has_settings;
};

/* change.c */
int change_parse(struct change *change, char **words, int count, struct error *error);
void change_describe(struct out *out);

static inline bool change_is_asked(const struct change *change)
{
	return change->has_settings || (change->action && (change->action->state || change->action->physical_state));
}

/* Whether the action is "on" and the port is not disabled. */
bool change_finds_port_on(const struct change *change, const struct port_end *end);

/* The readings in after are those of the attributes that were written, even if an error follows. */
int change_apply(const struct change *change, const struct port_end *end, struct port_end *after, struct error *error);
