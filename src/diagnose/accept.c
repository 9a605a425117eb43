#include "diagnose/accept.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

/* A run of blanks counts as one, and letter case not at all. */
static int compare_nodes(const char *a, const char *b)
{
	for (;; a++, b++) {
		bool both_blank = isblank((unsigned char)*a) && isblank((unsigned char)*b);

		if (both_blank) {
			a += strspn(a, " \t");
			b += strspn(b, " \t");
		}
		if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
			return tolower((unsigned char)*a) - tolower((unsigned char)*b);
	}
}

static int compare_places(const void *left, const void *right)
{
	const struct accepted_place *a = left, *b = right;

	return compare_nodes(a->node, b->node) ?: COMPARE(a->port, b->port) ?: strcmp(a->rule, b->rule);
}

int acceptance_skip(struct acceptance *acceptance, const char *names, struct error *error)
{
	char *rest = arena_copy(&acceptance->arena, names);

	for (char *name; (name = strsep(&rest, ","));) {
		const struct rule *rule = rule_named(trim(name), acceptance->scopes);

		if (!rule)
			return fail_usage(error, "'%s' is not a rule of this check, so it cannot be skipped",
					  trim(name));
		PUSH(&acceptance->skipped, rule);
	}
	return 0;
}

void acceptance_sort(struct acceptance *acceptance)
{
	SORT(&acceptance->places, compare_places);
}

/* What a line may call a node: its name, its first word, which is the host of an adapter, and its GUID. */
enum { ALIASES = 3 };

static void list_aliases(struct arena *arena, const char *name, uint64_t guid, const char *aliases[ALIASES])
{
	AUTO(memory) char *digits = format_text(GUID_AS_NODE, guid);

	aliases[0] = trim(arena_copy(arena, name));
	aliases[1] = arena_text(arena, aliases[0], strcspn(aliases[0], " "));
	aliases[2] = arena_copy(arena, digits);
}

static bool has_line(const struct acceptance *acceptance, const struct rule *rule, const char *node, int port)
{
	struct accepted_place key = { node, port, rule->name };

	return bsearch(&key, acceptance->places.items, acceptance->places.count, sizeof(key), compare_places);
}

static bool accepts_port(const struct acceptance *acceptance, const struct rule *rule, const struct finding_port *port)
{
	AUTO(arena) struct arena arena = { 0 };
	AUTO(memory) char *name = format_text("%s %s", port->host ?: "", port->name);
	const char *aliases[ALIASES];

	list_aliases(&arena, name, port->guid, aliases);
	for (size_t at = 0; at < ALIASES; at++)
		if (has_line(acceptance, rule, aliases[at], ANY_PORT) ||
		    has_line(acceptance, rule, aliases[at], (int)port->number))
			return true;
	return false;
}

/* One port of a dead switch does not excuse the others. */
static bool is_accepted(const struct acceptance *acceptance, const struct finding *finding)
{
	size_t accepted = 0;

	if (!acceptance->places.count)
		return false;
	if (has_line(acceptance, finding->rule, "", ANY_PORT))
		return true;
	for (size_t at = 0; at < finding_subjects(finding); at++)
		accepted += accepts_port(acceptance, finding->rule, &finding->ports.items[at]);
	return accepted && (finding->is_link || accepted == finding_subjects(finding));
}

bool acceptance_skips(const struct acceptance *acceptance, const struct rule *rule)
{
	return ANY(skipped, &acceptance->skipped, strcmp((*skipped)->name, rule->name) == 0);
}

void acceptance_apply(const struct acceptance *acceptance, enum rule_scope scope, struct findings *findings)
{
	size_t kept = 0;

	FOR_EACH(skipped, &acceptance->skipped)
		if (rule_named((*skipped)->name, scope))
			findings_not_run(findings, rule_named((*skipped)->name, scope), "skipped");
	FOR_EACH(finding, &findings->list)
		if ((*finding)->excuses_teller && is_accepted(acceptance, *finding))
			(*finding)->told_by->is_excused = true;
	FOR_EACH(finding, &findings->list) {
		bool is_wanted = !acceptance_skips(acceptance, (*finding)->rule) && !(*finding)->is_excused;

		(*finding)->is_shown = is_wanted && !is_accepted(acceptance, *finding);
		findings->summary.accepted += is_wanted && !(*finding)->is_shown;
	}
	FOR_EACH(finding, &findings->list)
		if ((*finding)->is_shown && !((*finding)->told_by && (*finding)->told_by->is_shown))
			findings->list.items[kept++] = *finding;
		else
			free((*finding)->ports.items);
	findings->list.count = kept;
}

