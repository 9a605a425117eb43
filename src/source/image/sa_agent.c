/* An image's subnet administrator: it reads a question, matches records through their rows, and frames the answer. */
#include "source/image/sa_agent.h"

enum { SA_CLASS_VERSION = 2 };

static void add_criterion(struct sa_table *table, const struct field *row)
{
	if (table->component_mask & sa_component_mask(table->record, row))
		PUSH(&table->criteria, (struct sa_criterion){ sa_field(table->record, row), row });
}

static void add_criteria(struct sa_table *table)
{
	FOR_EACH_FIELD(row, table->record) {
		const struct record *attribute = sa_embedded(row);

		if (attribute) {
			FOR_EACH_FIELD(inner, attribute)
				add_criterion(table, inner);
		} else {
			add_criterion(table, row);
			sa_table_waive(table, sa_selector(row));
		}
	}
}

void sa_table_waive(struct sa_table *table, const struct field *field)
{
	FOR_EACH(criterion, &table->criteria)
		if (criterion->row == field)
			*criterion = table->criteria.items[--table->criteria.count];
}

static bool meets_selector(const struct sa_table *table, const struct field *row, uint64_t own, uint64_t wanted)
{
	const struct field *selector = sa_selector(row);

	switch (selector && sa_table_asks(table, selector) ? field_get(selector, table->wanted) : SELECTOR_EXACTLY) {
	case SELECTOR_GREATER:
		return sa_magnitude(row, own) > sa_magnitude(row, wanted);
	case SELECTOR_LESS:
		return sa_magnitude(row, own) < sa_magnitude(row, wanted);
	case SELECTOR_BEST:
		return true;
	default:
		return own == wanted;
	}
}

static bool meets(const struct sa_table *table, const struct sa_criterion *criterion)
{
	const struct field *field = &criterion->field;
	const void *own_bytes = field_bytes(field, table->bytes), *wanted_bytes = field_bytes(field, table->wanted);

	if (field->type == FIELD_TEXT)
		return strncmp(own_bytes, wanted_bytes, field->width / 8) == 0;
	if (field->width > 64)
		return memcmp(own_bytes, wanted_bytes, field->width / 8) == 0;

	uint64_t own = field_get(field, table->bytes), wanted = field_get(field, table->wanted);

	if (criterion->row == &port_info.capability_mask && table->modifier & MATCH_CAPABILITIES_AS_SUBSET)
		return (own & wanted) == wanted;
	return meets_selector(table, criterion->row, own, wanted);
}

void sa_table_offer(struct sa_table *table)
{
	struct reading reading = { table->record, table->bytes, table->held, .state = VALUE_READ };
	bool is_certain = true;

	FOR_EACH(criterion, &table->criteria) {
		if (!value_known(field_read(&criterion->field, &reading, ALL_CAPABILITIES)))
			is_certain = false;
		else if (!meets(table, criterion))
			return;
	}
	if (!is_certain) {
		table->lacks = true;
		return;
	}
	out_bytes(&table->answer->mad, table->bytes, roundup(table->record->size, 8));
	table->count++;
	for (unsigned at = 0; at < table->record->size; at++)
		table->all_held[at] &= table->held[at];
}

void sa_table_start(struct sa_table *table, bool zeros_are_known)
{
	memset(table->bytes, 0, sizeof(table->bytes));
	memset(table->held, zeros_are_known || !table->image->is_file ? 0xff : 0, sizeof(table->held));
}

void sa_table_put(struct sa_table *table, const struct field *field, uint64_t number)
{
	field_put(field, table->bytes, number);
	field_put(field, table->held, UINT64_MAX);
}

void sa_table_put_gid(struct sa_table *table, const struct field *field, const struct image_port *end)
{
	struct value prefix = field_read(&port_info.gid_prefix, readings_find(end->readings, &port_info.record, 0), 0);

	bits_put(table->bytes, field->offset, 64, prefix.number);
	bits_put(table->bytes, field->offset + 64, 64, end->guid);
	memset(table->held + field->offset / 8, value_known(prefix) ? 0xff : 0, GID_SIZE);
}

/* It asks the node's own agent, as a subnet manager does. One that has since fallen silent is still on its books. */
bool sa_table_put_attribute(struct sa_table *table, const struct field *holder, const struct record *attribute,
			    struct image_port *end, struct place place)
{
	uint8_t mad[MAD_SIZE] = { 0 }, reply[MAD_SIZE];
	struct image_answer answer = { DELIVERY_REPLY, .mad.data = (char *)reply };

	field_put(&mad_header.class, mad, CLASS_SMP);
	field_put(&mad_header.attribute, mad, attribute->id);
	field_put(&mad_header.modifier, mad, place_modifier(attribute, end->node->type == NODE_TYPE_SWITCH, place));
	field_put(&smp_header.m_key, mad, end->node->faults.m_key);
	memcpy(reply, mad, sizeof(mad));
	image_answer_smp(&(struct image_question){ table->image, end, mad }, &answer);
	if (answer.kind != DELIVERY_REPLY || answer.status) {
		table->lacks |= answer.kind != DELIVERY_REPLY;
		return false;
	}
	memcpy(table->bytes + holder->offset / 8, image_answer_data(&answer), attribute->size);
	if (answer.held)
		memcpy(table->held + holder->offset / 8, answer.held, attribute->size);
	return true;
}

