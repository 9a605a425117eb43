#include "fields/pma.h"

#define ROWS "fields/pma/all.def"
#define LIST pma_records
#include "fields/define.h"
