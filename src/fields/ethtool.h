/* The numbers of ethtool's netlink that we use, from linux/ethtool_netlink.h of 5.13. Older systems lack that file. */
#pragma once

#define ETHTOOL_FAMILY "ethtool"

enum { ETHTOOL_VERSION = 1 };
enum ethtool_command { GET_LINK_INFO = 2, GET_LINK_MODES = 4, GET_PAUSE = 21, GET_FEC = 29, GET_MODULE = 31 };

/* Each request and reply starts with this nest. */
enum { ETHTOOL_HEADER = 1 };
enum { HEADER_INTERFACE_NAME = 2, HEADER_FLAGS = 3 };
enum { WITH_COMPACT_BITSETS = 1, WITH_STATISTICS = 4 };

enum { LINK_INFO_CONNECTOR = 2 };
enum { LINK_MODES_SPEED = 5, LINK_MODES_LANES = 9 };
enum { PAUSE_RX = 3, PAUSE_TX = 4 };
enum { FEC_ACTIVE = 4, FEC_STATISTICS = 5 };
enum { FEC_CORRECTED_BLOCKS = 2, FEC_UNCORRECTABLE_BLOCKS = 3 };
enum { MEMORY_OFFSET = 2, MEMORY_LENGTH = 3, MEMORY_PAGE = 4, MEMORY_ADDRESS = 6, MEMORY_DATA = 7 };

/* FEC_ACTIVE is the number of a link mode. */
enum ethernet_fec { FEC_MODE_OFF = 49, FEC_MODE_RS = 50, FEC_MODE_BASE_R = 51, FEC_MODE_LOW_LATENCY_RS = 74 };
