#include "mad/query.h"

static void keep(void *kept_reply, UNUSED void *subject, const struct mad_reply *reply)
{
	struct mad_reply *kept = kept_reply;

	*kept = *reply;
	if (reading_ok(&reply->reading) && reply->count)
		kept->storage = copy_bytes(reply->reading.bytes, reply->count * reply->stride);
	kept->reading.bytes = kept->storage;
}

void mad_collect(struct engine *engine, const struct mad_request *request, struct mad_reply *reply)
{
	struct mad_request collecting = *request;

	*reply = (struct mad_reply){ .reading.record = request->record };
	collecting.done = keep;
	collecting.owner = reply;
	engine_submit(engine, &collecting);
}

void mad_reply_cleanup(struct mad_reply *reply)
{
	free(reply->storage);
	*reply = (struct mad_reply){ 0 };
}

const char *mad_cause(const struct reading *reading)
{
	static const struct value_name causes[] = {
		{ STATUS_BUSY, "it stays busy" },
		{ STATUS_REDIRECT, "it redirects to where we cannot follow" },
		{ STATUS_NO_LID, "no subnet manager has given this port a way there" },
		{ STATUS_NO_MANAGER, NO_MANAGER_CAUSE },
		{ STATUS_SHARED_LID, "another port has the same LID" },
		{ STATUS_LIKE_OTHERS, "not asked, as others like it went unanswered" },
		{ STATUS_BAD_VALUE, "a value in the request is out of range" },
		{ STATUS_SA_NO_RESOURCES, "the SA is out of resources" },
		{ STATUS_SA_INVALID, "the SA finds the request invalid" },
		{ STATUS_SA_NO_RECORDS, "no such record" },
		{ STATUS_SA_TOO_MANY_RECORDS, "too many records" },
		{ STATUS_SA_INVALID_GID, "the SA does not know the GID" },
		{ STATUS_SA_TOO_FEW_COMPONENTS, "the SA needs more filters" },
		{ 0, NULL },
	};

	return (reading ? value_name(causes, reading->status) : NULL) ?: state_name(reading_state(reading));
}

int mad_require(const struct mad_reply *reply, const struct mad_target *target, struct error *error)
{
	const struct reading *reading = &reply->reading;
	bool is_addressed = target->lid || target->directed;

	if (reading_ok(reading))
		return 0;
	if (reading->status == STATUS_NO_MANAGER && !is_addressed)
		return fail(error, "cannot ask for %s: " NO_MANAGER_CAUSE, reading->record->name);
	return fail(error, "%s of %s: %s", reading->record->name,
		    is_addressed ? target_text(target).text : "the subnet manager", mad_cause(reading));
}

int mad_query(struct engine *engine, const struct mad_request *request, struct mad_reply *reply, struct error *error)
{
	mad_collect(engine, request, reply);
	return engine_run(engine, error) ? -1 : mad_require(reply, &request->target, error);
}
