/* The attributes of subnet management. */
#pragma once

#include "fields/capabilities.h"
#include "fields/mad.h"

enum node_type { NODE_TYPE_ADAPTER = 1, NODE_TYPE_SWITCH = 2, NODE_TYPE_ROUTER = 3 };
enum port_state { PORT_DOWN = 1, PORT_INIT = 2, PORT_ARMED = 3, PORT_ACTIVE = 4 };
enum physical_state { PHYSICAL_SLEEP = 1, PHYSICAL_POLLING = 2, PHYSICAL_DISABLED = 3, PHYSICAL_LINK_UP = 5 };
enum sm_state { SM_INACTIVE, SM_DISCOVERING, SM_STANDBY, SM_MASTER };
enum fec_mode { FEC_NONE, FEC_FIRE_CODE, FEC_RS_528, FEC_RS_LOW_LATENCY, FEC_RS_544 };

enum { LIDS_IN_BLOCK = 64, PKEYS_IN_BLOCK = 32, NO_ROUTE = 255, DESCRIPTION_SIZE = 64 };

/* In PortInfo's modifier: the asker knows of extended speeds. */
#define PORT_INFO_EXTENDED_SPEEDS 0x80000000u

#define ROWS "fields/smp/all.def"
#include "fields/declare.h"

extern const struct record *const smp_records[];
