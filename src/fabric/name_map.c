#include "fabric/name_map.h"

#include <ctype.h>
#include <uthash.h>

#include "base/file.h"
#include "base/parse.h"

struct named_guid {
	uint64_t guid;
	const char *name;
	UT_hash_handle hh;
};

struct name_map {
	struct arena arena;
	struct named_guid *by_guid;
};

struct name_map *name_map_new(void)
{
	return NEW(struct name_map);
}

void name_map_free(struct name_map *map)
{
	HASH_CLEAR(hh, map->by_guid);
	arena_cleanup(&map->arena);
	free(map);
}

bool name_map_is_empty(const struct name_map *map)
{
	return !map->by_guid;
}

const char *name_map_find(const struct name_map *map, uint64_t guid, const char *fallback)
{
	struct named_guid *found = NULL;

	if (map)
		HASH_FIND(hh, map->by_guid, &guid, sizeof(guid), found);
	return found ? found->name : fallback;
}

static void add(struct name_map *map, uint64_t guid, const char *name)
{
	if (name_map_find(map, guid, NULL))
		return;

	struct named_guid *entry = arena_allocate(&map->arena, sizeof(*entry));

	*entry = (struct named_guid){ guid, arena_copy(&map->arena, name) };
	HASH_ADD(hh, map->by_guid, guid, sizeof(guid), entry);
}

/* Cuts the name out in place: what is in quotes, or else what comes before a comment. NULL if a quote stays open. */
static char *cut_name(char *text)
{
	if (*text != '"') {
		text[strcspn(text, "#")] = '\0';
		return trim(text);
	}

	char *end = strchr(++text, '"');

	if (!end)
		return NULL;
	*end = '\0';
	return text;
}

static int read_line(struct name_map *map, const struct file *file, char *line, struct error *error)
{
	const char *after = line;
	bool looks_octal = line[0] == '0' && isdigit((unsigned char)line[1]); /* more likely hex that lost its 0x */
	uint64_t guid;

	if (looks_octal || !scan_uint(&after, 0, &guid) || (*after && !isspace((unsigned char)*after)))
		return fail_at_line(error, file,
				    "'%.*s' is not a GUID: write lines such as 0x0002c90300001234 \"leaf01\"",
				    (int)MIN(strcspn(line, " \t"), 40), line);

	const char *name = cut_name(trim(line + (after - line)));

	if (!name)
		return fail_at_line(error, file, "the name lacks its closing quote");
	if (!*name)
		return fail_at_line(error, file, "the GUID has no name after it");
	add(map, guid, name);
	return 0;
}

int name_map_read(struct name_map *map, const char *path, struct error *error)
{
	AUTO(file) struct file file = { 0 };

	if (file_read_text(&file, path, error))
		return -1;
	for (char *line; (line = file_next_line(&file));) {
		line = trim(line);
		if (*line && *line != '#' && read_line(map, &file, line, error))
			return -1;
	}
	return 0;
}
