/* A process's list of cgroups, whose names its user may choose, and a card's VPD. */
#include <string.h>

#include "fuzz.h"
#include "host/cgroup.h"
#include "host/vpd.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(memory) char *text = allocate(size + 1, 1);
	struct cgroup_names names;
	struct vpd vpd;

	cgroup_parse(memcpy(text, data, size), &names);
	vpd_parse(data, size, &vpd);
	if (!memchr(vpd.name, '\0', sizeof(vpd.name)) || !memchr(vpd.part_number, '\0', sizeof(vpd.part_number)))
		abort();
	return 0;
}
