#include "fields/vendor.h"

#define ROWS "fields/vendor/all.def"
#define LIST vendor_records
#include "fields/define.h"