unsigned sa_lid_of(struct image_port *port)
{
	struct image_port *end = image_end_port(port);

	return image_get(end, &port_info.state) == PORT_DOWN ? 0 : image_get(end, &port_info.lid);
}

bool sa_table_allows_port(const struct sa_table *table, const struct field *field, struct image_port *end)
{
	unsigned lid = sa_lid_of(end);

	if (!lid || !sa_table_asks(table, field))
		return lid;
	return field_get(field, table->wanted) - lid < lids_with_lmc(image_get(end, &port_info.lmc));
}

static void visit_ends(struct sa_table *table, const struct field *field, sa_visitor *visit)
{
	FOR_EACH(node, &table->image->nodes)
		for (struct image_port *port = (*node)->ports; port <= (*node)->ports + (*node)->port_count; port++)
			if (port == image_end_port(port) && sa_table_allows_port(table, field, port))
				visit(table, port);
}

static void offer_records(struct sa_table *table)
{
	static const struct {
		const struct record *record;
		sa_visitor *offer;
	} by_lid[] = {
		{ &node_record.record, sa_offer_node },
		{ &port_info_record.record, sa_offer_ports },
		{ &switch_info_record.record, sa_offer_switch },
		{ &sm_info_record.record, sa_offer_manager },
		{ &link_record.record, sa_offer_links },
		{ &guid_record.record, sa_offer_guids },
		{ &pkey_record.record, sa_offer_pkeys },
		{ &sl_to_vl_record.record, sa_offer_sl_to_vl },
		{ &vl_arbitration_record.record, sa_offer_vl_arbitration },
		{ &linear_forwarding_record.record, sa_offer_linear_forwarding },
		{ &multicast_forwarding_record.record, sa_offer_multicast_forwarding },
	};
	const struct field *lid = table->record->fields;

	for (size_t at = 0; at < COUNT_OF(by_lid); at++) {
		if (by_lid[at].record == table->record) {
			sa_table_waive(table, lid);
			visit_ends(table, lid, by_lid[at].offer);
			return;
		}
	}
	if (table->record == &path_record.record)
		sa_offer_paths(table);
	else if (table->image->is_file) /* it knows nothing of groups, services and subscriptions */
		table->lacks = true;
	else if (table->record == &member_record.record)
		sa_offer_members(table);
}

static void answer_class_info(struct image_answer *answer)
{
	uint8_t *info = memset(image_answer_data(answer), 0, SA_RECORD_ROOM);

	field_put(&class_port_info.base_version, info, 1);
	field_put(&class_port_info.class_version, info, SA_CLASS_VERSION);
	field_put(&class_port_info.capability_mask2, info, SA_HAS_MULTICAST_TOP >> 32);
	field_put(&class_port_info.redirect_qp, info, 1);
	field_put(&class_port_info.redirect_qkey, info, GSI_QKEY);
}

/* A Get has room for one record. Of several paths, any will do. */
static void keep_one(const struct sa_table *table, struct image_answer *answer)
{
	if (!table->count)
		answer->status = STATUS_SA_NO_RECORDS;
	else if (table->count > 1 && table->record != &path_record.record)
		answer->status = STATUS_SA_TOO_MANY_RECORDS;
	answer->mad.used = MIN(answer->mad.used, SA_DATA_AT + (size_t)table->record->size);
	out_repeat(&answer->mad, '\0', MAD_SIZE - answer->mad.used);
}

static void answer_records(const struct image_question *question, const struct record *record,
			   struct image_answer *answer)
{
	struct image *image = question->image;
	struct sa_table table = {
		.image = image,
		.record = record,
		.wanted = question->mad + SA_DATA_AT,
		.component_mask = field_get(&sa_header.component_mask, question->mad),
		.modifier = field_get(&mad_header.modifier, question->mad),
		.is_trusted = field_get(&sa_header.sm_key, question->mad),
		.answer = answer,
	};

	memset(table.all_held, 0xff, sizeof(table.all_held));
	field_put(&sa_header.record_words, (uint8_t *)answer->mad.data, howmany(record->size, 8));
	answer->mad.used = SA_DATA_AT;
	add_criteria(&table);
	offer_records(&table);
	free(table.criteria.items);
	if (image->is_file && table.lacks && !table.count)
		answer->kind = DELIVERY_NOT_IN_FILE;
	else if (field_get(&mad_header.method, question->mad) == METHOD_GET)
		keep_one(&table, answer);
	if (image->is_file)
		answer->held = memcpy(arena_allocate(&image->arena, record->size), table.all_held, record->size);
}

void image_answer_sa(const struct image_question *question, struct image_answer *answer)
{
	unsigned attribute = field_get(&mad_header.attribute, question->mad);
	unsigned method = field_get(&mad_header.method, question->mad);
	const struct record *record = record_with_id(sa_records, attribute);

	field_put(&sa_header.sm_key, (uint8_t *)answer->mad.data, 0);
	if (method != METHOD_GET && method != METHOD_GET_TABLE)
		answer->status = STATUS_BAD_METHOD;
	else if (record)
		answer_records(question, record, answer);
	else if (attribute == class_port_info.record.id && !question->image->is_file)
		answer_class_info(answer);
	else
		image_answer_lacking(question->image, answer);
}