/* Every alias of every node, sorted. A host's last port is the highest of its adapters'. */
struct directory {
	struct arena arena;
	acceptable_nodes entries;
};

static void directory_cleanup(struct directory *directory)
{
	arena_cleanup(&directory->arena);
	free(directory->entries.items);
}

static int compare_entries(const void *left, const void *right)
{
	return compare_nodes(((const struct acceptable_node *)left)->name,
			     ((const struct acceptable_node *)right)->name);
}

static void enter(struct directory *directory, struct acceptable_node node)
{
	const char *aliases[ALIASES];

	list_aliases(&directory->arena, node.name, node.guid, aliases);
	for (size_t at = 0; at < ALIASES; at++)
		PUSH(&directory->entries, (struct acceptable_node){ .name = aliases[at], .last_port = node.last_port });
}

static void sort_and_merge(struct directory *directory)
{
	struct acceptable_node *entries = directory->entries.items;
	size_t kept = 0;

	SORT(&directory->entries, compare_entries);
	FOR_EACH(entry, &directory->entries) {
		if (kept && compare_entries(entry, &entries[kept - 1]) == 0)
			entries[kept - 1].last_port = MAX(entries[kept - 1].last_port, entry->last_port);
		else
			entries[kept++] = *entry;
	}
	directory->entries.count = kept;
}

static const struct acceptable_node *look_up(const struct directory *directory, const char *name)
{
	struct acceptable_node key = { .name = name };

	return directory->entries.count
		       ? bsearch(&key, directory->entries.items, directory->entries.count, sizeof(key), compare_entries)
		       : NULL;
}

/* Findings may name a node that is gone, and nothing then tells how many ports it had. */
static void fill(struct directory *directory, const acceptable_nodes *nodes, const struct findings *findings)
{
	AUTO(vector) acceptable_nodes gone = { 0 };

	FOR_EACH(node, nodes)
		enter(directory, *node);
	sort_and_merge(directory);
	FOR_EACH(finding, &findings->list)
		FOR_EACH(port, &(*finding)->ports)
			if (!look_up(directory, port->name))
				PUSH(&gone, (struct acceptable_node){ port->guid, port->name, UINT16_MAX });
	FOR_EACH(node, &gone)
		enter(directory, *node);
	sort_and_merge(directory);
}

/* As in "leaf01/58", "leaf01 58" and "leaf01 port two". "gpu07 mlx5_3" is not: that adapter may only be away. */
static bool is_node_and_bad_port(const struct directory *directory, const char *text)
{
	enum { LONGEST_NAME = 256 };
	char name[LONGEST_NAME];

	for (size_t end = 1; end < LONGEST_NAME && text[end - 1] && text[end]; end++) {
		const char *rest = text + end + strspn(text + end, " \t/:,;[(#");
		bool is_meant_as_port = isdigit((unsigned char)*rest) || strncasecmp(rest, "port", 4) == 0 ||
					(tolower((unsigned char)*rest) == 'p' && isdigit((unsigned char)rest[1]));

		if (rest == text + end || !(is_meant_as_port || text[end] == ','))
			continue;
		*(char *)mempcpy(name, text, end) = '\0';
		if (look_up(directory, name))
			return true;
	}
	return false;
}

int acceptance_verify(const struct acceptance *acceptance, const acceptable_nodes *nodes,
		      const struct findings *findings, struct out *note, struct error *error)
{
	AUTO(directory) struct directory directory = { 0 };
	const struct accepted_place *absent = NULL;
	size_t absent_count = 0;

	if (acceptance->places.count)
		fill(&directory, nodes, findings);
	FOR_EACH(place, &acceptance->places) {
		const struct acceptable_node *node = look_up(&directory, place->node);

		if (!*place->node || (node && place->port <= (int)node->last_port))
			continue;
		if (node)
			return fail(error, "%s line %u: %s has no port %d", place->path, place->line, place->node,
				    place->port);
		if (is_node_and_bad_port(&directory, place->node))
			return fail(error, "%s line %u: '%.80s' is not a node: write NODE port N, one to a line",
				    place->path, place->line, place->node);
		if (!absent_count++ || place->line < absent->line)
			absent = place;
	}
	if (absent)
		out_printf(note, "%s line %u accepts nothing, as '%.80s' is not here", absent->path, absent->line,
			   absent->node);
	if (absent_count > 1)
		out_printf(note, "; nor are the nodes of %zu more lines", absent_count - 1);
	return 0;
}

void acceptance_cleanup(struct acceptance *acceptance)
{
	arena_cleanup(&acceptance->arena);
	free(acceptance->places.items);
	free(acceptance->skipped.items);
}
