/* An agent's capabilities as one number: CapabilityMask, with CapabilityMask2 above it. */
#pragma once

#include "base/macros.h"

#define CAPABILITIES(mask, mask2) ((uint64_t)(mask) | (uint64_t)(mask2) << 32)
#define ALL_CAPABILITIES UINT64_MAX

/* Of a port, from PortInfo. A switch's are those of port 0. */
#define PORT_IS_SM BIT(1)
#define PORT_SM_DISABLED BIT(10)
#define PORT_HAS_EXTENDED_SPEEDS BIT(14)
#define PORT_HAS_MASK2 BIT(15)
#define PORT_HAS_INFO_EXTENDED BIT(32 + 1)
#define PORT_HAS_2X BIT(32 + 4)
#define PORT_HAS_HDR BIT(32 + 5)
#define PORT_HAS_NDR BIT(32 + 10)
#define PORT_HAS_EXTENDED_SPEEDS2 BIT(32 + 11)
#define PORT_HAS_XDR BIT(32 + 12)

/* Of a performance agent, from its ClassPortInfo. */
#define PMA_HAS_ALL_PORTS BIT(8)
#define PMA_HAS_EXTENDED_WITH_CASTS BIT(9)
#define PMA_HAS_EXTENDED (BIT(9) | BIT(10))
#define PMA_HAS_XMIT_WAIT BIT(12)
#define PMA_HAS_RS_FEC BIT(14)
#define PMA_HAS_QP1_DROPPED BIT(15)
#define PMA_HAS_EXTENDED_ERRORS BIT(32 + 1)
