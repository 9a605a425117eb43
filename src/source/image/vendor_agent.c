/* NVIDIA's vendor class. A port's register is stored at that port, with the local number as its index. */
#include "fields/vendor.h"
#include "source/image/agent.h"

static const struct reading *find_register(struct image_port *arrival, const struct record *record, uint32_t index)
{
	struct image_node *node = arrival->node;
	const struct reading *failure = NULL;

	if (record->scope == OF_NODE)
		return readings_find(node->ports[0].readings, record, index);
	if (node->type != NODE_TYPE_SWITCH)
		return readings_find(arrival->readings, record, index);
	/* Most switches give port n the local number 2n - 1, so the search starts there. */
	for (unsigned tried = 0; tried < node->port_count; tried++) {
		struct image_port *port = &node->ports[(index / 2 + tried) % node->port_count + 1];
		const struct reading *reading = readings_find(port->readings, record, index);

		if (reading_ok(reading))
			return reading;
		failure = failure ?: reading;
	}
	return failure;
}

void image_answer_vendor(const struct image_question *question, struct image_answer *answer)
{
	const struct image_faults *faults = &question->port->node->faults;
	const struct record *record = record_asked_for(question->mad);

	if (faults->vendor_silent ||
	    (faults->vs_key && faults->vs_key != field_get(&vendor_header.vs_key, question->mad))) {
		answer->kind = DELIVERY_TIMEOUT;
		return;
	}
	if (field_get(&mad_header.attribute, question->mad) == class_port_info.record.id && !question->image->is_file) {
		field_put(&class_port_info.base_version, image_answer_data(answer), 1);
		field_put(&class_port_info.class_version, image_answer_data(answer), 1);
		return;
	}
	if (!record) {
		image_answer_lacking(question->image, answer);
		return;
	}

	uint32_t index = record->index ? field_get(record->index, question->mad + VENDOR_DATA_AT) : 0;
	const struct reading *reading = find_register(question->port, record, index);

	if (reading)
		image_answer_reading(answer, reading);
	else if (record->index && !question->image->is_file)
		answer->status = STATUS_BAD_VALUE;
	else
		image_answer_lacking(question->image, answer);
}
