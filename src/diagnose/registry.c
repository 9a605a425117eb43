#include "diagnose/registry.h"

#include <strings.h>

#define FAMILY(name) extern const struct rule_family name##_family;
#include "diagnose/families.def"
#undef FAMILY

const struct rule_family *const rule_families[] = {
#define FAMILY(name) &name##_family,
#include "diagnose/families.def"
	NULL
};

const struct rule *rule_named(const char *name, unsigned scopes)
{
	for (const struct rule_family *const *family = rule_families; *family; family++)
		for (size_t at = 0; at < (*family)->count; at++)
			if (((*family)->scope & scopes) && strcasecmp((*family)->rules[at].name, name) == 0)
				return &(*family)->rules[at];
	return NULL;
}
