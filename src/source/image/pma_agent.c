#include "base/clock.h"
#include "fields/link.h"
#include "fields/pma.h"
#include "source/image/agent.h"

/* Two layouts share one attribute ID. A file has the one that was read; else the port's FEC mode decides. */
static const struct record *layout_at(const struct image_port *port, const struct record *record)
{
	if (record->id != rs_fec_counters.record.id)
		return record;
	if (readings_find(port->readings, &rs_fec_counters.record, 0) ||
	    fec_is_reed_solomon(image_get(port, &port_info_extended.fec_mode)))
		return &rs_fec_counters.record;
	return &fec_lane_counters.record;
}

static void add_moving_counters(const struct image_port *port, const struct record *record, int64_t age, uint8_t *data)
{
	for (const struct image_counter *counter = port->counters; counter; counter = counter->next) {
		const struct field *field = record_field(record, counter->key);

		if (field)
			pma_add(field, data,
				counter->start + (uint64_t)(counter->per_second * in_seconds(age - counter->since)));
	}
}

static void clear(struct image_port *port, const struct record *record, uint64_t selected, int64_t age)
{
	const struct reading *stored = readings_find(port->readings, record, 0);

	FOR_EACH_FIELD(field, record) {
		if (!(field_select_mask(field) & selected))
			continue;
		if (stored)
			field_put(field, (uint8_t *)stored->bytes, 0);
		for (struct image_counter *counter = port->counters; counter; counter = counter->next) {
			if (strcmp(counter->key, field->key) == 0) {
				counter->start = 0;
				counter->since = age;
			}
		}
	}
}

/* Adds one port to the answer; false if that ends it. */
static bool answer_for_port(const struct image_question *question, struct image_port *port, const struct record *record,
			    bool is_sum, struct image_answer *answer)
{
	const struct reading *stored = readings_find(port->readings, record, 0);

	if (field_get(&mad_header.method, question->mad) == METHOD_SET)
		clear(port, record, pma_selection(record, question->mad + MAD_DATA_AT), question->age);
	if (!stored && question->image->is_file)
		image_answer_lacking(question->image, answer);
	else if (stored && is_sum && reading_ok(stored))
		pma_add_counters(stored, image_answer_data(answer));
	else if (stored)
		image_answer_reading(answer, stored);
	if (stored && !is_sum)
		answer->recorded_at += port->counters_later_us * MICROSECOND;
	add_moving_counters(port, record, question->age, image_answer_data(answer));
	return answer->kind == DELIVERY_REPLY && !answer->status;
}

static void answer_counters(const struct image_question *question, const struct record *record,
			    struct image_answer *answer)
{
	struct image_node *node = question->port->node;
	uint8_t number = field_get(&pma_selector.port, question->mad + MAD_DATA_AT);
	uint64_t capabilities = class_capabilities(readings_find(question->port->readings, &class_port_info.record, 0));

	if (record == &port_counters_extended.record && !(capabilities & PMA_HAS_EXTENDED)) {
		image_answer_lacking(question->image, answer);
	} else if (number <= node->port_count) {
		struct image_port *port =
			number || node->type == NODE_TYPE_SWITCH ? &node->ports[number] : question->port;

		answer_for_port(question, port, layout_at(port, record), false, answer);
	} else if (number == ALL_PORTS && capabilities & PMA_HAS_ALL_PORTS) {
		for (unsigned at = 1; at <= node->port_count; at++)
			if (!answer_for_port(question, &node->ports[at], layout_at(&node->ports[1], record), true,
					     answer))
				break;
	} else {
		answer->status = STATUS_BAD_VALUE;
	}
	field_put(&pma_selector.port, image_answer_data(answer), number);
}

void image_answer_pma(const struct image_question *question, struct image_answer *answer)
{
	uint16_t id = field_get(&mad_header.attribute, question->mad);
	const struct reading *class_info = readings_find(question->port->readings, &class_port_info.record, 0);
	const struct record *record = record_asked_for(question->mad);

	memset(image_answer_data(answer), 0, MAD_SIZE - MAD_DATA_AT);
	if (id == class_port_info.record.id && class_info)
		image_answer_reading(answer, class_info);
	else if (record)
		answer_counters(question, record, answer);
	else
		image_answer_lacking(question->image, answer);
}
