#pragma once

#include "base/json_scan.h"

/* A string of lower-case hex, into zeroed bytes: a snapshot leaves out the zeros at the end. */
bool decode_hex(const struct token *token, uint8_t *bytes, size_t size);
