#include "host/folder.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/parse.h"

struct folder folder_enter(const struct folder *folder, const char *format, ...)
{
	struct folder inner = *folder;
	size_t used = format[0] == '/' ? 0 : strlen(inner.path);
	va_list values;

	if (used)
		inner.path[used++] = '/';
	va_start(values, format);
	vsnprintf(inner.path + used, sizeof(inner.path) - used, format, values);
	va_end(values);
	return inner;
}

struct host_text folder_keep(const struct folder *folder, const char *text)
{
	return (struct host_text){ VALUE_READ, arena_copy(&folder->host->arena, text) };
}

static void note_gap(const struct folder *place, const char *cause)
{
	PUSH(&place->host->gaps,
	     (struct host_gap){ place->device, folder_keep(place, place->path).text, folder_keep(place, cause).text });
}

enum value_state folder_state_after(const struct folder *place, int cause)
{
	if (!cause)
		return VALUE_READ;
	if (cause == ENOENT || cause == ENOTDIR || cause == EOPNOTSUPP)
		return VALUE_UNSUPPORTED;
	note_gap(place, strerror(cause));
	return cause == EACCES || cause == EPERM ? VALUE_DENIED : VALUE_FAILED;
}

static enum value_state refuse(const struct folder *folder, const char *file, const char *text, const char *wanted)
{
	struct folder place = folder_enter(folder, "%s", file);
	AUTO(memory) char *cause = format_text("'%.40s' is not %s", text, wanted);

	note_gap(&place, cause);
	return VALUE_FAILED;
}

/* The text lies in the buffer. */
static struct host_text read_into(const struct folder *folder, const char *file, char buffer[SYSFS_TEXT_SIZE])
{
	struct folder place = folder_enter(folder, "%s", file);
	enum value_state state = folder_state_after(&place, folder->sysfs->read(folder->sysfs, place.path, buffer));

	if (state != VALUE_READ)
		return (struct host_text){ state };

	const char *text = trim(buffer);

	return *text ? (struct host_text){ VALUE_READ, text } : (struct host_text){ VALUE_UNSUPPORTED };
}

struct host_text folder_text(const struct folder *folder, const char *file)
{
	char buffer[SYSFS_TEXT_SIZE];
	struct host_text read = read_into(folder, file, buffer);

	return read.text ? folder_keep(folder, read.text) : read;
}

static struct folder place_of(const struct folder *folder, const char *name)
{
	return name[0] == '/' ? folder_enter(folder, "/%s", name + 1) : folder_enter(folder, "%s", name);
}

const char *folder_hint(const struct folder *folder, const char *file)
{
	struct folder place = place_of(folder, file);
	char buffer[SYSFS_TEXT_SIZE];
	const char *text = folder->sysfs->read(folder->sysfs, place.path, buffer) ? "" : trim(buffer);

	return *text ? folder_keep(folder, text).text : NULL;
}

bool folder_has(const struct folder *folder, const char *name)
{
	struct folder place = place_of(folder, name);
	AUTO(vector) name_list names = { 0 };

	return folder->sysfs->list(folder->sysfs, place.path, &folder->host->arena, &names) == 0;
}

static bool is_guid(const char *text, uint64_t *guid)
{
	*guid = 0;
	for (int groups = 1; groups <= 4; groups++) {
		uint64_t group;

		if (!scan_uint(&text, 16, &group) || group > UINT16_MAX || *text++ != (groups < 4 ? ':' : '\0'))
			return false;
		*guid = *guid << 16 | group;
	}
	return true;
}

/* A decimal number, and then a unit or nothing. */
static bool is_thousandths(const char *text, uint64_t *number)
{
	if (!scan_uint(&text, 10, number) || *number > UINT32_MAX)
		return false;
	*number *= 1000;
	if (*text == '.')
		for (unsigned worth = 100; *++text >= '0' && *text <= '9'; worth /= 10)
			*number += worth * (*text - '0');
	return !*text || *text == ' ';
}

static bool is_number(const char *text, enum host_field_type type, uint64_t *number)
{
	switch (type) {
	case HOST_GUID:
		return is_guid(text, number);
	case HOST_ENUM:
		return scan_uint(&text, 10, number) && (!*text || *text == ':');
	case HOST_THOUSANDTHS:
		return is_thousandths(text, number);
	default:
		return is_uint(text, strncmp(text, "0x", 2) == 0 ? 16 : 10, number);
	}
}

/* The kernel's words for no NUMA node, no PCIe link and no counter. */
static bool says_none(const char *text)
{
	return strcmp(text, "-1") == 0 || strncmp(text, "Unknown", 7) == 0 || strncmp(text, "N/A", 3) == 0;
}

static struct value number_in(const struct folder *folder, const char *file, struct host_text read,
			      enum host_field_type type)
{
	uint64_t number;

	if (!read.text)
		return (struct value){ read.state };
	if (is_number(read.text, type, &number))
		return value_of(number);
	return (struct value){ says_none(read.text) ? VALUE_UNSUPPORTED : refuse(folder, file, read.text, "a number") };
}

struct value folder_number(const struct folder *folder, const char *file, enum host_field_type type)
{
	char buffer[SYSFS_TEXT_SIZE];

	return number_in(folder, file, read_into(folder, file, buffer), type);
}

enum value_state folder_gid(const struct folder *folder, const char *file, uint8_t bytes[GID_SIZE])
{
	char buffer[SYSFS_TEXT_SIZE];
	struct host_text read = read_into(folder, file, buffer);

	if (read.text && inet_pton(AF_INET6, read.text, bytes) != 1)
		return refuse(folder, file, read.text, "a GID");
	return read.state;
}

/* "400 Gb/sec (4X NDR)". Older kernels give SDR no name: "10 Gb/sec (4X)". */
void folder_rate(const struct folder *folder, struct host_port *port)
{
	char buffer[SYSFS_TEXT_SIZE], speed[16] = "SDR";
	struct host_text read = read_into(folder, "rate", buffer);
	uint64_t width;

	port->rate_mbps = number_in(folder, "rate", read, HOST_THOUSANDTHS);
	port->width.state = port->speed.state =
		value_known(port->rate_mbps) ? VALUE_UNSUPPORTED : port->rate_mbps.state;

	const char *details = read.text && value_known(port->rate_mbps) ? strchr(read.text, '(') : NULL;

	if (!details)
		return;
	details++;
	if (!scan_uint(&details, 10, &width))
		return;
	sscanf(details, "X %15[A-Z0-9]", speed);
	port->width = value_of(width);
	port->speed = folder_keep(folder, speed);
}

void folder_fields(const struct folder *folder, const struct host_field *fields, unsigned parts, void *owner)
{
	for (const struct host_field *field = fields; field->key; field++) {
		void *place = (char *)owner + field->offset;

		if (!field->file || !(field->part & parts))
			continue;
		if (field->type == HOST_TEXT)
			*(struct host_text *)place = folder_text(folder, field->file);
		else
			*(struct value *)place = folder_number(folder, field->file, field->type);
	}
}

enum value_state folder_list(const struct folder *folder, name_list *names)
{
	int cause = folder->sysfs->list(folder->sysfs, folder->path, &folder->host->arena, names);

	SORT(names, compare_naturally);
	return folder_state_after(folder, cause);
}
