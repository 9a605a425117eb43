/* The records of subnet administration. A row's SELECT() is its bit in the component mask. */
#pragma once

#include "fields/smp.h"

/* How an MTU, a rate or a packet lifetime in a request is compared. A reply says SELECTOR_EXACTLY. */
enum selector { SELECTOR_GREATER, SELECTOR_LESS, SELECTOR_EXACTLY, SELECTOR_BEST };

enum { GID_SIZE = 16, LID_MULTICAST_BASE = 0xc000, SA_RECORD_ROOM = MAD_SIZE - SA_DATA_AT };

/* In PortInfoRecord's modifier: a port matches if it has all the capabilities asked for, whatever else it has. */
#define MATCH_CAPABILITIES_AS_SUBSET 0x80000000u

/* ProxyJoin is the top bit of its byte, but OpenSM on a little-endian host uses the lowest. This is true to both. */
#define PROXY_JOIN_TRUE 0x81

/* Of an SA, from its ClassPortInfo. */
#define SA_HAS_MULTICAST_TOP BIT(32 + 3)

#define ROWS "fields/sa/all.def"
#include "fields/declare.h"

extern const struct record *const sa_records[];

/* The SMP attribute that a row holds whole, as node_record.node_info does; NULL for any other row. */
const struct record *sa_embedded(const struct field *field);

/* A row of the record, or of the attribute that it embeds, with its place and its SELECT() in the record. */
struct field sa_field(const struct record *record, const struct field *field);

/* The bits of the component mask that pick a row of the record, or of the attribute that it embeds. */
uint64_t sa_component_mask(const struct record *record, const struct field *field);

/* The row that says how this one is compared; NULL if it is always compared for equality. */
const struct field *sa_selector(const struct field *field);

/* What a code of an MTU (bytes), a rate (Gb/s) or a lifetime stands for, to compare by; NAN if it is not known. */
double sa_magnitude(const struct field *field, uint64_t code);
