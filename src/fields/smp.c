#include "fields/smp.h"

#define ROWS "fields/smp/all.def"
#define LIST smp_records
#include "fields/define.h"
