/* The host's seam: the small files and the folders of /sys and /dev. Each call gives 0 or an errno. */
#pragma once

#include "base/names.h"
#include "base/out.h"
#include "source/network/source.h"

enum { SYSFS_TEXT_SIZE = 4096 }; /* the most that the kernel puts in one file */

struct sysfs {
	int (*read)(struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE]);
	int (*read_link)(struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE]);
	int (*list)(struct sysfs *sysfs, const char *path, struct arena *arena, name_list *names); /* in no order */
	int (*may_use)(struct sysfs *sysfs, const char *path); /* whether it could be opened to read and write */
	void (*free)(struct sysfs *sysfs);

	int (*resolve)(struct sysfs *sysfs, const char *path, char text[SYSFS_TEXT_SIZE]); /* as realpath() does */

	/* Adds to *bytes, up to the limit: for binary files, and for the kernel's log. */
	int (*read_bytes)(struct sysfs *sysfs, const char *path, unsigned offset, size_t limit, struct out *bytes);

	int (*user_name)(uint32_t uid, char name[SYSFS_TEXT_SIZE]);

	bool has_root; /* it is below --sysroot */

	/* NULL for a tree below another root: an interface there is not this machine's of the same name. */
	const struct network_source *network;
};

/* The tree below root, which is NULL for this machine's. */
struct sysfs *sysfs_open_live(const char *root, struct error *error);

/* A host with two adapters, whose counters move with the clock. */
struct sysfs *sysfs_open_demo(void);

static inline void sysfs_free(struct sysfs *sysfs)
{
	sysfs->free(sysfs);
}

DEFINE_AUTO(sysfs)
