/* The attributes of performance management. Counters that mean the same have the same key in every record. */
#pragma once

#include "fields/capabilities.h"
#include "fields/mad.h"

#define ROWS "fields/pma/all.def"
#include "fields/declare.h"

extern const struct record *const pma_records[];

/* A selection is a mask of SELECT() bits: CounterSelect, with CounterSelect2 from bit 16 where a record has it. */
uint64_t pma_selection(const struct record *record, const uint8_t *bytes);
void pma_put_selection(const struct record *record, uint8_t *bytes, uint64_t selection);
uint64_t pma_widest_selection(const struct record *record);

/* The selection of all the counters that an agent with these capabilities has. */
uint64_t pma_selectable(const struct record *record, uint64_t capabilities);

/* These add to counters in place, and stick at the maximum. */
void pma_add(const struct field *field, uint8_t *bytes, uint64_t number);
void pma_add_counters(const struct reading *reading, uint8_t *bytes);
