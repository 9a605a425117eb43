/* What one change says, for those who show or record it. */
#include "diagnose/diff/diff.h"

static const char *const names[] = {
	[CHANGE_MANAGER] = "sm-changed",	[CHANGE_NODE_REMOVED] = "node-removed",
	[CHANGE_NODE_UNSEEN] = "node-unseen",	[CHANGE_NODE_ADDED] = "node-added",
	[CHANGE_NODE_SEEN] = "node-seen",	[CHANGE_NODE_REPLACED] = "node-replaced",
	[CHANGE_LINK_REMOVED] = "link-removed", [CHANGE_LINK_ADDED] = "link-added",
	[CHANGE_LINK_MOVED] = "link-moved",	[CHANGE_STATE] = "state-changed",
	[CHANGE_WIDTH] = "width-changed",	[CHANGE_SPEED] = "speed-changed",
	[CHANGE_ERRORS] = "errors-rose",	[CHANGE_LID] = "lid-changed",
	[CHANGE_NAME] = "name-changed",
};

const char *change_name(const struct change *change)
{
	return change->property ? change->property->change : names[change->kind];
}

bool change_has_numbers(const struct change *change)
{
	if (change->property)
		return !property_is_text(change->property) && !change->property->field.names;
	return change->kind == CHANGE_WIDTH || change->kind == CHANGE_LID;
}

struct rise error_rise(const struct port *old, const struct port *new, enum counter counter)
{
	if (!counter_is(counter, ROLES_OF_ERRORS))
		return (struct rise){ 0 };

	struct rise rise = counter_rise_between(old, new, counter);

	/* If the "new" sweep is the earlier one, a counter that fell was not cleared. */
	return rise.was_cleared && rise.interval < 0 ? (struct rise){ 0 } : rise;
}
