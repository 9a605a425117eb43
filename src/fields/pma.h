/* The attributes of performance management. Counters that mean the same have the same key in every record. */
#pragma once

#include "fields/capabilities.h"
#include "fields/mad.h"

#define ROWS "fields/pma/all.def"
#include "fields/declare.h"

extern const struct record *const pma_records[];
