/*
 * The cache file of libibnetdisc: a header, each node followed by the keys of its ports, then the ports. Numbers are
 * little-endian; attributes are as they came from the wire, or all zeros if they were not read.
 */
#pragma once

#include "base/file.h"
#include "source/image/image.h"

#define CACHE_MAGIC 0x8fe7832bu
enum { CACHE_VERSION = 1, CACHE_ATTRIBUTE_SIZE = 64 };

struct __attribute__((packed)) cache_header {
	uint32_t magic, version, node_count, port_count;
	uint64_t origin_guid;
	uint32_t most_hops;
};

struct __attribute__((packed)) cache_node {
	uint16_t lid;
	uint8_t lmc, enhanced_port0;
	uint8_t switch_info[CACHE_ATTRIBUTE_SIZE];
	uint64_t guid;
	uint8_t type, port_count;
	uint8_t node_info[CACHE_ATTRIBUTE_SIZE], description[CACHE_ATTRIBUTE_SIZE];
	uint8_t key_count;
};

struct __attribute__((packed)) cache_key {
	uint64_t port_guid;
	uint8_t number;
};

struct __attribute__((packed)) cache_port {
	struct cache_key key;
	uint8_t external_number;
	uint16_t lid;
	uint8_t lmc;
	uint8_t port_info[CACHE_ATTRIBUTE_SIZE];
	uint64_t node_guid;
	uint8_t has_peer;
	struct cache_key peer;
};

bool file_is_cache(const struct file *file);
struct image *image_of_cache(const struct file *file, struct error *error);
