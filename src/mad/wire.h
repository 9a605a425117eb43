/* A request as bytes, and a delivery as a reply. For the engine alone. */
#pragma once

#include "mad/engine.h"

/* What is asked, apart from where. */
struct question {
	const struct record *record;
	const uint8_t *payload;
	uint64_t component_mask;
	uint32_t modifier;
	uint8_t class, method, port, sl;
};

struct envelope wire_envelope(struct source *source, const struct engine_settings *settings,
			      const struct question *question, const struct mad_target *target);
void wire_encode(const struct source *source, const struct engine_settings *settings, const struct question *question,
		 const struct mad_target *target, uint32_t transaction, uint8_t mad[static MAD_SIZE]);

uint16_t wire_status(const uint8_t *mad);
struct mad_reply wire_failure(const struct question *question, enum value_state state, uint16_t status);
struct mad_reply wire_decode(const struct question *question, const struct delivery *delivery);

/* Changes the envelope as a redirect says. False if it cannot be followed. */
bool wire_redirect(struct source *source, const struct question *question, const struct delivery *delivery,
		   struct envelope *envelope);
