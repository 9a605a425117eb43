/* Preloaded: each SA reply for the attribute $SA_ATTRIBUTE becomes the one record whose hex digits are $SA_RECORD. */
#include <dlfcn.h>
#include <infiniband/umad.h>
#include <stdlib.h>
#include <string.h>

enum { CLASS_SA = 0x03, GET_TABLE_RESPONSE = 0x92, STATUS_AT = 4, RECORD_WORDS_AT = 44, DATA_AT = 56 };

int umad_recv(int port, void *umad, int *length, int timeout)
{
	typeof(umad_recv) *next = dlsym(RTLD_NEXT, "umad_recv");
	int agent = next(port, umad, length, timeout);
	uint8_t *mad = umad_get_mad(umad);
	const char *digits = getenv("SA_RECORD"), *attribute = getenv("SA_ATTRIBUTE");

	if (agent < 0 || !digits || !attribute || mad[1] != CLASS_SA || mad[17] != strtol(attribute, NULL, 0))
		return agent;

	size_t size = strlen(digits) / 2;

	for (size_t at = 0; at < size; at++)
		mad[DATA_AT + at] = strtol((char[]){ digits[2 * at], digits[2 * at + 1], '\0' }, NULL, 16);
	memset(mad + STATUS_AT, 0, 2);
	mad[RECORD_WORDS_AT + 1] = size / 8;
	if (mad[3] == GET_TABLE_RESPONSE)
		*length = DATA_AT + size;
	return agent;
}
