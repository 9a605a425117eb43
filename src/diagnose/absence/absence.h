/* What the rules on absence have reported, so that no later rule reports it again. */
#pragma once

#include "base/out.h"
#include "diagnose/absence/losses.h"
#include "diagnose/rules.h"
#include "fabric/boxes.h"

enum absent_link { NO_ABSENT_LINK, ABSENT_TO_SWITCH, ABSENT_TO_HOST, ABSENT_PLANE };

/* AUTO(absence) frees a local one. Its nodes and hosts are those of the folded fabrics. */
struct absence {
	uint8_t *links;	       /* for each port: enum absent_link */
	bool *is_host_short;   /* for each host */
	bool *is_renumbered;   /* for each host: its devices have moved up into the name of one that is gone */
	struct losses losses;  /* empty without an earlier sweep */
	struct node_index old; /* if there are losses */

	struct fabric *remembered;
	struct boxes old_boxes;
};

struct absence absence_of(const struct diagnosis *diagnosis);
void absence_cleanup(struct absence *absence);

/* Sorts the names, and writes them as Slurm takes them: one by one, or in ranges if they are many. */
void describe_hosts(struct out *text, const char **names, size_t count);

/* Whether a finding has said that this port, which may be NULL, lacks its link. */
bool link_is_told_absent(const struct diagnosis *diagnosis, const struct port *port);

/* Whether a finding has said that a node with this GUID, or else this name, is lost. */
bool node_is_told_lost(const struct diagnosis *diagnosis, uint64_t guid, const char *name);
