#include "mad/wire.h"

enum { DEFAULT_PKEY = 0xffff, FULL_MEMBER = 0x8000 };

#define SA_WELL_KNOWN_GUID UINT64_C(0x0200000000000002)

/* A port that is a limited member has the key without its top bit. */
static int index_of_partition(struct source *source, uint16_t pkey)
{
	int index = source->operations->pkey_index(source, pkey | FULL_MEMBER);

	return index >= 0 ? index : source->operations->pkey_index(source, pkey & ~FULL_MEMBER);
}

struct envelope wire_envelope(struct source *source, const struct engine_settings *settings,
			      const struct question *question, const struct mad_target *target)
{
	if (question->class == CLASS_SMP)
		return (struct envelope){ .lid = target->directed && !target->lid ? LID_PERMISSIVE : target->lid };

	struct envelope envelope = {
		.lid = target->lid, .qp = 1, .qkey = GSI_QKEY, .sl = question->sl, .pkey_index = settings->pkey_index
	};

	if (question->class != CLASS_SA)
		return envelope;
	envelope.sl = question->sl ?: source->local.sm_sl;
	if (!settings->has_pkey_index) {
		int index = index_of_partition(source, DEFAULT_PKEY);

		envelope.pkey_index = MAX(index, 0);
	}
	if (source->local.needs_grh) {
		envelope.has_grh = true;
		bits_put(envelope.gid, 0, 64, source->local.gid_prefix);
		bits_put(envelope.gid, 64, 64, SA_WELL_KNOWN_GUID);
	}
	return envelope;
}

static void encode_route(const struct source *source, const struct mad_target *target, uint8_t *mad)
{
	field_put(&mad_header.class, mad, CLASS_SMP_DIRECTED);
	field_put(&smp_header.hop_count, mad, target->route.hops);
	field_put(&smp_header.route_source_lid, mad, target->lid ? source->local.lid : LID_PERMISSIVE);
	field_put(&smp_header.route_destination_lid, mad, LID_PERMISSIVE);
	memcpy(mad + SMP_ROUTE_AT + 1, target->route.ports, target->route.hops);
}

static void put_if_there(const struct field *field, uint8_t *bytes, uint64_t number)
{
	if (field && number)
		field_put(field, bytes, number);
}

void wire_encode(const struct source *source, const struct engine_settings *settings, const struct question *question,
		 const struct mad_target *target, uint32_t transaction, uint8_t mad[static MAD_SIZE])
{
	const uint64_t keys[AGENT_COUNT] = {
		[AGENT_SUBNET] = settings->m_key,
		[AGENT_ADMINISTRATION] = settings->sm_key,
		[AGENT_VENDOR] = settings->vs_key,
	};
	const struct class_row *class = class_row(question->class);
	const struct record *record = question->record;
	uint8_t *data = mad + class->data_at;

	memset(mad, 0, MAD_SIZE);
	field_put(&mad_header.base_version, mad, 1);
	field_put(&mad_header.class, mad, question->class);
	field_put(&mad_header.class_version, mad, class->version);
	field_put(&mad_header.method, mad, question->method);
	field_put(&mad_header.transaction, mad, transaction);
	field_put(&mad_header.attribute, mad, record->id);
	field_put(&mad_header.modifier, mad, record->modifier ?: question->modifier);
	if (question->payload)
		memcpy(data, question->payload, MIN(record->size, MAD_SIZE - class->data_at));
	put_if_there(class->key, mad, keys[class->agent]);
	put_if_there(class->port_select, data, question->port);
	put_if_there(record->selector, data, record->selection);
	put_if_there(record->index, data, question->modifier);
	if (question->class == CLASS_SA)
		field_put(&sa_header.component_mask, mad, question->component_mask);
	if (question->class == CLASS_SMP && target->directed)
		encode_route(source, target, mad);
}

uint16_t wire_status(const uint8_t *mad)
{
	uint16_t status = field_get(&mad_header.status, mad);

	return field_get(&mad_header.class, mad) == CLASS_SMP_DIRECTED ? status & ~STATUS_RETURNING : status;
}

struct mad_reply wire_failure(const struct question *question, enum value_state state, uint16_t status)
{
	return (struct mad_reply){
		.reading = { .record = question->record,
			     .modifier = question->modifier,
			     .state = state,
			     .status = status },
		.port = question->port,
	};
}

static enum value_state state_of_status(const struct question *question, uint16_t status)
{
	unsigned code = status & STATUS_CODE_MASK;

	if (code == STATUS_BAD_VERSION || code == STATUS_BAD_METHOD || code == STATUS_BAD_ATTRIBUTE)
		return VALUE_UNSUPPORTED;
	if (question->class == CLASS_VENDOR && code == STATUS_NO_REGISTER)
		return VALUE_UNSUPPORTED;
	return question->class == CLASS_SA && status == STATUS_SA_DENIED ? VALUE_DENIED : VALUE_FAILED;
}

struct mad_reply wire_decode(const struct question *question, const struct delivery *delivery)
{
	uint16_t status = wire_status(delivery->mad);
	size_t data_at = mad_data_at(question->class), size = question->record->size;
	struct mad_reply reply = wire_failure(question, VALUE_FAILED, 0);

	if (delivery->kind == DELIVERY_NOT_IN_FILE)
		return wire_failure(question, VALUE_NOT_IN_FILE, 0);
	if (status) {
		reply = wire_failure(question, state_of_status(question, status), status);
		reply.refused = delivery->size >= data_at + size ? delivery->mad + data_at : NULL;
		return reply;
	}
	if (delivery->size < data_at || field_get(&mad_header.attribute, delivery->mad) != question->record->id)
		return reply;

	if (question->method == METHOD_GET_TABLE) {
		reply.stride = field_get(&sa_header.record_words, delivery->mad) * 8;
		reply.count = reply.stride ? (delivery->size - data_at) / reply.stride : 0;
		if (reply.count && reply.stride < size)
			return wire_failure(question, VALUE_FAILED, 0);
	} else if (delivery->size >= data_at + size) {
		reply.stride = size;
		reply.count = 1;
	} else {
		return reply;
	}
	reply.reading.state = VALUE_READ;
	reply.reading.bytes = delivery->mad + data_at;
	reply.reading.held = delivery->held;
	return reply;
}

bool wire_redirect(struct source *source, const struct question *question, const struct delivery *delivery,
		   struct envelope *envelope)
{
	static const uint8_t no_gid[sizeof(envelope->gid)];

	if (delivery->size < mad_data_at(question->class) + class_port_info.record.size)
		return false;

	const uint8_t *info = delivery->mad + mad_data_at(question->class);
	const uint8_t *gid = field_bytes(&class_port_info.redirect_gid, info);
	uint16_t lid = field_get(&class_port_info.redirect_lid, info);
	uint16_t pkey = field_get(&class_port_info.redirect_pkey, info);
	int pkey_index = pkey ? index_of_partition(source, pkey) : envelope->pkey_index;

	if (!lid_is_unicast(lid) || pkey_index < 0)
		return false;
	*envelope = (struct envelope){
		.lid = lid,
		.pkey_index = pkey_index,
		.qp = field_get(&class_port_info.redirect_qp, info),
		.qkey = field_get(&class_port_info.redirect_qkey, info),
		.sl = field_get(&class_port_info.redirect_sl, info),
		.has_grh = memcmp(gid, no_gid, sizeof(no_gid)) != 0,
	};
	memcpy(envelope->gid, gid, sizeof(envelope->gid));
	return true;
}
