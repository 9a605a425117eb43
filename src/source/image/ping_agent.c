#include "source/image/agent.h"

/* Each adapter of a made-up fabric runs a server, whose host has the first word of the adapter's name. */
void image_answer_ping(const struct image_question *question, struct image_answer *answer)
{
	const struct image_node *node = question->port->node;
	const struct reading *description = readings_find(node->ports->readings, &node_description.record, 0);
	char name[DESCRIPTION_SIZE + 1] = "";

	if (question->image->is_file || node->type == NODE_TYPE_SWITCH || !reading_ok(description)) {
		image_answer_lacking(question->image, answer);
		return;
	}
	memcpy(name, description->bytes, DESCRIPTION_SIZE);
	memcpy((uint8_t *)field_bytes(&ping.host, image_answer_data(answer)), name, strcspn(name, " "));
}
