#include "source/image/agent.h"

void image_answer_reading(struct image_answer *answer, const struct reading *reading)
{
	answer->recorded_at = reading->time;
	switch (reading->state) {
	case VALUE_READ:
		memcpy(image_answer_data(answer), reading->bytes, reading->record->size);
		answer->held = reading->held;
		break;
	case VALUE_TIMED_OUT:
		answer->kind = DELIVERY_TIMEOUT;
		break;
	case VALUE_UNSUPPORTED:
		answer->status = STATUS_BAD_ATTRIBUTE;
		break;
	case VALUE_DENIED:
	case VALUE_FAILED:
		answer->status = reading->status & ~(STATUS_BUSY | STATUS_REDIRECT) ?: STATUS_BAD_VALUE;
		break;
	default:
		answer->kind = DELIVERY_NOT_IN_FILE;
	}
}
