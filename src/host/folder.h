/* Values from the files of one sysfs folder. A file that cannot be read costs its own value, and leaves a gap. */
#pragma once

#include "host/fields.h"
#include "source/sysfs/sysfs.h"

enum { FOLDER_PATH_SIZE = 1024 }; /* our paths hold at most three names from sysfs */

struct folder {
	struct sysfs *sysfs;
	struct host *host; /* takes the text and the gaps */
	const char *device;
	char path[FOLDER_PATH_SIZE];
};

/* A path that starts with a slash is not taken as relative. */
struct folder folder_enter(const struct folder *folder, const char *format, ...) PRINTF(2, 3);

/* Each takes the file's path below the folder. A missing or empty file is unsupported. */
struct host_text folder_text(const struct folder *folder, const char *file);
struct value folder_number(const struct folder *folder, const char *file, enum host_field_type type);
enum value_state folder_gid(const struct folder *folder, const char *file, uint8_t bytes[GID_SIZE]);

/* For a file that often cannot be read, and whose lack is no gap; NULL then. */
const char *folder_hint(const struct folder *folder, const char *file);

/* Whether there is a folder of this name, or a link to one. */
bool folder_has(const struct folder *folder, const char *name);

/* Sets the port's rate, width and speed. */
void folder_rate(const struct folder *folder, struct host_port *port);

/* Reads the rows of these parts that name a file. */
void folder_fields(const struct folder *folder, const struct host_field *fields, unsigned parts, void *owner);

/* The folder's own entries, 2 before 10. */
enum value_state folder_list(const struct folder *folder, name_list *names);

/* What an errno from this place makes of a value. A failure leaves a gap. */
enum value_state folder_state_after(const struct folder *place, int cause);

/* A copy that lasts as long as the host. */
struct host_text folder_keep(const struct folder *folder, const char *text);
