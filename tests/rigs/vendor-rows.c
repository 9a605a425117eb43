/* Prints the rows of the vendor class, one a line: record, register ID, field, first bit, width and stride in bits. */
#include <stdio.h>

#include "fields/vendor.h"

int main(void)
{
	for (const struct record *const *record = vendor_records; *record; record++)
		FOR_EACH_FIELD(field, *record)
			printf("%s %u %s %u %u %u\n", (*record)->key, (*record)->modifier, field->key, field->offset,
			       field->width, field->stride * 8);
	return 0;
}
