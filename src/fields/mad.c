#include "fields/mad.h"

#include "fields/capabilities.h"

#define ROWS "fields/mad/all.def"
#include "fields/define.h"

uint64_t class_capabilities(const struct reading *class_info)
{
	if (!reading_ok(class_info))
		return 0;
	return CAPABILITIES(field_get(&class_port_info.capability_mask, class_info->bytes),
			    field_get(&class_port_info.capability_mask2, class_info->bytes));
}
