/* What all management datagrams share. */
#pragma once

#include "fields/reading.h"

enum {
	MAD_SIZE = 256,
	MAD_HEADER_SIZE = 24,
	MAD_DATA_AT = 64,
	SA_DATA_AT = 56,
	VENDOR_DATA_AT = 32,
	PING_DATA_AT = 36,
	SMP_ROUTE_AT = 128
};
enum { LID_PERMISSIVE = 0xffff, LID_UNICAST_TOP = 0xbfff, ALL_PORTS = 255, MAX_HOPS = 63 };

#define GSI_QKEY 0x80010000u

enum mad_class {
	CLASS_SMP = 0x01,
	CLASS_SA = 0x03,
	CLASS_PMA = 0x04,
	CLASS_VENDOR = 0x0a,
	CLASS_PING = 0x32,
	CLASS_SMP_DIRECTED = 0x81,
};
enum mad_method { METHOD_GET = 0x01, METHOD_SET = 0x02, METHOD_GET_TABLE = 0x12, METHOD_RESPONSE = 0x80 };

enum mad_status {
	STATUS_BUSY = 0x01,
	STATUS_REDIRECT = 0x02,
	STATUS_BAD_VERSION = 0x04,
	STATUS_BAD_METHOD = 0x08,
	STATUS_BAD_ATTRIBUTE = 0x0c,
	STATUS_NO_REGISTER = 0x14, /* in the vendor class */
	STATUS_BAD_VALUE = 0x1c,
	STATUS_CODE_MASK = 0x1c,
	STATUS_SA_NO_RESOURCES = 0x100,
	STATUS_SA_INVALID = 0x200,
	STATUS_SA_NO_RECORDS = 0x300,
	STATUS_SA_TOO_MANY_RECORDS = 0x400,
	STATUS_SA_INVALID_GID = 0x500,
	STATUS_SA_TOO_FEW_COMPONENTS = 0x600,
	STATUS_SA_DENIED = 0x700,
	STATUS_NO_LID = 0x7f00,	     /* ours: the request could not be addressed, and was not sent */
	STATUS_SHARED_LID = 0x7e00,  /* ours: another port has the same LID, and may have been the one to answer */
	STATUS_LIKE_OTHERS = 0x7d00, /* ours: not sent, as others like it went unanswered */
	STATUS_NO_MANAGER = 0x7c00,  /* ours: the host at the manager's LID is up, and has no SA */
	STATUS_RETURNING = 0x8000,   /* the direction of a directed SMP */
};

static inline bool lid_is_unicast(uint64_t lid)
{
	return lid && lid <= LID_UNICAST_TOP;
}

/* How many LIDs a port has. Its LMC has three bits. */
static inline unsigned lids_with_lmc(uint64_t lmc)
{
	return BIT(lmc & 7);
}

/* Those who may stand behind one LID. Each has a key of its own, and one may be silent while another is not. */
enum mad_agent { AGENT_SUBNET, AGENT_ADMINISTRATION, AGENT_PERFORMANCE, AGENT_VENDOR, AGENT_COUNT };

struct class_row {
	uint8_t class, version, agent, data_at;
	const struct field *key;	 /* in the header, if the class has one */
	const struct field *port_select; /* in the data, likewise */
	const struct record *const *records;
};

const struct class_row *class_row(uint8_t class); /* NULL if we do not know it */

static inline size_t mad_data_at(uint8_t class)
{
	return class_row(class)->data_at;
}

static inline bool class_is_smp(uint8_t class)
{
	return class == CLASS_SMP || class == CLASS_SMP_DIRECTED;
}

/* Of the records that a port can hold, which are all but the SA's. NULL if there is none. */
const struct record *record_with_key(const char *key);
const struct record *record_of_field(const struct field *field);

/* The record that a request of a known class asks for, or NULL. */
const struct record *record_asked_for(const uint8_t *mad);

#define ROWS "fields/mad/all.def"
#include "fields/declare.h"

/* From a ClassPortInfo; 0 if it was not read. */
uint64_t class_capabilities(const struct reading *class_info);
