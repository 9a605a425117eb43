#include "access/address.h"

#include <inttypes.h>

#include "base/parse.h"
#include "mad/sa.h"

int lid_parse(const char *text, uint16_t *lid, struct error *error)
{
	uint64_t number;

	if (is_uint(text, 0, &number) && number >= 1 && number <= LID_UNICAST_TOP) {
		*lid = number;
		return 0;
	}
	return fail_usage(error, "'%s' is not a LID from 1 to %d", text, LID_UNICAST_TOP);
}

int guid_parse(const char *text, uint64_t *guid, struct error *error)
{
	/* Digits after a 0 would be octal, where hex was surely meant. */
	if (!is_uint(text, 0, guid) || !*guid || (text[0] == '0' && !strchr("xX", text[1])))
		return fail_usage(error, "'%s' is not a port GUID, such as 0x0002c90300001234", text);
	return 0;
}

static void set_gid(struct sa_query *query, const struct field *field, uint64_t prefix, uint64_t guid)
{
	uint8_t gid[GID_SIZE] = { 0 };

	bits_put(gid, 0, 64, prefix);
	bits_put(gid, 64, 64, guid);
	sa_query_set_bytes(query, field, gid, sizeof(gid));
}

static int target_of_guid(struct engine *engine, uint64_t guid, struct mad_target *target, struct error *error)
{
	const struct local_port *local = &engine_source(engine)->local;
	struct sa_query query = { &path_record.record };
	AUTO(mad_reply) struct mad_reply paths = { 0 };

	set_gid(&query, &path_record.sgid, local->gid_prefix, local->guid);
	set_gid(&query, &path_record.dgid, local->gid_prefix, guid);
	sa_query_set(&query, &path_record.path_count, 1);
	if (sa_ask(engine, &query, &paths, error) && paths.reading.status != STATUS_SA_INVALID_GID)
		return fail_within(error, "cannot look up port GUID 0x%016" PRIx64, guid);
	if (!reading_ok(&paths.reading) || !paths.count)
		return fail(error,
			    "the SA knows no path to port GUID 0x%016" PRIx64 ": 'saquery -G' lists the ports' GUIDs",
			    guid);
	target->lid = field_get(&path_record.dlid, sa_record_at(&paths, 0));
	target->sl = field_get(&path_record.sl, sa_record_at(&paths, 0));
	return 0;
}

int context_target(struct context *context, const char *operand, struct mad_target *target, struct error *error)
{
	uint64_t guid;

	*target = (struct mad_target){ .directed = context->fabric.address_kind == ADDRESS_ROUTE };
	if (target->directed)
		return route_parse(operand, &target->route, error);
	if (context->fabric.address_kind == ADDRESS_LID)
		return lid_parse(operand, &target->lid, error);
	if (guid_parse(operand, &guid, error))
		return -1;

	struct engine *engine = context_engine(context, error);

	return engine ? target_of_guid(engine, guid, target, error) : -1;
}
