#include "access/hardware.h"

#include "fabric/physical/read.h"

bool context_warn_of_hardware(struct context *context, const struct fabric *fabric, unsigned reads)
{
	if (!(reads & READ_PHYSICAL))
		return false;

	struct physical_coverage coverage = fabric_physical_coverage(fabric);
	AUTO(out) struct out text = { 0 };

	physical_coverage_describe(&text, &coverage, reads & READ_PHYSICAL & ~READ_FIRMWARE);
	if (text.used)
		context_warn(context, "%s", out_string(&text));
	return !physical_coverage_is_complete(&coverage);
}
