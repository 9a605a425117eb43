/* What all management datagrams share. */
#pragma once

#include "fields/reading.h"

enum { MAD_SIZE = 256, MAD_HEADER_SIZE = 24, MAD_DATA_AT = 64, SA_DATA_AT = 56, SMP_ROUTE_AT = 128 };
enum { LID_PERMISSIVE = 0xffff, LID_UNICAST_TOP = 0xbfff, ALL_PORTS = 255, MAX_HOPS = 63 };

#define GSI_QKEY 0x80010000u

enum mad_class { CLASS_SMP = 0x01, CLASS_SA = 0x03, CLASS_PMA = 0x04, CLASS_SMP_DIRECTED = 0x81 };
enum mad_method { METHOD_GET = 0x01, METHOD_SET = 0x02, METHOD_GET_TABLE = 0x12, METHOD_RESPONSE = 0x80 };

enum mad_status {
	STATUS_BUSY = 0x01,
	STATUS_REDIRECT = 0x02,
	STATUS_BAD_VERSION = 0x04,
	STATUS_BAD_METHOD = 0x08,
	STATUS_BAD_ATTRIBUTE = 0x0c,
	STATUS_BAD_VALUE = 0x1c,
	STATUS_CODE_MASK = 0x1c,
	STATUS_SA_NO_RESOURCES = 0x100,
	STATUS_SA_INVALID = 0x200,
	STATUS_SA_NO_RECORDS = 0x300,
	STATUS_SA_TOO_MANY_RECORDS = 0x400,
	STATUS_SA_INVALID_GID = 0x500,
	STATUS_SA_TOO_FEW_COMPONENTS = 0x600,
	STATUS_SA_DENIED = 0x700,
	STATUS_NO_LID = 0x7f00,	    /* ours: the request could not be addressed, and was not sent */
	STATUS_SHARED_LID = 0x7e00, /* ours: another port has the same LID, and may have been the one to answer */
	STATUS_RETURNING = 0x8000,  /* the direction of a directed SMP */
};

static inline bool lid_is_unicast(uint64_t lid)
{
	return lid && lid <= LID_UNICAST_TOP;
}

static inline size_t mad_data_at(uint8_t class)
{
	return class == CLASS_SA ? SA_DATA_AT : MAD_DATA_AT;
}

#define ROWS "fields/mad/all.def"
#include "fields/declare.h"

/* From a ClassPortInfo; 0 if it was not read. */
uint64_t class_capabilities(const struct reading *class_info);
