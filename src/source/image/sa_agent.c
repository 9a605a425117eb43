#include "source/image/agent.h"

void image_answer_sa(const struct image_question *question, struct image_answer *answer)
{
	image_answer_lacking(question->image, answer);
}
