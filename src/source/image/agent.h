/* The agents that answer from an image, one for each management class. */
#pragma once

#include "base/out.h"
#include "source/image/image.h"

struct image_question {
	struct image *image;
	struct image_port *port; /* by which the request came in */
	const uint8_t *mad;
	int64_t age; /* of the image */
};

/* The reply starts as a copy of the request. An SA table may replace what follows its header. */
struct image_answer {
	enum delivery_kind kind; /* starts as DELIVERY_REPLY */
	uint16_t status;
	struct out mad;
	const uint8_t *held;
	int64_t recorded_at;
};

void image_answer_smp(const struct image_question *question, struct image_answer *answer);
void image_answer_pma(const struct image_question *question, struct image_answer *answer);
void image_answer_vendor(const struct image_question *question, struct image_answer *answer);
void image_answer_ping(const struct image_question *question, struct image_answer *answer);
void image_answer_sa(const struct image_question *question, struct image_answer *answer);

/* Answers with a stored reading: its bytes, or the way in which it failed. */
void image_answer_reading(struct image_answer *answer, const struct reading *reading);

static inline uint8_t *image_answer_data(struct image_answer *answer)
{
	uint8_t *mad = (uint8_t *)answer->mad.data;

	return mad + mad_data_at(field_get(&mad_header.class, mad));
}

/* For what the image does not hold. */
static inline void image_answer_lacking(const struct image *image, struct image_answer *answer)
{
	if (image->is_file)
		answer->kind = DELIVERY_NOT_IN_FILE;
	else
		answer->status = STATUS_BAD_ATTRIBUTE;
}
